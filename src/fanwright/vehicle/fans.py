"""What each fan is doing in a solved circuit."""

from typing import NamedTuple

import numpy as np

from fanwright.circuit.solution import Solution
from fanwright.parts.kind import Number, Role
from fanwright.system.model import System


class Fan(NamedTuple):
    """Volts across the motor (averaged), amps through it, and its speed, which is negative if it runs backwards."""

    volts: float
    amps: float
    rpm: float


def running(circuit: Solution, fan: str) -> tuple[Number, Number, Number]:
    """Volts, amps and rpm for each car. Of two windings, the one that drives harder sets volts and speed."""
    volts: Number = 0.0
    amps: Number = 0.0
    rpm: Number = 0.0
    for branch in circuit.branches(fan):
        if branch.role is Role.WINDING and branch.speed:
            across = circuit.across(fan, branch)
            speed = branch.speed(across)
            leads = abs(speed) + abs(across) > abs(rpm) + abs(volts)
            volts, rpm = np.where(leads, across, volts), np.where(leads, speed, rpm)
            amps = amps + circuit.amps(fan, branch)
    return volts, amps, rpm


def speed_share(system: System, circuit: Solution, fan: str) -> Number:
    """Speed as a share of the fan's rated speed."""
    return running(circuit, fan)[2] / system.parts[fan].figures["speed"].value


def fans_of(system: System, circuit: Solution) -> dict[str, Fan]:
    """The fans of a single car, to the digits that mean something."""
    found = {fan: [float(value) for value in running(circuit, fan)] for fan in system.fans}
    return {fan: Fan(round(v, 3) + 0.0, round(a, 3) + 0.0, round(rpm)) for fan, (v, a, rpm) in found.items()}


def airflow(system: System, fans: dict[str, Fan]) -> float:
    """Air through the radiator, as a share of what all fans move at their rated speeds."""
    return max(0.0, sum(fan.rpm / system.parts[name].figures["speed"].value for name, fan in fans.items()) / len(fans))
