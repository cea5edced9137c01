"""The questions that open a dialogue: what is wrong, which car it is, and which tools are at hand."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from fanwright.case import file
from fanwright.case.file import Case
from fanwright.cli.prompts import DONT_KNOW, Aside, ask, choose
from fanwright.diagnosis.intake import complaints
from fanwright.diagnosis.intake.complaints import UNKNOWN, Question
from fanwright.diagnosis.intake.own_words import Heard, tools_in
from fanwright.diagnosis.safety.steps import UNDER_THE_HOOD
from fanwright.diagnosis.telling import which_car
from fanwright.diagnosis.telling.which_car import FANS, NONE_OF_THESE, THERMOMETER
from fanwright.errors import FanwrightError
from fanwright.generic.car import Car, car_named
from fanwright.generic.vehicle_list import with_its_make
from fanwright.render.blocks import Paragraph
from fanwright.render.setups import understood_blocks
from fanwright.render.terminal import show
from fanwright.system.model import System

T = TypeVar("T")


def opened(case: Case, keep: Callable[[Case], None]) -> Case:
    """With its complaint, and with its car settled as far as a name and a count of the fans can.

    Once the car has a name, the case is handed to `keep` after every answer.
    """
    heard = _what_is_wrong(case.system)
    if case.car is not None:
        case = replace(file.case_about(_named(case.car)), tools=case.tools, stop_at=case.stop_at)
        keep(_so_far(case, heard, {}))
        case = case if case.is_out_of_scope else _with_its_circuit(case)
    return _with_its_complaint(case, heard, keep)


def _so_far(case: Case, heard: Heard, answers: complaints.Answers) -> Case:
    """With no more than the owner's words, if what they come to cannot be read."""
    try:
        return complaints.with_complaint(case, heard, answers)
    except FanwrightError:
        return replace(case, said=heard.text, unread=(heard.text,) if heard.text else ())


def with_tools(case: Case, ask_tools: bool) -> Case:
    if ask_tools:
        prompt = (
            "Which tools have you? Name any of: multimeter, test light, fused jumper wire, scan tool, current clamp, "
            "infrared thermometer. Or say none. Enter alone means the first three."
        )
        tools = _or_else(frozenset[str](), ask, prompt, lambda text: tools_in(text) if text else case.tools)
        case = replace(case, tools=tools)
    if "scan-tool" in case.tools:
        case = replace(case, thermometer=_or_else("gauge", choose, THERMOMETER.prompt, THERMOMETER.choices))
    return case


def _or_else(unknown: T, question: Callable[..., T], *arguments: Any) -> T:
    """Not to know is always an answer."""
    try:
        return question(*arguments)
    except Aside as aside:
        if str(aside) != "skip":
            raise
        return unknown


def _what_is_wrong(system: System) -> Heard:
    read = partial(complaints.understood, system)
    return _or_else(Heard([], []), choose, "What is wrong?", complaints.titles(system), "your own words", read)


def _named(car: Car) -> Car:
    if not str(car):
        prompt = "What is the car? Give its year, make and model, or as much as you know."
        car = with_its_make(_or_else(car, ask, prompt, car_named))
        show([Paragraph(f"Taken as: {car}", "quiet")] if str(car) else [])
    return car


def _with_its_circuit(case: Case) -> Case:
    car = case.car_as_seen
    about: System | Car = car
    if question := which_car.which_description(car):
        about = which_car.described_as(car, _or_else(NONE_OF_THESE, choose, question.prompt, question.choices))
    if isinstance(about, Car):
        settled = which_car.with_fans_counted(about, _fans_of(about, case.system))
    else:
        settled = file.case_about(about)
    return replace(settled, tools=case.tools, stop_at=case.stop_at)


def _fans_of(car: Car, system: System) -> object:
    warnings = (Paragraph(hazard.value, "warning") for hazard in UNDER_THE_HOOD)
    show([Paragraph(which_car.how_to_count_fans(car, system), "quiet"), *warnings])
    scale = FANS.scale_in(system)
    return _or_else(None, choose, FANS.question(system), {**scale.choices, **DONT_KNOW}, "", scale.read)


def _with_its_complaint(case: Case, heard: Heard, keep: Callable[[Case], None]) -> Case:
    system = file.system_to_ask_about(case)
    answers: dict[str, str] = {}
    keep(_so_far(case, heard, answers))
    for question in [] if case.car_as_seen.is_electric else complaints.questions(system, heard.said, heard.unread):
        read = partial(_checked, case, heard, question) if question.typed else None
        answers[question.key] = _or_else(UNKNOWN, choose, question.prompt, question.choices, question.typed, read)
        keep(_so_far(case, heard, answers))
    try:
        told = complaints.with_complaint(case, heard, answers)
    except FanwrightError as error:
        show([Paragraph(str(error), "error")])
        return _with_its_complaint(case, _what_is_wrong(system), keep)
    show(understood_blocks(system, told.seen, heard.not_understood))
    if not told.seen or _or_else("yes", choose, "Is that right?", {"yes": "Yes", "no": "No: start again"}) == "yes":
        return told
    keep(case)
    return _with_its_complaint(case, _what_is_wrong(system), keep)


def _checked(case: Case, heard: Heard, question: Question, typed: str) -> str:
    """As it was typed, if it makes sense. What the owner said is judged apart, or no answer could mend it."""
    still_open = [words for words in heard.said if None in words.values()]
    complaints.entries(file.system_to_ask_about(case), still_open, {question.key: typed})
    return typed
