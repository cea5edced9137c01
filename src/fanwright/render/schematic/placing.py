"""Where each shape goes: in rows that follow the current downward, shuffled until wires are short and few cross."""

import random
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from math import exp
from typing import Any

import numpy as np

from fanwright.render.schematic.shapes import Port, Shape
from fanwright.system.model import Wire

_MOVES_PER_SHAPE, _MOST_WORK = 260, 3e7
_ROW, _BEND, _CROSSING, _THROUGH_A_PART, _UPHILL, _WIDTH = 5.0, 7.0, 22.0, 22.0, 400.0, 1.2
End = tuple[int, Port]


def place(shapes: list[Shape]) -> None:
    """Set each shape's `x` and `row`. The search is seeded, so a description always gets the same drawing."""
    layout = _Layout(shapes)
    layout.improve(random.Random(1))
    rows = {row: index for index, row in enumerate(sorted(set(layout.row.tolist())))}
    left = int((layout.x - layout.left).min())
    for shape, x, row in zip(shapes, layout.x.tolist(), layout.row.tolist(), strict=True):
        shape.x, shape.row = x - left + 3, rows[row]


def _links(shapes: list[Shape]) -> list[tuple[End, End, int]]:
    """Each wire as links from the terminals that feed it to those that it feeds, with the wire's number."""
    by_wire: dict[Wire, list[End]] = defaultdict(list)
    for index, shape in enumerate(shapes):
        for port in shape.ports:
            if port.wire:
                by_wire[port.wire].append((index, port))
    links = []
    for number, ends in enumerate(by_wire.values()):
        above, below = [end for end in ends if not end[1].top], [end for end in ends if end[1].top]
        pairs = [(a, b) for a in above for b in below] or [(ends[0], end) for end in ends[1:]]
        links += [(a, b, number) for a, b in pairs if a[0] != b[0]]
    return links


def _rows(shapes: list[Shape], links: list[tuple[End, End, int]]) -> list[int]:
    above: dict[int, set[int]] = {index: set() for index in range(len(shapes))}
    for (a, first), (b, second), _ in links:
        above[b] |= {a} if second.top and not first.top else set()
    while True:
        try:
            order = list(TopologicalSorter(above).static_order())
            break
        except CycleError as cycle:
            above[cycle.args[1][1]].discard(cycle.args[1][0])
    rows = [0] * len(shapes)
    for index in order:
        rows[index] = 1 + max((rows[other] for other in above[index]), default=0) - (shapes[index].symbol == "feed")
    return rows


