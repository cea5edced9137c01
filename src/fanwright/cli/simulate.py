from typing import Annotated

from typer import Option

from fanwright.cli.options import ChartFile, Faults, Json, SystemName
from fanwright.cli.output import report_timeline
from fanwright.cli.output_files import check_replaceable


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
    from fanwright.loading.loader import load
    from fanwright.vehicle import simulate as simulating
    from fanwright.vehicle.scenario import load_scenario

    check_replaceable(chart, name, scenario)
    system = load(name)
    timeline = simulating.simulate(system, load_scenario(scenario), simulating.faults_to_simulate(system, faults or ()))
    report_timeline(timeline, as_json, chart)
