"""A running controller on the terminal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TextIO

from rich.live import Live

from fanwright import units
from fanwright.control.inputs import Absent
from fanwright.live.loop import Watcher
from fanwright.render.blocks import Block, Heading, Items, Paragraph, sentence
from fanwright.render.state import fan_words
from fanwright.render.terminal import console, renderable
from fanwright.system.figures import NOUNS, QUANTITIES
from fanwright.system.model import System
from fanwright.system.names import one_line
from fanwright.vehicle.car import Tick
from fanwright.vehicle.timeline import Change


@contextmanager
def display(system: System, trouble: Callable[[], str], stream: TextIO, panel: bool) -> Iterator[Watcher]:
    """A line for each change and, with `panel`, the present state below them."""
    told = [""]

    def watch(tick: Tick, change: Change | None) -> None:
        lines = [f"{change.stage}: {'; '.join(change.why[:2])}"] if change else []
        if (now := one_line(trouble())) != told[0]:
            told[0] = now
            lines.append(now or "the input is sound")
        for line in (f"{units.clock(tick.time):>8}  {line}" for line in lines):
            live.console.print(line) if panel else print(line, file=stream, flush=True)
        if panel:
            live.update(renderable(_panel(system, tick)))

    live = Live(console=console(), refresh_per_second=4)
    if panel:
        live.start()
    try:
        yield watch
    finally:
        live.stop()


def _panel(system: System, tick: Tick) -> list[Block]:
    readings = (
        f"{NOUNS.get(name, name)} {_reading(name, tick.readings.get(name, Absent.MISSING))}"
        for name in system.rules.inputs
    )
    return [
        Heading(f"\n{system.name}: stage {tick.outputs.stage}, at {units.clock(tick.time)} (Ctrl-C stops)"),
        Paragraph(sentence(", ".join([f"key {tick.conditions.key}", *readings]))),
        Items([f"{system.label(name)}: {fan_words(system, name, fan)}" for name, fan in tick.fans.items()]),
        Items([sentence(str(reason)) for reason in tick.reasons]),
    ]


def _reading(name: str, reading: float | Absent) -> str:
    if isinstance(reading, Absent):
        return reading.value
    return QUANTITIES[name].show(reading) if name in QUANTITIES else "on" if reading else "off"
