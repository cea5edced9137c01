"""A log's switch points beside the range of a car with no description, or its own figure."""

from fanwright import units
from fanwright.audit.compare import fan_logged_off, rising_past
from fanwright.audit.remarks import Remark
from fanwright.audit.switching import FAN_CHANNEL, SwitchPoint, is_idling
from fanwright.generic.ranges import Ranges, Span, as_printed
from fanwright.logs.model import Log

_SLACK_C = 3.0  # a log's coarseness, and a source's rounding
_show = units.TEMPERATURE.show


def first_start(ranges: Ranges) -> Span:
    return as_printed(ranges.own.starts) if ranges.own else ranges.starts


def compared_with_range(log: Log, ranges: Ranges, points: list[SwitchPoint]) -> tuple[bool, list[Remark]]:
    """Whether the fan has started within it, and each way in which it differs. Unlogged, the A/C may start it early."""
    due, agreed = first_start(ranges), False
    remarks = list(rising_past(log, ranges.full.high, "where any such car's fans run flat out"))
    if fan := log.channels.get("fan"):
        should = f"by {_show(due.high)}"
        remarks += fan_logged_off(log, is_idling(log, fan.time), due.high + _SLACK_C, should)
    for point in (point for point in points if point.channel != "fan2"):
        if point.on_c is not None and point.on_c > due.high + _SLACK_C:
            remarks.append(_out_of_range(point, ranges, "later", "Its low speed may be dead."))
        elif point.on_c is not None and point.on_c >= due.low - _SLACK_C:
            agreed = True
        elif point.on_c is not None and point.basis == FAN_CHANNEL and "ac" in log.channels:
            remarks.append(_out_of_range(point, ranges, "earlier", "The A/C is off, so it starts too early."))
    return agreed, remarks


def _out_of_range(point: SwitchPoint, ranges: Ranges, how: str, meaning: str) -> Remark:
    assert point.on_c is not None
    times = [edge.time for edge in (*point.ons, *point.offs)]
    due = f"the figure for the {ranges.own}" if ranges.own else "in the cars like it that we know"
    message = f"The fan starts at {_show(point.on_c)}, which is {how} than {due}. {meaning}"
    return Remark("switch-point", min(times), max(times), message)
