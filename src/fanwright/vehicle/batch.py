"""A setup's settled state for many cars at once, each with its own temperatures, faults and sensor errors."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from fanwright.case.setup import Setup
from fanwright.circuit.solution import Solution
from fanwright.control.inputs import Inputs, Key
from fanwright.control.step import Outputs, State, step
from fanwright.parts.kind import Number
from fanwright.system.figures import Band, Threshold
from fanwright.system.model import PCM, System
from fanwright.system.rules import Rules
from fanwright.vehicle import computer
from fanwright.vehicle.rig import Conditions, Rig, contacts
from fanwright.vehicle.state import LONG_ENOUGH, moment_of

_RAMP_STEPS = 12


@dataclass(frozen=True)
class Reached:
    """Where a quantity stands in each car, the peak that it came down from, and how far off its thresholds lie."""

    now: Number
    peak: Number
    lateness: Number = 0.0


@dataclass(frozen=True)
class Held:
    """A batch of cars held in a setup."""

    rig: Rig
    now: Conditions
    read: Mapping[str, Number]
    level: Number

    @cached_property
    def circuit(self) -> Solution:
        return self.rig.settled(self.now)

    def codes(self) -> dict[str, Number]:
        return computer.codes(self.rig, self.now, self.read, self.level, self.circuit)


def hold(rig: Rig, setup: Setup, reached: Mapping[str, Reached], stored_code: Number) -> Held:
    """`reached` gives the coolant and the A/C pressure. The controller runs once for each distinct situation."""
    system, moment = rig.system, moment_of(rig.system, setup)
    tripped = {(part.name, contact): _tripped(trip.band, reached) for part, contact, trip in system.trips}
    closed = contacts(system, tripped, setup.ac, setup.switch)
    now = Conditions(moment.key, moment.battery, reached["coolant"].now, reached["ac_pressure"].now, closed, {})
    read = computer.readings(rig, now)
    if PCM in rig.removed or moment.key is Key.OFF:
        return Held(rig, replace(now, drives=dict.fromkeys(system.rules.outputs, 0), awake=False), read, 0)
    seen = _as_seen(system, read, reached) | {("stored_code", False): stored_code}
    columns = [np.broadcast_to(values, rig.cars.size) for values in seen.values()]
    signature = np.zeros(rig.cars.size, np.int64)
    for (name, _), column in zip(seen, columns, strict=True):
        signature = signature * 1021 + np.searchsorted(_edges(system.rules, name), np.round(column, 3))
    _, firsts, which = np.unique(signature, return_index=True, return_inverse=True)
    truths = tuple(moment.truths.items())
    situations = (tuple((key, float(column[row])) for key, column in zip(seen, columns, strict=True)) for row in firsts)
    decided = [_settled(system.rules, truths, situation, moment.key, moment.command) for situation in situations]
    drives = {name: _spread([outputs.drives[name] for outputs in decided], which) for name in system.rules.outputs}
    return Held(rig, replace(now, drives=drives), read, _spread([outputs.level for outputs in decided], which))


def _spread(values: list[int], which: Number) -> Number:
    return values[0] if len(set(values)) == 1 else np.array(values)[which]


def _meets(threshold: Threshold, values: Number) -> Number:
    side = np.sign(np.round(values, 3) - round(threshold.value, 3)) * (1 if threshold.rising else -1)
    return side >= 0 if threshold.comparison.endswith("=") else side > 0


def _tripped(band: Band, reached: Mapping[str, Reached]) -> Number:
    value = reached[band.quantity]
    return _meets(band.on, value.peak - value.lateness) & ~_meets(band.until, value.now - value.lateness)


def _as_seen(
    system: System, read: Mapping[str, Number], reached: Mapping[str, Reached]
) -> dict[tuple[str, bool], Number]:
    """Each input that the rules read, by name and by whether it is the value at the peak. NaN is impossible."""
    seen = {}
    for name in (name for name in system.rules.inputs if name in read):
        if name not in reached:
            seen[name, False] = read[name]
            continue
        failed = (
            computer.coolant_fails(read[name]) if name == "coolant" else computer.pressure_fails(system, read[name])
        )
        seen[name, False] = np.where(failed, np.nan, read[name] - reached[name].lateness)
        seen[name, True] = seen[name, False] + reached[name].peak - reached[name].now
    return seen


@lru_cache(maxsize=256)
def _edges(rules: Rules, name: str) -> Number:
    """Readings between the same two edges get the same decision, or nearly the same duty on a ramp."""
    values = [threshold.value for threshold in rules.thresholds() if threshold.quantity == name]
    for _, cause in rules.causes:
        if cause.input == name and cause.band and cause.full_at:
            values += np.linspace(cause.band.on.value, cause.full_at.value, _RAMP_STEPS + 1).tolist()
    exact = np.round(values or [0.5], 3)
    return np.unique([*(exact - 5e-4), *(exact + 5e-4), 1e9])


@lru_cache(maxsize=20_000)
def _settled(
    rules: Rules,
    truths: tuple[tuple[str, float], ...],
    situation: tuple[tuple[tuple[str, bool], float], ...],
    key: Key,
    command: int | None,
) -> Outputs:
    state, time = State(), 0.0
    final = dict(truths) | {name: value for (name, peak), value in situation if not peak}
    at_peak = final | {name: value for (name, peak), value in situation if peak}
    timed = any(stage.delay or stage.min_on for stage in rules.stages)
    for readings in (at_peak, *[final] * (len(rules.stages) + 1 if timed else 1)):
        inputs = Inputs(readings, key, command, bool(final["stored_code"]))
        state, outputs, _ = step(rules, state, inputs, time := time + LONG_ENOUGH)
    return outputs
