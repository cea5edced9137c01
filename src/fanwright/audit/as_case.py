"""An audit's findings as a case for the diagnosis."""

from collections.abc import Iterator

from fanwright.audit.audit import Audit
from fanwright.audit.switching import FAN_CHANNEL
from fanwright.case.entry import Entry
from fanwright.case.file import Case
from fanwright.errors import FanwrightError
from fanwright.observations.senses import looks
from fanwright.observations.switch_points import Switches
from fanwright.vehicle.setup import Setup


def as_case(found: Audit) -> Case:
    """A log shows the computer's own figure, as a scan tool does."""
    if not found.system:
        raise FanwrightError("a case is about one system; name it with --system")
    return Case(found.system, thermometer="scan-tool", seen=tuple(_entries(found)))


def _entries(found: Audit) -> Iterator[Entry]:
    assert found.system
    kinds = {remark.kind for remark in found.remarks}
    # A fan channel shows what the computer asked for. If the heat went on rising, it says nothing of the fan.
    for point in (p for p in found.switch_points[:1] if p.basis != FAN_CHANNEL or "past-the-top" not in kinds):
        edges = {edge: celsius for edge, celsius in (("on", point.on_c), ("off", point.off_c)) if celsius is not None}
        if point.channel != "fan2" and found.system.bands("coolant"):
            switches = tuple(Switches((edge,)) for edge in edges)
            yield Entry(Setup(), switches, tuple(edges.values()), recalled=True)
    if "past-the-top" in kinds:
        all_off = ("off",) * len(found.system.fans)
        yield Entry(Setup(coolant="hot"), looks(found.system), all_off, recalled=True)
