"""What a case comes to: its findings, its suspects, and the step that is due."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from fanwright.case.entry import Entry
from fanwright.diagnosis.decision import Action, Do, decide, tool_worth_buying
from fanwright.diagnosis.findings import Findings
from fanwright.diagnosis.next_step import Due, step_due
from fanwright.diagnosis.prices import Tool
from fanwright.diagnosis.safety.steps import damage
from fanwright.diagnosis.tables.costs import AT_REST
from fanwright.generic.vehicle_list import BELT
from fanwright.observations.cooling import Level
from fanwright.observations.inspection import LOOSE, Plug
from fanwright.observations.observation import Observation
from fanwright.parts.kind import CauseKind
from fanwright.system.faults import Fault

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
    """`verdict` is normal, fault, undecided or no-match. `next` is the test to do, if one is worth doing."""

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
        fix = self.action.fix
        is_unproven = self.action.do is Do.TRY or (self.action.do is Do.REPAIR and self.verdict != "fault")
        return fix.step if fix and is_unproven else self.next

    @cached_property
    def tool(self) -> Tool | None:
        """One that the owner lacks, and that would likely save more than it costs."""
        return tool_worth_buying(self) if self.action.do in (Do.TRY, Do.WORKSHOP) and not self.next else None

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
    def left_unplugged(self) -> tuple[str, ...]:
        """The plugs that were seen to hang loose. To push one home costs nothing, so it needs no verdict."""
        latest = self.belief.latest.items()
        loose = (f"plug:{seen.name}" for seen, answer in latest if isinstance(seen, Plug) and answer == LOOSE)
        return tuple(group for group in loose if group in self.belief.presence)

    @property
    def damaged_plug(self) -> Plug | None:
        """The one place that holds all that was named, if damage was seen there."""
        plugs = self.damaged_plugs if self.named and set(self.named).isdisjoint(self.left_unplugged) else []
        return next((plug for plug in plugs if set(self.named) <= plug.examines(self.system)), None)

    @cached_property
    def damage_in_the_way(self) -> dict[Observation, str]:
        """Once no test is left: each finding of damage or of low coolant, with the likeliest group that it is of."""
        if self.next or self.named or self.is_out_of_scope:
            return {}
        presence, latest = self.belief.presence, self.belief.latest
        found = [*damage(self.system, latest), *[Level()] * (latest.get(Level()) == "low")]
        groups = {each: sorted(each.examines(self.system) & presence.keys()) for each in found}
        return {each: max(its, key=presence.__getitem__) for each, its in groups.items() if its}

    @property
    def repair(self) -> Entry:
        """The entry that records a repair of all that was found, after which the diagnosis checks it."""
        found = (*self.named, *self.also_named, *self.left_unplugged, *self.damage_in_the_way.values())
        return replace(AT_REST, repaired=tuple(dict.fromkeys(found)))

    def to_json(self) -> dict[str, Any]:
        check = self.repair_check
        circuits = {"circuits": self._circuits_json()} if self.case.car else {}
        return {
            "verdict": self.verdict,
            "suspects": [suspect.to_json() for suspect in self.suspects],
            "next": self.next.words() if self.next else None,
            "causes": {kind: round(chance, 6) for kind, chance in self.causes.items()},
            "drive": str(self.driving.drive),
            "repair": check and {"status": str(check.status), "checks": check.count, "done": check.done},
            **circuits,
        }

    def _circuits_json(self) -> list[dict[str, Any]]:
        if self.is_out_of_scope:
            return [{"name": _ELECTRIC if self.case.car_as_seen.is_electric else BELT, "probability": 1.0}]
        chances = self.circuits.descriptions.items()
        return [{"name": system.reference, "probability": round(chance, 6)} for system, chance in chances]
