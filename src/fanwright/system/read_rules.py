"""From a description's tables to its rules."""

import re
from collections.abc import Mapping
from dataclasses import replace

from fanwright import units
from fanwright.errors import FanwrightError, one_of
from fanwright.system.document import Origin
from fanwright.system.figures import QUANTITIES, Band, Figure, Reader, Threshold
from fanwright.system.model import PCM, Part
from fanwright.system.names import check_name
from fanwright.system.rules import Cause, Output, Rules, Stage
from fanwright.system.tables import (
    MOST_CAUSES,
    MOST_OUTPUTS,
    CauseTable,
    Description,
    FigureTable,
    GateTable,
    OutputTable,
    StageTable,
)
from fanwright.text import one_line

_OVERHEAT_MARGIN = 5.0


def read_rules(description: Description, parts: Mapping[str, Part], origin: Origin) -> Rules:
    return _RuleReader(description, parts, origin).rules()


class _RuleReader:
    def __init__(self, description: Description, parts: Mapping[str, Part], origin: Origin) -> None:
        self.description, self.parts, self.origin = description, parts, origin
        self.reader = Reader(description.sources)
        self.outputs = self._outputs()

    def rules(self) -> Rules:
        stages, after_run = self._stages()
        control = self.description.control
        with self.origin.at("control"):
            reader = self.reader.within(control)
        return Rules(
            stages,
            after_run,
            self.outputs,
            self._control_band("overheat", "coolant", reader) or _usual_overheat(stages),
            self._control_band("speed_cut", "speed", reader),
            control.off_while_cranking,
            control.stored_code_runs_fans,
            reader.provenance,
        )

    def _outputs(self) -> dict[str, Output]:
        """Those that [outputs] describes, and any other wired pin that a stage works."""
        wired = self._wired_pins()
        tables = dict(self.description.outputs)
        for stage in self.description.stages:
            with self.origin.at("stages", stage.name, "on" if stage.on else "ground"):
                for name in _worked(stage):
                    tables.setdefault(one_of("output", name, wired), OutputTable())
                if len(tables) > MOST_OUTPUTS:
                    raise FanwrightError(f"there are more outputs than the limit of {MOST_OUTPUTS}")
        outputs: dict[str, Output] = {}
        for name, table in tables.items():
            with self.origin.at("outputs", name):
                check_name(name, outputs)
                one_of("output", name, wired)
                outputs[name] = self._output(name, table)
        return outputs

    def _wired_pins(self) -> list[str]:
        ends = [point.strip().partition(".") for wire in self.description.wires.values() for point in wire.joins]
        return [pin for unit, _, pin in ends if unit.lower() == PCM]

    def _output(self, name: str, table: OutputTable) -> Output:
        reader = self.reader.within(table)
        return Output(
            name,
            table.drives or ("pin" if self.description.board else "ground"),
            table.pwm,
            table.inverted,
            table.follows,
            one_line(table.label or "") or None,
            table.code,
            _time(reader, table.code_after),
            table.code_when == "requested",
            reader.provenance,
        )

    def _stages(self) -> tuple[tuple[Stage, ...], Stage | None]:
        tables = self.description.stages or self._implied_stages()
        stages = [] if tables and not tables[0].when else [Stage("off")]
        for table in tables:
            with self.origin.at("stages", table.name):
                check_name(table.name, [stage.name for stage in stages])
                if stages and not table.when:
                    raise FanwrightError(f"the stage '{table.name}' needs a cause in 'when'; only the first has none")
                if any(stage.after_run for stage in stages) or (table.after_run and not (stages and self.outputs)):
                    raise FanwrightError("a computer can have one after-run stage, which comes last")
                stages.append(self._stage(table))
        after_run = stages.pop() if stages[-1].after_run else None
        with self.origin.at("stages"):
            if self.outputs and len(stages) < 2:
                raise FanwrightError("the computer needs a stage with a cause in 'when'")
        return tuple(stages), after_run

    def _implied_stages(self) -> list[StageTable]:
        """Switches with no stages to name them make one, "on"."""
        switches = sorted((part for part in self.parts.values() if part.kind.contacts), key=lambda p: not p.trips)
        causes = [CauseTable(switch=part.name) for part in switches]
        return [StageTable(name="on", when=causes[:MOST_CAUSES])] if causes and not self.outputs else []

    def _stage(self, table: StageTable) -> Stage:
        reader = self.reader.within(table)
        with self.origin.at("stages", table.name, "duty"):
            duty = self._duty(table.duty)
        causes = []
        for index, cause in enumerate(table.when):
            with self.origin.at("stages", table.name, "when", index, prefix=f"stage '{table.name}': "):
                causes.append(self._cause(cause, reader.within(cause), ramps=duty[0] != duty[1]))
        return Stage(
            table.name,
            frozenset(one_of("output", name, self.outputs) for name in _worked(table)),
            duty,
            reader.within(table.duty or table).provenance,
            tuple(causes),
            *(_time(reader, figure) for figure in (table.delay, table.min_on, table.after_run)),
        )

    def _duty(self, table: FigureTable | None) -> tuple[int, int]:
        if table is None:
            return 0, 0
        if not any(output.pwm for output in self.outputs.values()):
            raise FanwrightError("a duty needs an output to carry it: add NAME = { pwm = true } under [outputs]")
        ends = [units.parse(end, units.SHARE) for end in re.split(r"\s+to\s+", table.value, maxsplit=1)]
        if ends[0] > ends[-1] or any(end != round(end) for end in ends):
            raise FanwrightError(f"'{table.value}' must be in whole percent, and a ramp must rise")
        return round(ends[0]), round(ends[-1])

    def _cause(self, table: CauseTable, reader: Reader, ramps: bool) -> Cause:
        named = [key for key in (*QUANTITIES, "ac", "switch") if getattr(table, key) is not None]
        if len(named) != 1:
            raise FanwrightError(f"each cause names exactly one of {', '.join(QUANTITIES)}, ac or switch")
        gates = tuple(_thresholds(table.starts_if, reader)) if table.starts_if else ()
        if named[0] not in QUANTITIES:
            if table.until or table.full_at:
                raise FanwrightError(f"'{named[0]}' is on or off, so it takes no 'until' or 'full_at'")
            cause = self._switch_cause(table.switch) if table.switch else Cause("ac")
            return replace(cause, gates=gates, provenance=reader.provenance)
        if not self.outputs:
            raise FanwrightError("this stage works no output: list one in 'ground', or name a switch as its cause")
        band = _band(table, reader)
        full_at = reader.figure(table.full_at, QUANTITIES[band.quantity]) if table.full_at else None
        if full_at and not (ramps and full_at.value >= band.on.value + 1):
            raise FanwrightError("'full_at' must lie above the on threshold, in a stage whose duty is a ramp")
        return Cause(band.quantity, band, full_at, gates, reader.provenance)

    def _switch_cause(self, written: str) -> Cause:
        """A computer reads the switch. Without one, the stage takes the switch's own thresholds."""
        name, _, terminal = written.partition(".")
        part = self.parts[one_of("switch", name, [n for n, part in self.parts.items() if part.kind.contacts])]
        if self.outputs or not part.trips:
            return Cause("ac" if part.kind.senses == "ac" else part.name)
        throws = part.kind.terminals[1:]
        trip = part.trips[part.kind.contacts[throws.index(one_of("terminal", terminal or throws[0], throws))]]
        return Cause(trip.band.quantity, trip.band)

    def _control_band(self, key: str, quantity: str, reader: Reader) -> Band | None:
        table: CauseTable | None = getattr(self.description.control, key)
        if table is None:
            return None
        with self.origin.at("control", key):
            if {k for k in table.model_fields_set if k in GateTable.model_fields or k == "until"} != {
                quantity,
                "until",
            }:
                raise FanwrightError(f"'{key}' takes '{quantity}' and 'until'")
            return _band(table, reader.within(table))


def _worked(stage: StageTable) -> list[str]:
    return [name.removeprefix(f"{PCM}.") for name in (*(stage.ground or ()), *(stage.on or ()))]


def _time(reader: Reader, table: FigureTable | None) -> Figure | None:
    return reader.figure(table, units.TIME) if table else None


def _thresholds(table: GateTable, reader: Reader) -> list[Threshold]:
    return [reader.threshold(figure, name) for name in QUANTITIES if (figure := getattr(table, name))]


def _band(table: CauseTable, reader: Reader) -> Band:
    (on,) = _thresholds(table, reader)
    if table.until:
        return Band(on, reader.threshold(table.until, on.quantity))
    if not table.full_at:
        raise FanwrightError(f"'{on.written}' needs an 'until', or the fan would chatter at the threshold")
    return Band(on, on.opposite())


def _usual_overheat(stages: tuple[Stage, ...]) -> Band:
    starts = [c.band.on.value for stage in stages for c in stage.causes if c.band and c.input == "coolant"]
    last = max(starts, default=110.0)
    return Band(Threshold("coolant", ">=", last + _OVERHEAT_MARGIN), Threshold("coolant", "<", last))
