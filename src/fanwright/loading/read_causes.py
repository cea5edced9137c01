"""From the entries of a stage's `when` to its causes."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from fanwright import units
from fanwright.errors import FanwrightError, one_of
from fanwright.loading.file_format import CauseTable, FigureTable, GateTable, LimitTable
from fanwright.loading.read_conditions import has_until, in_order, read_duty, read_limit
from fanwright.loading.read_figures import Reader
from fanwright.system.causes import RUNNING, Cause, Condition, Duty
from fanwright.system.figures import QUANTITIES, Band, Threshold
from fanwright.system.model import Part
from fanwright.system.rules import Output, SwitchInput


class CauseReader:
    """It notes each contact that a cause has `named`, and in `switches` those that are inputs of their own."""

    def __init__(self, parts: Mapping[str, Part], outputs: Mapping[str, Output], wired: Iterable[str]) -> None:
        """`wired` are the parts that share a wire with an input of the computer."""
        self.parts, self.outputs, self._wired = parts, outputs, set(wired)
        self.switches: dict[str, SwitchInput] = {}
        self.named: set[SwitchInput] = set()

    def cause(self, table: CauseTable, reader: Reader, stage_duty: Duty, at_key_off: bool) -> Cause:
        limits, lead = _limits(table, reader)
        conditions = list(self._on_or_off(table))
        gates = list(_thresholds(table.starts_if, reader)) if table.starts_if else []
        if not (limits or conditions):
            raise FanwrightError(f"a cause names one or more of {', '.join(QUANTITIES)}, ac, running and switch")
        if limits and not self.outputs:
            raise FanwrightError("this stage works no output: list one in 'ground', or name a switch as its cause")
        for quantity, limit in limits.items():
            found = read_limit(limit, quantity, reader)
            if at_key_off and not (has_until(limit) or table.full_at):  # nothing but time ends it
                gates += [condition.limits[0] for condition in found]
            else:
                conditions += found
        cause = Cause(in_order(conditions, lead), stage_duty, gates=tuple(gates), provenance=reader.provenance)
        if len(limits) == len(conditions) == 1 and not at_key_off:
            _check_it_can_stand_alone(conditions[0], limits[conditions[0].input], ramps=bool(table.full_at))
        return self._with_duty(cause, table, reader, lead)

    def duty(self, written: str) -> Duty:
        if not any(output.pwm for output in self.outputs.values()):
            raise FanwrightError("a duty needs an output to carry it: add NAME = { pwm = true } under [outputs]")
        return read_duty(written)

    def _with_duty(self, cause: Cause, table: CauseTable, reader: Reader, lead: str | None) -> Cause:
        if table.duty:
            cause = replace(cause, duty=self.duty(table.duty.value), own_duty=reader.within(table.duty).provenance)
        foot, top = cause.duty
        if not (table.full_at and lead):
            if table.duty and foot != top:
                raise FanwrightError(f"the ramp '{table.duty.value}' needs a 'full_at', where it reaches its top")
            return replace(cause, duty=(top, top))
        full_at = reader.figure(table.full_at, QUANTITIES[lead])
        band = cause.band
        if foot == top or not band or band.quantity != lead or full_at.value < band.on.value + 1:
            raise FanwrightError("'full_at' must lie above the on threshold, with a duty that is a ramp")
        return replace(cause, full_at=full_at)

    def _on_or_off(self, table: CauseTable) -> Iterator[Condition]:
        for name, wanted in (("ac", table.ac), (RUNNING, table.running)):
            if wanted is not None:
                yield Condition(name, negated=not wanted)
        yield from (self.switch(written, closed=True) for written in table.switch)
        yield from (self.switch(written, closed=False) for written in table.switch_open)

    def switch(self, written: str, closed: bool) -> Condition:
        """A computer reads the switch. Without one, the stage takes the switch's own thresholds."""
        name, _, terminal = written.partition(".")
        part = self.parts[one_of("switch", name, [n for n, part in self.parts.items() if part.kind.contacts])]
        contact = part.kind.contact_at(terminal)
        self.named.add(SwitchInput(part.name, contact))
        if part.trips and not self.outputs:
            trip = part.trips[contact]
            is_tripped = closed or trip.normally_closed  # one that opens to run a fan may be named either way
            return Condition(trip.band.quantity, trip.band, negated=not is_tripped)
        if part.kind.senses == "ac" and not (self.outputs and part.name in self._wired):
            return Condition("ac", negated=not closed)
        condition = Condition(self._input_for(SwitchInput(part.name, contact)), None, not closed)
        positions = ("open", "closed") if part.trips else condition.positions
        return replace(condition, label=part.contact_label(contact), positions=positions)

    def _input_for(self, switch: SwitchInput) -> str:
        """A switch's input has the switch's name. If two of its contacts are read, the later has its terminal too."""
        for name, known in self.switches.items():
            if known == switch:
                return name
        terminal = self.parts[switch.part].kind.poles[switch.contact][1]
        name = f"{switch.part}.{terminal}" if switch.part in self.switches else switch.part
        self.switches[name] = switch
        return name


def read_band(table: CauseTable, reader: Reader) -> Band:
    """Of a table that names one quantity."""
    ((quantity, limit),) = _limits(table, reader)[0].items()
    condition = read_limit(limit, quantity, reader)[0]
    _check_it_can_stand_alone(condition, limit, ramps=False)
    assert condition.band
    return condition.band


def _limits(table: CauseTable, reader: Reader) -> tuple[dict[str, LimitTable], str | None]:
    """By quantity, with the cause's own `until` handed to the one that it and `full_at` are about."""
    limits: dict[str, LimitTable] = {name: limit for name in QUANTITIES if (limit := getattr(table, name))}
    if not (figure := table.full_at or table.until):
        return limits, None
    if not limits:
        raise FanwrightError("what this cause names is on or off, so it takes no 'until' or 'full_at'")
    lead = _quantity_of(figure, limits)
    if table.until:
        owner = _quantity_of(table.until, limits)
        if has_until(limits[owner]):
            raise FanwrightError(f"'{limits[owner].value}' has an 'until' already")
        # The `until` takes the cause's basis, and not that of the threshold which it ends.
        basis = reader.within(table.until).provenance
        until = FigureTable.model_validate({"value": table.until.value, basis.basis: basis.source})
        limits[owner] = limits[owner].model_copy(update={"until": until})
    return limits, lead


def _quantity_of(figure: FigureTable, limits: Mapping[str, LimitTable]) -> str:
    """The first whose unit it is written in."""
    fitting = (name for name in limits if units.is_in(figure.value, QUANTITIES[name]))
    return next(fitting, next(iter(limits)))


def _check_it_can_stand_alone(condition: Condition, written: LimitTable, ramps: bool) -> None:
    start = condition.limits[0].written
    if condition.negated:
        raise FanwrightError(f"'{start}' must act on a rising reading: 'above ...' or 'reaches ...'")
    if not (ramps or has_until(written)):
        raise FanwrightError(f"'{start}' needs an 'until', or the fan would chatter at the threshold")


def _thresholds(table: GateTable, reader: Reader) -> Iterator[Threshold]:
    return (reader.threshold(figure, name) for name in QUANTITIES if (figure := getattr(table, name)))
