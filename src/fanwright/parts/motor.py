"""Fan motors: permanent-magnet machines whose back-EMF works against a square-law load."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from fanwright.parts.kind import SHORT, Branch, Kind, Mode, Number, Role, Span, Typical, Values
from fanwright.units import CURRENT, ROTATION, SHARE

RATED_VOLTS = 13.5
STALL_RATIO = 4.0
_START_VOLTS = 1.5  # brush drop and friction hold the rotor still below this
_FRICTION = 0.12  # of the running current


class Motor(Kind):
    """A fan on a one-speed motor."""

    name = "motor"
    figures: ClassVar[Mapping[str, Typical]] = {
        "current": Typical(CURRENT, 14, f"running current at {RATED_VOLTS} V", 1.25),
        "speed": Typical(ROTATION, 2400, f"speed at {RATED_VOLTS} V"),
    }
    knobs: Mapping[str, float] = {"whole": 1, "shunt": 0, "free": 1, "vigour": 1}
    modes: Mapping[str, Mode] = {
        "open": Mode("whole", 0, "its motor is open"),
        "short": Mode("shunt", 1 / SHORT, "its motor is shorted"),
        "seized": Mode("free", 0, "it is seized"),
        "worn": Mode("vigour", Span(0.4, 0.8), "its motor is worn and turns slowly"),
    }
    terminals: tuple[str, ...] = ("+", "-")
    upper: tuple[str, ...] = ("+",)
    symbol = "motor"
    failure_rate = "motor"

    def branches(self, f: Values) -> list[Branch]:
        return [_Winding(f, f.current, f.speed).branch("+")]


class TwoSpeedMotor(Motor):
    """A fan on a motor with a low and a high winding. Only one may be fed at a time."""

    name = "two-speed-motor"
    figures: ClassVar[Mapping[str, Typical]] = {
        **Motor.figures,
        "low_speed": Typical(SHARE, 55, "speed on the low winding, as a share of full speed"),
    }
    terminals = ("low", "high", "-")
    upper = ("low", "high")
    optional = ("low",)

    def branches(self, f: Values) -> list[Branch]:
        share = f.low_speed / 100
        low = _Winding(f, f.current * share, f.speed * share)
        return [low.branch("low"), _Winding(f, f.current, f.speed).branch("high")]


class _Winding:
    """With x the share of rated speed: amps = friction + load·x², and volts = start + drop·x² + emf·x."""

    def __init__(self, f: Values, current: Number, rpm: Number) -> None:
        span = RATED_VOLTS - _START_VOLTS
        self.drop = span * (1 - _FRICTION) / (STALL_RATIO - _FRICTION)
        self.emf = (span - self.drop) * (f.free + 1e-4)  # a trace of it keeps the root below finite
        self.friction = _FRICTION * current * f.whole
        self.load = (1 - _FRICTION) * current * f.whole * f.vigour**2
        self.shunt = f.shunt
        self.rpm = rpm * f.whole * f.free * f.vigour * (f.shunt == 0)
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
        held = np.maximum(size, _START_VOLTS)
        chord = (self.friction + self.load * x * x) / held
        # The true slope is flat where the rotor breaks free; Newton's method needs a floor under it.
        slope = np.where(size > _START_VOLTS, np.maximum(2 * self.load * x / root, 0.1 * chord), chord)
        return (chord + self.shunt) * volts, slope + self.shunt

    def speed(self, volts: Number) -> Number:
        return np.sign(volts) * self._turning(np.abs(volts))[0] * self.rpm
