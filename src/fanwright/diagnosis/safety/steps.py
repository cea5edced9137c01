"""What a person must be warned of, or must make sure of, before a step."""

from dataclasses import dataclass
from enum import Enum

from fanwright.case.entry import Entry
from fanwright.circuit.network import part_of
from fanwright.observations.inspection import Plug
from fanwright.parts.computer import SensorGround
from fanwright.parts.kind import GROUND
from fanwright.parts.passive import GroundPoint
from fanwright.parts.roles import Relay
from fanwright.system.model import Part, System
from fanwright.system.outside_faults import plugged_parts
from fanwright.vehicle.setup import Setup
from fanwright.vehicle.state import settle

_BATTERY_VOLTAGE = 9.0  # or more
_SIGNAL_VOLTAGE = 3.0


class Shows(Enum):
    BATTERY = "shows battery voltage"
    SIGNAL = "shows about 5 V"
    GROUND = "shows no voltage, and with the key off about 0 Ω to ground"
    NOTHING = "shows no voltage"


class Hazard(Enum):
    BLADES = "A fan can start at any moment, even with the key out. Keep hands, hair and leads clear of the blades."
    FED_FAN = (
        "Leave the fan mounted. Use two leads, with a fuse in the one for +: as large as the car's own fan fuse, or "
        "30 A. A spark can ignite a battery's gas, so make the last connection away from the battery."
    )
    HEAT = "Never open the radiator cap or remove a sensor while the engine is hot. Work in the open air."
    PINS = "Fit each pin with the key off, and never let one touch the other, or any metal."
    HYBRID = (
        "On a hybrid, or a car with stop-start, a silent engine can start by itself. Touch no orange cable, and reach "
        "in only while neither READY nor auto-stop is lit."
    )
    STORED_CODE = "This may store a trouble code, which can be cleared afterwards."


UNDER_THE_HOOD = [Hazard.BLADES, Hazard.HYBRID]


def hazards(system: System, step: Entry) -> list[Hazard]:
    setup = step.setup
    observed = [place for observation in step.observations for place in observation.at]
    jumpered = [end for ends in setup.jumper for end in ends]
    found = []
    if setup.key != "off" or setup.coolant != "cold" or jumpered or _is_at_a_fan(system, [*setup.remove, *observed]):
        found.append(Hazard.BLADES)
    if _is_at_a_fan(system, jumpered):
        found.append(Hazard.FED_FAN)
    if Hazard.BLADES in found or step.observes(Plug):
        found.append(Hazard.HYBRID)
    if any(
        _is_behind_a_plug(system, setup, point)
        for each in step.observations
        if each.tool == "meter"
        for point in each.points
    ):
        found.append(Hazard.PINS)
    if setup.coolant != "cold":
        found.append(Hazard.HEAT)
    if setup.key != "off" and setup.remove and system.computer.can_be_scanned:
        found.append(Hazard.STORED_CODE)
    return found


def gravest_first(system: System, step: Entry, is_a_hybrid: bool = False) -> list[Hazard]:
    """The blades come first only where hands go near them, or that warning would drown every other."""
    reached = [*step.setup.remove, *(place for observation in step.observations for place in observation.points)]
    order = [Hazard.FED_FAN, Hazard.HEAT, Hazard.PINS, Hazard.BLADES, Hazard.HYBRID, Hazard.STORED_CODE]
    if _is_at_a_fan(system, reached):
        order.insert(1, Hazard.BLADES)
    if is_a_hybrid:
        order.insert(1, Hazard.HYBRID)
    return sorted(hazards(system, step), key=order.index)


def _is_behind_a_plug(system: System, setup: Setup, point: str) -> bool:
    unit = point.partition(".")[0]
    return unit in plugged_parts(system) and unit not in setup.remove


def _is_at_a_fan(system: System, places: list[str]) -> bool:
    parts = (part_of(place) for place in places)
    return any(part in system.fans for part in parts)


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
