"""Which pictures go with a step."""

import re
from functools import cache
from pathlib import Path

from fanwright.case.entry import Entry
from fanwright.observations import cooling, inspection, instruments, senses
from fanwright.observations.command_wire import Signal
from fanwright.observations.observation import Observation
from fanwright.observations.visible_parts import Sight
from fanwright.parts.kind import GROUND, CauseKind
from fanwright.render.pictures import bay, hookups
from fanwright.render.pictures.pen import Picture, picture
from fanwright.system.faults import cause_kind
from fanwright.system.model import System
from fanwright.system.wording import the
from fanwright.vehicle.setup import Setup

_SETTINGS = {
    instruments.Volts: hookups.DC_VOLTS,
    instruments.Ohms: hookups.OHMS,
    instruments.AcVolts: hookups.AC_VOLTS,
    instruments.Duty: hookups.DUTY,
}
_CLOSE_UPS = {
    senses.Blown: "fuses",
    senses.Fuses: "fuses",
    senses.BlownFuse: "fuses",
    senses.Clicks: "relay",
    senses.Air: "paper",
    cooling.Level: "bottle",
    cooling.Heater: "heater",
    inspection.Plug: "plugs",
    instruments.Amps: "clamp",
}
_SIGHTS_CLOSE_UP = {"plug_wires": "wires", "thin_wire": "wires", "relays": "lid"}
_IN_THE_BAY: dict[type[Observation], str] = {
    cooling.UpperHose: bay.UPPER_HOSE,
    cooling.LowerHose: bay.LOWER_HOSE,
    senses.Compressor: bay.COMPRESSOR,
    instruments.Infrared: CauseKind.THERMOSTAT,
}


def picture_for(system: System, step: Entry, about: Observation | tuple[str, str] | str) -> Picture | None:
    """Of an observation, of a jumper by its ends, or of a part."""
    if isinstance(about, Observation):
        return _of(system, step, about) or next(iter(hookups.jumpers(system, step.setup)), None)
    if isinstance(about, str):
        return _close_up("bottle") if about == CauseKind.COOLANT else _part_in_the_bay(system, about)
    drawn = hookups.jumpers(system, step.setup)
    return drawn[-1] if GROUND in about else drawn[0]


def _of(system: System, step: Entry, observation: Observation) -> Picture | None:
    if hookup := _hookup(system, step.setup, observation):
        return hookup
    if observation.tool == "scan-tool":
        return _close_up("scan-tool")
    if type(observation) in _CLOSE_UPS:
        return _close_up(_CLOSE_UPS[type(observation)])
    if isinstance(observation, Sight):
        return _of_a_sight(observation.name, len(system.fans))
    return _in_the_bay(system, step, observation)


def _hookup(system: System, setup: Setup, observation: Observation) -> Picture | None:
    if isinstance(observation, instruments.Light):
        return hookups.test_light(system, setup, *observation.leads)
    if isinstance(observation, instruments.Probed):
        red, black = observation.leads
        return hookups.meter(system, setup, red, black, _SETTINGS[type(observation)])
    if isinstance(observation, instruments.Supply):
        red, black, *_ = observation.read_at(system)
        return hookups.meter(system, setup, red, black, hookups.DC_VOLTS)
    if isinstance(observation, Signal):
        return hookups.meter(system, setup, observation.points[0], GROUND, hookups.DC_VOLTS)
    return None


def _of_a_sight(sight: str, fans: int) -> Picture | None:
    if sight in _SIGHTS_CLOSE_UP:
        return _close_up(_SIGHTS_CLOSE_UP[sight])
    if sight == "fans":
        return _close_up("fans")
    return bay.bay(f"Where to look for a {sight}", sight, fans)


def _in_the_bay(system: System, step: Entry, observation: Observation) -> Picture | None:
    if type(observation) in _IN_THE_BAY:
        return bay.bay("Where to look", _IN_THE_BAY[type(observation)], len(system.fans))
    if not observation.at:
        return None
    name = observation.at[0]
    if name in system.fans:
        return _of_the_fans(system, step)
    found = _part_in_the_bay(system, name)
    return found or (_close_up("wiggle") if isinstance(observation, inspection.Tap) else None)


def _of_the_fans(system: System, step: Entry) -> Picture | None:
    if step.setup.jumper:
        return None
    watched = [place for place, fan in enumerate(system.fans) if fan in step.parts_named]
    return bay.bay("Where to look", CauseKind.MOTOR, len(system.fans), watched)


def _part_in_the_bay(system: System, name: str) -> Picture | None:
    """The name may be that of a kind of part. Of a fan, it is the plug that is hard to find."""
    fans = len(system.fans)
    if name not in system.parts:
        return bay.bay("Where to look", name, fans)
    shows = f"Where to find {the(system.label(name))}"
    if name in system.fans:
        return bay.bay(f"{shows}'s plug", bay.FAN_PLUG, fans, [system.fans.index(name)])
    return bay.bay(shows, cause_kind(system, system.parts[name]), fans)


@cache
def _close_up(name: str) -> Picture:
    drawn = Path(__file__).with_name("close-ups").joinpath(f"{name}.svg").read_text(encoding="utf-8")
    parts = re.fullmatch(r'<svg [^>]*viewBox="0 0 360 (\d+)">\s*<title>(.*)</title>([\s\S]*)</svg>\s*', drawn)
    assert parts
    return picture(int(parts[1]), parts[2], parts[3])
