"""A belief cut down to a few samples, with what each would answer in every step of a menu."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import prod

import numpy as np

from fanwright.arrays import Bools, Floats, Ints, entropy
from fanwright.diagnosis.belief import Belief, Cohort
from fanwright.diagnosis.tables.car_specs import NONE
from fanwright.diagnosis.tables.circuit import CANNOT_BE_DONE
from fanwright.diagnosis.tables.menu import Chances, Menu
from fanwright.diagnosis.tables.samples import Sort
from fanwright.progress import Progress
from fanwright.system.model import System

NO_REPAIR = 0
_SAMPLES = 800
_PLANNED_FOR = 0.1  # of the likeliest description's chance
MOST_PLANNED_FOR = 4


@dataclass(frozen=True)
class View:
    """Each sample is labelled with the repair that it needs."""

    samples: Ints  # places in the belief
    bins: Ints  # by step and sample
    weight: Floats
    label: Ints  # a place in `repairs`
    repairs: tuple[str | None, ...]  # None, and then each repair group

    def reweighted(self, likelihood: Floats | Bools | Chances) -> "View":
        weight = self.weight * likelihood
        kept = weight > 1e-5 * weight.max()
        weight = weight[kept] / weight[kept].sum()
        return View(self.samples[kept], self.bins[:, kept], weight, self.label[kept], self.repairs)

    @property
    def shares(self) -> Floats:
        """The chance of each label."""
        return np.bincount(self.label, self.weight).astype(float)

    @property
    def can_be_done(self) -> Floats:
        """By step: the chance that the car has all that it needs."""
        chance: Floats = 1 - (self.bins == CANNOT_BE_DONE).astype(np.float32) @ self.weight.astype(np.float32)
        return chance

    def leaders(self, least: float, most: int) -> dict[str | None, float]:
        """Return the likeliest repair, and those after it that are likely enough."""
        shares = self.shares
        first, *others = np.argsort(-shares, kind="stable")[:most]
        labels = [first, *(label for label in others if shares[label] >= least)]
        return {self.repairs[label]: float(shares[label]) for label in labels}

    def joint(self, menu: Menu, place: int) -> Floats:
        """Return the chance of each answer to one step (rows) together with each label."""
        confusion = next(alike.confusion for alike in menu.by_scale if place in alike.places)
        shape = len(confusion) + 1, len(self.repairs)
        cells = np.minimum(self.bins[place], len(confusion)).astype(int) * shape[1] + self.label
        by_bin = np.bincount(cells, self.weight, prod(shape)).reshape(shape)
        return np.vstack([confusion.T @ by_bin[:-1], by_bin[-1]])  # the last is for where it cannot be done

    def information(self, menu: Menu, with_mistakes: bool = True) -> Floats:
        """Return the bits that each step's answer gives about the label."""
        labels, row_of_sample = np.unique(self.label, return_inverse=True)
        bits = np.zeros(len(menu.steps))
        for alike in menu.by_scale:
            # By step, label and bin: the chance of those two together. Where a step cannot be done, it has no bin.
            shape = len(alike.places), len(labels), len(alike.spread) + 1
            cells = (np.arange(shape[0])[:, None] * shape[1] + row_of_sample) * shape[2]
            cells += np.minimum(self.bins[alike.places], shape[2] - 1)
            by_bin = np.bincount(cells.ravel(), np.tile(self.weight, shape[0]), prod(shape)).reshape(shape)
            joint = by_bin[..., :-1].astype(np.float32) @ (alike.confusion if with_mistakes else alike.spread)
            joint /= np.maximum(joint.sum(axis=(1, 2), keepdims=True), 1e-9)
            of_both = entropy(joint.reshape(shape[0], -1))
            bits[alike.places] = entropy(joint.sum(axis=1)) + entropy(joint.sum(axis=2)) - of_both
        return bits


def view_of(belief: Belief, menu: Menu, progress: Progress, size: int = _SAMPLES) -> View:
    """Sample the likeliest circuits. A rare sample is taken more often than its chance, and then weighs less."""
    planned = _planned_for(belief)
    is_planned = np.repeat(
        [each.circuit.description in planned for each in belief.cohorts], list(map(len, belief.kept))
    )
    roots = np.sqrt(belief.weight) * is_planned
    odds = np.minimum(roots * size / roots.sum(), 1)
    samples = np.flatnonzero(np.diff(np.floor(np.cumsum(odds) + 0.5), prepend=0))
    weight = belief.weight[samples] / odds[samples]
    bins = np.vstack(list(_bins_by_cohort(belief, samples, menu, progress))).T
    return View(samples, bins, weight / weight.sum(), _labels(belief, samples), (None, *belief.groups))


def _planned_for(belief: Belief) -> list[System]:
    """Only these descriptions' tables need hold every step."""
    chances = belief.description_chances
    likely = [each for each, chance in chances.items() if chance >= _PLANNED_FOR * max(chances.values())]
    return list(chances)[: np.clip(len(likely), 2, MOST_PLANNED_FOR)]


def _bins_by_cohort(belief: Belief, samples: Ints, menu: Menu, progress: Progress) -> Iterator[Ints]:
    for cohort, kept, span in zip(belief.cohorts, belief.kept, belief.spans, strict=True):
        if len(own := kept[samples[(span.start <= samples) & (samples < span.stop)] - span.start]):
            yield forecast_of(cohort, own, menu, progress)


def forecast_of(cohort: Cohort, places: Ints, menu: Menu, progress: Progress) -> Ints:
    """By sample and step: the bin of its answer."""
    circuit, likelihood, _ = cohort
    samples, forecast = likelihood.samples, menu.forecast(circuit.description, likelihood.thermometer, progress)
    cars = samples.car[places], samples.other[places], samples.twin[samples.car[places]]
    first, second, healthy = (forecast.bins(circuit.numbering, likelihood.state, each) for each in cars)
    sort = samples.sort[places][:, None]
    is_gone = (sort == Sort.INTERMITTENT) & (np.arange(len(places)) % 2 == 1)[:, None]  # for every other one
    bins = np.where(is_gone | ((sort == Sort.PAIR) & (first == healthy)), second, first)
    intermittent = np.flatnonzero(sort == Sort.INTERMITTENT)
    for place, observation in menu.provoking.items() if len(intermittent) else ():
        if first[0, place] != CANNOT_BE_DONE:
            bins[intermittent, place] = observation.when_it_comes_and_goes(first[intermittent, place].astype(float))
    return bins


def _labels(belief: Belief, samples: Ints) -> Ints:
    """Of two faults it is enough, for now, to be sure of the likelier."""
    groups = belief.groups_of[belief.hypothesis[samples]]
    presence = np.where(groups == NONE, -1, np.take([belief.presence[group] for group in belief.groups], groups))
    likeliest = groups[np.arange(len(samples)), presence.argmax(axis=1)]
    return np.where(belief.symptoms.noticed[samples] == 0, NO_REPAIR, likeliest + 1)
