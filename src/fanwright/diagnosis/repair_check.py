"""Whether a repair has worked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from fanwright.case.entry import Entry
from fanwright.case.file import Case
from fanwright.diagnosis.belief import Belief
from fanwright.diagnosis.planning.menu import Menu
from fanwright.diagnosis.planning.repair import checks_after
from fanwright.observations.senses import Fans

_PASSES = 0.3  # the fit of a check's result to a healthy car
NORMAL = 0.5  # the least chance of a healthy car that is called so
_HEALTHY_DESPITE_A_CHECK = 0.95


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


def repair_check(case: Case, belief: Belief, menu: Menu) -> RepairCheck | None:
    if case.last_repair is None:
        return None
    since = case.seen[case.last_repair :]
    steps = checks_after(menu, since[0].repaired, replace(case, seen=case.seen[: case.last_repair]))
    undone = [step for step in steps if step not in {entry.step for entry in since}]
    is_refused = menu.like(case.skipped) & menu.is_a_warm_up  # to skip a warm-up is no reason not to look while cold
    left_out = [step for step in undone if step in case.skipped or is_refused[menu.place[step]]]
    to_do = [step for step in undone if step not in left_out]
    fits = zip(belief.reports, belief.healthy_fits, strict=True)
    has_failed = any(fit < _PASSES for report, fit in fits if report.entry in since and report.entry.step in steps)
    stays_still = has_failed and _no_fan_starts_by_heat(since)
    has_gaps = bool(left_out) or not steps or stays_still
    status = _status(belief, has_failed or not belief.fits_a_healthy_car, bool(to_do), has_gaps)
    return RepairCheck(status, len(steps), to_do, left_out, stays_still)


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
