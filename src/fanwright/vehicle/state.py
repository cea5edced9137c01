"""The settled state that a setup stands for, in one car."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from typing import Any

import numpy as np

from fanwright import units
from fanwright.circuit.network import Clip
from fanwright.circuit.solution import Solution
from fanwright.circuit.variants import Variants
from fanwright.control.inputs import Key
from fanwright.parts.kind import RAILS, RATED_ROLES, Role
from fanwright.parts.roles import Protector, Relay
from fanwright.system.faults import Fault
from fanwright.system.model import System
from fanwright.text import listed
from fanwright.vehicle.contacts import trip_reasons
from fanwright.vehicle.decisions import Decision
from fanwright.vehicle.explanations import Account, account
from fanwright.vehicle.fans import Fan, fans_of
from fanwright.vehicle.rig import Rig
from fanwright.vehicle.setup import Setup
from fanwright.vehicle.steady_state import Held, Memory, heat_of, hold, move


@dataclass(frozen=True)
class State:
    """What a system settles to. `points` holds volts to ground, or None where a point floats."""

    stage: str
    fans: Mapping[str, Fan]
    energized: Mapping[str, bool]
    points: Mapping[str, float | None]
    blown: tuple[str, ...]
    codes: tuple[str, ...]
    restless: tuple[str, ...]  # the parts that chatter
    why: tuple[str, ...]
    headline: str = ""  # the stage, and whether the fans follow it

    def to_json(self) -> dict[str, Any]:
        return {
            "stage": self.stage,
            "fans": {name: fan._asdict() for name, fan in self.fans.items()},
            "relays": {name: {"energized": on} for name, on in self.energized.items()},
            "points": dict(self.points),
            "blown": list(self.blown),
            "codes": list(self.codes),
            "restless": list(self.restless),
            "why": list(self.why),
        }


@dataclass(frozen=True)
class Settled:
    """A batch of one car, held in a setup."""

    system: System
    setup: Setup
    held: Held
    faults: tuple[Fault, ...] = ()

    @property
    def circuit(self) -> Solution:
        return self.held.circuit

    @property
    def decision(self) -> Decision:
        return self.held.decisions.distinct[0]

    @property
    def stage(self) -> str:
        return self.decision.step.outputs.stage

    @cached_property
    def fans(self) -> dict[str, Fan]:
        return fans_of(self.system, self.circuit)

    @cached_property
    def account(self) -> Account:
        return account(self.held.rig, self.held.now, self.circuit, self.faults)

    @property
    def headline(self) -> str:
        if self.account.astray:
            return f"stage {self.stage}, which the fans do not follow"
        if not self.account.bypasses:
            return f"stage {self.stage}"
        by = listed(self.account.bypasses)
        return f"stage {self.stage}, with {by}" if self.decision.step.outputs.level else f"fans worked by {by}"

    @property
    def blown(self) -> tuple[str, ...]:
        return tuple(sorted(_that_hold(self.circuit.blown())))

    @property
    def memory(self) -> Memory:
        tripped = frozenset(contact for contact, is_tripped in self.held.tripped.items() if is_tripped)
        return Memory(self.decision.step.state, tripped, frozenset(_that_hold(self.circuit.left_open())))

    def state(self) -> State:
        circuit = self.circuit
        return State(
            stage=self.stage,
            fans=self.fans,
            energized={relay: bool(circuit.part(relay, Relay).energized) for relay in self.system.relays},
            points=self._points(),
            blown=self.blown,
            codes=tuple(sorted(_that_hold(self.held.codes()))),
            restless=tuple(_that_hold(circuit.chattering)),
            why=(*self._control_sentences(), *self._circuit_sentences(), *self._series_fans(), *self._lost_series()),
            headline=self.headline,
        )

    def _points(self) -> dict[str, float | None]:
        floating = self.circuit.floating()
        points: dict[str, float | None] = {}
        for point in (*RAILS, *self.system.part_at):
            volts = round(float(self.circuit.volts(point)), 4) + 0.0
            points[point] = None if point in floating else volts
        return points

    def _control_sentences(self) -> Iterator[str]:
        system, tripped = self.system, self.memory.tripped
        trips = trip_reasons(system, self.setup.truths(system), tripped, tripped)
        decided = self.held.rig.computers_reasons(self.decision.step.reasons)
        yield from map(str, self.account.before([*trips, *decided]))
        stage = system.rules.after_run
        if stage and stage.after_run and self.held.now.key is Key.OFF and self.setup.key_off_for is None:
            yield f"this is the state once the after-run of at most {stage.after_run.window.written} is over"

    def _circuit_sentences(self) -> Iterator[str]:
        system, circuit = self.system, self.circuit
        for fuse in self.blown:
            label = system.label(fuse) if fuse in system.parts else f"the fuse in {fuse}"
            yield f"{label} is {circuit.part(fuse, Protector).opened}"
        for name in _that_hold(circuit.chattering):
            yield f"{system.label(name)} never settles (it buzzes), and is shown at rest"
        if circuit.unsolved:
            yield "the circuit has no steady solution, so these voltages are only approximate"
        for name, branch, amps in circuit.loads(*RATED_ROLES):
            if amps > branch.rating:
                yield f"{system.parts[name].label} is overloaded, at {units.CURRENT.show(float(amps), 2)}"

    def _series_fans(self) -> Iterator[str]:
        system, circuit = self.system, self.circuit
        returns = {fan: system.parts[fan].point(winding.b) for fan, winding in circuit.with_role(Role.WINDING)}
        turning = [name for name, fan in self.fans.items() if fan.rpm > 0]
        for upper, lower in permutations(turning, 2):
            between = circuit.volts(returns[upper])
            lower_feed = circuit.volts(returns[lower]) + self.fans[lower].volts
            if between > 2 and np.abs(between - lower_feed) < 0.5:
                yield f"{system.label(upper)} and {system.label(lower)} are in series, so they share the supply"

    def _lost_series(self) -> Iterator[str]:
        """Why a fan that is sound may stand still."""
        if self.faults and self.account.astray and not any(fan.rpm for fan in self.fans.values()):
            for sentence in settle(self.system, self.setup)._series_fans():
                yield f"in a sound car, {sentence}, and one break stops both"


def _that_hold(flags: Mapping[str, object]) -> list[str]:
    return [name for name, holds in flags.items() if holds]


def settle(
    system: System,
    setup: Setup,
    faults: Iterable[Fault] = (),
    clips: tuple[Clip, ...] = (),
    memory: Memory | None = None,
) -> Settled:
    """Bring a cold car up to the setup or, given what it remembers, move it straight there."""
    faults = tuple(faults)
    rig = Rig.of(system, Variants.typical(system, faults), setup, clips)
    heat = heat_of(system, setup)
    held = hold(rig, setup, heat) if memory is None else move(rig, setup, heat, memory)
    return Settled(system, setup, held, faults)
