"""A design's findings and failure table: as blocks, and as CSV."""

import csv
import re
from collections.abc import Iterable, Iterator
from io import StringIO

from fanwright.diagnosis.explain.grounds import fault_words
from fanwright.garage.runs import is_to_be_cut
from fanwright.garage.specifications import specification
from fanwright.render.blocks import Block, Heading, Paragraph, Table, section
from fanwright.render.description import wire_table
from fanwright.review.check import Review
from fanwright.review.failures import AS_DESIGNED, Failure
from fanwright.review.finding import Finding
from fanwright.system.faults import Fault
from fanwright.system.model import System
from fanwright.system.wording import group_label, the

_ABOUT = (
    "Faults in one set do the same things, so only a measurement tells them apart. "
    "Corrosion, wear and sensor errors are taken at a middling size."
)
_OF_A_BOARD = (
    " The faults of the board's inputs are for this table only, and cannot be put into a state or a simulation."
)


def finding_blocks(review: Review) -> list[Block]:
    errors = sum(finding.severity == "error" for finding in review.findings)
    summary = f"Errors: {errors}. Warnings: {len(review.findings) - errors}. Distinct states solved: {review.states}."
    unsized = sum(not run.gauge for wire, run in review.system.runs if is_to_be_cut(review.system, wire, run))
    caveat = f" Runs of wire that state no gauge, and so are not checked: {unsized}. The garage sheet sizes them."
    typical = Paragraph(f"Figures that the description leaves out are typical ones.{caveat * bool(unsized)}", "quiet")
    return [Paragraph(summary, "plain" if errors else "good"), *numbered_findings(review.findings), typical]


def numbered_findings(findings: Iterable[Finding]) -> Iterator[Block]:
    for number, finding in enumerate(findings, 1):
        text = f"{number}. {finding.severity.capitalize()}: {finding.message}"
        yield Paragraph(text, "error" if finding.severity == "error" else "warning")


def failure_blocks(review: Review, in_words: bool = False) -> list[Block]:
    """Faults and parts go by the names that commands take or, `in_words`, by their labels."""
    sets: dict[int, list[Failure]] = {}
    for failure in review.failures:
        sets.setdefault(failure.look_alikes, []).append(failure)
    rows = []
    for number, alike in sorted(sets.items(), key=lambda item: not item[1][0].no_fan_when_hot):
        first, faults = alike[0], [failure.fault for failure in alike]
        names = ", ".join(fault.name for fault in faults)
        effects = "\n".join(f"{stage}: {effect}" for stage, effect in first.effects.items() if effect != AS_DESIGNED)
        if in_words:
            names, effects = _by_repair(review.system, faults), _with_labels(review.system, effects)
        when_hot = "NO FAN" if first.no_fan_when_hot else "a fan runs"
        rows.append((str(number), names, effects or "none", ", ".join(first.codes) or "none", when_hot))
    table = Table(("Set", "Faults", "Effect at each stage", "Code", "Hot engine"), rows)
    at_the_board = any(_is_at_the_board(failure.fault) for failure in review.failures)
    about = Paragraph(_ABOUT + (_OF_A_BOARD if at_the_board else ""), "quiet")
    return section("Failure table", table, about) if rows else []


def _is_at_the_board(fault: Fault) -> bool:
    return fault.name.startswith("board.")


def _by_repair(system: System, faults: list[Fault]) -> str:
    """A line for each part or wire."""
    ways: dict[str, list[str]] = {}
    for fault in (fault for fault in faults if not _is_at_the_board(fault)):
        ways.setdefault(group_label(system, fault.group), []).append(fault_words(system, fault))
    lines = [f"{label}: {'; '.join(each)}" for label, each in ways.items()]
    return "\n".join([*lines, *(fault.sentence for fault in faults if _is_at_the_board(fault))])


def _with_labels(system: System, effects: str) -> str:
    """Each effect starts with the name of its fan or fuse."""
    named = rf"(?<=[:,] )({'|'.join(map(re.escape, (*system.fans, *system.fuses)))})(?= )"
    return re.sub(named, lambda name: the(system.label(name[0])), effects)


def review_blocks(review: Review) -> list[Block]:
    return [Heading(review.system.name), *finding_blocks(review), *failure_blocks(review)]


def parts_table(system: System) -> Table:
    parts = (part for part in system.parts.values() if not part.is_pin)
    rows = [(part.name, part.label, part.kind.name, specification(part), part.whereabouts) for part in parts]
    return Table(("Part", "Label", "Kind", "Specification", "Where"), rows)


def list_blocks(system: System) -> list[Block]:
    return [*section("Parts", parts_table(system)), *section("Wires", wire_table(system))]


def review_csv(review: Review) -> str:
    """The failure table, then the parts and the wires, with an empty row between them."""
    stages = list(review.failures[0].effects) if review.failures else []
    rows = [
        (
            f.fault.name,
            f.fault.sentence,
            *f.effects.values(),
            " ".join(f.codes),
            "yes" if f.no_fan_when_hot else "no",
            str(f.look_alikes),
        )
        for f in review.failures
    ]
    failures = Table(("Fault", "Meaning", *stages, "Codes", "No fan when hot", "Look-alike set"), rows)
    text = StringIO()
    for table in (failures, parts_table(review.system), wire_table(review.system)):
        csv.writer(text).writerows(map(_as_text, (table.head, *table.rows, ())))
    return "\ufeff" + text.getvalue()  # without the mark, Excel misreads ° and Ω


def _as_text(cells: Iterable[str]) -> list[str]:
    """A spreadsheet runs a cell that starts like a formula."""
    return [f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell for cell in cells]
