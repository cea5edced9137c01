"""Turning a text log's cells into numbers and times."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np

from fanwright.errors import FanwrightError
from fanwright.logs.model import KEY_CODES, Floats

_WORDS = {
    **dict.fromkeys(("off", "no", "false", "inactive"), 0.0),
    **dict.fromkeys(("yes", "true", "active"), 1.0),
    **{word: float(code) for code, word in enumerate(KEY_CODES)},
}
_CLOCK = re.compile(r"(?:(\d{1,2}):)?(\d{1,2}):(\d\d(?:[.,]\d+)?)\s*([ap]\.?m\.?)?", re.I)
_DAY = 86_400


def uses_decimal_comma(cells: Iterable[str], separator: str) -> bool:
    """Judged from a sample of the data, because "1,209" alone could be either."""
    text = "\n".join(cell.strip() for cell in cells)
    if re.search(r"^-?[\d.]+,(\d{1,2}|\d{4,})$|^-?(0|\d{4,}),\d+$", text, re.M):
        return True
    return separator != "," and not re.search(r"^-?[\d,]+\.\d+$", text, re.M)


def numbers(cells: Sequence[str], decimal_comma: bool) -> Floats:
    """Each cell as a number, or NaN. Logs repeat their values, so each spelling is read once."""
    if not decimal_comma:
        with suppress(ValueError):  # most columns are plain numbers throughout
            return np.array(cells, dtype=float)
    read = {cell: number(cell, decimal_comma) for cell in set(cells)}
    return np.array([read[cell] for cell in cells], dtype=float)


def number(cell: str, decimal_comma: bool) -> float:
    """NaN for a cell that is left blank, and infinity, which is counted as a placeholder, for any other non-number."""
    plain = re.sub(r"[\s']", "", unicodedata.normalize("NFKC", cell)).replace("−", "-").lower().removesuffix("%")
    if decimal_comma and ("," in plain or re.fullmatch(r"-?[1-9]\d{0,2}(\.\d{3})+", plain)):
        plain = plain.replace(".", "").replace(",", ".")
    try:
        return float(plain.replace(",", ""))
    except ValueError:
        return _WORDS.get(plain, np.inf if plain.strip("-") else np.nan)


class Clock:
    """Reads times of day. A date is only watched for change, so its order and language do not matter."""

    def __init__(self) -> None:
        self._date: str | None = None
        self._days = 0

    def seconds(self, cell: str) -> float:
        match = _CLOCK.search(cell)
        if not match:
            return np.nan
        hours, minutes, seconds, half = match.groups()
        date = cell[: match.start()]
        if hours is None and (date.strip() or half or seconds.isdigit()):
            raise FanwrightError(f"the time '{cell.strip()}' is unclear; save times as H:MM:SS or as seconds")
        self._days += self._date is not None and date != self._date
        self._date = date
        hour = int(hours or 0) % 12 + 12 * (half[0] in "pP") if half else int(hours or 0)
        return self._days * _DAY + hour * 3600 + int(minutes) * 60 + float(seconds.replace(",", "."))
