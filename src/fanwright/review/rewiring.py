"""The slips of one wire's end that a design may hold, each as the change that would undo it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

from fanwright.circuit.network import part_of
from fanwright.errors import FanwrightError
from fanwright.loading.read_wires import joined
from fanwright.parts.kind import RAILS
from fanwright.system.model import System
from fanwright.system.wire import Run, Wire
from fanwright.text import listed


class End(NamedTuple):
    wire: str | None  # none, for a terminal that is not wired
    point: str


@dataclass(frozen=True)
class Rewiring:
    """`pieces` are the wires and runs that it changes, as they should be written."""

    pieces: tuple[Wire, ...]
    points: tuple[str, ...]  # that it touches
    mistake: str
    fix: str
    far_ends: tuple[str, ...] = ()  # at which the slip may as well have been made

    @property
    def is_within_a_part(self) -> bool:
        return len(self.points) == 2 and len({part_of(point) for point in self.points}) == 1


class Draft:
    """A system's wires and runs as they were written, each of which can be changed alone."""

    def __init__(self, system: System) -> None:
        self.system = system
        stubs = {end.wire: Wire(end.wire, (end.point,)) for end in system.loose if end.wire}
        self._pieces = {wire.name: _pieces_of(wire) for wire in (*system.wires.values(), *stubs.values())}
        self._points = {name: wire.points for name, wire in {**system.wires, **stubs}.items()}
        wired = {point for points in self._points.values() for point in points}
        self._unwired = [End(None, point) for point in system.part_at if point not in wired]
        of_sensors = {point for sensor in system.sensors for point in system.parts[sensor].points}
        self._wires = [wire for wire, points in self._points.items() if of_sensors.isdisjoint(points)]
        self._ends = [End(wire, point) for wire in self._wires for point in self._points[wire]]

    def after(self, change: Rewiring) -> System | None:
        """None if that leaves wires which no description could have."""
        changed = {piece.name: piece for piece in change.pieces}
        pieces = {piece.name: piece for each in self._pieces.values() for piece in each} | changed
        if any(not 1 < len(piece.points) == len(set(piece.points)) for piece in pieces.values()):
            return None
        try:
            wires = joined(list(pieces.values()))
        except FanwrightError:
            return None
        return replace(self.system, wires=wires, loose=()) if self._is_whole(wires) else None

    def _is_whole(self, wires: Mapping[str, Wire]) -> bool:
        wired = {point for wire in wires.values() for point in wire.points}
        return all(point in wired for part in self.system.parts.values() for point in part.needed_points)

    def rewirings(self) -> Iterator[Rewiring]:
        for a, b in combinations([*self._ends, *self._unwired], 2):
            if a.wire != b.wire and a.point != b.point:
                yield self._exchange(a, b)
        for wire in self._wires:
            yield from (self._move(end, wire) for end in self._unwired)
            yield from (self._to_a_rail(wire, rail) for rail in RAILS)
            yield from (self._move(end, wire) for end in self._ends if end.wire != wire and self._is_listed(end))
        for run in (run for wire in self._wires for piece in self._pieces[wire] for run in piece.stated_runs):
            yield from self._other_ends(run)

    def _is_listed(self, end: End) -> bool:
        """In a wire's `joins`, and so free to be taken off it."""
        return not self._pieces[end.wire or ""][0].stated_runs

    def _exchange(self, a: End, b: End) -> Rewiring:
        pieces = [*self._with(a, b.point), *self._with(b, a.point)]
        if b.wire is None:
            mistake = f"The wire {a.wire} is on {a.point}, and seems meant for {b.point}."
            return Rewiring(tuple(pieces), (a.point, b.point), mistake, "Move it there.")
        part = self.system.part_at.get(a.point)
        if part and set(part.points) == {a.point, b.point}:
            mistake = f"{part.name} is wired the wrong way round."
            return Rewiring(tuple(pieces), (a.point, b.point), mistake, "Exchange its two wires.")
        far_a, far_b = self._far_from(a), self._far_from(b)
        mistake = f"{a.point} and {b.point} seem to be exchanged."
        fix = f"Join {b.point} to {listed(far_a)}, and {a.point} to {listed(far_b)}."
        # Two plain wires that are crossed at one end are just as much crossed at the other.
        either_end = (*far_a, *far_b) if len(far_a) == len(far_b) == 1 else ()
        return Rewiring(tuple(pieces), (a.point, b.point), mistake, fix, either_end)

    def _far_from(self, end: End) -> list[str]:
        return [point for point in self._points[end.wire or ""] if point != end.point]

    def _with(self, end: End, point: str) -> list[Wire]:
        """The pieces that reach this end, with another point in its place."""
        pieces = self._pieces[end.wire] if end.wire else []
        return [_repointed(piece, end.point, point) for piece in pieces if end.point in piece.points]

    def _move(self, end: End, wire: str) -> Rewiring:
        target = self._pieces[wire][0]
        if target.stated_runs:
            pieces = [Wire.of_run(Run(f"{wire}-branch", _a_terminal_of(target), end.point))]
        else:
            pieces = [replace(target, points=(*target.points, end.point))]
        for source in self._pieces[end.wire] if end.wire else ():
            pieces.append(replace(source, points=tuple(point for point in source.points if point != end.point)))
        place = f"is on the wire {end.wire}" if end.wire else "is on no wire"
        mistake = f"{end.point} {place}, and seems to belong on {wire}."
        return Rewiring(tuple(pieces), (end.point,), mistake, "Move it there." if end.wire else "Join it there.")

    def _to_a_rail(self, wire: str, rail: str) -> Rewiring:
        moved = self._move(End(None, rail), wire)
        return replace(moved, mistake=f"The wire {wire} seems to lack its way to {rail}.", fix=f"Join it to {rail}.")

    def _other_ends(self, run: Run) -> Iterator[Rewiring]:
        on_a_wire = (_a_terminal_of(self._pieces[wire][0]) for wire in self._wires)
        targets = dict.fromkeys([*RAILS, *on_a_wire, *(end.point for end in self._unwired)])
        for kept, moved in (run.ends, run.ends[::-1]):
            for target in (target for target in targets if target not in run.ends):
                mistake = f"The run {run.name} joins {kept} to {moved}, and seems meant for {target}."
                piece = _repointed(Wire.of_run(run), moved, target)
                yield Rewiring((piece,), (kept, moved, target), mistake, "Move that end there.")


def _pieces_of(wire: Wire) -> list[Wire]:
    """A wire's `joins` that a run has been added to comes as several runs of one name, so those get numbers."""
    names = [run.name for run in wire.stated_runs]
    runs = [
        replace(run, name=f"{run.name}-{place + 1}") if run.name in names[:place] else run
        for place, run in enumerate(wire.stated_runs)
    ]
    return [Wire.of_run(run) for run in runs] or [wire]


def _a_terminal_of(piece: Wire) -> str:
    return min(piece.points, key=lambda point: point in RAILS)


def _repointed(piece: Wire, old: str, new: str) -> Wire:
    points = tuple(new if point == old else point for point in piece.points)
    runs = tuple(replace(run, start=points[0], end=points[1]) for run in piece.stated_runs)
    return replace(piece, points=points, stated_runs=runs)
