"""Choosing the next test: the most information about what to repair, per minute."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fanwright.case.entry import Entry
from fanwright.diagnosis import costs
from fanwright.diagnosis.belief import MISFIT, Belief
from fanwright.diagnosis.table import BINS, Table
from fanwright.parts.kind import Number

LIVE = 0.0005  # a suspect this likely must not be harmed by a test
_MOST_CARS = 1000
OVERHEAD = 3.0  # minutes to read a step and take in its answer, so that many weak tests lose to one good one
_OBSTACLE = 60.0
_WORTH_DOING = 0.03  # of what is left to learn
_MOST_REPEATS = 3
_TIED = 0.3  # two groups are tied if no test's answers differ between them by more than this
_LOOKED_INTO, _FOLLOW_UPS = 5, 80


@dataclass(frozen=True)
class View:
    """A belief cut down to the cars that matter, each labelled with the repair that it needs."""

    cars: Number
    bins: Number  # by step and car
    weight: Number
    label: Number  # 0 for no repair, or else one more than a place in `Belief.groups`

    def reweighted(self, likelihood: Number) -> "View":
        weight = self.weight * likelihood
        kept = weight > 1e-5 * weight.max()
        return View(self.cars[kept], self.bins[:, kept], weight[kept] / weight[kept].sum(), self.label[kept])

    @property
    def shares(self) -> Number:
        return np.bincount(self.label, self.weight)

    def joint(self, confusions: Number, steps: Number = slice(None)) -> Number:
        """The chance of each label and answer together, by step."""
        present, label = np.unique(self.label, return_inverse=True)
        bins = self.bins[steps]
        cell = (np.arange(len(bins))[:, None] * len(present) + label) * BINS + bins
        counted = np.bincount(cell.ravel(), np.tile(self.weight, len(bins)), len(bins) * len(present) * BINS)
        return counted.astype(np.float32).reshape(len(bins), len(present), BINS) @ confusions[steps]


def information(joint: Number) -> Number:
    """Bits that each step's answer gives about the label."""
    return _entropy(joint.sum(axis=1), -1) + _entropy(joint[0].sum(axis=1), -1) - _entropy(joint, (1, 2))


def _entropy(chances: Number, axis: Number) -> Number:
    return -(chances * np.log2(chances + np.float32(1e-20))).sum(axis=axis)


def view_of(belief: Belief, table: Table) -> View:
    parents = table.twins[belief.each(lambda trial: trial.population.parents)]
    cars = np.flatnonzero(belief.weight > 1e-7)
    healthy = belief.as_good_as_healthy[cars]
    _, firsts, alike = np.unique(
        parents[cars] @ [2 * len(table.twins), 2] + healthy, return_index=True, return_inverse=True
    )
    weight = np.bincount(alike, belief.weight[cars])
    kept = np.argsort(-weight, kind="stable")[:_MOST_CARS]
    cars, weight = cars[firsts[kept]], weight[kept]
    # Of two faults it is enough, for now, to be sure of the likelier.
    groups = belief.group_of[cars]
    likelier = groups[np.arange(len(cars)), np.append(belief.presence, -1)[groups].argmax(axis=1)]
    # For planning only, a car with two faults shows whichever of them a test would reveal.
    first, second = (table.bins[:, parent] for parent in parents[cars].T)
    bins = np.where(first == table.bins[:, :1], second, first)
    return View(cars, bins, weight / weight.sum(), np.where(belief.as_good_as_healthy[cars], 0, likelier + 1))


