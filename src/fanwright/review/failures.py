"""The failure table (FMEA): what each single fault does."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from fanwright.arrays import Floats, Ints, take
from fanwright.case.entry import Entry
from fanwright.circuit.variants import Variants
from fanwright.diagnosis.tables.fleet import Fleet
from fanwright.diagnosis.tables.nuisance import EXACT
from fanwright.observations.codes import code_scale
from fanwright.observations.senses import looks
from fanwright.parts.roles import Protector
from fanwright.review.board_inputs import fan_speeds, stuck_inputs
from fanwright.system.faults import Fault, distinct_faults
from fanwright.system.model import System
from fanwright.vehicle.fans import STANDING
from fanwright.vehicle.modes import operating_modes, other_ways
from fanwright.vehicle.setup import Setup
from fanwright.vehicle.state import settle

AS_DESIGNED = "as designed"
_OVERHEATED_BY = 5.0
_NOTICEABLE = 0.1


@dataclass(frozen=True)
class Failure:
    fault: Fault
    effects: dict[str, str]  # by stage
    codes: tuple[str, ...]
    no_fan_when_hot: bool
    look_alikes: int  # faults with the same number cannot be told apart without measuring

    def to_json(self) -> dict[str, Any]:
        return {"fault": self.fault.name, **{k: v for k, v in vars(self).items() if k != "fault"}}


class _Outcome(NamedTuple):
    fault: Fault
    effects: dict[str, str]
    codes: tuple[str, ...]
    no_fan_when_hot: bool


def failure_table(system: System) -> list[Failure]:
    modes = {"key off": Setup(key="off"), **operating_modes(system)}
    if system.board and system.board.cranking_pin(system.rules):
        modes["cranking, hot"] = Setup(key="cranking", coolant="hot")
    fleet = _each_fault(system)
    modes |= _revealing(fleet, modes.values())
    overheated = Setup(coolant=system.hot + _OVERHEATED_BY)
    sets: dict[Any, int] = {}
    table = []
    for outcome in (*_in_the_circuit(fleet, modes, overheated), *_at_the_board(system, modes, overheated)):
        looks_like = (*outcome.effects.values(), outcome.codes, outcome.no_fan_when_hot)
        table.append(Failure(*outcome, look_alikes=sets.setdefault(looks_like, len(sets) + 1)))
    return table


class _Tried(NamedTuple):
    """A setup tried on every fault. Row 0 is a healthy car."""

    speeds: Floats  # by car and fan
    blown: list[list[str]]  # by car
    codes: Ints


def _tried(fleet: Fleet, setup: Setup) -> _Tried:
    system = fleet.system
    shown = fleet.show(Entry(setup, looks(system)), fleet.undriven(), EXACT)
    speeds = np.column_stack([np.broadcast_to(speed, fleet.size) for speed in shown.predicted])
    blown = [[fuse for fuse in system.fuses if take(shown.damage[fuse], car)] for car in range(fleet.size)]
    return _Tried(speeds, blown, np.broadcast_to(shown.codes, fleet.size))


def _each_fault(system: System) -> Fleet:
    """A fault that comes in sizes is taken at a middling one."""
    faults = distinct_faults(system)
    which = np.arange(-1, len(faults))
    return Fleet(system, Variants.typical(system, size=len(which)).with_faults(faults, which, 0.5))


def _revealing(fleet: Fleet, usual: Iterable[Setup]) -> dict[str, Setup]:
    """Further setups, each of which shows a fault that would otherwise pass for harmless."""

    def upset(setup: Setup) -> set[int]:
        speeds = _tried(fleet, setup).speeds
        return {car for car in range(fleet.size) if any(map(_change, speeds[car], speeds[0]))}

    shown, further = {car for setup in usual for car in upset(setup)}, {}
    for name, setup in other_ways(fleet.system):
        if cars := upset(setup) - shown:
            shown |= cars
            further[name] = setup
    return further


def _in_the_circuit(fleet: Fleet, setups: dict[str, Setup], overheated: Setup) -> Iterator[_Outcome]:
    system, faults = fleet.system, distinct_faults(fleet.system)
    modes = {name: _tried(fleet, setup) for name, setup in setups.items()}
    hot = _tried(fleet, overheated)
    for car, fault in enumerate(faults, 1):
        effects, mask = {}, 0
        for name, tried in modes.items():
            effects[name] = _effect(system, tried.speeds[car], tried.speeds[0], tried.blown[car])
            mask |= int(tried.codes[car])
        codes = tuple(code_scale(system).codes_in(mask))
        yield _Outcome(fault, effects, codes, bool(hot.speeds[car].max() < STANDING))


def _at_the_board(system: System, setups: dict[str, Setup], overheated: Setup) -> Iterator[_Outcome]:
    if not (faults := list(stuck_inputs(system))):
        return
    healthy = {name: settle(system, setup) for name, setup in setups.items()}
    hot = settle(system, overheated)
    for stuck in faults:
        effects = {}
        for name, car in healthy.items():
            effects[name] = _effect(system, stuck.fan_speeds(car), fan_speeds(system, car.circuit), blown=[])
        yield _Outcome(stuck.fault, effects, (), max(stuck.fan_speeds(hot)) < STANDING)


def _effect(system: System, speeds: Iterable[float], proper: Iterable[float], blown: list[str]) -> str:
    effects = []
    for fan, speed, proper_speed in zip(system.fans, speeds, proper, strict=True):
        if change := _change(speed, proper_speed):
            effects.append(f"{fan} {change}")
    effects += [f"{fuse} {system.parts_as(Protector)[fuse].opens}" for fuse in blown]
    return ", ".join(effects) or AS_DESIGNED


def _change(speed: float, proper: float) -> str:
    turns, should = speed > STANDING, proper > STANDING
    if turns != should:
        return "runs" if turns else "stops"
    if abs(speed - proper) < _NOTICEABLE:
        return ""
    return "slower" if speed < proper else "faster"
