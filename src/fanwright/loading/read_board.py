"""From a description's `[board]` table to its pins and sensors."""

from itertools import pairwise

from fanwright import units
from fanwright.errors import FanwrightError, one_of
from fanwright.loading.document import Origin
from fanwright.loading.file_format import BoardTable, PinTable, ThermistorTable, TransducerTable
from fanwright.parts.thermistor import Curve
from fanwright.system.board import (
    ANALOG_PINS,
    CRANKING,
    IGNITION,
    RUNNING,
    Board,
    Pin,
    Thermistor,
    Transducer,
    digital_pin,
)
from fanwright.system.rules import Rules


def read_board(table: BoardTable, rules: Rules, origin: Origin) -> Board:
    outputs = _pins(table, "outputs", list(rules.outputs), origin)
    inputs = _pins(table, "inputs", list(dict.fromkeys(["ac", IGNITION, CRANKING, RUNNING, *rules.switches])), origin)
    with origin.at("board", "outputs"):
        if unplaced := [name for name in rules.outputs if name not in outputs]:
            raise FanwrightError(f"the board has no pin for the output '{unplaced[0]}'")
    with origin.at("board", "pwm_frequency"):
        hertz = units.parse(table.pwm_frequency, units.FREQUENCY)
    with origin.at("board", "thermistor"):
        thermistor = _thermistor(table.thermistor, table.model) if table.thermistor else None
    with origin.at("board", "pressure_sensor"):
        transducer = _transducer(table.pressure_sensor, table.model) if table.pressure_sensor else None
    return Board(table.model, outputs, inputs, hertz, thermistor, transducer)


def _pins(table: BoardTable, section: str, names: list[str], origin: Origin) -> dict[str, Pin]:
    pins = {}
    tables: dict[str, PinTable] = getattr(table, section)
    for name, pin in tables.items():
        with origin.at("board", section, name):
            found = digital_pin(pin.pin, table.model)
            pins[one_of(section[:-1], name, names)] = Pin(found, pin.active == "high")
    return pins


def _analog_pin(written: str, model: str) -> str:
    if not ANALOG_PINS[model]:
        raise FanwrightError("a Raspberry Pi has no analog inputs; it reads the coolant over OBD-II")
    return one_of("analog pin", written, ANALOG_PINS[model])


def _thermistor(table: ThermistorTable, model: str) -> Thermistor:
    pairs = table.curve or []
    points = sorted((units.parse(t, units.TEMPERATURE), units.parse(r, units.RESISTANCE)) for t, r in pairs)
    if any(not (cold[0] < hot[0] and cold[1] > hot[1] > 0) for cold, hot in pairwise(points)):
        raise FanwrightError("a thermistor's resistance must fall as its temperature rises")
    pull_up = units.parse(table.pull_up, units.RESISTANCE)
    if not 100 <= pull_up <= 100e3:
        raise FanwrightError(f"a pull-up of {table.pull_up} is outside 100 Ω to 100 kΩ")
    return Thermistor(_analog_pin(table.pin, model), pull_up, Curve(tuple(points)) if points else None)


def _transducer(table: TransducerTable, model: str) -> Transducer:
    pin = _analog_pin(table.pin, model)
    if not table.line:
        return Transducer(pin)
    line = sorted((units.parse(v, units.VOLTAGE), units.parse(p, units.PRESSURE)) for v, p in table.line)
    if len(line) != 2 or not (0 <= line[0][0] <= line[1][0] - 1 <= 4 and line[0][1] < line[1][1]):
        raise FanwrightError("the line takes two pairs within 0 to 5 V, at least 1 V apart, rising with pressure")
    return Transducer(pin, tuple(line))
