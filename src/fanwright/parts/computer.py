"""The computer. Each pin is a small part with one nameless terminal, so that `pcm.fan1` is both part and point."""

from collections.abc import Mapping
from functools import cached_property
from typing import ClassVar

import numpy as np

from fanwright.arrays import Number
from fanwright.parts import pulse
from fanwright.parts.kind import BATTERY, GROUND, SHORT, Branch, CauseKind, Kind, Mode, Role
from fanwright.parts.values import LOGIC_VOLTS, Knob, Surrounding

_DRIVER_OHMS, _DRIVER_AMPS = 1.0, 1.0


class Software(Kind):
    """What the computer has that is in no circuit: its memory of codes, and its data link to a relay box."""

    name = "software"
    stored_code = Knob(0)
    no_bus = Knob(0)
    modes: Mapping[str, Mode] = {
        "stored-code": Mode("stored_code", 1, "an old trouble code is running the fans", rate=1),
        "no-bus": Mode("no_bus", 1, "the box hears nothing from the computer, which sets a U code", rate=0.05),
    }


class Pin(Kind):
    cause = CauseKind.COMPUTER
    terminals = upper = ("",)
    symbol = "pin"


class Output(Pin):
    """An output that grounds its line."""

    name = "ground"
    drive = Knob(0)
    whole = Knob(1)
    shunt = Knob(0)
    other_side = Knob(0)  # 1 in a car whose driver feeds the line, though its description has it grounded
    modes: Mapping[str, Mode] = {
        "driver-open": Mode("whole", 0, "its driver never switches on", rate=0.2),
        "driver-short": Mode("shunt", 1 / SHORT, "its driver is shorted on", rate=0.2),
    }
    ends = ("", GROUND)
    grounds: ClassVar[tuple[str, ...]] = ("",)

    @cached_property
    def branches(self) -> list[Branch]:
        share, as_described = self.drive * self.whole, 1 - self.other_side
        return [
            pulse.transistor(*self.ends, share * as_described, _DRIVER_OHMS, _DRIVER_AMPS),
            Branch(*self.ends, self.shunt * as_described),
            Branch(BATTERY, "", self.other_side * (share / _DRIVER_OHMS + self.shunt)),
        ]

    def swing(self, line: Number, battery: Number) -> Number:
        """The volts across the driver, which are few while it is on."""
        return line + self.other_side * (battery - 2 * line)


class SupplyOutput(Output):
    """A high-side output, which feeds its line from the battery."""

    name = "supply"
    ends = (BATTERY, "")
    feeds, grounds = ("",), ()

    def swing(self, line: Number, battery: Number) -> Number:
        return battery - line


class LogicOutput(Output):
    """A microcontroller's pin: high while on, low while off, and good for a few milliamps."""

    name = "pin"
    logic = ("",)
    logic_volts = Surrounding[float]()
    computer_on = Surrounding[Number]()

    @cached_property
    def branches(self) -> list[Branch]:
        high = np.maximum(self.drive * self.whole, self.shunt > 0)
        return [Branch("", GROUND, 1 / 25, Role.PIN, 0.02, emf=high * self.logic_volts * self.computer_on)]


class PulledUpInput(Pin):
    """An input that a thermistor or a switch pulls down from 5 V."""

    name = "input"
    logic = ("",)
    pull_up = Surrounding[float]()
    computer_on = Surrounding[Number]()

    @cached_property
    def branches(self) -> list[Branch]:
        return [Branch("", GROUND, 1 / self.pull_up, emf=LOGIC_VOLTS * self.computer_on)]


class BatteryInput(Pin):
    """An input that a switch feeds from the battery."""

    name = "12 V input"

    @cached_property
    def branches(self) -> list[Branch]:
        return [Branch("", GROUND, 1 / 4700)]


class VoltageInput(Pin):
    name = "voltage input"
    logic = ("",)

    @cached_property
    def branches(self) -> list[Branch]:
        return [Branch("", GROUND, 1 / 1e6)]


class Reference(Pin):
    name = "5 V reference"
    logic = ("",)
    computer_on = Surrounding[Number]()

    @cached_property
    def branches(self) -> list[Branch]:
        return [Branch("", GROUND, 1 / 1.0, emf=LOGIC_VOLTS * self.computer_on)]


class SensorGround(Pin):
    name = "sensor ground"
    logic = ("",)

    @cached_property
    def branches(self) -> list[Branch]:
        return [Branch("", GROUND, 1 / 0.05)]


OUTPUTS: dict[str, type[Output]] = {kind.name: kind for kind in (Output, SupplyOutput, LogicOutput)}
