"""Which cars stand for a system: their faults, the sizes of those, their tolerances, and how each differs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np

from fanwright.arrays import Floats, Ints
from fanwright.circuit.variants import Changes, Variants
from fanwright.diagnosis.hypotheses.source import NONE
from fanwright.diagnosis.tables.departures import departures
from fanwright.diagnosis.tables.fleet import Fleet
from fanwright.diagnosis.tables.nuisance import Nuisance
from fanwright.parts.kind import CauseKind
from fanwright.system.faults import Fault
from fanwright.system.model import System
from fanwright.system.outside_faults import every_fault

HEALTHY_CARS, CARS_PER_FAULT = 256, 16
_PLAIN_TO_SEE = (CauseKind.MOTOR, CauseKind.RELAY, CauseKind.FUSE, CauseKind.RESISTOR, CauseKind.WIRING)
_ONE_IN = 8  # of the cars that are as described, for each way to differ
_COMMON = 0.3  # the odds of one that gets twice as many
_WEAK_POINT = 3  # times the usual rate
_SMALLER_FUSE = 0.65  # of a generic circuit's rating
_SIZED_ALIKE = _ONE_IN // 2  # draws in a row, so that a common departure gets both sizes
# Faults that one cause brings to all the fans, and its rate.
_IN_EVERY_FAN = {"unplugged": 0.15, "worn": 0.5, "seized": 0.03}


class _Numbers(NamedTuple):
    healthy: int
    for_a_fault: int
    for_a_subtle_fault: int


def _numbers_for(system: System) -> _Numbers:
    """Generic circuits are weighed many at a time."""
    return _Numbers(96, 8, 16) if system.family else _Numbers(HEALTHY_CARS, CARS_PER_FAULT, 3 * CARS_PER_FAULT)


@dataclass(frozen=True)
class Recipes:
    """How each car of a fleet is built."""

    present: Ints  # by car: its places among the system's faults
    sizes: Floats  # the quantile of each of those faults' sizes
    draw: Ints  # which draw of tolerances and nuisance parameters it has
    departure: Ints  # its place among the system's departures, or NONE

    def rows(self, rows: Ints) -> "Recipes":
        return Recipes(*(getattr(self, field.name)[rows] for field in fields(self)))

    def fleet(self, system: System) -> Fleet:
        """Every fault is tried on the same few cars, so that faults differ only by what they do."""
        cars = Variants.drawn(system, HEALTHY_CARS, np.random.default_rng(0)).rows(self.draw)
        if system.family:
            cars = cars.changed_in(self.draw // _SIZED_ALIKE % 2 == 1, _smaller_fuses(system))
        for place, departure in enumerate(departures(system)):
            if (differs := self.departure == place).any():
                cars = cars.changed_in(differs, departure.changes)
        faults = every_fault(system)
        for present, sizes in zip(self.present.T, self.sizes.T, strict=True):
            cars = cars.with_faults(faults, present, sizes)
        return Fleet(system, cars, Nuisance.evenly(self.draw), faults, self.present)


def _smaller_fuses(system: System) -> Changes:
    """Makers differ on whether a seized motor blows its fuse."""
    return {fuse: {"rating": _SMALLER_FUSE * system.parts[fuse].figures["rating"].value} for fuse in system.fuses}


class Ailment(NamedTuple):
    """What brings one car in: a fault, or the same one in every fan. A healthy car's has no places."""

    places: tuple[int, ...]
    rate: float
    cars: int


class Cast(NamedTuple):
    """The cars that are as described come first, ailment by ailment. The rest are copies of some of them."""

    recipes: Recipes
    ailments: list[Ailment]
    ailment: Ints  # by car
    original: Ints  # by car: the one that it is a copy of, or else itself


def cast_for(system: System) -> Cast:
    ailments = list(_ailments(system))
    ailment = np.repeat(np.arange(len(ailments)), [each.cars for each in ailments])
    described = _as_described(ailments, ailment)
    original, departure = [np.arange(len(ailment))], [described.departure]
    for place in range(len(departures(system))):
        original.append(_to_copy(system, described, place))
        departure.append(np.full(len(original[-1]), place))
    originals = np.concatenate(original)
    copies = described.rows(originals)
    recipes = Recipes(copies.present, copies.sizes, copies.draw, np.concatenate(departure))
    return Cast(recipes, ailments, ailment[originals], originals)


def _ailments(system: System) -> Iterator[Ailment]:
    faults = every_fault(system)
    yield Ailment((), 0.0, _numbers_for(system).healthy)
    for place, fault in enumerate(faults):
        yield Ailment((place,), _rate(system, fault), _cars_for(system, fault))
    place_of = {fault.name: place for place, fault in enumerate(faults)}
    for mode, rate in _IN_EVERY_FAN.items():
        places = tuple(place_of[name] for fan in system.fans if (name := f"{fan}:{mode}") in place_of)
        if len(places) > 1:
            yield Ailment(places, rate, _cars_for(system, faults[places[0]]))


def _rate(system: System, fault: Fault) -> float:
    is_a_weak_point = system.family and fault.group in system.family.weak_points
    return fault.mode.rate * (_WEAK_POINT if is_a_weak_point else 1)


def _cars_for(system: System, fault: Fault) -> int:
    """More for one that comes in sizes, or that shows mostly through the heat, which nobody knows exactly."""
    is_subtle, numbers = fault.comes_in_sizes or fault.cause not in _PLAIN_TO_SEE, _numbers_for(system)
    return numbers.for_a_subtle_fault if is_subtle else numbers.for_a_fault


def _as_described(ailments: Sequence[Ailment], ailment: Ints) -> Recipes:
    places = np.full((len(ailments), max(len(each.places) for each in ailments)), NONE)
    for row, each in zip(places, ailments, strict=True):
        row[: len(each.places)] = each.places
    sizes = np.concatenate([(np.arange(each.cars) + 0.5) / each.cars for each in ailments])
    draw = np.concatenate([np.arange(each.cars) for each in ailments])
    present = places[ailment]
    return Recipes(present, np.broadcast_to(sizes[:, None], present.shape), draw, np.full(len(draw), NONE))


def _to_copy(system: System, described: Recipes, place: int) -> Ints:
    """Each departure takes other draws. Those that a faulty car has, a healthy one has too."""
    may_have = np.array([*map(departures(system)[place].may_have, every_fault(system)), True])
    one_in = _ONE_IN // 2 if departures(system)[place].odds >= _COMMON else _ONE_IN
    is_its_turn = described.draw % one_in == (3 * place) % one_in
    return np.flatnonzero(is_its_turn & may_have[described.present].all(axis=1))
