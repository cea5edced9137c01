"""A whole diagnosis in words: its verdict, what to do, its suspects and its next test."""

from fanwright.diagnosis.explain import grounds
from fanwright.diagnosis.likelihood import Report
from fanwright.diagnosis.result import LISTED, Diagnosis
from fanwright.render.blocks import Block, Paragraph, Table, section, sentence
from fanwright.render.diagnosis.circuit import circuit_blocks
from fanwright.render.diagnosis.ending import ending_blocks
from fanwright.render.diagnosis.next_test import next_blocks, tidying_blocks
from fanwright.render.diagnosis.outcomes import percent
from fanwright.render.diagnosis.repair_card import hazards_of_the_work
from fanwright.render.diagnosis.verdict import check_blocks, verdict_blocks
from fanwright.system.wording import group_label

_MOST = 8
_ESTIMATES = "Chances rest on estimated failure rates, and allow for a report being mistaken."
_SUSPECTS_TITLES = {"no-match": "The nearest misses, which are not to be trusted", "normal": "What else it could be"}


def diagnosis_blocks(diagnosis: Diagnosis) -> list[Block]:
    hazards = (Paragraph(each.value, "warning") for each in hazards_of_the_work(diagnosis))
    action = [*tidying_blocks(diagnosis), *hazards, *ending_blocks(diagnosis)]
    checks = check_blocks(diagnosis) if diagnosis.is_proven else []
    return [*verdict_blocks(diagnosis, action), *checks, *grounds_blocks(diagnosis), *next_blocks(diagnosis)]


def grounds_blocks(diagnosis: Diagnosis) -> list[Block]:
    return [*circuit_blocks(diagnosis, in_full=diagnosis.next is None), *suspect_blocks(diagnosis)]


def suspect_blocks(diagnosis: Diagnosis) -> list[Block]:
    """By what to repair. While a repair is checked, or once it is confirmed, there are none."""
    check = diagnosis.repair_check
    if diagnosis.is_out_of_scope or not diagnosis.belief.reports or (check and (check.due or diagnosis.is_repaired)):
        return []
    suspects = [(group, chance) for group, chance in diagnosis.belief.ranking.items() if chance >= LISTED]
    rows = []
    for group, chance in suspects[:_MOST]:
        rows.append((percent(chance), _suspect_words(diagnosis, group), _evidence_words(diagnosis, group)))
    note = _ESTIMATES
    if rest := suspects[_MOST:]:
        note = f"{len(rest)} more {'share' if rest[1:] else 'has'} {percent(sum(chance for _, chance in rest))}. {note}"
    title = _SUSPECTS_TITLES.get(diagnosis.verdict, "Suspects")
    return section(title, Table(("Chance", "What to repair", "Evidence"), rows), Paragraph(note, "quiet"))


def _suspect_words(diagnosis: Diagnosis, group: str | None) -> str:
    if group is None:
        return "Nothing: it is healthy"
    ways = grounds.how_it_fails(diagnosis, group)
    return group_label(diagnosis.case.system_with(group), group) + (f"\n{sentence(ways)}" if ways else "")


def _evidence_words(diagnosis: Diagnosis, group: str | None) -> str:
    def told(report: Report) -> str:
        numbers = [f" (#{n})" for n, entry in enumerate(diagnosis.case.seen, 1) if entry is report.entry]
        return report.observation.result_words(diagnosis.case.system_for(report.entry), report.answer) + "".join(
            numbers[:1]
        )

    evidence = grounds.evidence(diagnosis, group)
    lines = [f"For: {told(report)}" for report in evidence.speaks_for[:2]]
    lines += [f"Against: {told(report)}" for report in evidence.against[:2]]
    return "\n".join(lines) or "Nothing tells either way"
