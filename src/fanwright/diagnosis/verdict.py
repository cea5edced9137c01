"""What a case comes to: a verdict, the suspects, and the next test."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from fanwright.case.entry import Entry
from fanwright.case.file import Case
from fanwright.diagnosis.belief import MISFIT, Belief, Report
from fanwright.diagnosis.planner import Planner
from fanwright.diagnosis.repair import repair_check
from fanwright.diagnosis.table import Progress, table_for
from fanwright.system.faults import Fault
from fanwright.vehicle.computer import known_codes

_FAN_CODE = re.compile(r"P048[0-5]|P069[1-6]|P052[6-9]")
SURE = 0.99
LISTED = 0.001
_SURELY_HEALTHY = 0.98
Chooser = Callable[[Planner], Entry | None]


@dataclass(frozen=True)
class Suspect:
    """Faults that are present together. With none, it is a healthy car."""

    faults: tuple[Fault, ...]
    probability: float
    group: str

    def to_json(self) -> dict[str, Any]:
        names = [fault.name for fault in self.faults]
        return {"faults": names, "probability": round(self.probability, 6), "group": self.group}


class Diagnosis:
    """`verdict` is normal, fault, undecided or no-match. `next` is the test to do, if one is worth doing."""

    def __init__(self, case: Case, progress: Progress = lambda _: None, choose: Chooser = Planner.next_step) -> None:
        self.case, self.system, self._choose = case, case.system, choose
        self.table = table_for(case.system, case.tools, case.thermometer, case.limit).prepare(progress)
        self.belief = Belief(case)
        self.planner = Planner(self.belief, self.table)

    @cached_property
    def verdict(self) -> str:
        belief = self.belief
        if belief.fewest_misfits > 1 or self._unexplained:
            return "no-match"
        if self.named:
            return "fault"
        healthy = belief.probability[0]
        fits = all(fit > MISFIT for fit in self.healthy_fits) or healthy > 0.9
        is_likeliest = healthy >= belief.presence.max()
        return "normal" if belief.reports and fits and is_likeliest and not self.strange_codes else "undecided"

    @cached_property
    def strange_codes(self) -> list[str]:
        """Standard fan codes that were read, but which this description does not know."""
        read = {code for r in self.belief.reports if isinstance(r.answer, frozenset) for code in r.answer}
        return sorted(code for code in read - known_codes(self.system).keys() if _FAN_CODE.fullmatch(code))

    @cached_property
    def healthy_fits(self) -> list[float]:
        """How well each report fits a healthy car."""
        return list(self.belief.fits[:, self.belief.hypothesis == 0].mean(axis=1))

    @cached_property
    def _unexplained(self) -> list[Report]:
        """Reports that fit no car at all, and have not been checked again."""
        reports = self.belief.reports
        tried = [(report.entry.setup, report.check) for report in reports]
        impossible = np.flatnonzero(self.belief.fits.max(axis=1, initial=0) < MISFIT)
        return [reports[i] for i in impossible if tried.count(tried[i]) == 1]

    @cached_property
    def named(self) -> tuple[str, ...]:
        """The group that holds the fault, or the groups that no test can split; empty until that is 99 % sure."""
        belief = self.belief
        leader = int(belief.presence.argmax())
        tied = [leader] if belief.presence[leader] >= SURE else self.planner.tied_with(leader)
        tied.sort(key=lambda group: -belief.presence[group])
        for count in range(1, len(tied) + 1):
            if belief.weight[np.isin(belief.group_of, tied[:count]).any(axis=1)].sum() >= SURE:
                return tuple(belief.groups[group] for group in tied[:count])
        return ()

    @cached_property
    def suspects(self) -> list[Suspect]:
        belief = self.belief
        example = np.unique(belief.hypothesis, return_index=True)[1]
        suspects = []
        for hypothesis in np.argsort(-belief.probability, kind="stable"):
            if belief.probability[hypothesis] < LISTED:
                break
            faults = tuple(belief.faults[i] for i in belief.which[example[hypothesis]] if i >= 0)
            groups = [fault.group for fault in faults]
            group = " or ".join(self.named) if set(groups) & set(self.named) else " + ".join(groups) or "healthy"
            suspects.append(Suspect(faults, float(belief.probability[hypothesis]), group))
        return suspects

    @cached_property
    def next(self) -> Entry | None:
        if self.verdict == "fault":
            return None
        skipped = [entry.step for entry in self.case.skipped]
        for step in self._due():
            if step.tools <= self.case.tools and step not in skipped and self._may_do(step):
                return step
        if self.belief.weight[self.belief.as_good_as_healthy].sum() >= _SURELY_HEALTHY:
            return None
        return None if self.belief.fewest_misfits > 2 else self._choose(self.planner)

    def _may_do(self, step: Entry) -> bool:
        return step in self.table.place and self.planner.is_safe(step)

    def _due(self) -> Iterator[Entry]:
        """Steps that come before any planning: a second look at the inexplicable, and the check of a repair."""
        yield from (report.entry.step for report in self._unexplained)
        entries = self.belief.entries
        if entries and entries[0].repaired and all(fit > MISFIT for fit in self.healthy_fits):
            done = [entry.step for entry in entries]
            yield from (step for step in repair_check(self.table).values() if step not in done)

    def to_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "suspects": [suspect.to_json() for suspect in self.suspects],
            "next": self.next.words() if self.next else None,
        }
