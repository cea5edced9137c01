"""From a limit as it is written, such as "below 70 km/h, until above 75 km/h", to its conditions."""

import re
from collections.abc import Iterable
from dataclasses import replace

from fanwright import units
from fanwright.errors import FanwrightError
from fanwright.loading.file_format import FigureTable, LimitTable
from fanwright.loading.read_figures import Reader
from fanwright.system.causes import Condition, Duty
from fanwright.system.figures import QUANTITIES, Band, Figure, Threshold
from fanwright.text import one_line


def read_limit(table: LimitTable, quantity: str, reader: Reader, hysteresis: Figure | None = None) -> list[Condition]:
    """One condition, or two for a range. With no `until` it ends at its own threshold, less any `hysteresis`."""
    reader = reader.within(table)
    start, *ending = re.split(r"[,;\s]\s*until\s+", table.value, maxsplit=1, flags=re.I)
    if ending and table.until:
        raise FanwrightError(f"'{table.value}' has an 'until' already")
    until = FigureTable(value=ending[0]) if ending else table.until
    if ends := units.parse_range(re.sub(r"(?i)^\s*from\s+", "", start), QUANTITIES[quantity]):
        if until or "±" in start:
            raise FanwrightError(f"'{table.value}' is read as a range; for a threshold, start with 'reaches'")
        lower, upper = (_range_end(start, end, quantity, reader) for end in ends)
        return [_condition(lower, None, hysteresis), _condition(upper.opposite(), None, hysteresis)]
    threshold = reader.threshold(FigureTable(value=start.rstrip(",; ")), quantity)
    return [_condition(threshold, _release(until, threshold, reader) if until else None, hysteresis)]


def has_until(table: LimitTable) -> bool:
    return bool(table.until or re.search(r"\suntil\s", table.value, re.I))


def _range_end(written: str, value: float, quantity: str, reader: Reader) -> Threshold:
    exact = f"from {value:.4f} {QUANTITIES[quantity].units[0].symbol}"
    try:
        return replace(reader.threshold(FigureTable(value=exact), quantity), value=value, written="")
    except FanwrightError:
        raise FanwrightError(f"'{written}' goes far past boiling; did you mean °F?") from None


def _release(until: FigureTable, start: Threshold, reader: Reader) -> Threshold:
    """A bare figure is one to come back to."""
    if re.match(r"\s*[-+\d]", until.value) and not re.search(r"\s(or|and)\s", until.value, re.I):
        until = until.model_copy(update={"value": f"{'drops to' if start.rising else 'reaches'} {until.value}"})
    return reader.threshold(until, start.quantity)


def _condition(start: Threshold, until: Threshold | None, hysteresis: Figure | None) -> Condition:
    if until and until.rising == start.rising:
        needed = "a falling one: 'below ...' or 'drops to ...'" if start.rising else "a rising one: 'above ...'"
        raise FanwrightError(f"'{until.written}' must act on {needed}")
    if until and not start.rising and start.holds(until.edge / 1000):
        raise FanwrightError(f"'{until.written}' must lie above '{start.written}', which it ends")
    other = until or start.opposite()
    on, off = (start, other) if start.rising else (other, start)
    if hysteresis and not until:
        off = Threshold(on.quantity, "<", on.value - hysteresis.value, provenance=hysteresis.provenance)
    return Condition(start.quantity, Band(on, off), negated=not start.rising)


def in_order(conditions: Iterable[Condition], ramp: str | None = None) -> tuple[Condition, ...]:
    """What the cause is chiefly about comes first: its ramp, or else the heat."""
    inputs = [ramp, "coolant", "oil", "transmission", "ac_pressure"]

    def rank(condition: Condition) -> tuple[bool, int, bool]:
        place = inputs.index(condition.input) if condition.input in inputs else len(inputs)
        return condition.negated, place, condition.band is not None

    return tuple(sorted(conditions, key=rank))


def read_duty(written: str) -> Duty:
    ends = [units.parse(end, units.SHARE) for end in re.split(r"\s+to\s+", written, maxsplit=1)]
    if ends[0] > ends[-1] or any(end != round(end) for end in ends):
        raise FanwrightError(f"'{one_line(written)}' must be in whole percent, and a ramp must rise")
    return round(ends[0]), round(ends[-1])
