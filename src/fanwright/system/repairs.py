"""The jobs that mend faults, with their prices and times. They are all in repairs.toml."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.resources import files
from typing import Any, Literal

from fanwright.parts.kind import CauseKind
from fanwright.parts.roles import Protector
from fanwright.system.faults import Fault
from fanwright.system.model import System
from fanwright.system.repair_groups import may_have_a_main_relay

_CHEAP_USD = 80  # at the top of its range


@dataclass(frozen=True, eq=False)
class Job:
    name: str
    cause: CauseKind
    title: str
    price_usd: Sequence[int]  # low and high
    minutes: int
    difficulty: Literal["easy", "moderate", "hard", "workshop"]
    diagnosis: str  # what to ask a workshop for, while it is only a suspect
    only: Sequence[str] = ()  # the failures that it mends, if not all of its cause
    borrowed: float = 0.0  # the chance that the car has a twin of the part, to try for nothing
    first: str = ""  # what to do before buying anything
    where: str = ""
    ask_for: str = ""
    steps: Sequence[str] = ()
    killed_by: str = ""
    rewordings: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    @property
    def is_cheap(self) -> bool:
        return self.price_usd[1] <= _CHEAP_USD

    @property
    def needs_a_workshop(self) -> bool:
        return self.difficulty == "workshop"

    def worded_for(self, *circumstances: str) -> "Job":
        """Return it as it is for these failures or sorts of part. The later ones prevail."""
        changes = {key: value for each in circumstances for key, value in self.rewordings.get(each, {}).items()}
        return replace(self, **changes) if changes else self


@cache
def jobs() -> dict[str, Job]:
    tables = tomllib.loads((files(__package__) / "repairs.toml").read_text(encoding="utf-8"))
    return {
        name: Job(name, CauseKind(table.pop("cause")), rewordings=table.pop("if", {}), **table)
        for name, table in tables.items()
    }


def job_for(fault: Fault) -> Job:
    return _job_for(fault.cause, fault.mode_name)


@cache
def _job_for(cause: CauseKind, failure: str) -> Job:
    return next(job for job in jobs().values() if job.cause is cause and (failure in job.only or not job.only))


def sorts_of_part(system: System, group: str) -> Iterator[str]:
    """Yield what sets this part apart from others of its kind, when it comes to repairing it."""
    part = system.parts.get(group)
    if part and part.kind.electronic:
        yield "electronic"
    if part and isinstance(part.kind, Protector) and part.kind.spliced:
        yield "spliced"
    wire = system.wires.get(group.removeprefix("wire:"))
    if wire and may_have_a_main_relay(system, wire):
        yield "behind-a-main-relay"
    if any(each.unit == group != each.name for each in system.parts.values()):
        yield "sealed"
