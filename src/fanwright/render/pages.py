"""Printable pages."""

from fanwright.case.file import Case
from fanwright.diagnosis.chart import Node
from fanwright.diagnosis.result import Diagnosis
from fanwright.render.blocks import Block, Heading, Markup
from fanwright.render.diagnosis.tree import tree_blocks
from fanwright.render.diagnosis.workshop_page import report_blocks
from fanwright.render.html import page
from fanwright.render.review import failure_blocks, finding_blocks, list_blocks
from fanwright.render.schematic.marks import diagnosis_marks, review_marks
from fanwright.render.schematic.svg import Marks, schematic
from fanwright.review.check import Review
from fanwright.system.model import System


def _drawing(system: System, marks: Marks) -> list[Block]:
    return [Heading("Schematic"), Markup(schematic(system, marks=marks))]


def case_report(diagnosis: Diagnosis) -> str:
    return page(f"Fan diagnosis: {diagnosis.case.title}", report_blocks(diagnosis))


def case_drawing(diagnosis: Diagnosis) -> str:
    """None is better than one of a circuit that the car may well not have."""
    if diagnosis.is_out_of_scope or (diagnosis.system.family and not diagnosis.circuits.likely):
        return ""
    return schematic(diagnosis.system, marks=diagnosis_marks(diagnosis))


def tree_page(case: Case, root: Node) -> str:
    return page(f"Diagnostic chart: {case.system.name}", [*_drawing(case.system, Marks()), *tree_blocks(case, root)])


def review_page(review: Review) -> str:
    drawing = _drawing(review.system, review_marks(review))
    blocks = [*finding_blocks(review), *drawing, *failure_blocks(review), *list_blocks(review.system)]
    return page(f"Design review: {review.system.name}", blocks)
