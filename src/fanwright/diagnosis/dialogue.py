"""The whole conversation: what is asked next, and what an answer comes to. Terminal, app and benchmarks only draw it.

It has two parts. An `Opening` gathers the answers that make a case. From then on, each `Screen` is of a case.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from fanwright.case import file
from fanwright.case.entry import Entry
from fanwright.case.file import Case
from fanwright.diagnosis.intake import complaints
from fanwright.diagnosis.intake.own_words import Heard, tools_in
from fanwright.diagnosis.result import Diagnosis
from fanwright.errors import one_of
from fanwright.generic.car import Car, car_named
from fanwright.generic.vehicle_list import descriptions_of, with_its_make
from fanwright.loading.loader import load
from fanwright.observations.observation import Observation
from fanwright.observations.scales import Answer
from fanwright.observations.visible_parts import Sight, read_sight
from fanwright.progress import Progress, unwatched
from fanwright.question import UNKNOWN, Question
from fanwright.system.model import System
from fanwright.vehicle.setup import Setup

FANS = Sight(("fans",))
_NONE_OF_THESE = "none"
_OF_THE_CAR = ("car", "description", "fans")
_CAR = Question("car", "What is the car? Give its year, make and model, or as much as you know.", {})
_UNDERSTOOD = Question("understood", "Is that right?", {"yes": "Yes", "no": "No, let me change it"})
_TOOLS = Question(
    "tools",
    "Which tools have you? Name any of: multimeter, test light, fused jumper wire, scan tool, current clamp, "
    "infrared thermometer. Or say none. Enter alone means the first three.",
    {},
)
_THERMOMETER = Question(
    "thermometer", "Where do you read the temperature?", {"gauge": "The dash gauge", "scan-tool": "The scan tool"}
)


@dataclass(frozen=True)
class Opening:
    """All that has been said towards a new case. To read `case` raises an error if an answer makes no sense."""

    about: System | Car
    tools: Sequence[str] | None = None  # if they are known without asking
    stop_at: str | None = None
    answers: Mapping[str, str] = field(default_factory=dict)  # by the keys of their questions, in order

    @property
    def question(self) -> Question | None:
        """The one that is due. With none, the case is ready."""
        return next((each for each in self._questions() if each.key not in self.answers), None)

    def _questions(self) -> Iterator[Question]:
        """Each hangs on the answers before it, so none is worked out before those are in."""
        yield Question("complaint", "What is wrong?", complaints.titles(self._first.system), "your own words")
        if self.about == Car():
            yield _CAR
        if isinstance(self._named, Car) and (own := descriptions_of(self._named)):
            choices = {each.reference: "; ".join(map(str, each.covers)) for each in own}
            prompt = "We have this car's own circuit. Is yours one of these?"
            yield Question("description", prompt, choices | {_NONE_OF_THESE: "No, or I am not sure"})
        if isinstance(self._subject, Car) and not self._subject.is_electric:
            system = self.case.system
            yield Question("fans", FANS.question(system), {**FANS.scale_in(system).choices, UNKNOWN: "I don't know"})
        if not self.case.car_as_seen.is_electric:
            yield from complaints.questions(file.system_to_ask_about(self.case), self.heard.said, self.heard.unread)
        if self.heard.text and (self.case.seen or self.heard.not_understood):
            yield _UNDERSTOOD
        if self.tools is None and not self.case.is_out_of_scope:
            yield _TOOLS
        if "scan-tool" in self.case.tools:
            yield _THERMOMETER

    def with_answer(self, answer: str) -> "Opening":
        """Answer the question that is due, or raise an error that says what is wrong with the answer."""
        question = self.question
        assert question
        if question.choices and not question.typed and answer != UNKNOWN and question.key != "fans":
            answer = one_of("answer", answer, question.choices)
        answers = {**self.answers, question.key: answer}
        if question is _UNDERSTOOD and answer == "no":
            answers = {key: each for key, each in answers.items() if key in _OF_THE_CAR}
        answered = replace(self, answers=complaints.with_units(answers))
        _ = answered.case  # which raises the error
        return answered

    def without_last_answer(self) -> "Opening":
        return replace(self, answers=dict(list(self.answers.items())[:-1]))

    @cached_property
    def case(self) -> Case:
        """As far as it has been told."""
        case = file.case_about(self._counted)
        case = replace(case, tools=self._tools(case), stop_at=self._first.stop_at, thermometer=self._thermometer)
        if self.answers.get("fans") == UNKNOWN:
            case = replace(case, skipped=(Entry(Setup(), (FANS,)),))
        return complaints.with_complaint(case, self.heard, self.answers)

    @cached_property
    def heard(self) -> Heard:
        complaint = self._given("complaint")
        return Heard([], []) if complaint is None else complaints.understood(self._first.system, complaint)

    def _given(self, key: str) -> str | None:
        return None if self.answers.get(key) == UNKNOWN else self.answers.get(key)

    @cached_property
    def _first(self) -> Case:
        return file.new_case(self.about, self.tools, self.stop_at)

    @cached_property
    def _named(self) -> System | Car:
        name = self._given("car")
        return with_its_make(car_named(name)) if name else self.about

    @cached_property
    def _subject(self) -> System | Car:
        """A description is for certain years and engines, so it is used only if its owner says that it is theirs."""
        if not (isinstance(self._named, Car) and "description" in self.answers):
            return self._named
        choices = [*(each.reference for each in descriptions_of(self._named)), _NONE_OF_THESE]
        chosen = one_of("answer", self._given("description") or _NONE_OF_THESE, choices)
        return replace(self._named, described=False) if chosen == _NONE_OF_THESE else load(chosen)

    @property
    def _counted(self) -> System | Car:
        if isinstance(self._subject, Car) and (count := self._given("fans")) is not None:
            return self._subject.with_sights({FANS.name: read_sight(FANS.name, count)})
        return self._subject

    def _tools(self, case: Case) -> frozenset[str]:
        if self.answers.get("tools") == UNKNOWN or case.is_out_of_scope:
            return frozenset()
        return tools_in(self.answers["tools"]) if self.answers.get("tools") else self._first.tools

    @property
    def _thermometer(self) -> str:
        return one_of("thermometer", self._given("thermometer") or "gauge", file.THERMOMETERS)


class Screen:
    """A case's diagnosis, and the step that it asks for."""

    def __init__(self, case: Case, progress: Progress = unwatched) -> None:
        self.case, self.diagnosis = case, Diagnosis(case, progress)
        self.step = self.diagnosis.next

    @property
    def is_one_test(self) -> bool:
        """Whether its questions belong together. If not, as in the walk round, each can be skipped by itself."""
        assert self.step
        are_looks = all(each.by_eye or each.tool for each in self.step.observations)
        return self.step in self.diagnosis.menu.place or not are_looks

    def is_skipped(self, answers: Mapping[Observation, Answer]) -> bool:
        """Say whether the whole step is skipped, once its first question has been asked."""
        assert self.step
        return self.is_one_test and self.step.observations[0] not in answers

    def answered(self, answers: Mapping[Observation, Answer]) -> Case:
        """Return the next case. An observation that has no answer was skipped."""
        assert self.step
        return self.case.with_entries(entries_for(self.step, {} if self.is_skipped(answers) else answers))

    def repaired(self) -> Case:
        """Return the next case, once all that was found has been repaired."""
        return self.case.with_entry(self.diagnosis.repair)


def entries_for(step: Entry, answers: Mapping[Observation, Answer], asked: int | None = None) -> list[Entry]:
    """Return what to add to a case, once so many of a step's questions have been asked. That needs no diagnosis."""
    return replace(step, observations=step.observations[:asked]).partly_answered(answers) or [step]


def question_of(system: System, observation: Observation) -> Question:
    scale = observation.scale_in(system)
    return Question(observation.key, observation.question(system), scale.choices, scale.hint)
