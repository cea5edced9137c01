"""Every rule that withholds a step, and every warning that goes with one.

To add a rule, write a function that says whether it objects to a step, and list it in `RULES`. To add a warning,
give it a `Hazard`, and say in `hazards` where it applies.

`belief.latest` and `belief.entries` hold only what still counts after a repair. `case.seen` holds everything.
"""

import re
from collections.abc import Callable, Mapping
from enum import Enum
from functools import cached_property
from math import inf

import numpy as np

from fanwright.arrays import Bools, Ints
from fanwright.case.entry import Entry
from fanwright.case.file import Case
from fanwright.circuit.network import part_of
from fanwright.diagnosis.belief import Belief
from fanwright.diagnosis.tables.costs import reaches_into_the_heat
from fanwright.diagnosis.tables.fan_calls import SHORT_OF_THE_LIMIT_C
from fanwright.diagnosis.tables.generic_tests import needs_a_pin_out
from fanwright.observations.dials import as_reading
from fanwright.observations.inspection import Looks, Plug
from fanwright.observations.instruments import Ohms, Volts
from fanwright.observations.observation import Observation
from fanwright.observations.scales import Answer
from fanwright.observations.senses import Turns
from fanwright.parts.kind import GROUND
from fanwright.system.model import System
from fanwright.system.outside_faults import plugged_parts
from fanwright.vehicle.setup import Setup

Latest = Mapping[Observation, Answer]  # the last answer to each
LIVE = 0.0005  # a suspect this likely must not be harmed by a test
_RULED_OUT = 0.03  # of the likelihood of its hypothesis's best sample
_NEAR_THE_LIMIT_C = 5.0
_BATTERY_VOLTS = 9.0  # at the least
_SURELY_MODELLED = 0.87
_MAY_BE_LIVE = 0.2
_MAY_WELL_BE = 0.05  # of the likeliest circuit's odds, by the car's looks alone


class Safety:
    """Judges steps by `RULES`, for one case as it stands."""

    def __init__(self, belief: Belief, case: Case) -> None:
        self.belief, self.case, self.system = belief, case, case.system

    def allows(self, step: Entry) -> bool:
        return not any(rule(self, step) for rule in RULES)

    def objections(self, step: Entry) -> list[Callable[["Safety", Entry], bool]]:
        return [rule for rule in RULES if rule(self, step)]

    def supposing(self, latest: Latest, suspects: Ints) -> "Safety":
        """Return the judge for a branch of a chart, where this has been found and only these samples are left."""
        supposed = Safety(self.belief, self.case)
        supposed.damaged = list(damage(self.system, latest).values())
        supposed.is_suspect = np.isin(np.arange(len(self.belief.weight)), suspects)
        return supposed

    @cached_property
    def damaged(self) -> list[tuple[str, ...]]:
        return list(damage(self.system, self.belief.latest).values())

    @cached_property
    def circuits_to_allow_for(self) -> list[System]:
        """Those that are left, and those that the car's looks allow whatever the tests seem to show."""
        odds = self.case.odds_by_looks
        by_looks = (system for system, each in odds.items() if each >= _MAY_WELL_BE * max(odds.values()))
        return [*(circuit.system for circuit in self.belief.circuit_chances), *by_looks]

    @cached_property
    def is_suspect(self) -> Bools:
        """The samples of every live suspect, but for those which the reports rule out within it."""
        belief = self.belief
        likelihood, best = belief.weight / belief.prior, np.zeros(len(belief.probability))
        np.maximum.at(best, belief.hypothesis, likelihood)
        return likelihood >= np.where(belief.probability >= LIVE, _RULED_OUT * best, inf)[belief.hypothesis]


def powers_damage(safety: Safety, step: Entry) -> bool:
    """Nothing that was found melted, and no fan that was found stuck or broken, gets any current."""
    return any(would_power(safety.system, step, units) for units in safety.damaged)


def burns_a_hand(safety: Safety, step: Entry) -> bool:
    """No hand goes to a sensor in the coolant until the engine is cold."""
    return step.setup.coolant != "cold" and reaches_into_the_heat(safety.system, step)


