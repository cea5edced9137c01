"""The one action that is due: a test, a cheap try, a repair, nothing, or a workshop. Expected cost decides."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from fanwright.arrays import entropy
from fanwright.diagnosis.endings import FAIR_ODDS
from fanwright.diagnosis.findings import Findings
from fanwright.diagnosis.fixes import Fix
from fanwright.diagnosis.next_step import Due, Reason
from fanwright.diagnosis.prices import time_usd
from fanwright.overheating import Drive
from fanwright.parts.kind import CauseKind

_PLAINLY = 0.9  # the chance that one job mends a proven fault, for it to be called the repair
_TOO_DEAR = 0.2  # of what is at stake, past which a test is not worth its cost


class Do(StrEnum):
    TEST = "test"
    TRY = "try"
    REPAIR = "repair"
    NOTHING = "nothing"
    WORKSHOP = "workshop"


@dataclass(frozen=True)
class Action:
    do: Do
    fix: Fix | None = None  # to try or to repair


def decide(found: Findings, due: Due | None) -> Action:
    """`due` is the best step, if any is worth doing."""
    if found.case.is_out_of_scope:
        return Action(Do.WORKSHOP)
    if found.verdict == "fault":
        return _for_what_is_proven(found)
    may_be_left = found.endings.is_best_left and found.driving.drive is not Drive.NO
    if (found.verdict == "normal" and not due) or (due and may_be_left and _is_not_worth_it(found, due)):
        return Action(Do.NOTHING)
    fix = found.endings.first_try if found.verdict != "normal" else None
    if due and (not fix or _is_better_tested(found, fix, due)):
        return Action(Do.TEST)
    if fix := fix or next(filter(found.fixes.may_try, found.fixes.of_damage), None):
        return Action(Do.REPAIR if fix.damage else Do.TRY, fix)
    return Action(Do.NOTHING if may_be_left else Do.WORKSHOP)


def _is_not_worth_it(found: Findings, due: Due) -> bool:
    """On a car that is so likely to be healthy that the few tests which may be left would cost all that is at stake."""
    return due.reason is Reason.INFORMATION and _usd_to_learn(found, 0) > _TOO_DEAR * found.endings.giving_up_usd


def _for_what_is_proven(found: Findings) -> Action:
    """A verdict may name a wire or the computer behind it, say. Then the cheaper is tried first."""
    fixes, named = found.fixes, found.fixes.of(found.named)
    likeliest = next((fix for fix in fixes.of_damage if set(found.named) <= set(fix.groups)), named[0])
    is_plain = likeliest.chance >= _PLAINLY * sum(fix.chance for fix in named)
    is_in_doubt = fixes.was_done(likeliest) and not found.proof.has_failed_alone(likeliest.groups[0])
    if is_plain and not is_in_doubt and likeliest.job.cause is not CauseKind.COMPUTER:  # dear, and seldom at fault
        return Action(Do.REPAIR, likeliest)
    fix = found.endings.first_try
    return Action(Do.TRY, fix) if fix else Action(Do.WORKSHOP)


def _is_better_tested(found: Findings, fix: Fix, due: Due) -> bool:
    """A try is a test too. It goes first if it risks less than the tests would cost that tell as much."""
    if not due.reason.may_wait or any(found.sights.needed_to_find(fix.groups)):
        return True
    if due.step in found.menu.place and not found.planner.may_change_the_action(due.step):
        return False
    if not fix.job.is_cheap or fix.chance < FAIR_ODDS:
        return True
    bits = float(entropy(np.array([*[fix.chance / len(fix.groups)] * len(fix.groups), 1 - fix.chance])))
    return _usd_to_learn(found, bits) < (1 - fix.chance) * found.fixes.waste_usd(fix)


def _usd_to_learn(found: Findings, bits: float) -> float:
    return time_usd(found.planner.minutes_to_learn(bits))
