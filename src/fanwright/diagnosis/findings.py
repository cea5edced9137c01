"""What a case has established so far: its verdict, what is condemned, whether to drive, and how a repair stands."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from fanwright.case.file import Case
from fanwright.diagnosis.circuit_chances import CircuitChances
from fanwright.diagnosis.clearing import Clearing
from fanwright.diagnosis.endings import Endings
from fanwright.diagnosis.fixes import Fixes
from fanwright.diagnosis.likelihood import MISFIT, Report
from fanwright.diagnosis.offers import Offers
from fanwright.diagnosis.overheats import has_run_hot
from fanwright.diagnosis.planner import Planner
from fanwright.diagnosis.proof import SURE, Proof
from fanwright.diagnosis.repair_check import NORMAL, RepairCheck, Status, repair_check
from fanwright.diagnosis.safety.alarm_words import RUNS_HOT
from fanwright.diagnosis.safety.driving import Doubts, Driving, driving
from fanwright.diagnosis.safety.unweighed import open_questions, unweighed_codes
from fanwright.diagnosis.sights import Sights
from fanwright.diagnosis.tables.menu import menu_for
from fanwright.diagnosis.weighing import belief_in
from fanwright.observations.complaint import SOMETIMES, Complaint
from fanwright.observations.inspection import Plug, Tap
from fanwright.observations.senses import Fans
from fanwright.observations.switch_points import Switches
from fanwright.overheating import Drive
from fanwright.progress import Progress, unwatched
from fanwright.system.wording import SOMETHING_ELSE

_MOST_NAMED = 3  # a longer list is no verdict
_LIKELY = 0.5
_NOT_CLEARED = 0.002  # the chance of a neighbour that is still worth a look while the part is out
_STILL_SUSPECT = 0.3  # the chance of one part, which may yet be what the complaint is about
_UNSHAKEN = 0.7  # the chance of a healthy car


class Findings:
    """`verdict` is normal, fault, undecided or no-match."""

    def __init__(self, case: Case, progress: Progress = unwatched) -> None:
        self.belief = belief_in(case, progress)
        self.circuits = CircuitChances(self.belief)
        self.case = self.circuits.in_the_leaders_words(case)
        self.system = self.case.system
        self.menu = menu_for(self.circuits.leader, case.tools, case.limit)
        self.offers = Offers(self.belief, self.case, self.menu)
        self.proof = Proof(self.menu.system, self.belief, self.offers.includes)
        self.sights = Sights(self.belief, self.case)
        self.fixes = Fixes(self.belief, self.case)
        self.endings = Endings(self.belief, self.fixes, self._may_be_left)
        self.planner = Planner(self.offers, self.proof, self.endings, self.sights, progress)

    @property
    def _may_be_left(self) -> bool:
        """Whether it could be right to do nothing, however that is priced."""
        is_in_danger = any(each.danger(answer) for each, answer in self.belief.latest.items())
        is_said_to_run_hot = any(answer in RUNS_HOT for answer in self.belief.latest.values())
        is_grave = (
            is_in_danger
            or (is_said_to_run_hot and bool(self.clearing.unmet))
            or self._has_unweighed
            or has_run_hot(self.case)
        )
        return not is_grave and self.belief.fits_a_healthy_car

    @cached_property
    def verdict(self) -> str:
        if self.named:
            return "fault"
        if self.case.is_out_of_scope or self._fits_nothing:
            return "no-match"
        return "normal" if self._is_normal() else "undecided"

    def _is_normal(self) -> bool:
        if self.belief.healthy < NORMAL or self.driving.drive in (Drive.NO, Drive.UNKNOWN):
            return False
        if self._has_unweighed or has_run_hot(self.case):
            return False
        if self.repair_check:
            return self.repair_check.status is Status.CONFIRMED
        if self.is_unsteady or not self.belief.fits_a_healthy_car:
            return False
        if not self.has_a_complaint:
            return self._is_unremarkable
        return not self.clearing.unmet and self.belief.presence[self.belief.leader] < _STILL_SUSPECT

    @property
    def _is_unremarkable(self) -> bool:
        """Fans that have only been seen to stand clear a car only where that is just what a healthy one's would do."""
        answers = {report.answer for report in self.belief.reports if isinstance(report.observation, Fans | Switches)}
        return bool(answers - {"off"}) or (bool(answers) and self.belief.healthy >= _UNSHAKEN)

    @property
    def has_a_complaint(self) -> bool:
        return any(isinstance(report.observation, Complaint) for report in self.belief.reports)

    @cached_property
    def clearing(self) -> Clearing:
        return Clearing(self.offers)

    @cached_property
    def named(self) -> tuple[str, ...]:
        """The group that holds the fault, or the groups among which it is; empty until that is sure, and proven."""
        if self.case.is_out_of_scope or self.belief.healthy > 1 - SURE:
            return ()
        of_a_set = filter(None, map(self._sure_among, self._sets_to_name()))
        named = self._condemned[:1] or next(of_a_set, ()) or self._once_no_test_is_left()
        return self._with_its_neighbour(*named) if len(named) == 1 and self._only_taps_tell(*named) else named

    def _only_taps_tell(self, group: str) -> bool:
        return all(isinstance(report.observation, Tap) for report in self.proof.own_bad_tests(group))

    def _with_its_neighbour(self, group: str) -> tuple[str, ...]:
        """Add the likeliest suspect that its taps jolted too, since a tap jolts a part and its wires alike."""
        seen = (report.observation for report in self.proof.own_bad_tests(group))
        jolted = {each for tap in seen if isinstance(tap, Tap) for each in tap.jolts(self.system)}
        others = [each for each, chance in self.belief.presence.items() if each in jolted and chance >= _NOT_CLEARED]
        return tuple(dict.fromkeys((group, *others)))[:2]

    @property
    def also_named(self) -> tuple[str, ...]:
        """Further groups, each of which surely holds a fault too."""
        return self._condemned[1:] if self.named else ()

    @cached_property
    def _condemned(self) -> tuple[str, ...]:
        sure = (group for group, chance in self.belief.presence.items() if chance >= SURE)
        return tuple(filter(self.proof.condemns, sure))

    def _sets_to_name(self) -> Iterator[Sequence[str]]:
        """Yield the sets that one repair sees to."""
        yield from (sorted(plug.examines(self.system)) for plug in self.damaged_plugs)
        yield self._with_its_neighbour(self.belief.leader)

    def _once_no_test_is_left(self) -> tuple[str, ...]:
        likeliest = [group for group in self.belief.presence if group != SOMETHING_ELSE][:_MOST_NAMED]
        few = self._sure_among(likeliest, is_the_last_word=True)
        return few if few and not self.planner.best else ()

    def _sure_among(self, groups: Sequence[str], is_the_last_word: bool = False) -> tuple[str, ...]:
        """Return the fewest of these that surely hold the fault, if one of them has been shown to be bad."""
        likeliest_first = sorted(groups, key=lambda group: -self.belief.presence.get(group, 0))
        for count in range(1, len(groups) + 1):
            if self.belief.chance_in_any(few := likeliest_first[:count]) >= SURE:
                return tuple(few) if any(self.proof.condemns(each, is_the_last_word) for each in few) else ()
        return ()

    @cached_property
    def damaged_plugs(self) -> list[Plug]:
        """Those of the leader's that were seen to be."""
        seen = (report.observation for report in self.proof.own_bad_tests(self.belief.leader))
        return [plug for plug in seen if isinstance(plug, Plug) and len(plug.units(self.system)) == 1]

    @cached_property
    def driving(self) -> Driving:
        return driving(self.case, self.belief, Doubts(self.repair_check, self._fits_nothing, self.is_unsteady))

    @cached_property
    def repair_check(self) -> RepairCheck | None:
        return repair_check(self.case, self.offers)

    @property
    def is_repaired(self) -> bool:
        """Whether its checks have passed, and nothing stands against that but what we could not weigh."""
        is_confirmed = self.repair_check is not None and self.repair_check.status is Status.CONFIRMED
        return is_confirmed and (self.verdict == "normal" or (self._has_unweighed and self.verdict == "undecided"))

    @property
    def is_unsteady(self) -> bool:
        """Whether the trouble comes and goes: by the owner's word, or by the weight of the reports."""
        return any(report.answer == SOMETIMES for report in self.belief.reports) or self.belief.intermittent >= _LIKELY

    @property
    def _has_unweighed(self) -> bool:
        return bool(unweighed_codes(self.case) or any(open_questions(self.case)))

    @property
    def _fits_nothing(self) -> bool:
        return self.belief.fewest_misfits > 1 or bool(self.unexplained)

    @cached_property
    def unexplained(self) -> list[Report]:
        """Reports that fit no car at all, and have not been checked again. Any car may have some harmless damage."""
        reports = zip(self.belief.reports, self.belief.best_fits, strict=True)
        misfits = [report for report, fit in reports if fit < MISFIT and not report.observation.by_eye]
        times_tried = Counter((report.entry.setup, report.observation) for report in self.belief.reports)
        return [report for report in misfits if times_tried[report.entry.setup, report.observation] == 1]
