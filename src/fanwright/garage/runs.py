"""A design's wires as runs to be cut: which are the builder's, how long, and of what colour."""

from collections.abc import Callable, Container
from dataclasses import replace
from itertools import cycle

from fanwright.circuit.network import part_of
from fanwright.parts.kind import BATTERY, GROUND, IGNITION, Role
from fanwright.parts.modules import Driver
from fanwright.parts.roles import Fan, Switch
from fanwright.parts.stock import SHORT_LEAD_M
from fanwright.review.protection import fed_through_fuses
from fanwright.system.model import PCM, Part, System
from fanwright.system.wire import Run, Wire

BESIDE_M, TO_THE_BODY_M, _ACROSS_THE_BAY_M = 0.3, 0.5, 2.0
_SIGNAL_COLOURS = ("blue", "green", "violet", "brown", "grey", "pink", "white")


def with_runs(system: System, changed: Callable[[Wire, Run], Run]) -> System:
    """With every wire written as runs, and each of those changed."""
    wires = {}
    for name, wire in system.wires.items():
        wires[name] = Wire(name, wire.points, stated_runs=tuple(changed(wire, run) for run in wire.runs))
    return replace(system, wires=wires)


def is_the_cars(system: System, part: Part) -> bool:
    """Only an Arduino needs sensors of its own."""
    has_own_sensors = system.board is not None and system.board.model != "pi"
    if part.is_pin:
        wired_to = system.wire_at[part.name].points if part.name in system.wire_at else ()
        return not has_own_sensors and any(part_of(point) in system.sensors for point in wired_to)
    return part.existing or (part.name in system.sensors and not has_own_sensors)


def is_to_be_cut(system: System, wire: Wire, run: Run) -> bool:
    ends = (system.part_at[end] for end in run.ends if end in system.part_at)
    is_new = any(isinstance(part.kind, Fan) or not is_the_cars(system, part) for part in ends)
    return is_new and wire not in system.sealed_wires and not _is_on_the_board(system, run)


def _is_on_the_board(system: System, run: Run) -> bool:
    """Of a board's transistor, only the output leaves its box."""
    ends = (end for end in run.ends if end in system.part_at and not end.endswith(".output"))
    return any(output_behind(system, system.part_at[end]) for end in ends)


def output_behind(system: System, part: Part) -> str | None:
    """The output of a board whose transistor this is."""
    wire = system.wire_at.get(part.point("input")) if system.board and isinstance(part.kind, Driver) else None
    pins = (point.removeprefix(f"{PCM}.") for point in (wire.points if wire else ()) if point.startswith(f"{PCM}."))
    return next(pins, None)


def usual_length(system: System, run: Run) -> float:
    """For one that states none: the fuses and relays are taken to be beside the battery."""
    if GROUND in run.ends:
        return TO_THE_BODY_M
    if BATTERY in run.ends or IGNITION in run.ends:
        return SHORT_LEAD_M
    is_far = any(_is_away_from_the_relays(system.part_at[end]) for end in run.ends)
    return _ACROSS_THE_BAY_M if is_far else BESIDE_M


def _is_away_from_the_relays(part: Part) -> bool:
    is_a_lamp = any(branch.role is Role.LOAD for branch in part.kind.branches)
    return part.is_pin or is_a_lamp or bool(part.kind.senses) or isinstance(part.kind, Fan | Switch)


def colours(system: System, at_full_speed: Container[Wire], heavy: Container[Wire]) -> dict[Wire, str]:
    """Heavy wire is sold in few colours, so a fan's are red and black. Each signal has its own, while they last."""
    fed = {rail: fed_through_fuses(system, rail) for rail in (BATTERY, IGNITION)}
    pins = [
        [*map(system.parts[name].point, pair)]
        for name, fan in system.parts_as(Fan).items()
        for pair in fan.power_pins()
    ]
    feeds, returns = ({system.wire_at.get(point) for point in points} for points in zip(*pins, strict=True))
    signals, chosen = cycle(_SIGNAL_COLOURS), {}
    for wire in system.wires.values():
        if wire.rail == GROUND or (wire in returns and wire not in feeds):
            chosen[wire] = "black"
        elif wire in fed[BATTERY] or wire in at_full_speed:
            chosen[wire] = "red"
        elif wire in heavy:  # of a lower speed
            chosen[wire] = "orange"
        elif wire in fed[IGNITION]:
            chosen[wire] = "yellow"
        else:
            chosen[wire] = next(signals) if any(is_to_be_cut(system, wire, run) for run in wire.runs) else "white"
    return chosen
