"""Meters, lamps and jumpers. They join the circuit as parts, so they load it as real ones do."""

from functools import cached_property

from fanwright.parts.kind import Branch, Kind, Role
from fanwright.parts.roles import Protector


class Voltmeter(Kind):
    name = "meter"
    ohms = 10e6

    @cached_property
    def branches(self) -> list[Branch]:
        return [Branch("1", "2", 1 / self.ohms)]


class TestLight(Voltmeter):
    name = "test light"
    ohms = 56.0  # 0.25 A at 14 V
    glows_at = 4.0


class Ohmmeter(Kind):
    """A small source behind a resistor. It stays under a diode's drop and a motor's starting voltage."""

    name = "ohmmeter"
    volts, ohms = 0.4, 1000.0

    @cached_property
    def branches(self) -> list[Branch]:
        return [Branch("1", "2", 1 / self.ohms, emf=self.volts)]


class Jumper(Protector):
    name = "jumper"
    fused_at = 30.0

    @cached_property
    def branches(self) -> list[Branch]:
        return [Branch("1", "2", (1 - self.blown) / 0.01, Role.FUSE, self.fused_at)]
