"""The dialogue, at the terminal. The case file is its only memory, and is saved after every answer."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from fanwright import units
from fanwright.case import file
from fanwright.case.entry import Entry, observable_in, read_entry
from fanwright.case.file import Case
from fanwright.circuit.network import BENCH
from fanwright.cli.case_file import CaseFile, NewCase
from fanwright.cli.opening import opened
from fanwright.cli.output import progress_bar
from fanwright.cli.prompts import DONT_KNOW, HELP, TELL_ME, Aside, ask, choose
from fanwright.cli.screens import Screens, show_overheating_now
from fanwright.diagnosis.dialogue import Screen, entries_for, question_of
from fanwright.diagnosis.intake.tools import WHICH_TOOLS, tools_in
from fanwright.diagnosis.opening import Opening
from fanwright.diagnosis.result import Diagnosis
from fanwright.diagnosis.safety.steps import UNDER_THE_HOOD, Hazard
from fanwright.diagnosis.tables.prebuilding import compiling_meanwhile
from fanwright.errors import FanwrightError, one_of
from fanwright.files import refuse_existing
from fanwright.generic.car import Car
from fanwright.observations import OBSERVATIONS
from fanwright.observations.observation import Observation, Place
from fanwright.observations.peak import Peak, Smoke
from fanwright.observations.place_names import brief
from fanwright.observations.scales import Answer
from fanwright.observations.trying import Tried
from fanwright.observations.visible_parts import Sight
from fanwright.parts.kind import BATTERY, GROUND
from fanwright.render.blocks import Heading, Paragraph
from fanwright.render.terminal import show
from fanwright.system.model import System
from fanwright.text import capitalized

T = TypeVar("T")
_STANDS = {"off": "Key off", "on": "Key on, engine off", "running": "Engine running", "ac": "Engine running, A/C on"}
_WARMTHS = {"cold": "Cold", "warm": "At its usual heat", "hot": "Hot enough for every fan"}
_NOTHING = "no part"
_IN_PLACE_OF_AN_ANSWER = dict.fromkeys((Sight, Peak, Smoke), DONT_KNOW) | {Tried: {"skip": "I would rather not try it"}}
PREPARING = "Preparing this system, the first time only"


def start(opening: Opening, path: Path | None) -> Case | None:
    """Ask the opening questions, and then go on as with any case. None if nothing was answered."""
    if path:
        refuse_existing(path)
    show([Heading(opening.case.title)] if opening.about != Car() else [])
    new = NewCase(path)
    try:
        with compiling_meanwhile(opening.case.systems):
            opening = opened(opening, new.keep)
    except (EOFError, KeyboardInterrupt, Aside):
        return _leave(new.path) if new.path else None
    assert new.path
    return resume(new.path, warned=UNDER_THE_HOOD if "fans" in opening.answers else ())


def resume(path: Path, tools: list[str] | None = None, warned: Iterable[Hazard] = ()) -> Case:
    """With `tools`, those take the place of the case's own."""
    kept, screens = CaseFile(path), Screens(path, warned)
    case = kept.load()
    if tools:
        kept.edit(lambda text: file.with_tools(text, file.tools_named(tools)))
    show([Paragraph(f"Your answers are saved in {path}. {HELP}", "quiet")])
    try:
        with compiling_meanwhile(case.odds_by_looks):
            while _turn(kept, screens):
                pass
    except (EOFError, KeyboardInterrupt):
        pass
    return _leave(path)


def _leave(path: Path) -> Case:
    show([Paragraph(f"\nSaved. To go on: fanwright diagnose {path} --resume")])
    return file.load_case(path)


def _turn(kept: CaseFile, screens: Screens) -> bool:
    with progress_bar(PREPARING) as progress:
        screen = Screen(kept.load(), progress)
    screens.show(screen.diagnosis)
    telling = partial(_telling, screens, screen.diagnosis)
    try:
        return (
            _each_in_turn(screen, kept, telling) if screen.step else telling(lambda: _goes_on(screen.diagnosis, kept))
        )
    except Aside as aside:
        return _handle(str(aside), screen, kept)


def _telling(screens: Screens, diagnosis: Diagnosis, asking: Callable[[], T]) -> T:
    """Ask again after each word that only asks to be shown something."""
    while True:
        try:
            return asking()
        except Aside as aside:
            if str(aside) == "now":
                show_overheating_now()
            elif str(aside) in TELL_ME:
                screens.tell(str(aside), diagnosis)
            else:
                raise


