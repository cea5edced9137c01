"""Meters, lamps and jumpers. They join the circuit as parts, so they load it as real ones do."""

from collections.abc import Mapping

from fanwright.parts.kind import Branch, Kind, Role, Values


class Voltmeter(Kind):
    name = "meter"
    ohms = 10e6

    def branches(self, f: Values) -> list[Branch]:
        return [Branch("1", "2", 1 / self.ohms)]


class TestLight(Voltmeter):
    name = "test light"
    ohms = 56.0  # 0.25 A at 14 V
    glows_at = 4.0


class Ohmmeter(Kind):
    """A small source behind a resistor. It stays under a diode's drop and a motor's starting voltage."""

    name = "ohmmeter"
    volts, ohms = 0.4, 1000.0

    def branches(self, f: Values) -> list[Branch]:
        return [Branch("1", "2", 1 / self.ohms, emf=self.volts)]


class Jumper(Kind):
    name = "jumper"
    knobs: Mapping[str, float] = {"blown": 0}
    fused_at = 30.0

    def branches(self, f: Values) -> list[Branch]:
        return [Branch("1", "2", (1 - f.blown) / 0.01, Role.FUSE, self.fused_at)]
