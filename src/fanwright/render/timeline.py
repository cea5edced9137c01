"""A replay or a simulation, in words."""

from collections.abc import Sequence
from itertools import pairwise

from fanwright import units
from fanwright.render.blocks import Block, Heading, Paragraph, Table, sentence
from fanwright.system.model import System
from fanwright.vehicle.timeline import Change, Timeline

_MOST_ROWS = 60


def timeline_blocks(timeline: Timeline) -> list[Block]:
    changes = timeline.changes
    shown = _without_ramps(changes) if len(changes) > _MOST_ROWS else changes
    left_out = len(changes) - len(shown)
    return [
        Heading(timeline.title),
        change_table(timeline.system, shown),
        *(
            [Paragraph(f"{left_out} small steps of duty are left out; --json has them all.", "quiet")]
            if left_out
            else []
        ),
        Paragraph(summary_of(timeline)),
        *(Paragraph(note, "quiet") for note in timeline.notes),
    ]


def summary_of(timeline: Timeline) -> str:
    return f"{_running(timeline)} Peak coolant: {units.TEMPERATURE.show(timeline.peak_coolant_c)}."


def _running(timeline: Timeline) -> str:
    turns = [turning(change) for change in timeline.changes]
    if not any(turns):
        return "No fan ever turns."
    if all(turns):
        return "A fan runs throughout."
    starts = sum(after and not before for before, after in pairwise([False, *turns]))
    return f"Fan starts: {starts}."


def change_table(system: System, changes: Sequence[Change]) -> Table:
    rows = [
        (
            f"{units.number(change.time_s, 1)} s",
            change.stage,
            *(
                f"{fan.volts:.1f} V{', not turning' * (not fan.rpm)}" if abs(fan.volts) >= 0.05 else "off"
                for fan in change.fans.values()
            ),
            sentence(change.why[0]) if change.why else "",
        )
        for change in changes
    ]
    return Table(("Time", "Stage", *map(system.label, system.fans), "Why"), rows)


def turning(change: Change) -> bool:
    return any(fan.rpm for fan in change.fans.values())


def _without_ramps(changes: Sequence[Change]) -> list[Change]:
    kept = [changes[0]]
    for change in changes[1:]:
        moved = max(abs(fan.volts - kept[-1].fans[name].volts) for name, fan in change.fans.items())
        if change.stage != kept[-1].stage or moved > 2:
            kept.append(change)
    return kept
