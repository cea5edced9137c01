"""How a car's history moves the odds of each fault, before any report is weighed."""

from fanwright.case.entry import groups_by_kind
from fanwright.case.file import Case
from fanwright.diagnosis import priors
from fanwright.observations.complaint import NOISY
from fanwright.system.faults import Fault
from fanwright.system.outside_faults import BAD_BEARING, UNPLUGGED


class FaultOdds:
    """Call it with a fault, or with None for a healthy car, for what to multiply its prior by."""

    def __init__(self, case: Case) -> None:
        self._new_parts, self._is_repaired = case.new_parts, case.last_repair is not None
        self._in_vain = case.tried_in_vain
        self._is_noisy = any(NOISY in entry.answers for entry in case.seen[case.last_repair or 0 :])
        by_kind = groups_by_kind(case.system).items()
        self._worked_on = {kind for kind, groups in by_kind if not self._new_parts.keys().isdisjoint(groups)}

    def __call__(self, fault: Fault | None) -> float:
        if fault is None:
            return priors.HEALTHIER_AFTER_A_REPAIR if self._is_repaired else 1.0
        if any(tried.mends(fault) for tried in self._in_vain):
            return priors.OUTLASTS_ITS_REPAIR
        if self._may_be_left_by_a_repair(fault):
            return priors.LEFT_BY_A_REPAIR
        odds = 1 - self._new_parts.get(fault.group, 0) * (1 - priors.NEW_PART)
        return odds * priors.HEARD if self._is_noisy and fault.mode is BAD_BEARING else odds

    def _may_be_left_by_a_repair(self, fault: Fault) -> bool:
        if fault.mode is UNPLUGGED:
            return fault.group.removeprefix("plug:") in self._new_parts
        return not self._worked_on.isdisjoint(fault.mode.follows)
