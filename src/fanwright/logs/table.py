"""Text logs with a row of names: the plain log, OBD apps' CSVs, HP Tuners' CSV and TunerStudio's .msl."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from operator import itemgetter

import numpy as np

from fanwright import units
from fanwright.errors import FanwrightError, unknown
from fanwright.logs import cells
from fanwright.logs.headings import heading, rank, wanted
from fanwright.logs.model import PLAIN, Choices, Floats, Heading, Recording

_SEARCHED_LINES, _BLOCK_ROWS = 200, 20_000
_SAE_NAMES = {"0": "Offset", "5": "Engine Coolant Temp", "12": "Engine RPM", "13": "Vehicle Speed"}


@dataclass(frozen=True)
class Layout:
    format: str
    separator: str
    headings: list[Heading]
    time: int  # which column
    header_line: int | None = None


def read_table(lines: Iterator[str], choices: Choices) -> Recording:
    head = list(islice(lines, _SEARCHED_LINES))
    layout, first_row = _layout(head, choices)
    rows = csv.reader(
        chain(head[first_row:], lines), delimiter=layout.separator, skipinitialspace=layout.separator != "\t"
    )
    return read_rows(rows, layout, choices)


def read_rows(rows: Iterator[list[str]], layout: Layout, choices: Choices) -> Recording:
    sample = list(islice(rows, _SEARCHED_LINES))
    comma = cells.uses_decimal_comma(chain.from_iterable(sample), layout.separator)
    clock = cells.Clock() if _has_clock_times(sample, layout.time) else None
    names = [column.name for column in layout.headings]
    long = {"pid", "value", "units"} <= set(names)
    kept = [i for i, column in enumerate(layout.headings) if wanted(column, choices)]
    picked = [layout.time, *(map(names.index, ("pid", "value", "units")) if long else kept)]
    recording = Recording(layout.format, np.empty(0), [], [column.label for column in layout.headings])
    recording.header_line = layout.header_line
    times: list[Floats] = []
    table = _LongTable(choices, comma) if long else _WideTable([layout.headings[i] for i in kept], comma)
    for time, *columns in _blocks(chain(sample, rows), picked, recording.resets):
        times.append(np.array([clock.seconds(cell) for cell in time]) if clock else cells.numbers(time, comma))
        table.add(columns)
    scale = 1.0 if clock else _time_scale(layout.headings[layout.time], choices)
    recording.time = np.concatenate(times or [np.empty(0)]) * scale
    recording.columns, recording.clock_time = table.columns(), bool(clock) or long
    if isinstance(table, _LongTable):
        recording.labels = table.labels()
    return recording


def _has_clock_times(sample: list[list[str]], column: int) -> bool:
    times = [row[column] for row in sample if len(row) > column and re.search(r"\d", row[column])]
    return sum(":" in time for time in times) * 2 > len(times)


def _blocks(rows: Iterable[list[str]], picked: list[int], resets: list[int]) -> Iterator[Sequence[Sequence[str]]]:
    """The picked columns, some thousand rows at a time, so that a long log is never held whole."""
    width, pick, done = max(picked) + 1, itemgetter(*picked, 0), 0
    block: list[tuple[str, ...]] = []
    for row in rows:
        if len(row) < width:
            if row and row[0].startswith("MARK") and "RESET" in row[0].upper():
                resets.append(done + len(block))
            if len(row) < 2:
                continue
            row = [*row, *[""] * width]
        block.append(pick(row))
        if len(block) == _BLOCK_ROWS:
            yield list(zip(*block, strict=True))[:-1]
            block, done = [], done + len(block)
    if block:
        yield list(zip(*block, strict=True))[:-1]


class _WideTable:
    """A column for each channel."""

    def __init__(self, headings: list[Heading], decimal_comma: bool) -> None:
        self._comma = decimal_comma
        self._blocks: list[tuple[Heading, list[Floats]]] = [(column, [np.empty(0)]) for column in headings]

    def add(self, columns: Sequence[Sequence[str]]) -> None:
        for (_, blocks), column in zip(self._blocks, columns, strict=True):
            blocks.append(cells.numbers(column, self._comma))

    def columns(self) -> list[tuple[Heading, Floats]]:
        return [(column, np.concatenate(blocks)) for column, blocks in self._blocks]


class _LongTable:
    """A row for each reading, as Car Scanner writes them."""

    def __init__(self, choices: Choices, decimal_comma: bool) -> None:
        self._choices, self._comma = choices, decimal_comma
        self._numbers: dict[tuple[str, str], int] = {}
        self._pids, self._values = [np.empty(0)], [np.empty(0)]

    def add(self, columns: Sequence[Sequence[str]]) -> None:
        pids, values, unit_cells = columns
        keys = zip(pids, unit_cells, strict=True)
        self._pids.append(np.array([self._numbers.setdefault(key, len(self._numbers)) for key in keys]))
        self._values.append(cells.numbers(values, self._comma))

    def labels(self) -> list[str]:
        return [heading(pid).label for pid, _ in self._numbers]

    def columns(self) -> list[tuple[Heading, Floats]]:
        pids, values = np.concatenate(self._pids), np.concatenate(self._values)
        found = ((heading(pid, unit.strip()), n) for (pid, unit), n in self._numbers.items())
        return [(column, np.where(pids == n, values, np.nan)) for column, n in found if wanted(column, self._choices)]


def _time_scale(column: Heading, choices: Choices) -> float:
    written = choices.units.get("time") or column.unit
    if not written and column.name == "time" and column.unit is None:
        raise FanwrightError(f"'{column.label}' has no unit; add one in brackets, or pass --unit time=s or time=ms")
    if unit := units.TIME.unit(written or "s"):
        return unit.scale
    raise FanwrightError(f"'{written}' is not a unit of time; use s, ms or min")


def _split(line: str, separator: str) -> list[str]:
    return [
        cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=separator != "\t"), [])
    ]


def _layout(head: list[str], choices: Choices) -> tuple[Layout, int]:
    """The layout, and the line on which the data starts. Titles and notes above the names are passed over."""
    for number, line in enumerate(head):
        separator = max("\t;,|", key=lambda mark: len(_split(line, mark)))
        labels = _split(line, separator)
        times = sorted(
            (r, i) for i, label in enumerate(labels) if (r := rank("time", heading(label), choices)) is not None
        )
        if times and sum(bool(label) and not label[0].isdigit() for label in labels) > 1:
            below = next((n for n in range(number + 1, len(head)) if head[n].strip(f"{separator}\r\n ")), number)
            unit_row = _unit_row(_split(head[below], separator)) if below > number else []
            headings = _headings(labels, unit_row, _split(head[number - 1], separator))
            layout = Layout(_format(head[:number], headings), separator, headings, times[0][1], number + 1)
            return layout, below + 1 if unit_row else number + 1
    if "time" in choices.columns:
        raise unknown("time column", choices.columns["time"], _split(head[0], ",") if head else [])
    if any("\0" in line for line in head):
        raise FanwrightError("this is no log that Fanwright knows; if it is text, save it again as UTF-8")
    raise FanwrightError("there is no header row with a time column; name the column with --column time=NAME")


def _unit_row(row: list[str]) -> list[str]:
    numeric = sum(bool(re.match(r"[-+]?[\d.,:]+$|\d\d\W|nan$", cell, re.I)) for cell in row)
    return row if len(row) > 1 and not numeric else []


def _headings(labels: list[str], unit_row: list[str], above: list[str]) -> list[Heading]:
    if unit_row and len(above) == len(unit_row) < len(labels):  # HP Tuners leaves commas in names unquoted
        labels = [_SAE_NAMES.get(pid, f"channel {pid}") for pid in above]
    if not unit_row:
        return [heading(label) for label in labels]
    padded = (unit.strip("()[]") for unit in chain(unit_row, [""] * len(labels)))
    return [heading(label, unit) for label, unit in zip(labels, padded, strict=False)]


def _format(above: list[str], headings: list[Heading]) -> str:
    preamble, names = "".join(above).lower(), {column.name for column in headings}
    signs = {
        "HP Tuners CSV": "hp tuners" in preamble,
        "OBD Fusion / OBDLink CSV": "# starttime" in preamble,
        "TunerStudio .msl": "capture date" in preamble or {"clt", "secl"} <= names,
        "Torque CSV": "device time" in names,
        "Car Scanner CSV (long)": {"pid", "value"} <= names,
        "Car Scanner CSV (wide)": "longtitude" in names or any("℃" in column.label for column in headings),
        PLAIN: {"time", "coolant"} <= names,
    }
    return next((name for name, seen in signs.items() if seen), "an OBD CSV")
