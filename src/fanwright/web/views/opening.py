"""The opening questions, in the app. Its first two screens have already asked for the complaint, car and tools."""

from fanwright import units
from fanwright.case import file
from fanwright.case.file import Case
from fanwright.diagnosis.dialogue import FANS, Opening
from fanwright.diagnosis.intake import complaints
from fanwright.errors import FanwrightError
from fanwright.generic.car import Car, car_named
from fanwright.generic.vehicle_list import with_its_make
from fanwright.question import UNKNOWN
from fanwright.render.diagnosis.opening import fan_counting, understood
from fanwright.render.html import fragment
from fanwright.render.pictures.of_a_step import of_a_sight
from fanwright.system.model import System
from fanwright.web.library import Library
from fanwright.web.requests import OfAnyCar, OpeningAnswers, Reply
from fanwright.web.views.questions import guidance, question


def subject(library: Library, ask: OfAnyCar) -> System | Car:
    return library.system(ask.system) if ask.system else with_its_make(car_named(ask.car))


def next_question(library: Library, ask: OpeningAnswers) -> Reply:
    """Or, once none is left, the text of the case. Either comes with the answers as they are to be kept."""
    answers, stop_at = complaints.with_units(ask.answers), units.TEMPERATURE.as_typed(ask.stop_at or "") or None
    at_first = {"complaint": ask.complaint, "car": UNKNOWN}
    opening = Opening(subject(library, ask), ask.tools or ["none"], stop_at, {**answers, **at_first})
    try:
        complaints.understood(file.case_about(opening.about).system, ask.complaint)
    except FanwrightError as error:
        return {"not_understood": str(error)}
    return (_asked(opening) or kept_as(opening.case, ask)) | {"answers": list(answers.items())}


def kept_as(case: Case, ask: OfAnyCar) -> Reply:
    """What the page stores of a new case."""
    reference = ask.system.name if ask.system else case.system.reference
    return {"text": file.case_text(case, reference), "title": case.title, "system": None if case.car else reference}


def _asked(opening: Opening) -> Reply:
    """Not to know is the last choice, so that nobody takes it for the usual one."""
    if not (due := opening.question):
        return {}
    choices = dict(sorted(due.choices.items(), key=lambda choice: choice[0] == UNKNOWN)) or {UNKNOWN: "I don't know"}
    title = str(opening.about) if due.key in ("description", "fans") else opening.case.title
    asked: Reply = {"title": title, "key": due.key, "question": question(due.prompt, choices, due.typed)}
    if due.key == "fans":
        return asked | {"guide": guidance(fan_counting(opening.case), [of_a_sight(FANS.name)])}
    return asked | {"told": fragment(understood(opening))} if due.key == "understood" else asked
