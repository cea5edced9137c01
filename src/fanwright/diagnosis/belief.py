"""Bayes' rule over the circuits that a car may have: how likely each sample is to be the real car."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from functools import cached_property, lru_cache
from math import exp
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from fanwright.arrays import Bools, Floats, Ints, alike
from fanwright.case.entry import Entry
from fanwright.diagnosis.likelihood import MISFIT, Fit, Likelihood, Report, is_usual_fit, reports_in
from fanwright.diagnosis.tables.car_specs import NONE
from fanwright.diagnosis.tables.circuit import Circuit
from fanwright.diagnosis.tables.ordinary_driving import Symptoms
from fanwright.diagnosis.tables.samples import Samples
from fanwright.observations.observation import Observation
from fanwright.observations.scales import Answer
from fanwright.system.faults import Fault
from fanwright.system.model import System

K = TypeVar("K", bound=Hashable)
_NEGLIGIBLE = 1e-9  # a sample's chance
_HARDLY = 0.12  # a fit
_ENOUGH = 0.05  # of a suspect's chance
_COHORTS_TO_IMAGINE = 4  # an imagined answer is weighed in only the likeliest few; a real one in them all


class Cohort(NamedTuple):
    """The samples of one circuit: those with one fault or none, or else those with two."""

    circuit: Circuit
    likelihood: Likelihood
    odds: float  # of the circuit, before any report


class Belief:
    """Its arrays run over the samples that still matter, cohort by cohort, or over the hypotheses of them all."""

    def __init__(
        self,
        cohorts: Sequence[Cohort],
        entries: Sequence[Entry],
        odds_of: Callable[[Fault | None], float],
        benefit: float = 1.0,
    ) -> None:
        """`odds_of` scales the prior of each fault, and for None that of a healthy car.

        `benefit` scales a healthy car's again, but would be lost with the first report that is unusual in one.
        """
        self._benefit = benefit
        self.cohorts, self.entries, self.reports = cohorts, entries, reports_in(*entries)
        self.faults, self._hypotheses, numbers = _numbered(
            tuple((each.circuit, each.likelihood.samples) for each in cohorts)
        )
        odds = np.array([*map(odds_of, self.faults), 1.0])[self._hypotheses].prod(axis=1)
        odds[0] = odds_of(None) * benefit
        top = max(each.likelihood.log_scale for each in cohorts)
        hypotheses, before, after = [], [], []
        for (_, likelihood, share), number in zip(cohorts, numbers, strict=True):
            hypotheses.append(number[likelihood.samples.hypothesis])
            before.append(
                likelihood.samples.prior * (share * odds[number]).astype(np.float32)[likelihood.samples.hypothesis]
            )
            after.append(before[-1] * likelihood.relative * exp(likelihood.log_scale - top))
        least = _NEGLIGIBLE * sum(weight.sum() for weight in after)
        self.kept = [np.flatnonzero(weight > least) for weight in after]
        ends = np.cumsum([0, *map(len, self.kept)])
        self.spans = list(map(slice, ends[:-1], ends[1:]))
        self.hypothesis: Ints = self._joined(hypotheses)
        self.prior: Floats = self._joined(before)
        self.weight: Floats = _shares(self._joined(after).astype(float))

    def _joined(self, by_cohort: Sequence[NDArray[Any]]) -> NDArray[Any]:
        return np.concatenate([array[kept] for array, kept in zip(by_cohort, self.kept, strict=True)])

    def pooled(self, array_of: Callable[[Samples], NDArray[Any]]) -> NDArray[Any]:
        return self._joined([array_of(each.likelihood.samples) for each in self.cohorts])

    # What each sample is.

    @cached_property
    def symptoms(self) -> Symptoms:
        by_symptom = zip(*(each.likelihood.samples.symptoms for each in self.cohorts), strict=True)
        return Symptoms(*map(self._joined, by_symptom))

    @cached_property
    def is_modelled(self) -> Bools:
        return self.pooled(lambda samples: samples.is_modelled)

    def having(self, test: Callable[[Fault], bool]) -> Bools:
        """Return the samples with a fault that passes."""
        return self._hypotheses_having(test)[self.hypothesis]

    def _hypotheses_having(self, test: Callable[[Fault], bool]) -> Bools:
        passes = np.array([*map(test, self.faults), False])  # the last is for NONE
        return np.asarray(np.any([passes[column] for column in self._hypotheses.T], axis=0))

    def holding(self, groups: Collection[str]) -> Bools:
        """Return the samples with a fault in one of these repair groups."""
        return self.having(lambda fault: fault.group in groups)

    def faults_in(self, hypothesis: int) -> tuple[Fault, ...]:
        return tuple(self.faults[place] for place in self._hypotheses[hypothesis] if place != NONE)

    @cached_property
    def groups(self) -> list[str]:
        return list(dict.fromkeys(fault.group for fault in self.faults))

    @cached_property
    def groups_of(self) -> Ints:
        """A row for each hypothesis, of places in `groups` or NONE. No group is in a row twice."""
        place_of = {group: place for place, group in enumerate(self.groups)}
        groups = np.sort(np.array([*(place_of[fault.group] for fault in self.faults), NONE])[self._hypotheses])
        return np.where(np.diff(groups, prepend=NONE) == 0, NONE, groups)

    # How likely each thing is.

    def chance(self, by_sample: Bools | Floats) -> float:
        return float(self.weight @ by_sample)

    def chance_of(self, test: Callable[[Fault], bool]) -> float:
        """Return the chance of a fault that passes."""
        return float(self.probability @ self._hypotheses_having(test))

    def chance_in_any(self, groups: Collection[str]) -> float:
        return self.chance_of(lambda fault: fault.group in groups)

    @cached_property
    def probability(self) -> Floats:
        """Of each hypothesis."""
        return np.bincount(self.hypothesis, self.weight, len(self._hypotheses)).astype(float)

    @cached_property
    def fault_chances(self) -> dict[Fault, float]:
        """Of each that is still possible, the likeliest first."""
        chances = sum(np.bincount(each + 1, self.probability, len(self.faults) + 1) for each in self._hypotheses.T)
        by_fault = np.asarray(chances)[1:]  # the first is for NONE
        places = np.argsort(-by_fault, kind="stable")[: np.count_nonzero(by_fault)]
        return {self.faults[place]: float(by_fault[place]) for place in places}

    @property
    def healthy(self) -> float:
        return float(self.probability[0])

    @cached_property
    def intermittent(self) -> float:
        return self.chance_of(lambda fault: fault.comes_and_goes)

    @cached_property
    def ranking(self) -> dict[str | None, float]:
        """Each repair group with the chance that it holds a fault, and None for a healthy car, the likeliest first."""
        return self._ranked(self.probability)

    def _ranked(self, probability: Floats) -> dict[str | None, float]:
        chances = np.zeros(len(self.groups) + 1)  # the first is for NONE, and then for a healthy car
        for groups in self.groups_of.T:
            chances += np.bincount(groups + 1, probability, len(chances))
        chances[0], names = probability[0], [None, *self.groups]
        return {names[place]: float(chances[place]) for place in np.argsort(-chances, kind="stable")}

    @cached_property
    def presence(self) -> dict[str, float]:
        """The same, without the healthy car."""
        return {group: chance for group, chance in self.ranking.items() if group}

    @property
    def leader(self) -> str:
        return next(iter(self.presence))

    @cached_property
    def cohort_chances(self) -> list[float]:
        return [float(self.weight[span].sum()) for span in self.spans]

    @cached_property
    def circuit_chances(self) -> dict[Circuit, float]:
        """The likeliest first."""
        return summed(zip((each.circuit for each in self.cohorts), self.cohort_chances, strict=True))

    @cached_property
    def description_chances(self) -> dict[System, float]:
        """The same, however the parts are numbered."""
        return summed((circuit.description, chance) for circuit, chance in self.circuit_chances.items())

    @cached_property
    def modelled(self) -> float:
        """The chance that the car is one that we model."""
        return self.chance(self.is_modelled)

    # How well the reports fit.

    @cached_property
    def latest(self) -> dict[Observation, Answer]:
        """What each observation last gave, in whatever setup, of those that still count after any repair."""
        return {report.observation: report.answer for report in self.reports}

    def mean_fits(self, among: Bools, weight: Floats | None = None) -> Floats:
        """Return how well each report fits these samples, on average by their chances or by these weights."""
        samples = np.flatnonzero(among)
        shares = _shares((self.weight if weight is None else weight)[samples])
        return self._fits[:, samples].astype(np.float32) @ shares

    def chance_mistaken(self, report: Report) -> float:
        """Return the chance that the car is one which would hardly give this report."""
        return self.chance(self._fits[self.reports.index(report)] < _HARDLY)

    @cached_property
    def by_hypothesis_alone(self) -> Floats:
        """A weight for each sample, by its hypothesis's chance now and its own prior within that."""
        prior = np.bincount(self.hypothesis, self.prior, len(self.probability))
        weight: Floats = self.prior * (self.probability / np.maximum(prior, 1e-300))[self.hypothesis]
        return weight

    def enough_cars_fit(self, among: Bools, reports: Sequence[bool]) -> bool:
        """Say whether enough of these samples are ones that we model, and fit these reports as closely as they must."""
        forgiven = self.pooled(lambda samples: np.where(samples.is_modelled, samples.misfits_forgiven, -1))
        misfits = (self._fits[:, among][np.array(reports, bool)] < MISFIT).sum(axis=0)
        return bool(_shares(self.weight[among]) @ (misfits <= forgiven[among]) >= _ENOUGH)

    @cached_property
    def _fits(self) -> Floats:
        """By report and sample."""
        by_report = zip(*(each.likelihood.fits for each in self.cohorts), strict=True)
        fits = [self._joined([fit.by_sample for fit in of_cohorts]) for of_cohorts in by_report]
        return np.array(fits).reshape(len(self.reports), len(self.weight))

    @cached_property
    def healthy_fits(self) -> Floats:
        """How well each report fits a healthy car."""
        return self._mean_over_circuits(lambda fit: fit.healthy)

    @cached_property
    def typical_fits(self) -> Floats:
        """How well each report fits a car of which nothing else is known."""
        return self._mean_over_circuits(lambda fit: fit.typical)

    def _mean_over_circuits(self, figure: Callable[[Fit], float]) -> Floats:
        singles = [each for each in self.cohorts if len(each.likelihood.samples.healthy)]
        figures = np.array([list(map(figure, each.likelihood.fits)) for each in singles])
        return np.asarray(np.average(figures, axis=0, weights=[each.odds for each in singles]))

    @cached_property
    def best_fits(self) -> Floats:
        """How well each report fits the car that suits it best, of those that we model."""
        best: Floats = np.max([[fit.best for fit in each.likelihood.fits] for each in self.cohorts], axis=0)
        return best

    @property
    def fewest_misfits(self) -> int:
        """How many reports must be wrong, whichever car that we model is the real one."""
        return min(each.likelihood.fewest_misfits for each in self.cohorts)

    @cached_property
    def fits_a_healthy_car(self) -> bool:
        """Whether one of them could give every report."""
        return any((each.misfits[each.samples.healthy] == 0).any() for _, each, _ in self.cohorts)

    # What another entry would do.

    def harmed(self, step: Entry, among: Bools) -> Bools:
        """Return those of these samples that the step would harm, in either of the cars that they are made of."""
        harmed = np.zeros(len(among), bool)
        for (circuit, likelihood, _), kept, span in zip(self.cohorts, self.kept, self.spans, strict=True):
            if among[span].any() and (by_car := circuit.harms(step, likelihood.thermometer)).any():
                harmed[span] = by_car[likelihood.samples.car[kept]] | by_car[likelihood.samples.other[kept]]
        return harmed & among

    def chance_next(self, entry: Entry) -> float:
        """Return the chance that all its answers would be found, if it were done now."""
        fits = self._by_likely_cohort(entry, lambda now, own: np.prod([fit for _, fit in now.fits_of(own)], axis=0))
        return self.chance(fits)

    def ranking_after(self, entry: Entry) -> dict[str | None, float]:
        """Return what `ranking` would be with this entry too."""
        gain, is_healthy = self._by_likely_cohort(entry, Likelihood.gain_from), self.hypothesis == 0
        if self._benefit > 1:
            if_healthy, if_faulty = (_shares(self.prior[cars]) @ gain[cars] for cars in (is_healthy, ~is_healthy))
            gain[is_healthy] /= 1 if is_usual_fit(if_healthy, if_faulty) else self._benefit
        weight = _shares(self.weight * gain)
        return self._ranked(np.bincount(self.hypothesis, weight, len(self._hypotheses)).astype(float))

    def _by_likely_cohort(self, entry: Entry, work: Callable[[Likelihood, Entry], NDArray[Any]]) -> Floats:
        """Work out a figure for each sample of the likeliest cohorts, and give all the others the average of those."""
        likeliest = np.argsort(self.cohort_chances)[-_COHORTS_TO_IMAGINE:]
        figures = np.full(len(self.weight), np.nan)
        for place in likeliest:
            circuit, likelihood, _ = self.cohorts[place]
            figures[self.spans[place]] = work(likelihood, circuit.translated(entry))[self.kept[place]]
        is_known = ~np.isnan(figures)
        return np.where(is_known, figures, _shares(self.weight[is_known]) @ figures[is_known])


