"""A test or a repair as the app shows it: one instruction on each panel, with its picture."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from fanwright.case.entry import Entry
from fanwright.diagnosis.decision import Do
from fanwright.diagnosis.dialogue import Screen, question_of
from fanwright.diagnosis.result import Diagnosis
from fanwright.question import Question
from fanwright.render.blocks import Block, Paragraph
from fanwright.render.diagnosis import next_test
from fanwright.render.diagnosis.ending import tool_advice
from fanwright.render.diagnosis.repair_card import Card, cards, hazards_of_the_work
from fanwright.render.diagnosis.step import Instruction
from fanwright.render.diagnosis.verdict import headline
from fanwright.render.html import fragment
from fanwright.render.pictures.of_a_step import picture_for
from fanwright.system.model import System
from fanwright.web.requests import Reply
from fanwright.web.views.questions import question

_IS_IT_DONE = Question("repaired", "Is it done?", {"": "I have repaired it: check the repair"})
_BESIDE_THE_ANSWERS = 190  # letters. A longer instruction leaves a phone no room for its picture


def panels(system: System, step: Entry, told: Iterable[Instruction]) -> Iterator[Reply]:
    for words, about in told:
        picture = picture_for(system, step, about)
        yield {"html": fragment([Paragraph(words)]), "picture": picture and picture._asdict()}


def task(shown: Screen) -> Reply | None:
    """Return what is to be done and answered, if anything is."""
    found, step = shown.diagnosis, shown.step
    if found.action.fix:
        return _repair(found, step)
    return _test(found, step, shown.is_one_test) if step else None


def _test(found: Diagnosis, step: Entry, is_one_test: bool) -> Reply:
    pieces = [step] if is_one_test else [replace(step, observations=(each,)) for each in step.observations]
    return {
        "step": step.words(),
        "heading": next_test.heading(found, step),
        "skip": "I don't know" if step.is_a_question else "I can't do this one",
        "is_one_test": is_one_test,
        "warnings": [hazard.value for hazard in next_test.guide_to(found, step).hazards],
        "questions": [each for place, piece in enumerate(pieces) for each in _questions(found, piece, place == 0)],
    }


def _questions(found: Diagnosis, piece: Entry, comes_first: bool) -> Iterator[Reply]:
    """Each comes with the instructions that lead up to it, or else with the last one again."""
    guide, system = next_test.guide_to(found, piece, comes_first), found.system
    told, start = [*guide.places, *guide.to_do], 0
    for observation in piece.observations:
        own = [place for place, each in enumerate(told) if each.about == observation and place >= start]
        end = own[-1] + 1 if own else start
        due = question_of(system, observation)
        leading_up = told[start:end] or [told[end - 1]._replace(about=observation)]
        if len(leading_up[-1].words) > _BESIDE_THE_ANSWERS:
            leading_up.append(Instruction("", observation))
        yield question(due.prompt, due.choices, due.typed) | {"panels": list(panels(system, piece, leading_up))}
        start = end


def _repair(found: Diagnosis, step: Entry | None) -> Reply:
    """A proven one has no step to answer, as its checks follow."""
    due = question_of(found.system, step.observations[0]) if step else _IS_IT_DONE
    return {
        "step": (step or found.repair).words(),
        "heading": "Try this first" if found.action.do is Do.TRY else "The repair",
        "skip": step and ("I would rather test" if found.next else "I can't do this one"),
        "is_one_test": True,
        "is_a_repair": True,
        "warnings": [*(each.value for each in hazards_of_the_work(found)), *tool_advice(found)],
        "questions": [question(due.prompt, due.choices) | {"panels": list(_of_the_cards(found))}],
    }


def _of_the_cards(found: Diagnosis) -> Iterator[Reply]:
    assert found.action.fix
    system, step = found.case.system_with(found.action.fix.groups[0]), found.fixes.quick_check or found.repair
    for card in cards(found):
        yield {"html": fragment(_summary(found, card)), "picture": None}
        first = [*(each.text for each in next_test.tidying_blocks(found)), *card.to_buy]
        told = [*map(Instruction, first), *card.places, *card.steps, *map(Instruction, card.causes)]
        yield from panels(system, step, told)
        yield from (panel | {"is_of_the_check": True} for panel in panels(system, step, card.check))


def _summary(found: Diagnosis, card: Card) -> list[Block]:
    verdict = [headline(found)] if found.verdict == "fault" else []
    lines = (card.odds, card.figures)
    return [*verdict, Paragraph(f"{card.job}.", "strong"), *map(Paragraph, filter(None, lines))]
