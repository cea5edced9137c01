"""Faults outside the circuit, which pass for a fault in it. Their rates and sizes are estimates."""

from collections.abc import Iterator, Set
from dataclasses import replace
from functools import lru_cache

from fanwright.parts.kind import CauseKind, Mode, Sign, Span
from fanwright.parts.roles import Protector
from fanwright.system.faults import Fault, distinct_faults, faults_of
from fanwright.system.model import System

# Their names among a car's parts. No part can have them.
COOLING, DEPARTURES = "car:cooling", "car:departures"
COOLING_LABELS = {
    CauseKind.THERMOSTAT: "Thermostat",
    CauseKind.COOLANT: "Coolant",
    CauseKind.RADIATOR: "Radiator",
    CauseKind.WATER_PUMP: "Water pump",
    CauseKind.BLADE: "Belt fan",
    CauseKind.REFRIGERANT: "A/C refrigerant",
    CauseKind.GAUGE: "Temperature gauge",
    CauseKind.OTHER: "Head gasket or radiator cap",
}

STUCK_OPEN = Mode("thermostat", 1, "it is stuck open", rate=2.5)
STUCK_SHUT = Mode("thermostat", -1, "it is stuck shut", rate=1)
_MISFITTED = (CauseKind.THERMOSTAT,)
OPENS_EARLY = Mode("opens_early", Span(10, 20), "it is of too cool a rating", rate=0.2, follows=_MISFITTED)
OPENS_LATE = Mode("opens_late", Span(12, 25), "it opens late, or is of too hot a rating", 0.3, follows=_MISFITTED)
LOW_COOLANT = Mode("flow", Span(0.03, 0.12), "it is low", rate=0.9)
_DRAINED_FOR = (CauseKind.COOLANT, CauseKind.THERMOSTAT, CauseKind.RADIATOR, CauseKind.WATER_PUMP)
AIR = Mode("flow", Span(0.04, 0.15), "air is trapped in it, as after a refill", 0.4, follows=_DRAINED_FOR)
FINS_BLOCKED = Mode("fins", Span(0.25, 0.45), "its fins are blocked", rate=0.4, sign=Sign.BLOCKED)
TUBES_BLOCKED = Mode("flow", Span(0.06, 0.12), "its tubes are blocked", rate=0.2)
WEAK_PUMP = Mode("flow", Span(0.03, 0.1), "it moves too little coolant", rate=0.25)
LOW_CHARGE = Mode("charged", 0, "it is low", rate=0.5)
LOSES_PRESSURE = Mode("flow", Span(0.03, 0.12), "it leaks, which only a workshop can test", rate=0.2)
_GAUGE_ERROR = Span(15, 35)
_IN_THE_COOLING = {
    CauseKind.THERMOSTAT: {
        "stuck-open": STUCK_OPEN,
        "stuck-shut": STUCK_SHUT,
        "opens-early": OPENS_EARLY,
        "opens-late": OPENS_LATE,
    },
    CauseKind.COOLANT: {"low": LOW_COOLANT, "air": AIR},
    CauseKind.RADIATOR: {"fins-blocked": FINS_BLOCKED, "tubes-blocked": TUBES_BLOCKED},
    CauseKind.WATER_PUMP: {"weak": WEAK_PUMP},
    CauseKind.BLADE: {"slips": Mode("belt_fan", Span(0.03, 0.2), "its clutch slips", rate=1.5)},
    CauseKind.OTHER: {"leaks": LOSES_PRESSURE},
    CauseKind.REFRIGERANT: {"low": LOW_CHARGE},
    CauseKind.GAUGE: {
        "reads-high": Mode("gauge_over", _GAUGE_ERROR, "it, or its sender, reads high", rate=0.2),
        "reads-low": Mode("gauge_under", _GAUGE_ERROR, "it, or its sender, reads low", rate=0.1),
    },
}
_REWIRED_FOR = (CauseKind.MOTOR, CauseKind.WIRING, CauseKind.RADIATOR)
REVERSED = Mode("air", -0.5, "its two wires are crossed, so it blows the wrong way", 0.4, follows=_REWIRED_FOR)
_BROKEN_BLADE = Mode("air", Span(0.05, 0.3), "it is broken or melted", rate=0.6, sign=Sign.BROKEN)
# These two act on the fan itself, so its blade is seen to stand.
LOOSE_BLADE = Mode("strength", Span(0.005, 0.2), "its hub has melted or stripped", rate=0.6, sign=Sign.BROKEN)
JAMMED_BLADE = Mode("free", 0, "something has jammed it", rate=0.6, sign=Sign.JAMMED)
BAD_BEARING = Mode("air", 0.95, "its bearing is rough, or its shaft has play, and it may seize", rate=0.05)
UNPLUGGED = Mode("unplugged", 1, "it has been left off, or has worked loose", rate=0.25, sign=Sign.UNPLUGGED)


