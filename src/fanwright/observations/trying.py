"""The outcome of a repair that was tried before its fault was proven."""

from collections.abc import Iterator
from typing import Any, Self

from fanwright.arrays import Number
from fanwright.errors import FanwrightError, one_of
from fanwright.observations.cooling import Level
from fanwright.observations.inspection import LOOSE, Looks, Plug
from fanwright.observations.observation import Observation, Scene, as_table
from fanwright.observations.scales import Answer, Between, Tabled, row_of
from fanwright.system.faults import Fault
from fanwright.system.model import System
from fanwright.system.outside_faults import repairable_in
from fanwright.system.repairs import job_for, jobs
from fanwright.system.wording import group_words
from fanwright.text import listed
from fanwright.vehicle.setup import Setup, names

CURED, IN_VAIN = "cured", "same"
_KEYS = ("job", "parts", "result")
_NEW_PARTS = ("blade", "motor", "relay", "resistor", "module", "fuse", "wire", "thermostat")
_PUT_RIGHT_BY: dict[tuple[type[Observation], Answer], tuple[str, ...]] = {
    (Plug, LOOSE): ("push-plug",),
    (Plug, "melted"): ("wire",),
    (Looks, "melted"): _NEW_PARTS,
    (Looks, "broken"): _NEW_PARTS,
    (Looks, "blocked"): ("free-blade", "wash-radiator"),
    (Level, "low"): ("coolant",),
}


class Tried(Observation):
    """Written `tried = { job = JOB, parts = [PART or WIRE], result = ANSWER }`."""

    key, title, answer_key = "tried", "A repair that was tried", "result"
    scale = Tabled(((CURED, "the trouble has gone, or is less"), (IN_VAIN, "nothing has changed")), ((0, 1), (1, 0)))
    in_a_setup = False
    is_test = False

    @property
    def job(self) -> str:
        return self.at[0]

    @property
    def groups(self) -> tuple[str, ...]:
        return self.at[1:]

    def mends(self, fault: Fault) -> bool:
        return fault.group in self.groups and job_for(fault).name == self.job

    @staticmethod
    def may_put_right(seen: Observation, answer: Answer) -> bool:
        """Say whether this is a finding of damage, which some job would do away with."""
        return (type(seen), answer) in _PUT_RIGHT_BY

    def puts_right(self, system: System, seen: Observation, answer: Answer) -> bool:
        is_the_job = self.job in _PUT_RIGHT_BY.get((type(seen), answer), ())
        return is_the_job and not seen.examines(system).isdisjoint(self.groups)

    @classmethod
    def read(cls, system: System, setup: Setup, written: Any) -> Iterator[tuple[Self, Any]]:
        table = {one_of("key", key, _KEYS): value for key, value in as_table(written, _KEYS).items()}
        for missing in (key for key in _KEYS if table.get(key, []) == []):
            raise FanwrightError(f"'{missing}' is missing")
        groups = names("part or wire", table["parts"], tuple(repairable_in(system)))
        yield cls((one_of("job", str(table["job"]), jobs()), *groups)), table["result"]

    def write(self, words: dict[str, Any], answer: Any) -> None:
        words[self.key] = dict(zip(_KEYS, (self.job, list(self.groups), answer), strict=True))

    def _has_its_places(self, system: System, setup: Setup) -> bool:
        return set(self.groups) <= repairable_in(system)

    def predict(self, scene: Scene) -> Number:
        return row_of(scene.has(self.mends))

    def subject(self, system: System) -> str:
        return f"after work on {listed(group_words(system, group, self.job) for group in self.groups)}"

    def question(self, system: System) -> str:
        return "Has the trouble gone?"

    def result_words(self, system: System, answer: Answer | Between) -> str:
        return f"{self.subject(system)}, {self.scale.words(answer)}"
