"""Where the live controller's inputs come from. Those here need no hardware."""

from collections.abc import Collection, Sequence
from typing import Protocol

from fanwright.live.ignition import EngineNews
from fanwright.logs.model import Log
from fanwright.parts.values import CHARGING_VOLTS
from fanwright.system.model import System
from fanwright.vehicle.car import Moment, Tick
from fanwright.vehicle.fans import air_from
from fanwright.vehicle.heat import Engine
from fanwright.vehicle.replay import moments
from fanwright.vehicle.scenario import Scenario
from fanwright.vehicle.simulate import moment_in


class Source(Protocol):
    """Times are seconds since the run began. No call may block."""

    provides: Collection[str]
    trouble: str  # what is wrong just now, if anything
    warnings: Sequence[str]  # what the user should know before it starts

    def read(self, time: float) -> Moment | None:
        """What is known of the car, or None once there is no more."""

    def engine_news(self, time: float) -> EngineNews:
        """What a real car says of its engine, whatever an ignition pin does."""

    def feel(self, tick: Tick) -> None:
        """Be told what the fans are doing."""

    def close(self) -> None: ...


class _Offline:
    trouble = ""
    warnings: Sequence[str] = ()

    def engine_news(self, time: float) -> EngineNews:
        return EngineNews.NONE

    def close(self) -> None:
        """There is nothing to let go of."""


class LogSource(_Offline):
    """A log played back. Its readings hold until the next row, and never go stale."""

    def __init__(self, system: System, log: Log) -> None:
        self.provides: Collection[str] = set(log.channels)
        self.warnings = log.warnings
        self._moments = moments(system, log, battery=CHARGING_VOLTS)
        self._start, self._now = next(self._moments)
        self._next = next(self._moments, None)
        self._ended = False

    def read(self, time: float) -> Moment | None:
        if self._ended:
            return None
        while self._next and self._next[0] - self._start <= time + 1e-9:
            self._now, self._next = self._next[1], next(self._moments, None)
        self._ended = self._next is None
        return self._now

    def feel(self, tick: Tick) -> None:
        """What is recorded does not answer to the fans."""


class SimulatedCar(_Offline):
    """The heat model, cooled by whatever the controller does."""

    def __init__(self, system: System, scenario: Scenario) -> None:
        self.system = system
        self.provides: Collection[str] = system.rules.inputs
        self.engine = Engine(system, scenario.coolant, scenario.legs[0].duty.ambient)
        self._legs = list(reversed(scenario.legs))
        self._time = self._leg_began = self._air = 0.0

    def read(self, time: float) -> Moment | None:
        while self._legs and self._time < time:
            seconds = min(time - self._time, 1.0)
            self.engine.run(seconds, self._legs[-1].duty, self._air)
            self._time += seconds
            if self._time >= self._leg_began + self._legs[-1].seconds:
                self._leg_began += self._legs.pop().seconds
        return moment_in(self.system, self.engine, self._legs[-1]) if self._legs else None

    def feel(self, tick: Tick) -> None:
        self._air = air_from(self.system, tick.fans)
