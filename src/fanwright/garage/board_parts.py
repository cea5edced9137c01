"""What a board needs around it, which is no part of the solved circuit: its supply, and a stage on each pin."""

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from fanwright import units
from fanwright.garage.labels import part_words, terminal_words
from fanwright.parts import kind
from fanwright.parts.modules import Driver
from fanwright.system.board import CRANKING, IGNITION, RUNNING, Board, Pin
from fanwright.system.model import PCM, Part, System
from fanwright.text import listed
from fanwright.vehicle.computer import is_fed, switch_pins

# About 8 mA through an optocoupler's LED at 14 V, and still 5 mA while cranking.
LED_OHMS, GATE_OHMS, RESTING_OHMS = 1500, 220, 10_000
INPUT_FUSE_AMPS = 2
_SIGNALS = {
    "ac": "the A/C clutch's feed",
    IGNITION: "the ignition feed",
    CRANKING: "the starter's signal",
    RUNNING: "a wire that is live while the engine runs",
}


class Stage(Enum):
    TRANSISTOR = "transistor"
    OPTOCOUPLER = "optocoupler"
    THERMISTOR = "thermistor"
    PLAIN = "plain wire"


class PinUse(NamedTuple):
    pin: str
    stage: Stage
    goes_to: str
    active_high: bool = True
    ohms: float = 0.0  # of a pull-up
    works_a_coil: bool = False


class Supply(NamedTuple):
    source: str
    fuse_amps: float
    volts: float
    amps: float
    goes_to: str


def supply(system: System, board: Board) -> Supply:
    """Only a board that has work to do after key-off stays on the battery."""
    source = terminal_words(system, kind.BATTERY if system.rules.after_run else kind.IGNITION)
    return Supply(source, 5, 5.1, 3, "USB power") if board.model == "pi" else Supply(source, 2, 5, 1, "5V pin")


def pin_uses(system: System, board: Board) -> Iterator[PinUse]:
    for name, pin in board.outputs.items():
        ends = [system.part_at[end] for end in system.wire_at[f"{PCM}.{name}"].points if end in system.part_at]
        driven = [part for part in ends if not part.is_pin]
        if drivers := [part for part in driven if isinstance(part.kind, Driver)]:
            yield _through(system, drivers[0], pin)
        else:
            yield PinUse(
                pin.name, Stage.PLAIN, listed(part_words(system, part.name) for part in driven), pin.active_high
            )
    wired = switch_pins(system)
    for name, pin in board.inputs.items():
        is_grounded = name in wired and not is_fed(system, wired[name])
        signal = (
            part_words(system, system.rules.switches[name].part) if name in system.rules.switches else _SIGNALS[name]
        )
        yield PinUse(pin.name, Stage.PLAIN if is_grounded else Stage.OPTOCOUPLER, signal, pin.active_high)
    if board.thermistor:
        yield PinUse(board.thermistor.pin, Stage.THERMISTOR, "its own coolant sensor", ohms=board.thermistor.pull_up)
    if board.pressure_sensor:
        yield PinUse(board.pressure_sensor.pin, Stage.PLAIN, "the pressure sensor, with 100 kΩ to ground")


def _through(system: System, driver: Part, pin: Pin) -> PinUse:
    """A command line has a relay's contact on it at most, so the coil, the lamp or the fan is what it works."""
    ends = [end for end in system.wire_at[driver.point("output")].points if end not in (*kind.RAILS, *driver.points)]
    coils = [end for end in ends if end in system.part_at[end].coil_points]
    loads = coils or [end for end in ends if not system.part_at[end].kind.switched] or ends
    goes_to = listed(part_words(system, system.part_at[end].name) for end in loads)
    return PinUse(pin.name, Stage.TRANSISTOR, goes_to, pin.active_high, works_a_coil=bool(coils))


def ohms(value: float) -> str:
    return f"{units.number(value / 1000, 2)} kΩ" if value >= 1000 else f"{value:g} Ω"
