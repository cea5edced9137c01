"""The quick answers: what there is to choose from, and one solved state."""

from typing import Any

from fanwright import units
from fanwright.case.entry import Check, read_entry
from fanwright.case.setup import Setup, read_setup
from fanwright.circuit.network import network
from fanwright.control.step import State
from fanwright.diagnosis import complaints
from fanwright.parts.instruments import TestLight, Voltmeter
from fanwright.parts.kind import RAILS, Role
from fanwright.render.blocks import Block, Items, Paragraph
from fanwright.render.html import fragment
from fanwright.render.schematic.svg import Marks, schematic
from fanwright.render.sheet import sheet_blocks
from fanwright.render.state import summary_blocks
from fanwright.render.step import answer_words
from fanwright.system.faults import Fault, faults_named, faults_of, group_label, repair_groups
from fanwright.system.model import System
from fanwright.vehicle import probes
from fanwright.vehicle.car import Memory
from fanwright.vehicle.replay import inputs_of
from fanwright.vehicle.scenario import scenario_names
from fanwright.vehicle.state import Settled, settle
from fanwright.web.asks import Ask, Explore, Latches
from fanwright.web.library import Library


def describe(library: Library, ask: Ask) -> dict[str, Any]:
    system = library.system(ask.system)
    offered = complaints.complaints_for(system)
    return {
        "title": system.name,
        "sheet": fragment(sheet_blocks(system)[1:]),
        "units": {unit: _unit(system, unit) for unit in system.units},
        "points": [*RAILS, *system.part_at],
        "faults": {name: fault.sentence for name, fault in faults_of(system).items() if not fault.alias},
        "groups": {group: group_label(system, group) for group in repair_groups(system)},
        "stages": [stage.name for stage in system.rules.stages if system.rules.has_computer],
        "inputs": inputs_of(system),
        **{name: getattr(system, name) for name in ("fans", "relays", "fuses", "manual_switches")},
        "scenarios": scenario_names(),
        "complaints": {
            name: {"title": complaint.title, "questions": [vars(q) for q in complaints.questions(system, complaint)]}
            for name, complaint in offered.items()
        },
    }


def _unit(system: System, unit: str) -> dict[str, Any]:
    parts = [part for part in system.parts.values() if part.unit == unit]
    facts = [f"{key.replace('_', ' ')}: {f.written} ({f.provenance})" for p in parts for key, f in p.figures.items()]
    facts += [
        f"{t.written} ({t.provenance})"
        for p in parts
        for trip in p.trips.values()
        for t in (trip.band.on, trip.band.until)
    ]
    about: list[Block] = [Paragraph(part.whereabouts) for part in parts if part.whereabouts]
    typical = network(system, frozenset(), ()).typical
    bridges = [
        (p.point(b.a), p.point(b.b)) for p in parts for b in typical[p.name] if b.role in (Role.CONTACT, Role.FUSE)
    ]
    return {
        "label": system.label(unit),
        "facts": fragment([*about, Items(facts)]),
        "faults": {
            n: f.sentence for n, f in faults_of(system).items() if n.partition(":")[0].partition(".")[0] == unit
        },
        "bridges": [pair for pair in bridges if all(point in system.part_at for point in pair)],
    }


def solve(library: Library, ask: Explore) -> dict[str, Any]:
    system = library.system(ask.system)
    setup, faults = read_setup(system, ask.setup), faults_named(system, ask.faults)
    checks = read_entry(system, {"remove": setup.remove, **ask.probe}, answered=False).checks[:1] if ask.probe else ()
    memory = _memory(system, ask.latches)
    settled = settle(system, setup, faults, probes.clips_for(checks), memory)
    state, now = settled.state(), settled.car.memory
    shades = {fault.group: (0.5, "fault") for fault in faults}
    latches = {
        "latched": sorted(now.controller.latched),
        "cut": now.controller.cut,
        "overheated": now.controller.overheated,
    }
    return {
        "svg": schematic(system, settled, Marks(setup, checks[0].points if checks else (), shades)),
        "html": fragment(summary_blocks(system, state)),
        "reading": _reading(settled, setup, faults, checks[0]) if checks else "",
        "latches": latches | {"tripped": sorted(now.tripped), "blown": state.blown},
    }


def _memory(system: System, latches: Latches) -> Memory:
    controller = State(frozenset(latches.latched), latches.cut, latches.overheated)
    return Memory(controller, frozenset(latches.tripped), frozenset(latches.blown) & set(system.fuses))


def _reading(settled: Settled, setup: Setup, faults: list[Fault], check: Check) -> str:
    if check.kind == "ohms":
        probed = settle(settled.car.system, setup, faults, probes.clips_for([check], Voltmeter), settled.car.memory)
        if abs(probed.circuit.volts(*check.at)) > probes.LIVE_VOLTS:
            return "Live circuit: never measure ohms here"
    value = probes.measure(settled, check)
    if check.kind == "light":
        return f"The light {answer_words(check, abs(value) > TestLight.glows_at)}"
    return f"{value + 0.0:.2f} V" if check.kind == "volts" else answer_words(check, float(units.number(value, 1)))
