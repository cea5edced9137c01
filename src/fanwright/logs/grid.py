"""The rows below a text log's header, to a recording. They are taken in blocks, so a long log is never held whole."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from operator import itemgetter
from typing import Any

import numpy as np

from fanwright.errors import FanwrightError
from fanwright.logs import times
from fanwright.logs.cells import Cells, Column, decimal_marks, read_cell
from fanwright.logs.columns import Sheet, readings
from fanwright.logs.headings import DIMENSIONS, channel_of, heading, wanted
from fanwright.logs.model import Choices, Heading, Recording
from fanwright.logs.overfull import Overfull
from fanwright.logs.rows import Row
from fanwright.text import one_line

_SAMPLED_ROWS, _BLOCK_ROWS = 200, 20_000
_LONG_FORM = ("pid", "value", "units")


@dataclass(frozen=True)
class Layout:
    format: str
    separator: str
    headings: list[Heading]
    time: int  # which column
    header_line: int | None = None
    header: Sequence[str] = ()  # its cells, as they are written


def read_rows(rows: Iterator[Row], layout: Layout, choices: Choices) -> Recording:
    head = list(islice(rows, _SAMPLED_ROWS))
    grid = _Grid([cells for _, cells in head], layout, choices)
    grid.gather(chain(head, rows))
    return grid.settled()


class _Grid:
    """The cells are all gathered first, since the last row may show how the first is to be read."""

    def __init__(self, sample: list[list[str]], layout: Layout, choices: Choices) -> None:
        self._sample, self._layout, self._choices = sample, layout, choices
        self._marks = decimal_marks(read_cell(text).form for text in _some_cells(sample))
        is_long = set(_LONG_FORM) <= {column.name for column in layout.headings}
        self._table = _LongTable(layout, choices) if is_long else _WideTable(layout, choices)
        sampled_times = [row[layout.time] for row in sample if len(row) > layout.time]
        self._clock = times.Clock() if times.has_clock_times(sampled_times) else None
        self._times, self._lines = Cells(), [np.empty(0, np.int32)]
        self._recording = Recording(layout.format, np.empty(0), [], [], header_line=layout.header_line)
        self._recording.clock_time = is_long or self._clock is not None
        self._recording.written_time = one_line(next(filter(str.strip, sampled_times), ""))[:40]

    def gather(self, rows: Iterable[Row]) -> None:
        layout, recording = self._layout, self._recording
        picked, names = [layout.time, *self._table.picked], len(layout.headings)
        may_be_wider = layout.separator != "," or "." in self._marks
        sound = Overfull(self._sample, names, names - 1 in picked, may_be_wider).left_out_of(rows, recording.warnings)
        for numbers, time_texts, *columns in _blocks(sound, layout, picked, recording.resets):
            self._lines.append(np.array(numbers, np.int32))
            self._table.add(columns)
            if self._clock:
                self._times.add([self._clock.read(text) for text in time_texts])
            else:
                self._times.add_texts(time_texts)

    def settled(self) -> Recording:
        layout, recording = self._layout, self._recording
        time, found = self._times.column(), list(self._table.columns())
        marks = self._marks | decimal_marks(form for _, column in found for form in column.used_forms())
        sheet = Sheet(self._choices, layout.separator, marks, np.concatenate(self._lines), recording.warnings)
        is_data = np.isfinite(time.values)  # a row with no number at all is a note, or the header again
        for _, column in found:
            is_data |= np.isfinite(column.values)
        to_seconds = times.clock_seconds if self._clock else times.counted_seconds
        recording.time = to_seconds(time.only(is_data), layout.headings[layout.time], sheet)
        recording.columns = [readings(column.only(is_data), name, sheet) for name, column in found]
        recording.labels = self._table.labels()
        return recording


def _some_cells(sample: list[list[str]]) -> Iterable[str]:
    """Enough to see which decimal mark the file uses."""
    return islice(dict.fromkeys(text for row in sample for text in row if "." in text or "," in text), 500)


def _blocks(rows: Iterable[Row], layout: Layout, picked: list[int], resets: list[int]) -> Iterator[list[Any]]:
    """The rows' line numbers, and then the picked columns."""
    width, done = max(picked) + 1, 0
    pick = itemgetter(*picked, 0)  # with a spare, as a single item would not come in a tuple
    time_label = layout.header[layout.time] if layout.time < len(layout.header) else None
    block: list[tuple[Any, ...]] = []
    for number, cells in rows:
        if len(cells) < width:
            if cells and cells[0].startswith("MARK") and "RESET" in cells[0].upper():
                resets.append(done + len(block))
            if len(cells) < 2:
                continue
            cells = [*cells, *[""] * width]
        if cells[layout.time].strip() == time_label:
            _check_same_header(number, cells, layout, picked)
        block.append((number, *pick(cells)))
        if len(block) == _BLOCK_ROWS:
            yield list(zip(*block, strict=True))[:-1]
            block, done = [], done + len(block)
    if block:
        yield list(zip(*block, strict=True))[:-1]