def idles_to_the_brink(safety: Safety, step: Entry) -> bool:
    """An engine that likely gets no cooling is not warmed to near its limit."""
    is_near = step.setup.temperature(safety.system) > safety.system.stop_at - _NEAR_THE_LIMIT_C
    return is_near and _likely_gets_no_cooling(safety.belief)


def _likely_gets_no_cooling(belief: Belief) -> bool:
    return belief.chance(belief.symptoms.no_cooling) > 0.5


def hottest_warm_up(case: Case, belief: Belief) -> float:
    """Return where one must end, by the same rule."""
    brink = case.system.stop_at - _NEAR_THE_LIMIT_C if _likely_gets_no_cooling(belief) else inf
    return min(case.limit - SHORT_OF_THE_LIMIT_C, brink)


def guesses_at_pins(safety: Safety, step: Entry) -> bool:
    """No lead that carries current goes where a wrong pin could do harm, in any circuit that the car may have."""
    carries_current = bool(step.setup.jumper) or "test-light" in step.tools
    return carries_current and any(needs_a_pin_out(system, step) for system in safety.circuits_to_allow_for)


def names_a_relay_not_on_the_lid(safety: Safety, step: Entry) -> bool:
    """The owner would pull some other relay in its place."""
    numbers = (int(name[-1]) for name in step.parts_named if re.fullmatch(r"relay\d", name))
    return max(numbers, default=0) > safety.case.car_as_seen.seen.get("relays", inf)


def jumpers_a_strange_car(safety: Safety, step: Entry) -> bool:
    """No jumper goes into a relay's socket while the car may well be wired in a way that we do not model."""
    is_in_a_socket = any(first.partition(".")[0] in safety.system.relays for first, _ in step.setup.jumper)
    return is_in_a_socket and safety.belief.modelled < _SURELY_MODELLED


def reads_ohms_beside_a_live_fan(safety: Safety, step: Entry) -> bool:
    """While a fan may run with the key out, ohms are read in the car only with every fan unplugged."""
    is_in_the_car = any(each.read_at(safety.system) for each in step.observations if isinstance(each, Ohms))
    is_beside_a_fan = is_in_the_car and not set(safety.system.fans) <= set(step.setup.remove)
    return is_beside_a_fan and safety.belief.chance(safety.belief.symptoms.drains) > _MAY_BE_LIVE


def reads_ohms_where_it_was_live(safety: Safety, step: Entry) -> bool:
    """Unless more is unplugged than was then. The key may kill that point in our circuit, and not in this car."""
    leads = {lead for each in step.observations if isinstance(each, Ohms) for lead in each.at}
    no_less_unplugged = (each for each in safety.belief.entries if set(step.setup.remove) <= set(each.setup.remove))
    return bool(leads) and any(not leads.isdisjoint(_live_at_rest(entry)) for entry in no_less_unplugged)


def harms_a_suspect(safety: Safety, step: Entry) -> bool:
    """By the tables: no overload, blown fuse, battery on a 5 V line or ohmmeter on a live one, in any live suspect."""
    return bool(safety.belief.harmed(step, among=safety.is_suspect).any())


RULES: tuple[Callable[[Safety, Entry], bool], ...] = (
    powers_damage,
    burns_a_hand,
    idles_to_the_brink,
    guesses_at_pins,
    names_a_relay_not_on_the_lid,
    jumpers_a_strange_car,
    reads_ohms_beside_a_live_fan,
    reads_ohms_where_it_was_live,
    harms_a_suspect,  # last, as it takes the longest
)


def stuck_fans(latest: Latest) -> set[str]:
    return {each.name for each, turns in latest.items() if isinstance(each, Turns) and not turns}


def broken_fans(system: System, latest: Latest) -> set[str]:
    """Return those that were named as broken. With one fan, any broken blade or motor is its own."""
    broken = (units for each, units in damage(system, latest).items() if latest[each] == "broken")
    return {units[0] for units in broken if len(units) == 1}


def damage(system: System, latest: Latest) -> dict[Observation, tuple[str, ...]]:
    """Return each finding of something that must get no current, with the parts that it may be of."""
    found: dict[Observation, tuple[str, ...]] = {Turns((fan,)): (fan,) for fan in sorted(stuck_fans(latest))}
    for each, answer in latest.items():
        if isinstance(each, Looks | Plug) and answer == "melted":
            found[each] = each.units(system) or system.units
        elif isinstance(each, Looks) and answer == "broken" and each.name in (*system.fans, "blade", "motor"):
            found[each] = (each.name,) if each.name in system.fans else system.fans
    return found


