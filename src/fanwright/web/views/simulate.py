"""A scenario, with a healthy car beside a faulty one."""

from fanwright.errors import one_of
from fanwright.render.blocks import Paragraph
from fanwright.render.chart import timeline_chart
from fanwright.render.html import fragment
from fanwright.render.scenario import scenario_words
from fanwright.render.timeline import summary_of
from fanwright.vehicle.scenario import load_scenario, scenario_names
from fanwright.vehicle.simulate import ESTIMATE, faults_to_simulate, simulate
from fanwright.vehicle.timeline import Timeline
from fanwright.web.library import Library
from fanwright.web.requests import Reply, Simulate


def run_scenario(library: Library, ask: Simulate) -> Reply:
    system = library.system(ask.system)
    scenario = load_scenario(one_of("scenario", ask.scenario, scenario_names()))  # never a path
    runs = {"Healthy car": simulate(system, scenario)}
    if ask.faults:
        runs["Faulty car"] = simulate(system, scenario, faults_to_simulate(system, ask.faults))
    outcomes = [_outcome(name, run) for name, run in runs.items()]
    return {
        "figure": timeline_chart(runs),
        "scenario": scenario_words(scenario),
        "html": fragment([*outcomes, Paragraph(ESTIMATE, "quiet")]),
    }


def _outcome(name: str, run: Timeline) -> Paragraph:
    notes = [note for note in run.notes if note != ESTIMATE]
    if run.overheats_at is not None:
        return Paragraph(" ".join([f"{name}.", *notes, summary_of(run)]), "error")
    told = " ".join([f"{name}. The engine does not overheat.", summary_of(run), *notes])
    return Paragraph(told, "warning" if run.runs_hot else "good")
