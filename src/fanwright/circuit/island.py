"""The voltages of one connected piece of a circuit, with its switches held still."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fanwright.circuit.network import SUPPLY, Network, Path
from fanwright.circuit.starmesh import Mesh, Plan, add, substitute
from fanwright.parts.kind import BATTERY, Branch, Number

_BATTERY, _GROUND = -1, -2
_MOST_ITERATIONS = 40
_TOLERANCE = 2e-5  # of the current in a motor, a diode or a driver


class _Slot(NamedTuple):
    a: int
    b: int
    edge: int | None


class Island:
    """The linear part is eliminated once. Newton's method then works on the few nodes that a curve touches."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self.paths = paths
        self.components = {path.component for path in paths}
        self.nodes = list(dict.fromkeys(node for path in paths for node in (path.a, path.b) if node not in SUPPLY))
        index = {**{node: i for i, node in enumerate(self.nodes)}, SUPPLY[0]: _BATTERY, SUPPLY[1]: _GROUND}
        ends = [(index[path.a], index[path.b]) for path in paths]
        bent = {end for path, pair in zip(paths, ends, strict=True) if path.bent for end in pair if end >= 0}
        self.plan = Plan(len(self.nodes), [pair for pair in ends if min(pair) >= 0], last=bent)
        self._slots = [_Slot(a, b, self.plan.edge(a, b) if min(a, b) >= 0 else None) for a, b in ends]

    def solve(self, branches: Sequence[Branch], battery: Number) -> tuple[dict[str, Number], Number]:
        """Each node's voltage, and which cars Newton's method failed on."""
        mesh, bent = Mesh.empty(self.plan), []
        for slot, branch in zip(self._slots, branches, strict=True):
            if branch.curve:
                bent.append((slot, branch))
            elif slot.edge is not None or isinstance(branch.siemens, np.ndarray) or branch.siemens:
                _stamp(mesh, slot, branch.siemens, None if branch.emf is None else branch.siemens * branch.emf, battery)
        outer = mesh.eliminate(self.plan.outer)
        core, failed = self._newton(mesh, bent, battery)
        volts = substitute(outer, core)
        return {node: volts[i] for i, node in enumerate(self.nodes)}, failed

    def _newton(
        self, linear: Mesh, bent: list[tuple[_Slot, Branch]], battery: Number
    ) -> tuple[dict[int, Number], Number]:
        lines: list[tuple[Number, Number]] = [(branch.siemens, 0.0) for _, branch in bent]  # amps = slope·v - push
        for iteration in range(_MOST_ITERATIONS):
            mesh = linear.copy()
            for (slot, _), (slope, push) in zip(bent, lines, strict=True):
                _stamp(mesh, slot, slope, push, battery)
            volts = substitute(mesh.eliminate(self.plan.core), {_BATTERY: battery, _GROUND: 0.0})
            wrong: Number = False
            for i, (slot, branch) in enumerate(bent):
                lines[i], off = _relinearised(branch, volts[slot.a] - volts[slot.b], lines[i], cautious=iteration > 7)
                wrong = wrong | off
            if not np.any(wrong):
                break
        return volts, wrong


def _relinearised(
    branch: Branch, volts: Number, line: tuple[Number, Number], cautious: bool
) -> tuple[tuple[Number, Number], Number]:
    assert branch.curve
    amps, slope = branch.curve(volts)
    off = abs(amps - (line[0] * volts - line[1])) > _TOLERANCE * abs(amps) + 2e-8
    if cautious:  # tangents can hop to and fro across a knee for ever; a steeper line cannot
        slope = np.maximum(slope, 0.5 * abs(amps) / (abs(volts) + 1e-9))
    return (slope, slope * volts - amps), off


def _stamp(mesh: Mesh, slot: _Slot, siemens: Number, push: Number, battery: Number) -> None:
    """Add a branch that carries `siemens * (Va - Vb) - push` from a to b."""
    if slot.edge is not None:
        add(mesh.edges, slot.edge, siemens)
    else:
        node, rail = max(slot.a, slot.b), min(slot.a, slot.b)
        add(mesh.anchors, node, siemens)
        if rail == _BATTERY:
            add(mesh.feeds, node, siemens * battery)
    if push is not None:
        if slot.a >= 0:
            add(mesh.feeds, slot.a, push)
        if slot.b >= 0:
            add(mesh.feeds, slot.b, -push)


@lru_cache(maxsize=1024)
def islands_of(network: Network) -> dict[str, Island]:
    """The island that each node lies in."""
    assert SUPPLY[0] == BATTERY
    return {node: island for island in map(Island, network.islands()) for node in island.nodes}