def fitting(unit: str) -> str:
    return f"fitting:{unit}"


def cooling_group(cause: CauseKind) -> str:
    return f"cooling:{cause}"


@lru_cache(maxsize=128)
def plugged_parts(system: System) -> tuple[str, ...]:
    """Those that hang on a plug of their own."""
    parts = (system.parts[name] for name in system.plain_parts)
    return tuple(p.name for p in parts if not (p.kind.socketed or isinstance(p.kind, Protector) or p.name in p.points))


@lru_cache(maxsize=128)
def outside_faults(system: System) -> tuple[Fault, ...]:
    return tuple(replace(fault, is_in_the_circuit=False) for fault in _outside_faults(system))


@lru_cache(maxsize=128)
def every_fault(system: System) -> tuple[Fault, ...]:
    """In the circuit and outside it, each once."""
    return (*distinct_faults(system), *outside_faults(system))


@lru_cache(maxsize=512)
def repairable_in(system: System) -> Set[str]:
    """Return every repair group, in the circuit and outside it."""
    return dict.fromkeys(fault.group for fault in (*faults_of(system).values(), *outside_faults(system))).keys()


def heat_faults(system: System) -> list[Fault]:
    """Those outside the circuit that change how hot the engine runs."""
    beyond_the_heat_model = (CauseKind.REFRIGERANT, CauseKind.GAUGE, CauseKind.MOTOR, CauseKind.OTHER)
    return [fault for fault in outside_faults(system) if fault.cause not in beyond_the_heat_model]


def _outside_faults(system: System) -> Iterator[Fault]:
    for cause, modes in _IN_THE_COOLING.items():
        if cause is CauseKind.BLADE and not system.has_belt_fan:
            continue
        subject = "belt-fan" if cause is CauseKind.BLADE else str(cause)
        subject = f"engine.{subject}" if subject in system.parts else subject
        for name, mode in modes.items():
            sentence = f"{COOLING_LABELS[cause]}: {mode.meaning}"
            yield Fault(f"{subject}:{name}", COOLING, mode, cooling_group(cause), sentence, cause)
    for fan in system.fans:
        faults = _of_a_fan(fan, system.label(fan))
        yield from (fault for fault in faults if fault.holder != fan or fault.mode.knob in system.parts[fan].kind.knobs)
    for unit in plugged_parts(system):
        sentence = f"{system.label(unit)}'s plug: {UNPLUGGED.meaning}"
        yield Fault(f"{unit}:unplugged", fitting(unit), UNPLUGGED, f"plug:{unit}", sentence, CauseKind.WIRING)


def _of_a_fan(fan: str, label: str) -> Iterator[Fault]:
    blade, plug = (f"blade:{fan}", f"{label}'s blade", CauseKind.BLADE), (f"plug:{fan}", label, CauseKind.WIRING)
    for name, holder, mode, (group, subject, cause) in (
        ("blade-broken", fitting(fan), _BROKEN_BLADE, blade),
        ("blade-loose", fan, LOOSE_BLADE, blade),
        ("blade-jammed", fan, JAMMED_BLADE, blade),
        ("reversed", fitting(fan), REVERSED, plug),
        ("bearing", fitting(fan), BAD_BEARING, (fan, label, CauseKind.MOTOR)),
    ):
        yield Fault(f"{fan}:{name}", holder, mode, group, f"{subject}: {mode.meaning}", cause)
