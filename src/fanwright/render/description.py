"""A description, told back: how the system works, and what it is made of."""

from collections.abc import Iterator
from typing import Any

from fanwright import units
from fanwright.parts.commanded import Commanded
from fanwright.parts.values import CHARGING_VOLTS
from fanwright.render.blocks import Block, Heading, Items, Paragraph, Table, section
from fanwright.render.catalog import summary_json
from fanwright.render.citations import Sources
from fanwright.render.rules import rule_blocks
from fanwright.render.state import fan_words
from fanwright.system.family import GENERIC
from fanwright.system.figures import QUANTITIES, Threshold
from fanwright.system.model import Part, System
from fanwright.vehicle.computer import known_codes
from fanwright.vehicle.modes import operating_modes
from fanwright.vehicle.setup import Setup
from fanwright.vehicle.state import settle


def wiring_warning(system: System) -> str:
    """For one that is reconstructed. With no threshold from a manual, there was no manual to rebuild it from."""
    if system.family:
        return GENERIC
    has_manual = any(t.provenance.basis in ("documented", "borrowed") for *_, t in _thresholds(system))
    source = "the manual's prose" if has_manual else "written accounts"
    return f"The wiring is rebuilt from {source}, not from a diagram. Check it against the car."


def description_json(system: System) -> dict[str, Any]:
    modes = [{"name": name, "setup": s.words(), **_solved(system, s)} for name, s in operating_modes(system).items()]
    thresholds = [
        {"of": of, "input": t.quantity, "role": role, "comparison": t.comparison, _unit_key(t): round(t.value, 2)}
        | {"basis": t.provenance.basis, "source": t.provenance.source}
        for of, role, t in _thresholds(system)
    ]
    parts = {
        part.name: {"kind": part.kind.name, "label": part.label, "location": part.location, "marking": part.marking}
        | {"pins": dict(part.pins), "figures": {k: f"{f.written} ({f.provenance})" for k, f in part.figures.items()}}
        for part in system.parts.values()
    }
    notes = [wiring_warning(system)] * system.reconstructed + list(system.notes)
    wires = {name: list(wire.points) for name, wire in system.wires.items()}
    details: dict[str, Any] = {"about": system.about, "notes": notes, "modes": modes, "thresholds": thresholds}
    details["maps"] = [[list(row) for row in table.table] for table in system.rules.maps]
    return summary_json(system) | details | {"parts": parts, "wires": wires, "codes": known_codes(system)}


def _solved(system: System, setup: Setup) -> dict[str, Any]:
    settled = settle(system, setup)
    return {"stage": settled.stage, "fans": {name: fan._asdict() for name, fan in settled.fans.items()}}


def _unit_key(threshold: Threshold) -> str:
    return {units.TEMPERATURE: "value_c", units.PRESSURE: "value_kpa"}.get(QUANTITIES[threshold.quantity], "value_kmh")


def _thresholds(system: System) -> Iterator[tuple[str, str, Threshold]]:
    for stage in system.rules.all_stages:
        for condition in dict.fromkeys(condition for cause in stage.causes for condition in cause.conditions):
            yield from ((stage.name, *limit) for limit in zip(("on", "until"), condition.limits, strict=False))
        yield from ((stage.name, "starts_if", gate) for cause in stage.causes for gate in cause.gates)
    for part, _, trip in system.trips:
        yield from ((part.name, role, getattr(trip.band, role)) for role in ("on", "until"))


def description_blocks(system: System) -> list[Block]:
    sources = Sources()
    rules = rule_blocks(system, sources)
    parts = [_part_row(system, part, sources) for part in system.parts.values() if not part.is_pin]
    return [
        Heading(system.name),
        *([Paragraph(f"Covers: {'; '.join(map(str, system.covers))}.")] if system.covers else []),
        *([Paragraph(system.about)] if system.about else []),
        *([Paragraph(wiring_warning(system), "warning")] if system.reconstructed else []),
        *section(f"What the fans do (solved at {CHARGING_VOLTS:g} V, with typical parts)", _mode_table(system)),
        *section("When", *rules),
        *section("Parts", Table(("Name", "Part", "Figures", "Where"), parts)),
        *section("Wires", wire_table(system)),
        *section("Doubts and disagreements", Items(system.notes)),
        *section("Sources", Items(sources.listed(), numbered=True), Paragraph(sources.KEY, "quiet")),
    ]


def wire_table(system: System) -> Table:
    rows = []
    for wire in system.wires.values():
        runs = [(run.name, ", ".join(run.ends), run.size) for run in wire.stated_runs]
        rows += runs or [(wire.name, ", ".join(wire.points), wire.size)]
    return Table(("Wire", "Joins", "Size"), rows)


def _mode_table(system: System) -> Table:
    rows = []
    for name, setup in operating_modes(system).items():
        state = settle(system, setup).state()
        pulled = ", ".join(relay for relay, energized in state.energized.items() if energized)
        rows.append((name, *(fan_words(system, fan, state.fans[fan]) for fan in system.fans), pulled or "none"))
    return Table(("Stage", *map(system.label, system.fans), "Relays pulled in"), rows)


def _part_row(system: System, part: Part, sources: Sources) -> tuple[str, ...]:
    chief = [(key, figure) for n, (key, figure) in enumerate(part.figures.items()) if n == 0 or figure.stated]
    figures = [sources.cite(f"{key} {figure.written}", figure.provenance) for key, figure in chief]
    if part.table:
        figures.append(sources.cite(str(part.table), part.table.provenance))
    if isinstance(part.kind, Commanded):
        figures += _signal_facts(part.kind)
    sealed = f"sealed inside {system.label(part.inside)}" if part.inside else ""
    return part.name, part.description, "\n".join(figures), "; ".join(filter(None, [sealed, part.whereabouts]))


def _signal_facts(kind: Commanded) -> list[str]:
    """The choices that are not its kind's usual ones."""
    return [f"{key} {chosen}" for key, chosen in kind.chosen.items() if chosen != kind.choices[key][0]]
