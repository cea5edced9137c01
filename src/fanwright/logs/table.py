"""Text logs with a row of names: the plain log, OBD apps' CSVs, HP Tuners' CSV and TunerStudio's .msl."""

import re
from collections.abc import Iterator
from itertools import chain

from fanwright.errors import FanwrightError, unknown
from fanwright.logs.grid import Layout, read_rows
from fanwright.logs.headings import heading, rank
from fanwright.logs.model import FORMATS, PLAIN, Choices, Heading, Recording
from fanwright.logs.rows import Line, likeliest_separator, rows_of, stripped_cells
from fanwright.text import one_line

_SAE_NAMES = {"0": "Offset", "5": "Engine Coolant Temp", "12": "Engine RPM", "13": "Vehicle Speed"}
_MSL = "TunerStudio .msl"


def read_table(head: list[Line], rest: Iterator[Line], choices: Choices) -> Recording:
    layout, first_row = _layout(head, choices)
    return read_rows(rows_of(chain(head[first_row:], rest), layout.separator), layout, choices)


def likely_labels(head: list[Line]) -> list[str]:
    """Of a file that could not be read: the cells of the line that has the most names, and no numbers."""
    rows = (stripped_cells(line, likeliest_separator(line)) for _, line in head if "\0" not in line)
    named = ([one_line(cell) for cell in row if cell] for row in rows if _unit_row(row))
    return max(named, key=len, default=[])


def _layout(numbered: list[Line], choices: Choices) -> tuple[Layout, int]:
    """The layout, and where among these lines the data starts. Titles and notes above the names are passed over."""
    head = [line for _, line in numbered]
    for place, line in enumerate(head):
        separator = likeliest_separator(line)
        labels = stripped_cells(line, separator)
        times = sorted(
            (r, i) for i, label in enumerate(labels) if (r := rank("time", heading(label), choices)) is not None
        )
        if times and sum(bool(label) and not label[0].isdigit() for label in labels) > 1:
            below = next((n for n in range(place + 1, len(head)) if head[n].strip(f"{separator}\r\n ")), place)
            unit_row = _unit_row(stripped_cells(head[below], separator)) if below > place else []
            headings = _headings(labels, unit_row, stripped_cells(head[place - 1], separator))
            form, time = _format(head[:place], headings), times[0][1]
            if form == _MSL and not headings[time].unit:  # TunerStudio's is always in seconds
                headings[time] = heading(headings[time].label, "s")
            layout = Layout(form, separator, headings, time, numbered[place][0], labels)
            return layout, below + 1 if unit_row else place + 1
    if "time" in choices.columns:
        raise unknown("time column", choices.columns["time"], stripped_cells(head[0], ",") if head else [])
    if not likely_labels(numbered) and not any(line[:1].isdigit() for line in head):
        raise FanwrightError(f"this is no log that we can read. We take {FORMATS}")
    raise FanwrightError(
        f"there is no header row with a time column; {choices.how_to_name('time')}. "
        "Columns must be parted by commas, semicolons or tabs, and the text be UTF-8, UTF-16 or Windows-1252"
    )


def _unit_row(row: list[str]) -> list[str]:
    numeric = sum(bool(re.match(r"(?!1/)[-+]?[.,]?\d|nan$", cell, re.I)) for cell in row)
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
        _MSL: "capture date" in preamble or {"clt", "secl"} <= names,
        "Torque CSV": "device time" in names,
        "Car Scanner CSV (long)": {"pid", "value"} <= names,
        "Car Scanner CSV (wide)": "longtitude" in names or any("℃" in column.label for column in headings),
        PLAIN: {"time", "coolant"} <= names,
    }
    return next((name for name, seen in signs.items() if seen), "an OBD CSV")
