"""Bayes' rule over a list of sources: how likely each sample is to be the real car, given what was seen."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fanwright.arrays import Bools, Floats
from fanwright.case.entry import Entry
from fanwright.diagnosis import priors
from fanwright.diagnosis.hypotheses.source import NONE, Source, fewest_misfits
from fanwright.diagnosis.inference.pool import pool_of
from fanwright.observations.observation import Observation
from fanwright.observations.scales import Answer

_AS_GOOD_AS_HEALTHY = 0.05  # the chance of being noticed


@dataclass(frozen=True)
class Report:
    """One result of one entry."""

    entry: Entry
    observation: Observation
    answer: Answer


class Belief:
    """`prior` and `weight` run over the samples of all the sources, and `fits` over reports and samples."""

    def __init__(self, sources: tuple[Source, ...], entries: Sequence[Entry], new_parts: Collection[str] = ()) -> None:
        self.pool = pool = pool_of(sources)
        self.entries = entries
        self.reports = [Report(entry, *result) for entry in entries for result in entry.results]
        self.fits = pool.fits(entries)
        self.prior = pool.samples.prior * priors.NEW_PART ** self._count_in(new_parts)
        log_likelihood = np.log(self.fits + priors.WRONG_REPORT).sum(axis=0)
        weight = self.prior * np.exp(log_likelihood - log_likelihood.max())
        self.weight: Floats = weight / weight.sum()

    def _count_in(self, groups: Collection[str]) -> Floats:
        """How many of these groups hold a defect, in each sample."""
        places = [place for place, group in enumerate(self.pool.groups) if group in groups]
        return np.asarray(np.isin(self.pool.groups_of, places).sum(axis=1), float)

    def chance(self, by_sample: Bools | Floats) -> float:
        return float(self.weight @ by_sample)

    def chance_in_any(self, groups: Collection[str]) -> float:
        return self.chance(self._count_in(groups) > 0)

    def chance_next(self, entry: Entry) -> float:
        """That all its answers would be found, if it were done now."""
        fits = self.pool.fits([*self.entries, entry])[len(self.reports) :]
        return self.chance(fits.prod(axis=0))

    def harms(self, step: Entry) -> Bools:
        return self.pool.harms(self.entries, step)

    @cached_property
    def probability(self) -> Floats:
        """Of each hypothesis."""
        return np.bincount(self.pool.hypothesis_of, self.weight).astype(float)

    @cached_property
    def presence(self) -> dict[str, float]:
        """The chance that each repair group holds a defect."""
        chances = np.zeros(len(self.pool.groups))
        for groups in self.pool.groups_of.T:
            has_one = groups != NONE
            chances += np.bincount(groups[has_one], self.weight[has_one], len(chances))
        return dict(zip(self.pool.groups, chances.tolist(), strict=True))

    @cached_property
    def leader(self) -> str:
        """The likeliest group."""
        return max(self.presence, key=self.presence.__getitem__)

    @cached_property
    def as_good_as_healthy(self) -> Bools:
        return self.pool.samples.symptoms.noticed < _AS_GOOD_AS_HEALTHY

    @cached_property
    def healthy_fits(self) -> Floats:
        """How well each report fits a healthy car."""
        return self.mean_fits(self.pool.is_healthy * self.prior)

    def mean_fits(self, weight: Floats) -> Floats:
        """How well each report fits, on average over samples that are weighted so."""
        fits: Floats = self.fits @ weight / weight.sum()
        return fits

    @cached_property
    def fewest_misfits(self) -> int:
        return fewest_misfits(self.fits)
