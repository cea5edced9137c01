"""A text log's time column, in seconds: times of day, a stopwatch, Unix time or a spreadsheet's days."""

import re
from collections.abc import Sequence

import numpy as np

from fanwright import units
from fanwright.errors import FanwrightError
from fanwright.logs.cells import Cell, Column, Form, decimal_marks, is_blank, word_cell
from fanwright.logs.columns import Sheet, quantities
from fanwright.logs.headings import WORDS_FOR_TIME
from fanwright.logs.model import Floats, Heading

_CLOCK = re.compile(r"(?<![\d:])(?:(\d{1,3}):)?(\d{1,4}):(\d\d(?:[.,]\d+)?)\s*(?:([ap])(?:\.?\s?m)?\b)?", re.I)
_ON_THE_HOUR = re.compile(r"(?<![\d:.])(\d\d?)(?:\.(\d\d))?\s*(?=[ap]\.?m\b)", re.I)
_DATE = re.compile(r"\d\D+\d|\d{8}|\d\W*[^\W\d]{3}|[^\W\d]{3}\W*\d")
_TWO_PARTS = Form(unit=":")  # "12:30", read as minutes and seconds until the column says otherwise
_NO_HOUR = Form(unit=":.")  # "59:58.5", which is all that a spreadsheet keeps of 14:59:58.5
_AM_OR_PM = Form(unit="m")
_HOUR, _DAY = 3600, 86_400
_UNIX_UNITS = {"s": 1.0, "ms": 1e-3, "µs": 1e-6, "ns": 1e-9}
_UNIX_TIMES = (9.4e8, 4.1e9)  # 2000 and 2100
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
            return Cell(np.nan) if is_blank(text) else word_cell(text)
        hours, minutes, seconds, half = match.groups()
        date = spelt[: match.start()].strip()
        if self._has_two_parts and hours and int(hours) >= 24 and seconds == "00":  # a spreadsheet's idea of 24:58
            hours, minutes, seconds = None, hours, minutes
        if hours is None and seconds.isdigit():
            if not (date or half):
                self._has_two_parts = True
                return Cell(int(minutes) * 60 + int(seconds), _TWO_PARTS)
            hours, minutes, seconds = minutes, seconds, "0"
        if _DATE.search(date):  # and not "about", or a date that was typed on the first row only
            self._days += self._date is not None and date != self._date
            self._date = date
        hour = int(hours or 0) % 12 + 12 * (half in "pP") if half else int(hours or 0)
        since_midnight = hour * _HOUR + int(minutes) * 60 + float(seconds.replace(",", "."))
        return Cell(self._days * _DAY + since_midnight, _AM_OR_PM if half else Form() if hours else _NO_HOUR)


def clock_seconds(column: Column, heading: Heading, sheet: Sheet) -> Floats:
    two_parts = column.each(lambda form: form == _TWO_PARTS)
    seconds = column.values.copy()
    has_half = column.each(lambda form: form == _AM_OR_PM)
    if two_parts.any() and (has_half.any() or _counts_hours(seconds, two_parts, heading, sheet)):
        seconds[two_parts] *= 60
    _follow_a_12_hour_clock(seconds, has_half)
    rows = np.flatnonzero(column.each(lambda form: form == _NO_HOUR))
    if len(rows) and seconds[rows].max() < _HOUR:
        seconds[rows[1:]] += _HOUR * np.cumsum(np.diff(seconds[rows]) < -_HOUR / 2)
    return seconds


def _follow_a_12_hour_clock(seconds: Floats, has_half: np.ndarray) -> None:
    """Where am or pm is left out, 1:05 comes ten minutes after 12:55."""
    rows = np.flatnonzero(np.isfinite(seconds))
    bare = ~has_half[rows]
    hours = seconds[rows[bare]] % _DAY // _HOUR
    if not ((hours >= 1) & (hours <= 12)).all():
        return
    steps = np.diff(seconds[rows])
    onward = steps % (_DAY / 2)
    is_open = (bare[1:] | bare[:-1]) & (onward < 3 * _HOUR) & (np.abs(steps) < _DAY)
    seconds[rows[1:]] += np.cumsum(np.where(is_open, onward - steps, 0))


def _counts_hours(seconds: Floats, two_parts: np.ndarray, heading: Heading, sheet: Sheet) -> bool:
    written = sheet.written_unit("time", heading).lower().replace(" ", "")
    unit = units.TIME.unit(written)
    if re.fullmatch(r"h+r?:m+(in)?", written) or (unit and unit.scale == _HOUR):
        return True
    if unit or re.match(r"m+(in)?:s", written) or seconds[two_parts].max() >= 24 * 60:
        return False
    row = np.flatnonzero(two_parts)[-1]
    raise FanwrightError(
        f"the time {int(seconds[row] // 60)}:{int(seconds[row] % 60):02} on line {sheet.lines[row]} could be hours and "
        "minutes, or minutes and seconds; head its column 'time (h:mm)' or 'time (m:ss)', "
        f"or {sheet.choices.how_to_settle('time', 'm:ss')}"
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
    if sheet.written_unit("time", heading).lower() in ("ms", "msec"):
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
    chosen, written = sheet.choices.units.get("time"), sheet.written_unit("time", heading)
    unit, middle = units.TIME.unit(written or heading.name), float(np.median(times))
    unix = next((name for name, scale in _UNIX_UNITS.items() if _UNIX_TIMES[0] < middle * scale < _UNIX_TIMES[1]), None)
    if unit and (chosen or middle * unit.scale < _UNIX_TIMES[1]):
        return unit.scale
    if unix and not chosen:
        scale, symbol, evidence = _UNIX_UNITS[unix], unix, "its times count from 1970"
    elif middle > _UNIX_TIMES[1] or (not written and _may_be_run_together(times)):
        raise FanwrightError(f"a time such as {middle:.0f} seems to have lost its marks; write times as 14:05:30")
    elif written:
        raise FanwrightError(f"'{written}' is not a unit of time; use s, ms or min")
    elif _are_days(times):
        scale, symbol, evidence = _DAY, "days", "that is how a spreadsheet keeps times"
    elif (heading.name in WORDS_FOR_TIME and heading.unit is None) or _may_be_milliseconds(times):
        settle = sheet.choices.how_to_settle("time", "s", "ms")
        raise FanwrightError(f"'{heading.label}' has no unit; add one in brackets, or {settle}")
    else:
        scale, symbol, evidence = 1.0, "s", f"if that is wrong, {sheet.choices.how_to_settle('time', 'ms', 'min')}"
    sheet.warnings.append(f"The unit of '{heading.label}' is taken as {symbol}: {evidence}.")
    return scale


def _may_be_run_together(times: Floats) -> bool:
    """140530 for 14:05:30. A count of seconds would not keep clear of 60 to 99 as it passed each hundred."""
    passes_hundreds = len(np.unique(times // 100)) > 2 and len(np.unique(times % 100)) > 2
    return bool(passes_hundreds and times.min() >= 10_000 and (times % 100 < 60).all())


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
