"""A step, taken to a circuit other than the one that it was written for. Generic circuits name their parts alike."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache

from fanwright.case.entry import Entry, read_entry
from fanwright.errors import FanwrightError
from fanwright.generic.numbering import Numbering
from fanwright.loading.loader import generic_systems
from fanwright.observations.observation import Observation
from fanwright.parts.modules import Module, SolidStateRelay
from fanwright.system.model import System
from fanwright.vehicle.setup import Setup, read_setup

_TO_THE_FAN = (Module.chopper[0], SolidStateRelay.chopper[0])


@lru_cache(maxsize=16384)
def renamed(step: Entry, name: Numbering) -> Entry:
    def pairs(each: tuple[tuple[str, str], ...]) -> tuple[tuple[str, str], ...]:
        return tuple((name(a), name(b)) for a, b in each)

    if not name.exchanged:
        return step
    setup = step.setup
    setup = replace(setup, remove=tuple(map(name, setup.remove)), jumper=pairs(setup.jumper), swap=pairs(setup.swap))
    observations = tuple(replace(each, at=tuple(map(name, each.at))) for each in step.observations)
    return replace(step, setup=setup, observations=observations)


@lru_cache(maxsize=16384)
def as_done_in(system: System, entry: Entry) -> Entry:
    """With only the observations that can be made there. To unplug a sensor that no fan heeds is to do nothing."""
    unheeded = _sensors() - set(system.sensors)
    setup = replace(entry.setup, remove=tuple(unit for unit in entry.setup.remove if unit not in unheeded))
    if not (_can_be_set_up(system, setup) and set(entry.renew) <= set(system.fuses)):
        return Entry(Setup(key="off"))
    return replace(entry, setup=setup).only(lambda each: _can_observe(system, setup.remove, each))


@lru_cache(maxsize=16384)
def at_its_own_terminals(system: System, entry: Entry) -> Entry:
    """A module has one thick wire to the fan, and its owner cannot see whether that is the fan's feed or its ground."""
    modules = system.parts_as(Module).items()
    own = {f"{name}.{other}": f"{name}.{kind.chopper[0]}" for name, kind in modules for other in _TO_THE_FAN}
    moved = (replace(each, at=tuple(own.get(point, point) for point in each.at)) for each in entry.observations)
    return replace(entry, observations=tuple(moved)) if own else entry


def fits(system: System, entry: Entry) -> bool:
    """Whether the circuit has all that the entry names, and so can put it into words."""
    return as_done_in(system, entry.step) == entry.step


def needs_more_than(system: System, entry: Entry) -> bool:
    """Whether it needs a part which a car with this circuit would not have. Any car may have the sensors."""
    entry = at_its_own_terminals(system, entry)
    kept = as_done_in(system, entry.step).observations
    lost = (Entry(Setup(), (each,)) for each in entry.observations if each not in kept)
    return any(_sensors().isdisjoint(step.parts_named) for step in lost)


@cache
def _sensors() -> frozenset[str]:
    return frozenset(sensor for system in generic_systems() for sensor in system.sensors)


@lru_cache(maxsize=16384)
def _can_observe(system: System, removed: tuple[str, ...], observation: Observation) -> bool:
    step = Entry(Setup(key="on", remove=removed), (observation,))
    return _succeeds(lambda: read_entry(system, step.words(), answered=False))


@lru_cache(maxsize=4096)
def _can_be_set_up(system: System, setup: Setup) -> bool:
    return _succeeds(lambda: read_setup(system, setup.words()))


def _succeeds(read: Callable[[], object]) -> bool:
    try:
        read()
    except FanwrightError:
        return False
    return True
