"""How a microcontroller or a Raspberry Pi is wired to the system."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from fanwright.errors import FanwrightError, one_of
from fanwright.parts.sensors import PRESSURE_LINE
from fanwright.parts.thermistor import Curve
from fanwright.system.figures import NOUNS
from fanwright.system.rules import Rules
from fanwright.text import listed

# D0 and D1 carry the serial line.
_UNO = (*(f"D{n}" for n in range(2, 14)), *(f"A{n}" for n in range(6)))
DIGITAL_PINS = {"uno": _UNO, "nano": _UNO, "pi": tuple(f"GPIO{n}" for n in range(2, 28))}
# On an Uno only timer 1, which works D9 and D10, can be set to any frequency.
PWM_PINS = {"uno": ("D9", "D10"), "nano": ("D9", "D10"), "pi": DIGITAL_PINS["pi"]}
PI_PULLED_UP = ("GPIO2", "GPIO3")  # by resistors on the board, for I²C
PI_MOST_HERTZ = 10_000  # lgpio's limit
IGNITION, CRANKING, RUNNING = "ignition", "cranking", "running"  # the inputs that tell the key's position
_OVER_OBD = ("coolant", "speed", "oil", "ambient", RUNNING)
ANALOG_PINS = {"uno": _UNO[-6:], "nano": (*_UNO[-6:], "A6", "A7"), "pi": ()}


@dataclass(frozen=True)
class Pin:
    name: str
    active_high: bool = True


@dataclass(frozen=True)
class Thermistor:
    pin: str
    pull_up: float
    curve: Curve | None = None


@dataclass(frozen=True)
class Transducer:
    pin: str
    line: tuple[tuple[float, float], ...] = PRESSURE_LINE  # two of (volts, kPa)


@dataclass(frozen=True)
class Board:
    model: str
    outputs: Mapping[str, Pin]
    inputs: Mapping[str, Pin]
    pwm_hertz: float = 100
    thermistor: Thermistor | None = None
    pressure_sensor: Transducer | None = None

    @property
    def logic_volts(self) -> float:
        return 3.3 if self.model == "pi" else 5.0

    def cranking_pin(self, rules: Rules) -> Pin | None:
        """A switch may be called "cranking" too, and then the pin is that switch's."""
        return None if CRANKING in rules.inputs else self.inputs.get(CRANKING)

    def running_pin(self, rules: Rules) -> Pin | None:
        return None if RUNNING in rules.inputs else self.inputs.get(RUNNING)

    def _jobs(self) -> list[tuple[str, str]]:
        jobs = [(pin.name, name) for name, pin in (*self.outputs.items(), *self.inputs.items())]
        sensors = (("coolant", self.thermistor), ("pressure", self.pressure_sensor))
        return jobs + [(sensor.pin, name) for name, sensor in sensors if sensor]

    def pin_names(self) -> dict[str, str]:
        """What the board calls the pin for each job."""
        return {job: pin for pin, job in self._jobs()}

    def shared_pins(self) -> dict[str, list[str]]:
        """The pins that have been given more than one job, with those jobs."""
        jobs = self._jobs()
        by_pin = {pin: [job for other, job in jobs if other == pin] for pin, _ in jobs}
        return {pin: names for pin, names in by_pin.items() if len(names) > 1}

    def unfit_for_pwm(self, rules: Rules) -> list[str]:
        return [
            name
            for name, pin in self.outputs.items()
            if rules.outputs[name].pwm and pin.name not in PWM_PINS[self.model]
        ]

    def check_pins(self, rules: Rules) -> None:
        """Refuse pins with which no program could work."""
        for pin, jobs in self.shared_pins().items():
            raise FanwrightError(f"the pin {pin} is used for both {' and '.join(jobs)}")
        for name in self.unfit_for_pwm(rules):
            raise FanwrightError(f"the output {name} is pulsed, so it must be on {' or '.join(PWM_PINS[self.model])}")


def needs(rules: Rules) -> list[str]:
    """The inputs that the rules read, and the engine's running if they mind that."""
    return list(dict.fromkeys([*rules.inputs, RUNNING] if rules.minds_the_engine else rules.inputs))


def lacking(board: Board, rules: Rules) -> list[str]:
    """The inputs that the rules read and the board cannot."""
    has = {*board.inputs, *(_OVER_OBD if board.model == "pi" else ())}
    has |= {name for name, sensor in (("coolant", board.thermistor), ("ac_pressure", board.pressure_sensor)) if sensor}
    return [name for name in needs(rules) if name not in has]


def dropped(rules: Rules, lacks: Collection[str], without: Collection[str], hardware: str) -> list[str]:
    """The inputs to go without. Each that the hardware lacks must be given up by name."""
    known = {name.replace("-", "_"): name for name in (*NOUNS, RUNNING, *rules.inputs)}
    written = (name.strip().replace("-", "_") for item in without for name in item.split(","))
    named = [known[one_of("input", name, known)] for name in written]
    if "coolant" in (*named, *lacks):
        raise FanwrightError("a fan controller cannot go without the coolant's temperature")
    if unspoken := [name for name in lacks if name not in named]:
        flags = " ".join(f"--without {name}" for name in unspoken)
        raise FanwrightError(f"the rules need {listed(unspoken)}, which {hardware} lacks; to go without, pass {flags}")
    return [name for name in needs(rules) if name in named]


def dropped_rules(board: Board | None, rules: Rules) -> list[str]:
    """What the rules ask for and a board cannot do, though it cools as well without."""
    if rules.off_while_cranking and not (board and board.cranking_pin(rules)):
        return ["the rule off_while_cranking. With no cranking input, the fans may run while the engine cranks."]
    return []


def digital_pin(written: str, model: str) -> str:
    spelt = re.sub(r"^(?=\d)", "GPIO" if model == "pi" else "D", written.strip())
    return one_of(f"{model} pin", spelt, DIGITAL_PINS[model])
