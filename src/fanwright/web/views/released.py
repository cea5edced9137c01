"""The requests of an earlier release's page, which must keep working. Today's page makes neither."""

from dataclasses import replace

from pydantic import Field

from fanwright import units
from fanwright.case import file
from fanwright.diagnosis.telling import complaints
from fanwright.diagnosis.telling.complaints import UNKNOWN
from fanwright.diagnosis.verdict import Diagnosis
from fanwright.render import pages
from fanwright.render.blocks import section
from fanwright.render.circuit import circuit_blocks
from fanwright.render.diagnosis import suspect_blocks
from fanwright.render.html import fragment
from fanwright.render.next_test import next_blocks
from fanwright.render.setups import seen_table
from fanwright.render.verdict import verdict_blocks
from fanwright.web.asks import Ask, Few, OfACase, Record, Reply
from fanwright.web.library import Library, file_name
from fanwright.web.views.case import diagnosis_of
from fanwright.web.views.recording import record

_COMPLAINTS = {"ac": "only-with-ac", "fast": "no-low-speed", "hot": "hot-in-traffic"}
_BY_ANSWER = {("key", "off"): "runs-key-off", ("when", "cold"): "always-runs"}
_ANSWERS = {("fan", "all"): UNKNOWN, ("hottest", "warm"): "usual"}


class Complain(Ask):
    complaint: str = Field(max_length=1000)
    answers: dict[str, str]
    tools: Few[str]
    thermometer: str = "gauge"
    stop_at: str | None = None


def complain(library: Library, ask: Complain) -> Reply:
    system = library.system(ask.system)
    by_answer = (_BY_ANSWER[answer] for answer in ask.answers.items() if answer in _BY_ANSWER)
    said = complaints.understood(system, next(by_answer, _COMPLAINTS.get(ask.complaint, ask.complaint))).said
    asked = {question.key for question in complaints.questions(system, said)}
    answers = {key: _ANSWERS.get((key, answer), answer) for key, answer in ask.answers.items() if key in asked}
    case = file.new_case(system, ask.tools or ["none"], units.TEMPERATURE.as_typed(ask.stop_at or "") or None)
    case = replace(case, thermometer=ask.thermometer, seen=tuple(complaints.entries(system, said, answers)))
    text = file.case_text(case, ask.system.name)
    return weigh(library, Record(system=ask.system, fahrenheit=ask.fahrenheit, text=text, answers=[]))


def weigh(library: Library, ask: Record) -> Reply:
    text = record(library, ask)["text"]
    found = diagnosis_of(library, OfACase(system=ask.system, fahrenheit=ask.fahrenheit, text=text))
    return {
        "text": text,
        "system": file_name(found.system.reference),
        "svg": pages.case_drawing(found),
        "verdict": fragment([*verdict_blocks(found), *circuit_blocks(found, not found.next), *next_blocks(found)]),
        "details": fragment([*suspect_blocks(found, 8), *section("What was seen", seen_table(found.case))]),
        "step": found.next.words() if found.next else None,
        "repair": found.repair.words() if found.repair.repaired else None,
        "questions": _questions(found),
    }


def _questions(found: Diagnosis) -> list[Reply]:
    questions = []
    for observation in found.next.observations if found.next else ():
        scale = observation.scale_in(found.system)
        questions.append({"prompt": observation.question(found.system), "choices": scale.choices, "hint": scale.hint})
    return questions
