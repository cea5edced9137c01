"""Electronic switches: PWM fan modules, solid state relays and the transistor between a pin and a coil."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from fanwright.parts import pulse
from fanwright.parts.kind import BODY, LOGIC_VOLTS, Across, Branch, Kind, Mode, Number, Role, Typical, Values
from fanwright.units import CURRENT, RESISTANCE, SHARE

_ON_OHMS = 0.001
_ELECTRONICS_OHMS = 1500
_WAKES_AT = 6.0
_MODES = {
    "dead": Mode("jammed", -1, "it is dead"),
    "stuck-on": Mode("jammed", 1, "it is stuck on"),
}


def _one_way(volts: Number) -> tuple[Number, Number]:
    """A module can only drive its motor. One that is fed harder from elsewhere is left alone."""
    siemens = np.where(volts < -1e-12, 1e-11, 1 / _ON_OHMS)
    return siemens * volts, siemens


class Module(Kind):
    """A PWM module that switches the motor's ground. It pulls its command line up to 5 V and times the pulses."""

    name = "module"
    figures: ClassVar[Mapping[str, Typical]] = {
        "rating": Typical(CURRENT, 40, "largest steady current"),
        "leak": Typical(RESISTANCE, 1.7e6, "resistance when switched off", 17),
        "valid_from": Typical(SHARE, 3, "smallest duty that it obeys"),
        "valid_to": Typical(SHARE, 100, "largest duty that it obeys"),
    }
    choices: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "runs_while": ("grounded", "released"),
        "when_invalid": ("off", "full"),
    }
    knobs: Mapping[str, float] = {"jammed": 0}
    modes: Mapping[str, Mode] = _MODES
    states = ("awake", "duty")
    remembered = ("awake",)
    terminals = ("supply", "command", "motor", "ground")
    upper: tuple[str, ...] = ("supply", "motor")
    inner = ("tap",)
    logic = ("command",)
    symbol = "module"
    failure_rate = "module"
    # The switched terminal, where it is joined during a pulse, and where the motor's current goes between pulses.
    chopper = ("motor", "ground", "supply")
    flow = ("motor", "tap")

    def branches(self, f: Values) -> list[Branch]:
        """Averaged over a pulse the switch is a transformer of ratio `duty`: three conductances, one negative."""
        switched, on, freewheel = self.chopper
        conducting = (f.duty > 0) / _ON_OHMS
        return [
            Branch(*self.flow, 1 / _ON_OHMS, Role.CONTACT, f.rating, curve=_one_way),
            Branch(on, switched, 1 / f.leak),
            Branch(on, "tap", conducting * f.duty),
            Branch(freewheel, "tap", conducting * (1 - f.duty)),
            Branch(on, freewheel, -conducting * f.duty * (1 - f.duty)),
            Branch("supply", "ground", 1 / _ELECTRONICS_OHMS),
            Branch("command", "ground", f.awake / pulse.PULL_UP, emf=LOGIC_VOLTS),
        ]

    def sense(self, f: Values, volts: Across) -> dict[str, Number]:
        low = pulse.low_share(volts("command", BODY), volts("ground", BODY))
        obeyed = f.awake * self._obeyed(f, low if self.chosen["runs_while"] == "grounded" else 1 - low)
        awake = np.maximum(f.awake, volts("supply", "ground") > _WAKES_AT) * 1.0
        return {"awake": awake, "duty": np.minimum(np.maximum(obeyed + f.jammed, 0), 1)}

    def _obeyed(self, f: Values, asked: Number) -> Number:
        asked = np.where(asked > 0.995, 1.0, asked)
        valid = (asked * 100 > f.valid_from - 0.5) * (asked * 100 < f.valid_to + 0.5)
        return np.where(valid, asked, float(self.chosen["when_invalid"] == "full"))


class SolidStateRelay(Module):
    """A PWM module that switches the motor's supply. It does not click, and has no coil to test."""

    name = "solid-state-relay"
    terminals = ("supply", "command", "output", "ground")
    chopper = ("output", "supply", BODY)
    upper = ("supply",)
    flow = ("tap", "output")
    switched = ("supply", "output")


class Driver(Kind):
    """A transistor with flyback protection, which lets a logic pin ground a coil or a command line."""

    name = "driver"
    figures: ClassVar[Mapping[str, Typical]] = {"rating": Typical(CURRENT, 0.5, "largest steady current")}
    knobs: Mapping[str, float] = {"jammed": 0}
    modes: Mapping[str, Mode] = _MODES
    states = ("share",)
    terminals = ("input", "output", "ground")
    upper = ("output",)
    logic = ("input",)
    symbol = "module"

    def branches(self, f: Values) -> list[Branch]:
        return [Branch("input", "ground", 1 / 100e3), pulse.transistor("output", "ground", f.share, 0.5, f.rating)]

    def sense(self, f: Values, volts: Across) -> dict[str, Number]:
        high = volts("input", BODY) / f.logic_volts
        high = np.where(high > 0.995, 1.0, high * (high > 0.005))
        return {"share": np.minimum(np.maximum(high + f.jammed, 0), 1)}
