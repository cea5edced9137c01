"""What each test of a menu is worth: the bits that it gives about what to repair, for each minute that it takes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import cached_property
from itertools import chain
from math import inf

import numpy as np

from fanwright.arrays import Floats, entropy
from fanwright.case.entry import Entry
from fanwright.diagnosis.endings import Endings
from fanwright.diagnosis.offers import Offers
from fanwright.diagnosis.prices import WORKSHOP_USD, time_usd
from fanwright.diagnosis.proof import PROVEN, Finding, Proof, bearing, strength
from fanwright.diagnosis.safety.steps import harms_a_suspect
from fanwright.diagnosis.sights import Sights
from fanwright.diagnosis.tables.circuit import CANNOT_BE_DONE
from fanwright.diagnosis.view import View, forecast_of, view_of
from fanwright.progress import Progress, unwatched

OVERHEAD = 4.0  # minutes added to every step, so that many weak tests lose to one good one
_UNFANNED = 15.0  # minutes added to a warm-up, if the engine is sure to get no cooling
_OBSTACLE = 60.0  # minutes added to a step that asks for what the person seems unable to do
_EACH_ANSWER = 3.0  # and for each thing that it asks after the first

_PAYS = 0.5  # of its cost, that a warm-up must save by itself

_TO_BE_SURER = 3.0  # times the cost of leaving it be, that an owner may care to spend
_LEAST_LEFT = 0.1  # bits to learn
_REPEAT_IS_WORTH = 0.25  # of the first look
_ANSWERS_ALIKE = 0.002  # the share of the belief that two steps may differ in
_LEADS_BY_FAR, _PROOF_BITS = 0.6, 0.5  # a leader with this chance is worth so much to prove
_FAR_LIKELIER = 4  # times as likely as from a healthy car, for an answer to count as a bad result
_UNBLOCKS = 0.3  # bits, of the one that it takes to tell whether a test would do harm
_EXAMPLES = 32
PROVES = 0.3  # of the way to a proof, for a test to be called one
_IN_DOUBT = 0.15  # the chance that a recollection is mistaken


class Again(Enum):
    PROOF = auto()  # no part is condemned on a recollection
    DOUBT = auto()  # the other reports speak against it
    LAST = auto()  # no other test is left


class Planner:
    def __init__(
        self, offers: Offers, proof: Proof, endings: Endings, sights: Sights, progress: Progress = unwatched
    ) -> None:
        self.belief, self.menu, self.offers = offers.belief, offers.menu, offers
        self._proof, self._endings, self._sights, self._progress = proof, endings, sights, progress

    @cached_property
    def view(self) -> View:
        """It is slow to make with an empty cache, and a case's first screens need none."""
        return view_of(self.belief, self.menu, self._progress)

    @cached_property
    def best(self) -> Entry | None:
        """The test that is allowed and gives the most for its minutes, if any gives enough.

        One that the owner has told us of goes last, unless there is a reason to ask for it again.
        """
        useful = np.flatnonzero((self._worth * self._usd_a_bit > time_usd(self._minutes)) | (self.confirming >= PROVES))
        ranked = [self.menu.steps[place] for place in useful[np.argsort(-self._rate[useful], kind="stable")]]
        fresh = (step for step in ranked if self.why_again(step) is not Again.LAST)
        possible = filter(self._may_be_possible, chain(fresh, ranked, self._unblocking(ranked)))
        is_in_place_of_a_try = self._endings.first_try is not None  # which `decide` weighs it against
        return next((step for step in possible if is_in_place_of_a_try or self.may_change_the_action(step)), None)

    def _may_be_possible(self, step: Entry) -> bool:
        """Whether it is safe is judged once the owner has had the look at the car which it needs."""
        return self.offers.includes(step) and (any(self._sights.needed_for(step)) or self.offers.safety.allows(step))

    def may_change_the_action(self, step: Entry) -> bool:
        """A warm-up is slow and has its risk, so it must pay for itself at once. A cold test may lead to another."""
        if step.setup.coolant == "cold":
            return True
        place = self.menu.place[step]
        saving = self._endings.saving(self.view, self.view.joint(self.menu, place))
        return bool(saving > _PAYS * time_usd(self._minutes[place]) or self.confirming[place] >= PROVES)

    def _unblocking(self, withheld: Sequence[Entry]) -> Iterator[Entry]:
        """Yield the tests that would best rule out the few suspects which the best of these would harm."""
        for step in filter(self.offers.includes, withheld):
            if self.offers.safety.objections(step) == [harms_a_suspect]:
                view, is_harmed = self.view, self.belief.harmed(step, self.offers.safety.is_suspect)[self.view.samples]
                if is_harmed.any() and not is_harmed.all():
                    sides = is_harmed.astype(np.int64)
                    evenly = view.weight / np.bincount(sides, view.weight)[sides] / 2
                    bits = replace(view, weight=evenly, label=sides).information(self.menu) * self._freshness
                    ranked = np.argsort(-bits / self._minutes, kind="stable")
                    yield from (self.menu.steps[place] for place in ranked if bits[place] >= _UNBLOCKS)
                return

    def why_again(self, step: Entry) -> Again | None:
        """Return the reason to ask for a test that the owner has told us of, or None if it is not one."""
        if not (told := self.offers.recollection_of(step)):
            return None
        if self.confirming[self.menu.place[step]] >= PROVES:
            return Again.PROOF
        return Again.DOUBT if self.belief.chance_mistaken(told) >= _IN_DOUBT else Again.LAST

    def worth(self, step: Entry) -> float:
        """Return its bits."""
        return float(self._worth[self.menu.place[step]])

    def rate(self, step: Entry) -> float:
        """Return its bits a minute."""
        return float(self._rate[self.menu.place[step]])

    def minutes_to_learn(self, bits: float) -> float:
        """Return how long tests would take to tell so much, at the rate of the best. No test is done by halves."""
        if not self.best:
            return inf
        place = self.menu.place[self.best]
        return float(self._minutes[place] * max(1, bits / self._worth[place]))

    @cached_property
    def _rate(self) -> Floats:
        return self._worth / self._minutes * np.where(self._freshness > 0.5, self.menu.preference, 1)

    @cached_property
    def _minutes(self) -> Floats:
        efforts, unfanned = self.menu.efforts, self.belief.chance(self.belief.symptoms.no_cooling)
        is_a_warm_up = np.array([step.setup.coolant != "cold" for step in self.menu.steps])
        is_hindered = np.array([not self.offers.obstacles.keys().isdisjoint(effort.needs) for effort in efforts])
        answers = np.array([len(step.observations) - 1 for step in self.menu.steps])
        added: Floats = (
            OVERHEAD + _EACH_ANSWER * answers + _UNFANNED * unfanned * is_a_warm_up + _OBSTACLE * is_hindered
        )
        return self.menu.minutes(self.offers.last, self.offers.practised) + added

    @cached_property
    def _worth(self) -> Floats:
        """A step that is the same in every circuit is preferred to one that may turn out to be impossible."""
        gain = self.view.information(self.menu) * self._freshness
        return (gain + _PROOF_BITS * self.confirming) * self.view.can_be_done

    @property
    def _usd_a_bit(self) -> float:
        """To learn all that is left saves a workshop's fee, or less once tests show that the car may be left."""
        at_stake = min(WORKSHOP_USD, _TO_BE_SURER * self._endings.giving_up_usd if self.offers.done else inf)
        return at_stake / max(float(entropy(self.view.shares)), _LEAST_LEFT)

    @cached_property
    def _freshness(self) -> Floats:
        """A test tells little once another with the same answers has been done, unless the fault comes and goes."""
        menu, bins = self.menu, self.view.bins
        times = np.zeros(len(menu.steps))
        for alike, _ in menu.by_scale:
            for place in filter(alike.__contains__, self._places_done):
                times[alike[(bins[alike] != bins[place]) @ self.view.weight < _ANSWERS_ALIKE]] += 1
        is_new = np.minimum(_REPEAT_IS_WORTH**times, self._share_not_yet_seen())
        freshness: Floats = self.belief.intermittent + (1 - self.belief.intermittent) * is_new
        return freshness

    @cached_property
    def _places_done(self) -> list[int]:
        """Of the steps done, and of each look of a screen that held several."""
        looks = (
            replace(step, observations=(one,))
            for step in self.offers.done
            if step.observations[1:]
            for one in step.observations
        )
        return [self.menu.place[step] for step in (*self.offers.done, *looks) if step in self.menu.place]

    def _share_not_yet_seen(self) -> Floats:
        """By step: of its looks, where it has several."""
        seen = {(step.setup, step.renew, one) for step in self.offers.done for one in step.observations}
        shares = np.ones(len(self.menu.steps))
        for place, step in enumerate(self.menu.steps):
            if step.observations[1:]:
                old = sum((step.setup, step.renew, one) in seen for one in step.observations)
                shares[place] -= (1 - _REPEAT_IS_WORTH) * old / len(step.observations)
        return shares

    @cached_property
    def confirming(self) -> Floats:
        """By step: how far it is likely to go toward proving the leader bad, once that leads by far."""
        system, leader, worth = self.menu.system, self.belief.leader, np.zeros(len(self.menu.steps))
        if self.belief.presence[leader] < _LEADS_BY_FAR:
            return worth
        findings = self._proof.findings(leader)
        if (so_far := strength(system, leader, findings)) == PROVEN:
            return worth
        for place, chance_bad in enumerate(self._chance_of_a_bad_result(leader).tolist()):
            step = self.menu.steps[place]
            bearings = [
                on for each in step.observations if (on := bearing(system, step, each)).is_about(system, leader)
            ]
            for is_bad, chance in ((True, chance_bad), (False, 1 - chance_bad)) if bearings else ():
                more = [Finding(on, is_bad) for on in bearings]
                worth[place] += chance * (chance > 0.05) * (strength(system, leader, [*findings, *more]) - so_far)
        worth[self._places_done] *= self._freshness[self._places_done]  # that very step has failed to give the proof
        return worth * self.belief.presence[leader]

    def _chance_of_a_bad_result(self, group: str) -> Floats:
        """By step: that this group's answer is one which a healthy car would hardly give."""
        belief, chance = self.belief, np.zeros(len(self.menu.steps))
        cohort = next(each for each in belief.cohorts if each.circuit is self.menu.circuit)
        healthy = forecast_of(cohort, cohort.circuit.table.cars.specs.sound[:_EXAMPLES], self.menu, self._progress).T
        weight = self.view.weight * belief.holding([group])[self.view.samples] + 1e-12
        heaviest = np.argsort(-weight)[:_EXAMPLES]
        for places, spread in self.menu.by_scale:
            spread = np.pad(spread, ((0, CANNOT_BE_DONE + 1 - len(spread)), (0, 0)))
            answers = np.average(spread[self.view.bins[places][:, heaviest]], axis=1, weights=weight[heaviest])
            chance[places] = (answers * (answers > _FAR_LIKELIER * spread[healthy[places]].mean(axis=1))).sum(axis=1)
        return chance
