"""How a test may turn out, in words."""

from fanwright.case.entry import Entry
from fanwright.diagnosis.planning.outcomes import Outcome
from fanwright.system.model import System


def outcome_words(system: System, step: Entry, outcome: Outcome) -> str:
    if len(step.observations) == 1:
        return step.observations[0].scale_in(system).words(outcome.answers[0])
    results = zip(step.observations, outcome.answers, strict=True)
    return ", ".join(observation.result_words(system, answer) for observation, answer in results)
