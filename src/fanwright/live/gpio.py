"""A Raspberry Pi's pins, through gpiozero."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from types import ModuleType
from typing import Any

from fanwright.errors import FanwrightError
from fanwright.live.obd import library
from fanwright.system.board import IGNITION, digital_pin
from fanwright.system.model import System

KERNEL_MODULES = Path("/sys/module")
# What dtparam=strict_gpiod sets: since raspberrypi/linux pull 6150, and from pull 6117 until then.
_KERNEL_SETTINGS = {"persist_gpio_outputs": "N", "strict_gpiod": "Y"}
# gpiozero lets go of a pin when its object is collected. The outputs are kept here, so that they stay in the safe
# state for as long as the process lives.
_held: list[Any] = []


class Gpio:
    def __init__(self, system: System) -> None:
        board = system.board
        if not board or board.model != "pi" or IGNITION not in board.inputs:
            raise FanwrightError(
                'GPIO needs a [board] with model = "pi" and an ignition pin under its inputs: over OBD, key-off looks '
                "like a lost adapter, and the fail-safe would drain the battery"
            )
        board.check_pins(system.rules)
        self._pins = board.outputs
        self._outputs = {}
        # Each output starts low, as it was while released, so that no relay moves before the first decision.
        with _opening_pins() as gpiozero:
            for name, pin in board.outputs.items():
                if system.rules.outputs[name].pwm:
                    self._outputs[name] = gpiozero.PWMOutputDevice(pin.name, frequency=board.pwm_hertz)
                else:
                    self._outputs[name] = gpiozero.OutputDevice(pin.name)
            self._inputs = {
                name: gpiozero.InputDevice(pin.name, pull_up=not pin.active_high) for name, pin in board.inputs.items()
            }
        _held.extend([*self._outputs.values(), *self._inputs.values()])

    def switches(self) -> dict[str, float]:
        return {name: float(device.value) for name, device in self._inputs.items()}

    def drive(self, drives: Mapping[str, int]) -> None:
        for name, percent in drives.items():
            high = percent if self._pins[name].active_high else 100 - percent
            # The lgpio back end rounds down to a whole percent, and 0.29 * 100 is a shade under 29.
            self._outputs[name].value = high / 100 + (1e-9 if 0 < high < 100 else 0)


def release_outputs(written: Iterable[str]) -> list[str]:
    """Take each output low and then let it go, whatever a process that was killed left on it."""
    pins = [digital_pin(name, "pi") for name in written]
    with _opening_pins() as gpiozero:
        for pin in pins:
            gpiozero.OutputDevice(pin).close()
    return pins


def outputs_persist() -> bool:
    """Whether a killed process's outputs would stay driven. They do on a Pi's kernels, unless one says otherwise."""
    for name, releasing in _KERNEL_SETTINGS.items():
        for setting in KERNEL_MODULES.glob(f"pinctrl_*/parameters/{name}"):
            with suppress(OSError):
                if setting.read_text().strip() == releasing:
                    return False
    return True


@contextmanager
def _opening_pins() -> Iterator[ModuleType]:
    gpiozero = library("gpiozero", "gpio")
    while _held:
        _held.pop().close()
    try:
        # It warns of each pin library that it tries in vain, which would wait on a paused terminal.
        with warnings.catch_warnings(action="ignore"):
            yield gpiozero
    except gpiozero.BadPinFactory:
        raise FanwrightError("the GPIO pins cannot be opened: this is no Pi, or lgpio is not installed") from None
    except Exception as error:  # each pin library has errors of its own
        raise FanwrightError(f"the GPIO pins cannot be opened: {error}") from None
