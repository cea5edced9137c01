"""A log, judged; and the columns and units that the person may choose among."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from fanwright import units
from fanwright.audit.as_case import as_case
from fanwright.audit.audit import Audit, audit, audit_of_a_car
from fanwright.case import file
from fanwright.generic.car import Car
from fanwright.logs.model import Channel, Choices, Log, UnreadError
from fanwright.logs.read import read_stream
from fanwright.render.audit import audit_chart, detail_blocks, verdict_blocks
from fanwright.render.html import fragment
from fanwright.web.library import Library
from fanwright.web.requests import AuditLog, Reply, watcher
from fanwright.web.views.opening import kept_as, subject

_CHANNELS = {
    "time": (
        "Time",
        {"s": "Seconds", "ms": "Milliseconds", "min": "Minutes", "m:ss": "Minutes:seconds", "h:mm": "Hours:minutes"},
    ),
    "coolant": ("Coolant", {unit.symbol: unit.symbol for unit in units.TEMPERATURE.units[:2]}),
    "fan": ("Fan", {}),
    "fan2": ("Second fan", {}),
    "ac": ("A/C", {}),
    "rpm": ("Engine speed", {}),
    "speed": ("Road speed", {unit.symbol: unit.symbol for unit in units.SPEED.units[:2]}),
}
_MOST_LABELS = 1000


def audit_log(library: Library, ask: AuditLog, upload: Path) -> Reply:
    try:
        with upload.open("rb") as stream:
            log = read_stream(stream, ask.name, Choices(ask.columns, ask.units, by_menu=True), watcher.get())
    except UnreadError as error:
        return {"error": str(error), "menus": _menus(error.labels, {})}
    found = _judged(library, ask, log)
    case = as_case(found if found.system else audit_of_a_car(log, Car()))
    to_keep = kept_as(case, ask)
    return to_keep | {
        "figure": audit_chart(found),
        "verdict": fragment(verdict_blocks(found)),
        "details": fragment(detail_blocks(found)),
        "text": file.with_tools(to_keep["text"], frozenset()),  # the page asks which tools there are
        "menus": _menus(log.labels, log.channels),
        "lacks_a_fan": "fan" not in log.channels,
    }


def _judged(library: Library, ask: AuditLog, log: Log) -> Audit:
    if not (ask.system or ask.car.strip()):
        return audit(log)
    about = subject(library, ask)
    return audit_of_a_car(log, about) if isinstance(about, Car) else audit(log, about)


def _menus(labels: Sequence[str], found: Mapping[str, Channel]) -> Reply | None:
    if not labels:
        return None
    channels = [
        {"name": name, "title": title, "units": its_units, "found": found[name].column if name in found else ""}
        for name, (title, its_units) in _CHANNELS.items()
    ]
    return {"columns": list(dict.fromkeys(filter(None, labels)))[:_MOST_LABELS], "channels": channels}
