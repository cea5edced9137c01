"""What each fan is doing in a solved circuit."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from fanwright.arrays import Flag, Number
from fanwright.circuit.solution import Solution
from fanwright.circuit.variants import Variants
from fanwright.parts import roles
from fanwright.parts.motor import RATED_VOLTS
from fanwright.system.model import System
from fanwright.system.outside_faults import plugged_parts

STANDING = 0.04  # of full speed; a fan that is slower counts as stopped
NOTICEABLE = 0.1  # of its proper speed: a change that a driver may notice
_RATED_SPEED_AT = RATED_VOLTS + 0.3  # at the battery, since sound wiring loses a little


class Fan(NamedTuple):
    """Volts across the motor (averaged), amps through it, and its speed, which is negative if it runs backwards."""

    volts: float
    amps: float
    rpm: float


def _running(circuit: Solution, fan: str) -> roles.Running:
    return circuit.part(fan, roles.Fan).running(circuit.across(fan))


def speed_share(system: System, circuit: Solution, fan: str) -> Number:
    """Speed either way, as a share of the fan's rated speed."""
    return np.abs(_running(circuit, fan).rpm) / system.parts[fan].figures["speed"].value


def heard_speed(system: System, circuit: Solution, fan: str) -> Number:
    """The same by ear: full speed is what the fan does on the whole supply, with the engine running or not."""
    return speed_share(system, circuit, fan) * _RATED_SPEED_AT / circuit.around.battery


def is_slower(speed: Number, proper: Number) -> Flag:
    return (speed < (1 - NOTICEABLE) * proper) & (proper > STANDING)


def is_faster(speed: Number, proper: Number) -> Flag:
    return (speed > (1 + NOTICEABLE) * proper) & (speed > STANDING)


def fans_of(system: System, circuit: Solution) -> dict[str, Fan]:
    """The fans of a single car, to the digits that mean something."""
    fans = {}
    for name in system.fans:
        volts, amps, rpm = map(float, _running(circuit, name))
        fans[name] = Fan(round(volts, 3) + 0.0, round(amps, 3) + 0.0, round(rpm))
    return fans


def rpms(system: System, circuit: Solution) -> list[Number]:
    return [_running(circuit, fan).rpm for fan in system.fans]


def airflow(system: System, rpms: Iterable[Number]) -> Number:
    """Air through the radiator, as a share of what all fans move at their rated speeds."""
    air: Number = 0.0
    for fan, rpm in zip(system.fans, rpms, strict=True):
        air = air + rpm / system.parts[fan].figures["speed"].value / len(system.fans)
    return np.maximum(air, 0.0)


def as_the_blades_bite(system: System, cars: Variants, rpms: Iterable[Number]) -> list[Number]:
    """The speeds at which sound blades would move as much air as these cars' do."""
    return [rpm * blade_share(system, cars, fan) for fan, rpm in zip(system.fans, rpms, strict=True)]


def blade_share(system: System, cars: Variants, fan: str) -> Number:
    return cars.fitting(fan).air if fan in plugged_parts(system) else 1.0


def air_from(system: System, fans: Mapping[str, Fan], cars: Variants | None = None) -> float:
    """The airflow in a single car."""
    speeds: list[Number] = [fan.rpm for fan in fans.values()]
    return float(airflow(system, as_the_blades_bite(system, cars, speeds) if cars else speeds))
