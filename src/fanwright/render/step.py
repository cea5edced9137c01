"""A test, told so that a beginner can do it, and a report, told back."""

from collections.abc import Iterator
from math import inf

from fanwright import units
from fanwright.case.entry import DIMENSIONS, Answer, Check, Entry
from fanwright.case.file import Case
from fanwright.case.setup import Setup
from fanwright.circuit.network import BENCH
from fanwright.diagnosis.outcomes import Between
from fanwright.parts.kind import BATTERY, GROUND, IGNITION
from fanwright.system.model import PCM, System
from fanwright.vehicle.state import settle

BLADES = "A fan can start at any moment, even with the key out. Keep hands, hair and leads clear of the blades."
_RAILS = {
    BATTERY: "the battery's + post",
    GROUND: "a clean ground (the battery's − post)",
    IGNITION: "an ignition feed",
}
_SHORT_RAILS = {BATTERY: "battery +", GROUND: "ground", IGNITION: "ignition"}
_RELAY_PINS = {
    "86": "coil feed",
    "85": "coil ground side",
    "30": "common",
    "87": "normally open",
    "87a": "normally closed",
}
_KEYS = {"off": "Key off", "on": "Key on, engine off", "cranking": "Cranking", "running": "Engine running"}
_YES_NO = {
    "turns": ("is stiff or stuck", "turns freely"),
    "clicks": ("does not click", "clicks"),
    "blown": ("is whole", "is blown"),
    "light": ("stays dark", "lights"),
    "compressor": ("does not turn", "turns"),
}
_RANGES = {"volts": "DC volts (20 V range)", "ohms": "ohms", "ac_volts": "AC volts", "duty": "duty cycle"}


def place(system: System, unit: str) -> str:
    """A part's name, with where to find it if that is known."""
    part = system.parts.get(unit)
    known = (part.location, part.marking and f"marked {part.marking}") if part else (system.computer.location,)
    return system.label(unit) + (f" ({', '.join(filter(None, known))})" if any(known) else "")


def point_words(system: System, setup: Setup, point: str) -> str:
    if point in _RAILS:
        return _RAILS[point]
    part = system.part_at.get(point.removeprefix(BENCH)) or system.parts[point]
    terminal = point.partition(".")[2]
    notes = (
        part.name in system.relays and _RELAY_PINS[terminal],
        terminal in part.pins and f"maker's pin {part.pins[terminal]}",
    )
    name = terminal + (f" ({', '.join(str(note) for note in notes if note)})" if any(notes) else "")
    if point.startswith(BENCH):
        return f"pin {name} of the loose {part.label}"
    if not terminal:
        return part.label
    if part.unit == PCM:
        name = f"'{terminal}' (its number is not known here: follow the wire, or look it up)"
    if part.unit in setup.remove:
        return f"cavity {name} of the {system.label(part.unit)} {'socket' if part.kind.socketed else 'harness plug'}"
    return f"terminal {name} of {place(system, part.unit)}, from behind with it still connected"


def instructions(case: Case, step: Entry) -> list[str]:
    return [*_preparations(case, step), *_conditions(case, step), *_observations(case.system, step)]


def _preparations(case: Case, step: Entry) -> Iterator[str]:
    system, setup = case.system, step.setup
    if step.clear_codes:
        yield "Write down any stored codes, then clear them with the scan tool."
    yield from (f"With the key off, fit a new {place(system, fuse)} of the same rating." for fuse in step.renew)
    for unit in setup.remove:
        socketed = unit != PCM and system.parts[unit].kind.socketed
        yield f"With the key off, {'pull out' if socketed else 'unplug'} {place(system, unit)}."
    yield from (f"With the key off, exchange {place(system, a)} and {place(system, b)}." for a, b in setup.swap)
    for ends in setup.jumper:
        yield from _identification(system, setup, ends)
        yield (
            f"Connect a fused jumper from {point_words(system, setup, ends[0])} to "
            f"{point_words(system, setup, ends[1])}."
        )


