"""The closed loop: heat moves the controller, and the solved fans move the heat."""

from collections.abc import Iterable, Sequence
from math import ceil

import numpy as np

from fanwright import units
from fanwright.circuit.variants import Variants
from fanwright.errors import FanwrightError
from fanwright.overheating import BOILS_AT, soaks_in
from fanwright.system.faults import Fault, faults_named
from fanwright.system.model import System
from fanwright.system.outside_faults import heat_faults, outside_faults
from fanwright.vehicle.car import Car, Moment
from fanwright.vehicle.fans import air_from
from fanwright.vehicle.heat import Engine
from fanwright.vehicle.scenario import Leg, Scenario
from fanwright.vehicle.setup import Setup, names
from fanwright.vehicle.timeline import Stepper, Timeline

ESTIMATE = "The heat model's constants are estimates. Trust the pattern, not the exact temperatures or times."
_SOAK = "The peak comes after the engine has stopped. Such a rise is normal."
_TRACED = ("coolant", "ac_pressure", "speed")


def faults_to_simulate(system: System, written: Iterable[str]) -> list[Fault]:
    """By name: the circuit's, and those outside it that change the heat."""
    faults = faults_named(system, written, outside_faults(system))
    for fault in faults:
        if not (fault.is_in_the_circuit or fault in heat_faults(system)):
            raise FanwrightError(f"{fault.name} is beyond the heat model, so it cannot be simulated")
    return faults


def simulate(system: System, scenario: Scenario, faults: Sequence[Fault] = ()) -> Timeline:
    timeline = Timeline(
        system, ", with ".join([f"{system.name}: {scenario.name}", *(f.name for f in faults)]), notes=[ESTIMATE]
    )
    timeline.traces = {name: ([], []) for name in _TRACED}
    built = Variants.typical(system, faults)
    engine = Engine(system, scenario.coolant, scenario.legs[0].duty.ambient, built.cooling)
    stepper, time = Stepper(Car(system, faults), timeline.changes), 0.0
    for leg in scenario.legs:
        steps = ceil(leg.seconds)
        for _ in range(steps):
            moment = moment_in(system, engine, leg)
            tick = stepper.go(time, moment)
            for name, (times, values) in timeline.traces.items():
                times.append(time)
                values.append(moment.truths[name])
            engine.run(leg.seconds / steps, leg.duty, air_from(system, tick.fans, built))
            time += leg.seconds / steps
    _judge_the_heat(timeline, scenario)
    return timeline


def _judge_the_heat(timeline: Timeline, scenario: Scenario) -> None:
    times, coolant = map(np.array, timeline.traces["coolant"])
    is_running = np.concatenate([np.full(ceil(leg.seconds), leg.duty.running) for leg in scenario.legs])
    limits, counts = timeline.system.heat_limits, ~soaks_in(times, coolant, is_running)
    timeline.runs_hot = bool(np.any(limits.is_hot(coolant) & counts))
    if len(overheated := times[limits.is_overheated(coolant) & counts]):
        timeline.overheats_at = float(overheated[0])
        timeline.notes.append(_overheating(timeline, timeline.overheats_at))
        return
    if timeline.runs_hot:
        timeline.notes.append(f"It runs hot, to {units.TEMPERATURE.show(coolant[counts].max())}.")
    if not counts[coolant.argmax()]:
        timeline.notes.append(_SOAK)


def _overheating(timeline: Timeline, when: float) -> str:
    show, (times, coolant) = units.TEMPERATURE.show, timeline.traces["coolant"]
    limit = show(timeline.system.heat_limits.overheats, 0)
    told = f"The engine overheats: it passes {limit} after {when / 60:.0f} min"
    if BOILS_AT in coolant:
        told += f", and boils at {show(BOILS_AT, 0)} after {times[coolant.index(BOILS_AT)] / 60:.0f} min"
    return f"{told}."


def moment_in(system: System, engine: Engine, leg: Leg) -> Moment:
    """The oil is taken to follow the metal, and the transmission to run cooler than the coolant unless loaded."""
    truths = {
        "coolant": round(engine.coolant, 2),
        "ac_pressure": round(engine.ac_pressure),
        "ac": float(leg.duty.ac),
        "speed": leg.duty.speed,
        "ambient": leg.duty.ambient,
        "oil": engine.metal,
        "transmission": engine.coolant - 30 + 35 * leg.duty.load,
    }
    switches = names("manual switch", leg.switches, system.manual_switches)
    return Moment(truths, leg.key, Setup(key=leg.key).supply, switches=switches)
