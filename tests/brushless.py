"""A kind that the package has never heard of, which shares nothing with its motors but their role."""

from functools import cached_property

import numpy as np

from fanwright.parts import pulse
from fanwright.parts.kind import BATTERY, BODY, GROUND, Branch, Mode, Role
from fanwright.parts.roles import Fan
from fanwright.parts.values import LOGIC_VOLTS, Knob, State, Typical
from fanwright.units import CURRENT, ROTATION


class Brushless(Fan):
    name = "test-brushless"
    current = Typical(CURRENT, 20, "current at full speed", 1.2)
    speed = Typical(ROTATION, 3000, "full speed")
    alive = Knob(1)
    wedged = Knob(0)
    asked = State()
    modes = {"asleep": Mode("alive", 0, "it never wakes"), "wedged": Mode("wedged", 1, "its blade is wedged")}  # noqa: RUF012
    terminals = ("power", "command", "earth")
    upper = ("power",)
    logic = ("command",)
    electronic = True
    symbol = "box"

    @cached_property
    def branches(self):
        share = self.asked * self.alive * (1 - self.wedged)
        siemens = self.current * share**3 / 13.5 + 1e-3

        def rpm(volts):
            return self.speed * share * (volts >= 8)

        return [
            Branch("power", "earth", siemens, Role.WINDING, self.current, speed=rpm),
            Branch("command", "earth", 1 / pulse.PULL_UP, emf=LOGIC_VOLTS),
        ]

    def sense(self, volts):
        low = np.clip(pulse.low_share(volts("command", BODY), volts("earth", BODY)), 0, 1)
        return {"asked": np.interp(low, (0.1, 0.2, 0.9), (0, 0.3, 1)) * (volts("power", "earth") >= 8)}

    def turns_by_hand(self):
        return self.wedged == 0

    def bench_hookups(self):
        return [{"earth": GROUND, "command": GROUND, "power": BATTERY}]


HOST = """
[parts]
fuse = { kind = "fuse", rating = "40 A" }
fan = { kind = "test-brushless" }

[wires]
feed = ["battery.+", "fuse.1"]
supply = ["fuse.2", "fan.power"]
earth = ["fan.earth", "ground"]
line = ["fan.command", "pcm.fan"]

[outputs]
fan = { pwm = true }

[[stages]]
name = "variable"
duty = "25 % to 90 %"
when = [{ coolant = "from 90 °C", full_at = "102 °C", until = "below 86 °C" }]
"""
