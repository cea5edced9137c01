"""A text log's time column, in seconds: times of day, a stopwatch, Unix time or a spreadsheet's days."""

import re
from collections.abc import Sequence

import numpy as np

from fanwright import units
from fanwright.errors import FanwrightError
from fanwright.logs.cells import Cell, Column, Form, decimal_marks, read_cell, word_cell
from fanwright.logs.columns import Sheet, quantities
from fanwright.logs.model import Floats, Heading

_CLOCK = re.compile(r"(?<![\d:])(?:(\d{1,3}):)?(\d{1,4}):(\d\d(?:[.,]\d+)?)\s*(?:([ap])\.?\s?m\b)?", re.I)
_ON_THE_HOUR = re.compile(r"(?<![\d:.])(\d\d?)(?:\.(\d\d))?\s*(?=[ap]\.?m\b)", re.I)
_TWO_PARTS = Form(unit=":")  # "12:30", read as minutes and seconds until the column says otherwise
_NO_HOUR = Form(unit=":.")  # "59:58.5", which is all that a spreadsheet keeps of 14:59:58.5
_HOUR, _DAY = 3600, 86_400
_UNIX_TIMES = ((1e17, 1e-9, "ns"), (1e14, 1e-6, "µs"), (1e11, 1e-3, "ms"), (1e8, 1.0, "s"))  # from 1973 on
_DAY_NUMBERS = (32_874, 73_051)  # a spreadsheet's 1990 and 2100


def has_clock_times(cells: Sequence[str]) -> bool:
    times = [cell for cell in cells if re.search(r"\d", cell)]
    return sum(bool(":" in time or _ON_THE_HOUR.search(time)) for time in times) * 2 > len(times)


class Clock:
    """Reads times with colons. A date is only watched for change, so its order and language do not matter."""

    def __init__(self) -> None:
        self._date: str | None = None
        self._days = 0
        self._has_two_parts = False

    def read(self, text: str) -> Cell:
        spelt = text if ":" in text else _ON_THE_HOUR.sub(lambda time: f"{time[1]}:{time[2] or '00'}", text)
        if not (match := _CLOCK.search(spelt)):
            return word_cell(text) if read_cell(text) != read_cell("") else Cell(np.nan)
        hours, minutes, seconds, half = match.groups()
        date = spelt[: match.start()].strip()
        if self._has_two_parts and hours and int(hours) >= 24 and seconds == "00":  # a spreadsheet's idea of 24:58
            hours, minutes, seconds = None, hours, minutes
        if hours is None and seconds.isdigit():
            if not (date or half):
                self._has_two_parts = True
                return Cell(int(minutes) * 60 + int(seconds), _TWO_PARTS)
            hours, minutes, seconds = minutes, seconds, "0"
        self._days += self._date is not None and date != self._date
        self._date = date
        hour = int(hours or 0) % 12 + 12 * (half in "pP") if half else int(hours or 0)
        since_midnight = hour * _HOUR + int(minutes) * 60 + float(seconds.replace(",", "."))
        return Cell(self._days * _DAY + since_midnight, _NO_HOUR if hours is None else Form())


def clock_seconds(column: Column, heading: Heading, sheet: Sheet) -> Floats:
    two_parts = column.each(lambda form: form == _TWO_PARTS)
    seconds = column.values.copy()
    if two_parts.any() and _counts_hours(seconds, two_parts, heading, sheet):
        seconds[two_parts] *= 60
    rows = np.flatnonzero(column.each(lambda form: form == _NO_HOUR))
    if len(rows) and seconds[rows].max() < _HOUR:
        seconds[rows[1:]] += _HOUR * np.cumsum(np.diff(seconds[rows]) < -_HOUR / 2)
    return seconds


