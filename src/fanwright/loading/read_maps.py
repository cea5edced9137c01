"""From a table of stages or duties, as a manual prints it, to a cause for each of its cells."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from math import inf
from typing import NamedTuple

from fanwright import units
from fanwright.errors import FanwrightError, one_of, unknown
from fanwright.loading.document import Origin
from fanwright.loading.file_format import LimitTable, MapTable
from fanwright.loading.read_causes import CauseReader
from fanwright.loading.read_conditions import in_order, read_limit
from fanwright.loading.read_figures import Reader
from fanwright.system.causes import RUNNING, Cause, Condition
from fanwright.system.figures import QUANTITIES, Figure
from fanwright.system.rules import Map
from fanwright.text import one_line

Conditions = tuple[Condition, ...]
_RESULTS = ("stage", "duty")  # the heading of a column of results that adds no condition
_RESTING = ("off", "-", "0", "0 %", "0%")
_ANY = ("any", "all", "-")
_JOINING_AND = re.compile(r" and (?!(?:over|above|up|under|below)(?:$| and ))", re.I)  # not "80 km/h and over"
_STATES = {"on": True, "closed": True, "yes": True, "off": False, "open": False, "no": False}
# What a manual leaves between "20 to 69" and "70 to 134": up to one degree, 0.1 bar or one mph.
_PRINTED_STEP = {units.TEMPERATURE: 1.01, units.PRESSURE: 10.1, units.SPEED: 1.62}


class Cell(NamedTuple):
    stage: str
    cause: Cause


class MapReader:
    def __init__(self, table: MapTable, causes: CauseReader, stages: Sequence[str], reader: Reader) -> None:
        self._table, self._causes, self._stages = table, causes, stages
        self._reader = reader.within(table)
        self._inputs = [*QUANTITIES, "ac", "running"]
        for name, part in causes.parts.items():
            if part.kind.contacts:
                self._inputs += [name, *map(part.point, part.kind.terminals)]
        self._limits: list[Condition] = []  # all that the map names, in cells that ask for no fan too
        self._closed_ends: set[Condition] = set()  # of them, the ends that a manual may mean to include
        self._hysteresis = dict(self._read_hysteresis())
        self._zones = dict(self._read_zones())
        self._rows = [tuple(map(one_line, row)) for row in table.table]

    @property
    def as_written(self) -> Map:
        return Map(tuple(self._rows), self._zones, self._hysteresis, self._reader.provenance)

    def cells(self, origin: Origin, number: int) -> list[Cell]:
        """Those that ask for a fan."""
        if len(self._rows) < 2:
            raise FanwrightError("a map's table needs a row of headings, and rows below it")
        with origin.at("maps", number, "table", 0, prefix="the map's headings: "):
            columns = [self._input_named(heading) or self._heading(heading) for heading in self._rows[0]]
            if all(isinstance(column, str) for column in columns):
                raise FanwrightError("no column holds results; head one 'stage' or 'duty'")
        cells: list[Cell] = []
        above = [""] * len(columns)
        for place, row in enumerate(self._rows[1:], 1):
            with origin.at("maps", number, "table", place, prefix=f"the map's row {place}: "):
                if len(row) != len(columns):
                    raise FanwrightError(f"it has {len(row)} cells under {len(columns)} headings")
                above = [text or same for text, same in zip(row, above, strict=True)]  # as where cells are merged
                if "" in above:
                    raise FanwrightError("an empty cell repeats the one above, and this one has none; write 'any'")
                cells += self._row(columns, above)
        return [Cell(stage, self._without_gaps(cause)) for stage, cause in cells]

    def _without_gaps(self, cause: Cause) -> Cause:
        return replace(cause, conditions=tuple(map(self._reaching_the_next, cause.conditions)))

    def _reaching_the_next(self, end: Condition) -> Condition:
        """Between "20 to 69" and "70 to 134" no cell would hold, and the fans would stop."""
        if not (end.negated and end.band):
            return end
        dimension, value = QUANTITIES[end.input], end.band.on.value
        starts = {c.band.on.value: c for c in self._limits if c.input == end.input and c.band and not c.negated}
        following = min((start for start in starts if start > value - 0.01), default=inf)
        if not 0.01 < following - value <= _PRINTED_STEP[dimension]:
            return end
        if end not in self._closed_ends:
            gap = f"{dimension.show(value)} to {dimension.show(following)}"
            raise FanwrightError(f"the map leaves a gap from {gap}; let each range end where the next starts")
        return replace(starts[following], negated=True)

    def _row(self, columns: list[str | Conditions], row: list[str]) -> Iterator[Cell]:
        shared: list[Condition] = []
        for column, text in zip(columns, row, strict=True):
            if isinstance(column, str):
                shared += self._conditions(column, text)
        for column, text in zip(columns, row, strict=True):
            if not isinstance(column, str) and (cell := self._cell([*shared, *column], text)):
                yield cell

    def _cell(self, conditions: list[Condition], text: str) -> Cell | None:
        coolant, _, result = (piece.strip() for piece in text.rpartition(":"))
        if coolant:
            conditions += self._conditions("coolant", coolant)
        if result.lower() in _RESTING:
            return None
        cause = Cause(in_order(conditions), provenance=self._reader.provenance, in_a_map=True)
        if "%" not in result:
            return Cell(one_of("stage", result, self._stages), cause)
        cause = replace(cause, duty=self._causes.duty(result), own_duty=cause.provenance)
        return Cell(self._table.stage, _ramped(cause, result) if cause.duty[0] != cause.duty[1] else cause)

    def _heading(self, text: str) -> Conditions:
        """Of a column of results: a zone's name, or a limit with or without its input. "and" joins several."""
        if text.lower() in _RESULTS:
            return ()
        conditions: list[Condition] = []
        for piece in re.split(_JOINING_AND, text):
            name, _, limit = piece.partition(" ")
            if piece.lower() in self._zones:
                conditions += self._zones[piece.lower()]
            elif limit and (named := self._input_named(name)):
                conditions += self._conditions(named, limit)
            elif measured := _usual_quantity(piece):
                conditions += self._conditions(measured, piece)
            else:
                error = unknown("heading", piece, [*_RESULTS, *self._zones, *self._inputs])
                raise FanwrightError(f"{error} (a column of results may be headed like 'speed below 45 km/h')")
        return tuple(conditions)

    def _input_named(self, text: str) -> str | None:
        plain = text.lower().replace("a/c", "ac").replace(" ", "_")
        return next((name for name in self._inputs if name.lower() == plain), None)

    def _conditions(self, name: str, text: str) -> Conditions:
        if text.lower() in _ANY:
            return ()
        if name not in QUANTITIES:
            is_on = _STATES[one_of(f"state of {name},", text, _STATES)]
            if name in ("ac", "running"):
                return (Condition(RUNNING if name == "running" else name, negated=not is_on),)
            return (self._causes.switch(name, closed=is_on),)
        zones = {zone: found for zone, found in self._zones.items() if found[0].input == name}
        if zones and (text.lower() in zones or not re.search(r"\d", text)):
            return zones[one_of("zone", text, zones)]
        return tuple(self._limit(LimitTable(value=text), name))

    def _limit(self, limit: LimitTable, quantity: str) -> list[Condition]:
        found = read_limit(limit, quantity, self._reader, self._hysteresis.get(quantity))
        self._limits += found
        if (last := found[-1]).negated and last.band and (len(found) == 2 or last.band.on.comparison == ">"):
            self._closed_ends.add(last)
        return found

    def _read_hysteresis(self) -> Iterator[tuple[str, Figure]]:
        for quantity, dimension in QUANTITIES.items():
            if table := getattr(self._table.hysteresis, quantity):
                width = units.parse_difference(table.value, dimension)
                yield quantity, Figure(width, one_line(table.value), self._reader.within(table).provenance)

    def _read_zones(self) -> Iterator[tuple[str, Conditions]]:
        """Each runs from its own threshold to the next zone's, so that a reading is always in exactly one."""
        names = [one_line(name).lower() for zones in self._table.zones.values() for name in zones]
        if twice := [name for name in names if names.count(name) > 1]:
            raise FanwrightError(f"two zones are called '{twice[0]}'")
        for written, zones in self._table.zones.items():
            quantity = one_of("input for zones,", written, QUANTITIES)
            starts = [self._limit(limit, quantity)[0] for limit in zones.values()]
            edges = [start for place, start in enumerate(starts) if place or not start.negated]
            rises = all(low.latch.on < high.latch.on for low, high in pairwise(edges))
            if not (edges and rises) or any(edge.negated for edge in edges):
                raise FanwrightError(f"the zones of {quantity} must rise: 'below ...' first, and then each 'from ...'")
            for place, name in enumerate(zones):
                lower = [] if starts[place].negated else [starts[place]]
                upper = [replace(following, negated=True) for following in starts[place + 1 : place + 2]]
                yield one_line(name).lower(), (*lower, *upper)


def _ramped(cause: Cause, written: str) -> Cause:
    """The duty climbs across the range that the cell stands for."""
    for lead in cause.conditions:
        tops = [top.band.on for top in cause.conditions if top.input == lead.input and top.negated and top.band]
        if lead.band and not lead.negated and tops and tops[0].value >= lead.band.on.value + 1:
            full_at = Figure(tops[0].value, "", tops[0].provenance)
            return replace(cause, conditions=in_order(cause.conditions, lead.input), full_at=full_at)
    raise FanwrightError(f"the ramp '{written}' needs a range to climb across, such as '90 to 100 °C'")


def _usual_quantity(limit: str) -> str | None:
    """What a heading means that has only a figure, by its unit."""
    figure = re.sub(r"(?i) (or|and) [a-z]+$", "", limit)
    return next((name for name in ("coolant", "ac_pressure", "speed") if units.is_in(figure, QUANTITIES[name])), None)
