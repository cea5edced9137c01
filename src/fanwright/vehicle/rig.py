"""A batch of cars as they stand in the workshop: some parts pulled or swapped, jumpers and instruments clipped on."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from fanwright.case.setup import Setup
from fanwright.circuit.network import Clip, Network, network, surroundings
from fanwright.circuit.solution import Solution
from fanwright.circuit.variants import Variants
from fanwright.control.inputs import Key
from fanwright.parts.instruments import Jumper
from fanwright.parts.kind import Number
from fanwright.system.model import PCM, System

Contact = tuple[str, str]  # a switch and one of its contacts


@dataclass(frozen=True)
class Conditions:
    """All that the circuit depends on at one moment. A number may be an array, with an element for each car."""

    key: Key
    battery: Number
    coolant: Number
    ac_pressure: Number
    closed: Mapping[Contact, Number]
    drives: Mapping[str, Number]  # percent, by output
    awake: Number = True


@dataclass(frozen=True)
class Rig:
    system: System
    cars: Variants
    network: Network
    removed: frozenset[str]

    @classmethod
    def of(cls, system: System, cars: Variants, setup: Setup, instruments: tuple[Clip, ...] = ()) -> "Rig":
        jumpers = tuple(Clip(f"jumper {n}", Jumper, *ends) for n, ends in enumerate(setup.jumper, 1))
        removed = frozenset(setup.remove)
        return cls(system, cars.swapped(setup.swap), network(system, removed, jumpers + instruments), removed)

    @property
    def has_computer(self) -> bool:
        return self.system.rules.has_computer and PCM not in self.removed

    def with_blown(self, blown: Mapping[str, Number]) -> "Rig":
        return replace(self, cars=self.cars.changed({fuse: {"blown": value} for fuse, value in blown.items()}))

    def at_rest(self, now: Conditions) -> Solution:
        """The circuit before any relay has moved."""
        knobs: dict[str, dict[str, Number]] = {}
        for name, percent in now.drives.items():
            knobs[f"{PCM}.{name}"] = {"drive": self._at_pin(name, percent) / 100}
        for (switch, contact), closed in now.closed.items():
            knobs.setdefault(switch, {})[contact] = closed * 1.0
        around = surroundings(
            self.system,
            battery=now.battery,
            key_on=float(now.key is not Key.OFF),
            computer_on=now.awake * 1.0,
            coolant=now.coolant,
            ac_pressure=now.ac_pressure,
        )
        return Solution(self.network, self.cars.changed(knobs), around)

    def settled(self, now: Conditions) -> Solution:
        with np.errstate(all="ignore"):
            return self.at_rest(now).settle()

    def _at_pin(self, output: str, percent: Number) -> Number:
        board = self.system.board
        bare = self.system.rules.outputs[output].drives == "pin"
        return 100 - percent if board and bare and not board.outputs[output].active_high else percent


def contacts(
    system: System, tripped: Mapping[Contact, Number], ac: bool, switches: tuple[str, ...]
) -> dict[Contact, Number]:
    """Which contacts are closed, given those that a temperature or a pressure has tripped."""
    closed: dict[Contact, Number] = {}
    for part in system.parts.values():
        for contact in part.kind.contacts:
            if trip := part.trips.get(contact):
                closed[part.name, contact] = tripped[part.name, contact] != trip.normally_closed
            else:
                closed[part.name, contact] = ac if part.kind.senses == "ac" else part.name in switches
    return closed
