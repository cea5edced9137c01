"""Which question about what is under the hood would tell most about the circuit."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from fanwright.case.entry import Entry
from fanwright.case.file import Case
from fanwright.diagnosis.planner import Planner
from fanwright.diagnosis.planning.view import entropy
from fanwright.generic.circuit_odds import chance_of_saying
from fanwright.observations.visible_parts import Sight, as_sighted
from fanwright.system.family import SIGHTS
from fanwright.system.model import System
from fanwright.vehicle.setup import Setup

_AT_THE_FAN = ("plug_wires", "resistor", "module")
_WORTH_ASKING = 0.03  # bits
_IN_DOUBT = 0.15  # bits. With less, the answer is foreseen, or is the same in all the circuits that are left


@dataclass(frozen=True)
class Question:
    sights: tuple[str, ...]
    bits: float = 1.0
    comes_first: bool = False

    @property
    def step(self) -> Entry:
        return Entry(Setup(), tuple(Sight((sight,)) for sight in self.sights))

    def comes_before(self, test: Entry | None, planner: Planner) -> bool:
        """The circuit matters only as far as the fault is likely to be in it."""
        belief = planner.belief
        is_in_the_circuit = belief.pool.having(lambda defect: defect.is_in_the_circuit)
        bits = self.bits * belief.chance(is_in_the_circuit)
        leads_outside = not (is_in_the_circuit & belief.holding([belief.leader])).any()
        return bits >= _WORTH_ASKING and not (test and (leads_outside or planner.is_worth_more(test, bits)))


def in_doubt(case: Case, circuits: Mapping[System, float]) -> Question | None:
    """How many fans there are comes first, since every look at them depends on it."""
    if not case.is_of_any_car:
        return None
    asked = {*case.car_as_seen.seen, *skipped_sights(case)}
    return _most_telling(circuits, asked) if "fans" in asked else Question(("fans",), comes_first=True)


def before_a_relay(case: Case, test: Entry) -> Entry | None:
    """However sure we are of the circuit, the owner reads the lid before being sent to one of its relays."""
    has_been_asked = "relays" in {*case.car_as_seen.seen, *skipped_sights(case)}
    is_due = case.car and not has_been_asked and test.parts_named & set(case.system.relays)
    return Question(("relays",)).step if is_due else None


def skipped_sights(case: Case) -> set[str]:
    return {each.name for step in case.skipped for each in step.observations if isinstance(each, Sight)}


def _most_telling(circuits: Mapping[System, float], asked: Collection[str]) -> Question | None:
    """With any others in doubt that are answered at the same place."""
    bits = {sight: _bits(sight, circuits) for sight in SIGHTS if sight not in asked}
    in_doubt = [sight for sight in bits if bits[sight] >= _IN_DOUBT]
    if not in_doubt:
        return None
    best = max(in_doubt, key=bits.__getitem__)
    at_the_fan = tuple(sight for sight in in_doubt if sight in _AT_THE_FAN)
    return Question(at_the_fan if best in at_the_fan else (best,), bits[best])


def _bits(sight: str, circuits: Mapping[System, float]) -> float:
    """That its answer gives about which of them it is."""
    weight = np.array(list(circuits.values()))
    answers = Sight((sight,)).scale_in(next(iter(circuits))).answers
    chances = np.array([[chance_of_saying(system, sight, as_sighted(each)) for each in answers] for system in circuits])
    chances /= chances.sum(axis=1, keepdims=True)
    return float(entropy(weight @ chances) - weight @ entropy(chances))
