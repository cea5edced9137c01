"""Setups in which a cause holds."""

from collections.abc import Iterator
from dataclasses import replace
from math import inf
from typing import Any

from fanwright.system.causes import AT_REST, RUNNING, Cause, Condition
from fanwright.system.figures import QUANTITIES, Threshold
from fanwright.system.model import System
from fanwright.vehicle.setup import Setup

_JUST_PAST = 0.5


def at(quantity: str, value: float, setup: Setup | None = None) -> Setup:
    """With one quantity changed. Only a running compressor raises the pressure."""
    setup = setup or Setup()
    words: dict[str, Any] = {quantity: value, "ac": setup.ac or quantity == "ac_pressure"}
    return replace(setup, **words)


def just_past(threshold: Threshold) -> float:
    past = threshold.value + (_JUST_PAST if threshold.rising else -_JUST_PAST)
    return max(past, QUANTITIES[threshold.quantity].lowest)


def cause_setups(system: System, cause: Cause) -> Iterator[Setup]:
    """At the top of its ramp first, if it has one."""
    words: dict[str, Any] = {}
    limits = list(cause.gates)
    for condition in (_in_the_car(system, condition) for condition in cause.conditions):
        if condition.band:
            limits.append(condition.band.on.opposite() if condition.negated else condition.band.on)
        elif condition.input == RUNNING:
            words["key"] = "on" if condition.negated else "running"
        elif condition.input == "ac":
            words["ac"] = not condition.negated
        elif not condition.negated:
            words["switch"] = (*words.get("switch", ()), condition.input)
    for quantity in dict.fromkeys(limit.quantity for limit in limits):
        if (value := _meeting([limit for limit in limits if limit.quantity == quantity], words)) is not None:
            words[quantity] = value
    words.setdefault("ac", words.get("ac_pressure", 0) > AT_REST["ac_pressure"])
    if cause.band and cause.full_at:
        short_of_the_next = _JUST_PAST if cause.in_a_map else 0
        yield at(cause.band.quantity, cause.full_at.value - short_of_the_next, Setup(**words))
    yield Setup(**words)


def _in_the_car(system: System, condition: Condition) -> Condition:
    """A switch that the computer reads is in turn worked by a temperature, a pressure, the A/C or a hand."""
    if not (switch := system.rules.switches.get(condition.input)):
        return condition
    part = system.parts[switch.part]
    if trip := part.trips.get(switch.contact):
        return Condition(trip.band.quantity, trip.band, condition.negated != trip.normally_closed)
    return replace(condition, input="ac" if part.kind.senses == "ac" else part.name)


def _meeting(limits: list[Threshold], words: dict[str, Any]) -> float | None:
    """A value within all these limits of one quantity, or None if it is within them at rest."""
    quantity = limits[0].quantity
    usual = Setup(ac=words.get("ac", False)).pressure if quantity == "ac_pressure" else AT_REST.get(quantity, 0)
    if all(limit.holds(usual) for limit in limits):
        return None
    lowest = max((limit.value for limit in limits if limit.rising), default=-inf)
    highest = min((limit.value for limit in limits if not limit.rising), default=inf)
    nearest = lowest + _JUST_PAST if usual <= lowest else highest - _JUST_PAST
    value = nearest if highest - lowest > 2 * _JUST_PAST else (lowest + highest) / 2
    return max(value, QUANTITIES[quantity].lowest)
