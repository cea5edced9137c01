"""What each car of a scene does in ordinary use: all that its driver has to go by."""

from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np

from fanwright.arrays import Flag, Number, any_of
from fanwright.observations.observation import Scene
from fanwright.overheating import BOILS_AT
from fanwright.vehicle import fans
from fanwright.vehicle.hot_day import HotDay, hot_day
from fanwright.vehicle.modes import everyday_setups, proper_speeds
from fanwright.vehicle.setup import Setup

_PLAINLY_HOT_C = 7.0  # past the last switch-on point
_BELOW_THE_TOP = 0.95  # of the most air that the fans move


class Everyday:
    """About these fans or, with none named, all of them."""

    def __init__(self, scene: Scene, about: tuple[str, ...] = ()) -> None:
        self.scene, self.system = scene, scene.system
        self.fans = about or self.system.fans
        self.setups = everyday_setups(self.system)

    def _speed(self, setup: Setup, fan: str) -> Number:
        return fans.heard_speed(self.system, self.scene.in_use(setup).circuit, fan)

    def runs(self, *setups: Setup) -> Flag:
        """Whether some fan does, in one of these."""
        return any_of(self._speed(setup, fan) > fans.STANDING for setup in setups for fan in self.fans)

    def stands(self, *setups: Setup) -> Flag:
        return np.logical_not(self.runs(*setups))

    def slower(self, setups: Iterable[Setup]) -> Flag:
        return self._compared(setups, fans.is_slower)

    def faster(self, setups: Iterable[Setup]) -> Flag:
        return self._compared(setups, fans.is_faster)

    def fails_to_start(self, setups: Iterable[Setup]) -> Flag:
        return self._compared(setups, lambda speed, proper: (speed < fans.STANDING) & (proper > fans.STANDING))

    def _compared(self, setups: Iterable[Setup], test: Callable[[Number, float], Flag]) -> Flag:
        looks = ((setup, fan) for setup in setups for fan in self.fans)
        return any_of(test(self._speed(setup, fan), proper_speeds(self.system, setup)[fan]) for setup, fan in looks)

    @property
    def one_is_dead(self) -> Flag:
        each = (Everyday(self.scene, (fan,)) for fan in self.fans)
        return any_of(one.stands(*self.setups) for one in each)

    @cached_property
    def lower_stages(self) -> list[Setup]:
        air = {setup: sum(proper_speeds(self.system, setup).values()) for setup in self.setups}
        return [setup for setup in self.setups if 0 < air[setup] < _BELOW_THE_TOP * max(air.values())]

    @property
    def top_stages(self) -> list[Setup]:
        return [setup for setup in self.setups if setup not in self.lower_stages]

    @cached_property
    def hot_day(self) -> HotDay:
        held = self.scene.idling(BOILS_AT)
        return hot_day(self.system, held.rig.cars, fans.rpms(self.system, held.circuit), Setup(coolant=BOILS_AT))

    @property
    def boils(self) -> Flag:
        return np.maximum(self.hot_day.in_traffic, self.hot_day.at_speed) > self.system.too_hot

    def reads_in_traffic(self) -> Number:
        """The most that the thermometer shows: until the top stage starts, or its air holds the heat."""
        at_the_top_stage = self.scene.on_thermometer(self.system.hot, self.scene.idling(BOILS_AT))
        return np.maximum(at_the_top_stage, self.hot_day.in_traffic + self._gauge_lies_by)

    def reads_at_speed(self) -> Number:
        return self.hot_day.at_speed + self._gauge_lies_by

    @property
    def _gauge_lies_by(self) -> Number:
        return self.scene.idling(BOILS_AT).rig.cars.cooling.gauge_lie

    def is_plainly_hot(self, celsius: Number) -> Flag:
        return celsius > self.system.hot + _PLAINLY_HOT_C
