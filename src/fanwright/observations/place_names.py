"""Parts and points, named so that a beginner can find them."""

from collections.abc import Iterable

from fanwright.circuit.network import BENCH
from fanwright.parts.kind import BATTERY, GROUND, IGNITION, CauseKind
from fanwright.system.faults import cause_kind
from fanwright.system.model import Part, System
from fanwright.system.wording import place_words, terminal_role, the
from fanwright.text import capitalized, listed
from fanwright.vehicle.setup import Setup
from fanwright.vehicle.state import settle

_BATTERY_VOLTAGE = 9.0  # or more
_RAILS = {
    BATTERY: "the battery's + post",
    GROUND: "a clean ground (the battery's − post)",
    IGNITION: "an ignition feed",
}
# What each kind of part looks like, and where most cars have it.
_USUALLY = {
    CauseKind.RELAY: (
        "a plastic cube that pulls straight out",
        "in the fuse box under the hood, whose lid names it, or else on the fan's frame or behind the grille",
    ),
    CauseKind.FUSE: (
        "a colored blade, or a square cartridge with a window",
        "in the fuse box under the hood, whose lid names it",
    ),
    CauseKind.RESISTOR: (
        "a ceramic block or a wire coil, which runs very hot",
        "on the fan's shroud, with its own plug",
    ),
    CauseKind.MODULE: ("a metal box, often with fins", "on or near the fan's shroud"),
    CauseKind.COOLANT_SENSOR: ("thumb-sized, with two thin wires", "where the upper radiator hose meets the engine"),
    CauseKind.THERMOSWITCH: ("a large brass nut with a plug", "in the radiator's tank, or in the thermostat's housing"),
    CauseKind.PRESSURE_SENSOR: ("thumb-sized, with three wires", "on the thinner of the A/C's two pipes"),
    CauseKind.PRESSURE_SWITCH: ("thumb-sized, with two or four wires", "on the thinner of the A/C's two pipes"),
    CauseKind.COMPUTER: ("a flat metal box with wide plugs", "under the hood, or behind the dash"),
    CauseKind.WIRING: ("a bolt with ring terminals under it", "on the body, near the radiator"),
}


def unit_words(system: System, unit: str) -> str:
    """A part's name, with where to find it if that is known."""
    marking = system.parts[unit].marking if unit in system.parts else None
    return _with_notes(the(system.label(unit)), system.location(unit), marking and f"marked {marking}")


def usual_places(system: System, units: Iterable[str]) -> dict[str, str]:
    """Under the first of each kind: what it looks like and, unless the description says, where most cars have it."""
    by_kind: dict[CauseKind, list[str]] = {}
    for unit in units:
        part = next(part for part in system.parts.values() if part.unit == unit)
        cause = cause_kind(system, part)
        if cause in _USUALLY and (part.kind.socketed or cause is not CauseKind.FUSE):
            by_kind.setdefault(cause, []).append(unit)
    return {alike[0]: _usual_place(system, cause, alike) for cause, alike in by_kind.items()}


def _usual_place(system: System, cause: CauseKind, alike: list[str]) -> str:
    look, place = _USUALLY[cause]
    where = "" if all(map(system.location, alike)) else f", {place}"
    names = listed(the(system.label(unit)) for unit in alike)
    return f"{capitalized(names)} {'are each' if alike[1:] else 'is'} usually {look}{where}."


def point_words(system: System, setup: Setup, point: str) -> str:
    if point in _RAILS:
        return _RAILS[point]
    place = point.removeprefix(BENCH)
    part, terminal = system.part_at.get(place) or system.parts[place], place.partition(".")[2]
    unit = the(system.label(part.unit))
    if not terminal:
        return unit
    if point.startswith(BENCH):
        return _loose_pin(system, part, terminal)
    role = terminal_role(system, place)
    if part.inside:
        role = f"{role} of {the(part.label)}"
    if part.unit not in setup.remove:
        return _while_fitted(system, part, place, role)
    holder = holder_word(system, part.unit)
    if part.is_pin:
        return f"the cavity of {unit}'s {holder} for the {role} (go by the wire's color, or a wiring diagram)"
    if role.startswith("side"):
        return f"the cavity of {unit}'s {holder} on the {role}"
    return f"the {role} cavity of {unit}'s {holder}"


def holder_word(system: System, unit: str) -> str:
    return "socket" if system.is_socketed(unit) else "harness plug"


def _loose_pin(system: System, part: Part, terminal: str) -> str:
    role, loose = terminal_role(system, part.point(terminal)), the(part.label).replace("the ", "the loose ", 1)
    if not role.startswith("side"):
        return _with_notes(f"the {role} pin of {loose}", marked(part, terminal))
    if len(part.points) > 2:
        return f"the pin of {loose} that was on the {role}"
    return f"one pin of {loose}" if terminal == part.kind.terminals[0] else "its other pin"


def _while_fitted(system: System, part: Part, point: str, role: str) -> str:
    unit = unit_words(system, part.unit)
    if part.name in system.fuses and system.is_socketed(part.name):
        is_fed = settle(system, Setup(key="on", remove=(part.name,))).circuit.volts(point) > _BATTERY_VOLTAGE
        return (
            f"each of the two bare metal spots on top of {unit}, and take the {'higher' if is_fed else 'lower'} reading"
        )
    wire = f"{unit}'s wire on the {role}" if role.startswith("side") else f"the {role} wire of {unit}"
    return f"{wire}: slide a pin in beside it from behind, with the plug still on"


def marked(part: Part, terminal: str) -> str:
    """The number that a terminal usually bears, if it has one."""
    if terminal in part.pins:
        return f"marked {part.pins[terminal]}"
    return f"usually marked {terminal}" if part.kind.socketed and terminal in part.kind.terminal_notes else ""


def brief(system: System, point: str) -> str:
    place = point.removeprefix(BENCH)
    if place in system.parts and place not in system.part_at:
        return the(system.label(place))
    if not point.startswith(BENCH):
        return place_words(system, place)
    part, role = system.part_at[place], terminal_role(system, place)
    role = f"pin {place.partition('.')[2]}" if role.startswith("side") else role
    return f"{the(part.label).replace('the ', 'the loose ', 1)} ({role})"


def _with_notes(name: str, *notes: str | None) -> str:
    known = [note for note in notes if note]
    return f"{name} ({', '.join(known)})" if known else name
