"""The hypotheses: a healthy car, each single fault and each pair, as fleets that span their sizes and tolerances."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fanwright.case.entry import Check, Entry
from fanwright.case.setup import Setup
from fanwright.circuit.variants import Variants
from fanwright.diagnosis import priors
from fanwright.diagnosis.fleet import EXACT, LUCK, Fleet, History, Shown
from fanwright.diagnosis.scales import SCALES, Codes
from fanwright.errors import FanwrightError
from fanwright.parts.kind import Number, Span
from fanwright.system.faults import distinct_faults
from fanwright.system.model import System
from fanwright.vehicle.modes import operating_modes

_CARS_PER_FAULT, _SIZES, _HEALTHY_CARS = 16, 3, 256
MOST_FAULTS = 500  # three times the largest car in the catalog
_MOST_PAIRS = 20_000
_KEPT_PREDICTIONS = 250


@dataclass(frozen=True)
class Past:
    """What ordinary driving does to each car."""

    history: History
    strains: Mapping[str, Number]  # what it overloads by itself, with no help from a test
    noticed: Number  # the chance that a driver would notice
    no_cooling: Number  # a hot engine gets no fan
    weak_cooling: Number  # or much less air than it should
    drains: Number  # a fan runs with the key out


class Outcome(NamedTuple):
    values: list[Number]  # by check, then by car
    harmed: Number
    history: History


class Population:
    """A fleet with its past. What it shows in each test is remembered."""

    def __init__(self, fleet: Fleet, past: Past, weight: Number, parents: Number = None) -> None:
        self.fleet, self.past, self.weight = fleet, past, weight
        # The cars among the singles whose faults each car has; a single stands for itself.
        self.parents = np.repeat(np.arange(fleet.size)[:, None], 2, axis=1) if parents is None else parents
        self._usual = lru_cache(maxsize=_KEPT_PREDICTIONS)(self._shown_after_driving)
        self.after = lru_cache(maxsize=_KEPT_PREDICTIONS)(self._after)

    def _shown_after_driving(self, step: Entry, thermometer: str) -> Shown:
        shown = self.fleet.show(step.setup, step.checks, self.past.history.before(step), thermometer)
        return replace(shown, strains={"any": self.harmed(shown)})

    def harmed(self, shown: Shown, rows: Number = slice(None)) -> Number:
        """The cars in which a test strains something that driving does not."""
        harmed: Number = False
        for name, cars in shown.strains.items():
            harmed = harmed | (cars & ~np.broadcast_to(self.past.strains.get(name, False), self.fleet.size)[rows])
        return harmed

    def _after(self, steps: tuple[Entry, ...], thermometer: str) -> Outcome:
        """How the last of these steps turns out, when they are done in order."""
        *earlier, entry = steps
        history = self.after(tuple(earlier), thermometer).history if earlier else self.past.history
        history, size = history.before(entry), self.fleet.size
        usual, shown = self.past.history.before(entry), self._usual(entry, thermometer)
        arrays = [*shown.values, shown.strains["any"], shown.codes, *shown.blown.values()]
        differs = ((history.stored ^ usual.stored) & Codes.UNRELATED) + np.zeros(size)
        differs = differs + sum(history.blown[fuse] != usual.blown[fuse] for fuse in history.blown)
        if len(rows := np.flatnonzero(differs)):
            again = self.fleet.rows(rows).show(entry.setup, entry.checks, history.rows(rows), thermometer)
            news = [*again.values, self.harmed(again, rows), again.codes, *again.blown.values()]
            arrays = [_patched(old, new, rows, size) for old, new in zip(arrays, news, strict=True)]
        values, (harmed, codes, *blown) = arrays[: len(entry.checks)], arrays[len(entry.checks) :]
        memory = history.stored | history.provoked << Codes.BITS
        values = [v | memory if check.kind == "codes" else v for check, v in zip(entry.checks, values, strict=True)]
        after = History(dict(zip(shown.blown, blown, strict=True)), history.stored, history.provoked | codes)
        return Outcome([np.broadcast_to(v, size) for v in values], np.broadcast_to(harmed, size), after)


def _patched(old: Number, new: Number, rows: Number, size: int) -> Number:
    whole = np.array(np.broadcast_to(old, size), np.result_type(old, new))
    whole[rows] = new
    return whole


def looks(system: System) -> tuple[Check, ...]:
    return tuple(Check("fans", (fan,)) for fan in system.fans)


def everyday(system: System) -> list[Setup]:
    """The states that a car meets in ordinary use."""
    plain = [Setup(key="off"), Setup(), Setup(coolant="warm"), Setup(coolant="hot"), Setup(ac=True)]
    return list(dict.fromkeys([*plain, *operating_modes(system).values()]))


def driven(fleet: Fleet) -> Past:
    """Take each car through the everyday states, and see what sets it apart from a healthy one."""
    system, history = fleet.system, fleet.fresh()
    sound = Fleet(system, [], np.full((1, 2), -1), Variants.typical(system), {})
    strains: dict[str, Number] = {}
    noticed, weak, speeds = np.zeros(fleet.size), np.zeros(fleet.size, bool), {}
    for setup in everyday(system):
        shown = fleet.show(setup, looks(system), history, EXACT)
        history = History(shown.blown, history.stored | shown.codes)
        strains = {name: cars | strains.get(name, False) for name, cars in shown.strains.items()}
        speeds[setup] = np.broadcast_to(sum(shown.values), fleet.size)
        for speed, proper in zip(
            shown.values, sound.show(setup, looks(system), sound.fresh(), EXACT).values, strict=True
        ):
            noticed, weak = np.maximum(noticed, _sounds_different(speed, proper)), weak | (speed < 0.8 * proper)
    has_run = fleet.luck["history"] < priors.HAS_RUN_HOT
    fresh = fleet.fresh()
    blown = {fuse: np.where(has_run, cars, fresh.blown[fuse]) for fuse, cars in history.blown.items()}
    noticed = np.maximum(noticed, history.stored > 0)
    history = History(blown, np.where(has_run, history.stored, fresh.stored))
    hot = speeds[Setup(coolant="hot")]
    return Past(history, strains, noticed, hot < 0.04, weak, speeds[Setup(key="off")] > 0.04)


def _sounds_different(speed: Number, proper: Number) -> Number:
    ear = SCALES["fans"]
    return sum(abs(ear.fit(speed, word) - ear.fit(proper, word)) for word in ear.answers) / 2


def _even_luck(draw: Number) -> dict[str, Number]:
    """Multiples of an irrational number fill the unit range evenly, however few of them are taken."""
    steps = np.sqrt([2, 3, 7, 11, 13, 19, 29]) % 1
    steps[0] = (np.sqrt(5) - 1) / 2
    return {name: (0.5 + draw * step) % 1 for name, step in zip(LUCK, steps, strict=True)}


def _fleet(system: System, which: Number, quantiles: Number, draw: Number) -> Fleet:
    """Every fault is tried on the same few cars, so that faults differ only by what they do."""
    faults = distinct_faults(system)
    cars = Variants.drawn(system, _HEALTHY_CARS, np.random.default_rng(0)).rows(draw)
    for column in range(2):
        cars = cars.with_faults(faults, which[:, column], quantiles[:, column])
    return Fleet(system, faults, which, cars, _even_luck(draw))


@lru_cache(maxsize=8)
def _layout(system: System) -> tuple[Number, Number, Number]:
    """For each single car: its fault, the quantile of that fault's size, and which draw of tolerances it has."""
    counts = [_CARS_PER_FAULT * (_SIZES if isinstance(f.mode.size, Span) else 1) for f in distinct_faults(system)]
    if len(counts) > MOST_FAULTS:
        raise FanwrightError(f"this design can fail in {len(counts)} ways; the diagnosis's limit is {MOST_FAULTS}")
    counts = [_HEALTHY_CARS, *counts]
    which = np.repeat(np.arange(-1, len(counts) - 1), counts)
    place = np.concatenate([np.arange(count) for count in counts])
    return which, (place + 0.5) / np.repeat(counts, counts), np.where(which < 0, place, place % _CARS_PER_FAULT)