class _Layout:
    def __init__(self, shapes: list[Shape]) -> None:
        links = _links(shapes)
        self.left, self.right = (np.array([getattr(shape, side) for shape in shapes]) for side in ("left", "right"))
        self.x, self.row = np.zeros(len(shapes), int), np.array(_rows(shapes, links))
        self.pinned = self._follow_hints(shapes)
        self.is_pin = np.array([shape.symbol == "pin" for shape in shapes])
        self.last_row = int(self.row[~self.is_pin].max()) + 1
        self.row[self.is_pin] = self.last_row  # the computer is one box across the bottom
        self.sinks = np.array(
            [{"fuse": -3.0, "motor": 3.0}.get(shape.symbol, 0.0) for shape in shapes]
        )  # as in manuals
        is_sensor = np.array([bool(shape.part and not shape.part.kind.upper) for shape in shapes]) & ~self.pinned
        self.row[is_sensor] = self.last_row - 1
        self.keeps_row = self.is_pin | is_sensor | (self.row == 0)
        ends = np.array([(a, p.x, p.top, b, q.x, q.top, wire) for (a, p), (b, q), wire in links], int).reshape(-1, 7)
        self.a, self.a_x, a_top, self.b, self.b_x, b_top, wire = ends.T
        self.a_y, self.b_y = 0.35 - 0.7 * a_top, 0.35 - 0.7 * b_top
        self.downhill, self.other_wire = (b_top > a_top), np.triu(wire[:, None] != wire)
        self.share = 1 / np.sqrt(np.bincount(wire)[wire]) if len(wire) else wire
        for index in np.flatnonzero(~self.pinned):  # to start with, in the order of the description
            beside = (self.row == self.row[index]) & (self.pinned | (np.arange(len(shapes)) < index))
            self.x[index] = (self.x + self.right)[beside].max(initial=0) + self.left[index] + 2

    def _follow_hints(self, shapes: list[Shape]) -> Any:
        """Hints give an order, not distances. Of two parts with the same hint, the second is placed freely."""
        hinted = {s.part.at: i for i, s in reversed(list(enumerate(shapes))) if s.part and s.part.at}
        x = 0
        for column in sorted({column for column, _ in hinted}):
            members = [index for (c, _), index in hinted.items() if c == column]
            self.x[members] = x + self.left[members].max()
            x = self.x[members[0]] + self.right[members].max() + 3
        rows = sorted({row for _, row in hinted})
        spare = max(min(rows, default=1) - 1, 0)
        for (_, row), index in hinted.items():
            self.row[index] = 1 + min(spare, 2) + rows.index(row)
        return np.isin(np.arange(len(shapes)), list(hinted.values()))

    def cost(self) -> float:
        x1, x2 = self.x[self.a] + self.a_x, self.x[self.b] + self.b_x
        y1, y2 = self.row[self.a] + self.a_y, self.row[self.b] + self.b_y
        dx, dy = x2 - x1, y2 - y1
        length = abs(dx) + _ROW * abs(dy) + _BEND * (dx != 0) + _UPHILL * ((dy < 0) & self.downhill)
        side = (dx[:, None] * (y1 - y1[:, None]) - dy[:, None] * (x1 - x1[:, None])) * (
            dx[:, None] * (y2 - y1[:, None]) - dy[:, None] * (x2 - x1[:, None])
        ) < 0
        crossings = self.share @ (side & side.T & self.other_wire) @ self.share
        passed = (self.row > y1[:, None]) & (self.row < y2[:, None])
        blocked = [
            (passed & (x[:, None] >= self.x - self.left - 1) & (x[:, None] <= self.x + self.right + 1)).any(axis=1)
            for x in (x1, x2)
        ]
        extent = (self.x + self.right).max() - (self.x - self.left).min()
        total = self.share @ (length + _THROUGH_A_PART * (blocked[0] & blocked[1])) + _CROSSING * crossings
        return float(total + _WIDTH * extent + self.sinks @ (self.last_row - self.row))

    def improve(self, dice: random.Random) -> None:
        free = np.flatnonzero(~self.pinned).tolist()
        moves = int(min(_MOVES_PER_SHAPE * len(free), _MOST_WORK / (len(self.a) ** 2 + 1)))
        cost = self.cost()
        for move in range(moves if len(self.a) else 0):
            before = self.x.copy(), self.row.copy()
            new = self.cost() if self._move(dice.choice(free), dice) else np.inf
            if new <= cost or dice.random() < exp((cost - new) / (22 * (1 - move / moves) ** 2 + 0.01)):
                cost = new
            else:
                self.x, self.row = before

    def _move(self, index: int, dice: random.Random) -> bool:
        """Move a shape, mostly into line with a neighbour, and often with all that is in line with it."""
        choice, links = dice.random(), np.flatnonzero((self.a == index) | (self.b == index))
        offset = self.x[self.b] + self.b_x - self.x[self.a] - self.a_x
        if choice < 0.2 and not self.keeps_row[index]:
            self.row[index] = np.clip(self.row[index] + dice.choice((-1, 1)), 1, self.last_row - 1)
        shift = round(dice.gauss(0, dice.choice((3, 25))))
        if choice < 0.6 and len(links):
            link = dice.choice(links)
            shift = offset[link] * (1 if self.a[link] == index else -1)
        moved = [index]
        for member in moved if dice.random() < 0.55 else ():  # the list grows as it is walked
            partners = (*self.b[(self.a == member) & (offset == 0)], *self.a[(self.b == member) & (offset == 0)])
            moved += [other for other in dict.fromkeys(partners) if other not in moved and not self.pinned[other]]
        self.x[moved] += shift
        return all(self._make_room(member) for member in moved)

    def _make_room(self, index: int) -> bool:
        """Push the others in its row aside. False if one that a hint has pinned is in the way."""
        row = np.flatnonzero(self.row == self.row[index])
        order = row[np.argsort(2 * self.x[row] + self.right[row] - self.left[row], kind="stable")].tolist()
        place = order.index(index)
        for step, others in ((1, order[place + 1 :]), (-1, order[:place][::-1])):
            for previous, other in zip([index, *others], others, strict=False):
                first, second = (previous, other)[::step]
                overlap = self.x[first] + self.right[first] + self.left[second] + 2 - self.x[second]
                if overlap > 0 and self.pinned[other]:
                    return False
                self.x[other] += step * max(overlap, 0)
        return True
