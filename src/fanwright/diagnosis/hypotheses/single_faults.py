"""A healthy car and each single cause, over the range of their sizes, tolerances and usual departures."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from fanwright.arrays import Floats, Ints
from fanwright.case.entry import Entry
from fanwright.diagnosis import priors
from fanwright.diagnosis.hypotheses.forecasts import tabulated
from fanwright.diagnosis.hypotheses.simulated import Simulated
from fanwright.diagnosis.hypotheses.source import NONE, Forecast, Progress, Samples, unwatched
from fanwright.diagnosis.tables.car_specs import HEALTHY_CARS, Cast, cast_for
from fanwright.diagnosis.tables.departures import departures
from fanwright.diagnosis.tables.disk_cache import Arrays, kept
from fanwright.diagnosis.tables.fleet import History, Shown
from fanwright.diagnosis.tables.ordinary_driving import Past, driven
from fanwright.errors import FanwrightError
from fanwright.system.faults import distinct_faults, renewed_fuses
from fanwright.system.model import System

MOST_FAULTS = 560  # over three times the largest car in the catalog


class SingleFaults(Simulated):
    def __init__(self, system: System, thermometer: str) -> None:
        if (count := len(distinct_faults(system))) > MOST_FAULTS:
            raise FanwrightError(f"this design can fail in {count} ways; the diagnosis's limit is {MOST_FAULTS}")
        self.cast = cast = cast_for(system)
        self.recipes = recipes = cast.recipes
        fleet = recipes.fleet(system)
        self.healthy_twin = _healthy_twins(system, cast)
        past = Past.from_arrays(kept(lambda: driven(fleet, self.healthy_twin).as_arrays(), "past", system.fingerprint))
        past = replace(past, symptoms=past.symptoms.rows(cast.original))  # to differ is no symptom
        differing = {each.words: recipes.departure == place for place, each in enumerate(departures(system))}
        prior = _prior(system, cast, past.symptoms.noticed)
        samples = Samples(fleet.faults, recipes.present, prior, past.symptoms, differing)
        super().__init__(samples, fleet, past, thermometer)
        self._last: tuple[tuple[Entry, ...], Forecast] | None = None

    @cached_property
    def to_lend(self) -> tuple[Ints, Floats]:
        """The cars that other sources borrow, and their priors. A generic circuit lends only those as described."""
        prior = self.samples.prior
        if not self.fleet.system.family:
            return np.arange(len(prior)), prior
        cars = np.flatnonzero(self.recipes.departure == NONE)
        return cars, prior[cars] / prior[cars].sum()

    def forecast(self, steps: tuple[Entry, ...], progress: Progress = unwatched) -> Forecast:
        if self._last is None or self._last[0] != steps:
            self._last = steps, tabulated(self, steps, progress)
        return self._last[1]

    def show(self, step: Entry, history: History) -> Shown:
        """What an owner can say of ordinary driving opens nearly every case, and takes many solves."""
        if history is not self.past.history or step.is_done_to_the_car or step.renew or step.clear_codes:
            return super().show(step, history)

        def predicted() -> Arrays:
            shown = self.fleet.show(step, history, self.thermometer)
            return {str(place): each for place, each in enumerate(shown.predicted)}

        arrays = kept(predicted, "said", self.fleet.system.fingerprint, self.thermometer, step)
        return Shown(tuple(arrays.values()), 0, {}, history)

    def acting_as(self, entries: Sequence[Entry]) -> Ints:
        """A car whose only fault was a blown fuse is a healthy one, once that fuse is renewed."""
        renewed = renewed_fuses(self.fleet.system, [fuse for entry in entries for fuse in entry.renew])
        is_mended = self.fleet.has(lambda fault: fault.holder in renewed and fault.mode.knob == "blown")
        return np.where(is_mended, self.healthy_twin, super().acting_as(entries))


_of_described = lru_cache(maxsize=4)(SingleFaults)
_of_generic = lru_cache(maxsize=32)(SingleFaults)  # they are smaller, and one case needs many


def single_faults(system: System, thermometer: str) -> SingleFaults:
    return (_of_generic if system.family else _of_described)(system, thermometer)


def _prior(system: System, cast: Cast, noticed: Floats) -> Floats:
    """A fault brings a car in as often as it happens and is noticed."""
    departure, is_healthy = cast.recipes.departure, cast.ailment == 0
    odds = np.array([*(each.odds for each in departures(system)), 1.0])[departure]
    _, set_of_car, cars_in_set = np.unique(
        np.column_stack([cast.ailment, departure]), axis=0, return_inverse=True, return_counts=True
    )
    share = odds / cars_in_set[set_of_car.ravel()]
    rate = np.array([ailment.rate for ailment in cast.ailments])[cast.ailment]
    faulty = share * rate * np.maximum(noticed, priors.UNNOTICED)
    healthy = share * is_healthy
    prior: Floats = priors.HEALTHY * healthy / healthy.sum() + (1 - priors.HEALTHY) * faulty / faulty.sum()
    return prior


def _healthy_twins(system: System, cast: Cast) -> Ints:
    """For each car, the one that is the same but for its faults."""
    recipes, healthy = cast.recipes, np.flatnonzero(cast.ailment == 0)
    twins = np.zeros((len(departures(system)) + 1, HEALTHY_CARS), np.int64)
    twins[recipes.departure[healthy], recipes.draw[healthy]] = healthy
    return twins[recipes.departure, recipes.draw]
