"""The settled state that a setup stands for."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import permutations
from typing import Any

from fanwright import units
from fanwright.case.setup import Setup
from fanwright.circuit.network import Clip
from fanwright.circuit.solution import Solution
from fanwright.control.inputs import Key
from fanwright.parts.kind import RAILS, Role
from fanwright.system.faults import Fault
from fanwright.system.model import System
from fanwright.vehicle import computer
from fanwright.vehicle.car import Car, Memory, Moment, Tick
from fanwright.vehicle.fans import Fan

LONG_ENOUGH = 100_000.0  # seconds, past any timer


@dataclass(frozen=True)
class State:
    """What a system settles to. `points` holds volts to ground, or None where a point floats."""

    stage: str
    fans: Mapping[str, Fan]
    energized: Mapping[str, bool]
    points: Mapping[str, float | None]
    blown: tuple[str, ...]
    codes: tuple[str, ...]
    restless: tuple[str, ...]
    why: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        return {
            "stage": self.stage,
            "fans": {name: fan._asdict() for name, fan in self.fans.items()},
            "relays": {name: {"energized": on} for name, on in self.energized.items()},
            "points": dict(self.points),
            "blown": list(self.blown),
            "codes": list(self.codes),
            "restless": list(self.restless),
            "why": list(self.why),
        }


@dataclass(frozen=True)
class Settled:
    """One car held in a setup, with its whole circuit."""

    car: Car
    tick: Tick
    circuit: Solution

    def state(self) -> State:
        system, circuit = self.car.system, self.circuit
        floating = circuit.floating()
        points = {
            p: None if p in floating else round(float(circuit.volts(p)), 4) + 0.0 for p in (*RAILS, *system.part_at)
        }
        read = computer.readings(self.car.rig, self.tick.conditions)
        codes = computer.codes(self.car.rig, self.tick.conditions, read, self.tick.outputs.level, circuit)
        return State(
            self.tick.outputs.stage,
            self.tick.fans,
            {relay: bool(circuit.values(relay).energized) for relay in system.relays},
            points,
            tuple(sorted(self.car.memory.blown)),
            tuple(sorted(code for code, is_set in codes.items() if is_set)),
            tuple(name for name, buzzing in circuit.restless.items() if buzzing),
            (*map(str, self.tick.reasons), *self._circuit_sentences()),
        )

    def _circuit_sentences(self) -> Iterator[str]:
        system, circuit = self.car.system, self.circuit
        if (stage := system.rules.after_run) and stage.after_run and self.tick.conditions.key is Key.OFF:
            yield f"this is the state once the after-run of at most {stage.after_run.written} is over"
        for fuse in sorted(self.car.memory.blown):
            yield f"{system.parts[fuse].label if fuse in system.parts else f'the fuse in {fuse}'} is blown"
        for name in (name for name, buzzing in circuit.restless.items() if buzzing):
            yield f"{system.label(name)} never settles (it buzzes), and is shown at rest"
        if circuit.unsolved:
            yield "the circuit has no steady solution, so these voltages are only approximate"
        for name, branch in circuit.with_role(Role.CONTACT, Role.DRIVER, Role.PIN):
            if (amps := abs(float(circuit.amps(name, branch)))) > branch.rating:
                yield f"{system.parts[name].label} is overloaded, at {units.CURRENT.show(amps, 2)}"
        yield from self._series_fans()

    def _series_fans(self) -> Iterator[str]:
        system, volts = self.car.system, self.circuit.volts
        for (a, first), (b, second) in permutations(self.tick.fans.items(), 2):
            between = volts(f"{a}.-")
            if first.rpm > 0 < second.rpm and between > 2 and abs(between - second.volts - volts(f"{b}.-")) < 0.5:
                yield f"{system.label(a)} and {system.label(b)} are in series, so they share the supply"


def moment_of(system: System, setup: Setup) -> Moment:
    truths = {
        "coolant": setup.temperature(system),
        "ac_pressure": setup.pressure,
        "ac": float(setup.ac),
        "speed": setup.speed,
        "transmission": setup.air if setup.transmission is None else setup.transmission,
        "oil": setup.air if setup.oil is None else setup.oil,
    }
    command = None if setup.command is None else system.rules.level(setup.command)
    return Moment(truths, Key(setup.key), setup.supply, command, setup.switch)


def settle(
    system: System,
    setup: Setup,
    faults: Iterable[Fault] = (),
    clips: tuple[Clip, ...] = (),
    memory: Memory | None = None,
) -> Settled:
    """Bring a cold car up to the setup or, given what it remembers, move it straight there."""
    car, final = Car(system, faults, setup, clips), moment_of(system, setup)
    car.memory = memory or car.memory
    way = [final] if memory else [*_rise(system, setup, final), final]
    time = 0.0
    for moment in way:
        car.advance(time, moment)
        while (deadline := car.next_deadline(time)) is not None:
            car.advance(time := deadline, moment)
        time += LONG_ENOUGH
    tick = car.advance(time, final)
    return Settled(car, tick, car.circuit(tick.conditions))


def _rise(system: System, setup: Setup, final: Moment) -> Iterator[Moment]:
    """Each state on the way up, since a fuse can blow in any of them."""
    peaks = dict(final.truths)
    peaks["coolant"] = max(peaks["coolant"], setup.cooled_from or -273)
    peaks["ac_pressure"] = max(peaks["ac_pressure"], setup.pressure_from or 0)
    truths = dict(final.truths) | {"coolant": min(peaks["coolant"], 20), "ac_pressure": min(peaks["ac_pressure"], 620)}
    for quantity in ("coolant", "ac_pressure"):
        for value in (truths[quantity], *(band.on.value + 0.01 for band in system.bands(quantity)), peaks[quantity]):
            if value <= peaks[quantity]:
                truths = truths | {quantity: value}
                yield replace(final, truths=truths)
