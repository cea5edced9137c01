"""One car through time: its controller's latches, its switches and its fuses all remember."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace

from fanwright.case.setup import Setup
from fanwright.circuit.network import Clip
from fanwright.circuit.solution import Solution
from fanwright.circuit.variants import Variants
from fanwright.control import step as control
from fanwright.control.inputs import Absent, Inputs, Key
from fanwright.control.reasons import Reading, Reason, because
from fanwright.parts.kind import Role
from fanwright.system.faults import Fault
from fanwright.system.model import PCM, System
from fanwright.vehicle import computer
from fanwright.vehicle.fans import Fan, fans_of
from fanwright.vehicle.rig import Conditions, Contact, Rig, contacts

_RESTING_KPA = Setup().pressure


@dataclass(frozen=True)
class Moment:
    """What is true of the car. A quantity that is not in `truths` is one that nobody knows."""

    truths: Mapping[str, float]
    key: Key = Key.RUNNING
    battery: float = 14.0
    command: int | None = None
    switches: tuple[str, ...] = ()
    overrides: Mapping[str, float | Absent] = field(default_factory=dict)  # readings that bypass the circuit


@dataclass(frozen=True)
class Memory:
    controller: control.State = field(default_factory=control.State)
    tripped: frozenset[Contact] = frozenset()
    blown: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Tick:
    time: float
    outputs: control.Outputs
    conditions: Conditions
    readings: Mapping[str, float | Absent]
    fans: dict[str, Fan]
    reasons: list[Reason]


class Car:
    def __init__(
        self, system: System, faults: Iterable[Fault] = (), setup: Setup | None = None, clips: tuple[Clip, ...] = ()
    ) -> None:
        self.system, self.memory = system, Memory()
        self.rig = Rig.of(system, Variants.typical(system, faults), setup or Setup(), clips)
        self._sensor_errors: dict[Hashable, dict[str, float]] = {}
        self._circuits: dict[Hashable, tuple[dict[str, Fan], frozenset[str]]] = {}

    def advance(self, time: float, moment: Moment) -> Tick:
        tripped, reasons = self._trip(moment)
        closed = contacts(self.system, tripped, bool(moment.truths.get("ac")), moment.switches)
        pressure = moment.truths.get("ac_pressure", _RESTING_KPA)
        now = Conditions(moment.key, moment.battery, moment.truths.get("coolant", 20.0), pressure, closed, {})
        inputs = self._inputs(moment, now)
        state, outputs, decided = control.step(self.system.rules, self.memory.controller, inputs, time)
        now = replace(now, drives=outputs.drives, awake=outputs.awake)
        fans, blown = self._drive(now)
        reasons += [because("{} has blown", self._label(fuse)) for fuse in sorted(blown - self.memory.blown)]
        self.memory = Memory(state, frozenset(contact for contact, is_tripped in tripped.items() if is_tripped), blown)
        if PCM in self.rig.removed:
            decided = [because("the {} is unplugged", self.system.computer.label)]
        return Tick(time, outputs, now, inputs.readings, fans, reasons + decided)

    def next_deadline(self, time: float) -> float | None:
        return control.next_deadline(self.system.rules, self.memory.controller, time)

    def circuit(self, now: Conditions) -> Solution:
        return self.rig.with_blown(dict.fromkeys(self.memory.blown, 1.0)).settled(now)

    def _label(self, name: str) -> str:
        return self.system.parts[name].label if name in self.system.parts else f"The fuse in {name}"

    def _trip(self, moment: Moment) -> tuple[dict[Contact, bool], list[Reason]]:
        tripped, reasons = {}, []
        for part, contact, trip in self.system.trips:
            was, truth = (part.name, contact) in self.memory.tripped, moment.truths.get(trip.band.quantity)
            now = tripped[part.name, contact] = truth is not None and trip.band.latched(was, truth)
            if truth is not None and (was or now) and self.system.rules.has_computer:
                template = (
                    "{} is {}: {} is not yet {}" if now and not trip.band.on.holds(truth) else "{} is {}: {} is {}"
                )
                position = "open" if now == trip.normally_closed else "closed"
                limit = trip.band.on if now and trip.band.on.holds(truth) else trip.band.until
                reasons.append(because(template, part.label, position, Reading(trip.band.quantity, truth), limit))
        return tripped, reasons

    def _inputs(self, moment: Moment, now: Conditions) -> Inputs:
        errors = self._errors(now)
        read: dict[str, float | Absent] = {**errors, **moment.truths}
        for name in ("coolant", "ac_pressure"):
            read[name] = moment.truths[name] + errors[name] if name in moment.truths else Absent.MISSING
        if not isinstance(kpa := read["ac_pressure"], Absent) and computer.pressure_fails(self.system, kpa):
            read["ac_pressure"] = Absent.IMPOSSIBLE
        key = Key.OFF if PCM in self.rig.removed else moment.key
        return Inputs({**read, **moment.overrides}, key, moment.command, bool(self.rig.cars.values[PCM]["stored_code"]))

    def _errors(self, now: Conditions) -> dict[str, float]:
        """How far each sensor's reading is from the truth, and each switch's reading.

        The error changes slowly, so it is solved for the nearest whole degree and 50 kPa, and kept.
        """
        coarse = replace(now, coolant=round(now.coolant), ac_pressure=round(now.ac_pressure / 50) * 50)
        key = (coarse.coolant, coarse.ac_pressure, now.key, now.battery, *now.closed.values())
        if key not in self._sensor_errors:
            read = {name: float(value) for name, value in computer.readings(self.rig, coarse).items()}
            off_scale = read["coolant"] != coarse.coolant and computer.coolant_fails(read["coolant"])
            read["coolant"] += (read["coolant"] > 0) - 0.5 if off_scale else 0  # it stays off the scale
            self._sensor_errors[key] = read | {
                name: read[name] - getattr(coarse, name) for name in ("coolant", "ac_pressure")
            }
        return self._sensor_errors[key]

    def _drive(self, now: Conditions) -> tuple[dict[str, Fan], frozenset[str]]:
        """A solve costs a millisecond, so it is done only for a combination not met before."""
        key = (now.key, now.battery, now.awake, self.memory.blown, *now.drives.values(), *now.closed.values())
        if key not in self._circuits:
            circuit = self.circuit(now)
            blown = frozenset(name for name, _ in circuit.with_role(Role.FUSE) if circuit.values(name).blown)
            self._circuits[key] = fans_of(self.system, circuit), blown
        return self._circuits[key]
