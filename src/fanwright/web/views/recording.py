"""Writing an answer into a case. It is quick, so the answer is safe before any slow work begins."""

from fanwright import units
from fanwright.case import file
from fanwright.case.entry import Entry
from fanwright.case.file import Case
from fanwright.errors import FanwrightError
from fanwright.web.asks import OfACase, Record, Reply, Words
from fanwright.web.library import Library


class _AnswerError(FanwrightError):
    def __init__(self, message: str, place: int) -> None:
        super().__init__(message)
        self.place = place


def case_in(library: Library, ask: OfACase, name: str = "the case") -> Case:
    return file.read_case(ask.text.removeprefix("\ufeff"), name, lambda system: library.named(system, ask.system))


def record(library: Library, ask: Record) -> Reply:
    """The new text is read back first, so that the page never keeps a case which would not open."""
    text = ask.text.removeprefix("\ufeff")
    if ask.undo:
        text = file.without_last(text)
    if ask.unskip:
        text = file.without_skipped(text)
    if ask.tools is not None:
        text = file.with_tools(text, file.tools_named(ask.tools))
    if ask.step:
        case = case_in(library, OfACase(text=text, system=ask.system))
        try:
            text = file.with_answer(text, _entries(case, ask.step, ask.answers))
        except _AnswerError as error:
            return {"error": str(error), "answer_at": error.place}
    case_in(library, OfACase(text=text, system=ask.system))
    return {"text": text}


def _entries(case: Case, words: Words, typed: list[str]) -> list[Entry]:
    step = file.entry_in(case, in_chosen_units(words), answered=False)
    if typed and len(typed) != len(step.observations):
        raise FanwrightError("each question needs an answer")
    system, answers = case.system_for(step), {}
    for place, (observation, answer) in enumerate(zip(step.observations, typed, strict=False)):
        try:
            if answer.strip():
                answers[observation] = observation.scale_in(system).read_typed(answer)
        except FanwrightError as error:
            raise _AnswerError(str(error), place) from None
    return step.partly_answered(answers) or [step]


def in_chosen_units(step: Words) -> Words:
    coolant = step.get("coolant")
    return step | {"coolant": units.TEMPERATURE.as_typed(coolant)} if isinstance(coolant, str) else step
