"""A source of one generic circuit, in the owner's names, which answers steps that were meant for another too."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from fanwright.arrays import Bools, Floats, Ints
from fanwright.case.adapting import as_done_in, at_its_own_terminals, renamed
from fanwright.case.entry import Entry
from fanwright.case.file import MOST_ENTRIES
from fanwright.diagnosis.hypotheses.source import (
    CANNOT_BE_DONE,
    FIT,
    NONE,
    Bins,
    Defect,
    Forecast,
    Progress,
    Source,
    unwatched,
)
from fanwright.diagnosis.hypotheses.unsafe import is_a_gamble
from fanwright.generic.numbering import Numbering, numberings, renumbered
from fanwright.system.faults import Fault
from fanwright.system.model import System

_ANY_ANSWER = 0.3  # its fit to a circuit in which we cannot say what was observed


@dataclass(frozen=True)
class Circuit:
    """A generic description, and one way in which the owner may have numbered its parts."""

    generic: System
    numbering: Numbering

    @property
    def system(self) -> System:
        """In the owner's names."""
        return renumbered(self.generic, self.numbering)

    def adapted(self, entry: Entry) -> Entry:
        """In the description's names, and without what cannot be observed there."""
        return as_done_in(self.generic, self.translated(entry))

    def translated(self, entry: Entry) -> Entry:
        return at_its_own_terminals(self.generic, renamed(entry, self.numbering))

    def adapted_all(self, entries: Sequence[Entry]) -> tuple[Entry, ...]:
        return tuple(map(self.adapted, entries))


class InCircuit(Source):
    """It solves nothing, so every numbering of a circuit shares one fleet."""

    kept_fits = MOST_ENTRIES + 20  # every entry is asked for again with each new one

    def __init__(self, source: Source, circuit: Circuit, is_planned_for: bool) -> None:
        self.circuit, self._source, self._is_planned_for = circuit, source, is_planned_for
        defects = [_as_numbered(defect, circuit.numbering) for defect in source.samples.defects]
        self.samples = replace(source.samples, defects=defects)

    def work_out_fits(self, entries: tuple[Entry, ...]) -> Floats:
        adapted = self.circuit.adapted_all(entries)
        fits, asked = self._source.last_fits(adapted), self.circuit.translated(entries[-1]).observations
        if len(fits) == len(asked):
            return fits
        padded = np.full((len(asked), len(self.samples)), _ANY_ANSWER, FIT)
        padded[[asked.index(observation) for observation in adapted[-1].observations]] = fits
        return padded

    def harms(self, entries: Sequence[Entry], step: Entry) -> Bools:
        if is_a_gamble(self.circuit.system, step):
            return np.ones(len(self.samples), bool)
        return self._source.harms(self.circuit.adapted_all(entries), self.circuit.adapted(step))

    def forecast(self, steps: tuple[Entry, ...], progress: Progress = unwatched) -> Forecast:
        if not self._is_planned_for:
            return _NoForecast(len(steps), len(self.samples))
        forecast = self._source.forecast(tuple(_possible(self.circuit.generic, steps)), progress)
        return _Reordered(forecast, *_places(self.circuit, steps))

    def acting_as(self, entries: Sequence[Entry]) -> Ints:
        return self._source.acting_as(self.circuit.adapted_all(entries))


def _as_numbered(defect: Defect, name: Numbering) -> Defect:
    if not (name.exchanged and isinstance(defect, Fault)):
        return defect
    holder, group, point = map(name, (defect.holder, defect.group, defect.point))
    return replace(defect, name=name(defect.name), holder=holder, group=group, point=point)


@lru_cache(maxsize=32)
def _possible(generic: System, steps: tuple[Entry, ...]) -> dict[Entry, int]:
    """What these steps come to there, however it is numbered: each with its place among them."""
    adapted = ((step, Circuit(generic, each).adapted(step)) for each in numberings(generic) for step in steps)
    whole = dict.fromkeys(there for step, there in adapted if len(there.observations) == len(step.observations))
    return {step: place for place, step in enumerate(whole)}


@lru_cache(maxsize=64)
def _places(circuit: Circuit, steps: tuple[Entry, ...]) -> tuple[Ints, Bools]:
    """Of each step among those, or NONE; and whether it is a gamble."""
    possible, places = _possible(circuit.generic, steps), []
    for step, there in zip(steps, circuit.adapted_all(steps), strict=True):
        places.append(possible[there] if len(there.observations) == len(step.observations) else NONE)
    return np.array(places), np.array([is_a_gamble(circuit.system, step) for step in steps])


class _Reordered(Forecast):
    def __init__(self, forecast: Forecast, places: Ints, is_a_gamble: Bools) -> None:
        self._forecast, self._places, self._is_a_gamble = forecast, places, is_a_gamble
        self.pattern = forecast.pattern

    def bins(self, samples: Ints) -> Bins:
        bins = self._forecast.bins(samples)[self._places]
        bins[self._places == NONE] = CANNOT_BE_DONE
        return bins

    def harms(self, samples: Ints) -> Bools:
        harms = self._forecast.harms(samples)[self._places]
        harms[self._places == NONE] = False
        harms[self._is_a_gamble] = True
        return harms


class _NoForecast(Forecast):
    def __init__(self, step_count: int, sample_count: int) -> None:
        self._step_count = step_count
        self.pattern = np.full(sample_count, NONE)

    def bins(self, samples: Ints) -> Bins:
        return np.full((self._step_count, len(samples)), CANNOT_BE_DONE, np.uint8)

    def harms(self, samples: Ints) -> Bools:
        return np.zeros((self._step_count, len(samples)), bool)
