"""A scenario, in words."""

from fanwright import units
from fanwright.control.inputs import Key
from fanwright.vehicle.scenario import Leg, Scenario

_HARD_WORK = 0.5  # of the most load


def scenario_words(scenario: Scenario) -> str:
    show = units.TEMPERATURE.show
    one_round = scenario.legs[: len(scenario.legs) // scenario.repeat]
    drive = ", then ".join(map(_leg_words, one_round))
    if scenario.repeat > 1:
        drive = f"{scenario.repeat} rounds of {drive}"
    outside, coolant = show(one_round[0].duty.ambient, 0), show(scenario.coolant, 0)
    ac = "on" if any(leg.duty.ac for leg in one_round) else "off"
    return f"{drive}. It is {outside} outside, the A/C is {ac}, and the coolant starts at {coolant}."


def _leg_words(leg: Leg) -> str:
    words = f"{leg.seconds / 60:g} min" if leg.seconds % 60 == 0 else f"{leg.seconds:g} s"
    if leg.key is not Key.RUNNING:
        return f"{words} with the engine off"
    words += f" at {units.SPEED.show(leg.duty.speed)}" if leg.duty.speed else " at idle"
    if leg.duty.load >= _HARD_WORK:
        words += " under a heavy load"
    return words
