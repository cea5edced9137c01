"""A diagnostic tree, as a chart to print and as JSON."""

from typing import Any

from fanwright.case.entry import Entry
from fanwright.case.file import Case
from fanwright.diagnosis.chart import Node
from fanwright.diagnosis.safety.steps import Hazard, hazards
from fanwright.diagnosis.tables.circuit import circuits_of
from fanwright.diagnosis.tables.hand_tests import walk_round
from fanwright.observations.place_names import usual_places
from fanwright.render.blocks import Block, Items, Paragraph, Table, section
from fanwright.render.description import wiring_warning
from fanwright.render.diagnosis.outcomes import outcome_words
from fanwright.render.diagnosis.step import good_result, instructions
from fanwright.system.model import PCM, System
from fanwright.system.wording import group_label

_ON_TRUST = (
    "A chart trusts each answer, and knows one steady fault in the circuit. "
    "Before you buy a part, test that very part, or let the dialogue confirm it."
)


def tree_blocks(case: Case, root: Node) -> list[Block]:
    system, numbers = case.system, _numbered(root)
    rows = []
    for node, number in numbers.items():
        assert node.step
        to_do = [
            *instructions(case, node.step),
            *filter(None, [good_result(circuits_of(system)[0], node.step, case.thermometer)]),
            *_warnings(system, node.step),
        ]
        then = []
        for outcome, child in node.branches:
            goes_to = f"step {numbers[child]}" if child.step else _conclusion(system, child)
            then.append(f"{outcome_words(system, node.step, outcome.answers)} → {goes_to}")
        rows.append((str(number), "\n".join(to_do), "\n".join(then)))
    tools = ", ".join(sorted(case.tools)) or "none"
    blocks: list[Block] = [
        Paragraph(f"For these tools: {tools}. Put everything back between steps."),
        Paragraph(Hazard.BLADES.value, "warning"),
    ]
    if system.reconstructed:
        blocks.append(Paragraph(wiring_warning(system), "warning"))
    walk = walk_round(system)
    return [
        *blocks,
        Paragraph(_ON_TRUST, "quiet"),
        *section("First, look, and put right what you find", Items(instructions(case, walk))),
        *section("Where the parts are", Items(list(usual_places(system, system.units).values()))),
        *section("The tests", Table(("Step", "Do", "Then"), rows)),
    ]


def tree_json(system: System, root: Node) -> dict[str, Any]:
    numbers = _numbered(root)
    steps = []
    for node, number in numbers.items():
        assert node.step
        then = []
        for outcome, child in node.branches:
            repairs = [] if child.step else [group or "healthy" for group in _repairs(child)]
            words = outcome_words(system, node.step, outcome.answers)
            then.append({"if": words, "go_to": numbers.get(child), "repair": repairs})
        steps.append({"step": number, "do": node.step.words(), "then": then})
    return {"steps": steps}


def _numbered(root: Node) -> dict[Node, int]:
    return {node: number for number, node in enumerate(root.in_order(), 1)}


def _warnings(system: System, step: Entry) -> list[str]:
    """The blades get three words, as the chart opens with them."""
    warnings = []
    for hazard in hazards(system, step):
        if hazard is Hazard.BLADES:
            warnings.append("⚠ Mind the blades.")
        elif hazard is not Hazard.STORED_CODE:
            warnings.append(f"⚠ {hazard.value}")
    return warnings


def _repairs(leaf: Node) -> list[str | None]:
    return list(leaf.view.leaders(least=0.02, most=5))


def _conclusion(system: System, leaf: Node) -> str:
    groups = _repairs(leaf)
    names = [group_label(system, group) if group else "no fault in the circuit" for group in groups]
    conclusion = ", or ".join(names) + "."
    if PCM in groups and system.computer.replacement:
        return f"{conclusion} {system.computer.replacement}"
    return conclusion
