"""A Raspberry Pi's pins, through gpiozero."""

from collections.abc import Mapping
from typing import Any

from fanwright.errors import FanwrightError
from fanwright.live.obd import library
from fanwright.system.board import Pin
from fanwright.system.model import System

# gpiozero lets go of a pin when its object is collected. The outputs are kept here, so that they stay in the safe
# state for as long as the process lives.
_held: list[Any] = []


class Gpio:
    def __init__(self, system: System) -> None:
        board = system.board
        if not board or board.model != "pi" or "ignition" not in board.inputs:
            raise FanwrightError(
                'GPIO needs a [board] with model = "pi" and an ignition pin under its inputs: over OBD, key-off looks '
                "like a lost adapter, and the fail-safe would drain the battery"
            )
        board.check_pins(system.rules)
        self._gpiozero = gpiozero = library("gpiozero", "gpio")
        while _held:
            _held.pop().close()
        try:
            pulsed = {name: board.pwm_hertz for name, output in system.rules.outputs.items() if output.pwm}
            self._outputs = {name: self._output(pin, pulsed.get(name)) for name, pin in board.outputs.items()}
            self._inputs = {
                name: gpiozero.InputDevice(pin.name, pull_up=not pin.active_high) for name, pin in board.inputs.items()
            }
        except (gpiozero.GPIOZeroError, OSError) as error:
            raise FanwrightError(f"the GPIO pins cannot be opened: {error}") from None
        _held.extend([*self._outputs.values(), *self._inputs.values()])

    def _output(self, pin: Pin, hertz: float | None) -> Any:
        """It starts low, as it was while released, so that no relay moves before the first decision."""
        settings = {"active_high": pin.active_high, "initial_value": not pin.active_high}
        if hertz:
            return self._gpiozero.PWMOutputDevice(pin.name, frequency=hertz, **settings)
        return self._gpiozero.OutputDevice(pin.name, **settings)

    def switches(self) -> dict[str, float]:
        return {name: float(device.value) for name, device in self._inputs.items()}

    def drive(self, drives: Mapping[str, int]) -> None:
        for name, percent in drives.items():
            self._outputs[name].value = percent / 100
