"""Lines of text to rows of cells. A quote that is never closed must not swallow the rows below it."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import TypeAlias

Line: TypeAlias = tuple[int, str]  # with its number in the file
Row: TypeAlias = tuple[int, list[str]]
SEPARATORS = "\t;,|"
_MOST_LINES_IN_A_CELL = 10
_OPENS_A_CELL = re.compile(rf'(?:^|[{SEPARATORS}]) *"(?:[^"]|"")*+$')
_CLOSES_A_CELL = re.compile(rf'(?:[^"]|"")*+(?<![{SEPARATORS}])"(?:[{SEPARATORS}]|\s*$)')
_ONE_CELL = re.compile(r'"((?:[^"]|"")*+)"\s*')
_STARTS_A_ROW = re.compile(rf'\s*"?\d[^{SEPARATORS}"]*"?[{SEPARATORS}]\s*"?[-\d{SEPARATORS}]')


def cells_of(line: str, separator: str) -> list[str]:
    if '"' in line:
        try:
            return next(csv.reader([line], delimiter=separator, skipinitialspace=separator != "\t", strict=True))
        except csv.Error:  # a stray quote
            line = line.replace('"', "")
    return line.rstrip("\r\n").split(separator)


def stripped_cells(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in cells_of(line, separator)]


def likeliest_separator(line: str) -> str:
    return max(SEPARATORS, key=lambda mark: len(next(csv.reader([line], delimiter=mark, skipinitialspace=True), [])))


def rows_of(lines: Iterator[Line], separator: str) -> Iterator[Row]:
    return ((number, cells_of(line, separator)) for number, line in lines)


def with_cells_whole(lines: Iterator[Line]) -> Iterator[Line]:
    """A spreadsheet's cell may hold line breaks. Its lines are joined, unless one of them looks like a row of data."""
    ahead: deque[Line] = deque()
    while line := ahead.popleft() if ahead else next(lines, None):
        number, text = line
        if text.count('"') % 2 and _OPENS_A_CELL.search(text):
            ahead.extend(islice(lines, _MOST_LINES_IN_A_CELL - len(ahead)))
            for _ in range(_lines_to_close(ahead)):
                text = f"{text.rstrip()} {ahead.popleft()[1]}"
        if text.startswith('"') and (row := _ONE_CELL.fullmatch(text)):  # a spreadsheet had the row in one column
            text = row[1].replace('""', '"')
        yield number, text


def _lines_to_close(ahead: deque[Line]) -> int:
    for count, (_, text) in enumerate(ahead, 1):
        if _STARTS_A_ROW.match(text):
            break
        if text.count('"') % 2:
            return count if _CLOSES_A_CELL.match(text) else 0
    return 0
