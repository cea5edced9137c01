"""A system's sheet, and the catalog's list."""

from collections.abc import Iterator, Sequence
from typing import Any

from fanwright import units
from fanwright.parts.values import CHARGING_VOLTS
from fanwright.render.blocks import Block, Heading, Items, Paragraph, Table, section
from fanwright.render.state import fan_words
from fanwright.system.figures import QUANTITIES, Basis, Provenance, Threshold
from fanwright.system.model import PCM, Part, System
from fanwright.system.rules import Cause, Stage
from fanwright.vehicle.computer import known_codes
from fanwright.vehicle.modes import operating_modes
from fanwright.vehicle.setup import Setup
from fanwright.vehicle.state import settle

RECONSTRUCTED = "The wiring is rebuilt from the manual's prose, not from a diagram. Check it against the car."


def catalog_blocks(systems: Sequence[System]) -> list[Block]:
    rows = [(s.reference, s.name, ", ".join(stage.name for stage in s.rules.all_stages)) for s in systems]
    return [Table(("System", "Vehicle", "Stages"), rows)]


def summary_json(system: System) -> dict[str, Any]:
    stages = [stage.name for stage in system.rules.all_stages]
    return {"name": system.reference, "vehicle": system.name, "fans": list(system.fans), "stages": stages}


def sheet_json(system: System) -> dict[str, Any]:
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
    notes = [RECONSTRUCTED] * system.reconstructed + list(system.notes)
    wires = {name: list(wire.points) for name, wire in system.wires.items()}
    details = {"about": system.about, "notes": notes, "modes": modes, "thresholds": thresholds}
    return summary_json(system) | details | {"parts": parts, "wires": wires, "codes": known_codes(system)}


def _solved(system: System, setup: Setup) -> dict[str, Any]:
    state = settle(system, setup).state().to_json()
    return {"stage": state["stage"], "fans": state["fans"]}


def _unit_key(threshold: Threshold) -> str:
    return {units.TEMPERATURE: "value_c", units.PRESSURE: "value_kpa"}.get(QUANTITIES[threshold.quantity], "value_kmh")


def _thresholds(system: System) -> Iterator[tuple[str, str, Threshold]]:
    for level, cause in system.rules.causes:
        name = system.rules.all_stages[level].name
        yield from ((name, role, getattr(cause.band, role)) for role in ("on", "until") if cause.band)
        yield from ((name, "starts_if", gate) for gate in cause.gates)
    for part, _, trip in system.trips:
        yield from ((part.name, role, getattr(trip.band, role)) for role in ("on", "until"))


def sheet_blocks(system: System) -> list[Block]:
    sources = _Sources()
    rules = [row for stage in system.rules.all_stages for row in _stage_rows(stage, sources)]
    rules += _switch_rows(system, sources)
    others = list(_other_rules(system, sources))
    parts = [_part_row(part, sources) for part in system.parts.values() if part.unit != PCM]
    return [
        Heading(system.name),
        *([Paragraph(system.about)] if system.about else []),
        *([Paragraph(RECONSTRUCTED, "warning")] if system.reconstructed else []),
        *section(f"What the fans do (solved at {CHARGING_VOLTS:g} V, with typical parts)", _mode_table(system)),
        *section("When", Table(("What", "Input", "Starts", "Ends"), rules), Items(others)),
        *section("Parts", Table(("Name", "Part", "Figures", "Where"), parts)),
        *section("Wires", wire_table(system)),
        *section("Doubts and disagreements", Items(system.notes)),
        *section("Sources", Items(sources.listed(), numbered=True), Paragraph(sources.KEY, "quiet")),
    ]


def wire_table(system: System) -> Table:
    return Table(("Wire", "Joins", "Size"), [(w.name, ", ".join(w.points), w.size) for w in system.wires.values()])


