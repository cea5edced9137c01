"""What is shown with the opening questions."""

from collections.abc import Sequence
from textwrap import shorten

from fanwright.case.file import Case
from fanwright.diagnosis.intake.facts import MAY_BE_SEVERAL, Fact
from fanwright.diagnosis.intake.topics import TOPICS
from fanwright.diagnosis.intake.understanding import Understanding
from fanwright.diagnosis.opening import FANS
from fanwright.diagnosis.safety.alarm_words import tells_of_boiling, tells_of_fire
from fanwright.diagnosis.safety.steps import UNDER_THE_HOOD
from fanwright.generic.vehicle_list import is_often_belt_driven
from fanwright.render.blocks import Block, Items, Paragraph
from fanwright.render.diagnosis.next_test import Guide
from fanwright.render.diagnosis.step import Instruction
from fanwright.vehicle.setup import Setup

WHAT_WE_UNDERSTOOD, TRIED, MORE = "What we understood", "Have you tried any of these?", "Something else to add"
NOTHING_YET = "Nothing yet. Add whatever you know, or go on and we will ask."
_QUOTED = 90  # letters


def fan_counting(case: Case) -> Guide:
    how = FANS.instruction(case.system, Setup())
    if is_often_belt_driven(case.car_as_seen):
        how += " On this model, the belt often turns the only fan."
    return Guide(UNDER_THE_HOOD, [], [Instruction(how, FANS)])


def fact_words(fact: Fact) -> str:
    topic = TOPICS[fact.topic]
    return f"{topic.title}: {topic.wording(fact.answer)}"


def quoted(passage: str) -> str:
    return f'"{shorten(passage, _QUOTED, placeholder="...")}"' if passage else ""


def still_to_offer(facts: Sequence[Fact]) -> list[str]:
    """List the topics that a fact can be added to. The follow-up questions see to the rest."""
    told = {fact.topic for fact in facts} - {*MAY_BE_SEVERAL}
    return [topic for topic in TOPICS if topic not in (*told, "car", "fans", "fan")]


def grave_passages(heard: Understanding) -> list[Block]:
    """These are always in sight, and whole."""
    grave = [f'"{each}"' for each in heard.not_understood if _is_grave(each)]
    warning = "We took nothing from these words of heat or fire. If they are about this car, add it below."
    return [Paragraph(warning, "warning"), Items(grave)] if grave else []


def other_passages(heard: Understanding) -> list[str]:
    return [passage for passage in heard.not_understood if not _is_grave(passage)]


def _is_grave(passage: str) -> bool:
    return tells_of_boiling(passage) or tells_of_fire(passage)
