"""Solving no island twice: a relay that moves, or a probe that is clipped on, leaves most of a circuit as it was."""

from collections import deque
from collections.abc import Mapping
from typing import NamedTuple

from fanwright.arrays import Number, are_equal
from fanwright.circuit.island import Island, Voltages
from fanwright.circuit.network import Path
from fanwright.parts.kind import Kind


class _Solve(NamedTuple):
    island: Island
    battery: Number
    parts: Mapping[str, Kind]
    voltages: Voltages


class Solver:
    """It remembers the `kept` solves that were last of use."""

    def __init__(self, kept: int = 3) -> None:
        self._recent: deque[_Solve] = deque(maxlen=kept)

    def solve(self, island: Island, parts: Mapping[str, Kind], battery: Number) -> Voltages:
        for place, earlier in enumerate(self._recent):
            if earlier.island is island and _holds_for(earlier, parts, battery):
                del self._recent[place]
                self._recent.appendleft(earlier)
                return earlier.voltages
        branches = [parts[path.component].branches[path.number] for path in island.paths]
        voltages = island.solve(branches, battery)
        self._recent.appendleft(_Solve(island, battery, {name: parts[name] for name in island.components}, voltages))
        return voltages


def _holds_for(earlier: _Solve, parts: Mapping[str, Kind], battery: Number) -> bool:
    if not are_equal(earlier.battery, battery):
        return False
    for path in earlier.island.paths:
        before, now = earlier.parts[path.component], parts[path.component]
        if before is not now and not _conduct_alike(path, before, now):
            return False
    return True


def _conduct_alike(path: Path, one: Kind, other: Kind) -> bool:
    if path.nonlinear:  # two curves cannot be compared, but the values that shape them can
        return one.holds_the_same_as(other)
    first, second = one.branches[path.number], other.branches[path.number]
    return are_equal(first.siemens, second.siemens) and are_equal(first.emf, second.emf)
