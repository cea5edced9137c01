"""The verdict in words: one headline, one figure, and one piece of advice."""

from collections.abc import Iterator, Sequence

from fanwright.diagnosis.decision import Do
from fanwright.diagnosis.explain import grounds
from fanwright.diagnosis.explain.cautions import cautions
from fanwright.diagnosis.proof import SURE
from fanwright.diagnosis.repair_check import RepairCheck, Status, checks_after
from fanwright.diagnosis.result import Diagnosis
from fanwright.diagnosis.weighing import unexplained_overheat
from fanwright.generic.ranges import ranges_for
from fanwright.generic.vehicle_list import disputed_descriptions
from fanwright.observations.complaint import SOMETIMES
from fanwright.overheating import Drive
from fanwright.render.blocks import Block, Items, Paragraph, Table, section, sentence
from fanwright.render.diagnosis.next_test import sound_result
from fanwright.render.diagnosis.out_of_scope import out_of_scope_blocks
from fanwright.render.diagnosis.outcomes import percent
from fanwright.render.ranges import range_lines
from fanwright.render.setups import setup_words
from fanwright.system.model import System
from fanwright.text import listed

_WORTH_SAYING, WORTH_A_RANGE = 0.05, 0.35  # the chance of a healthy car
_MOST_LIKELY = 0.5


def verdict_blocks(diagnosis: Diagnosis, before_the_details: Sequence[Block] = ()) -> list[Block]:
    first, *details = _told(diagnosis)
    return [first, *warning_blocks(diagnosis), *before_the_details, *details]


def headline(diagnosis: Diagnosis) -> Block:
    return _told(diagnosis)[0]


def warning_blocks(diagnosis: Diagnosis) -> list[Paragraph]:
    """What to know before any repair, and whether to drive."""
    drive, terms = diagnosis.driving
    advice = [Paragraph(terms, "plain" if drive is Drive.YES else "warning")] if terms else []
    return [*(Paragraph(sentence(caution), "warning") for caution in cautions(diagnosis)), *advice]


def is_news(diagnosis: Diagnosis) -> bool:
    """Whoever comes with a car that may well be sound should hear that before they are given a test."""
    case = diagnosis.case
    may_be_sound = not diagnosis.belief.reports or diagnosis.chance_healthy >= WORTH_A_RANGE
    return may_be_sound and not case.skipped and all(entry.recalled for entry in case.seen)


def _told(diagnosis: Diagnosis) -> list[Block]:
    if diagnosis.is_out_of_scope:
        return out_of_scope_blocks(diagnosis.case)
    tellers = {"normal": _normal, "fault": _fault, "undecided": _undecided, "no-match": _no_match}
    return tellers[diagnosis.verdict](diagnosis)


def _normal(diagnosis: Diagnosis) -> list[Block]:
    if check := diagnosis.repair_check:
        return _confirmed(diagnosis, check)
    normal = "Normal so far" if diagnosis.next else "Normal"
    words = f"{normal}: a healthy car would do this ({percent(diagnosis.chance_healthy)} that nothing is wrong)."
    unchecked = [sentence(line) for line in grounds.unchecked(diagnosis)]
    return [
        Paragraph(f"{words} Buy nothing.", "good"),
        *_thresholds(diagnosis),
        *section("Not checked", Items(unchecked)),
    ]


def _thresholds(diagnosis: Diagnosis) -> list[Block]:
    if diagnosis.system.family:
        lines = range_lines(ranges_for(diagnosis.case.car_as_seen, diagnosis.circuits.descriptions))
    else:
        lines = grounds.thresholds(diagnosis.system)
    return [
        *section("What a healthy car does", Items([sentence(line) for line in lines])),
        *_disputes(diagnosis.system),
    ]


def _disputes(system: System) -> Iterator[Block]:
    """An owner who has read the manual may take a sound car for a faulty one."""
    for manual, why in disputed_descriptions(system).items():
        figures = [sentence(f"it says that {line}") for line in grounds.stage_thresholds(manual, ["coolant"])]
        yield from section("Where its manual disagrees", Items(figures), Paragraph(why))


def _confirmed(diagnosis: Diagnosis, check: RepairCheck) -> list[Block]:
    blocks: list[Block] = [
        Paragraph(f"Repair confirmed: all {check.count} checks are done, and the fans work.", "good")
    ]
    if any(answer == SOMETIMES for entry in diagnosis.case.seen for answer in entry.answers):
        blocks.append(Paragraph("The fault came and went, so watch the gauge for a few weeks all the same.", "warning"))
    return [*blocks, Paragraph("A second, slighter fault can pass these checks. If trouble returns, say so.", "quiet")]


