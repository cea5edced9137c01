"""The report for a workshop or a parts counter. However long the case, it is cut to fit one page."""

from collections.abc import Iterator, Sequence
from datetime import date
from textwrap import shorten

from fanwright.case.entry import Entry
from fanwright.case.file import Case
from fanwright.diagnosis.decision import Do
from fanwright.diagnosis.result import Diagnosis
from fanwright.observations.trying import Tried
from fanwright.render.blocks import Block, Items, Paragraph, section, sentence
from fanwright.render.diagnosis.ending import request_blocks
from fanwright.render.diagnosis.outcomes import percent
from fanwright.render.diagnosis.repair_card import figures, job_title
from fanwright.render.diagnosis.verdict import headline
from fanwright.render.setups import results, setup_words
from fanwright.text import listed

_MOST_SAID, _LONGEST_LINE = 450, 220  # letters
_LINE, _LINES_TESTED, _LINES_SKIPPED = 100, 24, 3  # letters in a printed line, and how many of those each list has
_LIMITS = "The owner did these tests with Fanwright, cold unless it says so. Its chances and prices are estimates."
_NO_DIAGRAM = "It had no wiring diagram for this car, so the fans and relays are as the owner numbered them."


def report_blocks(diagnosis: Diagnosis) -> list[Block]:
    case = diagnosis.case
    told = [_line(case, entry) for entry in case.seen if entry.recalled]
    tested = [(_line(case, entry), _how_usual(diagnosis, entry)) for entry in case.seen if not entry.recalled]
    skipped = [(_skipped(case, step), 0.0) for step in case.skipped]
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
        *section("What was skipped", Items(_fitted(skipped, _LINES_SKIPPED))),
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
    return sentence(": ".join(filter(None, (setup.replace(", coolant cold", ""), found))))


def _skipped(case: Case, step: Entry) -> str:
    system = case.system_for(step)
    subjects = listed(each.subject(system) for each in step.observations)
    return sentence(f"{setup_words(system, step)}: {subjects}" if step.is_done_to_the_car else subjects)


def _cut(text: str, letters: int) -> str:
    return shorten(text, letters, placeholder=" ...")


def _how_usual(diagnosis: Diagnosis, entry: Entry) -> float:
    """In a sound car. Work that was done on it is what a workshop most needs to know."""
    if entry.repaired or entry.observes(Tried):
        return 0.0
    fits = zip(diagnosis.belief.reports, diagnosis.belief.healthy_fits, strict=True)
    return min((float(fit) for report, fit in fits if report.entry == entry), default=1.0)


def _fitted(lines: Sequence[tuple[str, float]], room: int) -> list[str]:
    """Keep, in their order, as many as there is room for: those with the least figure first."""
    by_line = {_cut(line, _LONGEST_LINE): figure for line, figure in lines}
    sizes = ((line, 1 + len(line) // _LINE) for line in sorted(by_line, key=by_line.__getitem__))
    kept = {line for line, size in sizes if (room := room - size) >= 0}
    rest = [f"{len(by_line) - len(kept)} more are in the owner's case file."] * (len(kept) < len(by_line))
    return [*(line for line in by_line if line in kept), *rest]