def would_power(system: System, step: Entry, units: tuple[str, ...]) -> bool:
    """Say whether current may reach one of these. A warm-up is done with everything connected."""
    setup, ends = step.setup, [end for jumper in step.setup.jumper for end in jumper]
    if setup.coolant != "cold" or not set(units).isdisjoint(map(part_of, ends)):
        return True
    calls_for_a_fan = setup.ac or setup.command or setup.switch or system.senses_any(setup.remove) or setup.swap
    runs = setup.key in ("running", "cranking") or setup.key_off_for is not None
    is_live = runs or setup.bridges_the_car or step.renew or (setup.key == "on" and calls_for_a_fan)
    return bool(is_live) and step.is_done_to_the_car and not set(units) <= set(setup.remove)


def _live_at_rest(entry: Entry) -> list[str]:
    if entry.setup.key == "running" or entry.setup.jumper:
        return []
    volts = ((each, read) for each, read in entry.results if type(each) is Volts and each.at[1] == GROUND)
    return [each.at[0] for each, read in volts if as_reading(read) > _BATTERY_VOLTS]


class Hazard(Enum):
    BLADES = "A fan can start at any moment, even with the key out. Keep hands, hair and leads clear of the blades."
    FED_FAN = (
        "Leave the fan mounted. Use two leads, with a fuse in the one for +: as large as the car's own fan fuse, or "
        "30 A. A spark can ignite a battery's gas, so make the last connection away from the battery."
    )
    HEAT = "Never open the radiator cap or remove a sensor while the engine is hot. Work in the open air."
    PINS = "Fit each pin with the key off, and never let one touch the other, or any metal."
    HYBRID = (
        "On a hybrid, or a car with stop-start, a silent engine can start by itself. Touch no orange cable, and reach "
        "in only while neither READY nor auto-stop is lit."
    )
    STORED_CODE = "This may store a trouble code, which can be cleared afterwards."


UNDER_THE_HOOD = [Hazard.BLADES, Hazard.HYBRID]


def hazards(system: System, step: Entry) -> list[Hazard]:
    setup = step.setup
    observed = [place for observation in step.observations for place in observation.at]
    jumpered = [end for ends in setup.jumper for end in ends]
    found = []
    if setup.key != "off" or setup.coolant != "cold" or jumpered or _is_at_a_fan(system, [*setup.remove, *observed]):
        found.append(Hazard.BLADES)
    if _is_at_a_fan(system, jumpered):
        found.append(Hazard.FED_FAN)
    if Hazard.BLADES in found or step.observes(Plug):
        found.append(Hazard.HYBRID)
    if any(
        _is_behind_a_plug(system, setup, point)
        for each in step.observations
        if each.tool == "meter"
        for point in each.points
    ):
        found.append(Hazard.PINS)
    if setup.coolant != "cold":
        found.append(Hazard.HEAT)
    if setup.key != "off" and setup.remove and system.computer.can_be_scanned:
        found.append(Hazard.STORED_CODE)
    return found


def gravest_first(system: System, step: Entry, is_a_hybrid: bool = False) -> list[Hazard]:
    """The blades come first only where hands go near them, or that warning would drown every other."""
    reached = [*step.setup.remove, *(place for observation in step.observations for place in observation.points)]
    order = [Hazard.FED_FAN, Hazard.HEAT, Hazard.PINS, Hazard.BLADES, Hazard.HYBRID, Hazard.STORED_CODE]
    if _is_at_a_fan(system, reached):
        order.insert(1, Hazard.BLADES)
    if is_a_hybrid:
        order.insert(1, Hazard.HYBRID)
    return sorted(hazards(system, step), key=order.index)


def _is_behind_a_plug(system: System, setup: Setup, point: str) -> bool:
    unit = point.partition(".")[0]
    return unit in plugged_parts(system) and unit not in setup.remove


def _is_at_a_fan(system: System, places: list[str]) -> bool:
    parts = (part_of(place) for place in places)
    return any(part in system.fans for part in parts)