class _Sources:
    """Numbers each source as it is first cited."""

    KEY = (
        "Documented: printed in this vehicle's manual. Reported: said of it in public. "
        "Borrowed: printed for a related vehicle. Assumed: an estimate, as is any figure that is not shown."
    )

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def cite(self, text: str, provenance: Provenance) -> str:
        number = f" {self._numbers.setdefault(provenance.source, len(self._numbers) + 1)}" if provenance.source else ""
        return f"{text} [{provenance.basis}{number}]"

    def threshold(self, threshold: Threshold) -> str:
        """As its source prints it, and in the reader's unit too where that differs."""
        dimension = QUANTITIES[threshold.quantity]
        written = threshold.written or str(threshold)
        also = "" if dimension.preferred.symbol in written else f" = {dimension.show(threshold.value)}"
        return self.cite(written + also, threshold.provenance)

    def listed(self) -> list[str]:
        return list(self._numbers)


def _mode_table(system: System) -> Table:
    rows = []
    for name, setup in operating_modes(system).items():
        state = settle(system, setup).state()
        pulled = ", ".join(relay for relay, energized in state.energized.items() if energized)
        rows.append((name, *(fan_words(system, fan, state.fans[fan]) for fan in system.fans), pulled or "none"))
    return Table(("Stage", *map(system.label, system.fans), "Relays pulled in"), rows)


def _stage_rows(stage: Stage, sources: _Sources) -> Iterator[tuple[str, ...]]:
    for cause in stage.causes:
        yield (stage.name, cause.noun, *_cause_cells(cause, sources))


def _cause_cells(cause: Cause, sources: _Sources) -> tuple[str, str]:
    starts = [sources.threshold(cause.band.on) if cause.band else sources.cite("on", cause.provenance)]
    starts += [f"only if {gate.quantity} is {sources.threshold(gate)}" for gate in cause.gates]
    starts += [sources.cite(f"top duty at {cause.full_at.written}", cause.full_at.provenance)] if cause.full_at else []
    return "\n".join(starts), sources.threshold(cause.band.until) if cause.band else "off"


def _switch_rows(system: System, sources: _Sources) -> Iterator[tuple[str, ...]]:
    for part, _, trip in system.trips:
        cause = Cause(trip.band.quantity, trip.band)
        yield f"{part.name} {'opens' if trip.normally_closed else 'closes'}", cause.noun, *_cause_cells(cause, sources)


def _other_rules(system: System, sources: _Sources) -> Iterator[str]:
    rules = system.rules
    timers = {"delay": "starts no sooner than {} after the stage below", "min_on": "runs for at least {}"}
    for stage in rules.all_stages:
        if stage.duty[1]:
            duty = " to ".join(f"{percent} %" for percent in dict.fromkeys(stage.duty))
            yield sources.cite(f"{stage.name}: duty {duty}", stage.duty_provenance)
        for timer, words in (timers | {"after_run": "acts only after key-off, for {} at most"}).items():
            if figure := getattr(stage, timer):
                yield sources.cite(f"{stage.name}: {words.format(figure.written)}", figure.provenance)
    if cut := rules.speed_cut:
        yield f"Fans are cut at road speed {sources.threshold(cut.on)}, until {sources.threshold(cut.until)}"
        yield f"Overheating outranks the cut: coolant {sources.threshold(rules.overheat.on)}"
    if rules.off_while_cranking:
        yield sources.cite("No fan runs while the engine cranks", rules.provenance)
    if rules.has_computer:
        basis = Provenance(Basis.BORROWED, "manuals for related vehicles") if system.reconstructed else Provenance()
        yield sources.cite(f"A failed coolant sensor (P0117, P0118) turns {rules.stages[-1].spoken} on", basis)
    for output in (output for output in rules.outputs.values() if output.code):
        after = f", after {output.code_after.written}" if output.code_after else ""
        yield sources.cite(f"{output.code} watches the {output.name} line{after}", output.provenance)
    if system.computer.replacement:
        yield system.computer.replacement


def _part_row(part: Part, sources: _Sources) -> tuple[str, ...]:
    chief = [(key, figure) for n, (key, figure) in enumerate(part.figures.items()) if n == 0 or figure.stated]
    figures = [sources.cite(f"{key} {figure.written}", figure.provenance) for key, figure in chief]
    return part.name, part.description, "\n".join(figures), part.whereabouts
