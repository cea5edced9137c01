"""The quick answers: what there is to choose from, and one solved state."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from fanwright.case.entry import observable_in, read_entry
from fanwright.circuit.network import BENCH
from fanwright.control.latches import Latches as ControllerLatches
from fanwright.control.step import State
from fanwright.diagnosis.telling import complaints
from fanwright.observations.naming import brief
from fanwright.observations.observation import Observation, clips_for
from fanwright.parts.kind import RAILS, Role
from fanwright.render.blocks import Block, Items, Paragraph
from fanwright.render.html import fragment
from fanwright.render.schematic.svg import Marks, schematic
from fanwright.render.sheet import sheet_blocks
from fanwright.render.state import summary_blocks
from fanwright.system.faults import Fault, faults_named, faults_of, repair_groups
from fanwright.system.model import Part, System
from fanwright.system.outside import heat_faults
from fanwright.system.wording import group_label
from fanwright.text import capitalized
from fanwright.vehicle.holding import Held, Memory
from fanwright.vehicle.replay import inputs_of
from fanwright.vehicle.scenario import scenario_names
from fanwright.vehicle.setup import Setup, read_setup
from fanwright.vehicle.state import settle
from fanwright.web.asks import Ask, Explore, Latches, Words
from fanwright.web.library import Library


def describe(library: Library, ask: Ask) -> dict[str, Any]:
    system = library.system(ask.system)
    return {
        "title": system.name,
        "sheet": fragment(sheet_blocks(system)[1:]),
        "units": {unit: _unit(system, unit) for unit in system.units},
        "points": [*RAILS, *system.part_at],
        "faults": {name: fault.sentence for name, fault in faults_of(system).items() if not fault.alias},
        "heat_faults": {fault.name: fault.sentence for fault in heat_faults(system)},
        "groups": {group: group_label(system, group) for group in repair_groups(system)},
        "stages": [stage.name for stage in system.rules.stages if system.computer.can_be_scanned],
        "inputs": inputs_of(system),
        **{name: getattr(system, name) for name in ("fans", "relays", "fuses", "manual_switches")},
        "scenarios": scenario_names(),
        "observations": {kind.key: _form(system, kind) for kind in observable_in(system)},
        "complaints": {name: _complaint(system, name, title) for name, title in complaints.titles(system).items()},
        "places": {point: capitalized(brief(system, point)) for point in _every_point(system)},
    }


def _every_point(system: System) -> list[str]:
    return [*RAILS, *system.part_at, *(BENCH + point for point in system.part_at)]


def _complaint(system: System, name: str, title: str) -> dict[str, Any]:
    questions = complaints.questions(system, complaints.understood(system, name).said)
    return {"title": title, "questions": [vars(question) for question in questions]}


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
            faults[name] = fault.sentence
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


def solve(library: Library, ask: Explore) -> dict[str, Any]:
    system = library.system(ask.system)
    setup, faults = read_setup(system, ask.setup), faults_named(system, ask.faults)
    probe = _probe(system, setup, ask.probe)
    settled = settle(system, setup, faults, clips_for([probe] if probe else []), _memory(system, ask.latches))
    shades = {fault.group: (0.5, "fault") for fault in faults}
    reading = ""
    if probe:
        predicted = probe.predict(_OneCar(system, faults, setup, settled.held))
        reading = probe.display(system, np.asarray(predicted).item())
    return {
        "svg": schematic(system, settled, Marks(setup, probe.leads if probe else (), shades)),
        "html": fragment(summary_blocks(system, settled.state())),
        "reading": reading,
        "latches": _latches(settled.memory),
    }


def _probe(system: System, setup: Setup, words: Words | None) -> Observation | None:
    if not words:
        return None
    entry = read_entry(system, {"remove": setup.remove, **words}, answered=False)
    return next(iter(entry.observations), None)


@dataclass(frozen=True)
class _OneCar:
    """The scene that a probe looks at: a car with no past, and a true thermometer."""

    system: System
    faults: list[Fault]
    setup: Setup
    held: Held
    stored_codes: int = 0
    provoked_codes: int = 0

    def has(self, test: Callable[[Fault], bool]) -> bool:
        return any(map(test, self.faults))

    def in_use(self, setup: Setup) -> Held:
        return settle(self.system, setup, self.faults).held

    def idling(self, coolant: float | str) -> Held:
        return self.in_use(Setup(coolant=coolant))

    def on_thermometer(self, celsius: float, held: Held) -> float:
        return celsius


def _memory(system: System, latches: Latches) -> Memory:
    remembered = ControllerLatches(frozenset(latches.set), frozenset(latches.latched))
    controller = State(remembered, latches.cut, latches.overheated, key_on=True)
    return Memory(controller, frozenset(latches.tripped), frozenset(latches.blown) & set(system.fuses))


def _latches(memory: Memory) -> dict[str, Any]:
    return {
        "latched": sorted(memory.controller.latches.causes),
        "set": sorted(memory.controller.latches.set),
        "cut": memory.controller.cut,
        "overheated": memory.controller.overheated,
        "tripped": sorted(memory.tripped),
        "blown": sorted(memory.blown),
    }
