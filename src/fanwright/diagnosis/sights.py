"""Which question about the car's looks to ask: one that a step depends on, or one that tells what to repair."""

from collections.abc import Collection, Iterator
from functools import cached_property

import numpy as np

from fanwright.arrays import Floats, entropy
from fanwright.case.entry import Entry
from fanwright.case.file import Case
from fanwright.circuit.network import part_of
from fanwright.diagnosis.belief import Belief
from fanwright.generic.circuit_odds import chance_of_saying
from fanwright.observations.visible_parts import Sight, as_sighted
from fanwright.system.family import BELT_FAN, SIGHTS
from fanwright.system.model import System
from fanwright.vehicle.setup import Setup

_IN_DOUBT = 0.15  # bits. With less, the answer is foreseen, or is the same in all the circuits that are left
_PARTS = ("resistor", "module", "thermoswitch")  # sights, each of which says whether there is a part of that name


class Sights:
    def __init__(self, belief: Belief, case: Case) -> None:
        self._belief, self._case = belief, case

    def question(self, sight: str) -> Iterator[Entry]:
        """Yield it, if it is still to ask and the car may have more than one circuit."""
        if len(self._case.odds_by_looks) > 1 and sight not in self._case.sights_asked:
            yield Entry(Setup(), (Sight((sight,)),))

    def needed_for(self, step: Entry) -> Iterator[Entry]:
        """Power goes to a fan only once its plug has been seen, however sure the tests have made us."""
        fans, jumpered = set(self._case.system.fans), (end for ends in step.setup.jumper for end in ends)
        is_fed = not fans.isdisjoint(map(part_of, jumpered))
        is_probed = any(part_of(point) in fans for each in step.observations for point in each.points)
        if is_fed or (is_probed and "plug_wires" in self.in_doubt):
            yield from self.question("plug_wires")
        if is_fed and self._case.car_as_seen.seen.get("plug_wires", 0) > 2:
            yield from self.question("thin_wire")
        yield from self.needed_to_find(step.parts_named)

    def needed_to_find(self, parts: Collection[str]) -> Iterator[Entry]:
        """The owner reads the lid before being sent to a relay, and is sent to no part that may not be there."""
        if any(part.startswith("relay") for part in parts):
            yield from self.question("relays")
        for sight in (
            each for each in _PARTS if each in self.in_doubt and any(part.startswith(each) for part in parts)
        ):
            yield from self.question(sight)

    @cached_property
    def in_doubt(self) -> dict[str, Floats]:
        """Each with the chance of its answers (columns) in each description, those that tell most of that first."""
        chances = {sight: self._answers(sight) for sight in SIGHTS if sight != BELT_FAN and any(self.question(sight))}
        weight = np.array(list(self._belief.description_chances.values()))
        bits = {sight: _bits(weight[:, None] * each) for sight, each in chances.items()}
        return {
            sight: chances[sight] for sight in sorted(bits, key=lambda each: -bits[each]) if bits[sight] >= _IN_DOUBT
        }

    def _answers(self, sight: str) -> Floats:
        answers = list(map(as_sighted, Sight((sight,)).scale_in(self._case.system).answers))
        descriptions = self._belief.description_chances
        chances = np.array([[chance_of_saying(each, sight, answer) for answer in answers] for each in descriptions])
        shares: Floats = chances / chances.sum(axis=1, keepdims=True)
        return shares

    @cached_property
    def most_telling(self) -> tuple[str, float]:
        """The sight in doubt that gives the most bits about what to repair, with those; or none."""
        bits = {sight: _bits(self._repairs_by_description.T @ chances) for sight, chances in self.in_doubt.items()}
        return max(bits.items(), key=lambda each: each[1], default=("", 0.0))

    @cached_property
    def _repairs_by_description(self) -> Floats:
        belief = self._belief
        group_of = belief.groups_of.max(axis=1)[belief.hypothesis] + 1  # the first is for a healthy car
        rows: dict[System, Floats] = {each: np.zeros(len(belief.groups) + 1) for each in belief.description_chances}
        for cohort, span in zip(belief.cohorts, belief.spans, strict=True):
            rows[cohort.circuit.description] += np.bincount(group_of[span], belief.weight[span], len(belief.groups) + 1)
        return np.array(list(rows.values()))


def _bits(joint: Floats) -> float:
    """Return what its rows and its columns tell of each other."""
    return float(entropy(joint.sum(axis=0)) + entropy(joint.sum(axis=1)) - entropy(joint.ravel()))
