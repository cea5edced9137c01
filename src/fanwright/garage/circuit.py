"""The circuit for a plan, with no sizes yet.

Each fan has its own fuse and relay. The relays' coils are fed from the ignition, and whatever asks for a fan grounds
a coil's line. So nothing runs with the key off, and an override works whatever else has failed.
"""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from fanwright import units
from fanwright.circuit.network import part_of
from fanwright.garage.questions import UNKNOWN_AMPS, Plan, grounds_the_thin_wire
from fanwright.garage.runs import BESIDE_M, TO_THE_BODY_M
from fanwright.parts.kind import BATTERY, GROUND, IGNITION
from fanwright.parts.stock import SHORT_LEAD_M
from fanwright.system.wire import Run

_ON_THE_BOARD_M = 0.1
_TRINARY_PSI = {"closes": "above 254 psi", "opens": "below 200 psi"}
_FAN_WITH_ELECTRONICS = {"wakes": "always", "table": [["10 %", "25 %"], ["90 %", "100 %"]]}


@dataclass
class Line:
    """A wire that is grounded to ask for a fan."""

    name: str
    near: list[str] = field(default_factory=list)  # its terminals among the relays
    far: dict[str, float] = field(default_factory=dict)  # and those elsewhere, with how far away


class Circuit:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.parts: dict[str, dict[str, Any]] = {}
        self.comments: dict[str, str] = {}
        self.runs: list[Run] = []
        self.outputs: dict[str, dict[str, Any]] = {}  # of the computer or the board, with what [outputs] says of each
        self._coils: list[str] = []
        self._first = Line("low_line" if plan.is_staged else "fan_line")
        self._top = Line("high_line") if plan.is_staged else self._first
        self._command = Line("command_line")
        {"two-speed": self._two_speed_fan, "electronic": self._fan_with_electronics}.get(plan.fans, self._plain_fans)()
        self._control()
        self._sensor()
        self._air_conditioning()
        self._override()
        self._steering()
        self._lamp()
        self._feed_the_coils()
        for line in (self._first, *[self._top] * plan.is_staged, self._command):
            self._lay(line)

    @property
    def has_a_board(self) -> bool:
        return self.plan.control in ("nano", "uno", "pi")

    def _add(self, name: str, kind: str, comment: str = "", **keys: Any) -> None:
        self.parts[name] = {"kind": kind, **keys}
        self.comments[name] = comment

    def _add_relay(self, name: str, line: Line | None, comment: str = "", **keys: Any) -> None:
        self._add(name, "relay", comment, **keys)
        self._coils.append(f"{name}.86")
        if line:
            line.near.append(f"{name}.85")

    def _run(self, name: str, start: str, end: str, length_m: float = BESIDE_M) -> None:
        taken = sum(run.name.rstrip("0123456789").removesuffix("_") == name for run in self.runs)
        self.runs.append(Run(f"{name}_{taken + 1}" if taken else name, start, end, length_m=length_m))

    def _ground(self, point: str, length_m: float = TO_THE_BODY_M) -> None:
        self._run(f"{part_of(point)}_ground", point, GROUND, length_m)

    def _fused_fan(self, name: str, kind: str, amps: float | None, feeds: str, length_m: float, **keys: Any) -> None:
        """With the run from its fuse to the point that it `feeds`."""
        current = f"{amps:g} A" if amps else {"value": f"{UNKNOWN_AMPS:g} A", "assumed": "not known: measure it"}
        self._add(f"{name}_fuse", "fuse")
        self._add(name, kind, current=current, **keys)
        self._run(f"{name}_battery", BATTERY, f"{name}_fuse.1", SHORT_LEAD_M)
        self._run(f"{name}_fused", f"{name}_fuse.2", feeds, length_m)

    def _plain_fans(self) -> None:
        names = ("fan1", "fan2") if self.plan.fans == "two" else ("fan",)
        for fan, amps, line in zip(names, self.plan.amps, (self._first, self._top), strict=False):
            self._fused_fan(fan, "motor", amps, f"{fan}_relay.30", BESIDE_M)
            self._add_relay(f"{fan}_relay", line)
            self._run(f"{fan}_feed", f"{fan}_relay.87", f"{fan}.+", self.plan.to_fans_m)
            self._ground(f"{fan}.-")

    def _two_speed_fan(self) -> None:
        self._fused_fan("fan", "two-speed-motor", self.plan.amps[0], "fan_relay.30", BESIDE_M)
        self._add_relay("fan_relay", self._first)
        self._add_relay("speed_relay", self._top, "It feeds one speed or the other, never both.", form="changeover")
        self._run("fan_switched", "fan_relay.87", "speed_relay.30")
        self._run("low_feed", "speed_relay.87a", "fan.low", self.plan.to_fans_m)
        self._run("high_feed", "speed_relay.87", "fan.high", self.plan.to_fans_m)
        self._ground("fan.-")

    def _fan_with_electronics(self) -> None:
        plan = self.plan
        self._fused_fan("fan", "electronic-fan", plan.amps[0], "fan.+", plan.to_fans_m, **_FAN_WITH_ELECTRONICS)
        self.comments["fan"] = "Take its table of duty and speed from its data sheet. This one is an example."
        self._ground("fan.-")
        self._command.far["fan.command"] = plan.to_fans_m
        if grounds_the_thin_wire(plan.control, plan.override, plan.ac):
            comment = "It grounds the fan's thin wire, and only with the key on."
            self._add_relay("full_relay", self._first, comment, label="Full speed relay")
            self._command.near.append("full_relay.30")
            self._ground("full_relay.87")

    def _control(self) -> None:
        if self.plan.control == "thermoswitch":
            self._thermoswitch()
        elif self.plan.fans == "electronic":
            self._command.far[self._output("fan", pwm=True)] = self.plan.to_control_m
            if self.has_a_board:
                self._held_open(self._output("alive", follows="key"), "backup", self._first)
        else:
            lines = {"low": self._first, "high": self._top} if self.plan.is_staged else {"fan": self._first}
            for name, line in lines.items():
                if self.has_a_board:
                    self._held_open(self._output(name), name, line)
                else:
                    line.far[self._output(name)] = self.plan.to_control_m

    def _output(self, name: str, **keys: Any) -> str:
        """The point that it grounds."""
        self.outputs[name] = keys
        if not self.has_a_board:
            return f"pcm.{name}"
        self._add(f"{name}_driver", "driver", label=f"{name.capitalize()} transistor")
        self._run(f"{name}_signal", f"pcm.{name}", f"{name}_driver.input", _ON_THE_BOARD_M)
        self._ground(f"{name}_driver.ground", BESIDE_M)
        return f"{name}_driver.output"

    def _held_open(self, output: str, name: str, line: Line) -> None:
        relay = f"{name}_pilot"
        comment = "The board holds it open. If the board resets or dies, it lets go and asks for the fan."
        self._add_relay(relay, None, comment, form="changeover", label=f"{name.capitalize()} pilot relay")
        self._run(f"{name}_hold", f"{relay}.85", output, self.plan.to_control_m)
        self._ground(f"{relay}.87a")
        line.near.append(f"{relay}.30")

    def _thermoswitch(self) -> None:
        low, high = switch_points(self.plan)
        keys = {"closes": low[0], "opens": low[1]}
        self._first.far["thermoswitch.2"] = self.plan.to_control_m
        if self.plan.is_staged:
            keys |= {"high_closes": high[0], "high_opens": high[1]}
            self._top.far["thermoswitch.3"] = self.plan.to_control_m
        kind = "two-stage-thermoswitch" if self.plan.is_staged else "thermoswitch"
        self._add("thermoswitch", kind, "Put in the temperatures of the one that you buy.", **keys)
        self._ground("thermoswitch.1")

    def _sensor(self) -> None:
        if self.plan.control in ("nano", "uno"):
            comment = "One of its own: if it shared the engine computer's, both would read wrong."
            self._add("coolant_sensor", "coolant-sensor", comment, curve="gm")
            self._run("sensor_signal", "coolant_sensor.signal", "pcm.coolant", self.plan.to_control_m)
            self._run("sensor_return", "coolant_sensor.return", "pcm.sensor_ground", self.plan.to_control_m)

    def _air_conditioning(self) -> None:
        """A computer or a board takes the request as an input, which is no part of this circuit."""
        if self.plan.ac == "trinary":
            comment = (
                "Its other two wires, 3 and 4, go in line with the compressor's clutch. The pressures are typical."
            )
            self._add("trinary", "trinary-switch", comment, label="Trinary switch", **_TRINARY_PSI)
            self._top.far["trinary.1"] = self.plan.to_fans_m
            self._ground("trinary.2")
        elif self.plan.ac == "request" and self.plan.control == "thermoswitch":
            comment = "The car's own circuit for the compressor's clutch, which is tapped. Put in its fuse's rating."
            self._add("ac_fuse", "fuse", comment, label="The car's A/C fuse", rating="10 A", existing=True)
            self._add("ac_switch", "ac-switch", label="The car's A/C clutch feed", existing=True)
            self._add("ac_relay", "relay", label="A/C fan relay")
            self._run("ac_feed", IGNITION, "ac_fuse.1")
            self._run("ac_fused", "ac_fuse.2", "ac_switch.1")
            self._run("ac_tap", "ac_switch.2", "ac_relay.86", self.plan.to_fans_m)
            self._ground("ac_relay.85")
            self._ground("ac_relay.87")
            self._first.near.append("ac_relay.30")

    def _override(self) -> None:
        if self.plan.override:
            self._add("override", "switch", label="Override switch")
            self._top.far["override.1"] = self.plan.to_dash_m
            self._ground("override.2")

    def _steering(self) -> None:
        if self.plan.is_staged and (self.plan.override or self.plan.ac == "trinary"):
            self._add("diode", "diode", "A switch that grounds the high line takes the low one with it.")
            self._first.near.append("diode.anode")
            self._top.near.append("diode.cathode")

    def _lamp(self) -> None:
        if not self.plan.lamp:
            return
        self._add("lamp", "lamp", label="Dash lamp")
        if self.plan.fans == "electronic":
            self._lamp_on_the_request()
            return
        relay = "fan1_relay" if self.plan.fans == "two" else "fan_relay"
        self._add("lamp_fuse", "fuse", "The fan's fuse is too large for the lamp's thin wire.")
        self._run("lamp_tap", f"{relay}.87", "lamp_fuse.1", SHORT_LEAD_M)
        self._run("lamp_feed", "lamp_fuse.2", "lamp.1", self.plan.to_dash_m)
        self._ground("lamp.2")

    def _lamp_on_the_request(self) -> None:
        """Such a fan has no wire that is live only while it runs."""
        self.comments["lamp"] = "It shows that the fan is asked for, and not that it turns."
        if self.plan.control == "thermoswitch":
            self._first.far["lamp.2"] = self.plan.to_dash_m
            return
        self._run("lamp_line", "lamp.2", self._output("lamp"), self.plan.to_dash_m)
        if "full_relay" in self.parts:
            self._add("lamp_diode", "diode", "It lights the lamp with the full speed relay too.")
            self._run("lamp_link", "lamp.2", "lamp_diode.anode", self.plan.to_dash_m)
            self._first.near.append("lamp_diode.cathode")

    def _feed_the_coils(self) -> None:
        has_lamp = self.plan.lamp and self.plan.fans == "electronic"
        if not (self._coils or has_lamp):
            return
        self._add("coil_fuse", "fuse", label="Ignition fuse")
        self._run("ignition_feed", IGNITION, "coil_fuse.1", SHORT_LEAD_M)
        for start, end in pairwise(["coil_fuse.2", *self._coils]):
            self._run("coil_feed", start, end, self.plan.to_dash_m if start == "coil_fuse.2" else BESIDE_M)
        if has_lamp:
            self._run("lamp_feed", "coil_fuse.2", "lamp.1", TO_THE_BODY_M)

    def _lay(self, line: Line) -> None:
        """From relay to relay, and each far end from the terminal that has fewest wires so far."""
        if not line.near and line.far:
            start, end = line.far
            self._run(line.name, start, end, sum(line.far.values()))
            return
        for start, end in pairwise(line.near):
            self._run(line.name, start, end)
        for end, length_m in line.far.items():
            start = min(line.near, key=lambda point: sum(point in run.ends for run in self.runs))
            self._run(line.name, start, end, length_m)


def switch_points(plan: Plan) -> tuple[tuple[str, str], tuple[str, str]]:
    """Where the first stage and the second start and stop: each stops above the thermostat's opening point."""

    def above_the_thermostat(fahrenheit: float) -> str:
        return units.TEMPERATURE.show(plan.thermostat + fahrenheit * units.FAHRENHEIT.scale, 0)

    low, high = ((f"above {above_the_thermostat(on)}", f"below {above_the_thermostat(on - 10)}") for on in (15, 25))
    return low, high
