"""The report for a workshop or a parts counter. However long the case, it is cut to fit one page."""

from collections.abc import Iterator, Sequence
from datetime import date
from textwrap import shorten

from fanwright.case.entry import Entry
from fanwright.case.file import Case
from fanwright.diagnosis.decision import Do
from fanwright.diagnosis.result import Diagnosis
from fanwright.render.blocks import Block, Items, Paragraph, section, sentence
from fanwright.render.diagnosis.ending import request_blocks
from fanwright.render.diagnosis.outcomes import percent
from fanwright.render.diagnosis.repair_card import figures, job_title
from fanwright.render.diagnosis.verdict import headline
from fanwright.render.setups import results, setup_words
from fanwright.text import listed

_MOST_SAID, _LONGEST_LINE = 450, 220  # letters
_LINE, _LINES_TESTED, _LINES_SKIPPED = 100, 20, 3  # letters in a printed line, and how many of those each list has
_LIMITS = "The owner did these tests, guided by Fanwright. Its chances, prices and times are estimates."
_NO_DIAGRAM = "It had no wiring diagram for this car, so the fans and relays are as the owner numbered them."


def report_blocks(diagnosis: Diagnosis) -> list[Block]:
    case = diagnosis.case
    told, tested = ([_line(case, each) for each in case.seen if each.recalled is was] for was in (True, False))
    replaced = (case.group_words(name) if name in case.new_parts else f"a {name}" for name in case.replaced)
    told += [f"Already replaced: {listed(replaced)}."] * bool(case.replaced)
    said = case.said and f'"{case.said}"'
    tools = listed(sorted(case.tools)).replace("-", " ") or "none"
    return [
        Paragraph(f"{date.today():%d %B %Y}. Tools: {tools}.".lstrip("0"), "quiet"),
        headline(diagnosis),
        *([Paragraph(diagnosis.driving.terms)] if diagnosis.driving.terms else []),
        *section("What is asked for", *_asked_for(diagnosis)),
        *section(
            "In the owner's words", *(Paragraph(_cut(each, _MOST_SAID)) for each in (said, " ".join(told)) if each)
        ),
        *section("What was tested", Items(_fitted(tested, _LINES_TESTED))),
        *section("What was skipped", Items(_fitted([_skipped(case, step) for step in case.skipped], _LINES_SKIPPED))),
        Paragraph(f"{_LIMITS} {_NO_DIAGRAM * case.is_of_any_car}".strip(), "quiet"),
    ]


def _asked_for(diagnosis: Diagnosis) -> Iterator[Block]:
    do, fix = diagnosis.action.do, diagnosis.action.fix
    if do is Do.NOTHING:
        yield Paragraph("Nothing, unless the trouble goes on. If it does:")
    if fix:
        odds = "" if diagnosis.is_proven else f" This is not proven: its chance is {percent(min(fix.chance, 0.99))}."
        yield Paragraph(f"{job_title(diagnosis, fix)}.{odds} {figures(fix.job)}")
        yield from [Paragraph(f"At the parts counter: {fix.job.ask_for}.")] * bool(fix.job.ask_for)
    else:
        yield from request_blocks(diagnosis)


def _line(case: Case, entry: Entry) -> str:
    system = case.system_for(entry)
    found = "; ".join(results(system, entry))
    has_a_setup = entry.is_done_to_the_car or entry.renew
    setup = setup_words(system, entry, case.group_words) if has_a_setup else ""
    return sentence(": ".join(filter(None, (setup, found))))


def _skipped(case: Case, step: Entry) -> str:
    system = case.system_for(step)
    subjects = listed(each.subject(system) for each in step.observations)
    return sentence(f"{setup_words(system, step)}: {subjects}" if step.is_done_to_the_car else subjects)


def _cut(text: str, letters: int) -> str:
    return shorten(text, letters, placeholder=" ...")


def _fitted(lines: Sequence[str], room: int) -> list[str]:
    """Keep the latest that there is room for."""
    kept: list[str] = []
    for line in (_cut(line, _LONGEST_LINE) for line in reversed(lines)):
        if (room := room - 1 - len(line) // _LINE) < 0:
            return [f"{len(lines) - len(kept)} earlier ones are in the owner's case file.", *kept]
        kept.insert(0, line)
    return kept
