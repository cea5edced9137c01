"""The steps to choose from: what each costs, and how its answers scatter."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from fanwright.arrays import Bools, Floats, Ints
from fanwright.case.entry import Entry
from fanwright.diagnosis import priors
from fanwright.diagnosis.hypotheses.in_circuit import Circuit
from fanwright.diagnosis.hypotheses.source import CANNOT_BE_DONE
from fanwright.diagnosis.planning.damage import Findings, damage, would_power
from fanwright.diagnosis.proof import Bearing, bearing
from fanwright.diagnosis.tables import costs
from fanwright.diagnosis.tables.circuit_tests import candidate_steps
from fanwright.diagnosis.tables.generic_tests import generic_steps, is_barred, is_plain
from fanwright.generic.car import Car
from fanwright.observations.instruments import Ohms, Volts
from fanwright.observations.observation import Observation
from fanwright.observations.scales import BINS, Scale, as_reading
from fanwright.observations.senses import Blown, Fuses
from fanwright.parts.kind import GROUND
from fanwright.system.model import System

Chances: TypeAlias = NDArray[np.float32]
_NEAR_C = 5.0
_BATTERY_VOLTS = 9.0  # at the least
_OBSTACLE = 60.0  # minutes
_LIKELY_SLIPS = 3  # of a step's wrong answers, however many it has


class Menu:
    def __init__(self, system: System, steps: Sequence[Entry], car: Car | None = None) -> None:
        self.system, self.steps = system, tuple(steps)
        self.is_barred: Bools = np.array([bool(car and is_barred(system, car, step)) for step in steps], bool)
        self.place = {step: place for place, step in enumerate(steps)}
        self._efforts = [costs.Effort(system, step) for step in steps]
        self.minutes = lru_cache(maxsize=256)(self._minutes)

    def _minutes(self, after: Entry | None) -> Floats:
        """Of each step, when it follows that one."""
        before = costs.Effort(self.system, after or costs.AT_REST)
        return np.array([effort.minutes_after(before) for effort in self._efforts])

    def penalties(self, skipped: Iterable[Entry]) -> Floats:
        """Minutes to add to each step that asks for what the person seems unable to do."""
        obstacles = {costs.Effort(self.system, step).obstacle for step in skipped}
        if not obstacles:
            return np.zeros(len(self.steps))
        is_hindered = [not obstacles.isdisjoint(effort.needs) for effort in self._efforts]
        return np.where(is_hindered, _OBSTACLE, 0.0)

    def beyond(self, skipped: Iterable[Entry]) -> Bools:
        """The steps that ask for what has twice stood in the way."""
        times = Counter(costs.Effort(self.system, step).obstacle for step in skipped)
        obstacles = {obstacle for obstacle, count in times.items() if count > 1}
        return np.array([not obstacles.isdisjoint(effort.needs) for effort in self._efforts], bool)

    def worn_out(self, done: Sequence[Entry]) -> Bools:
        """The steps that were done twice, or whose probes have been in that same place three times."""
        times = Counter([*done, *(each for step in done for each in step.observations if each.instrument)])
        return np.array([times[step] > 1 or times[step.observations[0]] > 2 for step in self.steps], bool)

    def like(self, skipped: Iterable[Entry]) -> Bools:
        """The steps that are one of these again, at whatever temperature."""
        refused = {(_at_any_heat(step), observation) for step in skipped for observation in step.observations}
        return np.array([not refused.isdisjoint(tests) for tests in self._tests])

    def powering_damage(self, findings: Findings) -> Bools:
        damaged = damage(self.system, findings).values()
        return np.array([any(would_power(self.system, step, units) for units in damaged) for step in self.steps], bool)

    def reads_ohms_where_it_was_live(self, seen: Iterable[Entry]) -> Bools:
        """With no more unplugged than then. The key may kill that point in our circuit, and not in this car."""
        live = [(point, set(entry.setup.remove)) for entry in seen for point in _live_at_rest(entry)]

        def does(step: Entry) -> bool:
            leads = {lead for each in step.observations if isinstance(each, Ohms) for lead in each.at}
            return any(point in leads and unplugged.issuperset(step.setup.remove) for point, unplugged in live)

        return np.array(list(map(does, self.steps)), bool)

    @cached_property
    def _tests(self) -> list[set[tuple[Entry, Observation]]]:
        return [{(_at_any_heat(step), observation) for observation in step.observations} for step in self.steps]

    @cached_property
    def is_a_warm_up(self) -> Bools:
        return np.array([step.setup.coolant != "cold" for step in self.steps])

    @cached_property
    def nears_overheating(self) -> Bools:
        return np.array([step.setup.temperature(self.system) > self.system.stop_at - _NEAR_C for step in self.steps])

    @cached_property
    def is_of_mixed_kinds(self) -> Bools:
        return np.array([len(set(map(type, step.observations))) > 1 for step in self.steps])

    @cached_property
    def jumpers_a_socket(self) -> Bools:
        firsts = ([first.partition(".")[0] for first, _ in step.setup.jumper] for step in self.steps)
        return np.array([not set(self.system.relays).isdisjoint(parts) for parts in firsts], bool)

    @cached_property
    def reads_ohms_beside_a_fan(self) -> Bools:
        """In the car, with one still plugged in."""

        def does(step: Entry) -> bool:
            is_in_the_car = any(each.read_at(self.system) for each in step.observations if isinstance(each, Ohms))
            return is_in_the_car and not set(self.system.fans) <= set(step.setup.remove)

        return np.array(list(map(does, self.steps)), bool)

    @cached_property
    def sharing_a_scale(self) -> list[Ints]:
        """For each step, those that observe the same sort of thing."""
        by_sort: dict[tuple[type, ...], list[int]] = {}
        sorts = [tuple(map(type, step.observations)) for step in self.steps]
        for place, sort in enumerate(sorts):
            by_sort.setdefault(sort, []).append(place)
        places = {sort: np.array(each) for sort, each in by_sort.items()}
        return [places[sort] for sort in sorts]

    @cached_property
    def bearings(self) -> list[list[Bearing]]:
        return [[bearing(self.system, step, each) for each in step.observations] for step in self.steps]

    @cached_property
    def premises(self) -> dict[int, Entry]:
        """The steps that make sense only if something would be found: only a blown fuse is renewed."""
        premises = {}
        for place, step in enumerate(self.steps):
            for fuse in step.renew:
                found = ((Fuses(),), ("blown",)) if self.system.family else ((Blown((fuse,)),), (True,))
                premises[place] = Entry(costs.AT_REST.setup, *found)
        return premises

    def scales(self, step: Entry) -> tuple[Scale, ...]:
        return tuple(observation.scale_in(self.system) for observation in step.observations)

    @cached_property
    def spreads(self) -> Chances:
        """For each step, the chance of each answer (columns) from each bin (rows), mistakes aside."""
        return np.array([_spread(self.scales(step)) for step in self.steps])

    @cached_property
    def confusions(self) -> Chances:
        """The same, with mistakes."""
        is_answer = self.spreads.any(axis=1, keepdims=True)
        answer_count = is_answer.sum(axis=2, keepdims=True)
        slips = priors.WRONG_REPORT * is_answer * np.minimum(1, _LIKELY_SLIPS / answer_count)
        confused = self.spreads + slips
        return np.asarray(confused / confused.sum(axis=2, keepdims=True), np.float32)


def _live_at_rest(entry: Entry) -> list[str]:
    if entry.setup.key == "running" or entry.setup.jumper:
        return []
    volts = ((each, read) for each, read in entry.results if type(each) is Volts and each.at[1] == GROUND)
    return [each.at[0] for each, read in volts if as_reading(read) > _BATTERY_VOLTS]


def _at_any_heat(step: Entry) -> Entry:
    key = "on" if step.setup.key == "running" else step.setup.key
    return Entry(replace(step.setup, coolant="cold", key=key), renew=step.renew, clear_codes=step.clear_codes)


@lru_cache(maxsize=8)
def menu_for(system: System, tools: frozenset[str], limit: float) -> Menu:
    return Menu(system, candidate_steps(system, tools, limit))


@lru_cache(maxsize=4)
def generic_menu(circuit: Circuit, tools: frozenset[str], limit: float, only_plain: bool, car: Car | None) -> Menu:
    steps = _generic_steps(circuit.generic, tools, limit)
    return Menu(circuit.system, [step for step in steps if not only_plain or is_plain(circuit.generic, step)], car)


_generic_steps = lru_cache(maxsize=32)(generic_steps)


@cache
def _spread(scales: tuple[Scale, ...]) -> Chances:
    joint = np.ones((1, 1))
    for scale in scales:
        joint = np.asarray(np.kron(joint, scale.spread()), float)
    padded = np.zeros((CANNOT_BE_DONE + 1, BINS), np.float32)
    padded[: joint.shape[0], : joint.shape[1]] = joint
    return padded
