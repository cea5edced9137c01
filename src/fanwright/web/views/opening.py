"""The opening questions, in the app. Its first screen has already asked what is wrong."""

from fanwright import units
from fanwright.case import file
from fanwright.case.entry import Entry
from fanwright.case.file import Case
from fanwright.diagnosis.intake.facts import MAY_BE_SEVERAL
from fanwright.diagnosis.intake.topics import TOPICS, USUALLY_TRIED
from fanwright.diagnosis.intake.understanding import TOO_LONG
from fanwright.diagnosis.opening import FANS, UNDERSTOOD, Opening, with_units
from fanwright.everyday_words import meant
from fanwright.generic.car import Car, car_named
from fanwright.question import UNKNOWN
from fanwright.render.diagnosis import opening as words
from fanwright.render.html import fragment
from fanwright.system.model import System
from fanwright.text import MOST_SAID
from fanwright.vehicle.setup import Setup
from fanwright.web.library import Library
from fanwright.web.requests import OfAnyCar, OpeningAnswers, Reply
from fanwright.web.views.panels import panels
from fanwright.web.views.questions import question


def subject(library: Library, ask: OfAnyCar) -> System | Car:
    return library.system(ask.system) if ask.system else car_named(ask.car)


def next_question(library: Library, ask: OpeningAnswers) -> Reply:
    """Or, once none is left, the text of the case. Either comes with the answers as they are to be kept."""
    if len(ask.complaint) > MOST_SAID:
        return {"too_long": TOO_LONG}
    answers, stop_at = with_units(ask.answers), units.TEMPERATURE.as_typed(ask.stop_at or "") or None
    if "codes" in answers:
        answers["codes"] = meant(answers["codes"], {}, "codes")
    tools = None if ask.tools is None else ask.tools or ["none"]
    car = {"car": ask.usual_car or UNKNOWN} if ask.usual_car or tools else {}  # the tools' screen asks for it too
    opening = Opening(subject(library, ask), tools, stop_at, {**car, **answers, "complaint": ask.complaint})
    _ = opening.case  # which refuses an answer that makes no sense
    return (_asked(opening) or kept_as(opening.case, ask)) | {"answers": list(answers.items())}


def kept_as(case: Case, ask: OfAnyCar) -> Reply:
    """What the page stores of a new case."""
    reference = ask.system.name if ask.system else case.system.reference
    return {"text": file.case_text(case, reference), "title": case.title, "system": None if case.car else reference}


def _asked(opening: Opening) -> Reply:
    """Not to know is the last choice, so that nobody takes it for the usual one."""
    if not (due := opening.question):
        return {}
    if due is UNDERSTOOD:
        return {"key": due.key, "title": words.WHAT_WE_UNDERSTOOD, "understood": _understood(opening)}
    choices = dict(sorted(due.choices.items(), key=lambda choice: choice[0] == UNKNOWN)) or {UNKNOWN: "I don't know"}
    typed = TOPICS["car"].typed if due.key == "car" else due.typed
    title = str(opening.case.car) if opening.case.car else opening.case.title
    asked: Reply = {"title": title, "key": due.key, "question": question(due.prompt, choices, typed)}
    if due.key != "fans":
        return asked
    guide = words.fan_counting(opening.case)
    (panel,) = panels(opening.case.system, Entry(Setup(), (FANS,)), guide.to_do)
    return asked | {"panel": panel, "warnings": [hazard.value for hazard in guide.hazards]}


def _understood(opening: Opening) -> Reply:
    facts, heard = opening.understood, opening.heard
    offered = words.still_to_offer(facts)
    return {
        "facts": [
            _line(fact.topic) | {"answer": fact.answer, "source": words.quoted(heard.source_of(fact))} for fact in facts
        ],
        "if_none": words.NOTHING_YET,
        "grave": fragment(words.grave_passages(heard)),
        "left_out": words.other_passages(heard),
        "tried": {"title": words.TRIED, "lines": [_line(topic) for topic in offered if topic in USUALLY_TRIED]},
        "more": {"title": words.MORE, "lines": [_line(topic) for topic in offered if topic not in USUALLY_TRIED]},
    }


def _line(key: str) -> Reply:
    topic = TOPICS[key]
    return question(topic.title, topic.choices, topic.typed) | {"topic": key, "several": key in MAY_BE_SEVERAL}
