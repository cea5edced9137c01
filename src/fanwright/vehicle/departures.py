"""What it does to a sound car, to differ from its description in one of the usual ways."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

import numpy as np

from fanwright.arrays import Number, in_any_car
from fanwright.circuit.network import Crossed, part_of
from fanwright.circuit.variants import Variants
from fanwright.parts.kind import BATTERY, GROUND, OPEN
from fanwright.parts.outside_circuit import Departures
from fanwright.parts.roles import Relay
from fanwright.system.causes import AT_REST
from fanwright.system.model import System
from fanwright.system.wire import Wire
from fanwright.vehicle.setup import Setup

_JUST_PAST = 0.5
_FURTHER_APART_C = 7.0


def as_the_rules_take_it(
    system: System, departures: Departures, setup: Setup, seen: Mapping[str, Number]
) -> Mapping[str, Number]:
    """A car with other rules acts as the described one would on other readings. NaN is a failed sensor."""
    if not vars(departures).keys() & departures.knobs.keys():
        return seen
    seen = {**seen, "coolant": _after_a_failure(system, departures, setup, seen["coolant"])}
    if setup.coolant != "hot" and in_any_car(departures.stages_further_apart > 0):
        seen["coolant"] = _with_stages_apart(system, departures, seen["coolant"])
    if setup.ac:
        seen |= _with_the_ac(system, departures, seen)
    return seen


def _after_a_failure(system: System, departures: Departures, setup: Setup, coolant: Number) -> Number:
    waits = departures.fail_safe_when_running * (setup.key != "running")
    stands_in = np.where(departures.fail_safe_with_key_on + departures.fail_safe_when_running > 0, system.hot, np.nan)
    stands_in = np.where(departures.no_fail_safe + waits > 0, AT_REST["coolant"], stands_in)
    return np.where(np.isnan(coolant), stands_in, coolant)


def _with_stages_apart(system: System, departures: Departures, coolant: Number) -> Number:
    past_the_first = np.clip(coolant - system.idle_bands[0].on.value - _JUST_PAST, 0, _FURTHER_APART_C)
    return np.where(departures.stages_further_apart > 0, coolant - past_the_first, coolant)


def _with_the_ac(system: System, departures: Departures, seen: Mapping[str, Number]) -> dict[str, Number]:
    is_ignored = departures.ac_starts_nothing > 0
    taken: dict[str, Number] = {
        "ac": np.where(is_ignored, 0.0, seen["ac"]),
        "ac_pressure": np.where(
            is_ignored, np.minimum(seen["ac_pressure"], AT_REST["ac_pressure"]), seen["ac_pressure"]
        ),
    }
    for first in system.idle_bands[:1]:
        as_if_hot = np.maximum(seen["coolant"], first.on.value + _JUST_PAST)
        taken["coolant"] = np.where(departures.ac_starts_fan * seen["ac"] > 0, as_if_hot, seen["coolant"])
    return taken


def with_departures(system: System, cars: Variants, setup: Setup) -> Variants:
    """Those departures that change the circuit in this setup."""
    departures = cars.departures
    if setup.key == "off" and in_any_car(is_dead := departures.coils_fed_by_key > 0):
        cars = cars.with_leads_open(system, coils_fed_from(system, BATTERY), is_dead)
    if set(system.fans) <= set(setup.remove) and in_any_car(is_idle := departures.idles_without_load > 0):
        for name in system.modules:
            cars = cars.changed_in(is_idle, {name: {"jammed": -1.0, "leak": OPEN}})
    return cars


def coils_fed_from(system: System, rail: str) -> list[str]:
    """The terminals by which they are fed."""
    feeds = (system.parts[name].point(relay.coil_feed) for name, relay in system.parts_as(Relay).items())
    return [point for point in feeds if point in system.wire_at and _rail_behind(system, point) == rail]


def _rail_behind(system: System, point: str) -> str | None:
    """The one that feeds this point, straight or through one fuse."""
    wire = system.wire_at[point]
    fuses = [system.part_at[end] for end in wire.points if part_of(end) in system.fuses]
    behind = (system.wire_at[end].rail for fuse in fuses for end in fuse.points if end in system.wire_at)
    return wire.rail or next(filter(None, behind), None)


@lru_cache(maxsize=128)
def crossings(system: System) -> Mapping[str, Crossed]:
    """For each departure that moves wires, those that it moves."""
    relays = {system.parts[name]: relay for name, relay in system.parts_as(Relay).items() if name in system.units}
    coils = [(part.point(relay.coil_feed), part.point(relay.coil_control)) for part, relay in relays.items()]
    loads = [(part.point(r.common), part.point(r.throws[0])) for part, r in relays.items() if len(r.throws) == 1]
    moved = {"coil_exchanged": coils, "load_exchanged": loads, "switches_ground": list(_ground_switched(system, loads))}
    return {departure: tuple(pairs) for departure, pairs in moved.items() if pairs}


def _ground_switched(system: System, loads: list[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """Where a relay feeds one grounded motor and nothing else, the two may change places."""
    for common, throw in loads:
        wire = system.wire_at.get(throw)
        others = [point for point in wire.points if point != throw] if wire else []
        fan = system.part_at.get(others[0]) if len(others) == 1 else None
        if fan and fan.name in system.fans and len(fan.points) == 2 and _is_grounded(system.wire_at.get(fan.points[1])):
            yield common, fan.points[0]
            yield throw, fan.points[1]


def _is_grounded(wire: Wire | None) -> bool:
    return wire is not None and wire.rail == GROUND
