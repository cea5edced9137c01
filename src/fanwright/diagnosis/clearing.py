"""What must be seen before a complaint is put down to a healthy car: the thing itself, and each fan at each speed."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from fanwright.case.entry import Entry
from fanwright.diagnosis.offers import Offers
from fanwright.diagnosis.tables.repair_tests import losses
from fanwright.observations.complaint import Complaint
from fanwright.observations.cooling import Level, UpperHose
from fanwright.observations.first_run import FirstRun
from fanwright.observations.observation import Observation
from fanwright.observations.scales import Answer
from fanwright.observations.senses import Fans, Turns
from fanwright.observations.switch_points import Switches
from fanwright.system.model import System
from fanwright.system.wording import the
from fanwright.vehicle.modes import operating_modes, proper_speeds
from fanwright.vehicle.setup import Setup

_BELOW_THE_TOP = 0.9  # of a fan's greatest speed


class Need(NamedTuple):
    words: str  # what has not been seen, for as long as it is not met
    is_shown_by: Callable[[Setup, Observation], bool]
    but_not: tuple[Answer, ...] = ()  # answers that show nothing
    also_met_by: tuple[Observation, Answer] | None = None  # in any setup


_FILLED = Need("the coolant between its marks", lambda _, look: isinstance(look, Level), but_not=("low",))


class Clearing:
    def __init__(self, offers: Offers) -> None:
        self._offers, self._system, self._reports = offers, offers.menu.system, offers.belief.reports

    @cached_property
    def unmet(self) -> list[Need]:
        said = (str(report.answer) for report in self._reports if isinstance(report.observation, Complaint))
        needs = [need for complaint in said for need in _of_a_complaint(self._system, complaint)]
        needs += [_FILLED] * any(isinstance(report.observation, Level) for report in self._reports)
        return [need for need in (*_of_the_speeds(self._system), *needs) if not self._is_met(need)]

    def _is_met(self, need: Need) -> bool:
        for report in (report for report in self._reports if _leaves_it_whole(self._system, report.entry.setup)):
            is_shown = need.is_shown_by(report.entry.setup, report.observation) and report.answer not in need.but_not
            if is_shown or (report.observation, report.answer) == need.also_met_by:
                return True
        return False

    def steps(self) -> list[Entry]:
        """List those that could meet a need, and those that find a loss too small to see. A warm-up comes last."""
        offers = self._offers
        steps = (*self._meeting_a_need(), *(step for step in losses(offers.menu) if step not in offers.done))
        return sorted(filter(offers.includes, steps), key=lambda step: step.setup.coolant != "cold")

    def _meeting_a_need(self) -> Iterator[Entry]:
        """The quickest first."""
        offers, menu = self._offers, self._offers.menu
        warm_ups = (step for step in offers.done if step.setup.coolant != "cold")  # only a quick look is asked twice
        tried = {(step.setup, each) for step in warm_ups for each in step.observations}
        for place in np.argsort(menu.minutes(offers.last), kind="stable") if self.unmet else ():
            step = menu.steps[place]
            fresh = [each for each in step.observations if (step.setup, each) not in tried]
            if _is_plain(self._system, step) and any(n.is_shown_by(step.setup, o) for n in self.unmet for o in fresh):
                yield step


def _leaves_it_whole(system: System, setup: Setup) -> bool:
    """But for a sensor or a switch, which is how the fans are called for."""
    return not setup.swap and all(system.senses_any([unit]) or unit not in system.units for unit in setup.remove)


def _is_plain(system: System, step: Entry) -> bool:
    is_of_one_kind = len(set(map(type, step.observations))) == 1
    return is_of_one_kind and not (step.renew or step.clear_codes) and _leaves_it_whole(system, step.setup)


def _of_the_speeds(system: System) -> Iterator[Need]:
    for fan in system.fans:
        speeds = [proper_speeds(system, setup)[fan] for setup in operating_modes(system).values()]
        name, least_top = the(system.label(fan)), _BELOW_THE_TOP * max(speeds)
        at_the_top = partial(_runs_between, system, fan, least_top, np.inf)
        yield Need(f"{name} at full speed", at_the_top, ("off", "slow"), (Fans((fan,)), "fast"))
        if any(0 < speed < least_top for speed in speeds):
            below_it = partial(_runs_between, system, fan, 0, least_top)
            yield Need(f"{name} at low speed", below_it, ("off",), (Fans((fan,)), "slow"))


def _runs_between(system: System, fan: str, least: float, most: float, setup: Setup, look: Observation) -> bool:
    """Say whether this is a look at the fan in which a sound one would run at such a speed."""
    if not (isinstance(look, Fans) and look.name == fan and setup.is_possible_in(system)):
        return False
    if isinstance(look, FirstRun):
        setup = Setup(coolant=_first_start(system) + 0.5)
    return least < proper_speeds(system, setup)[fan] < most


def _of_a_complaint(system: System, complaint: str) -> Iterator[Need]:
    match complaint:
        case "never-runs" | "only-with-ac" | "hot-in-traffic" | "hot-at-speed" | "overheats" | "short-cycles":
            yield Need("the fans on a hot engine", partial(_by_heat, system))
        case "not-with-ac" | "weak-ac-at-rest":
            yield Need("the fans with the A/C on", lambda setup, look: isinstance(look, Fans) and setup.ac)
        case "always-runs" | "roars":
            yield Need("the fans at rest on a cold engine", partial(_at_rest, ("on", "running")))
        case "runs-key-off":
            yield Need("the fans at rest with the key out", partial(_at_rest, ("off",)))
        case "slow-to-warm" | "needle-swings":
            yield Need("how the upper hose warms", lambda _, look: isinstance(look, UpperHose))
        case "noisy":
            yield from (Need(f"{the(system.label(fan))} turn by hand", _is(Turns((fan,)))) for fan in system.fans)


def _by_heat(system: System, setup: Setup, look: Observation) -> bool:
    is_hot = setup.coolant not in ("cold", "unknown") and setup.temperature(system) >= _first_start(system)
    is_unaided = is_hot and not (setup.ac or setup.remove)
    return isinstance(look, Switches | FirstRun) or (isinstance(look, Fans) and is_unaided)


def _first_start(system: System) -> float:
    return min((band.on.value for band in system.idle_bands), default=system.hot)


def _at_rest(keys: tuple[str, ...], setup: Setup, look: Observation) -> bool:
    return isinstance(look, Fans) and setup == Setup(key=setup.key) and setup.key in keys


def _is(wanted: Observation) -> Callable[[Setup, Observation], bool]:
    return lambda _, look: look == wanted
