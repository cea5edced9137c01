"""The opening questions, at the terminal."""

from collections.abc import Callable

from fanwright.case.file import Case
from fanwright.cli.prompts import Aside, ask, choose
from fanwright.diagnosis.dialogue import Opening
from fanwright.question import UNKNOWN
from fanwright.render.blocks import Block, Paragraph
from fanwright.render.diagnosis.opening import fan_counting, understood
from fanwright.render.terminal import show


def opened(opening: Opening, keep: Callable[[Case], None]) -> None:
    """Ask until the case is ready. Once the car has a name to keep it under, every answer is handed to `keep`."""
    is_kept = False
    while opening.question:
        opening = _answered(opening)
        is_kept = is_kept or not opening.question or opening.question.key not in ("complaint", "car")
        if is_kept:
            keep(opening.case)


def _answered(opening: Opening) -> Opening:
    question = opening.question
    assert question
    show(_before(opening, question.key))
    try:
        if question.choices or question.typed:
            answered: Opening = choose(question.prompt, question.choices, question.typed, opening.with_answer)
        else:
            answered = ask(question.prompt, opening.with_answer)
    except Aside as aside:
        return _after(aside, opening)
    if question.key == "car" and str(answered.case.car):
        show([Paragraph(f"Taken as: {answered.case.car}", "quiet")])
    return answered


def _after(aside: Aside, opening: Opening) -> Opening:
    match str(aside):
        case "skip":
            return opening.with_answer(UNKNOWN)
        case "undo":
            return opening.without_last_answer()
        case "own":
            show([Paragraph("You can add a reading of your own after these first questions.", "quiet")])
            return opening
    raise aside


def _before(opening: Opening, key: str) -> list[Block]:
    if key == "fans":
        guide = fan_counting(opening.case)
        return [Paragraph(guide.to_do[0], "quiet"), *(Paragraph(each.value, "warning") for each in guide.hazards)]
    return understood(opening) if key == "understood" else []
