"""Parts, wires and repairs in an owner's words, with none of the names that a description gives them."""

from fanwright.parts.kind import BATTERY, GROUND, IGNITION, CauseKind
from fanwright.system.faults import STORED_CODE
from fanwright.system.model import System
from fanwright.system.names import sentence_case
from fanwright.system.outside_faults import COOLING_LABELS
from fanwright.system.repair_groups import is_a_hidden_box, may_have_a_main_relay
from fanwright.system.wire import Wire
from fanwright.text import capitalized, listed

SOMETHING_ELSE = "other"  # the repair group of all that we do not model
_RAILS = {BATTERY: "the battery", GROUND: "ground", IGNITION: "the ignition switch"}
_TERMINALS = {"+": "power feed", "-": "ground side", "return": "signal ground", "ground": "ground side"}


def the(label: str) -> str:
    """Such as "the fan relay", but "the PCM" and "the J293 module"."""
    rest_of_word = label.split()[0][1:]
    is_a_code = rest_of_word.isdigit() or rest_of_word != rest_of_word.lower()
    return f"the {label if is_a_code else label[0].lower() + label[1:]}"


def terminal_role(system: System, point: str) -> str:
    """What a terminal is for. One that has only a number is told by where its wire leads."""
    part, terminal = system.part_at[point], point.partition(".")[2]
    if part.is_pin:
        return f"{sentence_case(terminal).lower()} line"
    role = part.kind.terminal_notes.get(terminal) or _TERMINALS.get(terminal, terminal)
    if not role.isdigit():
        return role
    of_the_others = {unit for other in part.points if other != point for unit in _reached_from(system, other)}
    reached = _reached_from(system, point)
    return f"side toward {min(reached, key=of_the_others.__contains__)}"


def _reached_from(system: System, point: str) -> list[str]:
    wire = system.wire_at.get(point)
    far_ends = [end for end in wire.points if end != point] if wire else []
    return [_unit_at(system, end) for end in far_ends or [point]]


def _unit_at(system: System, point: str) -> str:
    return _RAILS.get(point) or the(system.label(system.part_at[point].unit))


def place_words(system: System, point: str) -> str:
    """Such as "the fan relay (coil feed)"."""
    role = "" if point in _RAILS else terminal_role(system, point)
    return _unit_at(system, point) + (f" ({role})" if role else "")


def wire_words(system: System, wire: Wire) -> str:
    """One end has its terminal named: that of the part with the most wires, where it would be least obvious."""
    fed = [end for end in wire.points if end.partition(".")[0] not in system.fuses]
    if system.family and len(fed) < len(wire.points):
        feed = f"the fused feed to {listed(place_words(system, end) for end in fed)}"
        return f"{feed}, or a main relay ahead of it" if may_have_a_main_relay(system, wire) else feed
    ends = sorted(wire.points, key=lambda point: point == GROUND)
    named = [end for end in ends if end in system.part_at and not terminal_role(system, end).startswith("side")]
    in_full = max(named, key=lambda end: len(system.part_at[end].points), default=None)
    start, *others = dict.fromkeys(
        place_words(system, end) if end == in_full else _unit_at(system, end) for end in ends
    )
    return f"the wire from {start} to {listed(others)}" if others else f"the wire at {start}"


def group_words(system: System, group: str, job: str = "") -> str:
    """What is to be repaired, for the middle of a sentence. With a job, only what that job is done to."""
    sort, _, name = group.rpartition(":")
    if group == STORED_CODE:
        return "an old trouble code"
    if job == "computer":
        return the(system.computer.label)
    if sort == "wire":
        return wire_words(system, system.wires[name]) + ("" if job else _or_the_computer(system, system.wires[name]))
    if sort == "cooling":
        return the(COOLING_LABELS[CauseKind(name)])
    if sort == "bus":
        return f"the data wires to {the(system.label(name))}"
    if sort:
        return f"{the(system.label(name))}'s {sort}"
    if is_a_hidden_box(system, group) and job in ("", "wire"):
        return f"the wiring of {the(system.label(group))}" if job else f"{the(system.label(group))}, or its own wiring"
    return the(system.label(group)) if group in system.units else "something else"


def _or_the_computer(system: System, wire: Wire) -> str:
    pins = (system.part_at[point] for point in wire.points if point in system.part_at and system.part_at[point].is_pin)
    return ", or the computer itself" if system.family and any(pin.kind.modes for pin in pins) else ""


def group_label(system: System, group: str) -> str:
    """The same, to stand alone."""
    return capitalized(group_words(system, group).removeprefix("the "))
