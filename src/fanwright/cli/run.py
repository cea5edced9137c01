import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from fanwright import units
from fanwright.cli.options import Columns, ColumnUnits, Json, SystemName, Without, log_choices
from fanwright.cli.output import json_text
from fanwright.errors import FanwrightError

if TYPE_CHECKING:
    from fanwright.live.loop import Loop
    from fanwright.vehicle.car import Tick
    from fanwright.vehicle.timeline import Change

_INPUTS = "elm327:PORT, elm327:HOST:PORT, can:INTERFACE:CHANNEL, log:FILE, sim or sim:SCENARIO."


def run(
    name: SystemName,
    source_name: Annotated[str, Option("--input", metavar="FROM", help=_INPUTS)],
    output: Annotated[str, Option(metavar="gpio|print", help="Drive the board's pins, or only show.")] = "print",
    without: Without = None,
    record: Annotated[Path | None, Option(metavar="FILE", help="Write a plain log as it runs.")] = None,
    duration: Annotated[
        str | None, Option("--for", metavar="TIME", help="Stop after this long, such as 10min.")
    ] = None,
    pace: Annotated[float, Option(min=0.01, help="Play a log or a simulation this many times faster.")] = 1.0,
    columns: Columns = None,
    column_units: ColumnUnits = None,
    as_json: Json = False,
) -> None:
    """Run the controller live, against a car, a log or the simulated engine."""
    from fanwright.live.connect import loop_for, source_for
    from fanwright.live.loop import Clock
    from fanwright.live.obd import ObdSource
    from fanwright.live.supervision import minding_signals
    from fanwright.render.live import print_unless_stuck
    from fanwright.system.loader import load

    if math.isnan(pace):
        raise FanwrightError("--pace takes a number, such as 10")
    system, clock = load(name), Clock()
    seconds = units.parse(duration, units.TIME) if duration else float("inf")
    source = source_for(system, source_name, clock, log_choices(columns, column_units, system.manual_switches))
    if pace != 1 and (isinstance(source, ObdSource) or output.lower() == "gpio"):
        raise FanwrightError("--pace is for a log or a simulation on the display; real hardware keeps real time")
    loop = loop_for(system, source, output, without or ())
    with minding_signals(loop.stop):
        with _watched(loop, record, as_json):
            clock.restart()
            if isinstance(source, ObdSource):
                source.start()
            loop.run(clock, pace, seconds)
        if as_json:
            print_unless_stuck(json_text({"changes": [change.to_json() for change in loop.changes]}), loop.stop)


@contextmanager
def _watched(loop: "Loop", record: Path | None, as_json: bool) -> Iterator[None]:
    """With its watchdog fed, and its decisions shown and recorded."""
    from fanwright.live.connect import warnings_for
    from fanwright.live.loop import NoPins
    from fanwright.live.record import Recorder
    from fanwright.live.supervision import Watchdog
    from fanwright.render.live import Display, warn

    recorder = Recorder(record, loop.system) if record else None
    only_shows = isinstance(loop.sink, NoPins) and not (recorder or as_json)
    watchdog = Watchdog()

    def troubles() -> list[str]:
        return [loop.source.trouble, loop.key_sense.trouble, recorder.trouble if recorder else ""]

    def watch(tick: "Tick", change: "Change | None") -> None:
        watchdog.feed(tick.time)
        if recorder:
            recorder.add(tick)
        display.watch(tick, change)
        if only_shows and display.writer.error:  # as when `| head` has seen enough
            loop.stop.set()

    warnings = warn(warnings_for(loop))
    display = Display(loop.system, troubles, sys.stderr if as_json else sys.stdout, sys.stdout.isatty() and not as_json)
    loop.watchers.append(watch)
    try:
        yield
    finally:
        if recorder:
            recorder.writer.finish(loop.stop)
        warnings.finish(loop.stop)
        display.writer.finish(loop.stop)
    if only_shows and display.writer.error:
        raise display.writer.error