def _check_same_header(number: int, cells: list[str], layout: Layout, picked: list[int]) -> None:
    """An app that adds a second drive to a file writes its header again, perhaps with other channels."""
    if any([cells[place].strip()] != list(layout.header[place : place + 1]) for place in picked):
        raise FanwrightError(f"a second header on line {number} has other columns; split the file there")


class _WideTable:
    """A column for each channel."""

    def __init__(self, layout: Layout, choices: Choices) -> None:
        self._headings = layout.headings
        self.picked = [place for place, column in enumerate(layout.headings) if wanted(column, choices)]
        self._cells = [Cells() for _ in self.picked]

    def add(self, columns: Sequence[Sequence[str]]) -> None:
        for cells, texts in zip(self._cells, columns, strict=True):
            cells.add_texts(texts)

    def labels(self) -> list[str]:
        return [column.label for column in self._headings]

    def columns(self) -> Iterator[tuple[Heading, Column]]:
        for place, cells in zip(self.picked, self._cells, strict=True):
            yield self._headings[place], cells.column()


class _LongTable:
    """A row for each reading, as Car Scanner writes them."""

    def __init__(self, layout: Layout, choices: Choices) -> None:
        names = [column.name for column in layout.headings]
        self.picked = [names.index(name) for name in _LONG_FORM]
        self._choices = choices
        self._numbers: dict[tuple[str, str], int] = {}
        self._pids, self._cells = [np.empty(0)], Cells()

    def add(self, columns: Sequence[Sequence[str]]) -> None:
        pids, values, unit_cells = columns
        keys = zip(pids, unit_cells, strict=True)
        self._pids.append(np.array([self._numbers.setdefault(key, len(self._numbers)) for key in keys]))
        self._cells.add_texts(values)

    def labels(self) -> list[str]:
        return [heading(pid).label for pid, _ in self._numbers]

    def columns(self) -> Iterator[tuple[Heading, Column]]:
        """A PID whose unit was changed on the way is still one column, in its first unit."""
        pids, column = np.concatenate(self._pids), self._cells.column()
        merged: dict[tuple[str, str | None], tuple[Heading, list[int]]] = {}
        for (pid, unit), number in self._numbers.items():
            name = heading(pid, unit.strip())
            if not (channel := channel_of(name, self._choices)):
                continue
            own = DIMENSIONS[channel].unit(name.unit or "") if channel in DIMENSIONS else None
            first, numbers = merged.setdefault((pid, None if own else unit), (name, []))
            if own and numbers and (target := DIMENSIONS[channel].unit(first.unit or "")):
                column.values[pids == number] = target.from_base(own.to_base(column.values[pids == number]))
            numbers.append(number)
        for name, numbers in merged.values():
            yield name, column.only(np.isin(pids, numbers))
