"""Haltech NSP logs: a block of lines for each channel, then rows of raw integers."""

import re
from collections.abc import Iterator
from itertools import chain

import numpy as np

from fanwright.errors import FanwrightError
from fanwright.logs.grid import Layout, read_rows
from fanwright.logs.headings import heading
from fanwright.logs.model import Choices, Recording
from fanwright.logs.rows import Line, rows_of

SIGNATURE = "%datalog%"
_TENTHS_OF = {"temperature": "K", "speed": "km/h"}
_NO_READING = 2e9
_MOST_CHANNELS = 5000


def read_haltech(lines: Iterator[Line], choices: Choices) -> Recording:
    names: list[str] = []
    types: dict[int, str] = {}
    for number, line in lines:
        if first_row := re.match(r'"?\d\d?:\d\d:\d\d(?:[.,]\d+)?"?([,;\t])', line):
            rows = rows_of(chain([(number, line)], lines), first_row[1])
            break
        key, _, value = (part.strip('",;\t\r\n ') for part in line.partition(":"))
        if key.lower() == "channel" and len(names) < _MOST_CHANNELS:
            names.append(value)
        elif key.lower() == "type":
            types[len(names) - 1] = value.lower()
    else:
        raise FanwrightError("this Haltech log has no rows of data")
    headings = [heading("Time", "s"), *(heading(n, _TENTHS_OF.get(types.get(i, ""), " ")) for i, n in enumerate(names))]
    recording = read_rows(rows, Layout("Haltech CSV", first_row[1], headings, 0), choices)
    for column, values in recording.columns:
        values[np.abs(values) > _NO_READING] = np.inf  # counted and dropped with the other placeholders
        values /= 10 if column.unit in _TENTHS_OF.values() else 1
    return recording
