"""A diagnosis, and a diagnostic tree, in words."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from fanwright.case.entry import Entry
from fanwright.case.file import Case
from fanwright.diagnosis import advice, costs
from fanwright.diagnosis.belief import Report
from fanwright.diagnosis.outcomes import Outcome, outcomes
from fanwright.diagnosis.planner import View
from fanwright.diagnosis.repair import repair_check
from fanwright.diagnosis.tree import Node
from fanwright.diagnosis.verdict import Diagnosis, Suspect
from fanwright.render import step as wording
from fanwright.render.blocks import Block, Heading, Items, Paragraph, Table, section, sentence
from fanwright.render.sheet import RECONSTRUCTED
from fanwright.render.state import fan_words
from fanwright.system.faults import group_label, repair_groups
from fanwright.system.model import PCM, System
from fanwright.vehicle.state import settle

_ESTIMATES = "Probabilities rest on estimated failure rates, and allow for a report being mistaken."


def percent(probability: float) -> str:
    if probability > 0.999:
        return "over 99.9 %"
    return f"{probability * 100:.{0 if 0.095 < probability < 0.985 else 1}f} %"


def diagnosis_blocks(diagnosis: Diagnosis, most_suspects: int = 8) -> list[Block]:
    return [*verdict_blocks(diagnosis), *suspect_blocks(diagnosis, most_suspects), *next_blocks(diagnosis)]


def report_blocks(diagnosis: Diagnosis) -> list[Block]:
    case = diagnosis.case
    kit = f"Tools: {', '.join(sorted(case.tools)) or 'none'}. Temperatures are from the {case.thermometer}."
    replaced = [Paragraph(f"Already replaced: {', '.join(case.replaced)}.")] if case.replaced else []
    return [*diagnosis_blocks(diagnosis, 15), *section("What was seen", Paragraph(kit), *replaced, seen_table(case))]


def seen_table(case: Case) -> Table:
    rows = [(str(n), wording.setup_words(case.system, e), _results(case.system, e)) for n, e in enumerate(case.seen, 1)]
    return Table(("#", "Setup", "Result"), rows)


def complaint_words(case: Case) -> str:
    entry = case.seen[0]
    results = _results(case.system, entry).replace("\n", ", ")
    return f"The customer's complaint: {results} ({wording.setup_words(case.system, entry)})."


def _results(system: System, entry: Entry) -> str:
    return "\n".join(wording.result_words(system, *result) for result in zip(entry.checks, entry.answers, strict=True))


def verdict_blocks(diagnosis: Diagnosis) -> list[Block]:
    may_drive, terms = advice.driving(diagnosis)
    first = {"normal": _normal, "fault": _fault, "undecided": _undecided, "no-match": _no_match}[diagnosis.verdict]
    cautions = [Paragraph(sentence(caution), "warning") for caution in advice.cautions(diagnosis)]
    headline, *details = first(diagnosis)
    return [headline, *cautions, Paragraph(terms, "plain" if may_drive else "warning"), *details]


def _normal(diagnosis: Diagnosis) -> list[Block]:
    chance = percent(diagnosis.belief.weight[diagnosis.belief.as_good_as_healthy].sum())
    if advice.overheated(diagnosis):
        headline = f"The fan circuit looks normal so far ({chance} healthy), but overheating is not."
        return [Paragraph(headline, "error"), *section("Look beyond the circuit", Items(advice.BEYOND_THE_CIRCUIT))]
    headline = f"Normal{' so far' * bool(diagnosis.next)}: a healthy car would do this, and no one fault is likelier"
    return [
        Paragraph(f"{headline} ({chance} healthy). Buy nothing yet.", "good"),
        *section("What a healthy car does", Items([sentence(line) for line in advice.thresholds(diagnosis.system)])),
        *section("Not checked", Items([sentence(line) for line in advice.unchecked(diagnosis)])),
    ]


def _fault(diagnosis: Diagnosis) -> list[Block]:
    system, check = diagnosis.system, repair_check(diagnosis.table)
    named = ", or ".join(group_label(system, group) for group in diagnosis.named)
    rows = [(name, wording.setup_words(system, step), _expected(system, step)) for name, step in check.items()]
    record = (
        f'To have it checked, add a [[seen]] entry with repaired = ["{diagnosis.named[0]}"], or go on in the dialogue.'
    )
    return [
        Paragraph(f"Fault found, at least 99 % sure: {named}.", "error"),
        *section(
            "After the repair, check every speed",
            Table(("Check", "Setup", "Should give"), rows),
            Paragraph(f"One fault can hide another. {record}", "quiet"),
        ),
    ]


def _expected(system: System, step: Entry) -> str:
    fans = settle(system, step.setup).tick.fans
    return "\n".join(f"{system.label(name)}: {fan_words(system, name, fan)}" for name, fan in fans.items())


def _undecided(diagnosis: Diagnosis) -> list[Block]:
    stuck = "" if diagnosis.next else " No safe test with these tools would settle it."
    return [Paragraph(f"Undecided: buy nothing yet.{stuck}", "warning")]


def _no_match(diagnosis: Diagnosis) -> list[Block]:
    return [
        Paragraph("No match: neither a healthy circuit nor one or two faults in it would do all this.", "error"),
        *section("Look beyond the circuit", Items(advice.BEYOND_THE_CIRCUIT)),
    ]


def suspect_blocks(diagnosis: Diagnosis, most: int) -> list[Block]:
    if not diagnosis.belief.reports:
        return []
    shown, rest = diagnosis.suspects[:most], diagnosis.suspects[most:]
    rows = [(percent(s.probability), _suspect_words(s), _evidence_words(diagnosis, s)) for s in shown]
    more = f"{len(rest)} more share {percent(sum(s.probability for s in rest))}. " if rest else ""
    title = {"no-match": "The nearest misses, which are not to be trusted", "normal": "What else it could be"}
    table = Table(("Chance", "Suspect", "Evidence"), rows)
    return section(title.get(diagnosis.verdict, "Suspects"), table, Paragraph(more + _ESTIMATES, "quiet"))


def _suspect_words(suspect: Suspect) -> str:
    return "\n".join(f"{fault.sentence} ({fault.name})" for fault in suspect.faults) or "Nothing is wrong"


def _evidence_words(diagnosis: Diagnosis, suspect: Suspect) -> str:
    def told(report: Report) -> str:
        number = next(n for n, entry in enumerate(diagnosis.case.seen, 1) if entry is report.entry)
        return f"{wording.result_words(diagnosis.system, report.check, report.answer)} (#{number})"

    speaks_for, against = advice.evidence(diagnosis, suspect)
    lines = [
        *(f"For: {told(report)}" for report in speaks_for[:2]),
        *(f"Against: {told(report)}" for report in against[:2]),
    ]
    return "\n".join(lines) or "Fits every report"


def next_blocks(diagnosis: Diagnosis) -> list[Block]:
    step, system = diagnosis.next, diagnosis.system
    if step is None:
        return []
    found = outcomes(diagnosis.planner.view, diagnosis.table, diagnosis.table.place[step], least=0.01)
    rows = [(_outcome_words(system, step, outcome), _meaning(system, outcome.view)) for outcome in found]
    title = "To be surer" if diagnosis.verdict == "normal" else "Next test"
    return [
        Heading(f"{title} (about {costs.minutes(system, step, diagnosis.planner.last):g} min)"),
        *[Paragraph("This repeats a test, to rule out a slip.")]
        * any(e.step == step for e in diagnosis.belief.entries),
        *(Paragraph(warning, "warning") for warning in wording.warnings(system, step)),
        Items([*_undoing(diagnosis.planner.last, step), *wording.instructions(diagnosis.case, step)], numbered=True),
        Table(("If you find", "It points to"), rows),
    ]


def _undoing(last: Entry, step: Entry) -> Iterator[str]:
    left = (set(getattr(last.setup, word)) - set(getattr(step.setup, word)) for word in ("remove", "jumper", "swap"))
    if any(left):
        yield "With the key off, take off any jumper and put back what the last test moved."


def _outcome_words(system: System, step: Entry, outcome: Outcome) -> str:
    if len(step.checks) == 1:
        return wording.answer_words(step.checks[0], outcome.answers[0])
    return ", ".join(wording.result_words(system, *result) for result in zip(step.checks, outcome.answers, strict=True))


def _leaders(system: System, view: View, least: float, most: int) -> list[tuple[str | None, float]]:
    groups, shares = [None, *repair_groups(system)], view.shares
    order = np.argsort(-shares, kind="stable")[:most]
    return [(groups[label], float(shares[label])) for label in order if shares[label] >= least or label == order[0]]


def _meaning(system: System, view: View) -> str:
    leaders = _leaders(system, view, least=0.1, most=3)
    names = [
        group.replace("wire:", "wire ") if group and ":" in group else group and system.label(group)
        for group, _ in leaders
    ]
    return ", ".join(name or "nothing wrong" for name in names) + ", or others" * (sum(p for _, p in leaders) < 0.8)


def tree_blocks(case: Case, root: Node) -> list[Block]:
    system, nodes = case.system, root.in_order()
    numbers = {node: number for number, node in enumerate(nodes, 1)}
    rows = [
        (
            str(number),
            "\n".join([*wording.instructions(case, node.step), *(f"⚠ {w}" for w in _special(system, node.step))]),
            "\n".join(
                f"{_outcome_words(system, node.step, o)} → {_goes(system, child, numbers)}"
                for o, child in node.branches
            ),
        )
        for node, number in numbers.items()
        if node.step
    ]
    return [
        Paragraph(f"For these tools: {', '.join(sorted(case.tools)) or 'none'}. Put everything back between steps."),
        Paragraph(wording.BLADES, "warning"),
        *([Paragraph(RECONSTRUCTED, "warning")] if system.reconstructed else []),
        Paragraph(
            "A chart trusts each answer and knows one fault. Repeat the last test before you buy a part.", "quiet"
        ),
        Table(("Step", "Do", "Then"), rows),
    ]


def tree_json(system: System, root: Node) -> dict[str, Any]:
    numbers = {node: number for number, node in enumerate(root.in_order(), 1)}

    def branch(step: Entry, outcome: Outcome, child: Node) -> dict[str, Any]:
        groups = [] if child.step else [group or "healthy" for group, _ in _leaders(system, child.view, 0.02, 5)]
        return {"if": _outcome_words(system, step, outcome), "go_to": numbers.get(child), "repair": groups}

    steps = [
        {"step": number, "do": node.step.words(), "then": [branch(node.step, *found) for found in node.branches]}
        for node, number in numbers.items()
        if node.step
    ]
    return {"steps": steps}


def _special(system: System, step: Entry) -> Sequence[str]:
    """The warnings that are about this step in particular. The blades get two words, as the chart opens with them."""
    found = list(wording.warnings(system, step))
    return ["Mind the blades." if w == wording.BLADES else w for w in found if "trouble code" not in w]


def _goes(system: System, node: Node, numbers: dict[Node, int]) -> str:
    if node.step:
        return f"step {numbers[node]}"
    groups = [group for group, _ in _leaders(system, node.view, least=0.02, most=5)]
    note = f" {system.computer.replacement}" if PCM in groups and system.computer.replacement else ""
    return (
        ", or ".join(group_label(system, group) if group else "no fault in the circuit" for group in groups)
        + "."
        + note
    )