def _goes_on(diagnosis: Diagnosis, kept: CaseFile) -> bool:
    """At an ending, offer whatever would take the case further."""
    ways: dict[str, tuple[str, Callable[[], None]]] = {}
    if diagnosis.is_proven:
        ways["repaired"] = "I have repaired it: check the repair", lambda: kept.answer(diagnosis.repair)
    elif diagnosis.case.skipped:
        ways["again"] = "Offer me again what I skipped", lambda: kept.edit(file.without_skipped)
    if tool := diagnosis.tool:
        tools = diagnosis.case.tools | {tool.name}
        ways["bought"] = f"I have {tool.words} now", lambda: kept.edit(lambda text: file.with_tools(text, tools))
    options = {"later": "Stop here for now"} | {key: words for key, (words, _) in ways.items()}
    if ways and (chosen := choose("What now?", options)) in ways:
        ways[chosen][1]()
        return True
    return False


def _handle(aside: str, screen: Screen, kept: CaseFile) -> bool:
    try:
        if aside == "undo" and not kept.take_back_the_answer():
            kept.undo()
        elif aside == "own":
            kept.load()
            kept.answer(replace(_own_reading(screen.diagnosis), own=True))
        elif aside == "tools":
            tools = ask(WHICH_TOOLS.prompt, lambda typed: tools_in(typed or " ".join(file.USUAL_TOOLS)))
            kept.edit(lambda text: file.with_tools(text, tools))
        elif aside == "skip" and screen.step:
            kept.answer(screen.step)
    except FanwrightError as error:
        show([Paragraph(str(error), "error")])
    except Aside as other:
        return str(other) != "quit"
    return aside != "quit"


def _own_reading(diagnosis: Diagnosis) -> Entry:
    system = diagnosis.system
    titles = {kind.key: kind.title for kind in observable_in(system)}
    kind = OBSERVATIONS[choose("What did you observe?", titles)]
    words = _own_setup(system) if kind.in_a_setup else {}
    words[kind.key] = kind.blank([_place(system, place, words.get("remove", ())) for place in kind.places(system)])
    return _answered(system, read_entry(system, words, answered=False))


def _own_setup(system: System) -> dict[str, Any]:
    """Whoever knows a case file's words may type those instead, such as key=on coolant=230F."""
    stands = choose(
        "How did the car stand?", _STANDS, read=lambda text: text if "=" in text else one_of("answer", text, _STANDS)
    )
    if "=" in stands:
        return dict(re.findall(r"(\w+)\s*=\s*(.+?)(?=\s+\w+\s*=|$)", stands))
    degrees = f"a temperature in {units.TEMPERATURE.preferred.symbol}"
    coolant = choose("How warm was it?", _WARMTHS, degrees, units.TEMPERATURE.as_typed)
    parts = {_NOTHING: "Nothing", **{unit: system.label(unit) for unit in system.units}}
    removed = choose("What was pulled out or unplugged?", parts)
    setup = {"key": "running", "ac": True} if stands == "ac" else {"key": stands}
    return setup | {"coolant": coolant, "remove": [] if removed == _NOTHING else [removed]}


def _place(system: System, place: Place, removed: Collection[str]) -> str:
    if place.options:
        return str(
            choose(f"{place.label}?", {each: capitalized(place.wording[each]) for each in place.options}, read=str)
        )
    loose = (BENCH + point for point, part in system.part_at.items() if part.unit in removed and not part.is_pin)
    points = {point: capitalized(brief(system, point)) for point in (GROUND, BATTERY, *system.part_at, *loose)}
    return str(choose(f"{place.label}: where?", points, read=str))


def _each_in_turn(screen: Screen, kept: CaseFile, telling: Callable[[Callable[[], Answer]], Answer]) -> bool:
    """Any one look of several may be skipped. Where they are one test, to skip the first is to skip it all.

    Each is saved as it is given. Until then, it is neither answered nor skipped.
    """
    step, answers = screen.step, dict[Observation, Answer]()
    assert step
    for count, observation in enumerate(step.observations, 1):
        try:
            answers[observation] = telling(partial(_answer_to, screen.diagnosis.system, observation))
        except Aside as aside:
            if str(aside) != "skip" or screen.is_skipped(answers):
                raise
        kept.answer(*entries_for(step, answers, count))
    return True


def _answered(system: System, step: Entry) -> Entry:
    return step.answered(*(_answer_to(system, observation) for observation in step.observations))


def _answer_to(system: System, observation: Observation) -> Answer:
    question = question_of(system, observation)
    choices = {**question.choices, **_IN_PLACE_OF_AN_ANSWER.get(type(observation), {})}
    answer: Answer = choose(question.prompt, choices, question.typed, observation.scale_in(system).read_typed)
    return answer
