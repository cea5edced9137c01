"""What the owner of a generic circuit cannot find or tell apart, and so must test and repair as one."""

from fanwright.system.model import PCM, Part, System
from fanwright.system.wire import Wire


def can_be_found(system: System, unit: str) -> bool:
    """Nobody knows the pins of a computer or a sealed box, one fuse from another, or where the A/C joins in."""
    if not system.family:
        return True
    is_marked = unit not in (*system.fuses, *system.family.hidden)
    return unit in system.plain_parts and is_marked and system.parts[unit].kind.senses != "ac"


def relays_in_sight(system: System) -> list[str]:
    """Those that an owner can find, and pull."""
    return [relay for relay in system.relays if relay in system.units and can_be_found(system, relay)]


def group_of(system: System, part: Part) -> str:
    """It is the blown fuse that is renewed, whichever that is. A computer's pin goes with the wire that reaches it."""
    if system.family and part.name in system.fuses:
        return system.fuses[0]
    return system.wire_at[part.name].key if system.family and part.is_pin else part.unit


def group_in(system: System, wire: Wire, point: str) -> str:
    """Of a fault at that point of a wire or, with none, anywhere along it."""
    if not system.family:
        return wire.key
    wire = _past_its_fuse(system, wire, point)
    units = [system.part_at[end].unit for end in wire.points if end in system.part_at]
    hidden = [unit for unit in units if is_a_hidden_box(system, unit)]
    if point in wire.points and system.part_at[point].unit in hidden:
        return system.part_at[point].unit
    return hidden[0] if hidden and not any(can_be_found(system, unit) for unit in units) else wire.key


def is_a_hidden_box(system: System, unit: str) -> bool:
    """It is named together with its own wiring."""
    return unit in system.units and unit not in (PCM, *system.fuses) and not can_be_found(system, unit)


def may_have_a_main_relay(system: System, wire: Wire) -> bool:
    """Say whether it is a fused feed to relays' coils, which many a car switches with a relay that we cannot name."""
    parts = {end: system.part_at[end] for end in wire.points if end in system.part_at}
    is_fused = any(part.name in system.fuses for part in parts.values())
    return bool(system.family) and is_fused and any(end in part.coil_points for end, part in parts.items())


def _past_its_fuse(system: System, wire: Wire, point: str) -> Wire:
    """The wires on both sides of a fuse are one feed. Where several fuses share one, each has only its own end."""
    for fuse in system.fuses:
        inlet, outlet = system.parts[fuse].points
        if point == inlet or (wire.rail and {inlet, outlet} & {*wire.points}):
            return system.wire_at[inlet if system.wire_at[outlet] is wire else outlet]
    return wire
