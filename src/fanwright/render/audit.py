"""An audit, in words and as a chart."""

from typing import TYPE_CHECKING

from fanwright import units
from fanwright.audit.audit import Audit
from fanwright.audit.switching import FAN_CHANNEL, SwitchPoint
from fanwright.overheating import Drive
from fanwright.render.blocks import Block, Heading, Items, Paragraph, Table, section

if TYPE_CHECKING:
    from fanwright.render.chart import Figure

_show = units.TEMPERATURE.show
_DIAGNOSE = "A log cannot name the part at fault, so start a diagnosis from it."


def audit_title(found: Audit) -> str:
    against = found.car or (found.system and found.system.name)
    return f"Audit of {found.log.name}" + (f" against {against}" if against else "")


def audit_blocks(found: Audit) -> list[Block]:
    return [*verdict_blocks(found), *detail_blocks(found)]


def verdict_blocks(found: Audit) -> list[Block]:
    return [Heading(audit_title(found)), _verdict(found), *section("What to do next", Paragraph(_next_step(found)))]


def detail_blocks(found: Audit) -> list[Block]:
    log, (low, high) = found.log, found.coolant_range
    time = log.channels["coolant"].time
    points = Table(("On", "Off", "Spread", "Cycles", "From"), [_point_row(point) for point in found.switch_points])
    none = Paragraph("None: no fan channel switches with the temperature, and there are not three like cycles at idle.")
    tune = (
        [Paragraph("The tune in the file says on at {} and off at {}.".format(*map(_show, log.tune)))]
        if log.tune
        else []
    )
    remarks = [f"{units.clock(r.start_s)} to {units.clock(r.end_s)}: {r.message}" for r in found.remarks]
    return [
        Paragraph(
            f"Coolant: {_show(low)} to {_show(high)}, in {len(time)} readings over {units.clock(time[-1] - time[0])}."
        ),
        *section("Findings", Items(remarks)),
        *section("Switch points", points if found.switch_points else none, *tune),
        *_normal_for_the_car(found),
        *section("What was read", *(Paragraph(line, "quiet") for line in log.account())),
    ]


def _verdict(found: Audit) -> Paragraph:
    """The gravest thing that the log shows."""
    if _overheats(found):
        return Paragraph(f"The engine overheats, to {_show(found.coolant_range[1])}.", "error")
    if found.verdict == "differs":
        against = "what is normal for such a car" if found.ranges else "the description"
        return Paragraph(f"Differs from {against}. {found.remarks[0].message}", "error")
    if found.remarks:
        but = "The fan's switch points match, but there is more" if found.verdict == "matches" else "This needs a look"
        return Paragraph(f"{but}. {found.remarks[0].message}", "warning")
    if found.verdict == "matches":
        return Paragraph(_how_it_matches(found), "good")
    return Paragraph("Cannot tell whether this is right, though nothing in the log is plainly wrong.", "warning")


def _overheats(found: Audit) -> bool:
    return any(remark.kind == "overheating" for remark in found.remarks)


def _how_it_matches(found: Audit) -> str:
    if not found.ranges:
        return "Matches: the log crosses the first stage's thresholds, and agrees with them."
    if found.ranges.own:
        return "Matches: the fan starts at this car's own figure."
    return "Matches: the fan starts within the usual range. A dead low speed can still hide in so wide a range."


def _next_step(found: Audit) -> str:
    if found.drive is Drive.NO:
        until = "the cause is found" if _overheats(found) else "its fans have been tested"
        return f"Do not drive it until {until}. Check the coolant's level when it is cold. {_DIAGNOSE}"
    if found.remarks:
        return f"Buy nothing yet, and watch the gauge if you drive. {_DIAGNOSE}"
    if found.verdict == "matches":
        return "This log calls for nothing. If the fan still troubles you, start a diagnosis, and say what it does."
    return found.advice


def _normal_for_the_car(found: Audit) -> list[Block]:
    if not found.ranges:
        return []
    from fanwright.generic.vehicle_list import is_often_belt_driven
    from fanwright.render.ranges import range_lines

    lines = list(range_lines(found.ranges))
    if found.car and is_often_belt_driven(found.car):
        lines.append("On this model the belt often turns the only fan, and then none of this applies.")
    return section("What a healthy car does", Items(lines))


def _point_row(point: SwitchPoint) -> tuple[str, ...]:
    on, off = ("not seen" if celsius is None else _show(celsius) for celsius in (point.on_c, point.off_c))
    basis = f"the {point.channel} channel" if point.basis == FAN_CHANNEL else "an inference from the coolant's sawtooth"
    return on, off, units.TEMPERATURE.show_difference(point.spread_c), str(point.cycles), basis


def audit_chart(found: Audit) -> "Figure":
    from fanwright.render.chart import Chart

    chart, channels = Chart(), found.log.channels
    for name in ("coolant", "fan", "fan2", "speed"):
        if (channel := channels.get(name)) and name.startswith("fan"):
            chart.line(f"Fan {name[3:]}".strip(), channel.time, channel.values, steps=True, gaps=found.log.gaps)
        elif channel:
            chart.quantity(name, channel.time, channel.values, gaps=found.log.gaps)
    for series, symbol, side in (("Fan on", "triangle-up", "ons"), ("Fan off", "triangle-down", "offs")):
        for point in found.switch_points:
            edges, inferred = getattr(point, side), " (inferred)" * (point.basis != FAN_CHANNEL)
            chart.marks([edge.time for edge in edges], [edge.celsius for edge in edges], series + inferred, symbol)
    if found.system and not found.ranges:
        chart.thresholds(found.system)
    for remark in found.remarks:
        chart.span(remark.start_s, remark.end_s, remark.kind.replace("-", " "))
    return chart.figure()
