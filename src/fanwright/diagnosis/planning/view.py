"""A belief cut down to the samples that matter, and how much each step's answer would tell about them."""

from dataclasses import dataclass

import numpy as np

from fanwright.arrays import Bools, Floats, Ints, alike
from fanwright.diagnosis.belief import Belief
from fanwright.diagnosis.hypotheses.source import CANNOT_BE_DONE, NONE, Bins, Forecast
from fanwright.diagnosis.planning.menu import Chances

NO_REPAIR = 0
_MOST_SAMPLES = 1000
_NEGLIGIBLE = 1e-7


@dataclass(frozen=True)
class View:
    """Each sample is labelled with the repair that it needs."""

    samples: Ints
    bins: Bins  # by step and sample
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
        chance: Floats = 1 - (self.bins == CANNOT_BE_DONE) @ self.weight
        return chance

    def leaders(self, least: float, most: int) -> dict[str | None, float]:
        """The likeliest repair, and those after it that are likely enough."""
        shares = self.shares
        first, *others = np.argsort(-shares, kind="stable")[:most]
        labels = [first, *(label for label in others if shares[label] >= least)]
        return {self.repairs[label]: float(shares[label]) for label in labels}

    def joint(self, spreads: Chances) -> Chances:
        """By step, label and answer: the chance of those two together. Only labels that occur have a row."""
        labels, row_of_sample = np.unique(self.label, return_inverse=True)
        step_count, bin_count = spreads.shape[:2]
        cells_per_step = len(labels) * bin_count
        cells = np.arange(step_count)[:, None] * cells_per_step + row_of_sample * bin_count + self.bins
        weights = np.tile(self.weight, step_count)
        by_bin = np.bincount(cells.ravel(), weights, step_count * cells_per_step).astype(np.float32)
        return by_bin.reshape(step_count, len(labels), bin_count) @ spreads


def view_of(belief: Belief, forecast: Forecast) -> View:
    """Samples of one hypothesis that would answer alike are merged."""
    samples = np.flatnonzero((belief.weight > _NEGLIGIBLE) & (forecast.pattern != NONE))
    label = _labels(belief, samples)
    acting_as = belief.pool.acting_as(belief.entries)[samples]
    firsts, merged_into = alike(forecast.pattern[acting_as], belief.pool.hypothesis_of[samples], label)
    weight = np.bincount(merged_into, belief.weight[samples]).astype(float)
    heaviest = np.argsort(-weight, kind="stable")[:_MOST_SAMPLES]
    kept, weight = firsts[heaviest], weight[heaviest]
    repairs = (None, *belief.pool.groups)
    return View(samples[kept], forecast.bins(acting_as[kept]), weight / weight.sum(), label[kept], repairs)


def _labels(belief: Belief, samples: Ints) -> Ints:
    """Of two defects it is enough, for now, to be sure of the likelier."""
    groups = belief.pool.groups_of[samples]
    presence = np.where(groups == NONE, -1, np.take(list(belief.presence.values()), groups))
    likeliest = groups[np.arange(len(samples)), presence.argmax(axis=1)]
    return np.where(belief.as_good_as_healthy[samples], NO_REPAIR, likeliest + 1)


def information(joint: Chances) -> Floats:
    """Bits that each step's answer gives about the label."""
    of_answer = entropy(joint.sum(axis=1))
    of_label = entropy(joint[0].sum(axis=1))
    of_both = entropy(joint.reshape(len(joint), -1))
    return of_answer + of_label - of_both


def entropy(chances: Chances | Floats) -> Floats:
    """In bits, along the last axis."""
    bits: Floats = -(chances * np.log2(chances + np.float32(1e-20))).sum(axis=-1)
    return bits
