"""The computer's pins. Each is a small part with one nameless terminal, so that `pcm.fan1` is both part and point."""

from collections.abc import Mapping

import numpy as np

from fanwright.parts import pulse
from fanwright.parts.kind import BATTERY, GROUND, LOGIC_VOLTS, SHORT, Branch, Kind, Mode, Number, Role, Values

_DRIVER_OHMS, _DRIVER_AMPS = 1.0, 1.0


class Pin(Kind):
    terminals = upper = ("",)
    symbol = "pin"
    failure_rate = "computer"


class Output(Pin):
    """An output that grounds its line."""

    name = "ground"
    knobs: Mapping[str, float] = {"drive": 0, "whole": 1, "shunt": 0}
    modes: Mapping[str, Mode] = {
        "driver-open": Mode("whole", 0, "its driver never switches on"),
        "driver-short": Mode("shunt", 1 / SHORT, "its driver is shorted on"),
    }
    ends = ("", GROUND)

    def branches(self, f: Values) -> list[Branch]:
        driver = pulse.transistor(*self.ends, f.drive * f.whole, _DRIVER_OHMS, _DRIVER_AMPS)
        return [driver, Branch(*self.ends, f.shunt)]

    def swing(self, line: Number, battery: Number) -> Number:
        """The volts across the driver, which are few while it is on."""
        return line


class SupplyOutput(Output):
    """A high-side output, which feeds its line from the battery."""

    name = "supply"
    ends = (BATTERY, "")

    def swing(self, line: Number, battery: Number) -> Number:
        return battery - line


class LogicOutput(Output):
    """A microcontroller's pin: high while on, low while off, and good for a few milliamps."""

    name = "pin"
    logic = ("",)

    def branches(self, f: Values) -> list[Branch]:
        level = np.maximum(f.drive * f.whole, f.shunt > 0) * f.logic_volts * f.computer_on
        return [Branch("", GROUND, 1 / 25, Role.PIN, 0.02, emf=level)]


class PulledUpInput(Pin):
    """An input that a thermistor or a switch pulls down from 5 V."""

    name = "input"
    logic = ("",)

    def branches(self, f: Values) -> list[Branch]:
        return [Branch("", GROUND, 1 / f.pull_up, emf=LOGIC_VOLTS * f.computer_on)]


class VoltageInput(Pin):
    name = "voltage input"
    logic = ("",)

    def branches(self, f: Values) -> list[Branch]:
        return [Branch("", GROUND, 1 / 1e6)]


class Reference(Pin):
    name = "5 V reference"
    logic = ("",)

    def branches(self, f: Values) -> list[Branch]:
        return [Branch("", GROUND, 1 / 1.0, emf=LOGIC_VOLTS * f.computer_on)]


class SensorGround(Pin):
    name = "sensor ground"
    logic = ("",)

    def branches(self, f: Values) -> list[Branch]:
        return [Branch("", GROUND, 1 / 0.05)]


OUTPUTS: dict[str, type[Output]] = {kind.name: kind for kind in (Output, SupplyOutput, LogicOutput)}