def _identification(system: System, setup: Setup, ends: tuple[str, str]) -> Iterator[str]:
    """Before a jumper goes into the harness, the person finds its cavities by measuring."""
    cavities = [end for end in ends if end in system.part_at]
    if not cavities:
        return
    part = system.part_at[cavities[0]]
    pulled = settle(system, Setup(key="on", remove=(part.unit,))).circuit
    cavities += [part.point("86")] if cavities == [part.point("85")] else []
    expected = (
        f"{c.partition('.')[2]} {'shows battery voltage' if pulled.volts(c) > 9 else 'does not'}" for c in cavities
    )
    doubt = "Our wiring is reconstructed, and real" if system.reconstructed else "Real"
    yield (
        f"{doubt} sockets often swap 85 with 86, or 30 with 87. "
        "So first identify both cavities by measuring to ground, "
        f"with {part.label} out and the key on. In a sound car: {'; '.join(expected)}. "
        f"If you cannot tell which is which, skip this test.{' Then refit it.' * (part.unit not in setup.remove)}"
    )


def _conditions(case: Case, step: Entry) -> Iterator[str]:
    system, setup = case.system, step.setup
    if isinstance(setup.coolant, float):
        target, limit = (units.TEMPERATURE.show(t, 0) for t in (setup.coolant, case.limit))
        reading = case.thermometer.replace("-", " ")
        yield (
            f"Idle with the A/C off until the {reading} shows {target}. Be quick, "
            f"and switch off rather than pass {limit}."
        )
        yield from ["Stop the engine."] * (setup.key == "off")
    else:
        cold = any(check.kind in ("fans", "clicks", "volts", "light", "scan_coolant") for check in step.checks)
        cold = (cold and setup.key != "off") or any(system.parts[u].kind.senses for u in setup.remove if u != PCM)
        if cold or setup.key != "off" or not setup.remove:  # or else it has just been said
            yield f"{_KEYS[setup.key]}{', coolant cold' * cold}{', A/C on' * setup.ac}."
    if setup.ac:
        yield "See that the compressor is really turning. With low refrigerant it will not be: then skip this test."
    yield from (f"Turn {system.label(switch)} on." for switch in setup.switch)
    if setup.command:
        yield f"With the scan tool, command the fans to '{setup.command}'."


def _observations(system: System, step: Entry) -> Iterator[str]:
    check, setup = step.checks[0], step.setup
    ends = [point_words(system, setup, point) for point in check.points]
    match check.kind:
        case "fans":
            yield f"Look at and listen to {' and '.join(place(system, look.at[0]) for look in step.checks)}."
        case "turns":
            yield (
                f"Unplug {place(system, check.at[0])} so that it cannot start, spin the blade by hand, "
                "and plug it back."
            )
        case "clicks":
            yield f"Keep a finger on {place(system, check.at[0])} while a helper does the above, and feel for a click."
        case "blown":
            yield f"Inspect {place(system, check.at[0])}."
        case "light":
            yield f"Clip the test light to {ends[1]}, and touch its probe to {ends[0]}."
        case "amps":
            yield f"Put the current clamp round one wire of {place(system, check.at[0])}."
        case "codes" | "scan_coolant":
            yield f"Read the {'stored codes' if check.kind == 'codes' else 'coolant temperature'} with the scan tool."
        case "compressor":
            yield "See whether the centre of the A/C compressor's pulley turns."
        case _:
            pulsed = check.kind == "volts" and _is_pulsed(system, check.at[0])
            average = (
                " This line can be pulsed. Stay on DC, which shows its average; AC would show only the ripple." * pulsed
            )
            yield f"Set the meter to {_RANGES[check.kind]}. Red probe on {ends[0]}, black on {ends[1]}.{average}"


def _is_pulsed(system: System, point: str) -> bool:
    wire = system.wire_at.get(point)
    return wire is not None and any("duty" in system.part_at[p].kind.states for p in wire.points if p in system.part_at)


def warnings(system: System, step: Entry) -> Iterator[str]:
    setup, touched = step.setup, [*step.setup.remove, *(at for check in step.checks for at in check.at)]
    if (
        setup.key != "off"
        or setup.jumper
        or any(at.removeprefix(BENCH).partition(".")[0] in system.fans for at in touched)
    ):
        yield BLADES
    if any(end.removeprefix(BENCH).partition(".")[0] in system.fans for ends in setup.jumper for end in ends):
        yield (
            "Leave the fan mounted, and make the last connection at the battery. If the lead's fuse blows, "
            "answer 'off'."
        )
    if setup.coolant != "cold":
        yield "Never open the radiator cap or remove a sensor while the engine is hot. Work in the open air."
    if setup.key == "on" and system.rules.has_computer and setup.remove:
        yield "This may store a trouble code, which can be cleared afterwards."


