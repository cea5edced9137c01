"""A whole diagnostic tree, for paper. Unlike a dialogue it must take each answer on trust."""

import heapq
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from fanwright.case.entry import Entry
from fanwright.case.file import Case
from fanwright.diagnosis import costs
from fanwright.diagnosis.outcomes import Outcome, outcomes
from fanwright.diagnosis.planner import OVERHEAD, View, information
from fanwright.diagnosis.table import Progress, Table
from fanwright.diagnosis.verdict import Diagnosis
from fanwright.parts.kind import Number

_SETTLED = 0.98
_MOST_STEPS = 120


@dataclass(eq=False)
class Node:
    """A step with a branch for each outcome or, with no step, the end of the road."""

    view: View
    path: tuple[Entry, ...] = ()
    step: Entry | None = None
    branches: list[tuple[Outcome, "Node"]] = field(default_factory=list)

    def in_order(self) -> list["Node"]:
        """The nodes that have steps, depth first."""
        return [self, *(node for _, child in self.branches for node in child.in_order())] if self.step else []


def grow(case: Case, progress: Progress = lambda _: None) -> Node:
    """The likeliest branches grow first, so that the limit on steps cuts off only rare ones."""
    diagnosis = Diagnosis(case, progress)
    root, order, steps = Node(diagnosis.planner.view), count(), 0
    waiting = [(-1.0, next(order), root)]
    while waiting and steps < _MOST_STEPS:
        chance, _, node = heapq.heappop(waiting)
        if (index := _best(node, diagnosis.table)) is None:
            continue
        node.step, steps = diagnosis.table.steps[index], steps + 1
        for outcome in outcomes(node.view, diagnosis.table, index, least=1e-4):
            node.branches.append((outcome, child := Node(outcome.view, (*node.path, node.step))))
            heapq.heappush(waiting, (chance * outcome.chance, next(order), child))
    return root


def _best(node: Node, table: Table) -> int | None:
    if node.view.shares.max() >= _SETTLED:
        return None
    allowed: Number = ~table.harms[:, node.view.cars].any(axis=1)
    allowed[[*(table.place[step] for step in node.path), *(index for _, index in table.renewals)]] = False
    gain = information(node.view.joint(table.spreads)) * allowed
    best = int(np.argmax(gain / (table.minutes(node.path[-1] if node.path else costs.AT_REST) + OVERHEAD)))
    return best if gain[best] > 0.02 else None
