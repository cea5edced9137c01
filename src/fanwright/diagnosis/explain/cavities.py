"""Telling a socket's cavities apart by what they measure, before a probe or a jumper goes in."""

from dataclasses import dataclass
from enum import Enum

from fanwright.case.entry import Entry
from fanwright.parts.computer import SensorGround
from fanwright.parts.kind import GROUND
from fanwright.parts.passive import GroundPoint
from fanwright.parts.roles import Relay
from fanwright.system.model import Part, System
from fanwright.vehicle.setup import Setup
from fanwright.vehicle.state import settle

_BATTERY_VOLTAGE = 9.0  # or more
_SIGNAL_VOLTAGE = 3.0


class Shows(Enum):
    BATTERY = "shows battery voltage"
    SIGNAL = "shows about 5 V"
    GROUND = "shows no voltage, and with the key off about 0 Ω to ground"
    NOTHING = "shows no voltage"


@dataclass(frozen=True)
class Cavities:
    """Those of one socket or plug that could be taken for one another."""

    part: Part
    shows: dict[str, Shows]  # by point: in a sound car, with the part out and the key on

    @property
    def read_alike(self) -> bool:
        return len(set(self.shows.values())) == 1


def cavities_to_identify(system: System, step: Entry) -> list[Cavities]:
    """Wherever a probe or a jumper goes in. Makers number them as they please, so they are told apart by measuring."""
    reached = (
        *(end for ends in step.setup.jumper for end in ends),
        *(p for each in step.observations for p in each.leads),
    )
    found = {}
    for point in (point for point in reached if point in system.wire_at):
        part = system.part_at[point]
        alike = _alike(system, part, point)
        if part.unit in step.setup.remove and len(alike) > 1 and not _is_only_bridged(part, step):
            circuit = settle(system, Setup(key="on", remove=(part.unit,))).circuit
            found[alike] = Cavities(part, {each: _shows(system, each, float(circuit.volts(each))) for each in alike})
    return list(found.values())


def _alike(system: System, part: Part, point: str) -> tuple[str, ...]:
    """A relay's coil and its contacts can be told apart by their layout."""
    points = tuple(filter(system.is_within_reach, part.points))
    if not isinstance(part.kind, Relay):
        return points
    coil = (part.point(part.kind.coil_feed), part.point(part.kind.coil_control))
    return tuple(each for each in points if (each in coil) == (point in coil))


def _is_only_bridged(part: Part, step: Entry) -> bool:
    """A jumper across a plug that has only two cavities cannot go in wrong."""
    is_probed = any(point in part.points for observation in step.observations for point in observation.leads)
    return len(part.points) == 2 and not is_probed


def _shows(system: System, point: str, volts: float) -> Shows:
    if volts > _BATTERY_VOLTAGE:
        return Shows.BATTERY
    if volts > _SIGNAL_VOLTAGE:
        return Shows.SIGNAL
    ends = (system.part_at.get(end) for end in system.wire_at[point].points)
    has_a_stud = any(end and isinstance(end.kind, GroundPoint | SensorGround) for end in ends)
    return Shows.GROUND if has_a_stud or system.wire_at[point].rail == GROUND else Shows.NOTHING
