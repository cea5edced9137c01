"""What a case comes to: its findings, its suspects, and the step that is due."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from fanwright.case.entry import Entry
from fanwright.diagnosis.buying_a_tool import tool_worth_buying
from fanwright.diagnosis.decision import Action, Do, decide
from fanwright.diagnosis.findings import Findings
from fanwright.diagnosis.next_step import Due, step_due
from fanwright.diagnosis.prices import WORKSHOP_MINUTES, WORKSHOP_RANGE_USD, Tool
from fanwright.diagnosis.referral import leading_suspects, tests_to_ask_for
from fanwright.diagnosis.tables.costs import AT_REST
from fanwright.generic.vehicle_list import BELT
from fanwright.parts.kind import CauseKind
from fanwright.system.faults import Fault
from fanwright.text import listed

LISTED = 0.001
_ELECTRIC = "electric-car"  # in place of a circuit


@dataclass(frozen=True)
class Suspect:
    """Faults that are present together. With none, it is a healthy car."""

    faults: tuple[Fault, ...]
    probability: float
    group: str

    def to_json(self) -> dict[str, Any]:
        names = [fault.name for fault in self.faults]
        return {"faults": names, "probability": round(self.probability, 6), "group": self.group}


class Diagnosis(Findings):
    """`verdict` is normal, fault, undecided or no-match. `action` is what to do.

    `next` is the best test, if one is worth doing. There may be one while the action is a try, or nothing.
    """

    @cached_property
    def due(self) -> Due | None:
        return step_due(self)

    @cached_property
    def action(self) -> Action:
        return decide(self, self.due)

    @property
    def next(self) -> Entry | None:
        return self.due.step if self.due else None

    @property
    def to_answer(self) -> Entry | None:
        """The step whose answers come next: whether an unproven repair has helped, or else the test."""
        return self.action.fix.step if self.action.fix and not self.is_proven else self.next

    @property
    def is_proven(self) -> bool:
        """Whether the action is the repair of a proven fault."""
        return self.verdict == "fault" and self.action.do is Do.REPAIR

    @cached_property
    def tool(self) -> Tool | None:
        """One that the owner lacks, and that would likely save more than it costs."""
        return tool_worth_buying(self, self.due, self.action)

    @property
    def is_out_of_scope(self) -> bool:
        return self.case.is_out_of_scope

    @cached_property
    def suspects(self) -> list[Suspect]:
        probability = self.belief.probability
        listed = np.flatnonzero((probability >= LISTED) & (not self.is_out_of_scope))
        return [self._suspect(each) for each in listed[np.argsort(-probability[listed], kind="stable")].tolist()]

    def _suspect(self, hypothesis: int) -> Suspect:
        faults = self.belief.faults_in(hypothesis)
        groups = [fault.group for fault in faults]
        group = " or ".join(self.named) if set(groups) & set(self.named) else " + ".join(groups) or "healthy"
        return Suspect(faults, float(self.belief.probability[hypothesis]), group)

    @property
    def causes(self) -> dict[str, float]:
        """The chance that a fault of each kind is present, the likeliest first."""
        chances = {"healthy": self.belief.healthy} | {str(kind): self._chance_of(kind) for kind in CauseKind}
        if self.is_out_of_scope:
            chances = {kind: float(kind == CauseKind.OTHER) for kind in chances}
        return dict(sorted(chances.items(), key=lambda item: -item[1]))

    def _chance_of(self, kind: CauseKind) -> float:
        return self.belief.chance_of(lambda fault: fault.cause is kind)

    @property
    def chance_healthy(self) -> float:
        return self.belief.healthy

    @property
    def repair(self) -> Entry:
        """The entry that records a repair of all that was proven, after which the diagnosis checks it."""
        return replace(AT_REST, repaired=(*self.named, *self.also_named))

    def to_json(self) -> dict[str, Any]:
        check = self.repair_check
        circuits = {"circuits": self._circuits_json()} if self.case.car else {}
        return {
            "verdict": self.verdict,
            "suspects": [suspect.to_json() for suspect in self.suspects],
            "action": self._action_json(),
            "next": self.next.words() if self.next else None,
            "causes": {kind: round(chance, 6) for kind, chance in self.causes.items()},
            "drive": str(self.driving.drive),
            "repair": check and {"status": str(check.status), "checks": check.count, "done": check.done},
            **circuits,
        }

    def _action_json(self) -> dict[str, Any]:
        do, fix, tool = self.action.do, self.action.fix, self.tool
        what, chance, minutes, price, difficulty = self._terms()
        return {
            "do": str(do),
            "what": what,
            "chance": round(chance, 6),
            "minutes": minutes,
            "price_usd": list(price),
            "difficulty": difficulty,
            "job": fix and fix.job.name,
            "parts": list(fix.groups) if fix else [],
            "tool": tool and {"name": tool.name, "price_usd": list(tool.price_usd)},
        }

    def _terms(self) -> tuple[str, float, float, Sequence[float], str]:
        """Return the action's `what`, chance, minutes, price and difficulty."""
        if fix := self.action.fix:
            return str(fix.job.cause), fix.chance, fix.job.minutes, fix.job.price_usd, fix.job.difficulty
        if self.action.do is Do.NOTHING:
            return "healthy", self.belief.healthy, 0, (0, 0), "easy"
        if self.action.do is Do.WORKSHOP:
            chance = min(sum(fix.chance for fix in leading_suspects(self)), 1.0)
            return "; ".join(tests_to_ask_for(self)), chance, WORKSHOP_MINUTES, WORKSHOP_RANGE_USD, "workshop"
        assert self.next
        what = listed(each.subject(self.case.system_for(self.next)) for each in self.next.observations)
        minutes = self.offers.minutes(self.next)
        return what, max(self.belief.ranking.values()), minutes, (0, 0), "moderate" if self.next.tools else "easy"

    def _circuits_json(self) -> list[dict[str, Any]]:
        if self.is_out_of_scope:
            return [{"name": _ELECTRIC if self.case.car_as_seen.is_electric else BELT, "probability": 1.0}]
        chances = self.circuits.descriptions.items()
        return [{"name": system.reference, "probability": round(chance, 6)} for system, chance in chances]
