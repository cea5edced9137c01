"""`fanwright` on mock pins: python fake_pi.py FILE ARGUMENT... keeps GPIO17's level in FILE. The ignition is on."""

import sys
from pathlib import Path

import gpiozero
from gpiozero.pins.mock import MockFactory, MockPin

from fanwright.cli import program

LEVEL = Path(sys.argv.pop(1))


class WiredPin(MockPin):
    def _get_state(self):
        return super()._get_state() and self.info.name != "GPIO27"

    def _change_state(self, value):
        if self.info.name == "GPIO17":
            LEVEL.write_text(f"{value:d}")
        return super()._change_state(value)


gpiozero.Device.pin_factory = MockFactory(pin_class=WiredPin)
program()
