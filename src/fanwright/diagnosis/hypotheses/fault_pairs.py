"""Two faults at once, in different repair groups. Each car takes its faults and its past from two single-fault ones."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from fanwright.arrays import Bools, Flag, Floats, Ints
from fanwright.case.entry import Entry
from fanwright.diagnosis import priors
from fanwright.diagnosis.hypotheses.simulated import Simulated
from fanwright.diagnosis.hypotheses.single_faults import SingleFaults, single_faults
from fanwright.diagnosis.hypotheses.source import NONE, Bins, Forecast, Progress, Samples, Symptoms, unwatched
from fanwright.diagnosis.tables.car_specs import Recipes
from fanwright.diagnosis.tables.fleet import History
from fanwright.diagnosis.tables.ordinary_driving import Past
from fanwright.system.model import System

_MOST_CARS, _MOST_GENERIC_CARS = 20_000, 6000
_MOST_CARS_PER_PAIR = 16
_SHARES_FOR_SIZES = 2  # a fault that comes in sizes needs more cars


class FaultPairs(Simulated):
    def __init__(self, singles: SingleFaults) -> None:
        random = np.random.default_rng(0)
        pairs, cars_per_pair = _pairs(singles, random)
        present = np.repeat(pairs, cars_per_pair, axis=0)
        self._singles = singles
        self._parents = parents = _parents(singles, present, random)
        as_described = np.full(len(present), NONE)
        recipes = Recipes(present, singles.recipes.sizes[parents, 0], singles.recipes.draw[parents[:, 0]], as_described)
        weight = _by_fault(singles, singles.samples.prior)[pairs].prod(axis=1) / cars_per_pair
        weight = np.repeat(weight, cars_per_pair)
        prior = (1 - priors.HEALTHY) * priors.SECOND_FAULT * weight / max(weight.sum(), 1e-300)
        past = _joint_past(singles, parents)
        samples = Samples(singles.fleet.faults, present, prior, past.symptoms)
        super().__init__(samples, recipes.fleet(singles.fleet.system), past, singles.thermometer)

    def forecast(self, steps: tuple[Entry, ...], progress: Progress = unwatched) -> Forecast:
        return _EitherParent(self._singles.forecast(steps, progress), self._parents)


@lru_cache(maxsize=2)
def fault_pairs(system: System, thermometer: str) -> FaultPairs:
    return FaultPairs(single_faults(system, thermometer))


class _EitherParent(Forecast):
    """For planning only, a car with two faults shows whichever of them a test would reveal."""

    def __init__(self, singles: Forecast, parents: Ints) -> None:
        self._singles, self._parents = singles, parents
        first, second = singles.pattern[parents].T
        self.pattern = first * (singles.pattern.max() + 1) + second

    def bins(self, samples: Ints) -> Bins:
        first, second = map(self._singles.bins, self._parents[samples].T)
        healthy = self._singles.bins(np.array([0]))
        return np.where(first == healthy, second, first)

    def harms(self, samples: Ints) -> Bools:
        first, second = map(self._singles.harms, self._parents[samples].T)
        return first | second


def _by_fault(singles: SingleFaults, values: Floats) -> Floats:
    """The sum over each fault's plain cars."""
    cars = _plain_cars(singles)
    return np.bincount(singles.samples.present[cars, 0], values[cars]).astype(float)


def _plain_cars(singles: SingleFaults) -> Ints:
    """Those that have one fault and are as described, in the order of their faults."""
    has_one = (singles.samples.present != NONE).sum(axis=1) == 1
    return np.flatnonzero(has_one & (singles.recipes.departure == NONE))


def _pairs(singles: SingleFaults, random: np.random.Generator) -> tuple[Ints, Ints]:
    """Each pair of faults that a driver could notice, and how many cars stand for it."""
    noticeable = np.flatnonzero(_by_fault(singles, singles.samples.symptoms.noticed) > 0.5)
    pairs = noticeable[np.column_stack(np.triu_indices(len(noticeable), 1))]
    groups = np.array([fault.group for fault in singles.fleet.faults])
    pairs = pairs[groups[pairs[:, 0]] != groups[pairs[:, 1]]]
    most_cars = _MOST_GENERIC_CARS if singles.fleet.system.family else _MOST_CARS
    pairs = random.permutation(pairs)[:most_cars]
    comes_in_sizes = np.array([fault.comes_in_sizes for fault in singles.fleet.faults])
    shares = 1 + _SHARES_FOR_SIZES * comes_in_sizes[pairs].sum(axis=1)
    return pairs, np.clip(shares * most_cars // max(shares.sum(), 1), 1, _MOST_CARS_PER_PAIR)


def _parents(singles: SingleFaults, present: Ints, random: np.random.Generator) -> Ints:
    """For each fault of each car, a single-fault car that has it, drawn by its prior."""
    cars = _plain_cars(singles)
    prior = singles.samples.prior[cars]
    cumulative = np.cumsum(prior)
    first_car = np.searchsorted(singles.samples.present[cars, 0], present)
    start = cumulative[first_car] - prior[first_car]
    within = _by_fault(singles, singles.samples.prior)[present] * random.uniform(0.001, 0.999, present.shape)
    return cars[np.searchsorted(cumulative, start + within)]


def _joint_past(singles: SingleFaults, parents: Ints) -> Past:
    past, size = singles.past, singles.fleet.size

    def in_either(flags: Mapping[str, Flag]) -> dict[str, Flag]:
        return {name: np.broadcast_to(cars, size)[parents].any(axis=1) for name, cars in flags.items()}

    def joined(history: History) -> History:
        stored = np.bitwise_or.reduce(np.broadcast_to(history.stored, size)[parents], axis=1)
        # Following each warm-up would treble the time, for the few cars whose fuses have yet to blow.
        return History(in_either(history.blown), stored, skips_warm_up=True)

    symptoms = Symptoms(*(chance[parents].max(axis=1) for chance in past.symptoms))
    symptoms = symptoms._replace(noticed=np.ones(len(parents)))
    return Past(joined(past.history), joined(past.fully_driven), in_either(past.damage), symptoms)
