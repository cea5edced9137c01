"""From a description's tables to its parts and wires."""

import re
from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from fanwright import units
from fanwright.errors import FanwrightError, one_of, unknown
from fanwright.parts import KINDS, computer
from fanwright.parts.kind import RAILS, Kind
from fanwright.parts.sensors import CoolantSensor, PressureSensor
from fanwright.parts.values import Typical
from fanwright.system.document import Origin
from fanwright.system.figures import ASSUMED, QUANTITIES, Band, Basis, Figure, Provenance, Reader
from fanwright.system.model import PCM, Part, Trip, Wire, rail_named, resolve_point
from fanwright.system.names import check_name, sentence_case
from fanwright.system.rules import Rules
from fanwright.system.tables import Description, FigureTable, PartTable, WireTable
from fanwright.text import one_line

_RESERVED = (PCM, "battery", "ground", "gnd", "ignition", "ign", "b", "bench", "jumper", "ac", *QUANTITIES)
_SENSORS: dict[str, tuple[str, type[Kind]]] = {
    "coolant": ("coolant_sensor", CoolantSensor),
    "ac_pressure": ("pressure_sensor", PressureSensor),
}
_SENSOR_PINS: dict[tuple[str, str], tuple[str, type[Kind]]] = {
    ("coolant", "signal"): ("coolant", computer.PulledUpInput),
    ("coolant", "return"): ("sensor_ground", computer.SensorGround),
    ("ac_pressure", "supply"): ("reference", computer.Reference),
    ("ac_pressure", "signal"): ("pressure", computer.VoltageInput),
    ("ac_pressure", "return"): ("sensor_ground", computer.SensorGround),
}


def read_parts(description: Description, origin: Origin) -> dict[str, Part]:
    parts: dict[str, Part] = {}
    for name, table in description.parts.items():
        with origin.at("parts", name):
            check_name(name, (*_RESERVED, *parts))
            parts[name] = _part(name, table, Reader(description.sources).within(table), origin)
    return parts


def trip_keys(kind: type[Kind]) -> dict[str, tuple[str, str]]:
    """For each contact that a temperature or pressure works, the keys of its two thresholds."""
    contacts = kind.contacts if kind.senses in QUANTITIES else ()
    return {c: (c.replace("closed", "closes"), c.replace("closed", "opens")) for c in contacts}


def _part(name: str, table: PartTable, reader: Reader, origin: Origin) -> Part:
    if table.kind is None:
        raise FanwrightError(f"'{name}' needs a kind: {', '.join(KINDS)}")
    kind_type = KINDS[one_of("kind", table.kind, KINDS)]
    stated = table.model_extra or {}
    thresholds = trip_keys(kind_type)
    known = [*kind_type.figures, *kind_type.choices, *(key for pair in thresholds.values() for key in pair)]
    figures = {key: _typical(typical) for key, typical in kind_type.figures.items()}
    chosen = {}
    for key, written in stated.items():
        with origin.at("parts", name, key, prefix=f"{name}: "):
            if key not in known:
                raise unknown(f"key for a {kind_type.name},", key, [*known, *PartTable.model_fields])
            if key in kind_type.choices:
                chosen[key] = one_of(key, str(written).replace(" ", "-"), kind_type.choices[key])
            elif key in figures:
                figures[key] = _stated(reader, written, kind_type.figures[key])
    kind = kind_type(**chosen)
    return Part(
        name,
        kind,
        one_line(table.label or "") or sentence_case(name),
        figures,
        {contact: _trip(stated, keys, kind.senses, reader) for contact, keys in thresholds.items()},
        one_line(table.location or "") or None,
        one_line(table.marking or "") or None,
        {one_of("terminal", terminal, kind.terminals): one_line(pin) for terminal, pin in table.pins.items()},
        (table.at[0], table.at[1]) if table.at else None,
    )


def _figure_table(written: Any) -> FigureTable:
    try:
        return FigureTable.model_validate(written if isinstance(written, dict) else {"value": str(written)})
    except ValidationError:
        raise FanwrightError('write a figure as "14 A" or { value = "14 A", documented = "the source" }') from None


def _stated(reader: Reader, written: Any, typical: Typical) -> Figure:
    figure = reader.figure(_figure_table(written), typical.dimension)
    if figure.value < 1e-4 and typical.dimension is not units.SHARE:
        raise FanwrightError(f"'{figure.written}' must be more than zero")
    return figure


def _typical(typical: Typical) -> Figure:
    provenance = Provenance(Basis.BORROWED, typical.borrowed) if typical.borrowed else ASSUMED
    return Figure(typical.value, typical.dimension.show(typical.value), provenance, stated=False)


def _trip(stated: Mapping[str, Any], keys: tuple[str, str], quantity: str, reader: Reader) -> Trip:
    if not all(key in stated for key in keys):
        raise FanwrightError(f"this switch needs '{keys[0]}' and '{keys[1]}': one 'above ...', the other 'below ...'")
    closes, opens = (reader.threshold(_figure_table(stated[key]), quantity) for key in keys)
    return Trip(Band(closes, opens)) if closes.rising else Trip(Band(opens, closes), normally_closed=True)


