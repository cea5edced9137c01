"""What all sources share whose samples are simulated circuits."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fanwright.arrays import Bools, Flag, Floats, Number
from fanwright.case.entry import Entry
from fanwright.case.file import MOST_ENTRIES
from fanwright.diagnosis.hypotheses.driving import Past
from fanwright.diagnosis.hypotheses.fleet import Fleet, History
from fanwright.diagnosis.hypotheses.source import Samples, Source

_KEPT_OUTCOMES = MOST_ENTRIES + 20  # so that a case which grows by one entry costs one solve


class _Outcome(NamedTuple):
    predicted: tuple[Number, ...]
    harmed: Flag
    history: History


class Simulated(Source):
    """Each sample is a car of the fleet."""

    def __init__(self, samples: Samples, fleet: Fleet, past: Past, thermometer: str) -> None:
        self.samples, self.fleet, self.past, self.thermometer = samples, fleet, past, thermometer
        self._after = lru_cache(maxsize=_KEPT_OUTCOMES)(self._outcome)

    def fits(self, entries: Sequence[Entry]) -> Floats:
        steps = tuple(entry.step for entry in entries)
        fits = []
        for done, entry in enumerate(entries, 1):
            outcome = self._after(steps[:done])
            for (observation, answer), predicted in zip(entry.results, outcome.predicted, strict=True):
                fits.append(observation.fit(self.fleet.system, predicted, answer))
        by_sample = [np.broadcast_to(fit, self.fleet.size) for fit in fits]
        return np.array(by_sample, float).reshape(len(fits), self.fleet.size)

    def harms(self, entries: Sequence[Entry], step: Entry) -> Bools:
        steps = tuple(entry.step for entry in (*entries, step))
        return np.full(self.fleet.size, self._after(steps).harmed)

    def _outcome(self, steps: tuple[Entry, ...]) -> _Outcome:
        """How the last of these steps turns out, when they are done in order."""
        history = self._after(steps[:-1]).history if len(steps) > 1 else self.past.history
        shown = self.fleet.show(steps[-1], history, self.thermometer)
        return _Outcome(shown.predicted, self.past.harmed(shown), shown.history)
