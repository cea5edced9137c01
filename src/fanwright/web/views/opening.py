"""From what the first screen was told to a new case, one question at a time."""

from collections.abc import Mapping
from dataclasses import replace

from fanwright import units
from fanwright.case import file
from fanwright.case.file import Case
from fanwright.diagnosis.intake import complaints
from fanwright.diagnosis.intake.complaints import UNKNOWN, Question
from fanwright.diagnosis.safety.steps import UNDER_THE_HOOD
from fanwright.diagnosis.telling import which_car
from fanwright.diagnosis.telling.which_car import FANS, THERMOMETER
from fanwright.errors import FanwrightError, one_of
from fanwright.generic.car import Car, car_named
from fanwright.generic.vehicle_list import with_its_make
from fanwright.render.diagnosis.next_test import Guide
from fanwright.render.html import fragment
from fanwright.render.pictures.of_a_step import of_a_sight
from fanwright.render.setups import understood_blocks
from fanwright.system.model import System
from fanwright.web.library import Library
from fanwright.web.requests import OfAnyCar, Opening, Reply
from fanwright.web.views.questions import guidance, question

_IS_THAT_RIGHT = Question("understood", "Is that right?", {"yes": "Yes", "no": "No, let me change it"})


def subject(library: Library, ask: OfAnyCar) -> System | Car:
    return library.system(ask.system) if ask.system else with_its_make(car_named(ask.car))


def next_question(library: Library, ask: Opening) -> Reply:
    """Or, once none is left, the text of the case. Either comes with the answers as they are to be kept."""
    return _next(library, ask) | {"answers": list(complaints.with_units(ask.answers).items())}


def _next(library: Library, ask: Opening) -> Reply:
    about, answers = subject(library, ask), ask.answers
    any_system = file.case_about(about).system
    try:
        heard = complaints.understood(any_system, ask.complaint)
    except FanwrightError as error:
        return {"not_understood": str(error)}
    if isinstance(about, Car) and (which := which_car.which_description(about)):
        if which.key not in answers:
            return _asked(str(about), which)
        about = which_car.described_as(about, one_of("answer", answers[which.key], which.choices))
    if isinstance(about, Car) and about.is_electric:
        return kept_as(complaints.with_complaint(file.case_about(about), heard, {}), ask)
    if isinstance(about, Car) and FANS.name not in answers:
        return _how_many_fans(about, any_system)
    case = complaints.with_complaint(_with_tools(_case_about(about, answers), ask), heard, answers)
    system = file.system_to_ask_about(case)
    to_ask = complaints.questions(system, heard.said, heard.unread) + [THERMOMETER] * ("scan-tool" in case.tools)
    if due := next((each for each in to_ask if each.key not in answers), None):
        return _asked(case.title, due)
    if ask.complaint not in complaints.TITLES and _IS_THAT_RIGHT.key not in answers:
        told = fragment(understood_blocks(system, case.seen, heard.not_understood))
        return _asked(case.title, _IS_THAT_RIGHT) | {"told": told}
    return kept_as(case, ask)


def kept_as(case: Case, ask: OfAnyCar) -> Reply:
    """What the page stores of a new case."""
    reference = ask.system.name if ask.system else case.system.reference
    return {"text": file.case_text(case, reference), "title": case.title, "system": None if case.car else reference}


def _asked(title: str, asked: Question) -> Reply:
    """Not to know is the last choice, so that nobody takes it for the usual one."""
    choices = dict(sorted(asked.choices.items(), key=lambda choice: choice[0] == UNKNOWN))
    if not choices:
        choices = {UNKNOWN: "I don't know"}
    return {"title": title, "key": asked.key, "question": question(asked.prompt, choices, asked.typed)}


def _how_many_fans(car: Car, system: System) -> Reply:
    choices = {**FANS.scale_in(system).choices, UNKNOWN: "I don't know"}
    guide = Guide(UNDER_THE_HOOD, [], [which_car.how_to_count_fans(car, system)])
    asked = _asked(str(car), Question(FANS.name, FANS.question(system), choices))
    return asked | {"guide": guidance(guide, [of_a_sight(FANS.name)])}


def _case_about(about: System | Car, answers: Mapping[str, str]) -> Case:
    if isinstance(about, System):
        return file.case_about(about)
    return which_car.with_fans_counted(about, None if answers[FANS.name] == UNKNOWN else answers[FANS.name])


def _with_tools(case: Case, ask: Opening) -> Case:
    stop_at = units.TEMPERATURE.as_typed(ask.stop_at or "") or None
    stated = file.new_case(case.system, ask.tools or ["none"], stop_at)
    thermometer = one_of("thermometer", ask.answers.get(THERMOMETER.key, case.thermometer), file.THERMOMETERS)
    return replace(case, tools=stated.tools, stop_at=stated.stop_at, thermometer=thermometer)
