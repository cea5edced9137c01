"""A fan with its electronics inside, brushless or not."""

from collections.abc import Mapping
from functools import cached_property
from typing import ClassVar, Self

from fanwright.arrays import Number
from fanwright.parts.commanded import Commanded
from fanwright.parts.kind import Branch, Mode, Role
from fanwright.parts.motor import RATED_VOLTS, Motor, Winding, volts_for_speed
from fanwright.units import ROTATION, Dimension


class ElectronicFan(Commanded, Motor):
    """Two thick wires that may always be live, a command line, and perhaps a wake wire."""

    name = "electronic-fan"
    choices: ClassVar[Mapping[str, tuple[str, ...]]] = {
        **Commanded.choices,
        "wakes": ("with-key", "always", "by-wire"),
    }
    modes: Mapping[str, Mode] = {
        "dead": Mode("jammed", -1, "its electronics are dead", rate=4, may_come_and_go=True),
        "stuck-on": Mode("jammed", 1, "its electronics are stuck on", rate=0.7),
        **{name: Motor.modes[name] for name in ("short", "seized", "worn")},
    }
    terminals = ("+", "-", "command")
    terminal_notes: ClassVar[Mapping[str, str]] = {"+": "thick feed", "-": "thick ground", "command": "thin command"}
    power = ("+", "-")
    symbol = "electronic-fan"

    @cached_property
    def branches(self) -> list[Branch]:
        """Its `duty` is a share of full speed. It gives its motor the volts for that, and none if that is seized."""
        motor = Winding(self, self.current, self.speed)
        ratio = volts_for_speed(self.duty) / RATED_VOLTS * (self.duty > 0) * self.free

        def curve(volts: Number) -> tuple[Number, Number]:
            amps, slope = motor.curve(ratio * volts)
            return ratio * amps, ratio * ratio * slope

        def speed(volts: Number) -> Number:
            return motor.speed(ratio * volts)

        at_rest = ratio * ratio * motor.at_rest
        return [Branch("+", "-", at_rest, Role.WINDING, self.current, curve=curve, speed=speed), *self.electronics()]

    def full_output(self) -> tuple[Dimension, float]:
        return ROTATION, float(self.speed)

    def starting(self) -> Self:
        """It starts softly."""
        return self

    def power_pins(self) -> list[tuple[str, str]]:
        return [self.power]

    def bench_hookups(self) -> list[Mapping[str, str]]:
        """Battery power alone does not run it, so that would condemn a good one."""
        return []
