"""The one place where the next test is chosen. `_in_order` lists all that may be due, and the first that is safe is."""

from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from fanwright.case.entry import Entry
from fanwright.diagnosis.endings import FAIR_ODDS
from fanwright.diagnosis.findings import Findings
from fanwright.diagnosis.offers import ASK_OF_THE_AC
from fanwright.diagnosis.overheats import has_run_hot
from fanwright.diagnosis.planner import OVERHEAD
from fanwright.diagnosis.proof import SURE
from fanwright.diagnosis.repair_check import NORMAL
from fanwright.diagnosis.safety.alarm_words import RUNS_HOT
from fanwright.diagnosis.safety.unweighed import open_questions
from fanwright.diagnosis.tables.hand_tests import CODES, LEVEL, fan_plugs, which_fuse
from fanwright.diagnosis.weighing import unexplained_overheat
from fanwright.observations.instruments import Ohms
from fanwright.observations.senses import Clicks, Fans, Fuses, Turns
from fanwright.observations.visible_parts import Sight
from fanwright.parts.kind import CauseKind
from fanwright.system.family import BELT_FAN
from fanwright.system.outside_faults import cooling_group

_FITS_A_CIRCUIT = 0.4  # the chance. With less, the circuit is no guide to a test
_WORTH_A_LOOK = 0.02  # the chance that the fault is in a fan which the belt turns
_NO_FAN_RUNS = 0.6  # the chance, past which the plugs are looked at first: most bad ones in real reports were seen


class Reason(Enum):
    UNWEIGHED = auto()  # something that was said may be grave
    CIRCUIT = auto()  # a look under the hood will tell which circuit it is
    HAS_AC = auto()  # the step that is due needs the A/C
    SECOND_LOOK = auto()  # a report fits no car
    REPAIR_CHECK = auto()
    FIRST_LOOK = auto()  # eyes and codes cost next to nothing
    CLEARING = auto()  # the car is likely healthy, but has not been seen to do all that it should
    WIRING = auto()  # the leader is sure, if the car is wired as we think
    INFORMATION = auto()  # it gives the most bits a minute
    PART_ALONE = auto()  # the car fits no circuit, but each part can be tested by itself

    @property
    def may_wait(self) -> bool:
        """Whether a cheap try may go ahead of it."""
        return self in (Reason.CIRCUIT, Reason.HAS_AC, Reason.WIRING, Reason.INFORMATION, Reason.PART_ALONE)


class Due(NamedTuple):
    step: Entry
    reason: Reason


def step_due(found: Findings) -> Due | None:
    """Return the one step that is due, or None if there is a verdict or no step is worth doing."""
    if found.case.is_out_of_scope or found.verdict == "fault":
        return None
    in_order = (Due(step, reason) for reason, steps in _in_order(found) for step in steps)
    due = next((due for due in in_order if found.offers.safety.allows(due.step)), None)
    if due and due.step.setup.coolant != "cold" and _is_unasked(found, LEVEL):
        return Due(LEVEL, Reason.FIRST_LOOK)
    if due and due.step.setup.ac and found.offers.has_working_ac is None:
        return Due(ASK_OF_THE_AC, Reason.HAS_AC)
    return due


def _in_order(found: Findings) -> Iterator[tuple[Reason, Iterable[Entry]]]:
    case, offers, belief, sights = found.case, found.offers, found.belief, found.sights
    yield Reason.UNWEIGHED, (each.step for each in open_questions(case) if each.step not in case.skipped)
    if found.is_repaired:
        return
    yield Reason.CIRCUIT, sights.question("fans")  # every look at them depends on how many there are
    yield Reason.SECOND_LOOK, filter(offers.may_do, (report.entry.step for report in found.unexplained))
    if found.repair_check:
        yield Reason.REPAIR_CHECK, found.repair_check.due
    elif found.verdict != "normal" or found.has_a_complaint:
        yield Reason.FIRST_LOOK, (step for step in _first_looks(found) if _is_unasked(found, step))
    if belief.presence.get(cooling_group(CauseKind.BLADE), 0) >= _WORTH_A_LOOK:
        yield Reason.CIRCUIT, sights.question(BELT_FAN)
    if found.has_a_complaint and belief.healthy >= NORMAL and not found.repair_check:
        yield Reason.CLEARING, found.clearing.steps()
    if belief.presence[belief.leader] >= SURE:
        yield Reason.WIRING, filter(offers.may_do, filter(None, [found.proof.wiring_test_due(belief.leader)]))
    is_lost = belief.modelled < _FITS_A_CIRCUIT and not found.proof.has_failed_alone(belief.leader)
    test = next(_parts_alone(found), None) if is_lost else found.planner.best
    if _is_worth_asking_first(found, test):
        yield Reason.CIRCUIT, sights.question(sights.most_telling[0])
    if (fix := found.endings.first_try) and (not test or fix.chance >= FAIR_ODDS or test.setup.coolant != "cold"):
        yield Reason.CIRCUIT, sights.needed_to_find(fix.groups)
    if test:
        yield Reason.CIRCUIT, sights.needed_for(test)
    yield Reason.PART_ALONE if is_lost else Reason.INFORMATION, filter(None, [test])


def _is_worth_asking_first(found: Findings, test: Entry | None) -> bool:
    """A question takes next to no time. With no test left, it may bring up a circuit that has one."""
    sight, bits = found.sights.most_telling
    if not test:
        return bool(sight) and found.belief.chance_of(lambda fault: fault.is_in_the_circuit) >= _WORTH_A_LOOK
    return bool(sight) and bits / (OVERHEAD + Sight.minutes) > found.planner.rate(test)


def _first_looks(found: Findings) -> Iterator[Entry]:
    """Yield what costs next to nothing, and tells more than the planner can foresee."""
    case = found.case
    is_said_to_run_hot = any(report.answer in RUNS_HOT for report in found.belief.reports)
    if is_said_to_run_hot or has_run_hot(case) or unexplained_overheat(case):
        yield LEVEL
    if any(result == (Fuses(), "blown") for entry in case.seen for result in entry.results):
        yield which_fuse(found.system)
    if found.belief.chance(found.belief.symptoms.no_cooling) >= _NO_FAN_RUNS:
        yield fan_plugs(found.system)
    if "scan-tool" in case.tools:
        yield CODES


def _is_unasked(found: Findings, step: Entry) -> bool:
    asked = (each for entry in (*found.case.seen, *found.case.skipped) for each in entry.observations)
    return bool(step.observations) and set(step.observations).isdisjoint(asked)


def _parts_alone(found: Findings) -> Iterator[Entry]:
    """Yield the fullest test of each part by itself, the likeliest first."""
    units, done = set(found.system.units), {entry.step for entry in found.belief.entries}
    alone = list(filter(_is_alone, found.menu.steps))
    for part in filter(units.__contains__, found.belief.presence):
        tests = [step for step in alone if step.parts_named & units == {part}]
        tests = [step for step in tests if step in done or found.offers.may_do(step)]
        fullest = max(map(_fullness, tests), default=None)
        yield from (step for step in tests if _fullness(step) == fullest and step not in done)


def _is_alone(step: Entry) -> bool:
    is_loose = step.setup.remove and all(each.stands_alone(step.setup) for each in step.observations)
    return bool(is_loose) or step.observes(Turns)


def _fullness(step: Entry) -> tuple[bool, ...]:
    return step.observes(Fans), step.observes(Clicks), step.observes(Ohms) or step.observes(Turns)
