"""The voltages of one connected piece of a circuit, with its switches held still."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fanwright.arrays import Bools, Flag, Number, in_any_car, patched
from fanwright.circuit.network import SUPPLY, Network, Path
from fanwright.circuit.starmesh import Mesh, Plan, add, substitute
from fanwright.parts.kind import BATTERY, GROUND, Branch

_BATTERY, _GROUND = -1, -2
_MOST_ITERATIONS = 40
_BOLD_ITERATIONS = 8
_TOLERANCE = 2e-5  # of the current in a motor, a diode or a driver


class Voltages(NamedTuple):
    by_node: dict[str, Number]
    failed: Flag  # the cars for which Newton's method found none

    def with_some(self, cars: Bools, theirs: "Voltages") -> "Voltages":
        """With new ones for the cars that are picked out."""
        by_node = {node: patched(volts, cars, theirs.by_node[node]) for node, volts in self.by_node.items()}
        return Voltages(by_node, patched(self.failed, cars, theirs.failed))


class _Slot(NamedTuple):
    a: int
    b: int
    edge: int | None


class _Line(NamedTuple):
    """A branch that carries `slope * volts - push`."""

    slope: Number
    push: Number | None


class Island:
    """The linear part is eliminated once. Newton's method then works on the few nodes that a curve touches."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self.paths = paths
        self.components = list(dict.fromkeys(path.component for path in paths))
        touched = dict.fromkeys(node for path in paths for node in (path.a, path.b))
        self.nodes = [node for node in touched if node not in SUPPLY]
        index = {node: number for number, node in enumerate(self.nodes)} | {BATTERY: _BATTERY, GROUND: _GROUND}
        ends = [(index[path.a], index[path.b]) for path in paths]
        on_curves = {index[node] for path in paths if path.nonlinear for node in (path.a, path.b)}
        inner = [pair for pair in ends if min(pair) >= 0]
        self.plan = Plan(len(self.nodes), inner, last=on_curves - {_BATTERY, _GROUND})
        self._slots = [_Slot(a, b, self.plan.edge(a, b) if min(a, b) >= 0 else None) for a, b in ends]

    def solve(self, branches: Sequence[Branch], battery: Number, iterations: int = _MOST_ITERATIONS) -> Voltages:
        mesh = Mesh.empty(self.plan)
        nonlinear = []
        for slot, branch in zip(self._slots, branches, strict=True):
            if branch.curve:
                nonlinear.append((slot, branch))
            elif slot.edge is not None or isinstance(branch.siemens, np.ndarray) or branch.siemens:
                push = None if branch.emf is None else branch.siemens * branch.emf
                _stamp(mesh, slot, _Line(branch.siemens, push), battery)
        outer = mesh.eliminate(self.plan.outer)
        core, failed = self._newton(mesh, nonlinear, battery, iterations)
        volts = substitute(outer, core)
        return Voltages({node: volts[number] for number, node in enumerate(self.nodes)}, failed)

    def _newton(
        self, linear: Mesh, nonlinear: list[tuple[_Slot, Branch]], battery: Number, iterations: int
    ) -> tuple[dict[int, Number], Flag]:
        lines = [_Line(branch.siemens, None) for _, branch in nonlinear]
        for iteration in range(iterations):
            mesh = linear.copy()
            for (slot, _), line in zip(nonlinear, lines, strict=True):
                _stamp(mesh, slot, line, battery)
            volts = substitute(mesh.eliminate(self.plan.core), {_BATTERY: battery, _GROUND: 0.0})
            failed: Flag = False
            for number, (slot, branch) in enumerate(nonlinear):
                across = volts[slot.a] - volts[slot.b]
                lines[number], is_off = _tangent(branch, across, lines[number], iteration >= _BOLD_ITERATIONS)
                failed = failed | is_off
            if not in_any_car(failed):
                break
        return volts, failed


def _tangent(branch: Branch, volts: Number, last: _Line, cautious: bool) -> tuple[_Line, Flag]:
    """The line to try next, and the cars in which the last one missed the curve."""
    assert branch.curve
    amps, slope = branch.curve(volts)
    assumed = last.slope * volts if last.push is None else last.slope * volts - last.push
    is_off = np.abs(amps - assumed) > _TOLERANCE * np.abs(amps) + 2e-8
    if cautious:  # tangents can hop to and fro across a knee for ever; a steeper line cannot
        slope = np.maximum(slope, 0.5 * np.abs(amps) / (np.abs(volts) + 1e-9))
    return _Line(slope, slope * volts - amps), is_off


def _stamp(mesh: Mesh, slot: _Slot, line: _Line, battery: Number) -> None:
    """Add a branch from a to b."""
    if slot.edge is not None:
        add(mesh.edges, slot.edge, line.slope)
    else:
        node, rail = max(slot.a, slot.b), min(slot.a, slot.b)
        add(mesh.anchors, node, line.slope)
        if rail == _BATTERY:
            add(mesh.feeds, node, line.slope * battery)
    if line.push is not None:
        if slot.a >= 0:
            add(mesh.feeds, slot.a, line.push)
        if slot.b >= 0:
            add(mesh.feeds, slot.b, -line.push)


_island = lru_cache(maxsize=512)(Island)  # a probe or a pulled part leaves most islands as they were


@lru_cache(maxsize=256)
def islands_of(network: Network) -> dict[str, Island]:
    """The island that each node lies in."""
    islands = map(_island, network.islands())
    return {node: island for island in islands for node in island.nodes}
