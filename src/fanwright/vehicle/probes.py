"""What eyes, ears and instruments make of a solved circuit."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from fanwright.case.entry import METER_RANGES, Check
from fanwright.circuit.network import Clip
from fanwright.circuit.solution import Solution
from fanwright.control.inputs import Key
from fanwright.parts.instruments import Ohmmeter, TestLight, Voltmeter
from fanwright.parts.kind import Kind, Number, Role
from fanwright.system.model import System
from fanwright.vehicle.batch import Held
from fanwright.vehicle.fans import speed_share
from fanwright.vehicle.state import Settled

LIVE_VOLTS = 0.1  # more than this between the probes spoils an ohms reading
_LOGIC_LIMIT = 6.5
_OHMS_RANGE = 2e6


def clips_for(checks: Iterable[Check], ohmmeter: type[Kind] = Ohmmeter) -> tuple[Clip, ...]:
    kinds: dict[str, type[Kind]] = {**dict.fromkeys(METER_RANGES, Voltmeter), "ohms": ohmmeter, "light": TestLight}
    pairs = dict.fromkeys((kinds[check.kind], check.at) for check in checks if check.kind in kinds)
    return tuple(Clip(f"{kind.name} {n}", kind, *ends) for n, (kind, ends) in enumerate(pairs, 1))


def observe(held: Held, check: Check) -> Number:
    """What each car shows: a quantity, a fan's share of full speed, or 1 and 0 for yes and no."""
    system, circuit = held.rig.system, held.circuit
    match check.kind, check.at:
        case "fans", (fan,):
            return abs(speed_share(system, circuit, fan)) * 13.8 / held.now.battery
        case "turns", (fan,):
            return circuit.values(fan).free
        case "clicks", (relay,):
            coil = circuit.values(relay)
            return np.maximum(coil.energized, circuit.restless.get(relay, 0)) * (coil.jammed == 0)
        case "blown", (fuse,):
            return circuit.values(fuse).blown
        case "volts" | "light", (red, black):
            return circuit.volts(red, black)
        case "ohms", (red, black):
            return ohms_from(circuit.volts(red, black))
        case "ac_volts" | "duty", (red, black):
            ripple, duty = _pulses(held, red, black)
            return ripple if check.kind == "ac_volts" else duty
        case "amps", (through,):
            return amps_through(system, circuit, through)
        case "compressor", ():
            return _compressor(held)
    return held.read["coolant"]


def measure(settled: Settled, check: Check) -> float:
    """The same for a single car, which was settled with the check's instrument clipped on."""
    rig = settled.car.rig.with_blown(dict.fromkeys(settled.car.memory.blown, 1.0))
    return float(observe(Held(rig, settled.tick.conditions, settled.tick.readings, settled.tick.outputs.level), check))


def ohms_from(volts: Number) -> Number:
    ohms = Ohmmeter.ohms * volts / np.maximum(Ohmmeter.volts - volts, 1e-12)
    return np.where(ohms > _OHMS_RANGE, np.inf, np.maximum(ohms, 0))


def _pulses(held: Held, red: str, black: str) -> tuple[Number, Number]:
    """Ripple (RMS) and duty. An average moves in step with the duty, so a nudge to the duty shows the full swing."""
    ripple: Number = 0.0
    duty: Number = 0.0
    for name, percent in held.now.drives.items():
        if np.any(pulsing := (percent > 0) & (percent < 100)):
            nudge = np.where(percent < 50, 2, -2) * pulsing
            nudged = held.rig.settled(replace(held.now, drives={**held.now.drives, name: percent + nudge}))
            swing = abs(nudged.volts(red, black) - held.circuit.volts(red, black)) * 50
            ripple = np.hypot(ripple, swing * np.sqrt(percent * (100 - percent)) / 100)
            duty = np.where(swing > 1, percent, duty)
    return ripple, duty


def amps_through(system: System, circuit: Solution, through: str) -> Number:
    """In the lead of one terminal, or in a part's busiest lead."""
    most: Number = 0.0
    for point in [through] if through in system.wire_at else system.parts[through].points:
        if wire := system.wire_at.get(point):
            most = np.maximum(most, abs(circuit.amps(wire.key, circuit.branches(wire.key)[wire.points.index(point)])))
    return most


def compressor_relay(system: System) -> str | None:
    return next((r for r in system.relays if system.parts[r].kind.chosen["feeds"] == "compressor"), None)


def _compressor(held: Held) -> Number:
    """Where the description does not feed the compressor, it tells nothing: NaN."""
    relay = compressor_relay(held.rig.system)
    if relay is None:
        return np.nan
    return (held.circuit.volts(held.rig.system.parts[relay].points[3]) > 9) * float(held.now.key is Key.RUNNING)


def strains(system: System, circuit: Solution) -> dict[str, Number]:
    """For each thing that can be harmed, the cars in which it is: overloaded, blown, or a 5 V line at 12."""
    found: dict[str, Number] = {}
    for name, branch in circuit.with_role(Role.CONTACT, Role.DRIVER, Role.PIN):
        found[name] = found.get(name, False) | (abs(circuit.amps(name, branch)) > branch.rating)
    for name, _ in circuit.with_role(Role.FUSE):
        found[name] = circuit.values(name).blown > 0
    for part in system.parts.values():
        component = circuit.network.components[part.name]
        for terminal in part.kind.logic:
            found[f"{part.point(terminal)} (5 V)"] = circuit.volts(component.node(terminal)) > _LOGIC_LIMIT
    return found
