"""Solving no island twice: a relay that moves, or a probe that is clipped on, leaves most of a circuit as it was."""

from collections import deque
from collections.abc import Mapping
from typing import NamedTuple

from fanwright.arrays import Number, are_equal, in_any_car, is_by_car, take
from fanwright.circuit.island import Island, Voltages
from fanwright.circuit.network import Path
from fanwright.parts.kind import Branch, Kind

_FEW_ITERATIONS = 6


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
        own_parts = {name: parts[name] for name in island.components}
        voltages = _solved(island, own_parts, battery)
        self._recent.appendleft(_Solve(island, battery, own_parts, voltages))
        return voltages


def _solved(island: Island, parts: Mapping[str, Kind], battery: Number) -> Voltages:
    """Most cars need only a few of Newton's iterations, and are spared those that the stubborn ones need."""
    quick = island.solve(_branches(island, parts), battery, _FEW_ITERATIONS)
    stubborn = quick.failed
    if not in_any_car(stubborn):
        return quick
    if not is_by_car(stubborn):
        return island.solve(_branches(island, parts), battery)
    their_parts = {name: part.rows(stubborn) for name, part in parts.items()}
    slow = island.solve(_branches(island, their_parts), take(battery, stubborn))
    return quick.with_some(stubborn, slow)


def _branches(island: Island, parts: Mapping[str, Kind]) -> list[Branch]:
    return [parts[path.component].branches[path.number] for path in island.paths]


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
