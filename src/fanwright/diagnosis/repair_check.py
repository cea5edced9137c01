"""Whether a repair has worked."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from fanwright.case.entry import Entry
from fanwright.case.file import Case
from fanwright.diagnosis.belief import Belief
from fanwright.diagnosis.offers import Offers
from fanwright.diagnosis.proof import bearing
from fanwright.diagnosis.tables.hand_tests import LEVEL
from fanwright.diagnosis.tables.menu import Menu
from fanwright.diagnosis.tables.repair_tests import repair_checks
from fanwright.diagnosis.tables.sound_car import bad_results
from fanwright.observations.cooling import Level
from fanwright.observations.inspection import Tap
from fanwright.observations.instruments import Volts
from fanwright.observations.observation import Observation
from fanwright.observations.senses import Fans
from fanwright.system.outside_faults import UNPLUGGED, outside_faults
from fanwright.vehicle.setup import Setup

_PASSES = 0.3  # the fit of a check's result to a healthy car
NORMAL = 0.5  # the least chance of a healthy car that is called so
_HEALTHY_DESPITE_A_CHECK = 0.9  # which is more than before any check


class Status(StrEnum):
    CHECKING = "checking"
    CONFIRMED = "confirmed"
    STILL_FAULTY = "still-faulty"
    UNPROVEN = "unproven"  # a check was left out, or its result is in doubt


@dataclass(frozen=True)
class RepairCheck:
    status: Status
    count: int
    to_do: list[Entry]
    left_out: list[Entry]
    stays_still: bool  # every fan, however far the engine was warmed

    @property
    def due(self) -> list[Entry]:
        """Once a check has failed, the search for the fault comes first."""
        return self.to_do if self.status is Status.CHECKING else []

    @property
    def done(self) -> int:
        return self.count - len(self.to_do) - len(self.left_out)


def repair_check(case: Case, offers: Offers) -> RepairCheck | None:
    if case.last_repair is None:
        return None
    since, belief = case.seen[case.last_repair :], offers.belief
    steps = checks_after(offers.menu, since[0].repaired, replace(case, seen=case.seen[: case.last_repair]))
    steps = [step for step in steps if not offers.lacks_the_ac_for(step)]
    answered = _looks_in(since)
    undone = [step for step in steps if not _looks_in([step]) <= answered]
    to_do = [step for step in undone if not _was_skipped(step, case, offers)]
    if not any(map(offers.safety.allows, to_do)):  # until then, the safe ones may yet clear the others
        to_do = []
    left_out = [step for step in undone if step not in to_do]
    fits = zip(belief.reports, belief.healthy_fits, strict=True)
    has_failed = any(
        fit < _PASSES for report, fit in fits if report.entry in since and _looks_in([report.entry]) <= _looks_in(steps)
    )
    stays_still = has_failed and _no_fan_starts_by_heat(since)
    has_gaps = bool(left_out) or not steps or stays_still
    status = _status(belief, has_failed or not belief.fits_a_healthy_car, bool(to_do), has_gaps)
    return RepairCheck(status, len(steps), to_do, left_out, stays_still)


def _looks_in(entries: Iterable[Entry]) -> set[tuple[Setup, Observation]]:
    return {(entry.setup, observation) for entry in entries for observation in entry.observations}


def _was_skipped(check: Entry, case: Case, offers: Offers) -> bool:
    """Say whether any of it was. To skip a warm-up is no reason not to look while cold."""
    if _looks_in([check]) & _looks_in(case.skipped):
        return True
    return check.setup.coolant != "cold" and offers.was_skipped(check)


def checks_after(menu: Menu, repaired: Collection[str], before: Case) -> list[Entry]:
    """The fans, a test that showed the fault, and the own tests of a cause outside the circuit: the cold ones first."""
    was_low = any(result == (Level(), "low") for entry in before.seen for result in entry.results)
    was_a_wire = any(
        group.startswith("wire:") for group in repaired
    )  # whose mending can leave a loss that no ear hears
    checks = [*[LEVEL] * was_low, *(step for step in repair_checks(menu) if was_a_wire or not step.observes(Volts))]
    failed = list(_failed_in_the_car(menu, repaired, before))
    if failed and set(failed).isdisjoint(checks):
        checks.append(min(failed, key=lambda step: menu.minutes(None)[menu.place[step]]))
    outside = {fault.group for fault in outside_faults(menu.system) if fault.mode is not UNPLUGGED}
    outside &= set(repaired).difference(menu.system.units)
    for step in menu.steps if outside else ():
        if any(outside & bearing(menu.system, step, each).tests for each in step.observations) and not step.observes(
            Tap
        ):
            checks.append(step)
    return sorted(dict.fromkeys(checks), key=lambda check: (check.setup.temperature(menu.system), check.setup.remove))


def _failed_in_the_car(menu: Menu, repaired: Collection[str], case: Case) -> Iterator[Entry]:
    """The tests which showed that something was wrong, and which would go through the repaired part again."""
    for entry in case.seen[case.last_repair or 0 :]:
        setup = entry.setup
        if setup.jumper or setup.swap or entry.renew or entry.clear_codes or not set(repaired).isdisjoint(setup.remove):
            continue
        for bad in bad_results(menu.circuit, entry.only(lambda each: each.in_a_setup), case.thermometer):
            looks = tuple(seen for seen in entry.observations if isinstance(seen, Fans))
            step = Entry(setup, looks if bad in looks else (bad,))
            if step in menu.place and not bad.by_eye:
                yield step


def _no_fan_starts_by_heat(entries: Sequence[Entry]) -> bool:
    warm_ups = (entry for entry in entries if entry.setup.coolant != "cold")
    heard = {answer for entry in warm_ups for seen, answer in entry.results if isinstance(seen, Fans)}
    return heard == {"off"}


def _status(belief: Belief, has_failed: bool, has_more: bool, has_gaps: bool) -> Status:
    if has_failed and belief.healthy < NORMAL:
        return Status.STILL_FAULTY
    if has_more:
        return Status.CHECKING
    least = _HEALTHY_DESPITE_A_CHECK if has_failed else NORMAL
    return Status.CONFIRMED if belief.healthy >= least and not has_gaps else Status.UNPROVEN
