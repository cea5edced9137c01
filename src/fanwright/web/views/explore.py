"""One solved state, with a probe on it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from fanwright.case.entry import read_entry
from fanwright.control.latches import Latches as ControllerLatches
from fanwright.control.step import State
from fanwright.observations.observation import Observation, clips_for
from fanwright.render.html import fragment
from fanwright.render.schematic.marks import fault_shades
from fanwright.render.schematic.svg import Marks, schematic
from fanwright.render.state import fan_lines, summary_blocks
from fanwright.system.faults import Fault, faults_named
from fanwright.system.model import System
from fanwright.text import capitalized
from fanwright.vehicle.setup import Setup, read_setup
from fanwright.vehicle.state import settle
from fanwright.vehicle.steady_state import Held, Memory
from fanwright.web.library import Library
from fanwright.web.requests import Explore, Latches, Words


def solve(library: Library, ask: Explore) -> dict[str, Any]:
    system = library.system(ask.system)
    setup, faults = read_setup(system, ask.setup), faults_named(system, ask.faults)
    probe = _probe(system, setup, ask.probe)
    settled = settle(system, setup, faults, clips_for([probe] if probe else []), _memory(system, ask.latches))
    shades = fault_shades(faults)
    state, reading = settled.state(), ""
    if probe:
        predicted = probe.predict(_OneCar(system, faults, setup, settled.held))
        reading = probe.display(system, np.asarray(predicted).item())
    return {
        "svg": schematic(system, settled, Marks(setup, probe.leads if probe else (), shades)),
        "html": fragment(summary_blocks(system, state)),
        "fans": ". ".join(fan_lines(system, state)),
        "reading": reading,
        "measured": capitalized(probe.subject(system)) if probe else "",
        "latches": _latches(settled.memory),
    }


def _probe(system: System, setup: Setup, words: Words | None) -> Observation | None:
    if not words:
        return None
    entry = read_entry(system, {"remove": setup.remove, **words}, answered=False)
    return next(iter(entry.observations), None)


@dataclass(frozen=True)
class _OneCar:
    """The scene that a probe looks at: a car with no past, and a true thermometer."""

    system: System
    faults: list[Fault]
    setup: Setup
    held: Held
    stored_codes: int = 0
    provoked_codes: int = 0

    def has(self, test: Callable[[Fault], bool]) -> bool:
        return any(map(test, self.faults))

    def in_use(self, setup: Setup) -> Held:
        return settle(self.system, setup, self.faults).held

    def idling(self, coolant: float | str) -> Held:
        return self.in_use(Setup(coolant=coolant))

    def on_thermometer(self, celsius: float, held: Held) -> float:
        return celsius


def _memory(system: System, latches: Latches) -> Memory:
    remembered = ControllerLatches(frozenset(latches.set), frozenset(latches.latched))
    controller = State(remembered, latches.cut, latches.overheated, key_on=True)
    return Memory(controller, frozenset(latches.tripped), frozenset(latches.blown) & set(system.fuses))


def _latches(memory: Memory) -> dict[str, Any]:
    return {
        "latched": sorted(memory.controller.latches.causes),
        "set": sorted(memory.controller.latches.set),
        "cut": memory.controller.cut,
        "overheated": memory.controller.overheated,
        "tripped": sorted(memory.tripped),
        "blown": sorted(memory.blown),
    }
