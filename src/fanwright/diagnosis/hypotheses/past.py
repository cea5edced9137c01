"""What ordinary driving has done to each car of a fleet, before the first test."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from fanwright.arrays import Flag, Floats, Ints, Number, any_of, take
from fanwright.case.entry import Entry
from fanwright.circuit.solver import Solver
from fanwright.diagnosis import priors
from fanwright.diagnosis.hypotheses.fleet import Fleet, History, Shown
from fanwright.diagnosis.hypotheses.nuisance import EXACT
from fanwright.diagnosis.hypotheses.source import Symptoms
from fanwright.observations.senses import Fans, looks
from fanwright.system.model import System
from fanwright.vehicle.fans import STANDING, heard_speed
from fanwright.vehicle.modes import operating_modes
from fanwright.vehicle.setup import Setup
from fanwright.vehicle.state import settle

_PARKED, _HOT = Setup(key="off"), Setup(coolant="hot")
PLAIN_SETUPS = (_PARKED, Setup(), Setup(coolant="warm"), _HOT, Setup(ac=True))
_KEPT_SOLVES = 24  # so that each stage can use those of the warm-up
_WEAK = 0.8  # of a fan's proper speed


@dataclass(frozen=True)
class Past:
    history: History  # in which a few cars have not yet been through all their stages
    fully_driven: History
    damage: Mapping[str, Flag]  # what each car does to itself, with no help from a test
    symptoms: Symptoms

    def rows(self, rows: Ints) -> "Past":
        damage = {name: take(cars, rows) for name, cars in self.damage.items()}
        symptoms = Symptoms(*(chance[rows] for chance in self.symptoms))
        return Past(self.history.rows(rows), self.fully_driven.rows(rows), damage, symptoms)

    def harmed(self, shown: Shown) -> Flag:
        """The cars in which a test damages something that driving does not."""
        return any_of(cars & np.logical_not(self.damage.get(name, False)) for name, cars in shown.damage.items())


def driven(fleet: Fleet) -> Past:
    """Take each car through the everyday states, and see what sets it apart from a healthy one."""
    system, solver = fleet.system, Solver(_KEPT_SOLVES)
    history = undriven = fleet.undriven()
    damage: dict[str, Flag] = {}
    speeds = {}
    for setup in _everyday(system):
        history = replace(history, skips_warm_up=setup != _HOT)  # one warm-up takes in all the others
        shown = fleet.show(Entry(setup, looks(system)), history, EXACT, solver)
        history = replace(history, blown=shown.history.blown, stored=history.stored | shown.codes)
        damage = {name: cars | damage.get(name, False) for name, cars in shown.damage.items()}
        speeds[setup] = shown.predicted
    symptoms = _symptoms(fleet, speeds, lights_the_lamp=history.stored > 0)
    has_run = fleet.nuisance.history < priors.HAS_RUN_HOT
    blown: dict[str, Flag] = {}
    for fuse, cars in history.blown.items():
        blown[fuse] = np.where(has_run, cars, undriven.blown[fuse])
    stored = np.where(has_run, history.stored, undriven.stored)
    fully_driven = replace(history, skips_warm_up=True)  # every fuse that would blow on the way has blown
    return Past(History(blown, stored), fully_driven, damage, symptoms)


def _everyday(system: System) -> list[Setup]:
    return list(dict.fromkeys([*PLAIN_SETUPS, *operating_modes(system).values()]))


def _symptoms(fleet: Fleet, speeds: Mapping[Setup, tuple[Number, ...]], lights_the_lamp: Flag) -> Symptoms:
    def in_each_car(value: Number | Flag) -> Floats:
        return np.full(fleet.size, value, float)

    noticed = in_each_car(lights_the_lamp)
    is_weak: Flag = False
    for setup, of_fans in speeds.items():
        for speed, proper in zip(of_fans, _proper_speeds(fleet.system, setup), strict=True):
            noticed = np.maximum(noticed, _sounds_different(speed, proper))
            is_weak = is_weak | (speed < _WEAK * proper)
    return Symptoms(
        noticed=noticed,
        no_cooling=in_each_car(sum(speeds[_HOT]) < STANDING),
        weak_cooling=in_each_car(is_weak),
        drains=in_each_car(sum(speeds[_PARKED]) > STANDING),
    )


@lru_cache(maxsize=256)
def _proper_speeds(system: System, setup: Setup) -> tuple[Number, ...]:
    circuit = settle(system, setup).circuit
    return tuple(heard_speed(system, circuit, fan) for fan in system.fans)


def _sounds_different(speed: Number, proper: Number) -> Number:
    ear = Fans.scale
    return sum(np.abs(ear.fit(speed, word) - ear.fit(proper, word)) for word in ear.answers) / 2
