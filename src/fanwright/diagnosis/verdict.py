"""What a case comes to: a verdict, the suspects, whether to drive, and the next test."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from fanwright.case.adapting import fits
from fanwright.case.entry import Entry
from fanwright.case.file import Case
from fanwright.diagnosis.belief import Report
from fanwright.diagnosis.hypotheses.source import MISFIT, Defect, Progress, unwatched
from fanwright.diagnosis.judging.condemning import damaged_plugs, each_condemned, one_of_these
from fanwright.diagnosis.judging.reservations import Reservation, reservation
from fanwright.diagnosis.judging.which_circuit import WhichCircuit
from fanwright.diagnosis.overheats import has_run_hot
from fanwright.diagnosis.planner import Planner
from fanwright.diagnosis.planning.damage import damage
from fanwright.diagnosis.planning.menu import Menu, generic_menu, menu_for
from fanwright.diagnosis.planning.part_by_part import is_lost, untested_parts
from fanwright.diagnosis.planning.questions import before_a_relay, in_doubt
from fanwright.diagnosis.repair_check import NORMAL, RepairCheck, Status, repair_check
from fanwright.diagnosis.safety.driving import Doubts, Driving, driving
from fanwright.diagnosis.safety.unweighed import open_questions, unweighed_codes
from fanwright.diagnosis.tables.costs import AT_REST
from fanwright.diagnosis.tables.hand_tests import first_scan, walk_round, which_fuse
from fanwright.diagnosis.weighing import belief_in
from fanwright.generic.circuit_odds import has_too_many_fans
from fanwright.generic.vehicle_list import BELT
from fanwright.observations.complaint import SOMETIMES, Complaint
from fanwright.observations.cooling import Level
from fanwright.observations.inspection import LOOSE, Plug
from fanwright.observations.observation import Observation
from fanwright.observations.senses import Fuses
from fanwright.overheating import Drive
from fanwright.parts.kind import CauseKind

LISTED = 0.001
_SURELY_HEALTHY = 0.98
_HOPELESS = 4  # reports that would have to be wrong
_LIKELY_UNSTEADY = 0.5
_ELECTRIC = "electric-car"  # in place of a circuit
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
        self.belief, self._choose = belief_in(case, progress), choose
        self.circuits = WhichCircuit(self.belief, may_fit=not has_too_many_fans(case.car_as_seen))
        self.case = self.circuits.leading(case)
        self.system = self.case.system
        self._question = in_doubt(case, self.circuits.descriptions)
        self.menu = self._menu()
        self.planner = Planner(self.belief, self.menu, case.skipped, progress)

    def _menu(self) -> Menu:
        """Until the circuit is as well known as a look can make it, only the tests that any car allows."""
        case = self.case
        if not self.circuits:
            return menu_for(case.system, case.tools, case.limit)
        car = case.car and case.car_as_seen
        return generic_menu(self.circuits.leader, case.tools, case.limit, bool(self._question), car)

    @property
    def is_out_of_scope(self) -> bool:
        return self.case.is_out_of_scope

    @cached_property
    def verdict(self) -> str:
        if self.is_out_of_scope:
            return "no-match"
        if self.named:
            return "fault"
        if self._fits_nothing:
            return "no-match"
        return "normal" if self._is_normal() else "undecided"

    def _is_normal(self) -> bool:
        if self.belief.healthy < NORMAL or self.driving.drive in (Drive.NO, Drive.UNKNOWN):
            return False
        if self._has_unweighed or has_run_hot(self.case):
            return False
        if has_too_many_fans(self.case.car_as_seen) and not self.repair_check:  # one of them has gone untested
            return False
        if self.repair_check:
            return self.repair_check.status is Status.CONFIRMED
        return self.belief.fits_a_healthy_car and not self.is_unsteady

    @cached_property
    def named(self) -> tuple[str, ...]:
        """The group that holds the fault, or the groups among which it is; empty until that is sure, and proven."""
        return () if self.is_out_of_scope or self.reservation else self._proven

    @cached_property
    def _proven(self) -> tuple[str, ...]:
        return tuple(self._condemned[:1]) or one_of_these(self.planner)

    @cached_property
    def reservation(self) -> Reservation | None:
        return reservation(self.case, self.planner, self._proven)

    @property
    def also_named(self) -> tuple[str, ...]:
        """Further groups, each of which surely holds a fault too."""
        return tuple(self._condemned[1:]) if self.named else ()

    @cached_property
    def damaged_plug(self) -> Plug | None:
        """The one place that holds all that was named, if damage was seen there."""
        is_damaged = self.named and set(self.named).isdisjoint(self.left_unplugged)
        plugs = damaged_plugs(self.planner) if is_damaged else []
        return next((plug for plug in plugs if set(self.named) <= plug.examines(self.system)), None)

    @cached_property
    def _condemned(self) -> list[str]:
        return each_condemned(self.planner)

    @cached_property
    def driving(self) -> Driving:
        return driving(self.case, self.belief, Doubts(self.repair_check, self._fits_nothing, self.is_unsteady))

    @cached_property
    def repair_check(self) -> RepairCheck | None:
        return repair_check(self.case, self.belief, self.menu)

    @cached_property
    def is_unsteady(self) -> bool:
        """Whether the trouble comes and goes: by the owner's word, or by the weight of the reports."""
        belief = self.belief
        is_said = any(isinstance(each.observation, Complaint) and each.answer == SOMETIMES for each in belief.reports)
        return is_said or belief.chance(belief.pool.comes_and_goes) >= _LIKELY_UNSTEADY

    @cached_property
    def _fits_nothing(self) -> bool:
        return self.belief.fewest_misfits > 1 or bool(self._unexplained)

    @cached_property
    def _unexplained(self) -> list[Report]:
        """Reports that fit no car at all, and have not been checked again. Any car may have some harmless damage."""
        belief = self.belief
        times_tried = Counter((report.entry.setup, report.observation) for report in belief.reports)
        best_fits = belief.fits[:, belief.pool.is_modelled].max(axis=1)
        reports = zip(belief.reports, best_fits, strict=True)
        misfits = (report for report, fit in reports if fit < MISFIT and not report.observation.by_eye)
        return [report for report in misfits if times_tried[report.entry.setup, report.observation] == 1]

    @cached_property
    def suspects(self) -> list[Suspect]:
        probability = self.belief.probability
        listed = np.flatnonzero((probability >= LISTED) & (not self.is_out_of_scope))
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
    def causes(self) -> dict[str, float]:
        """The chance that a fault of each kind is present, the likeliest first."""
        chances = {"healthy": self.belief.healthy} | {str(kind): self._chance_of(kind) for kind in CauseKind}
        if self.is_out_of_scope:
            chances = {kind: float(kind == CauseKind.OTHER) for kind in chances}
        return dict(sorted(chances.items(), key=lambda item: -item[1]))

    def _chance_of(self, kind: CauseKind) -> float:
        return self.belief.chance(self.belief.pool.having(lambda defect: defect.cause == kind))

    @property
    def chance_healthy(self) -> float:
        return self.belief.healthy

    @cached_property
    def next(self) -> Entry | None:
        if self.is_out_of_scope or self.verdict == "fault":
            return None
        unasked = (each.step for each in open_questions(self.case) if each.step not in self.case.skipped)
        if question := next(unasked, None):
            return question
        if self.is_repaired:
            return None
        if due := next(self._due(), None):
            return due
        if self._is_surely_healthy:
            return None
        if not self.circuits:
            return None if self.belief.fewest_misfits >= _HOPELESS else self._choose(self.planner)
        planned = None if is_lost(self.planner) else self._choose(self.planner)
        test = planned or next(untested_parts(self.planner), None)
        if self._question and self._question.comes_before(test, self.planner):
            return self._question.step
        return test and (before_a_relay(self.case, test) or test)

    @property
    def is_repaired(self) -> bool:
        """Whether its checks have passed, and nothing stands against that but what we could not weigh."""
        is_confirmed = self.repair_check is not None and self.repair_check.status is Status.CONFIRMED
        return is_confirmed and (self.verdict == "normal" or (self._has_unweighed and self.verdict == "undecided"))

    @property
    def _has_unweighed(self) -> bool:
        return bool(unweighed_codes(self.case) or any(open_questions(self.case)))

    @property
    def _is_surely_healthy(self) -> bool:
        return self.belief.chance(self.belief.as_good_as_healthy) >= _SURELY_HEALTHY

    def _due(self) -> Iterator[Entry]:
        """What comes before any planning: a second look at the inexplicable, a repair's checks, eyes, and codes."""
        if self._question and self._question.comes_first:
            yield self._question.step
        if self.reservation and self.reservation.step:
            yield self.reservation.step
        yield from filter(self.planner.may_do, (report.entry.step for report in self._unexplained))
        if self.repair_check:
            yield from filter(self.planner.is_safe, self.repair_check.due)
        else:
            yield from (step for step in self._first_screens() if step.observations and step.tools <= self.case.tools)

    def _first_screens(self) -> Iterator[Entry]:
        """Someone who has begun to measure is past the walk round."""
        entries = (*self.case.seen, *self.case.skipped)
        done = {observation for entry in entries for observation in entry.observations}
        if not any(observation.instrument for observation in done):
            yield walk_round(self.system, done).only(self._is_likely_there)
        if any(result == (Fuses(), "blown") for entry in self.case.seen for result in entry.results):
            yield which_fuse(self.system, done)
        yield first_scan(self.system, done)

    def _is_likely_there(self, sight: Observation) -> bool:
        return self.circuits.is_likely(lambda system: fits(system, Entry(AT_REST.setup, (sight,))))

    @property
    def left_unplugged(self) -> tuple[str, ...]:
        """The plugs that were seen to hang loose. To push one home costs nothing, so it needs no verdict."""
        latest = self.belief.latest.items()
        loose = (f"plug:{seen.name}" for seen, answer in latest if isinstance(seen, Plug) and answer == LOOSE)
        return tuple(group for group in loose if group in self.belief.presence)

    @property
    def repair(self) -> Entry:
        """The entry that records a repair of all that was found, after which the diagnosis checks it."""
        found = (*self.named, *self.also_named, *self.left_unplugged, *self.damage_in_the_way.values())
        return replace(AT_REST, repaired=tuple(dict.fromkeys(found)))

    @cached_property
    def damage_in_the_way(self) -> dict[Observation, str]:
        """Once no test is left: each finding of damage or of low coolant, with the likeliest group that it is of."""
        if self.next or self.named or self.is_out_of_scope:
            return {}
        presence, latest = self.belief.presence, self.belief.latest
        found = [*damage(self.system, latest), *[Level()] * (latest.get(Level()) == "low")]
        groups = {each: sorted(each.examines(self.system) & presence.keys()) for each in found}
        return {each: max(its, key=presence.__getitem__) for each, its in groups.items() if its}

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
        chances = self.circuits.descriptions or {self.system: 1.0}
        return [{"name": system.reference, "probability": round(chance, 6)} for system, chance in chances.items()]