@lru_cache(maxsize=8)
def singles(system: System) -> Population:
    which, quantile, draw = _layout(system)
    fleet = _fleet(system, np.column_stack([which, np.full_like(which, -1)]), np.column_stack([quantile] * 2), draw)
    past = driven(fleet)
    rates = np.array([priors.rate(fault) for fault in fleet.faults])
    weight = (
        (which >= 0) * rates[which] / np.bincount(which + 1)[which + 1] * np.maximum(past.noticed, priors.UNNOTICED)
    )
    weight = (1 - priors.HEALTHY) * weight / weight.sum() + (which < 0) * priors.HEALTHY / _HEALTHY_CARS
    return Population(fleet, past, weight)


@lru_cache(maxsize=2)
def pairs(system: System) -> Population:
    """Every two faults in different repair groups. Each takes its size and its past from one of the singles."""
    one, random = singles(system), np.random.default_rng(0)
    which, quantile, draw = _layout(system)
    mass = np.bincount(which + 1, one.weight)[1:]
    chosen, repeats = _pairings(one, np.flatnonzero(np.bincount(which + 1, one.past.noticed)[1:] > 0.5), random)
    weight = mass[chosen].prod(axis=1) / repeats
    cumulative = np.cumsum(one.weight)
    starts = np.append(0, cumulative)[np.searchsorted(which, chosen)]
    parents = np.searchsorted(cumulative, starts + mass[chosen] * random.uniform(0.001, 0.999, chosen.shape))
    fleet = _fleet(system, chosen, quantile[parents], draw[parents[:, 0]])
    weight *= (1 - priors.HEALTHY) * priors.SECOND_FAULT / max(weight.sum(), 1e-300)
    return Population(fleet, _joint_past(one, parents), weight, parents)


def _pairings(one: Population, noticeable: Number, random: np.random.Generator) -> tuple[Number, Number]:
    faults = one.fleet.faults
    groups = np.unique([fault.group for fault in faults], return_inverse=True)[1]
    sized = np.array([isinstance(fault.mode.size, Span) for fault in faults])
    chosen = noticeable[np.column_stack(np.triu_indices(len(noticeable), 1))]
    chosen = chosen[groups[chosen[:, 0]] != groups[chosen[:, 1]]]
    chosen = random.permutation(chosen)[:_MOST_PAIRS]
    shares = 1 + 2 * sized[chosen].sum(axis=1)
    repeats = np.clip(shares * _MOST_PAIRS // max(shares.sum(), 1), 1, 16)
    return np.repeat(chosen, repeats, axis=0), np.repeat(repeats, repeats)


def _joint_past(one: Population, parents: Number) -> Past:
    def either(cars: Number) -> Number:
        whole = np.broadcast_to(cars, one.fleet.size)
        return whole[parents[:, 0]] | whole[parents[:, 1]]

    def each(table: Mapping[str, Number]) -> dict[str, Number]:
        return {name: either(cars) for name, cars in table.items()}

    past = one.past
    history = History(each(past.history.blown), either(past.history.stored))
    return Past(
        history,
        each(past.strains),
        np.ones(len(parents)),
        *map(either, (past.no_cooling, past.weak_cooling, past.drains)),
    )
