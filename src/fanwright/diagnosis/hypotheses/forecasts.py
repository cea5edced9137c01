"""What the cars of a simulated source would show in every step, worked out once."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from fanwright.arrays import Bools, Count, Flag, Ints, alike
from fanwright.case.entry import Entry
from fanwright.circuit.solver import Solver
from fanwright.diagnosis.hypotheses.simulated import Simulated
from fanwright.diagnosis.hypotheses.source import Bins, Forecast, Progress
from fanwright.diagnosis.tables.disk_cache import Arrays, kept
from fanwright.diagnosis.tables.fleet import Fleet
from fanwright.diagnosis.tables.ordinary_driving import Past
from fanwright.system.model import System
from fanwright.vehicle.setup import Setup

_CARS_PER_STAND_IN = 4
_KEPT_SOLVES = 12  # of every car; more can be kept of fewer


class Tabulated(Forecast):
    def __init__(self, bins: Bins, harms: Bools) -> None:
        """Both are by step and car."""
        self._bins, self._harms = bins, harms
        by_car = np.ascontiguousarray((bins * 2 + harms).T)
        numbers: dict[bytes, int] = {}
        self.pattern = np.array([numbers.setdefault(car.tobytes(), len(numbers)) for car in by_car])

    def bins(self, samples: Ints) -> Bins:
        return self._bins.take(samples, axis=1)

    def harms(self, samples: Ints) -> Bools:
        return self._harms.take(samples, axis=1)


def tabulated(source: Simulated, steps: Sequence[Entry], progress: Progress) -> Tabulated:
    """From the disk, if an earlier run has left it there."""
    key = (type(source).__name__, source.fleet.system.fingerprint, source.thermometer, steps)
    return Tabulated(**kept(lambda: _worked_out(source, steps, progress), *key))


@dataclass(frozen=True)
class _StandIns:
    """The cars that are solved on behalf of a whole source."""

    fleet: Fleet
    past: Past
    of_car: Ints
    thermometer: str
    solver: Solver

    @classmethod
    def of(cls, source: Simulated, cars_each: int) -> "_StandIns":
        """Each stands for a few neighbours that have the same faults and the same past."""
        size, history = source.fleet.size, source.past.fully_driven
        traits: list[Count | Flag] = [
            np.arange(size) // cars_each,
            *source.samples.present.T,
            *source.samples.differing.values(),
        ]
        traits += [history.stored, *history.blown.values()]
        chosen, of_car = alike(*(np.broadcast_to(trait, size) for trait in traits))
        return cls(
            source.fleet.rows(chosen),
            source.past.rows(chosen),
            of_car,
            source.thermometer,
            Solver(_KEPT_SOLVES * cars_each),
        )

    def forecast(self, steps: list[Entry]) -> tuple[Bins, Bools]:
        """Bins by step and car, and harms by car, for steps that differ only in what they observe."""
        together = tuple(dict.fromkeys(observation for step in steps for observation in step.observations))
        merged = replace(steps[0], observations=together)
        shown = self.fleet.show(merged, self.past.fully_driven, self.thermometer, self.solver)
        predicted = dict(zip(together, shown.predicted, strict=True))
        bins = np.zeros((len(steps), self.fleet.size), np.uint8)
        for row, step in zip(bins, steps, strict=True):
            for observation in step.observations:
                scale = observation.scale_in(self.fleet.system)
                row[:] = row * scale.bin_count + scale.bins(predicted[observation])
        harms = np.full(self.fleet.size, self.past.harmed(shown))
        return bins.take(self.of_car, axis=1), harms[self.of_car]


def _worked_out(source: Simulated, steps: Sequence[Entry], progress: Progress) -> Arrays:
    bins = np.zeros((len(steps), source.fleet.size), np.uint8)
    harms = np.zeros(bins.shape, bool)
    few, all_cars = _StandIns.of(source, _CARS_PER_STAND_IN), _StandIns.of(source, 1)
    batches = _sharing_a_solve(steps)
    for done, places in enumerate(batches):
        progress(done / len(batches))
        batch = [steps[place] for place in places]
        cars = all_cars if _is_near_a_threshold(source.fleet.system, batch[0].setup) else few
        bins[places], harms[places] = cars.forecast(batch)
    progress(1)
    return {"bins": bins, "harms": harms}


def _is_near_a_threshold(system: System, setup: Setup) -> bool:
    """There, cars with the same fault answer differently."""
    return setup.coolant != "cold" or (setup.ac and bool(system.bands("ac_pressure")))


def _sharing_a_solve(steps: Sequence[Entry]) -> list[list[int]]:
    """Meters hardly load a circuit, so for planning all the voltages in a setup are read at once."""
    batches: dict[Hashable, list[int]] = {}
    for place, step in enumerate(steps):
        loads_circuit = any(observation.loads_circuit for observation in step.observations)
        shared = step if loads_circuit else replace(step, observations=())
        batches.setdefault(shared, []).append(place)
    return list(batches.values())
