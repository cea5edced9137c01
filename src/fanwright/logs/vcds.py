"""VCDS logs: a name runs down several header rows, and each group of channels has a time column of its own."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, zip_longest

from fanwright.errors import FanwrightError
from fanwright.logs.cells import read_cell
from fanwright.logs.grid import Layout, read_rows
from fanwright.logs.headings import heading
from fanwright.logs.model import Choices, Heading, Recording
from fanwright.logs.rows import Line, Row, likeliest_separator, rows_of, stripped_cells

_STAMPS = ("stamp", "marke", "zapisu")  # the second word of TIME STAMP, in each of its languages that we know
_NO_PART_OF_A_NAME = re.compile(r"loc\..*|(group|gruppe|grupa) \w:?|'\d+|[gf]\d+|\(\w+\)|not running", re.I)
_NO_READING = "65535"


def stamp_line(head: list[Line]) -> int | None:
    """Where among these lines the one is that marks the time columns."""
    for place, (_, line) in enumerate(head):
        cells = stripped_cells(line, likeliest_separator(line))
        if len(cells) > 2 and cells[1].lower() in _STAMPS:
            return place
    return None


def read_vcds(head: list[Line], stamp_at: int, rest: Iterator[Line], choices: Choices) -> Recording:
    separator = likeliest_separator(head[stamp_at][1])
    rows = [stripped_cells(line, separator) for _, line in head]
    stamps = [place for place, cell in enumerate(rows[stamp_at]) if cell.lower() in _STAMPS]
    data_at = next((n for n in range(stamp_at, len(rows)) if re.match(r"\d", "".join(rows[n][1:2]))), None)
    if data_at is None:
        raise FanwrightError("this VCDS log has no rows of data")
    above = [row for row in rows[:stamp_at] if any(row)][-2:]
    # The lines about the car and the date start in the first column. Of the header's, only "Marker" does.
    header = [row for row in above[:-1] if not row[0]] + above[-1:] + [r for r in rows[stamp_at:data_at] if any(r)]
    headings = _headings(header, stamps)
    data = rows_of(chain(head[data_at:], rest), separator)
    layout = Layout("VCDS CSV", separator, headings, 0, head[stamp_at][0])
    return read_rows(_one_time_a_row(data, stamps, len(headings)), layout, choices)


def _headings(header: list[list[str]], stamps: list[int]) -> list[Heading]:
    """The last header row holds the units. The first column, of markers, is given over to the time."""
    columns = list(zip_longest(*header, fillvalue=""))
    names = []
    for place, (*pieces, _) in enumerate(columns):
        name = " ".join(piece for piece in pieces if piece and not _NO_PART_OF_A_NAME.fullmatch(piece))
        names.append("" if place in stamps else re.sub(r"\s*\(G\d+\)", "", name))
    headings = [heading("Time", "s")]
    for place, name in enumerate(names[1:], 1):
        label = f"{name} in column {place + 1}" if name and names.count(name) > 1 else name
        headings.append(replace(heading(name, columns[place][-1]), label=label))
    return headings


def _one_time_a_row(rows: Iterator[Row], stamps: list[int], width: int) -> Iterator[Row]:
    groups = list(zip(stamps, [*stamps[1:], width], strict=True))
    for number, cells in rows:
        parts = []
        for start, end in groups:
            if stamp := "".join(cells[start : start + 1]).strip():
                values = ["∞" if cell.strip() == _NO_READING else cell for cell in cells[start + 1 : end]]
                parts.append([stamp, *[""] * start, *values])
        for part in sorted(parts, key=lambda part: read_cell(part[0]).value):
            yield number, part
