"""How unlike any working fan circuit a wiring looks. It takes no solve, so thousands can be put in order by it."""

from collections.abc import Iterator

from fanwright.parts.commanded import Commanded
from fanwright.parts.kind import BATTERY, GROUND, IGNITION, CauseKind, Role
from fanwright.parts.roles import Fan
from fanwright.review.protection import fed_through_fuses, reached
from fanwright.system.model import Part, System
from fanwright.system.wire import Wire

_UNUSUAL = 0.25  # of what some sound circuits have, beside 1 for what hardly any has


def wiring_score(system: System) -> float:
    sides = _Sides(system)
    odd = sum(is_odd for part in system.parts.values() for is_odd in sides.about(part))
    return odd + _UNUSUAL * sum(_unusual(system))


def _unusual(system: System) -> Iterator[bool]:
    for part in (part for part in system.parts.values() if not part.kind.guards):
        yield from (part.point(terminal) not in system.wire_at for terminal in part.kind.optional)
    for wire in (wire for wire in system.wires.values() if not wire.rail):
        ends = {point: system.part_at[point] for point in wire.points}
        works_a_coil = any(point in end.coil_points or end.is_pin for point, end in ends.items())
        yield works_a_coil and any(end.kind.cause in (CauseKind.MOTOR, CauseKind.RESISTOR) for end in ends.values())


class _Sides:
    """Which wires can be fed, and which grounded, with every contact closed."""

    def __init__(self, system: System) -> None:
        self.system = system
        self.always_fed = fed_through_fuses(system, BATTERY, IGNITION)
        self.fed = reached(system, [*system.wires_on(BATTERY, IGNITION), *self._at("feeds")], through=system.parts)
        self.grounded = reached(system, [*system.wires_on(GROUND), *self._at("grounds")], through=system.parts)

    def _at(self, side: str) -> list[Wire]:
        points = (part.point(terminal) for part in self.system.parts.values() for terminal in getattr(part.kind, side))
        return [self.system.wire_at[point] for point in points]

    def about(self, part: Part) -> Iterator[bool]:
        """Each thing that would be odd, and whether it is so."""
        kind = part.kind
        wires = {t: wire for t in kind.terminals if (wire := self.system.wire_at.get(part.point(t)))}
        for high, low in _polarised(part):
            if high in wires and low in wires:
                yield from (wires[high] not in self.fed, wires[low] not in self.grounded, wires[high] is wires[low])
                yield not kind.electronic and wires[high] in self.always_fed and wires[low].rail == GROUND
        for branch in kind.branches:
            if branch.a in wires and branch.b in wires:
                yield from self._about_a_path(branch.role, wires[branch.a], wires[branch.b])
        for terminal, wire in wires.items():
            yield wire.rail in (BATTERY, IGNITION) and part.name not in self.system.fuses
            yield terminal in kind.logic and wire in self.always_fed
            yield terminal in kind.grounds and (wire in self.always_fed or wire.rail == GROUND)

    def _about_a_path(self, role: Role, a: Wire, b: Wire) -> Iterator[bool]:
        yield a is b
        if role in (Role.COIL, Role.LOAD):
            yield not ((a in self.fed and b in self.grounded) or (b in self.fed and a in self.grounded))
        if role is Role.COIL:
            yield a not in self.fed
        if role in (Role.CONTACT, Role.FUSE):
            yield GROUND in (a.rail, b.rail) and bool({a, b} & self.always_fed)
            yield bool(a.rail and b.rail)
        if role is Role.CONTACT:
            yield {a, b} <= self.always_fed
            yield not ({a, b} & (self.fed | self.grounded))
        if role is Role.FUSE:
            yield a not in self.fed


def _polarised(part: Part) -> list[tuple[str, str]]:
    """Each terminal that must be fed, with the one that must be grounded."""
    if isinstance(part.kind, Fan):
        return part.kind.power_pins()
    return [part.kind.power] if isinstance(part.kind, Commanded) else []
