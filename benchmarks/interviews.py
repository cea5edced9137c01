"""One hidden car, from its owner's complaint to the end of the dialogue."""

import argparse
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

import fanwright
from fanwright.case.entry import Entry
from fanwright.case.file import USUAL_TOOLS, Case
from fanwright.diagnosis.dialogue import Screen
from fanwright.diagnosis.owner.hidden_car import HiddenCar
from fanwright.diagnosis.tables import costs
from fanwright.diagnosis.tables.nuisance import EXACT
from fanwright.observations.complaint import SOMETIMES, Complaint
from fanwright.observations.senses import looks
from fanwright.vehicle.modes import operating_modes
from fanwright.vehicle.setup import Setup

WIDTH = 1.5
MOST_SCREENS = 30
KITS = {"meter": frozenset(USUAL_TOOLS), "scan": frozenset((*USUAL_TOOLS, "scan-tool"))}
PLAIN_SETUPS = (Setup(key="off"), Setup(), Setup(ac=True), Setup(coolant="hot"))
SAYS_HOW_HOT, SAYS_SOMETIMES = 0.5, 0.75  # shares of the owners


@dataclass
class Run:
    truth: set
    named: list = field(default_factory=list)  # a tuple of groups for each fault found
    verdict: str = ""
    first: str | None = None  # the repair that leads at the end
    repair: str = ""  # how the checks of the last one ended
    is_mended: bool = False  # by a repair or a try that we named
    screens: int = 0
    minutes: float = 0.0
    calls: list = field(default_factory=list)  # (probability given to the leading group, whether it was true)
    case: Case | None = None
    about: dict = field(default_factory=dict)

    @property
    def right(self):
        if not self.truth:
            return self.verdict == "normal"
        return self.is_mended or self.truth <= {group for tie in self.named for group in tie}

    @property
    def ranked_first(self):
        return self.first in (self.truth or {None})

    @property
    def condemned(self):
        return any(not self.truth & set(tie) for tie in self.named)


def wrong(entry, random):
    """Another answer than the true one, such as some other car might have given."""
    place = random.integers(len(entry.observations))
    scale, true = entry.observations[place].scale, entry.answers[place]
    if isinstance(true, frozenset):
        others = [frozenset() if true else frozenset({"P0118"})]
    else:
        others = [a for a in scale.answers if (scale.fit(true, a) < 0.03 if isinstance(true, float) else a != true)]
    return entry.answered(*entry.answers[:place], others[random.integers(len(others))], *entry.answers[place + 1 :])


def interview(car, case, lie_at=None, repairs=0, sealed=(), screen_of=Screen):
    """The owner tests until a fault is proven, and tries nothing. They skip any step that takes out a `sealed` part."""
    run, last = Run({fault.group for fault in car.faults}), None
    while True:
        screen = screen_of(case)
        step, diagnosis, belief = screen.diagnosis.next, screen.diagnosis, screen.diagnosis.belief
        run.verdict, run.case, run.first = diagnosis.verdict, case, next(iter(belief.ranking))
        run.repair = str(diagnosis.repair_check.status) if diagnosis.repair_check else ""
        run.calls.append((belief.presence[belief.leader], belief.leader in run.truth))
        if run.verdict == "fault":
            run.named += [diagnosis.named, *((group,) for group in diagnosis.also_named)]
            if len(run.named) > repairs:
                return run
            car.repair(diagnosis.repair.repaired)
            case = screen.repaired()
            continue
        if step is None or run.screens == MOST_SCREENS * (1 + repairs):
            return run
        if set(sealed) & set(costs.units_handled(case.system, step)):
            case = case.with_entries([step])
        else:
            entry = car.answer(step)
            case = case.with_entry(wrong(entry, car.random) if run.screens == lie_at else entry)
            run.minutes += costs.minutes(case.system, step, last, diagnosis.offers.practised)
            last = step
        run.screens += 1


def changes_a_speed(car, sound, setups, share):
    """By this share of it; or it starts a fan that should stand."""
    for setup in setups:
        step = Entry(setup, looks(car.system))
        faulty, proper = (np.ravel(c.fleet.show(step, c.wear.history, EXACT).predicted) for c in (car, sound))
        if (abs(faulty - proper) >= np.maximum(share * proper, 0.04)).any():
            return True
    return False


def complaining(system, tools, faults, seed, really=None, there=1.0):
    """A hidden car and the case that it starts, or None if a fault in its circuit changes no fan's speed by itself.

    The case is about `system`, whatever the car `really` is.
    """
    built = really or system
    car = HiddenCar(built, faults, np.random.default_rng(seed), WIDTH, there)
    sound = car.with_only([])
    stages = {*PLAIN_SETUPS, *operating_modes(built).values()}
    for fault in (fault for fault in faults if fault.is_in_the_circuit):
        alone = car.with_only([fault.group]) if faults[1:] else car
        if not changes_a_speed(alone, sound, stages, 0.1):
            return None
    car.is_plain = changes_a_speed(car, sound, PLAIN_SETUPS, 0.4)
    said = [(faults and car.complaint()) or car.worry()]
    if car.random.random() < SAYS_HOW_HOT:
        said.append(car.peak())
    if there < 1 and car.random.random() < SAYS_SOMETIMES:
        said.append(Entry(Setup(), (Complaint(said[0].observations[0].at),), (SOMETIMES,), recalled=True))
    return car, Case(system, tools, seen=tuple(said))


def options_parser(about, sorts, seed):
    parser = argparse.ArgumentParser(description=about)
    parser.add_argument("systems", nargs="*", default=fanwright.catalog(), help="catalog names, or description files")
    parser.add_argument("--seed", type=int, default=seed, help="tune on another")
    parser.add_argument("--scale", type=float, default=1, help="times the usual number of cars")
    parser.add_argument("--sorts", nargs="+", choices=sorts, default=list(sorts))
    parser.add_argument("--keep", type=Path, help="a file in which to pickle every run")
    return parser
