"""The repairs that may mend a car: the chance of each, whether it can be tried, and what it wastes if it is wrong."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from fanwright.case.entry import Entry
from fanwright.case.file import Case
from fanwright.diagnosis.belief import Belief, summed
from fanwright.diagnosis.prices import job_usd, time_usd
from fanwright.diagnosis.safety.steps import damage
from fanwright.diagnosis.tables import costs
from fanwright.observations.complaint import Complaint
from fanwright.observations.inspection import Plug
from fanwright.observations.observation import Observation
from fanwright.observations.senses import Fans
from fanwright.observations.trying import Tried
from fanwright.parts.kind import CauseKind
from fanwright.system.faults import Fault
from fanwright.system.repair_groups import relays_in_sight
from fanwright.system.repairs import Job, job_for, jobs, sorts_of_part
from fanwright.vehicle.setup import Setup

_NEGLIGIBLE = 0.001
_WORDED_BY = 0.7  # the share of a job's chance that one failure must have, to give the job its words
_ABOUT_AS_LIKELY = 0.3  # of the likeliest relay's chance
_IN_FEW_SOUND_CARS = 0.15  # the fit of a result that shows the trouble
_SEEN_WHILE_COLD = {"always-runs", "runs-key-off", "not-with-ac", "noisy"}
_LOOK_MINUTES = 4.0  # to see whether the trouble has gone, if that needs no warm-up


@dataclass(frozen=True)
class Fix:
    """A job, and what it is done to."""

    job: Job
    groups: tuple[str, ...]
    chance: float  # that it mends the trouble
    fault: Fault  # the likeliest that it mends
    damage: Observation | None = None  # what was seen, that must be put right whether or not it is the cause

    @property
    def step(self) -> Entry:
        return Entry(Setup(), (Tried((self.job.name, *self.groups)),))

    def covers(self, other: "Fix") -> bool:
        return self.job.name == other.job.name and set(other.groups) <= set(self.groups)


class Fixes:
    def __init__(self, belief: Belief, case: Case) -> None:
        self._belief, self._case = belief, case

    @cached_property
    def all(self) -> list[Fix]:
        """The likeliest first."""
        by_job: dict[tuple[str, str], dict[Fault, float]] = defaultdict(dict)
        for fault, chance in self._belief.fault_chances.items():
            by_job[job_for(fault).name, fault.group][fault] = chance
        likely = ((key, faults) for key, faults in by_job.items() if sum(faults.values()) >= _NEGLIGIBLE)
        fixes = (self._fix(jobs()[name], (group,), faults) for (name, group), faults in likely)
        return sorted(fixes, key=lambda fix: -fix.chance)

    def _fix(self, job: Job, groups: tuple[str, ...], faults: dict[Fault, float]) -> Fix:
        chance, likeliest = sum(faults.values()), max(faults, key=faults.__getitem__)
        failures = summed((fault.mode_name, each) for fault, each in faults.items())
        plain = [name for name, each in failures.items() if each >= _WORDED_BY * chance]
        worded = job.worded_for(*sorts_of_part(self._case.system_with(groups[0]), groups[0]), *plain)
        return Fix(worded, groups, min(chance, 1.0), likeliest)

    def of(self, groups: Collection[str]) -> list[Fix]:
        return [fix for fix in self.all if fix.groups[0] in groups]

    @cached_property
    def of_damage(self) -> list[Fix]:
        """For each thing that was seen to be melted, broken, loose or low, the likeliest job that puts it right."""
        found = (next(self._putting_right(seen), None) for seen in self._belief.latest)
        return _together([fix for fix in found if fix], lambda fix: fix.job.name == "push-plug")

    def _putting_right(self, seen: Observation) -> Iterator[Fix]:
        answer = self._belief.latest[seen]
        if not (seen.by_eye and Tried.may_put_right(seen, answer)):
            return
        system, chances = self._case.system_for(Entry(Setup(), (seen,))), self._belief.fault_chances
        for fault in chances:
            if (tried := Tried((job_for(fault).name, fault.group))).puts_right(system, seen, answer):
                if isinstance(seen, Plug) and tried.job == "wire":  # all of whose wires are joined afresh
                    wires = sorted(group for group in seen.examines(system) if group.startswith("wire:"))
                    tried = Tried((tried.job, *dict.fromkeys((fault.group, *wires))))
                mended = {each: chance for each, chance in chances.items() if tried.mends(each)}
                fix = self._fix(job_for(fault), tried.groups, mended)
                yield replace(fix, job=fix.job.worded_for(str(answer)), damage=seen)

    def may_try(self, fix: Fix) -> bool:
        """Say whether an owner could do it, has neither done nor declined it, and could then safely run the engine."""
        declined = (each for step in self._case.skipped for each in step.observations if isinstance(each, Tried))
        if fix.job.needs_a_workshop or any(tried.mends(fix.fault) for tried in declined):
            return False
        if fix.damage:
            return True
        is_a_blind_fuse = fix.job.cause is CauseKind.FUSE  # a look at it tells more, and costs less
        return not (self.was_done(fix) or is_a_blind_fuse) and all(fix.groups[0] in each for each in self._damaged)

    def was_done(self, fix: Fix) -> bool:
        is_new = self._case.new_parts.get(fix.groups[0]) == 1
        return is_new or any(tried.mends(fix.fault) for tried in self._case.tried_in_vain)

    @cached_property
    def _damaged(self) -> list[set[str]]:
        return [seen.examines(self._case.system) for seen in damage(self._case.system, self._belief.latest)]

    def with_relays_together(self, fixes: list[Fix]) -> list[Fix]:
        """Join those that are about as likely, since to change a relay is quicker than to see whether it helped."""
        in_sight = relays_in_sight(self._case.system)
        relays = [fix for fix in fixes if fix.job.borrowed and fix.groups[0] in in_sight]
        return _together(fixes, lambda fix: fix in relays and fix.chance >= _ABOUT_AS_LIKELY * relays[0].chance)

    def waste_usd(self, fix: Fix) -> float:
        """Return what is lost if it is done in vain."""
        return time_usd(self.check_minutes) + (0 if fix.damage else len(fix.groups) * job_usd(fix.job))

    @cached_property
    def quick_check(self) -> Entry | None:
        """A look at the cold, whole car that has shown the trouble, and so will show whether it has gone."""
        belief, system = self._belief, self._case.system
        for report, fit in zip(belief.reports, belief.healthy_fits, strict=True):
            setup = report.entry.setup
            is_whole = not (setup.jumper or setup.swap) and set(setup.remove) <= set(system.sensors)
            is_quick = setup.coolant == "cold" and is_whole and not report.entry.renew
            if isinstance(report.observation, Fans) and is_quick and fit < _IN_FEW_SOUND_CARS:
                return Entry(setup, (report.observation,), (report.answer,))
        return None

    @cached_property
    def check_minutes(self) -> float:
        """To see whether the trouble has gone."""
        if self.quick_check:
            return costs.minutes(self._case.system, self.quick_check.step, None)
        said = {report.answer for report in self._belief.reports if isinstance(report.observation, Complaint)}
        return costs.WARM_UP if _SEEN_WHILE_COLD.isdisjoint(said) else _LOOK_MINUTES


def _together(fixes: list[Fix], is_one_of_them: Callable[[Fix], bool]) -> list[Fix]:
    """Join those that pass, which are all of one job, into one."""
    alike = list(filter(is_one_of_them, fixes))
    if not alike[1:]:
        return fixes
    groups, chance = sorted({fix.groups[0] for fix in alike}), min(sum(fix.chance for fix in alike), 1)
    joined = replace(alike[0], job=jobs()[alike[0].job.name], groups=tuple(groups), chance=chance)
    return [joined, *(fix for fix in fixes if fix not in alike)]
