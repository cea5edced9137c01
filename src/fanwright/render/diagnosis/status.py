"""Where a case stands, in the few words that stay in sight on a phone."""

from typing import NamedTuple

from fanwright.diagnosis.decision import Do
from fanwright.diagnosis.repair_check import Status
from fanwright.diagnosis.result import Diagnosis
from fanwright.overheating import Drive
from fanwright.render.blocks import Tone
from fanwright.render.diagnosis.outcomes import percent


class Label(NamedTuple):
    words: str
    tone: Tone


class Headway(NamedTuple):
    words: str
    share: float


DRIVING = {
    Drive.YES: Label("OK to drive", "good"),
    Drive.WITH_CARE: Label("Drive with care", "warning"),
    Drive.NO: Label("Do not drive", "error"),
    Drive.UNKNOWN: Label("Driving: not known", "plain"),
}


def verdict_label(diagnosis: Diagnosis) -> Label:
    check, is_testing = diagnosis.repair_check, diagnosis.action.do is Do.TEST
    if diagnosis.is_out_of_scope:
        return Label(
            "No engine to cool" if diagnosis.case.car_as_seen.is_electric else "Not an electric fan", "warning"
        )
    if diagnosis.verdict == "fault":
        return Label("Fault found", "error")
    if diagnosis.action.do is Do.WORKSHOP:
        return Label("For a workshop", "warning")
    if diagnosis.action.fix:
        return Label("Worth a try" if diagnosis.action.do is Do.TRY else "Damage to mend", "warning")
    if diagnosis.verdict == "no-match":
        return Label("No match: buy nothing", "error")
    if diagnosis.verdict == "normal":
        return Label("Repair confirmed" if check else "Normal so far" if diagnosis.next else "Normal", "good")
    if diagnosis.is_repaired:
        return Label("Repaired, but not cleared", "warning")
    if check and check.status is not Status.STILL_FAULTY:
        return Label("Repair not proven yet", "warning")
    return Label("Undecided: buy nothing" if is_testing else "No fault found", "warning")


def headway(diagnosis: Diagnosis) -> Headway:
    """Nobody knows how many tests are left, so this tells how far the likeliest answer has come. It can fall back."""
    check = diagnosis.repair_check
    if diagnosis.action.do is not Do.TEST:
        return Headway("No more tests for now", 1.0)
    if check and check.due:
        return Headway(f"{check.done} of {check.count} checks of the repair done", check.done / check.count)
    done = sum(bool(entry.observations) and not entry.recalled for entry in diagnosis.case.seen)
    chance = max(diagnosis.belief.ranking.values())
    return Headway(f"Step {done + 1}. The likeliest answer stands at {percent(chance)}", round(chance, 3))
