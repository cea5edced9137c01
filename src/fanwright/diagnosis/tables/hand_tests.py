"""The tests that need only eyes and hands, and what an owner can tell from memory."""

from collections.abc import Iterator
from dataclasses import replace

from fanwright.case.entry import Entry
from fanwright.diagnosis.tables.fan_calls import OFF, ON, SHORT_OF_THE_LIMIT_C, Calls
from fanwright.observations.complaint import Complaint
from fanwright.observations.cooling import AcWorks, Heater, HeaterHelps, Level, LowerHose, RecentWork, UpperHose
from fanwright.observations.inspection import Altered, Looks, Plug, Tap
from fanwright.observations.observation import Observation
from fanwright.observations.peak import Peak, Smoke
from fanwright.observations.scan_tool import CodeAbout, Codes
from fanwright.observations.senses import Air, Blown, BlownFuse, Compressor, Direct, Fuses, Relays, Turns, looks
from fanwright.observations.switch_points import StartingSpeed, Switches
from fanwright.observations.tried import Bridged, Power, Swapped, Unplugged
from fanwright.parts.kind import CauseKind
from fanwright.parts.roles import Switch
from fanwright.system.faults import distinct_faults
from fanwright.system.model import PCM, System
from fanwright.system.outside_faults import plugged_parts
from fanwright.vehicle.heat import thermostat_opens_at
from fanwright.vehicle.modes import AC_ON, HOT, WARM
from fanwright.vehicle.setup import Setup

_PART_WARM_C = 60.0  # a sound thermostat is still shut, and a hose that it had let warm would feel hot
_WELL_OPEN_C = 14.0  # past its figure
LEVEL, CODES = Entry(OFF, (Level(),)), Entry(ON, (Codes(),))


def walk_round(system: System) -> Entry:
    """One look over the cold car, with which a chart begins."""
    on_the_shroud = [p for p in plugged_parts(system) if system.parts[p].kind.cause in ("motor", "resistor", "module")]
    sights: list[Observation] = [Level(), *[Fuses()] * bool(system.lasting_fuses), *_fuse_holders(system)]
    sights += [Plug((part,)) for part in on_the_shroud]
    sights += [Looks((part,)) for part in on_the_shroud if part not in system.modules]
    return Entry(OFF, tuple(sights))


def _fuse_holders(system: System) -> list[Observation]:
    has_some = any(map(system.is_socketed, system.fuses)) and CauseKind.FUSE not in system.units
    return [Plug((str(CauseKind.FUSE),))] if has_some else []


def fan_plugs(system: System) -> Entry:
    return Entry(OFF, tuple(Plug((fan,)) for fan in system.fans))


def which_fuse(system: System) -> Entry:
    """For someone who has seen that one of several is blown, and has yet to say which."""
    looks = (BlownFuse(),) if system.family else tuple(Blown((fuse,)) for fuse in system.lasting_fuses)
    is_known = len(system.lasting_fuses) == 1 and not system.family
    return Entry(OFF, () if is_known else looks)


def recollections(system: System) -> Iterator[Entry]:
    """Yield every step that an owner can tell us of from memory."""
    of_each_fan = (kind((fan,)) for kind in (Complaint, Direct) for fan in system.fans)
    of_each_name = (
        kind((name,)) for kind in (Switches, StartingSpeed, Bridged, Power, CodeAbout) for name in kind.names(system)
    )
    of_the_car = (
        kind() for kind in (Complaint, Peak, Smoke, Relays, Swapped, Unplugged, HeaterHelps, Altered, AcWorks)
    )
    yield Entry(Setup(), (*of_the_car, *of_each_fan, *of_each_name, Looks((str(CauseKind.WIRING),))))
    yield Entry(OFF, (Fuses(), *(Turns((fan,)) for fan in system.fans)))
    yield Entry(Setup(coolant="unknown", ac=True), looks(system))
    yield Entry(WARM, (Heater(),))
    yield Entry(HOT, tuple(Tap((str(kind),)) for kind in (CauseKind.MOTOR, CauseKind.RELAY, CauseKind.WIRING)))


def steps_by_hand(system: System, calls: Calls, limit: float) -> Iterator[Entry]:
    sights: list[Observation] = [Level(), RecentWork(), Looks((str(CauseKind.RADIATOR),)), *_fuse_holders(system)]
    sights += [Blown((fuse,)) for fuse in system.lasting_fuses]
    sights += [Turns((fan,)) for fan in system.fans]
    sights += [Plug((unit,)) for unit in system.plain_parts if unit not in system.part_at]
    sights += [Looks((unit,)) for unit in plugged_parts(system) if not system.parts[unit].kind.senses]
    sights += [Looks((relay,)) for relay in system.relays if relay in system.units]
    yield from (Entry(OFF, (sight,)) for sight in sights)
    yield Entry(AC_ON, (Compressor(),))
    for setup in calls.for_most:
        yield from (Entry(setup, (Air((fan,)),)) for fan in system.fans)
    yield from _of_the_cooling(system, limit - SHORT_OF_THE_LIMIT_C)
    yield from _taps(system, calls)


def _of_the_cooling(system: System, limit: float) -> Iterator[Entry]:
    warm = min(float(round(thermostat_opens_at(system) + _WELL_OPEN_C)), limit)
    yield Entry(replace(OFF, coolant=min(_PART_WARM_C, limit)), (UpperHose(),))
    yield Entry(replace(OFF, coolant=warm), (UpperHose(), LowerHose()))
    yield Entry(Setup(coolant=warm), (Heater(),))


def _taps(system: System, calls: Calls) -> Iterator[Entry]:
    """While the fans are called for. A sensor is left plugged in, and trips the fail-safe if it drops out."""
    loose = dict.fromkeys(fault.group for fault in distinct_faults(system) if fault.mode.may_come_and_go)
    wires = {wire.key: wire for wire in system.wires.values() if wire.name not in system.units}
    for group in loose:
        points = wires[group].points if group in wires else ()
        units = {group, *(system.part_at[point].unit for point in points if point in system.part_at)}
        if group in system.parts_as(Switch) or not (group in wires or group in (*system.plain_parts, PCM)):
            continue
        for call in calls.for_most:
            setup = Setup() if units & set(system.sensors) else call
            yield Entry(setup, (Tap((wires[group].name if group in wires else group,)),))
