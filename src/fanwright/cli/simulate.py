from typing import Annotated

from typer import Option

from fanwright.cli.options import ChartFile, Faults, Json, SystemName
from fanwright.cli.output import report_timeline


def simulate(
    name: SystemName,
    scenario: Annotated[
        str, Option(metavar="NAME_OR_FILE", help="idle, traffic, highway, towing, hot-soak, or your own file.")
    ] = "idle",
    faults: Faults = None,
    chart: ChartFile = None,
    as_json: Json = False,
) -> None:
    """Run a system on a simulated engine, healthy or with faults."""
    from fanwright import api

    report_timeline(api.simulate(name, scenario, faults=faults or ()), as_json, chart, name, scenario)
