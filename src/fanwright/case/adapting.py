"""A step, taken to a circuit other than the one that it was written for. Generic circuits name their parts alike."""

from dataclasses import replace
from functools import lru_cache

from fanwright.case.entry import Entry
from fanwright.generic.numbering import Numbering
from fanwright.parts.modules import Module, SolidStateRelay
from fanwright.system.model import System
from fanwright.vehicle.setup import Setup

_TO_THE_FAN = (Module.chopper[0], SolidStateRelay.chopper[0])
_SENSORS = frozenset({"coolant_sensor", "pressure_sensor"})  # any car may have these, whether or not its fans heed them


@lru_cache(maxsize=8192)
def renamed(step: Entry, name: Numbering) -> Entry:
    def pairs(each: tuple[tuple[str, str], ...]) -> tuple[tuple[str, str], ...]:
        return tuple((name(a), name(b)) for a, b in each)

    if not name.exchanged:
        return step
    setup = step.setup
    remove, swap = sorted(map(name, setup.remove)), sorted((min(pair), max(pair)) for pair in pairs(setup.swap))
    setup = replace(setup, remove=tuple(remove), jumper=pairs(setup.jumper), swap=tuple(swap))
    observations = tuple(type(each)(tuple(map(name, each.at))) for each in step.observations)
    return replace(step, setup=setup, observations=observations)


@lru_cache(maxsize=8192)
def as_done_in(system: System, entry: Entry) -> Entry:
    """Keep only the observations that can be made there. To unplug a sensor that no fan heeds is to do nothing."""
    if unheeded := _SENSORS.intersection(entry.setup.remove).difference(system.sensors):
        remove = tuple(unit for unit in entry.setup.remove if unit not in unheeded)
        entry = replace(entry, setup=replace(entry.setup, remove=remove))
    if not (entry.setup.is_possible_in(system) and set(entry.renew) <= set(system.fuses)):
        return Entry(Setup(key="off"))
    return entry.only(lambda each: each.is_possible_in(system, entry.setup))


@lru_cache(maxsize=8192)
def at_its_own_terminals(system: System, entry: Entry) -> Entry:
    """A module has one thick wire to the fan, and its owner cannot see whether that is the fan's feed or its ground."""
    if not (system.family and system.modules):
        return entry
    modules = system.parts_as(Module).items()
    own = {f"{name}.{other}": f"{name}.{kind.chopper[0]}" for name, kind in modules for other in _TO_THE_FAN}
    moved = tuple(type(each)(tuple(own.get(point, point) for point in each.at)) for each in entry.observations)
    return entry if moved == entry.observations else replace(entry, observations=moved)


def fits(system: System, entry: Entry) -> bool:
    """Say whether the circuit has all that the entry names, and so can put it into words."""
    return as_done_in(system, entry.step) == entry.step


@lru_cache(maxsize=2048)
def needs_more_than(system: System, entry: Entry) -> bool:
    """Say whether it needs a part which a car with this circuit would not have."""
    step = at_its_own_terminals(system, entry.step)
    kept = as_done_in(system, step).observations
    lost = (Entry(Setup(), (each,)) for each in step.observations if each not in kept)
    return any(_SENSORS.isdisjoint(step.parts_named) for step in lost)
