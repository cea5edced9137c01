"""Which of a menu's steps may be asked of this person now, by what they have done and what they have skipped."""

from collections import Counter
from dataclasses import replace

from fanwright.case.entry import Entry
from fanwright.case.file import Case
from fanwright.diagnosis.belief import Belief
from fanwright.diagnosis.likelihood import Report
from fanwright.diagnosis.safety.steps import Safety
from fanwright.diagnosis.tables import costs
from fanwright.diagnosis.tables.costs import Effort
from fanwright.diagnosis.tables.menu import Menu
from fanwright.observations.complaint import OF_THE_AC
from fanwright.observations.cooling import AcWorks
from fanwright.vehicle.setup import Setup

_MORE_REPEATS = 4  # of a step, beyond the first, if the fault surely comes and goes
_PREMISE_HOLDS = 0.9
ASK_OF_THE_AC = Entry(Setup(), (AcWorks(),))


class Offers:
    def __init__(self, belief: Belief, case: Case, menu: Menu) -> None:
        self.belief, self.menu, self.safety = belief, menu, Safety(belief, case)
        self.done = [entry.step for entry in belief.entries if entry.observations and not entry.recalled]
        self.obstacles = Counter(Effort(menu.system, step).obstacle for step in case.skipped)
        self._recalled = [report for report in belief.reports if report.entry.recalled and not report.entry.logged]
        self.has_working_ac = _has_working_ac(case)
        self._times_done = Counter(self.done)
        self._skipped = {(_at_any_heat(step), each) for step in case.skipped for each in step.observations}

    @property
    def last(self) -> Entry | None:
        """The step just done, if we asked for it and so know how the car stands. Any other may have been days ago."""
        is_ours = self.done and self.done[-1] in self.menu.place and not self.belief.entries[-1].repaired
        return self.done[-1] if is_ours else None

    @property
    def practised(self) -> list[Entry]:
        return [step for step in self.done if step in self.menu.place]

    def minutes(self, step: Entry) -> float:
        return costs.minutes(self.menu.system, step, self.last, self.practised)

    def may_do(self, step: Entry) -> bool:
        return self.includes(step) and self.safety.allows(step)

    def includes(self, step: Entry) -> bool:
        """Say whether it makes sense, is within this person's reach, and has not been repeated enough."""
        if step not in self.menu.place or self.was_skipped(step) or self.lacks_the_ac_for(step):
            return False
        if any(self.obstacles[need] > 1 for need in self.menu.efforts[self.menu.place[step]].needs):
            return False
        if self._times_done[step] >= round(2 + _MORE_REPEATS * self.belief.intermittent):
            return False
        premise = self.menu.premise(step)
        return premise is None or self.belief.chance_next(premise) >= _PREMISE_HOLDS

    def lacks_the_ac_for(self, step: Entry) -> bool:
        return step.setup.ac and self.has_working_ac is False

    def recollection_of(self, step: Entry) -> Report | None:
        """Return what the owner told us from memory, if they would take this step to be that same test."""
        if step.renew or step.clear_codes or step in self._times_done:
            return None
        return next((report for report in self._recalled if self._repeats(step, report)), None)

    def _repeats(self, step: Entry, report: Report) -> bool:
        told, system = report.observation, self.menu.system
        is_alike = not (told.in_a_setup and told.minds_warmth) or report.entry.setup.ac == step.setup.ac
        return is_alike and any(told.is_repeated_by(system, step.setup, each) for each in step.observations)

    def was_skipped(self, step: Entry) -> bool:
        """At whatever temperature."""
        return bool(self._skipped) and any((_at_any_heat(step), each) in self._skipped for each in step.observations)


def _has_working_ac(case: Case) -> bool | None:
    """None while it is still to ask. Someone who has told of their A/C is not asked, and one who is unsure has none."""
    said = [bool(answer) for entry in case.seen for each, answer in entry.results if isinstance(each, AcWorks)]
    if said or any(step.observes(AcWorks) for step in case.skipped):
        return said[-1:] == [True]
    has_used_it = any(entry.setup.ac or not OF_THE_AC.isdisjoint(entry.answers) for entry in case.seen)
    return has_used_it or None


def _at_any_heat(step: Entry) -> Entry:
    key = "on" if step.setup.key == "running" else step.setup.key
    return Entry(replace(step.setup, coolant="cold", key=key), renew=step.renew, clear_codes=step.clear_codes)
