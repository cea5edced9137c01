"""The failure table (FMEA): what each single fault does."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from fanwright.case.setup import Setup
from fanwright.circuit.variants import Variants
from fanwright.diagnosis.fleet import EXACT, Fleet, codes_in
from fanwright.diagnosis.population import looks
from fanwright.diagnosis.scales import FanSpeed
from fanwright.review.board_inputs import fan_speeds, stuck_inputs
from fanwright.system.faults import Fault, distinct_faults
from fanwright.system.model import System
from fanwright.vehicle.modes import operating_modes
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
    overheated = Setup(coolant=system.hot + _OVERHEATED_BY)
    sets: dict[Any, int] = {}
    table = []
    for outcome in (*_in_the_circuit(system, modes, overheated), *_at_the_board(system, modes, overheated)):
        looks_like = (*outcome.effects.values(), outcome.codes, outcome.no_fan_when_hot)
        table.append(Failure(*outcome, look_alikes=sets.setdefault(looks_like, len(sets) + 1)))
    return table


def _in_the_circuit(system: System, setups: dict[str, Setup], overheated: Setup) -> Iterator[_Outcome]:
    """A fault that comes in sizes is taken at a middling one. Row 0 of the batch is a healthy car."""
    faults = distinct_faults(system)
    which = np.arange(-1, len(faults))
    fleet = Fleet(
        system, faults, None, Variants(len(which), Variants.typical(system).values).with_faults(faults, which, 0.5), {}
    )

    def tried(setup: Setup) -> tuple[Any, Any, Any]:
        shown = fleet.show(setup, looks(system), fleet.fresh(), EXACT)
        columns = ([shown.strains[fuse] for fuse in system.fuses], shown.values)
        blown, speeds = (
            np.array([np.broadcast_to(c, len(which)) for c in group]).reshape(-1, len(which)).T for group in columns
        )
        return speeds, blown, np.broadcast_to(shown.codes, len(which))

    modes = {name: tried(setup) for name, setup in setups.items()}
    hot = tried(overheated)[0]
    for row, fault in enumerate(faults, 1):
        effects = {
            name: _effect(system, speeds[row], speeds[0], blown[row]) for name, (speeds, blown, _) in modes.items()
        }
        codes = tuple(codes_in(system, int(np.bitwise_or.reduce([masks[row] for *_, masks in modes.values()]))))
        yield _Outcome(fault, effects, codes, bool(hot[row].max() < FanSpeed.edges[0]))


def _at_the_board(system: System, setups: dict[str, Setup], overheated: Setup) -> Iterator[_Outcome]:
    if not (faults := list(stuck_inputs(system))):
        return
    healthy = {name: settle(system, setup) for name, setup in setups.items()}
    hot, none_blown = settle(system, overheated), [False] * len(system.fuses)
    for stuck in faults:
        effects = {
            name: _effect(system, stuck.fan_speeds(car), fan_speeds(system, car.circuit), none_blown)
            for name, car in healthy.items()
        }
        yield _Outcome(stuck.fault, effects, (), bool(max(stuck.fan_speeds(hot)) < FanSpeed.edges[0]))


def _effect(system: System, speeds: Any, proper: Any, blown: Any) -> str:
    effects = [
        f"{fan} {word}" for fan, *pair in zip(system.fans, speeds, proper, strict=True) if (word := _change(*pair))
    ]
    return (
        ", ".join([*effects, *(f"{fuse} blows" for fuse, it_does in zip(system.fuses, blown, strict=True) if it_does)])
        or AS_DESIGNED
    )


def _change(speed: float, proper: float) -> str:
    turns, should = speed > FanSpeed.edges[0], proper > FanSpeed.edges[0]
    if turns != should:
        return "runs" if turns else "stops"
    return "" if abs(speed - proper) < _NOTICEABLE else "slower" if speed < proper else "faster"
