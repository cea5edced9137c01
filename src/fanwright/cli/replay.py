from typing import Annotated

from typer import Option

from fanwright.cli.options import ChartFile, Columns, ColumnUnits, Json, LogFile, SystemName, log_choices
from fanwright.cli.output import progress_bar, report_timeline
from fanwright.cli.output_files import check_replaceable


def replay(
    name: SystemName,
    log: LogFile,
    battery: Annotated[str, Option(metavar="VOLTS", help="The supply.")] = "14 V",
    columns: Columns = None,
    column_units: ColumnUnits = None,
    chart: ChartFile = None,
    as_json: Json = False,
) -> None:
    """Say when a system's fans would switch on a recorded drive, and why."""
    from fanwright.loading.loader import load
    from fanwright.logs.read import for_replay, read_log
    from fanwright.vehicle import replay as replaying
    from fanwright.vehicle.setup import read_setup

    check_replaceable(chart, log, name)
    system = load(name)
    supply = read_setup(system, {"battery": battery}).supply
    with progress_bar("Reading the log") as progress:
        recorded = read_log(log, log_choices(columns, column_units, system.manual_switches), progress)
    report_timeline(replaying.replay(system, for_replay(recorded), supply), as_json, chart)