class Planner:
    def __init__(self, belief: Belief, table: Table) -> None:
        self.belief, self.table = belief, table
        self.view = view_of(belief, table)
        self.joint = self.view.joint(table.confusions)
        self.gain = information(self.joint)
        done = [entry.step for entry in belief.entries if entry.checks and not entry.recalled]
        # After a test that we asked for we know how the car stands. Any other may have been days ago.
        self.last = done[-1] if done and done[-1] in table.place else costs.AT_REST
        self._spent = {step for step, times in Counter(done).items() if times >= _MOST_REPEATS}

    @cached_property
    def _live(self) -> Number:
        """The cars of every live suspect, but for those which the reports rule out within it."""
        belief = self.belief
        likelihood, best = belief.weight / belief.prior, np.zeros(len(belief.probability))
        np.maximum.at(best, belief.hypothesis, likelihood)
        return (belief.probability[belief.hypothesis] >= LIVE) & (likelihood >= MISFIT * best[belief.hypothesis])

    @cached_property
    def _on_offer(self) -> Number:
        """The steps that are neither refused nor done to death. Only a blown fuse is renewed."""
        allowed = np.ones(len(self.table.steps), bool)
        closed = (self.table.place.get(step) for step in (*self._spent, *(e.step for e in self.belief.case.skipped)))
        allowed[[index for index in closed if index is not None]] = False
        sound = {fuse for fuse in self.belief.system.fuses if self.belief.chance_blown(fuse) < 0.9}
        allowed[[index for fuse, index in self.table.renewals if fuse in sound]] = False
        return allowed

    @cached_property
    def open_steps(self) -> Number:
        """Those of them that are not known to be unsafe."""
        parents = self.belief.each(lambda trial: trial.population.parents)
        return self._on_offer & ~self.table.harms[:, np.unique(parents[self._live])].any(axis=1)

    @cached_property
    def _useful(self) -> Number:
        worth_doing = _WORTH_DOING * max(_entropy(self.view.shares, 0), 0.1)
        return np.flatnonzero(self.open_steps & (self.gain > worth_doing))

    def is_safe(self, step: Entry) -> bool:
        return not (self.belief.harms(step) & self._live).any()

    def minutes(self, after: Entry) -> Number:
        return self.table.minutes(after) + OVERHEAD + self._obstacles

    @cached_property
    def _obstacles(self) -> Number:
        system = self.belief.system
        refused = {costs.obstacle(system, step) for step in self.belief.case.skipped}
        if not refused:
            return 0.0
        return np.array([_OBSTACLE * bool(refused & costs.needs_of(system, step).keys()) for step in self.table.steps])

    def next_step(self, look_ahead: bool = True) -> Entry | None:
        rate = self.gain / self.minutes(self.last)
        ranked = self._useful[np.argsort(-rate[self._useful], kind="stable")].tolist()
        if look_ahead and len(ranked) > 1:
            first = ranked[:_LOOKED_INTO]
            ranked[:_LOOKED_INTO] = sorted(first, key=lambda i: -self._rate_over_two(i))
        ranked = [*self._clearing_the_way(rate), *ranked]
        return next((self.table.steps[i] for i in ranked if self.is_safe(self.table.steps[i])), None)

    def _clearing_the_way(self, rate: Number) -> Iterator[int]:
        """If a far better step is barred because it would harm some suspect, a step that rules that suspect out."""
        best = np.argmax(rate * self._on_offer)
        if self.open_steps[best] or rate[best] < 4 * rate[self.open_steps].max(initial=0):
            return
        hypothesis = self.belief.hypothesis
        harmed = self.table.harms[best][self.belief.each(lambda trial: trial.population.parents)].any(axis=1)
        barring = np.isin(hypothesis[self.view.cars], hypothesis[harmed & self._live]).astype(int)
        if 0 < barring.sum() < len(barring):
            even = self.view.weight / np.bincount(barring, self.view.weight)[barring] / 2
            gain = (
                information(replace(self.view, weight=even, label=barring).joint(self.table.confusions))
                * self.open_steps
            )
            yield from [int(np.argmax(gain**2 / self.minutes(self.last)))] if gain.max() > 0.3 else []

    def _rate_over_two(self, index: int) -> float:
        """Bits per minute over this step and the best one to follow each of its answers."""
        minutes = self.minutes(self.table.steps[index])
        follow_ups = self._useful[np.argsort(-(self.gain / minutes)[self._useful], kind="stable")[:_FOLLOW_UPS]]
        bits, time = float(self.gain[index]), float(self.minutes(self.last)[index])
        for chance, view in self._after(index):
            if view.shares.max() < 0.99:
                gain = information(view.joint(self.table.confusions, follow_ups))
                best = np.argmax(gain / minutes[follow_ups])
                bits, time = bits + chance * gain[best], time + chance * minutes[follow_ups[best]]
        return bits / time

    def _after(self, index: int) -> Iterator[tuple[float, View]]:
        chances = self.joint[index].sum(axis=0)
        for answer in np.flatnonzero(chances > 0.04):
            yield chances[answer], self.view.reweighted(self.table.confusions[index][self.view.bins[index], answer])

    def tied_with(self, group: int) -> list[int]:
        """The groups that no test here can tell from this one, itself included."""
        groups = (np.unique(self.view.label) - 1).tolist()
        if group not in groups:
            return [group]
        answers = self.joint / np.maximum(self.joint.sum(axis=2, keepdims=True), 1e-30)
        usable = self._on_offer if len(self._useful) else self.open_steps
        apart = abs(answers - answers[:, [groups.index(group)]])[usable].sum(axis=2).max(axis=0, initial=0) / 2
        return [other for other, distance in zip(groups, apart, strict=True) if distance < _TIED and other >= 0]
