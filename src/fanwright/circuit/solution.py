"""Settling a batch of circuits: relays follow their coils, modules their commands, and fuses their currents."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from fanwright.circuit.island import Island, islands_of
from fanwright.circuit.network import BENCH, Component, Groups, Network, values_of
from fanwright.circuit.variants import Variants, take
from fanwright.parts.kind import BATTERY, GROUND, Branch, Number, Role, Values
from fanwright.parts.passive import BLOWS_AT

_STILL = 1e-4  # a state that moves less than this has settled
_FLOATING = 1e-9  # siemens


class Solution:
    """A circuit in one state. An island is solved when a voltage in it is first asked for."""

    def __init__(self, network: Network, cars: Variants, around: Mapping[str, Number]) -> None:
        self.network, self.cars, self.around = network, cars, around
        self.restless: dict[str, Number] = {}  # by part: the cars in which it never settles
        self._failed: dict[Island, Number] = {}
        self._values: dict[str, Values] = {}
        self._branches: dict[str, list[Branch]] = {}
        self._islands = islands_of(network)
        self._solved: dict[Island, dict[str, Number]] = {}

    @property
    def unsolved(self) -> Number:
        """The cars for which no voltages fit."""
        return sum(self._failed.values()) > 0

    def values(self, name: str) -> Values:
        if name not in self._values:
            self._values[name] = values_of(self.network.components[name], self.cars, self.around)
        return self._values[name]

    def branches(self, name: str) -> list[Branch]:
        if name not in self._branches:
            self._branches[name] = self.network.components[name].kind.branches(self.values(name))
        return self._branches[name]

    def volts(self, node: str, against: str = GROUND) -> Number:
        if against != GROUND:
            return self.volts(node) - self.volts(against)
        island = self._islands.get(node)
        if island is None:
            return self.around["battery"] if node == BATTERY else 0.0
        if island not in self._solved:
            branches = [self.branches(path.component)[path.number] for path in island.paths]
            self._solved[island], self._failed[island] = island.solve(branches, self.around["battery"])
        return self._solved[island][node]

    def has_node(self, node: str) -> bool:
        return node in self._islands or node in (BATTERY, GROUND)

    def across(self, name: str, branch: Branch) -> Number:
        component = self.network.components[name]
        return self.volts(component.node(branch.a), component.node(branch.b))

    def amps(self, name: str, branch: Branch) -> Number:
        volts = self.across(name, branch)
        if branch.curve:
            return branch.curve(volts)[0]
        return branch.siemens * (volts if branch.emf is None else volts - branch.emf)

    def with_role(self, *roles: Role) -> Iterator[tuple[str, Branch]]:
        for name, typical in self.network.typical.items():
            yield from ((name, self.branches(name)[i]) for i, branch in enumerate(typical) if branch.role in roles)

    def floating(self) -> set[str]:
        """The nodes that nothing ties to the supply, in a batch of one."""
        groups = Groups()
        for path in self.network.paths:
            if abs(self.branches(path.component)[path.number].siemens) > _FLOATING:
                groups.join(path.a, path.b)
        nodes = {*self._islands, *(node.removeprefix(BENCH) for node in self._islands)}
        return {node for node in nodes if not groups.touches_a_rail(node)}

    def settle(self) -> "Solution":
        """Start from rest and run until nothing moves. A fuse that blows starts its car again."""
        self._switch()
        blows = self._overloaded_fuses()
        if not blows:
            return self
        rows = np.flatnonzero(np.broadcast_to(sum(blows.values()), self.cars.size))
        blown = {name: {"blown": np.maximum(self.values(name).blown, blows[name])} for name in blows}
        cars = self.cars.changed(blown)
        if len(rows) == cars.size:
            return Solution(self.network, cars, self.around).settle()
        around = {key: take(value, rows) for key, value in self.around.items()}
        self._absorb(Solution(self.network, cars.rows(rows), around).settle(), rows)
        return self

    def with_fuses_holding(self) -> "Solution":
        """Settle with no fuse blowing, to see what current each would have to carry."""
        self._switch()
        return self

    def _switch(self) -> None:
        active = [component for component in self.network.components.values() if component.kind.states]
        history: list[dict[str, Number]] = []
        for _ in range(2 * len(active) + 8):
            sensed = {component.name: self._sensed(component) for component in active}
            history.append(
                {name: moved for name, new in sensed.items() if (moved := self._moved(name, new)) is not None}
            )
            if not history[-1]:
                return
            for name in history[-1]:
                self._set(name, sensed[name])
            if len(history) > len(active) + 3 and _repeats(history):
                break
        self._rest(history[-4:])

    def _sensed(self, component: Component) -> dict[str, Number]:
        def across(a: str, b: str) -> Number:
            return self.volts(component.node(a), component.node(b))

        return component.kind.sense(self.values(component.name), across)

    def _moved(self, name: str, states: Mapping[str, Number]) -> Number | None:
        moved: Number = False
        for key, value in states.items():
            moved = moved | (abs(value - getattr(self.values(name), key)) > _STILL)
        return moved if np.any(moved) else None

    def _rest(self, last_passes: list[dict[str, Number]]) -> None:
        """What buzzes does no work, so it is reported and left at rest."""
        for moves in last_passes:
            for name, moved in moves.items():
                self.restless[name] = self.restless.get(name, False) | moved
        for name, buzzing in self.restless.items():
            states = self.network.components[name].kind.states
            self._set(name, {key: np.where(buzzing, 0.0, getattr(self.values(name), key)) for key in states})

    def _set(self, name: str, states: Mapping[str, Number]) -> None:
        vars(self.values(name)).update(states)
        self._branches.pop(name, None)
        self._solved = {island: volts for island, volts in self._solved.items() if name not in island.components}

    def _overloaded_fuses(self) -> dict[str, Number]:
        """In each car, the one fuse that is most overloaded: it goes first, and may save those in series."""
        loads = {name: abs(self.amps(name, fuse)) / fuse.rating for name, fuse in self.with_role(Role.FUSE)}
        worst: Number = BLOWS_AT
        for load in loads.values():
            worst = np.maximum(worst, load)
        if not np.any(worst > BLOWS_AT):
            return {}
        return {name: (load >= worst) * 1.0 for name, load in loads.items()}

    def _absorb(self, other: "Solution", rows: Any) -> None:
        """Take over another solution of some of the rows."""

        def merged(mine: Number, theirs: Number) -> Number:
            whole = np.array(np.broadcast_to(mine, self.cars.size), dtype=np.result_type(mine, theirs))
            whole[rows] = theirs
            return whole

        solved = {
            island: {node: merged(value, other.volts(node)) for node, value in volts.items()}
            for island, volts in self._solved.items()
        }
        for name, component in self.network.components.items():
            if keys := [*component.kind.states, *(key for key in component.kind.knobs if key == "blown")]:
                self._set(
                    name, {k: merged(getattr(self.values(name), k), getattr(other.values(name), k)) for k in keys}
                )
        self._solved = solved
        self._failed = {island: merged(self._failed[island], other._failed[island]) for island in solved}
        for name in {*self.restless, *other.restless}:
            self.restless[name] = merged(self.restless.get(name, False), other.restless.get(name, False))


def _repeats(history: list[dict[str, Number]]) -> bool:
    """Whether the same parts of the same cars are moving as two passes ago: the mark of a buzz."""
    now, before = history[-1], history[-3]
    return now.keys() == before.keys() and all(np.array_equal(now[name], before[name]) for name in now)