def summed(chances: Iterable[tuple[K, float]]) -> dict[K, float]:
    """Add up the chances of each key, and put the likeliest first."""
    totals: dict[K, float] = defaultdict(float)
    for key, chance in chances:
        totals[key] += chance
    return dict(sorted(totals.items(), key=lambda item: -item[1]))


def _shares(weights: Floats) -> Floats:
    return weights / (weights.sum() or 1)


@lru_cache(maxsize=2)
def _numbered(sets: tuple[tuple[Circuit, Samples], ...]) -> tuple[list[Fault], Ints, list[Ints]]:
    """Return the faults and hypotheses of all these samples, each once, and the numbers that each set's have there.

    Two faults with the same name and repair group are the same, in whatever circuit.
    """
    faults: dict[tuple[str, str], Fault] = {}
    for circuit, _ in sets:
        faults |= circuit.faults
    place_of = {key: place for place, key in enumerate(faults)}
    counts = [len(samples.hypotheses) for _, samples in sets]
    rows = np.full((sum(counts), max(samples.hypotheses.shape[1] for _, samples in sets)), NONE)
    for (circuit, samples), own_rows in zip(sets, np.split(rows, np.cumsum(counts)), strict=False):
        places = np.array([*map(place_of.__getitem__, circuit.faults), NONE])
        own_rows[:, : samples.hypotheses.shape[1]] = places[samples.hypotheses]
    rows.sort(axis=1)
    firsts, numbers = alike(*rows.T)
    return list(faults.values()), rows[firsts], np.split(numbers, np.cumsum(counts)[:-1])
