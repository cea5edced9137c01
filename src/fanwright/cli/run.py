import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from fanwright import units
from fanwright.cli.options import Columns, ColumnUnits, Json, SystemName, Without, log_choices
from fanwright.cli.output import json_text
from fanwright.errors import FanwrightError

if TYPE_CHECKING:
    from fanwright.live.loop import Loop
    from fanwright.live.record import Recorder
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
    from fanwright.live.record import Recorder
    from fanwright.live.supervision import minding_signals
    from fanwright.loading.loader import load
    from fanwright.render.live import print_unless_stuck, warning

    if math.isnan(pace):
        raise FanwrightError("--pace takes a number, such as 10")
    system, clock = load(name), Clock()
    seconds = units.parse(duration, units.TIME) if duration else float("inf")
    source = source_for(system, source_name, clock, log_choices(columns, column_units, system.manual_switches))
    if pace != 1 and (isinstance(source, ObdSource) or output.lower() == "gpio"):
        raise FanwrightError("--pace is for a log or a simulation on the display; real hardware keeps real time")
    loop = loop_for(system, source, output, without or ())
    with minding_signals(loop.stop):
        recorder = Recorder(record, system) if record else None
        lost = []
        try:
            with _watched(loop, recorder, as_json):
                clock.restart()
                if isinstance(source, ObdSource):
                    source.start()
                loop.run(clock, pace, seconds)
        finally:
            if recorder and not recorder.close(loop.stop):
                lost.append(f"the last rows of {record} could not be written")
        if as_json and not print_unless_stuck(json_text({"changes": [c.to_json() for c in loop.changes]}), loop.stop):
            lost.append("the JSON is cut short, as its reader took no more")
        with warning(lost, loop.stop):
            raise Exit(2 if lost else 0)


@contextmanager
def _watched(loop: "Loop", recorder: "Recorder | None", as_json: bool) -> Iterator[None]:
    """With its watchdog fed, and its decisions shown and recorded."""
    from fanwright.live.connect import warnings_for
    from fanwright.live.supervision import Watchdog
    from fanwright.render.live import Display, warning

    def troubles() -> list[str]:
        return [loop.source.trouble, loop.key_sense.trouble, recorder.trouble if recorder else ""]

    display = Display(loop.system, troubles, sys.stderr if as_json else sys.stdout, sys.stdout.isatty() and not as_json)
    only_shows = not (loop.is_on_pins or recorder or as_json)
    watchdog = Watchdog()

    def watch(tick: "Tick", change: "Change | None") -> None:
        watchdog.feed(tick.time)
        if recorder:
            recorder.add(tick)
        display.watch(tick, change)
        if only_shows and display.error:  # as when `| head` has seen enough
            loop.stop.set()

    loop.watchers.append(watch)
    with warning(warnings_for(loop), loop.stop):
        try:
            yield
        finally:
            if loop.is_on_pins:  # nothing decides any more, and only exiting releases them
                loop.stop.set()
            display.close(loop.stop)
    if only_shows and display.error:
        raise display.error
