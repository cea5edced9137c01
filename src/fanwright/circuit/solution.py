"""Settling a batch of circuits: relays follow their coils, modules their commands, and fuses their currents."""

from collections.abc import Iterator, Mapping
from typing import TypeVar

import numpy as np

from fanwright.arrays import Bools, Flag, Number, any_of, in_any_car, is_by_car, patched
from fanwright.circuit.island import Island, Voltages, islands_of
from fanwright.circuit.network import BENCH, SUPPLY, Groups, Network
from fanwright.circuit.solver import Solver
from fanwright.parts.kind import BATTERY, GROUND, Across, Branch, Kind, Role
from fanwright.parts.roles import Protector
from fanwright.parts.values import Surroundings

_STILL = 1e-4  # a state that moves less than this has settled
_FLOATING = 1e-9  # siemens
_BLOWS_AT = 1.25  # a fuse holds 110 % of its rating for ever and 135 % for minutes
K = TypeVar("K", bound=Kind)
Moves = dict[str, Flag]  # by part: the cars in which it moved


class Solution:
    """A circuit in one state, at first with every part at rest. An island is solved when a voltage in it is needed."""

    def __init__(self, network: Network, parts: Mapping[str, Kind], around: Surroundings, solver: Solver) -> None:
        self.network, self.around = network, around
        self.chattering: dict[str, Flag] = {}  # by part: the cars in which it never settles
        self.parts: dict[str, Kind] = {}
        for name, component in network.components.items():
            part = parts.get(name, component.kind)
            self.parts[name] = _within(around, part) if part.surroundings else part
        self._islands = islands_of(network)
        self._solver = solver
        self._solved: dict[Island, Voltages] = {}

    @property
    def unsolved(self) -> Flag:
        """The cars for which no voltages fit."""
        return any_of(voltages.failed for voltages in self._solved.values())

    def part(self, name: str, role: type[K]) -> K:
        part = self.parts[name]
        assert isinstance(part, role)
        return part

    def volts(self, node: str, against: str = GROUND) -> Number:
        if against != GROUND:
            return self.volts(node) - self.volts(against)
        island = self._islands.get(node)
        if island is None:
            return self.around.battery if node == BATTERY else 0.0
        return self._voltages(island).by_node[node]

    def _voltages(self, island: Island) -> Voltages:
        if island not in self._solved:
            self._solved[island] = self._solver.solve(island, self.parts, self.around.battery)
        return self._solved[island]

    def has_node(self, node: str) -> bool:
        return node in self._islands or node in SUPPLY

    def across(self, name: str) -> Across:
        """The volts between any two terminals of this part."""
        node = self.network.components[name].node
        return lambda a, b: self.volts(node(a), node(b))

    def amps(self, name: str, branch: Branch) -> Number:
        return branch.amps(self.across(name)(branch.a, branch.b))

    def with_role(self, *roles: Role) -> Iterator[tuple[str, Branch]]:
        for path in self.network.with_role(*roles):
            yield path.component, self.parts[path.component].branches[path.number]

    def loads(self, *roles: Role) -> Iterator[tuple[str, Branch, Number]]:
        """Each branch that has one of these roles, with its part and the size of its current."""
        for name, branch in self.with_role(*roles):
            yield name, branch, np.abs(self.amps(name, branch))

    def blown(self) -> dict[str, Flag]:
        """For each fuse, those in jumpers too, the cars in which it is open."""
        return {name: part.blown > 0 for name, part in self.parts.items() if isinstance(part, Protector)}

    def left_open(self) -> dict[str, Flag]:
        """The same, for those that will not close again by themselves."""
        return {name: cars for name, cars in self.blown().items() if self.part(name, Protector).stays_open}

    def floating(self) -> set[str]:
        """The nodes that nothing ties to the supply, in a batch of one."""
        groups = Groups()
        for path in self.network.paths:
            if np.abs(self.parts[path.component].branches[path.number].siemens) > _FLOATING:
                groups.join(path.a, path.b)
        nodes = {*self._islands, *(node.removeprefix(BENCH) for node in self._islands)}
        return {node for node in nodes if not groups.touches_a_rail(node)}

    def settle(self) -> "Solution":
        """Run until nothing moves. A fuse that blows starts its car again from rest."""
        at_rest = dict(self.parts)
        self._switch()
        blows = self._overloaded_fuses()
        if not blows:
            return self
        for name, cars in blows.items():
            at_rest[name] = at_rest[name].holding(blown=np.maximum(self.part(name, Protector).blown, cars))
        restarted = any_of(blows.values())
        if not is_by_car(restarted):
            return Solution(self.network, at_rest, self.around, self._solver).settle()
        few = {name: part.rows(restarted) for name, part in at_rest.items()}
        self._take_over(Solution(self.network, few, self.around.rows(restarted), Solver()).settle(), restarted)
        return self

    def _take_over(self, other: "Solution", cars: Bools) -> None:
        """The states and voltages that a solution of some of the cars has come to."""
        solved = {island: mine.with_some(cars, other._voltages(island)) for island, mine in self._solved.items()}
        for name, part in other.parts.items():
            settled = ["blown", *part.states] if isinstance(part, Protector) else list(part.states)
            if settled:
                mine = self.parts[name]
                self._set(name, {key: patched(mine.value(key) + 0.0, cars, part.value(key)) for key in settled})
        self._solved = solved
        for name in self.chattering | other.chattering:
            self.chattering[name] = patched(self.chattering.get(name, False), cars, other.chattering.get(name, False))

    def rewired(self, network: Network) -> "Solution":
        """Every part as it stands, with other instruments clipped on."""
        return Solution(network, self.parts, self.around, self._solver)

    def with_fuses_holding(self) -> "Solution":
        """Settle with no fuse blowing, to see what current each would have to carry."""
        self._switch()
        return self

    def _switch(self) -> None:
        """Let each part follow its voltages, pass after pass."""
        names = [name for name, part in self.parts.items() if part.states]
        passes: list[Moves] = []
        for _ in range(2 * len(names) + 8):
            passes.append(self._pass(names))
            if not passes[-1]:
                return
            if len(passes) > len(names) + 3 and _are_alike(passes[-1], passes[-3]):
                break
        self._stop_chatter(passes[-4:])

    def _pass(self, names: list[str]) -> Moves:
        """All parts sense the same voltages, and then move together."""
        sensed = {name: self.parts[name].sense(self.across(name)) for name in names}
        moves: Moves = {}
        for name, states in sensed.items():
            part = self.parts[name]
            moved = any_of(np.abs(new - part.value(state)) > _STILL for state, new in states.items())
            if in_any_car(moved):
                moves[name] = moved
                self._set(name, states)
        return moves

    def _stop_chatter(self, last_passes: list[Moves]) -> None:
        """What chatters does no work, so it is reported and left at rest."""
        for moves in last_passes:
            for name, moved in moves.items():
                self.chattering[name] = self.chattering.get(name, False) | moved
        for name, cars in self.chattering.items():
            part = self.parts[name]
            self._set(name, {state: np.where(cars, 0.0, part.value(state)) for state in part.states})

    def _set(self, name: str, values: Mapping[str, Number]) -> None:
        self.parts[name] = self.parts[name].holding(**values)
        self._solved = {island: volts for island, volts in self._solved.items() if name not in island.components}

    def _overloaded_fuses(self) -> dict[str, Flag]:
        """In each car, the one fuse that is most overloaded: it goes first, and may save those in series."""
        loads = {name: amps / fuse.rating for name, fuse, amps in self.loads(Role.FUSE)}
        worst: Number = _BLOWS_AT
        for load in loads.values():
            worst = np.maximum(worst, load)
        blows = {name: load >= worst for name, load in loads.items()}
        return {name: cars for name, cars in blows.items() if in_any_car(cars)}


def _within(around: Surroundings, part: Kind) -> Kind:
    values = {name: getattr(around, name) for name in part.surroundings}
    if all(value is part.value(name) for name, value in values.items()):
        return part
    return part.holding(**values)


def _are_alike(one: Moves, other: Moves) -> bool:
    """Whether the same parts of the same cars moved in two passes: the mark of chatter."""
    return one.keys() == other.keys() and all(np.array_equal(one[name], other[name]) for name in one)
