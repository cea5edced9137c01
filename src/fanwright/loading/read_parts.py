"""From a description's tables to its parts."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any

from pydantic import ValidationError

from fanwright import units
from fanwright.errors import FanwrightError, one_of, unknown
from fanwright.loading.document import Origin
from fanwright.loading.file_format import Description, DutyTableTable, FigureTable, PartTable
from fanwright.loading.read_figures import Reader
from fanwright.parts import KINDS
from fanwright.parts.commanded import Commanded, Table
from fanwright.parts.kind import Kind
from fanwright.parts.roles import Fan, Protector, Sensor, Switch
from fanwright.parts.values import Typical
from fanwright.system.figures import ASSUMED, QUANTITIES, Band, Basis, Figure, Provenance
from fanwright.system.model import PCM, DutyTable, Part, Trip
from fanwright.system.names import check_name, sentence_case
from fanwright.text import one_line

_RAILS_AND_TOOLS = ("battery", "ground", "gnd", "ignition", "ign", "b", "bench", "jumper")
# Stored descriptions may use any other name, so this list never grows.
_RESERVED = (PCM, *_RAILS_AND_TOOLS, "ac", "coolant", "ac_pressure", "transmission", "oil", "speed")
_LEAST_VOLTS, _MOST_VOLTS = 6, 16


def read_parts(description: Description, origin: Origin) -> dict[str, Part]:
    parts: dict[str, Part] = {}
    for name, table in description.parts.items():
        with origin.at("parts", name):
            check_name(name, (*_RESERVED, *parts))
            parts[name] = _part(name, table, Reader(description.sources).within(table), origin)
    spellings = {PCM: PCM}
    for name, table in description.parts.items():
        if table.inside is not None:
            with origin.at("parts", name, "inside"):
                unit = spellings.setdefault(table.inside.lower(), table.inside)
                parts[name] = _sealed(parts[name], unit, parts)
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
    known += ["table"] if issubclass(kind_type, Commanded) else []
    figures = {key: _typical(typical) for key, typical in kind_type.figures.items()}
    chosen = {}
    for key, written in stated.items():
        with origin.at("parts", name, key, prefix=f"{name}: "):
            if key not in known:
                raise unknown(f"key for a {kind_type.name},", key, [*known, *PartTable.model_fields])
            if key in kind_type.choices:
                chosen[key] = one_of(key, str(written).replace(" ", "-"), kind_type.choices[key])
            elif key in figures:
                figures[key] = _stated(reader, written, kind_type(), key)
    kind = kind_type(**chosen)
    part = Part(
        name,
        kind,
        one_line(table.label or "") or sentence_case(name),
        figures,
        {contact: _trip(stated, keys, kind, reader) for contact, keys in thresholds.items()},
        one_line(table.location or "") or None,
        one_line(table.marking or "") or None,
        {one_of("terminal", terminal, kind.terminals): one_line(pin) for terminal, pin in table.pins.items()},
        (table.at[0], table.at[1]) if table.at else None,
        existing=table.existing,
    )
    with origin.at("parts", name, "table", prefix=f"{name}: "):
        return _with_table(part, stated["table"], reader) if "table" in stated else part


def _sealed(part: Part, unit: str, parts: Mapping[str, Part]) -> Part:
    if isinstance(part.kind, Fan | Protector | Sensor | Switch) or "" in part.kind.terminals:
        raise FanwrightError(f"a {part.kind.name} cannot be sealed inside a unit; a relay, module or resistor can")
    if unit != PCM:
        check_name(unit, (*_RESERVED, *parts))
    return replace(part, inside=unit)


def _figure_table(written: Any) -> FigureTable:
    try:
        return FigureTable.model_validate(written if isinstance(written, dict) else {"value": str(written)})
    except ValidationError:
        raise FanwrightError('write a figure as "14 A" or { value = "14 A", documented = "the source" }') from None


def _stated(reader: Reader, written: Any, kind: Kind, key: str) -> Figure:
    table, dimension = _figure_table(written), kind.figures[key].dimension
    amount, *volts = re.split(r"\s+at\s+|\s*@\s*", table.value, maxsplit=1)
    value = _as_rated(amount, volts[0], kind, key) if volts else units.parse(amount, dimension)
    if value < 1e-4 and dimension is not units.SHARE:
        raise FanwrightError(f"'{one_line(table.value)}' must be more than zero")
    return Figure(value, one_line(table.value), reader.within(table).provenance)


def _as_rated(amount: str, at: str, kind: Kind, key: str) -> float:
    """From "16 A at 12 V" or "120 W at 12 V", the figure at the voltage that its kind is rated for."""
    volts, dimension = units.parse(at, units.VOLTAGE), kind.figures[key].dimension
    if not _LEAST_VOLTS <= volts <= _MOST_VOLTS:
        raise FanwrightError(f"'at {at}' is outside {_LEAST_VOLTS} to {_MOST_VOLTS} V")
    if dimension is units.CURRENT and units.is_in(amount, units.POWER):
        value = units.parse(amount, units.POWER) / volts
    else:
        value = units.parse(amount, dimension)
    return value * kind.rescaled(key, volts)


def _typical(typical: Typical) -> Figure:
    provenance = Provenance(Basis.BORROWED, typical.borrowed) if typical.borrowed else ASSUMED
    return Figure(typical.value, typical.dimension.show(typical.value), provenance, stated=False)


def _trip(stated: Mapping[str, Any], keys: tuple[str, str], kind: Kind, reader: Reader) -> Trip:
    if not any(key in stated for key in keys):
        stated, reader = kind.usual_trips, replace(reader, provenance=ASSUMED)
    if not all(key in stated for key in keys):
        raise FanwrightError(f"this switch needs '{keys[0]}' and '{keys[1]}': one 'above ...', the other 'below ...'")
    closes, opens = (reader.threshold(_figure_table(stated[key]), kind.senses) for key in keys)
    return Trip(Band(closes, opens)) if closes.rising else Trip(Band(opens, closes), normally_closed=True)


def _with_table(part: Part, written: Any, reader: Reader) -> Part:
    try:
        table = DutyTableTable.model_validate(written if isinstance(written, dict) else {"value": written})
    except ValidationError:
        raise FanwrightError('write its table as 2 to 20 pairs, like [["10 %", "0 %"], ["90 %", "100 %"]]') from None
    kind = part.kind.holding(**{key: figure.value for key, figure in part.figures.items()})
    assert isinstance(kind, Commanded)
    as_written = tuple((one_line(duty), one_line(output)) for duty, output in table.value)
    return replace(
        part,
        kind=part.kind.holding(table=_shares(as_written, *kind.full_output())),
        table=DutyTable(as_written, reader.within(table).provenance),
    )


def _shares(rows: tuple[tuple[str, str], ...], dimension: units.Dimension, full: float) -> Table:
    shares = []
    for duty, output in rows:
        share = units.parse(output, units.SHARE) / 100 if "%" in output else units.parse(output, dimension) / full
        if not 0 <= share <= 1.1:
            raise FanwrightError(f"'{output}' is outside its range, of 0 to {dimension.show(full)}")
        shares.append((units.parse(duty, units.SHARE) / 100, min(share, 1.0)))
    if any(low[0] >= high[0] for low, high in pairwise(shares)):
        raise FanwrightError("the duties in its table must rise")
    return tuple(shares)
