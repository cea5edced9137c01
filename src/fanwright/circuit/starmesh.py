"""Star-mesh elimination in a fixed order, each step one numpy operation across the whole batch.

Removing a node joins its neighbours pairwise. That takes only sums, products and quotients of conductances, so
milliohms beside open circuits cost no accuracy.
"""

import heapq
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple, cast

from fanwright.arrays import Number

LEAK = 1e-13  # siemens from every node to ground, so that a floating one has a voltage


class Star(NamedTuple):
    node: int
    neighbours: list[int]
    rays: list[int]  # the edge to each
    mesh: tuple[tuple[int, int, int], ...]  # (ray, ray, the edge between their ends)


class Plan:
    """An order of elimination that keeps the mesh sparse, and leaves the `last` nodes to the end."""

    def __init__(self, size: int, pairs: Iterable[tuple[int, int]], last: Collection[int]) -> None:
        self.size = size
        self._edges: dict[tuple[int, int], int] = {}
        self._near: list[set[int]] = [set() for _ in range(size)]
        for a, b in pairs:
            self.edge(a, b)
        self.outer = self._ordered([node for node in range(size) if node not in last])
        self.core = self._ordered(sorted(last))
        self.edge_count = len(self._edges)

    def edge(self, a: int, b: int) -> int:
        key = (a, b) if a < b else (b, a)
        if key not in self._edges:
            self._edges[key] = len(self._edges)
            self._near[a].add(b)
            self._near[b].add(a)
        return self._edges[key]

    def _ordered(self, nodes: list[int]) -> list[Star]:
        waiting, stars = set(nodes), []
        queue = [(len(self._near[node]), node) for node in nodes]
        heapq.heapify(queue)
        while queue:
            degree, node = heapq.heappop(queue)
            if node in waiting and degree == len(self._near[node]):
                waiting.remove(node)
                stars.append(self._removed(node))
                for neighbour in waiting & self._near[node]:
                    heapq.heappush(queue, (len(self._near[neighbour]), neighbour))
        return stars

    def _removed(self, node: int) -> Star:
        near = sorted(self._near[node])
        for neighbour in near:
            self._near[neighbour].remove(node)
        mesh = tuple((i, j, self.edge(near[i], near[j])) for i, j in combinations(range(len(near)), 2))
        return Star(node, near, [self.edge(node, neighbour) for neighbour in near], mesh)


class Eliminated(NamedTuple):
    """A node's voltage as a weighted mean of its neighbours', plus what the supply gives it directly."""

    node: int
    bias: Number | None
    weights: list[tuple[int, Number]]


Slots = list[Number | None]  # None stands for nothing, and saves adding to zero


class Mesh:
    """Conductances between nodes and to the supply, and the currents fed into nodes."""

    def __init__(self, edges: Slots, anchors: Slots, feeds: Slots) -> None:
        self.edges, self.anchors, self.feeds = edges, anchors, feeds

    @classmethod
    def empty(cls, plan: Plan) -> "Mesh":
        return cls([None] * plan.edge_count, [None] * plan.size, [None] * plan.size)

    def copy(self) -> "Mesh":
        return Mesh(self.edges[:], self.anchors[:], self.feeds[:])

    def eliminate(self, stars: Sequence[Star]) -> list[Eliminated]:
        return [self._eliminate(star) for star in stars]

    def _eliminate(self, star: Star) -> Eliminated:
        anchor, feed = self.anchors[star.node], self.feeds[star.node]
        rays = cast(list[Number], [self.edges[edge] for edge in star.rays])
        total = LEAK if anchor is None else anchor + LEAK
        for siemens in rays:
            total = total + siemens
        inverse = 1 / total
        shares = [siemens * inverse for siemens in rays]
        for i, j, edge in star.mesh:
            add(self.edges, edge, shares[i] * rays[j])
        weights = list(zip(star.neighbours, shares, strict=True))
        for neighbour, share in weights:
            if anchor is not None:
                add(self.anchors, neighbour, share * anchor)
            if feed is not None:
                add(self.feeds, neighbour, share * feed)
        return Eliminated(star.node, None if feed is None else feed * inverse, weights)


def add(slots: Slots, index: int, amount: Number) -> None:
    held = slots[index]
    slots[index] = amount if held is None else held + amount


def substitute(eliminated: Sequence[Eliminated], known: Mapping[int, Number]) -> dict[int, Number]:
    """Work back through the eliminated nodes to their voltages."""
    volts = dict(known)
    for node, total, weights in reversed(eliminated):
        for neighbour, share in weights:
            pull = share * volts[neighbour]
            total = pull if total is None else total + pull
        volts[node] = 0.0 if total is None else total
    return volts
