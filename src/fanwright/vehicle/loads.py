"""What each part of a solved circuit has to bear."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fanwright.arrays import Flag, Number
from fanwright.circuit.solution import Solution
from fanwright.parts.kind import RATED_ROLES
from fanwright.system.model import System

_MOST_LOGIC_VOLTS = 6.5


def amps_through(system: System, circuit: Solution, through: str) -> Number:
    """In the lead of one terminal, or in a part's busiest lead."""
    points = [through] if through in system.wire_at else system.parts[through].points
    most: Number = 0.0
    for point in points:
        if point in system.wire_at:
            most = np.maximum(most, np.abs(lead_amps(circuit, system.wire_at[point].key, point)))
    return most


def lead_amps(circuit: Solution, wire: str, point: str) -> Number:
    """What flows into a wire at one of its points."""
    harness = circuit.parts[wire]
    return circuit.amps(wire, harness.branches[harness.terminals.index(point)])


class Load(NamedTuple):
    part: str
    amps: Number
    is_too_much: Flag


def rated_loads(circuit: Solution) -> Iterator[Load]:
    """On each contact and driver."""
    for name, branch in circuit.with_role(*RATED_ROLES):
        amps = np.abs(circuit.amps(name, branch))
        yield Load(name, amps, amps > branch.rating)


def overloads(circuit: Solution) -> dict[str, Flag]:
    """For each part with a rating, the cars in which it carries more."""
    found: dict[str, Flag] = {}
    for load in rated_loads(circuit):
        found[load.part] = found.get(load.part, False) | load.is_too_much
    return found


def overvoltages(system: System, circuit: Solution) -> dict[str, Flag]:
    """For each point on a 5 V line, the cars in which it has far more."""
    found: dict[str, Flag] = {}
    for part in system.parts.values():
        for terminal in part.kind.logic:
            node = circuit.network.components[part.name].node(terminal)
            found[part.point(terminal)] = circuit.volts(node) > _MOST_LOGIC_VOLTS
    return found
