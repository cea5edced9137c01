"""A circuit's topology: which parts stand between which nodes, once parts are pulled and instruments clipped on."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from fanwright.circuit.variants import Variants
from fanwright.parts.harness import SPLICE, IgnitionSwitch
from fanwright.parts.kind import BATTERY, BODY, GROUND, RAILS, Branch, Kind, Number, Values
from fanwright.system.model import System

BENCH = "bench:"
SUPPLY = (BATTERY, GROUND)  # the two nodes whose voltage is given
_PULL_UP = 2200.0


@dataclass(frozen=True)
class Clip:
    """An instrument and the two points that it joins."""

    name: str
    kind: type[Kind]
    red: str
    black: str


@dataclass(frozen=True, eq=False)
class Component:
    name: str
    kind: Kind
    nodes: Mapping[str, str]  # by terminal; a rail is its own node

    def node(self, terminal: str) -> str:
        return GROUND if terminal == BODY else self.nodes.get(terminal, terminal)


class Path(NamedTuple):
    """Where one of a component's branches lies."""

    component: str
    number: int
    a: str
    b: str
    bent: bool


def surroundings(system: System, **conditions: Number) -> dict[str, Number]:
    """What any part may depend on besides its own figures. By default a cold car with its engine running."""
    board = system.board
    return {
        "battery": 14.0,
        "key_on": 1.0,
        "computer_on": 1.0,
        "coolant": 20.0,
        "ac_pressure": 620.0,
        "thermistor": system.thermistor,
        "pull_up": board.thermistor.pull_up if board and board.thermistor else _PULL_UP,
        "logic_volts": board.logic_volts if board else 5.0,
        **conditions,
    }


def values_of(component: Component, cars: Variants, around: Mapping[str, Number]) -> Values:
    """A component's values, with its states at rest."""
    kind = component.kind
    return Values(**{**around, **kind.knobs, **cars.values.get(component.name, {}), **dict.fromkeys(kind.states, 0.0)})


class Network:
    def __init__(self, system: System, removed: frozenset[str], clips: tuple[Clip, ...]) -> None:
        self.components = {component.name: component for component in _components(system, removed, clips)}
        cars, around = Variants.typical(system), surroundings(system)
        self.typical: dict[str, list[Branch]] = {
            name: component.kind.branches(values_of(component, cars, around))
            for name, component in self.components.items()
        }
        self.paths = [
            Path(name, number, component.node(branch.a), component.node(branch.b), branch.curve is not None)
            for name, component in self.components.items()
            for number, branch in enumerate(self.typical[name])
        ]

    def islands(self) -> list[list[Path]]:
        """The supply's voltage is fixed, so circuits that share nothing else can be solved apart."""
        groups = Groups()
        for path in self.paths:
            if path.a not in SUPPLY and path.b not in SUPPLY:
                groups.join(path.a, path.b)
        islands: dict[str, list[Path]] = {}
        for path in self.paths:
            if path.a != path.b and (path.a not in SUPPLY or path.b not in SUPPLY):
                islands.setdefault(groups.root(path.b if path.a in SUPPLY else path.a), []).append(path)
        return list(islands.values())


@lru_cache(maxsize=1024)
def network(system: System, removed: frozenset[str], clips: tuple[Clip, ...]) -> Network:
    return Network(system, removed, clips)


def _components(system: System, removed: frozenset[str], clips: tuple[Clip, ...]) -> list[Component]:
    components = [Component("ignition switch", IgnitionSwitch(), {})]
    for part in system.parts.values():
        place = BENCH if part.unit in removed else ""
        nodes = {terminal: place + part.point(terminal) for terminal in (*part.kind.terminals, *part.kind.inner)}
        components.append(Component(part.name, part.kind, nodes))
    components += [Component(wire.key, wire.kind, {SPLICE: wire.key}) for wire in system.wires.values()]
    return components + [Component(clip.name, clip.kind(), {"1": clip.red, "2": clip.black}) for clip in clips]


class Groups:
    """Union-find over nodes."""

    def __init__(self) -> None:
        self._parent: dict[str, str] = {}

    def root(self, node: str) -> str:
        while (parent := self._parent.setdefault(node, node)) != node:
            self._parent[node] = node = self._parent[parent]
        return node

    def join(self, a: str, b: str) -> None:
        self._parent[self.root(a)] = self.root(b)

    def touches_a_rail(self, node: str) -> bool:
        return self.root(node) in map(self.root, RAILS)
