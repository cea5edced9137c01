"""A fleet of simulated cars, each a guess at the real one, and what each would show in a test."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from fanwright.arrays import Count, Flag, Ints, Number, any_of, as_number, take
from fanwright.case.entry import Entry
from fanwright.circuit.network import BENCH, Clip
from fanwright.circuit.solver import Solver
from fanwright.circuit.variants import Variants
from fanwright.diagnosis.hypotheses.nuisance import Nuisance
from fanwright.observations.codes import UNRELATED, code_scale
from fanwright.observations.observation import clips_for
from fanwright.parts.kind import RAILS
from fanwright.system.model import PCM, System
from fanwright.vehicle import computer
from fanwright.vehicle.holding import Heat, Held, Memory, heat_of, hold, move
from fanwright.vehicle.loads import overloads, overvoltages
from fanwright.vehicle.rig import Rig
from fanwright.vehicle.setup import Setup


@dataclass(frozen=True)
class History:
    """What each car carries from one test to the next."""

    blown: Mapping[str, Flag]  # by fuse, of those that stay open
    stored: Count  # a mask of the codes set by driving
    provoked: Count = 0  # and of those that tests may have set
    skips_warm_up: bool = False  # the cars go straight to each setup, and no fuse can blow on the way

    def rows(self, rows: Ints) -> "History":
        blown = {fuse: take(cars, rows) for fuse, cars in self.blown.items()}
        return replace(self, blown=blown, stored=take(self.stored, rows), provoked=take(self.provoked, rows))

    def before(self, step: Entry) -> "History":
        """Once the step's new fuses are in, and its codes are cleared."""
        blown = {fuse: False if fuse in step.renew else cars for fuse, cars in self.blown.items()}
        history = replace(self, blown=blown)
        return replace(history, stored=0, provoked=0) if step.clear_codes else history


@dataclass(frozen=True)
class Shown:
    """What each car shows in one test."""

    predicted: tuple[Number, ...]  # by observation
    codes: Count  # a mask of those that it sets
    damage: Mapping[str, Flag]  # by what is overloaded, blown, or given too many volts
    history: History  # afterwards


@dataclass(frozen=True, eq=False)
class Fleet:
    system: System
    cars: Variants
    nuisance: Nuisance = field(default_factory=Nuisance)

    @property
    def size(self) -> int:
        return self.cars.size

    def rows(self, rows: Ints) -> "Fleet":
        return Fleet(self.system, self.cars.rows(rows), self.nuisance.rows(rows))

    def undriven(self) -> History:
        """With only what their faults have done directly."""
        parts = self.cars.parts
        blown = {fuse: parts[fuse].value("blown") > 0 for fuse in self.system.lasting_fuses}
        stored = np.asarray(parts[PCM].value("stored_code"), np.int64) * UNRELATED
        return History(blown, stored)

    def show(self, step: Entry, history: History, thermometer: str, solver: Solver | None = None) -> Shown:
        with np.errstate(all="ignore"):
            return _Test(self, step, history.before(step), thermometer, solver or Solver()).shown()


class _Test:
    """A fleet in the setup of one step. It is the scene that the step's observations look at."""

    def __init__(self, fleet: Fleet, step: Entry, history: History, thermometer: str, solver: Solver) -> None:
        self.system, self._nuisance = fleet.system, fleet.nuisance
        self._step, self._history, self._thermometer, self._solver = step, history, thermometer, solver
        self.stored_codes, self.provoked_codes = history.stored, history.provoked
        remembered = {fuse: {"blown": as_number(cars)} for fuse, cars in history.blown.items()}
        remembered[PCM] = {"stored_code": as_number((history.stored & UNRELATED) != 0)}
        self._cars = fleet.cars.changed(remembered)
        heat = fleet.nuisance.heat(self.system, step.setup, thermometer)
        self.held = self._held(step.setup, clips_for(step.observations), heat, thermometer == "scan-tool")

    def idling(self, coolant: float | str) -> Held:
        setup = Setup(coolant=coolant)
        return self._held(setup, (), heat_of(self.system, setup), by_computer=True)

    def on_thermometer(self, celsius: float, held: Held) -> Number:
        if self._thermometer != "gauge":
            return celsius
        return celsius - _sensor_error(held) + self._nuisance.gauge_error

    def _held(self, setup: Setup, clips: tuple[Clip, ...], heat: Heat, by_computer: bool) -> Held:
        """If the temperature is stated `by_computer`, the true one differs by the sensor's error."""
        rig = Rig.of(self.system, self._cars, setup, clips, self._solver)
        if by_computer and not isinstance(setup.coolant, str):
            error, read = _sensor_error(move(rig, setup, heat, Memory())), heat["coolant"]
            heat = {**heat, "coolant": replace(read, now=read.now - error, peak=read.peak - error)}
        if self._history.skips_warm_up:
            return move(rig, setup, heat, Memory())
        return hold(rig, setup, heat)

    def shown(self) -> Shown:
        observations = self._step.observations
        predicted = tuple(observation.predict(self) for observation in observations)
        if not self._step.is_done_to_the_car:
            return Shown(predicted, 0, {}, self._history)
        codes = code_scale(self.system).mask(self.held.codes())
        circuit = self.held.circuit
        damage = overloads(circuit) | overvoltages(self.system, circuit) | self._fuses_blown()
        harmed = (observation.harms(value) for observation, value in zip(observations, predicted, strict=True))
        damage["the instrument"] = any_of(harmed)
        is_open = circuit.blown()
        blown = {fuse: is_open[self._partner(fuse)] for fuse in self._history.blown}
        after = replace(self._history, blown=blown, provoked=self.provoked_codes | codes)
        return Shown(predicted, codes, damage, after)

    def _fuses_blown(self) -> dict[str, Flag]:
        """By this test, and not before it."""
        blown: dict[str, Flag] = {}
        for place, is_open in self.held.circuit.blown().items():
            was_open = self._history.blown.get(self._partner(place), False)
            if place in self.system.fuses or not self._is_on_the_bench():
                blown[place] = is_open & np.logical_not(was_open)
        return blown

    def _is_on_the_bench(self) -> bool:
        """Powering a loose part risks only the lead's own fuse, which is there for that."""
        ends = (end for jumper in self._step.setup.jumper for end in jumper)
        return all(end in RAILS or end.startswith(BENCH) for end in ends)

    def _partner(self, part: str) -> str:
        """The part that it has changed places with, or else itself."""
        for a, b in self._step.setup.swap:
            if part in (a, b):
                return b if part == a else a
        return part


def _sensor_error(held: Held) -> Number:
    read = held.read["coolant"]
    return np.where(computer.coolant_fails(read), 0, read - held.now.coolant)
