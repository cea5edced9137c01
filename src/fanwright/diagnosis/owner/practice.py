"""An exercise: a hidden fault, a customer's complaint, and the planner's own way to the answer."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple
from zlib import crc32

import numpy as np

from fanwright.arrays import Flag
from fanwright.case.entry import Entry
from fanwright.case.file import TOOLS, Case
from fanwright.diagnosis.owner.hidden_car import HiddenCar
from fanwright.diagnosis.result import Diagnosis
from fanwright.diagnosis.tables import costs
from fanwright.errors import FanwrightError
from fanwright.observations.observation import Observation
from fanwright.system.faults import Fault, distinct_faults
from fanwright.system.model import System
from fanwright.vehicle.state import settle

_MOST_DRAWS, _MOST_TESTS = 100, 20


class Attempt(NamedTuple):
    case: Case  # after the learner's steps, without the complaint
    harmed: list[str]  # by the last of them: what it blew, overloaded, or gave too many volts


class _SteadyCar(HiddenCar):
    """It gives the learner and the planner the same answer to a test, in whatever order they come to it."""

    def __init__(self, system: System, fault: Fault, seed: tuple[int, int]) -> None:
        super().__init__(system, [fault], np.random.default_rng((*seed, 1)))
        self._seed = seed

    def _dice_for(self, observation: Observation) -> np.random.Generator:
        return np.random.default_rng((*self._seed, crc32(repr((observation.key, observation.at)).encode())))


class Exercise:
    """The same system and number always give the same car."""

    def __init__(self, system: System, number: int) -> None:
        self.system, faults = system, distinct_faults(system)
        # Flatter than the priors, so that a learner meets the rarer faults too.
        odds = np.sqrt([fault.mode.rate for fault in faults])
        for draw in range(_MOST_DRAWS):
            self._seed = (number, draw)
            self.fault: Fault = faults[np.random.default_rng(self._seed).choice(len(faults), p=odds / odds.sum())]
            if complaint := self._car().complaint():
                self.case = Case(system, frozenset(TOOLS), seen=(complaint,))
                return
        raise FanwrightError("no fault in this system would make a driver complain")

    def _car(self) -> HiddenCar:
        return _SteadyCar(self.system, self.fault, self._seed)

    def tried(self, steps: Sequence[Entry]) -> Attempt:
        car, seen = self._car(), []
        for step in steps:
            for observation in step.observations:
                if not observation.is_test:
                    raise FanwrightError(f"'{observation.title}' is not one of the tests here")
            seen.append(car.answer(step))
        return Attempt(replace(self.case, seen=tuple(seen)), self._harm_of(steps[-1], car) if steps else [])

    def _harm_of(self, step: Entry, car: HiddenCar) -> list[str]:
        damaged = [name for name, is_harmed in car.shown.damage.items() if self._is_news(car, name, is_harmed)]
        return list(dict.fromkeys((*damaged, *self._jumpers_blown(step))))

    def _jumpers_blown(self, step: Entry) -> list[str]:
        """The diagnosis counts that as no harm where only the battery is touched, but a learner should hear of it."""
        blown = settle(self.system, step.setup, [self.fault]).circuit.blown() if step.setup.jumper else {}
        return [name for name, is_blown in blown.items() if is_blown and name not in self.system.fuses]

    def _is_news(self, car: HiddenCar, name: str, is_harmed: Flag) -> bool:
        """A fuse is heard to blow. Other harm that the fault does by itself is for the learner to find."""
        return bool(is_harmed) and (name in self.system.fuses or not car.wear.damage.get(name, False))

    def planned(self) -> Case:
        car, case = self._car(), self.case
        while len(case.seen) <= _MOST_TESTS and (step := Diagnosis(case).next):
            case = case.with_entry(car.answer(step))
        return replace(case, seen=case.seen[1:])


def minutes_spent(case: Case) -> float:
    return costs.minutes_in_turn(case.system, [entry for entry in case.seen if entry.observations])