def with_computer(parts: Mapping[str, Part], description: Description, rules: Rules) -> dict[str, Part]:
    """Add the sensors that the rules read, where the file leaves them out, and the computer's pins."""
    if not rules.has_computer:
        return dict(parts)
    found = dict(parts)
    for quantity, (name, sensor) in _SENSORS.items():
        if quantity in rules.inputs and not any(isinstance(part.kind, sensor) for part in parts.values()):
            check_name(name, parts)
            found[name] = Part(name, sensor(), sentence_case(name))
    pins = {name: kind() for part in found.values() for name, kind in _sensor_pins(part).values()}
    pins = {**dict.fromkeys(_switch_inputs(description, rules), computer.PulledUpInput()), **pins}
    for output in rules.outputs.values():
        if output.name in pins:
            raise FanwrightError(f"pcm.{output.name} is an input, so no output can have that name")
    pins = {**{output.name: computer.OUTPUTS[output.drives]() for output in rules.outputs.values()}, **pins}
    label = one_line(description.pcm.label)
    return found | {f"{PCM}.{pin}": Part(f"{PCM}.{pin}", kind, f"{label} {pin} pin") for pin, kind in pins.items()}


def _sensor_pins(part: Part) -> dict[str, tuple[str, type[Kind]]]:
    """The computer's pin for each of a sensor's points."""
    keys = {part.point(terminal): (part.kind.senses, terminal) for terminal in part.kind.terminals}
    return {point: _SENSOR_PINS[key] for point, key in keys.items() if key in _SENSOR_PINS}


def _switch_inputs(description: Description, rules: Rules) -> list[str]:
    """A pin that shares a wire with a switch that the rules name is that switch's input."""
    switches = {cause.input for _, cause in rules.causes}
    pins = []
    for wire in description.wires.values():
        ends = [point.strip().partition(".") for point in wire.joins]
        if any(unit in switches for unit, _, _ in ends):
            pins += [pin for unit, _, pin in ends if unit.lower() == PCM and pin not in rules.outputs]
    for pin in pins:
        check_name(pin)
    return pins


def read_wires(description: Description, parts: Mapping[str, Part], origin: Origin) -> dict[str, Wire]:
    wires: dict[str, Wire] = {}
    taken: dict[str, str] = {}
    for name, table in description.wires.items():
        with origin.at("wires", name):
            check_name(name, wires)
            wires[name] = _wire(name, table, parts, origin)
            for point in (point for point in wires[name].points if point not in RAILS):
                if taken.setdefault(point, name) != name:
                    raise FanwrightError(f"{point} is on both '{taken[point]}' and '{name}'; make them one wire")
    wires |= _sensor_wires(parts, wires)
    _check_all_wired(parts, wires, origin)
    return wires


def _wire(name: str, table: WireTable, parts: Mapping[str, Part], origin: Origin) -> Wire:
    points = []
    for index, written in enumerate(table.joins):
        with origin.at("wires", name, index):
            if written.lower().startswith(f"{PCM}.") and not any(part.unit == PCM for part in parts.values()):
                raise FanwrightError(f"'{written}' is wired, but no stage works an output of the computer")
            points.append(rail_named(written) or resolve_point(written, parts))
    if len(set(points)) < max(len(points), 2):
        raise FanwrightError(f"the wire '{name}' must join two or more different points, each once")
    if len(rails := [point for point in points if point in RAILS]) > 1:
        raise FanwrightError(f"the wire '{name}' joins {rails[0]} straight to {rails[1]}")
    length = units.parse(table.length, units.LENGTH) if table.length else None
    gauge = one_line(table.gauge) if table.gauge else None
    return Wire(name, tuple(points), _area(gauge) if gauge else None, gauge, length)


def _area(gauge: str) -> float:
    match = re.fullmatch(r"(\d{1,2}(?:[.,]\d+)?)\s*(awg|ga|gauge|mm²|mm2)", gauge, re.I)
    size = float(match[1].replace(",", ".")) if match else 0
    if match and not match[2].lower().startswith("mm") and size <= 30:
        return units.awg_area(size)
    if match and match[2].lower().startswith("mm") and size >= 0.05:
        return size
    raise FanwrightError(f'\'{gauge}\' is not a wire gauge; write it like "12 AWG" or "4 mm²"')


def _sensor_wires(parts: Mapping[str, Part], wires: Mapping[str, Wire]) -> dict[str, Wire]:
    """The usual wiring, for every sensor terminal that the file does not wire itself."""
    wired = {point for wire in wires.values() for point in wire.points}
    by_pin: dict[str, list[str]] = {}
    for part in parts.values():
        for point, (pin, _) in _sensor_pins(part).items():
            if f"{PCM}.{pin}" in parts and not wired & {point, f"{PCM}.{pin}"}:
                by_pin.setdefault(pin, []).append(point)
    names = {pin: f"{pin}_line" for pin in by_pin}
    for name in names.values():
        check_name(name, wires)
    return {names[pin]: Wire(names[pin], (*points, f"{PCM}.{pin}")) for pin, points in by_pin.items()}


def _check_all_wired(parts: Mapping[str, Part], wires: Mapping[str, Wire], origin: Origin) -> None:
    wired = {point for wire in wires.values() for point in wire.points}
    for part in parts.values():
        needed = [part.point(terminal) for terminal in part.kind.terminals if terminal not in part.kind.optional]
        if loose := [point for point in needed if point not in wired]:
            with origin.at(*(("wires",) if part.unit == PCM else ("parts", part.name))):
                raise FanwrightError(f"{loose[0]} is on no wire")