def _counts_hours(seconds: Floats, two_parts: np.ndarray, heading: Heading, sheet: Sheet) -> bool:
    written = (sheet.choices.units.get("time") or heading.unit or "").lower().replace(" ", "")
    unit = units.TIME.unit(written)
    if re.fullmatch(r"h+r?:m+(in)?", written) or (unit and unit.scale == _HOUR):
        return True
    if unit or re.match(r"m+(in)?:s", written) or seconds[two_parts].max() >= 24 * 60:
        return False
    row = np.flatnonzero(two_parts)[-1]
    raise FanwrightError(
        f"the time {int(seconds[row] // 60)}:{int(seconds[row] % 60):02} on line {sheet.lines[row]} could be hours and "
        "minutes, or minutes and seconds; head its column 'time (h:mm)' or 'time (m:ss)', or pass --unit time=m:ss"
    )


def counted_seconds(column: Column, heading: Heading, sheet: Sheet) -> Floats:
    """Times that are plain numbers."""
    column = column._replace(
        values=column.in_thousands() if _parts_thousands(column, heading, sheet) else column.values
    )
    heading, values = quantities(column, "time", heading, sheet)
    times = values[np.isfinite(values)]
    return values * _scale(times, heading, sheet) if len(times) else values


def _parts_thousands(column: Column, heading: Heading, sheet: Sheet) -> bool:
    if (shown := column.parts_thousands(decimal_marks(column.used_forms()))) is not None:
        return shown
    as_decimals, as_thousands = (_steps_back(values) for values in (column.values, column.in_thousands()))
    if as_decimals != as_thousands:
        return as_thousands < as_decimals
    if (shown := column.parts_thousands(sheet.decimal_marks)) is not None:
        return shown
    if (sheet.choices.units.get("time") or heading.unit or "").lower() in ("ms", "msec"):
        return True
    row = np.flatnonzero(column.each(lambda form: bool(form.either_way)))[0]
    mark = column.form_at(row).either_way
    written = f"the time {column.values[row]:.3f} on line {sheet.lines[row]}".replace(".", mark)
    if mark == "," and sheet.separator != ";":
        raise FanwrightError(f"{written} could be read two ways; save it with a decimal point and no thousands mark")
    sheet.warnings.append(f"In {written}, the mark is taken as a decimal one.")
    return False


def _steps_back(values: Floats) -> int:
    return int(np.count_nonzero(np.diff(values[np.isfinite(values)]) < 0))


def _scale(times: Floats, heading: Heading, sheet: Sheet) -> float:
    chosen = sheet.choices.units.get("time")
    written = chosen or heading.unit or ("s" if heading.name == "seconds" else "")
    unit, middle = units.TIME.unit(written), float(np.median(times))
    since_1970 = next(((scale, symbol) for least, scale, symbol in _UNIX_TIMES if middle > least), None)
    if since_1970 and not chosen and not (unit and unit.scale >= since_1970[0] and middle * unit.scale < 1e10):
        scale, symbol, evidence = *since_1970, "its times count from 1970"
    elif unit:
        return unit.scale
    elif written:
        raise FanwrightError(f"'{written}' is not a unit of time; use s, ms or min")
    elif _are_days(times):
        scale, symbol, evidence = _DAY, "days", "that is how a spreadsheet keeps times"
    elif (heading.name == "time" and heading.unit is None) or _may_be_milliseconds(times):
        raise FanwrightError(f"'{heading.label}' has no unit; add one in brackets, or pass --unit time=s or time=ms")
    else:
        scale, symbol, evidence = 1.0, "s", "if that is wrong, pass --unit time=ms or time=min"
    sheet.warnings.append(f"The unit of '{heading.label}' is taken as {symbol}: {evidence}.")
    return scale


def _are_days(times: Floats) -> bool:
    """As seconds, the log would be over at once. A time of day with no date is a fraction of one."""
    dated = _DAY_NUMBERS[0] < times.min() and times.max() < _DAY_NUMBERS[1] and np.ptp(times) < 1
    undated = times.min() >= 0 and times.max() < 1 and not np.allclose(times, times.round(3), rtol=0)
    return bool(dated or undated)


def _may_be_milliseconds(times: Floats) -> bool:
    """As seconds, the readings would be very far apart, or the drive very long."""
    steps = np.diff(np.unique(times))
    step = float(np.median(steps)) if len(steps) else 0
    return step >= 500 or (step >= 10 and float(np.ptp(times)) > 6 * _HOUR)
