"""What the cells of a text log say. What one cell leaves open is kept, for its whole column to settle."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from fanwright.logs.model import Floats
from fanwright.text import one_line, unscrambled

_NUMBER = re.compile(r"([-+]?(?:\d[\d.,]*|[.,]\d+))(e[-+]?\d+)?(\D*)", re.I)
_EITHER_WAY = re.compile(r"^ *[-+]?[1-9]\d{0,2}[.,]\d{3} *$", re.M)
_DECIMAL_POINT = re.compile(r"\.(?!\d{3}\b)|(?<!\d)0\.|\d{4}\.")
_GROUPED = re.compile(r"[-+]?\d{1,3}(?:([.,])\d{2,3})*?([.,])\d{3}(?:(?!\2)([.,])\d*)?")
_SPACING = re.compile(r"(?<!\d)[\s'’]|[\s'’](?!\d)|[\s'’](?=\d{3}(?!\d))")  # but not that of "2 30"
_NO_READING = ("∞", "-∞", "inf", "-inf", "infinity", "n/a", "na", "#n/a", "null", "nodata", "?")
_OTHER_MARK = {".": ",", ",": "."}


class Form(NamedTuple):
    """How a cell is written."""

    decimal: str = ""  # the mark that it shows to be the decimal one
    either_way: str = ""  # the mark in "1,500", which may be decimal or may part the thousands
    unit: str = ""
    word: str = ""  # the whole cell, if it is no number


class Cell(NamedTuple):
    """The value is NaN for a blank or a word, and infinity for a placeholder. A mark is taken to be decimal."""

    value: float
    form: Form = Form()


def read_cell(text: str) -> Cell:
    folded = unicodedata.normalize("NFKC", unscrambled(text).replace("º", "°"))
    plain = _SPACING.sub("", folded).replace("−", "-")
    if plain.lower() == "nan" or not plain.strip("-–—"):
        return Cell(np.nan)
    if plain.lower() in _NO_READING:
        return Cell(np.inf)
    match = _NUMBER.fullmatch(plain)
    if not match or not (marks := _marks(match[1], bool(match[2]))):
        return word_cell(folded)
    digits, form = marks
    return Cell(float(digits + (match[2] or "")), form._replace(unit=match[3].strip("°")))


def is_blank(text: str) -> bool:
    cell = read_cell(text)
    return bool(np.isnan(cell.value)) and not cell.form.word


def word_cell(text: str) -> Cell:
    return Cell(np.nan, Form(word=one_line(text)[:40] or "?"))


def _marks(digits: str, has_exponent: bool) -> tuple[str, Form] | None:
    """The digits as Python reads them, and what their marks show. None if they are no number, as a date is not."""
    marks = re.findall("[.,]", digits)
    if not marks:
        return digits, Form()
    if len(marks) == 1:
        is_open = _EITHER_WAY.match(digits) and not has_exponent
        return digits.replace(",", "."), Form(either_way=marks[0]) if is_open else Form(decimal=marks[0])
    thousands, decimal = marks[0], _OTHER_MARK[marks[0]]
    if not _GROUPED.fullmatch(digits) or decimal in marks[:-1]:
        return None
    return digits.replace(thousands, "").replace(decimal, "."), Form(decimal=decimal)


def decimal_marks(forms: Iterable[Form]) -> set[str]:
    return {form.decimal for form in forms if form.decimal}


class Cells:
    """One column, gathered some thousand rows at a time. Logs repeat themselves, so each form is kept once."""

    def __init__(self) -> None:
        self._numbers: dict[Form, int] = {Form(): 0}
        self._values: list[Floats] = [np.empty(0)]
        self._codes = [np.empty(0, np.int32)]

    def add_texts(self, texts: Sequence[str]) -> None:
        with suppress(ValueError):  # most columns are plain numbers throughout
            values, joined = np.array(texts, dtype=float), "\n".join(texts)
            has_point = _DECIMAL_POINT.search(joined)
            if has_point or not _EITHER_WAY.search(joined):
                self._values.append(values)
                self._codes.append(np.full(len(values), self._code(Form(decimal="." if has_point else "")), np.int32))
                return
        read = {text: read_cell(text) for text in set(texts)}
        self.add([read[text] for text in texts])

    def add(self, cells: Sequence[Cell]) -> None:
        self._values.append(np.array([cell.value for cell in cells]))
        self._codes.append(np.array([self._code(cell.form) for cell in cells], np.int32))

    def _code(self, form: Form) -> int:
        return self._numbers.setdefault(form, len(self._numbers))

    def column(self) -> "Column":
        return Column(np.concatenate(self._values), np.concatenate(self._codes), list(self._numbers))


class Column(NamedTuple):
    values: Floats
    codes: Any  # each row's place in `forms`
    forms: list[Form]

    def only(self, rows: Any) -> "Column":
        """With every other row blank."""
        return Column(np.where(rows, self.values, np.nan), np.where(rows, self.codes, 0), self.forms)

    def each(self, of_form: Callable[[Form], Any]) -> Any:
        """What a function makes of each row's form."""
        return np.array([of_form(form) for form in self.forms])[self.codes]

    def form_at(self, row: int) -> Form:
        return self.forms[int(self.codes[row])]

    def used_forms(self) -> list[Form]:
        return [self.forms[code] for code in np.flatnonzero(np.bincount(self.codes))]

    def in_thousands(self) -> Floats:
        """The values if "1,500" is fifteen hundred."""
        return np.where(self.each(lambda form: bool(form.either_way)), np.round(self.values * 1000), self.values)

    def parts_thousands(self, known_decimal: set[str]) -> bool | None:
        """Whether "1,500" is fifteen hundred, where other cells have shown one mark to be the decimal one."""
        open_marks = {form.either_way for form in self.used_forms() if form.either_way}
        if not open_marks:
            return False
        return open_marks != known_decimal if len(known_decimal) == 1 else None
