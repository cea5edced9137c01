"""How a test may turn out, in words."""

from fanwright.case.entry import Entry
from fanwright.observations.scales import Answers
from fanwright.system.model import System
from fanwright.system.wording import group_words


def outcome_words(system: System, step: Entry, answers: Answers) -> str:
    if len(step.observations) == 1:
        return step.observations[0].scale_in(system).words(answers[0])
    results = zip(step.observations, answers, strict=True)
    return ", ".join(observation.result_words(system, answer) for observation, answer in results)


def percent(probability: float) -> str:
    if probability > 0.999:
        return "over 99.9 %"
    decimals = 0 if 0.095 < probability < 0.985 else 1
    return f"{probability * 100:.{decimals}f} %"


def repair_words(system: System, group: str | None) -> str:
    return group_words(system, group) if group else "nothing wrong"
