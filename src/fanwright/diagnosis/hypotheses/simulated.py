"""What all sources share whose samples are simulated circuits."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from fanwright.arrays import Bools, Flag, Floats, Ints, Number, alike, any_of
from fanwright.case.entry import Entry
from fanwright.case.file import MOST_ENTRIES
from fanwright.circuit.packed import packed
from fanwright.diagnosis.hypotheses.source import Samples, Source, by_report
from fanwright.diagnosis.tables.fleet import Fleet, History, Shown
from fanwright.diagnosis.tables.ordinary_driving import Past

_KEPT_OUTCOMES = MOST_ENTRIES + 20  # so that a case which grows by one entry costs one solve


class _Outcome(NamedTuple):
    predicted: tuple[Number, ...]
    harmed: Flag
    history: History


class Simulated(Source):
    """Each sample is a car of the fleet, and the defects are the fleet's faults."""

    def __init__(self, samples: Samples, fleet: Fleet, past: Past, thermometer: str) -> None:
        if fleet.system.family:  # one case keeps dozens
            fleet = replace(fleet, cars=packed(fleet.cars))
        self.samples, self.fleet, self.past, self.thermometer = samples, fleet, past, thermometer
        self._after = lru_cache(maxsize=_KEPT_OUTCOMES)(self._outcome)
        self._from = lru_cache(maxsize=_KEPT_OUTCOMES)(self._outcome_from)
        self._harmed_by = lru_cache(maxsize=1)(self._harms_of_the_last)  # the sources that borrow ask again
        self._harms_anew = lru_cache(maxsize=_KEPT_OUTCOMES)(self._harms_with_new_fuses)

    def predicted(self, entries: Sequence[Entry]) -> tuple[Number, ...]:
        """For each observation of the last entry."""
        return self._after(tuple(entry.step for entry in entries)).predicted

    def show(self, step: Entry, history: History) -> Shown:
        return self.fleet.show(step, history, self.thermometer)

    def work_out_fits(self, entries: tuple[Entry, ...]) -> Floats:
        results = zip(entries[-1].results, self.predicted(entries), strict=True)
        fits = [observation.fit(self.fleet.system, predicted, answer) for (observation, answer), predicted in results]
        return by_report(fits, self.fleet.size)

    def harms(self, entries: Sequence[Entry], step: Entry) -> Bools:
        return self._harmed_by(tuple(entry.step for entry in (*entries, step)))

    def _harms_of_the_last(self, steps: tuple[Entry, ...]) -> Bools:
        harmed = np.full(self.fleet.size, self._after(steps).harmed)
        harmed[self._fuse_blowers] |= self._harms_anew(steps[-1])
        return self._whatever_the_tolerances(harmed)

    def _whatever_the_tolerances(self, harmed: Bools) -> Bools:
        """Reports may rule out a fault's size, but a car's tolerances are never known well enough to rely on."""
        return np.isin(self._twins, self._twins[harmed])

    @cached_property
    def _twins(self) -> Ints:
        """A number for each car, which it shares with those that differ from it only within tolerance."""
        has_a_size = self.fleet.has(lambda fault: fault.comes_in_sizes)
        own_size = np.where(has_a_size, np.arange(self.fleet.size), -1)
        return alike(*self.samples.present.T, own_size, *self.samples.differing.values())[1]

    @cached_property
    def _fuse_blowers(self) -> Ints:
        """The cars that blow a fuse when they are driven."""
        undriven, driven = self.fleet.undriven().blown, self.past.fully_driven.blown
        blows = any_of(driven[fuse] != undriven[fuse] for fuse in driven)
        return np.flatnonzero(np.broadcast_to(blows, self.fleet.size))

    @cached_property
    def _with_new_fuses(self) -> tuple[Fleet, Past]:
        return self.fleet.rows(self._fuse_blowers), self.past.rows(self._fuse_blowers)

    def _harms_with_new_fuses(self, step: Entry) -> Flag:
        """A blown fuse is no protection to count on, since people renew one without saying so."""
        fleet, past = self._with_new_fuses
        if not fleet.size:
            return False
        shown = fleet.show(step, fleet.undriven(), self.thermometer)
        if step.setup.bridges_the_car:  # driving may close the same short, but not by hand
            return any_of(shown.damage.values())
        return past.harmed(shown)

    def _outcome(self, steps: tuple[Entry, ...]) -> _Outcome:
        """How the last of these steps turns out, when they are done in order."""
        history = self._after(steps[:-1]).history if len(steps) > 1 else self.past.history
        return self._from(history, steps[-1])

    def _outcome_from(self, history: History, step: Entry) -> _Outcome:
        """Most steps leave the cars as they were, so that a step which is repeated need not be solved again."""
        shown = self.show(step, history)
        after = history if history.is_like(shown.history) else shown.history
        return _Outcome(shown.predicted, self.past.harmed(shown), after)
