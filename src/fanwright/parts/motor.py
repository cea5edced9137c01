"""Fan motors: permanent-magnet machines whose back-EMF works against a square-law load."""

from collections.abc import Mapping
from functools import cached_property
from typing import Self

import numpy as np

from fanwright.arrays import Flag, Number
from fanwright.parts.kind import SHORT, Branch, Mode, Role, Span
from fanwright.parts.roles import Fan
from fanwright.parts.values import Knob, Typical
from fanwright.units import CURRENT, ROTATION, SHARE

RATED_VOLTS = 13.5
STALL_RATIO = 4.0
_START_VOLTS = 1.5  # brush drop and friction hold the rotor still below this
_FRICTION = 0.12  # of the running current


class Motor(Fan):
    """A fan on a one-speed motor."""

    name = "motor"
    current = Typical(CURRENT, 14, f"running current at {RATED_VOLTS} V", 1.25)
    speed = Typical(ROTATION, 2400, f"speed at {RATED_VOLTS} V")
    whole = Knob(1)
    shunt = Knob(0)
    free = Knob(1)
    strength = Knob(1)
    modes: Mapping[str, Mode] = {
        "open": Mode("whole", 0, "its motor is open", rate=3),
        "short": Mode("shunt", 1 / SHORT, "its motor is shorted", rate=0.7),
        "seized": Mode("free", 0, "it is seized", rate=1),
        "worn": Mode("strength", Span(0.4, 0.8), "its motor is worn and turns slowly", rate=1.5),
    }
    terminals: tuple[str, ...] = ("+", "-")
    upper: tuple[str, ...] = ("+",)

    @cached_property
    def branches(self) -> list[Branch]:
        return [_Winding(self, self.current, self.speed).branch("+")]

    def turns_by_hand(self) -> Flag:
        return self.free > 0

    def starting(self) -> Self:
        return self.holding(free=0.0)


class TwoSpeedMotor(Motor):
    """A fan on a motor with a low and a high winding. Only one may be fed at a time."""

    name = "two-speed-motor"
    low_speed = Typical(SHARE, 55, "speed on the low winding, as a share of full speed")
    terminals = ("low", "high", "-")
    upper = ("low", "high")
    optional = ("low",)

    @cached_property
    def branches(self) -> list[Branch]:
        share = self.low_speed / 100
        low = _Winding(self, self.current * share, self.speed * share)
        high = _Winding(self, self.current, self.speed)
        return [low.branch("low"), high.branch("high")]


class _Winding:
    """With x the share of rated speed: amps = friction + load·x², and volts = start + drop·x² + emf·x."""

    def __init__(self, motor: Motor, current: Number, rpm: Number) -> None:
        span = RATED_VOLTS - _START_VOLTS
        self.drop = span * (1 - _FRICTION) / (STALL_RATIO - _FRICTION)
        self.emf = (span - self.drop) * (motor.free + 1e-4)  # a trace of it keeps the root below finite
        self.friction = _FRICTION * current * motor.whole
        self.load = (1 - _FRICTION) * current * motor.whole * motor.strength**2
        self.shunt = motor.shunt
        self.rpm = rpm * motor.whole * motor.free * motor.strength * (motor.shunt == 0)
        self.current = current

    def branch(self, feed: str) -> Branch:
        at_rest = self.friction / _START_VOLTS + self.shunt
        return Branch(feed, "-", at_rest, Role.WINDING, self.current, curve=self.curve, speed=self.speed)

    def _turning(self, size: Number) -> tuple[Number, Number]:
        over = np.maximum(size - _START_VOLTS, 0)
        root = np.sqrt(self.emf**2 + 4 * self.drop * over)
        return 2 * over / (self.emf + root), root

    def curve(self, volts: Number) -> tuple[Number, Number]:
        size = np.abs(volts)
        x, root = self._turning(size)
        chord = (self.friction + self.load * x * x) / np.maximum(size, _START_VOLTS)
        # The true slope is flat where the rotor breaks free; Newton's method needs a floor under it.
        tangent = np.maximum(2 * self.load * x / root, 0.1 * chord)
        slope = np.where(size > _START_VOLTS, tangent, chord)
        return (chord + self.shunt) * volts, slope + self.shunt

    def speed(self, volts: Number) -> Number:
        x, _ = self._turning(np.abs(volts))
        return np.sign(volts) * x * self.rpm
