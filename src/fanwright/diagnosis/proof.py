"""Whether a part or a wire has itself been shown to be bad. No chance, however high, condemns it without that."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import dropwhile
from typing import NamedTuple

import numpy as np

from fanwright.case.adapting import fits
from fanwright.case.entry import Entry
from fanwright.circuit.network import BENCH
from fanwright.diagnosis.belief import Belief, Report
from fanwright.diagnosis.hypotheses.source import MISFIT, fewest_misfits
from fanwright.observations.inspection import Looks, Plug
from fanwright.observations.instruments import Light, Supply, Volts
from fanwright.observations.observation import Observation
from fanwright.observations.senses import BlownFuse, Fans, Fuses
from fanwright.parts.roles import Switch
from fanwright.system.faults import STORED_CODE
from fanwright.system.model import PCM, System
from fanwright.system.repair_groups import can_be_found
from fanwright.system.wire import Wire
from fanwright.vehicle.setup import Setup

UNTESTED, HALF_PROVEN, PROVEN = 0.0, 0.5, 1.0
_TELLING = 2.0  # a bad result fits the suspect this much better than a healthy car
_GOOD = 0.2  # the fit of a good result to a healthy car


class Bearing(NamedTuple):
    """What one observation, in its setup, is a test of."""

    tests: frozenset[str]  # the groups that it tests by themselves
    read_at: frozenset[str]  # the points in the car
    stands_in_for: frozenset[str]  # the groups whose work something else is doing


class Finding(NamedTuple):
    bearing: Bearing
    is_bad: bool


@lru_cache(maxsize=8192)
def bearing(system: System, step: Entry, observation: Observation) -> Bearing:
    if system.family and not fits(system, replace(step, observations=(observation,))):
        return Bearing(frozenset(), frozenset(), frozenset())
    read_at = frozenset(point for point in observation.read_at(system) if point in system.wire_at)
    tests = {*observation.examines(system), *_on_the_bench(system, step, observation)}
    tests |= {part for pair in step.setup.swap for part in pair}
    tests |= {wire.key for point in read_at if _tests_alone(system, step, read_at, wire := system.wire_at[point])}
    stands_in_for = frozenset(_stood_in_for(system, step) if isinstance(observation, Fans) or read_at else ())
    if system.family and step.renew and isinstance(observation, Fuses):  # a new one holds with that motor off it
        stands_in_for = frozenset(system.fans) & set(step.setup.remove)
    return Bearing(frozenset(tests), read_at, stands_in_for)


def _on_the_bench(system: System, step: Entry, observation: Observation) -> Iterator[str]:
    for point in (*observation.points, *(end for jumper in step.setup.jumper for end in jumper)):
        if point.startswith(BENCH):
            yield system.part_at[point.removeprefix(BENCH)].unit


def _tests_alone(system: System, step: Entry, read_at: frozenset[str], wire: Wire) -> bool:
    """From end to end, or against the supply or ground that it should be joined to, or with all else off it."""
    if not read_at <= set(wire.points):
        return False
    units = {system.part_at[point].unit for point in wire.points if point in system.part_at}
    has_a_ground_stud = not units.isdisjoint(wire.points)
    has_no_other_end = bool(wire.rail) or has_a_ground_stud or not all(can_be_found(system, unit) for unit in units)
    return len(read_at) > 1 or has_no_other_end or units <= set(step.setup.remove)


def _stood_in_for(system: System, step: Entry) -> Iterator[str]:
    setup = step.setup
    if step.clear_codes:
        yield STORED_CODE
    yield from step.renew
    for ends in setup.jumper:
        units = {system.part_at[end].unit if end in system.part_at else "" for end in ends}
        if len(units) == 1:
            yield from units
    yield from (part.name for part, _, trip in system.trips if trip.normally_closed and part.name in setup.remove)


def strength(system: System, group: str, findings: Sequence[Finding]) -> float:
    """By a bad result of its own test, by a stand-in that cures it, or by good going in and bad coming out."""
    if any(finding.is_bad and group in finding.bearing.tests for finding in findings):
        return PROVEN
    is_cured = any(not finding.is_bad and group in finding.bearing.stands_in_for for finding in findings)
    needs_no_more = (STORED_CODE, *system.fuses, *system.parts_as(Switch), *(system.fans if system.family else ()))
    if is_cured and group in needs_no_more:
        return PROVEN
    points = _points_about(system, group)
    bad = {point for finding in findings if finding.is_bad for point in finding.bearing.read_at & points}
    good = {point for finding in findings if not finding.is_bad for point in finding.bearing.read_at & points}
    if group in system.relays:
        halves = (bool(bad), is_cured)
    elif group in system.fans:
        halves = (bool(good), len({system.wire_at[point] for point in good}) > 1)
    else:
        is_at_a_pin = group == PCM and any(system.part_at[point].unit == PCM for point in bad)
        halves = (bool(bad), is_at_a_pin or bool(good - bad))
    return PROVEN if all(halves) else HALF_PROVEN * any(halves)


@lru_cache(maxsize=1024)
def _points_about(system: System, group: str) -> frozenset[str]:
    """Those of a wire, or of all the wires that reach a part."""
    own = (point for point, part in system.part_at.items() if part.unit == group and point in system.wire_at)
    wires = [wire for wire in system.wires.values() if wire.key == group] or [system.wire_at[point] for point in own]
    return frozenset(point for wire in wires for point in wire.points)


class Proof:
    """What the reports of one case have shown."""

    def __init__(self, system: System, belief: Belief) -> None:
        self.system, self._belief = system, belief

    @cached_property
    def _bearings(self) -> list[Bearing]:
        return [bearing(self.system, report.entry.step, report.observation) for report in self._belief.reports]

    def _judged(self, group: str) -> Iterator[tuple[Report, Finding]]:
        """A result that is neither plainly good nor just what this group would do is left out."""
        belief = self._belief
        its_fits = belief.mean_fits(belief.weight * belief.holding([group]) + 1e-300)
        for report, on, fit, healthy in zip(belief.reports, self._bearings, its_fits, belief.healthy_fits, strict=True):
            is_bad = bool(fit > _TELLING * healthy and fit > _GOOD / 2)
            if (is_bad or healthy > _GOOD) and self.may_count(report.observation, group):
                yield report, Finding(on, is_bad)

    def may_count(self, observation: Observation, group: str) -> bool:
        """We do not know what a generic circuit's blown fuse feeds, so a wire's lack of voltage then proves nothing."""
        needs_power = isinstance(observation, Volts | Light | Supply)
        return not (self._has_a_blown_fuse and needs_power and group.startswith("wire:"))

    @cached_property
    def _has_a_blown_fuse(self) -> bool:
        answers = [report.answer for report in self._belief.reports if isinstance(report.observation, Fuses)]
        return bool(self.system.family) and answers[-1:] == ["blown"]

    @cached_property
    def _has_blown_a_new_fuse(self) -> bool:
        since_a_renewal = dropwhile(lambda entry: not entry.renew, self._belief.entries)
        return any((Fuses(), "blown") in entry.results for entry in since_a_renewal)

    def findings(self, group: str) -> list[Finding]:
        return [finding for _, finding in self._judged(group)]

    def condemns(self, group: str) -> bool:
        """Where the reports fit no car with this fault, we have the wiring wrong: only the part by itself counts."""
        if self.system.family and group in self.system.fuses and self._has_blown_a_new_fuse:
            return False
        if not self._fits_the_wiring(group):
            return self.has_failed_alone(group)
        return strength(self.system, group, self.findings(group)) == PROVEN

    def _fits_the_wiring(self, group: str) -> bool:
        """A description is allowed one report that does not. A generic circuit gets none, nor a second fault's help."""
        belief, pool = self._belief, self._belief.pool
        cars = belief.holding([group]) & pool.is_modelled
        if self.system.family and group not in self.system.sensors:  # whose wiring is the same in any car
            return not self.misfits(group)
        return fewest_misfits(belief.fits[:, cars]) <= 1

    def misfits(self, group: str) -> list[Report]:
        """The reports that must fit, and do not, in the car with this fault alone that comes nearest."""
        belief, pool = self._belief, self._belief.pool
        cars = belief.holding([group]) & pool.is_modelled & pool.has_one_fault
        counted = [place for place in range(len(belief.reports)) if self._must_fit(place, group)]
        is_amiss = belief.fits[:, cars][counted] < MISFIT
        nearest = is_amiss[:, np.lexsort((-belief.weight[cars], is_amiss.sum(axis=0)))[:1]]
        return [belief.reports[place] for place, row in zip(counted, nearest, strict=True) if row.all()]

    def _must_fit(self, place: int, group: str) -> bool:
        """Unless it is of harmless damage or a scan of something else, or a second look has found otherwise."""
        reports = self._belief.reports
        report = reports[place]
        in_that_setup = (each for each in reports[place + 1 :] if each.entry.setup == report.entry.setup)
        again = (each for each in in_that_setup if each.observation == report.observation)
        may_be_harmless = report.observation.by_eye and not isinstance(report.observation, Fuses | BlownFuse)
        is_elsewhere = _points_about(self.system, group).isdisjoint(self._bearings[place].read_at)
        is_excused = may_be_harmless or (report.observation.tool == "scan-tool" and is_elsewhere)
        return not is_excused and all(map(report.agrees_with, again))

    def has_failed_alone(self, group: str) -> bool:
        failed = (report for report in self.own_bad_tests(group) if not self._is_of_several(report.observation))
        return any(report.observation.stands_alone(report.entry.setup) for report in failed)

    def _is_of_several(self, observation: Observation) -> bool:
        """That one of the fuses' holders has melted does not say which."""
        return isinstance(observation, Looks | Plug) and len(observation.units(self.system)) > 1

    def rests_on_a_call(self, group: str) -> bool:
        """Whether all that it has failed are tests that expect a call for the fans to reach it."""
        failed = (report.entry.setup for report in self.own_bad_tests(group))
        return all(setup.key != "off" and self._is_a_call(setup) for setup in failed)

    def _is_a_call(self, setup: Setup) -> bool:
        return setup.coolant != "cold" or self.system.senses_any(setup.remove)

    def own_bad_tests(self, group: str) -> list[Report]:
        return [report for report, finding in self._judged(group) if finding.is_bad and group in finding.bearing.tests]
