"""The opening questions, at the terminal."""

from collections.abc import Callable

from fanwright.case.file import Case
from fanwright.cli.prompts import TELL_ME, Aside, ask, choose
from fanwright.cli.screens import IF_OVERHEATING, show_overheating_now
from fanwright.cli.understood import reviewed
from fanwright.diagnosis.opening import UNDERSTOOD, Opening
from fanwright.question import UNKNOWN, Question
from fanwright.render.blocks import Paragraph
from fanwright.render.diagnosis.opening import fan_counting
from fanwright.render.terminal import show


def opened(opening: Opening, keep: Callable[[Case], None]) -> Opening:
    """Ask until the case is ready. Once the car has a name to keep it under, every answer is handed to `keep`."""
    show([Paragraph(IF_OVERHEATING, "warning")])
    is_kept = False
    while opening.question:
        try:
            opening = _answered(opening, opening.question)
        except Aside as aside:
            opening = _after(aside, opening)
        is_kept = is_kept or not opening.question or opening.question.key not in ("complaint", "car")
        if is_kept:
            keep(opening.case)
    return opening


def _answered(opening: Opening, question: Question) -> Opening:
    if question is UNDERSTOOD:
        return reviewed(opening)
    if question.key == "fans":
        guide = fan_counting(opening.case)
        show([Paragraph(guide.to_do[0].words, "quiet"), *(Paragraph(each.value, "warning") for each in guide.hazards)])
    if not (question.choices or question.typed):
        return ask(question.prompt, opening.with_answer)
    is_a_post = question.key == "complaint"
    answered: Opening = choose(
        question.prompt, question.choices, question.typed, opening.with_answer, is_a_post=is_a_post
    )
    return answered


def _after(aside: Aside, opening: Opening) -> Opening:
    match str(aside):
        case "skip":
            return opening.with_answer(UNKNOWN)
        case "undo":
            return opening.without_last_answer()
        case "now":
            show_overheating_now()
            return opening
        case word if word in ("own", "tools", *TELL_ME):
            show([Paragraph("You can do that after these first questions.", "quiet")])
            return opening
    raise aside
