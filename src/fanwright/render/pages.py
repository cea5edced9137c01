"""Printable pages."""

from fanwright.case.file import Case
from fanwright.diagnosis.tree import Node
from fanwright.diagnosis.verdict import Diagnosis
from fanwright.render.diagnosis import report_blocks, tree_blocks
from fanwright.render.html import page
from fanwright.render.review import failure_blocks, finding_blocks, list_blocks
from fanwright.review.check import Review


def case_report(diagnosis: Diagnosis) -> str:
    return page(f"Fan diagnosis: {diagnosis.system.name}", report_blocks(diagnosis))


def tree_page(case: Case, root: Node) -> str:
    return page(f"Diagnostic chart: {case.system.name}", tree_blocks(case, root))


def review_page(review: Review) -> str:
    blocks = [*finding_blocks(review), *failure_blocks(review), *list_blocks(review.system)]
    return page(f"Design review: {review.system.name}", blocks)