def _fault(diagnosis: Diagnosis) -> list[Block]:
    found = _named(diagnosis)
    if diagnosis.also_named:
        found += f" And another: {listed(diagnosis.case.group_words(group) for group in diagnosis.also_named)}."
    return [Paragraph(f"{_still_faulty(diagnosis)}Fault found, at least {SURE * 100:g} % sure: {found}", "error")]


def check_blocks(diagnosis: Diagnosis) -> list[Block]:
    """For someone who will not go on with the dialogue."""
    system, rows = diagnosis.system, []
    for number, check in enumerate(checks_after(diagnosis.menu, diagnosis.repair.repaired, diagnosis.case), 1):
        looks = listed(observation.subject(system) for observation in check.observations)
        lines = (f"{setup_words(system, check)}: {looks}", sound_result(diagnosis, check))
        rows.append((str(number), "\n".join(filter(None, lines))))
    then = "One fault can hide another. When it is repaired, go on with this case and say so."
    return section("The checks that will prove the repair", Table(("#", "Check"), rows), Paragraph(then, "quiet"))


def _named(diagnosis: Diagnosis) -> str:
    named, fix = diagnosis.named, diagnosis.action.fix
    if fix and fix.damage and fix.job.name == "wire":
        return f"{fix.damage.subject(diagnosis.system)}, with the terminals in it."
    if len(named) > 1:
        return ", or ".join(diagnosis.case.group_words(group) for group in named) + "."
    how = grounds.how_it_fails(diagnosis, named[0])
    return f"{diagnosis.case.group_words(named[0])}. {sentence(how) if how else ''}".strip()


def _still_faulty(diagnosis: Diagnosis) -> str:
    check = diagnosis.repair_check
    return "Still faulty. " if check and check.status is Status.STILL_FAULTY else ""


def _undecided(diagnosis: Diagnosis) -> list[Block]:
    if of_a_repair := _where_a_repair_stands(diagnosis):
        return [Paragraph(of_a_repair, "warning")]
    is_testing = diagnosis.action.do is Do.TEST
    sentences = [_still_faulty(diagnosis) + ("Undecided: buy nothing yet." if is_testing else "No fault is proven.")]
    details: list[Block] = []
    if diagnosis.is_unsteady:
        sentences.append("The fault comes and goes, so a test that passes clears nothing.")
        details += section("When it next fails", Items(list(grounds.when_it_next_fails(diagnosis.case)), numbered=True))
    elif _a_healthy_car_may(diagnosis):
        sentences.append(f"A healthy car can do this too ({percent(diagnosis.chance_healthy)} that nothing is wrong).")
        if not diagnosis.system.family or diagnosis.chance_healthy >= WORTH_A_RANGE:
            details += _thresholds(diagnosis)
        if diagnosis.chance_healthy >= _MOST_LIKELY and diagnosis.has_a_complaint and diagnosis.clearing.unmet:
            sentences.append(f"We have yet to see {listed(need.words for need in diagnosis.clearing.unmet)}.")
    elif not diagnosis.belief.reports:
        details += _thresholds(diagnosis)
    return [Paragraph(" ".join(sentences), "warning"), *details]


def _where_a_repair_stands(diagnosis: Diagnosis) -> str:
    check = diagnosis.repair_check
    if diagnosis.is_repaired:
        return "The repair has passed its checks, but the car is not cleared yet."
    is_unproven = check and check.status is not Status.STILL_FAULTY and not unexplained_overheat(diagnosis.case)
    return _not_proven(diagnosis, check) if check and is_unproven else ""


def _a_healthy_car_may(diagnosis: Diagnosis) -> bool:
    belief = diagnosis.belief
    is_plausible = belief.fits_a_healthy_car and belief.healthy >= _WORTH_SAYING
    is_in_danger = any(each.danger(answer) for each, answer in belief.latest.items())
    return bool(belief.reports) and is_plausible and not (is_in_danger or unexplained_overheat(diagnosis.case))


def _not_proven(diagnosis: Diagnosis, check: RepairCheck) -> str:
    if check.status is Status.CHECKING:
        return f"The repair is not proven yet: {check.done} of {check.count} checks done."
    if check.stays_still:
        return (
            "The repair is not proven: no fan has started by the engine's own heat. The gauge may read a little high."
        )
    if not check.left_out:
        return "The repair is not proven: a check did not come out as it should, though a sound car can do that."
    left_out = "; ".join(setup_words(diagnosis.system, step) for step in check.left_out)
    return f"The repair is not proven: {check.done} of {check.count} checks done. Left out: {left_out}."


def _no_match(diagnosis: Diagnosis) -> list[Block]:
    words = "No match: neither a healthy car nor one or two of the faults that we know would do all this."
    return [
        Paragraph(f"{_still_faulty(diagnosis)}{words}", "error"),
        *section("What we cannot test", Items(grounds.BEYOND_US)),
    ]
