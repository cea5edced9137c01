"""What the sources share that solve no circuit of their own, and take each sample from a single-fault car."""

from collections.abc import Sequence

import numpy as np

from fanwright.arrays import Bools, Floats, Ints
from fanwright.case.entry import Entry
from fanwright.diagnosis.hypotheses.single_faults import SingleFaults
from fanwright.diagnosis.hypotheses.source import Bins, Forecast, Progress, Source, unwatched


class Borrowed(Forecast):
    def __init__(self, singles: Forecast, cars: Ints) -> None:
        self._singles, self._cars = singles, cars
        self.pattern = singles.pattern[cars]

    def bins(self, samples: Ints) -> Bins:
        return self._singles.bins(self._cars[samples])

    def harms(self, samples: Ints) -> Bools:
        return self._singles.harms(self._cars[samples])


class Borrowing(Source):
    def __init__(self, singles: SingleFaults, cars: Ints) -> None:
        self.singles, self.cars = singles, cars

    def harms(self, entries: Sequence[Entry], step: Entry) -> Bools:
        return self.singles.harms(entries, step)[self.cars]

    def forecast(self, steps: tuple[Entry, ...], progress: Progress = unwatched) -> Forecast:
        return Borrowed(self.singles.forecast(steps, progress), self.cars)

    def differing(self) -> dict[str, Bools]:
        return {words: cars[self.cars] for words, cars in self.singles.samples.differing.items()}


def scaled_to(total: float, weights: Floats) -> Floats:
    return total * weights / max(float(np.sum(weights)), 1e-300)
