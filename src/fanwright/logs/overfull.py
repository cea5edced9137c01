"""Rows with more cells than the header has names. An unquoted 90,5 or 1,200 is two cells, and shifts all after it."""

import math
from collections.abc import Iterable, Iterator

from fanwright.errors import FanwrightError
from fanwright.logs.cells import read_cell
from fanwright.logs.columns import SWITCH_WORDS
from fanwright.logs.rows import Row

_MOST_SHIFTED = 0.1


class Overfull:
    """`may_be_wider` is for a file whose separator cannot be a decimal mark, and so may have columns with no name."""

    def __init__(self, sample: list[list[str]], names: int, last_is_read: bool, may_be_wider: bool) -> None:
        narrowest = min((len(cells) for cells in sample if len(cells) >= names), default=names)
        self._width = narrowest if may_be_wider else names
        self._last_is_read = last_is_read and self._width == names
        last_cells = [cells[self._width - 1] for cells in sample if len(cells) == narrowest]
        self._ends_in_numbers = not last_cells or any(map(_is_number, last_cells))

    def left_out_of(self, rows: Iterable[Row], warnings: list[str]) -> Iterator[Row]:
        count = shifted = first = 0
        for number, cells in rows:
            count += 1
            if len(cells) > self._width and self._is_shifted(cells):
                shifted, first = shifted + 1, first or number
            else:
                yield number, cells
        if shifted > max(1, _MOST_SHIFTED * count):
            raise FanwrightError(
                f"line {first} has more cells than the header has names, as do {shifted - 1} more; "
                "name every column, and put quotes round any number or note that has a comma in it"
            )
        if shifted:
            warnings.append(f"Left out: {shifted} row(s) with more cells than the header has names, from line {first}.")

    def _is_shifted(self, cells: list[str]) -> bool:
        """A spare separator at the end is harmless, and so are those within a note that comes last."""
        last = cells[self._width - 1]
        if not "".join(cells[self._width :]).strip():
            return _is_number(last) and not self._ends_in_numbers
        word = read_cell(last).form.word.lower()
        return self._last_is_read or not word or word in SWITCH_WORDS


def _is_number(text: str) -> bool:
    return math.isfinite(read_cell(text).value)
