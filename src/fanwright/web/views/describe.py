"""What there is to choose from in one system: its parts, points, faults and tests."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from fanwright.case.entry import observable_in
from fanwright.circuit.network import BENCH
from fanwright.diagnosis.explain.grounds import fault_sentence, fault_words
from fanwright.observations.observation import Observation
from fanwright.observations.place_names import brief
from fanwright.parts.kind import RAILS, Role
from fanwright.render.blocks import Block, Items, Paragraph
from fanwright.render.description import description_blocks
from fanwright.render.html import fragment
from fanwright.system.faults import distinct_faults, faults_of, repair_groups
from fanwright.system.model import Part, System
from fanwright.system.outside_faults import heat_faults
from fanwright.system.wording import group_label, the
from fanwright.text import capitalized
from fanwright.vehicle.replay import inputs_of
from fanwright.vehicle.scenario import load_scenario, scenario_names
from fanwright.web.library import Library
from fanwright.web.requests import Ask


def describe(library: Library, ask: Ask) -> dict[str, Any]:
    system = library.system(ask.system)
    heat = heat_faults(system)
    return {
        "title": system.name,
        "sheet": fragment(description_blocks(system)[1:]),
        "units": {unit: _unit(system, unit) for unit in system.units},
        "points": [*RAILS, *system.part_at],
        "faults": {name: fault.sentence for name, fault in faults_of(system).items() if not fault.alias},
        "fault_words": {each.name: fault_sentence(system, each) for each in (*faults_of(system).values(), *heat)},
        "renewals": {fuse: _renewal(system, fuse) for fuse in system.fuses},
        "faults_by_part": _faults_by_part(system),
        "groups": {group: group_label(system, group) for group in repair_groups(system)},
        "stages": [stage.name for stage in system.rules.stages if system.computer.can_be_scanned],
        "inputs": inputs_of(system),
        "fans": system.fans,
        "manual_switches": system.manual_switches,
        "drives": {name: capitalized(load_scenario(name).name) for name in scenario_names()},
        "observations": {kind.key: _form(system, kind) for kind in observable_in(system)},
        "places": {point: capitalized(brief(system, point)) for point in _every_point(system)},
    }


def _faults_by_part(system: System) -> list[dict[str, Any]]:
    """Those that can be simulated, under what would be repaired."""
    groups: dict[str, dict[str, Any]] = {}
    for fault in (*distinct_faults(system), *heat_faults(system)):
        sort = "Outside the circuit" if not fault.is_in_the_circuit else "Wires" if "wire:" in fault.group else "Parts"
        group = groups.setdefault(fault.group, {"sort": sort, "label": group_label(system, fault.group), "faults": {}})
        group["faults"][fault.name] = capitalized(fault_words(system, fault))
    return list(groups.values())


def _renewal(system: System, fuse: str) -> str:
    return f"Renew {the(system.label(fuse))}"


def _every_point(system: System) -> list[str]:
    return [*RAILS, *system.part_at, *(BENCH + point for point in system.part_at)]


def _form(system: System, kind: type[Observation]) -> dict[str, Any]:
    """All that the page needs, to ask where an observation was made and to write it."""
    return {
        "title": kind.title,
        "places": [asdict(place) for place in kind.places(system)],
        "answer_key": kind.answer_key,
        "choices": kind.scale.choices,
        "hint": kind.scale.hint,
        "is_test": kind.is_test,
        "in_a_setup": kind.in_a_setup,
        "is_probe": kind.instrument is not None,
    }


def _unit(system: System, unit: str) -> dict[str, Any]:
    parts = [part for part in system.parts.values() if part.unit == unit]
    about: list[Block] = [Paragraph(part.whereabouts) for part in parts if part.whereabouts]
    facts = [fact for part in parts for fact in _facts(part)]
    faults = {}
    for name, fault in faults_of(system).items():
        if name.partition(":")[0].partition(".")[0] in (unit, *(part.name for part in parts)):
            faults[name] = fault_sentence(system, fault)
    return {
        "label": system.label(unit),
        "facts": fragment([*about, Items(facts)]),
        "faults": faults,
        "bridges": [bridge for part in parts for bridge in _bridges(part)],
    }


def _facts(part: Part) -> Iterator[str]:
    for key, figure in part.figures.items():
        yield f"{key.replace('_', ' ')}: {figure.written} ({figure.provenance})"
    if part.table:
        yield f"{part.table} ({part.table.provenance})"
    for trip in part.trips.values():
        for threshold in (trip.band.on, trip.band.until):
            yield f"{threshold.written} ({threshold.provenance})"


def _bridges(part: Part) -> Iterator[tuple[str, str]]:
    """Where a jumper would stand in for it."""
    for branch in part.kind.branches:
        if branch.role in (Role.CONTACT, Role.FUSE) and {branch.a, branch.b} <= set(part.kind.terminals):
            yield part.point(branch.a), part.point(branch.b)
