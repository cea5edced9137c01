"""Bayes' rule over a list of sources: how likely each sample is to be the real car, given what was seen."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fanwright.arrays import Bools, Floats
from fanwright.case.entry import Entry
from fanwright.diagnosis import priors
from fanwright.diagnosis.hypotheses.source import MISFIT, NONE, Defect, Source, fewest_misfits
from fanwright.diagnosis.inference.pool import pool_of
from fanwright.observations.observation import Observation
from fanwright.observations.scales import Answer

_EXPLAINS = 1.5  # times the fit to a healthy car
_AS_GOOD_AS_HEALTHY = 0.05  # the chance of being noticed


@dataclass(frozen=True)
class Report:
    """One result of one entry."""

    entry: Entry
    observation: Observation
    answer: Answer

    @property
    def look(self) -> tuple[object, ...]:
        """What was done. A probe in the wrong place is so in any setup, and a fact about the car has none."""
        observation = self.observation
        minds_the_setup = observation.in_a_setup and not observation.instrument
        return (observation, self.entry.setup) if minds_the_setup else (observation,)

    def agrees_with(self, other: "Report") -> bool:
        return self.observation.scale.agree(self.answer, other.answer)


class Belief:
    """`prior` and `weight` run over the samples of all the sources, and `fits` over reports and samples."""

    def __init__(
        self,
        sources: tuple[Source, ...],
        entries: Sequence[Entry],
        new_parts: Mapping[str, float] | None = None,
        healthy: float = priors.HEALTHY,
        opening: int = 0,
        shares: Sequence[float] | None = None,
        is_heard: Callable[[Defect], bool] | None = None,
    ) -> None:
        """`new_parts` has the chance that each group is new, and `healthy` the chance of that before any report.

        So many `opening` entries are what the person came about. Where the sources are of different circuits, their
        `shares` say how likely each circuit is. A defect `is_heard` if the owner has spoken of its noise.
        """
        self.pool = pool = pool_of(sources)
        prior = pool.samples.prior * np.where(pool.is_healthy, _odds(healthy) / _odds(priors.HEALTHY), 1)
        if shares:
            prior = prior * pool.for_each_sample(shares)
        for group, chance in (new_parts or {}).items():
            prior = prior * (1 - chance * (1 - priors.NEW_PART) * self._count_in([group]))
        if is_heard:
            prior = prior * np.where(pool.having(is_heard), priors.HEARD, 1)
        self.prior: Floats = prior
        self._weigh(entries, pool.fits(entries), prior * self._mentioned(entries[:opening]), counted=0)

    def _mentioned(self, opening: Sequence[Entry]) -> Floats:
        """People come about what their car's fault does. One that explains none of it is there only by chance."""
        if not opening:
            return np.ones_like(self.prior)
        pool, fits = self.pool, self.pool.fits(opening)
        healthy = pool.is_healthy * pool.is_modelled * self.prior
        explains = (fits > _EXPLAINS * (fits @ healthy / healthy.sum())[:, None]).any(axis=0)
        return np.where(explains | self.as_good_as_healthy, 1.0, priors.UNMENTIONED)

    def _weigh(self, entries: Sequence[Entry], fits: Floats, weight: Floats, counted: int) -> None:
        self.entries, self.fits = entries, fits
        self.reports = [Report(entry, *result) for entry in entries for result in entry.results]
        self.weight: Floats = weight / weight.sum()
        for place in range(counted, len(self.reports)):
            weight = self.weight * self._likelihood(place)
            self.weight = weight / weight.sum()

    def after(self, entry: Entry) -> "Belief":
        """What would be believed of the same hypotheses, with this entry too."""
        later = object.__new__(Belief)
        later.pool, later.prior = self.pool, self.prior
        entries = (*self.entries, entry)
        fits = np.vstack([self.fits, self.pool.work_out_fits(entries)])
        later._weigh(entries, fits, self.weight, counted=len(self.reports))
        return later

    def _likelihood(self, place: int) -> Floats:
        """The same look again, with the same answer, rules out a slip and no more: unless the fault comes and goes."""
        report = self.reports[place]
        slack = 1.0 if report.observation.scale.is_commonplace(report.answer) else priors.IF_UNCOMMON
        slack *= report.observation.fallibility
        afresh = _as_one_look(self.fits[[place]], slack)
        same = self.same_looks(place)
        earlier = [other for other in same if self.reports[other].agrees_with(report)]
        has_varied = any(
            self.reports[other].entry.setup == report.entry.setup for other in same if other not in earlier
        )
        if has_varied or not earlier:
            return afresh
        again = _as_one_look(self.fits[[*earlier, place]], slack) / _as_one_look(self.fits[earlier], slack)
        return np.where(self.pool.comes_and_goes, afresh, again)

    def same_looks(self, place: int) -> list[int]:
        """The earlier reports of the same look, back to the last new fuse or cleared code."""
        report, found = self.reports[place], []
        later = report.entry
        for other in reversed(range(place)):
            earlier = self.reports[other]
            if earlier.entry is not later and (later.renew or later.clear_codes):
                break
            later = earlier.entry
            if earlier.look == report.look:
                found.append(other)
        return found

    def _count_in(self, groups: Collection[str]) -> Floats:
        """How many of these groups hold a defect, in each sample."""
        places = [place for place, group in enumerate(self.pool.groups) if group in groups]
        return np.asarray(np.isin(self.pool.groups_of, places).sum(axis=1), float)

    def chance(self, by_sample: Bools | Floats) -> float:
        return float(self.weight @ by_sample)

    def chance_in_any(self, groups: Collection[str]) -> float:
        return self.chance(self.holding(groups))

    def holding(self, groups: Collection[str]) -> Bools:
        """The samples with a defect in one of these groups."""
        return self._count_in(groups) > 0

    def chance_next(self, entry: Entry) -> float:
        """That all its answers would be found, if it were done now."""
        return self.chance(self.pool.work_out_fits((*self.entries, entry)).prod(axis=0))

    def harms(self, step: Entry) -> Bools:
        return self.pool.harms(self.entries, step)

    @cached_property
    def latest(self) -> dict[Observation, Answer]:
        """What each observation last gave, in whatever setup."""
        return {report.observation: report.answer for report in self.reports}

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
    def healthy(self) -> float:
        """The chance that nothing is wrong."""
        return self.chance(self.pool.is_healthy)

    @cached_property
    def ranking(self) -> dict[str | None, float]:
        """Each repair group with its chance, and None for a healthy car, the likeliest first."""
        chances: list[tuple[str | None, float]] = [(None, self.healthy), *self.presence.items()]
        return dict(sorted(chances, key=lambda item: -item[1]))

    @cached_property
    def as_good_as_healthy(self) -> Bools:
        return self.pool.samples.symptoms.noticed < _AS_GOOD_AS_HEALTHY

    @cached_property
    def healthy_fits(self) -> Floats:
        """How well each report fits a healthy car."""
        return self.mean_fits(self.pool.is_healthy * self.pool.is_modelled * self.prior)

    def mean_fits(self, weight: Floats) -> Floats:
        """How well each report fits, on average over samples that are weighted so."""
        fits: Floats = self.fits @ (weight / (weight.sum() or 1)).astype(self.fits.dtype)
        return fits

    @cached_property
    def fewest_misfits(self) -> int:
        return fewest_misfits(self.fits[:, self.pool.is_modelled])

    @cached_property
    def fits_a_healthy_car(self) -> bool:
        """Whether one of them could give every report."""
        return fewest_misfits(self.fits[:, self.pool.is_healthy & self.pool.is_modelled]) == 0


def _odds(chance: float) -> float:
    return chance / (1 - chance)


def _as_one_look(fits: Floats, slack: float) -> Floats:
    """The likelihood of several that agree. Each one that misfits is a slip, or else all are one misreading."""
    slips = np.maximum((fits < MISFIT).sum(axis=0), 1) if len(fits) > 1 else 1
    likelihood: Floats = fits.min(axis=0) + slack * (priors.MISREADING + priors.SLIP**slips)
    return likelihood
