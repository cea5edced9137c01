"""The computer's steady decision in each car of a batch. The controller runs once for each distinct situation."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from math import isnan
from typing import NamedTuple

import numpy as np

from fanwright.arrays import Count, Flag, Floats, Ints, Number, is_by_car, take
from fanwright.control.inputs import Absent, Inputs, Key
from fanwright.control.steady import after_key_off, once_timers_end
from fanwright.control.step import State, Step
from fanwright.system.rules import Rules

CODE_IS_STORED = "stored code"  # among the readings, 1 if one is stored
_RAMP_STEPS = 12
Readings = Mapping[str, Number]  # NaN is an impossible reading
_Frozen = tuple[tuple[str, float | Absent], ...]


class Decision(NamedTuple):
    inputs: Inputs
    step: Step


@dataclass(frozen=True)
class Decisions:
    distinct: list[Decision]
    of_car: Ints  # each car's place among them

    @property
    def level(self) -> Count:
        return self._by_car([decision.step.outputs.level for decision in self.distinct])

    @property
    def drives(self) -> dict[str, Count]:
        each = [decision.step.outputs.drives for decision in self.distinct]
        return {output: self._by_car([drives[output] for drives in each]) for output in each[0]}

    @property
    def awake(self) -> Flag:
        return self._by_car([decision.step.outputs.awake for decision in self.distinct]) > 0

    def _by_car(self, values: list[int]) -> Count:
        if len(set(values)) == 1:
            return values[0]
        return np.array(values)[self.of_car]


class Controls(NamedTuple):
    """What a person has done, in every car alike."""

    key: Key
    command: int | None = None
    key_off_for: float | None = None

    @property
    def may_be_awake(self) -> bool:
        return self.key is not Key.OFF or self.key_off_for is not None


def decide(rules: Rules, start: State, way: list[Readings], controls: Controls, size: int) -> Decisions:
    """Where each car's controller ends up, after meeting each of these sets of readings in turn."""
    situation = np.zeros(size, np.int64)
    for readings in way:
        for name, values in readings.items():
            if is_by_car(values) and controls.may_be_awake:  # asleep, it reads nothing
                edges = _edges(rules, name)
                situation = situation * (len(edges) + 1) + np.searchsorted(edges, np.round(values, 3))
    _, examples, of_car = np.unique(situation, return_index=True, return_inverse=True)
    distinct = []
    for car in examples:
        own_way = tuple(_of_car(readings, car) for readings in way)
        distinct.append(_decided(rules, start, own_way, controls))
    return Decisions(distinct, of_car)


def _of_car(readings: Readings, car: int) -> _Frozen:
    return tuple((name, _as_a_key(float(take(values, car)))) for name, values in readings.items())


def _as_a_key(reading: float) -> float | Absent:
    """NaN equals nothing, so a decision that was kept under it would never be found again."""
    return Absent.IMPOSSIBLE if isnan(reading) else reading


@lru_cache(maxsize=256)
def _edges(rules: Rules, name: str) -> Floats:
    """Readings between the same two edges get the same decision, or nearly the same duty on a ramp."""
    values = [threshold.value for threshold in rules.thresholds() if threshold.quantity == name]
    values += rules.along_ramps(name, _RAMP_STEPS)
    exact = np.round(values or [0.5], 3)  # an on/off input has no threshold
    short_of_nan = 1e9
    return np.unique([*(exact - 5e-4), *(exact + 5e-4), short_of_nan])


@lru_cache(maxsize=4096)
def _decided(rules: Rules, start: State, way: tuple[_Frozen, ...], controls: Controls) -> Decision:
    key, command, key_off_for = controls
    inputs = [Inputs(readings, key, command, bool(readings[CODE_IS_STORED])) for readings in map(dict, way)]
    if key_off_for is not None:
        return Decision(inputs[-1], after_key_off(rules, inputs, key_off_for))
    return Decision(inputs[-1], once_timers_end(rules, start, inputs))
