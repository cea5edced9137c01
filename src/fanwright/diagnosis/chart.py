"""A whole diagnostic tree, for paper. Unlike a dialogue it must take each answer on trust."""

import heapq
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from fanwright.case.entry import Entry
from fanwright.diagnosis.planner import OVERHEAD, Planner
from fanwright.diagnosis.planning.damage import Findings
from fanwright.diagnosis.planning.outcomes import Outcome, outcomes
from fanwright.diagnosis.planning.view import View, information
from fanwright.observations.scales import Between

_SETTLED = 0.98
_MOST_STEPS = 120
_LEAST_BITS = 0.02
_RAREST_OUTCOME = 1e-4


@dataclass(eq=False)
class Node:
    """A step with a branch for each outcome or, with no step, the end of the road."""

    view: View
    path: tuple[Entry, ...] = ()
    findings: Findings = field(default_factory=dict)
    step: Entry | None = None
    branches: list[tuple[Outcome, "Node"]] = field(default_factory=list)

    def in_order(self) -> list["Node"]:
        """The nodes that have steps, depth first."""
        if self.step is None:
            return []
        nodes = [self]
        for _, child in self.branches:
            nodes += child.in_order()
        return nodes


def grow(planner: Planner) -> Node:
    """The likeliest branches grow first, so that the limit on steps cuts off only rare ones."""
    root, order = Node(_of_the_circuit(planner)), count()
    waiting = [(-1.0, next(order), root)]  # a heap gives its least first, so chances are negated
    steps = 0
    while waiting and steps < _MOST_STEPS:
        chance, _, node = heapq.heappop(waiting)
        place = _best_step(node, planner)
        if place is None:
            continue
        node.step = planner.menu.steps[place]
        steps += 1
        for outcome in outcomes(node.view, planner.menu, place, _RAREST_OUTCOME):
            child = Node(outcome.view, (*node.path, node.step), {**node.findings, **_found(node.step, outcome)})
            node.branches.append((outcome, child))
            heapq.heappush(waiting, (chance * outcome.chance, next(order), child))
    return root


def _found(step: Entry, outcome: Outcome) -> Findings:
    results = zip(step.observations, outcome.answers, strict=True)
    return {observation: answer for observation, answer in results if not isinstance(answer, Between)}


def _of_the_circuit(planner: Planner) -> View:
    """Paper has room only for steady faults in the circuit."""
    pool = planner.belief.pool
    is_outside = pool.having(lambda defect: not defect.is_in_the_circuit)
    return planner.view.reweighted((pool.is_modelled & ~pool.comes_and_goes & ~is_outside)[planner.view.samples])


def _best_step(node: Node, planner: Planner) -> int | None:
    if node.view.shares.max() >= _SETTLED:
        return None
    menu = planner.menu
    allowed = ~planner.forecast.harms(node.view.samples).any(axis=1) & ~menu.powering_damage(node.findings)
    done = [menu.place[step] for step in node.path]
    gain = information(node.view.joint(menu.spreads)) * allowed
    gain[[*done, *menu.premises]] = 0
    gain[menu.is_of_mixed_kinds] = 0  # too many branches to print
    minutes = menu.minutes(node.path[-1] if node.path else None) + OVERHEAD
    for place in np.argsort(-gain / minutes, kind="stable").tolist():
        if gain[place] <= _LEAST_BITS:
            break
        if not planner.belief.harms(menu.steps[place])[node.view.samples].any():
            return int(place)
    return None
