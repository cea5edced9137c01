"""What a case comes to: a verdict, the suspects, and the next test."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from fanwright.case.entry import Entry
from fanwright.case.file import Case
from fanwright.diagnosis.hypotheses.source import MISFIT, Defect, Progress, unwatched
from fanwright.diagnosis.hypotheses.sources import sources_for
from fanwright.diagnosis.inference.belief import Belief, Report
from fanwright.diagnosis.planning.costs import AT_REST
from fanwright.diagnosis.planning.menu import menu_for
from fanwright.diagnosis.planning.planner import Planner
from fanwright.diagnosis.planning.repair import repair_checks
from fanwright.observations.scan_tool import Codes

SURE = 0.99
LISTED = 0.001
_SURELY_HEALTHY = 0.98
_HEALTHY_DESPITE_A_MISFIT = 0.9
Chooser = Callable[[Planner], Entry | None]


@dataclass(frozen=True)
class Suspect:
    """Faults that are present together. With none, it is a healthy car."""

    faults: tuple[Defect, ...]
    probability: float
    group: str
    hypothesis: int  # its number in the belief

    def to_json(self) -> dict[str, Any]:
        names = [fault.name for fault in self.faults]
        return {"faults": names, "probability": round(self.probability, 6), "group": self.group}


class Diagnosis:
    """`verdict` is normal, fault, undecided or no-match. `next` is the test to do, if one is worth doing."""

    def __init__(self, case: Case, progress: Progress = unwatched, choose: Chooser = Planner.next_step) -> None:
        self.case, self.system, self._choose = case, case.system, choose
        self.belief = Belief(sources_for(case), case.since_repair, case.new_parts)
        self.menu = menu_for(case.system, case.tools, case.limit)
        self.planner = Planner(self.belief, self.menu, case.skipped, progress)

    @cached_property
    def verdict(self) -> str:
        if self.belief.fewest_misfits > 1 or self._unexplained:
            return "no-match"
        if self.named:
            return "fault"
        return "normal" if self._looks_normal() else "undecided"

    def _looks_normal(self) -> bool:
        belief = self.belief
        if not belief.reports or self.strange_codes:
            return False
        healthy = belief.chance(belief.pool.is_healthy)
        if healthy < belief.presence[belief.leader]:
            return False
        return self._fits_a_healthy_car or healthy > _HEALTHY_DESPITE_A_MISFIT

    @property
    def _fits_a_healthy_car(self) -> bool:
        return bool((self.belief.healthy_fits > MISFIT).all())

    @cached_property
    def strange_codes(self) -> list[str]:
        """Standard fan codes that were read, but which this description does not know."""
        codes: set[str] = set()
        for report in self.belief.reports:
            if isinstance(report.observation, Codes):
                codes |= report.observation.strange(self.system, report.answer)
        return sorted(codes)

    @cached_property
    def _unexplained(self) -> list[Report]:
        """Reports that fit no car at all, and have not been checked again."""
        reports = self.belief.reports
        times_tried = Counter((report.entry.setup, report.observation) for report in reports)
        unexplained = []
        for report, fits in zip(reports, self.belief.fits, strict=True):
            if fits.max() < MISFIT and times_tried[report.entry.setup, report.observation] == 1:
                unexplained.append(report)
        return unexplained

    @cached_property
    def named(self) -> tuple[str, ...]:
        """The group that holds the fault, or the groups that no test can split; empty until that is 99 % sure."""
        belief = self.belief
        if belief.presence[belief.leader] >= SURE:
            return (belief.leader,)
        tied = sorted(self.planner.tied_with(belief.leader), key=lambda group: -belief.presence[group])
        for count in range(2, len(tied) + 1):
            if belief.chance_in_any(tied[:count]) >= SURE:
                return tuple(tied[:count])
        return ()

    @cached_property
    def suspects(self) -> list[Suspect]:
        probability = self.belief.probability
        listed = np.flatnonzero(probability >= LISTED)
        likeliest_first = listed[np.argsort(-probability[listed], kind="stable")]
        return [self._suspect(hypothesis) for hypothesis in likeliest_first.tolist()]

    def _suspect(self, hypothesis: int) -> Suspect:
        defects = self.belief.pool.defects_in(hypothesis)
        groups = [defect.group for defect in defects]
        group = " + ".join(groups) or "healthy"
        if set(groups) & set(self.named):
            group = " or ".join(self.named)
        return Suspect(defects, float(self.belief.probability[hypothesis]), group, hypothesis)

    @property
    def chance_healthy(self) -> float:
        """Or as good as healthy."""
        return self.belief.chance(self.belief.as_good_as_healthy)

    @cached_property
    def next(self) -> Entry | None:
        if self.verdict == "fault":
            return None
        for step in self._due():
            if self.planner.may_do(step):
                return step
        is_hopeless = self.belief.fewest_misfits > 2
        if is_hopeless or self.chance_healthy >= _SURELY_HEALTHY:
            return None
        return self._choose(self.planner)

    def _due(self) -> Iterator[Entry]:
        """Steps that come before any planning: a second look at the inexplicable, and the check of a repair."""
        for report in self._unexplained:
            yield report.entry.step
        entries = self.belief.entries
        if entries and entries[0].repaired and self._fits_a_healthy_car:
            done = {entry.step for entry in entries}
            yield from (check.step for check in repair_checks(self.menu) if check.step not in done)

    @property
    def repair(self) -> Entry:
        """The entry that records a repair of what was named, after which the diagnosis checks it."""
        return replace(AT_REST, repaired=self.named)

    def to_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "suspects": [suspect.to_json() for suspect in self.suspects],
            "next": self.next.words() if self.next else None,
        }
