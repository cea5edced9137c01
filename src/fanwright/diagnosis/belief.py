"""Bayes' rule: how likely each simulated car is to be the real one, given what was seen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import hypot
from typing import Any

import numpy as np

from fanwright.case.entry import Answer, Check, Entry
from fanwright.case.file import Case
from fanwright.diagnosis import priors
from fanwright.diagnosis.fleet import History, code_mask, nearest_basis
from fanwright.diagnosis.population import Population, pairs, singles
from fanwright.diagnosis.scales import SCALES, switch_point
from fanwright.parts.kind import Number
from fanwright.system.faults import repair_groups

MISFIT = 0.03  # a fit below this means that the report would have to be wrong


@dataclass(frozen=True)
class Report:
    """One result of one entry."""

    entry: Entry
    check: Check
    answer: Answer


@dataclass(frozen=True)
class Trial:
    """One population taken through the case."""

    population: Population
    fits: Number  # by report and car
    history: History

    @cached_property
    def misfits(self) -> Number:
        return (self.fits < MISFIT).sum(axis=0)


class Belief:
    """Every array here runs over the cars of the singles, and then of the pairs if one fault is not enough.

    A repair starts the reckoning afresh, since what was seen before it may all have been the mended fault.
    """

    def __init__(self, case: Case) -> None:
        self.case, self.system = case, case.system
        since = max((i for i, entry in enumerate(case.seen) if entry.repaired), default=0)
        self.entries = case.seen[since:]
        self._steps = tuple(entry.step for entry in self.entries)
        self.new_parts = {*case.replaced, *(group for entry in case.seen for group in entry.repaired)}
        self.reports = [Report(e, c, a) for e in self.entries for c, a in zip(e.checks, e.answers, strict=True)]
        self.trials = [self._tried(singles(self.system))]
        if self.trials[0].misfits.min() > 0 and pairs(self.system).fleet.size:
            self.trials.append(self._tried(pairs(self.system)))
        self.faults = self.trials[0].population.fleet.faults
        self.groups = repair_groups(self.system)
        self.which = self.each(lambda trial: trial.population.fleet.which)
        self.group_of = np.array([*(self.groups.index(fault.group) for fault in self.faults), -1])[self.which]
        self.fits = np.concatenate([trial.fits for trial in self.trials], axis=1)
        is_new = np.array([*(group in self.new_parts for group in self.groups), False])
        self.prior = self.each(lambda t: t.population.weight) * priors.NEW_PART ** is_new[self.group_of].sum(axis=1)
        log_weight = np.log(self.prior) + np.log(self.fits + priors.WRONG_REPORT).sum(axis=0)
        self.weight = np.exp(log_weight - log_weight.max())
        self.weight /= self.weight.sum()

    def each(self, array: Any) -> Number:
        return np.concatenate([array(trial) for trial in self.trials])

    def _tried(self, population: Population) -> Trial:
        history, fits = population.past.history, [np.empty((0, population.fleet.size))]
        for count, entry in enumerate(self.entries, 1):
            values, _, history = population.after(self._steps[:count], self.case.thermometer)
            fits += [fit[None] for fit in self._fits(entry, values)]
        return Trial(population, np.concatenate(fits), history)

    def _fits(self, entry: Entry, values: Sequence[Number]) -> Iterator[Number]:
        for check, answer, shown in zip(entry.checks, entry.answers, values, strict=True):
            if isinstance(answer, frozenset):
                yield SCALES["codes"].fit(shown, code_mask(self.system, dict.fromkeys(answer, True)))
            elif check.reads_the_battery:  # no fault here changes that, so it speaks for none
                yield np.ones(len(shown))
            elif check.kind == "switches":
                doubt = priors.THRESHOLD_C[nearest_basis(self.system, "coolant", float(answer))]
                yield switch_point(hypot(priors.SCAN_TOOL_C, doubt)).fit(shown, answer)
            else:
                yield SCALES[check.kind].fit(shown, answer)

    def harms(self, step: Entry) -> Number:
        """The cars that a step would harm, solved exactly and as they now stand."""
        return self.each(lambda trial: trial.population.after((*self._steps, step), self.case.thermometer).harmed)

    def chance_blown(self, fuse: str) -> float:
        """That a fuse is blown as the car stands now."""
        blown = self.each(lambda trial: np.broadcast_to(trial.history.blown[fuse], trial.population.fleet.size))
        return float(self.weight @ blown)

    @cached_property
    def hypothesis(self) -> Number:
        """A number for each car that is the same wherever the faults are."""
        return np.unique((self.which + 1) @ [len(self.faults) + 1, 1], return_inverse=True)[1]

    @cached_property
    def probability(self) -> Number:
        """Of each hypothesis. The first is a healthy car."""
        return np.bincount(self.hypothesis, self.weight)

    @cached_property
    def presence(self) -> Number:
        """The chance that each repair group holds a fault."""
        counts = (np.bincount(column + 1, self.weight, len(self.groups) + 1)[1:] for column in self.group_of.T)
        return sum(counts)

    @cached_property
    def as_good_as_healthy(self) -> Number:
        return self.each(lambda trial: trial.population.past.noticed) < 0.05

    @property
    def fewest_misfits(self) -> int:
        return min(int(trial.misfits.min()) for trial in self.trials)
