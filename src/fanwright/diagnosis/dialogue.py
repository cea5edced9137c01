"""What is asked next about a case, and what an answer comes to. Terminal, app and benchmarks only draw it.

An `Opening` gathers the answers that make a case. From then on, each `Screen` is of a case.
"""

from collections.abc import Mapping
from dataclasses import replace

from fanwright.case.entry import Entry
from fanwright.case.file import Case
from fanwright.diagnosis.result import Diagnosis
from fanwright.observations.observation import Observation
from fanwright.observations.scales import Answer
from fanwright.progress import Progress, unwatched
from fanwright.question import Question
from fanwright.system.model import System


class Screen:
    """A case's diagnosis, and the step that it asks for."""

    def __init__(self, case: Case, progress: Progress = unwatched) -> None:
        self.case, self.diagnosis = case, Diagnosis(case, progress)
        self.step = self.diagnosis.to_answer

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
