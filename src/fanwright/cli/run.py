import sys
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated

from typer import Option

from fanwright import units
from fanwright.cli.options import Columns, ColumnUnits, Json, SystemName, Without, log_choices
from fanwright.cli.output import report
from fanwright.errors import FanwrightError


def run(
    name: SystemName,
    source_name: Annotated[
        str,
        Option("--input", metavar="FROM", help="elm327:PORT, can:INTERFACE:CHANNEL, log:FILE, sim or sim:SCENARIO."),
    ],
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
    from fanwright.render.live import display
    from fanwright.system.loader import load

    system, clock = load(name), Clock()
    seconds = units.parse(duration, units.TIME) if duration else float("inf")
    source = source_for(system, source_name, clock, log_choices(columns, column_units, system.manual_switches))
    if pace != 1 and (isinstance(source, ObdSource) or output.lower() == "gpio"):
        raise FanwrightError("--pace is for a log or a simulation on the display; real hardware keeps real time")
    loop = loop_for(system, source, output, without or ())
    with ExitStack() as stack:
        recorder = stack.enter_context(closing(Recorder(record, system))) if record else None
        loop.watchers += [lambda tick, _: recorder.add(tick)] if recorder else []
        stream, panel = sys.stderr if as_json else sys.stdout, sys.stdout.isatty() and not as_json
        shown = display(system, lambda: source.trouble or (recorder.trouble if recorder else ""), stream, panel)
        loop.watchers.append(stack.enter_context(shown))
        clock.restart()
        if isinstance(source, ObdSource):
            source.start()
        loop.run(clock, pace, seconds)
    if as_json:
        report(True, lambda: {"changes": [change.to_json() for change in loop.changes]}, list)
