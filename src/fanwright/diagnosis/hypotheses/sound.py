"""What a car that is sound, and as described, would answer."""

from functools import lru_cache

import numpy as np

from fanwright.case.entry import Entry
from fanwright.circuit.variants import Variants
from fanwright.diagnosis.tables.fleet import Fleet
from fanwright.diagnosis.tables.nuisance import Nuisance
from fanwright.observations.observation import Observation
from fanwright.observations.scales import Answer, Dial
from fanwright.system.model import System

_CARS = 32
_HARDLY_ANY = 0.03
_USUAL_READING, _USUAL_WORD = 0.15, 0.3  # of the likeliest answer's fit


@lru_cache(maxsize=8)
def _sound_cars(system: System) -> Fleet:
    return Fleet(system, Variants.drawn(system, _CARS, np.random.default_rng(0)), Nuisance.evenly(np.arange(_CARS)))


def good_answers(system: System, step: Entry, thermometer: str) -> list[list[Answer]]:
    """For each observation. Those of a reading are the rungs of its ladder, rising."""
    fleet, good = _sound_cars(system), []
    shown = fleet.show(step, fleet.undriven(), thermometer)
    for observation, predicted in zip(step.observations, shown.predicted, strict=True):
        scale = observation.scale_in(system)
        answers, least = (scale.ladder, _USUAL_READING) if isinstance(scale, Dial) else (scale.answers, _USUAL_WORD)
        fits = {answer: np.mean(observation.fit(system, predicted, answer)) for answer in answers}
        good.append([answer for answer, fit in fits.items() if fit > least * max(fits.values())])
    return good


@lru_cache(maxsize=512)
def bad_results(system: System, entry: Entry, thermometer: str) -> tuple[Observation, ...]:
    """The observations of an entry whose answers hardly any sound car would give."""
    fleet = _sound_cars(system)
    shown = fleet.show(entry.step, fleet.undriven(), thermometer)
    results = zip(entry.results, shown.predicted, strict=True)
    return tuple(seen for (seen, answer), sound in results if np.mean(seen.fit(system, sound, answer)) < _HARDLY_ANY)
