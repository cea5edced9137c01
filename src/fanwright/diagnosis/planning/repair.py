"""The check of a repair: the fans at rest and at every speed."""

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache, partial

import numpy as np

from fanwright.case.entry import Entry
from fanwright.case.file import Case
from fanwright.diagnosis.hypotheses.sound import bad_results
from fanwright.diagnosis.planning.menu import Menu
from fanwright.diagnosis.tables.circuit_tests import across_fan
from fanwright.diagnosis.tables.setups import OFF, ON
from fanwright.observations.cooling import Level
from fanwright.observations.inspection import Tap
from fanwright.observations.scan_tool import ScanPressure
from fanwright.observations.senses import Fans
from fanwright.parts.roles import Fan
from fanwright.system.model import System
from fanwright.system.outside_faults import UNPLUGGED, outside_faults
from fanwright.vehicle.modes import AC_ON, operating_modes, proper_speeds
from fanwright.vehicle.setup import Setup

_SOUNDS_ALIKE = 0.12  # of full speed
_LAST_RESORT_MINUTES = 20


def checks_after(menu: Menu, repaired: Collection[str], before: Case) -> list[Entry]:
    """The fans, a test that showed the fault, and the own tests of a cause outside the circuit: the cold ones first."""
    was_low = any(result == (Level(), "low") for entry in before.seen for result in entry.results)
    checks = [*[Entry(OFF, (Level(),))] * was_low, *repair_checks(menu)]
    failed = list(_failed_in_the_car(menu, repaired, before))
    if failed and set(failed).isdisjoint(checks):
        checks.append(min(failed, key=lambda step: menu.minutes(None)[menu.place[step]]))
    outside = {fault.group for fault in outside_faults(menu.system) if fault.mode is not UNPLUGGED} & set(repaired)
    for step, bearings in zip(menu.steps, menu.bearings, strict=True):
        if any(outside & on.tests for on in bearings) and not step.observes(Tap):
            checks.append(step)
    return sorted(dict.fromkeys(checks), key=lambda check: check.setup.temperature(menu.system))


def _failed_in_the_car(menu: Menu, repaired: Collection[str], case: Case) -> Iterator[Entry]:
    """The tests which showed that something was wrong, and which would go through the repaired part again."""
    for entry in case.seen[case.last_repair or 0 :]:
        setup = entry.setup
        if setup.jumper or setup.swap or entry.renew or entry.clear_codes or not set(repaired).isdisjoint(setup.remove):
            continue
        for bad in bad_results(case.system, entry, case.thermometer) if entry.observations else ():
            looks = tuple(seen for seen in entry.observations if isinstance(seen, Fans))
            step = Entry(setup, looks if bad in looks else (bad,))
            if step in menu.place and not bad.by_eye:
                yield step


@lru_cache(maxsize=8)
def repair_checks(menu: Menu) -> list[Entry]:
    """For each way that the fans run, the quickest look that shows it; then a warm-up, and any after-run."""
    system, looks = menu.system, _plain_looks(menu)
    speeds = {step: _speeds(system, step.setup) for step in looks}
    chosen = []
    for setup in operating_modes(system).values():
        wanted = _speeds(system, setup)
        alike = [step for step in looks if np.allclose(speeds[step], wanted, rtol=0, atol=_SOUNDS_ALIKE)]
        chosen += alike[:1]

    def warmth(step: Entry) -> float:
        return step.setup.temperature(system)

    chosen += _losses(menu)
    chosen += _of_the_ac(menu, looks)
    if warm_ups := [step for step in looks if step.setup.coolant != "cold"]:
        chosen.append(max(warm_ups, key=warmth))
    chosen += (step for step in menu.steps if step.setup.key_off_for and _is_at_the_fans(step))
    return sorted(dict.fromkeys(chosen), key=warmth)


def _losses(menu: Menu) -> Iterator[Entry]:
    """With a meter: the volts across each fan, while it runs its hardest."""
    system = menu.system
    setups = dict.fromkeys(step.setup for step in menu.steps if step.setup.coolant == "cold")
    for name, fan in system.parts_as(Fan).items():
        readings = [step for setup in setups for step in across_fan(setup, system.parts[name], fan)[-1:]]
        if offered := [step for step in readings if step in menu.place and name not in step.setup.remove]:
            yield max(offered, key=partial(_speed_in, system, name))


def _speed_in(system: System, fan: str, step: Entry) -> float:
    return proper_speeds(system, step.setup)[fan]


def _of_the_ac(menu: Menu, looks: Sequence[Entry]) -> list[Entry]:
    """Nobody can set its pressure, but a scan tool can read what the sensor makes of it."""
    at_once = [step for step in looks if step.setup == AC_ON and not _proves_little(menu.system, AC_ON)]
    return [*at_once[:1], *filter(menu.place.__contains__, [Entry(ON, (ScanPressure(),))])]


def _plain_looks(menu: Menu) -> list[Entry]:
    """At the fans of a car that is whole but for a sensor, the quickest first."""
    system, minutes = menu.system, menu.minutes(None)

    def is_plain(step: Entry) -> bool:
        is_whole = set(step.setup.remove) <= set(system.sensors) and not step.setup.swap
        return _is_at_the_fans(step) and is_whole and step.setup.key != "off" and not (step.clear_codes or step.renew)

    def cost(step: Entry) -> float:
        penalty = _LAST_RESORT_MINUTES if _proves_little(system, step.setup) else 0
        return float(minutes[menu.place[step]]) + penalty

    return sorted(filter(is_plain, menu.steps), key=cost)


def _is_at_the_fans(step: Entry) -> bool:
    return all(isinstance(each, Fans) for each in step.observations)


def _proves_little(system: System, setup: Setup) -> bool:
    """A jumper bypasses what was repaired, and nobody can set the A/C's pressure."""
    return bool(setup.jumper) or (setup.ac and "ac" not in system.rules.inputs and not _has_ac_input(system))


def _has_ac_input(system: System) -> bool:
    return any(system.parts[switch.part].kind.senses == "ac" for switch in system.rules.switches.values())


def _speeds(system: System, setup: Setup) -> list[float]:
    return list(proper_speeds(system, setup).values())
