"""A hidden car, followed through a dialogue until it is mended or goes to a workshop, with the bill."""

from copy import copy
from dataclasses import dataclass, field, replace

from interviews import PLAIN_SETUPS, changes_a_speed

from fanwright.diagnosis.decision import Do
from fanwright.diagnosis.dialogue import Screen
from fanwright.diagnosis.prices import WORKSHOP_USD, job_usd, time_usd
from fanwright.diagnosis.tables import costs
from fanwright.observations.trying import CURED, IN_VAIN
from fanwright.observations.visible_parts import Sight
from fanwright.system.repairs import jobs

MOST_SCREENS = 40  # then the owner gives up, and goes to a workshop


@dataclass
class Bill:
    """All that was avoidable. The repair that mends the car is not on it, nor is the check that follows that."""

    minutes: float = 0.0
    parts_usd: float = 0.0  # needless ones with their fitting, and tools
    workshop: bool = False

    def usd(self, fee=WORKSHOP_USD):
        return time_usd(self.minutes) + self.parts_usd + fee * self.workshop


@dataclass
class Mending:
    """`sights` turns the true answers about the car's looks into those that the owner gives."""

    owner: object
    case: object
    sights: object = dict
    buys_tools: bool = True
    screen_of: object = Screen
    bill: Bill = field(default_factory=Bill)
    story: list = field(default_factory=list)  # each action, with its diagnosis
    screens: int = 0
    _last: object = None
    _done: list = field(default_factory=list)

    def follow(self):
        """Return the last diagnosis: the one whose action mended the car, or ended the matter."""
        while True:
            screen = self.screen_of(self.case)
            diagnosis = screen.diagnosis
            self.story.append(diagnosis)
            if diagnosis.tool and self.buys_tools:
                self._buy(diagnosis.tool)
            elif self._ends_with(screen):
                return diagnosis

    def _buy(self, tool):
        self.bill.parts_usd += tool.usd
        self.case = replace(self.case, tools=self.case.tools | {tool.name})

    def _ends_with(self, screen):
        action = screen.diagnosis.action
        if action.do is Do.NOTHING:
            self.bill.workshop = bool(self.owner.car.faults)  # as the trouble goes on
        elif action.do is Do.WORKSHOP or self.screens == MOST_SCREENS:
            self.bill.workshop = True
        else:
            self.screens += 1
            return self._test(screen) if action.do is Do.TEST else self._repair(screen, action.fix)
        return True

    def _test(self, screen):
        step, system = screen.step, screen.diagnosis.system
        answers = self.owner.answers(step, system)
        self.bill.minutes += costs.minutes(system, step, self._last, self._done)
        self._last = step if answers else None
        self._done += [step] * bool(answers)
        self.case = screen.answered(self.sights(answers) if step.observes(Sight) else answers)
        return False

    def _repair(self, screen, fix):
        diagnosis, self._last = screen.diagnosis, None
        before = copy(self.owner.car)
        has_helped = self._is_mended_before_buying(fix, diagnosis.case) or self.owner.does(fix, diagnosis.case)
        is_proven = diagnosis.verdict == "fault" and diagnosis.action.do is Do.REPAIR
        is_gone = has_helped if is_proven else self._seems_cured(diagnosis, has_helped and self._differs_from(before))
        in_vain = len(fix.groups) - has_helped if fix.job.borrowed else not (has_helped or fix.damage)
        self.bill.parts_usd += in_vain * job_usd(fix.job)
        if is_gone and has_helped and not self.owner.car.faults:
            self.case = screen.repaired() if is_proven else screen.answered({fix.step.observations[0]: CURED})
            return True
        if is_proven:
            self.case = screen.repaired()
        else:
            self.bill.minutes += max(diagnosis.fixes.check_minutes, self.owner.minutes_to_see_the_trouble)
            self.case = screen.answered({fix.step.observations[0]: CURED if is_gone else IN_VAIN})
        return False

    def _is_mended_before_buying(self, fix, case):
        """A sealed box's card has its wiring seen to first."""
        if fix.job.name != "module" or not fix.job.first:
            return False
        is_mended = self.owner.does(replace(fix, job=jobs()["wire"]), case)
        self.bill.parts_usd += 0 if is_mended else job_usd(jobs()["wire"])
        return is_mended

    def _differs_from(self, before):
        """A second fault in the circuit may leave the trouble just as it was."""
        car = self.owner.car
        return not any(fault.is_in_the_circuit for fault in car.faults) or changes_a_speed(
            before, car, PLAIN_SETUPS, 0.1
        )

    def _seems_cured(self, diagnosis, has_helped):
        """By the look that the card asks for, which may mislead. With none, by the trouble itself."""
        if not (check := diagnosis.fixes.quick_check):
            return has_helped
        return list(self.owner.answers(check.step, diagnosis.system).values()) != list(check.answers)