def setup_words(system: System, entry: Entry) -> str:
    setup = entry.setup
    stated = {w: v for w, v in setup.words().items() if isinstance(v, str) and w not in ("key", "coolant", "command")}
    coolant = setup.coolant if isinstance(setup.coolant, str) else units.TEMPERATURE.show(setup.coolant)
    phrases = [
        *(f"after repairing {group}" for group in entry.repaired),
        *(f"new {system.label(fuse)}" for fuse in entry.renew),
        *["codes cleared"] * entry.clear_codes,
        _KEYS[setup.key].lower(),
        *[f"coolant {coolant}"] * (coolant != "cold" or setup.key != "off"),
        *["A/C on"] * setup.ac,
        *[f"'{setup.command}' commanded"] * bool(setup.command),
        *(f"{word.replace('_', ' ')} {value}" for word, value in stated.items()),
        *(f"{system.label(switch)} on" for switch in setup.switch),
        *(f"{system.label(unit)} out" for unit in setup.remove),
        *(f"{a} and {b} swapped" for a, b in setup.swap),
        *(f"jumper {_brief(a)} to {_brief(b)}" for a, b in setup.jumper),
    ]
    return ", ".join(phrases)


def _brief(point: str) -> str:
    return _SHORT_RAILS.get(point, point.replace(BENCH, "loose "))


def subject_words(system: System, check: Check) -> str:
    if check.kind in _RANGES:
        return f"{check.kind.replace('ac_', 'AC ')} from {_brief(check.at[0])} to {_brief(check.at[1])}"
    subjects = {
        "light": f"a test light from {' to '.join(map(_brief, check.at))}",
        "amps": f"current in {''.join(check.at)}",
        "switches": f"the fans switch {''.join(check.at)} at",
        "codes": "codes",
        "scan_coolant": "the scan tool's coolant",
        "compressor": "the compressor",
    }
    return subjects.get(check.kind) or system.label(check.at[0])


def answer_words(check: Check, answer: Answer | Between) -> str:
    if isinstance(answer, Between):
        low, high = (None if end is None else DIMENSIONS[check.kind].show(end) for end in (answer.low, answer.high))
        over = f"over {low}{', or OL' * (check.kind == 'ohms')}"
        return f"{low} to {high}" if low and high else f"under {high}" if high else over if low else "any reading"
    if isinstance(answer, frozenset):
        return ", ".join(sorted(answer)) or "none"
    if isinstance(answer, bool):
        return _YES_NO[check.kind][answer]
    if isinstance(answer, str):
        return answer
    return "OL" if answer == inf else DIMENSIONS[check.kind].show(answer)


def result_words(system: System, check: Check, answer: Answer | Between) -> str:
    joint = " " if isinstance(answer, bool | str) or check.kind == "switches" else ": "
    return subject_words(system, check) + joint + answer_words(check, answer)


def choices(check: Check) -> dict[str, str]:
    """The answers to pick from, as a case writes them and as a person says them. None for a reading."""
    if check.kind == "fans":
        return {"off": "Off", "slow": "Slow", "fast": "Fast", "running": "Running, can't tell how fast"}
    no, yes = _YES_NO.get(check.kind, ("", ""))
    return {"yes": f"It {yes}", "no": f"It {no}"} if yes else {}


def question(system: System, check: Check) -> str:
    words = subject_words(system, check)
    return f"{words[:1].upper()}{words[1:]}?"


def answer_hint(check: Check) -> str:
    hints = {
        "codes": "codes such as P0480, or none",
        "ohms": "such as 85, 2.2k or OL",
        "scan_coolant": "such as 20 C or 68 F",
    }
    return hints.get(check.kind) or (f"in {DIMENSIONS[check.kind].units[0].symbol}" if check.kind in DIMENSIONS else "")
