"""What must hold before a generic circuit is trusted to convict a part or a wire that was not tested by itself."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, takewhile
from typing import NamedTuple

from fanwright.case.adapting import at_its_own_terminals
from fanwright.case.entry import Entry
from fanwright.case.file import Case
from fanwright.diagnosis.planner import SURE, Planner
from fanwright.diagnosis.planning.part_by_part import tests_by_itself
from fanwright.diagnosis.planning.questions import Question, skipped_sights
from fanwright.diagnosis.tables.costs import AT_REST
from fanwright.diagnosis.tables.generic_tests import whether_a_module_grounds
from fanwright.generic.circuit_odds import agrees_with
from fanwright.observations.senses import Fuses, looks
from fanwright.observations.visible_parts import Sight
from fanwright.vehicle.modes import AC_ON

_WHAT_WORKS_A_COIL = ("relays", "thermoswitch")


class Reservation(NamedTuple):
    step: Entry | None  # that would lift it, if any would


def reservation(case: Case, planner: Planner, proven: Sequence[str]) -> Reservation | None:
    if not case.system.family:
        return None
    if not proven:
        return _lifted_by(_in_the_leaders_way(planner))
    if step := _whether_a_new_fuse_holds(planner) or _whether_it_holds_with_the_ac(case, planner, proven):
        return Reservation(step)
    indirect = [group for group in proven if not planner.proof.has_failed_alone(group)]
    if len(indirect) < len(proven):
        return None
    if contradicted := [
        sight for sight, value in case.car_as_seen.sights if not agrees_with(case.system, sight, value)
    ]:
        return Reservation(_asking(case, [sight for sight in contradicted if _times_seen(case)[sight] < 2]))
    if step := _whose_ground_it_is(case, planner, indirect):
        return Reservation(step)
    if not any(map(planner.proof.rests_on_a_call, indirect)):
        return None
    unseen = [sight for sight in _WHAT_WORKS_A_COIL if sight not in case.car_as_seen.seen]
    return _lifted_by(_asking(case, unseen) or _with_the_ac(case, planner))


def _lifted_by(step: Entry | None) -> Reservation | None:
    return Reservation(step) if step else None


def _in_the_leaders_way(planner: Planner) -> Entry | None:
    """For a sure one whose circuit does not fit some report: its test by itself, or else that report again."""
    belief, leader = planner.belief, planner.belief.leader
    misfits = planner.proof.misfits(leader) if belief.presence[leader] >= SURE else []
    if not misfits:
        return None
    done = Counter(entry.step for entry in belief.entries)
    again = [report.entry.step for report in misfits if len(misfits) == 1 and done[report.entry.step] == 1]
    return next(chain(tests_by_itself(planner, leader), filter(planner.may_do, again)), None)


def _whether_a_new_fuse_holds(planner: Planner) -> Entry | None:
    """Any test may have blown it again, and it may feed more than we know of, such as a relay's coil."""
    entries = planner.belief.entries
    since_a_look = list(takewhile(lambda entry: not entry.observes(Fuses), reversed(entries)))
    is_due = any(entry.renew for entry in entries) and any(entry.setup.key != "off" for entry in since_a_look)
    steps = (Entry(setup, (Fuses(),)) for setup in (AC_ON, AT_REST.setup) if is_due)
    return next(filter(planner.may_do, steps), None)


def _whether_it_holds_with_the_ac(case: Case, planner: Planner, proven: Sequence[str]) -> Entry | None:
    """Before the old one is called tired. It may feed the A/C's clutch too."""
    step, entries = Entry(AC_ON, (Fuses(),)), planner.belief.entries
    since_a_renewal = takewhile(lambda entry: not entry.renew, reversed(entries))
    is_due = any(entry.renew for entry in entries) and step not in (entry.step for entry in since_a_renewal)
    return step if is_due and set(proven) & set(case.system.fuses) and planner.may_do(step) else None


def _whose_ground_it_is(case: Case, planner: Planner, groups: Sequence[str]) -> Entry | None:
    """A dead module in a fan's way to ground reads just as a broken ground wire does."""
    system = case.system
    tried = {at_its_own_terminals(system, entry.step) for entry in (*planner.belief.entries, *case.skipped)}
    for fan, step in whether_a_module_grounds(system):
        wire = system.wire_at[f"{fan}.-"]
        may_be_mistaken = {point.partition(".")[0] for point in wire.points} & set(system.modules) or {wire.key}
        if may_be_mistaken & set(groups):
            return step if step not in tried and planner.may_do(step) else None
    return None


def _times_seen(case: Case) -> Counter[str]:
    told = (each.name for entry in case.seen for each in entry.observations if isinstance(each, Sight))
    return Counter([*(case.car.seen if case.car else ()), *told])


def _asking(case: Case, sights: Sequence[str]) -> Entry | None:
    sights = [sight for sight in sights if sight not in skipped_sights(case)]
    return Question(tuple(sights)).step if sights and case.car else None


def _with_the_ac(case: Case, planner: Planner) -> Entry | None:
    """On some cars, only the A/C calls on a relay."""
    step = Entry(AC_ON, looks(case.system))
    has_been_tried = any(entry.setup.ac for entry in (*planner.belief.entries, *case.skipped))
    return step if not has_been_tried and planner.may_do(step) else None
