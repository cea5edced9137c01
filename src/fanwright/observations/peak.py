"""The hottest that the engine has been."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from fanwright import units
from fanwright.arrays import Number
from fanwright.errors import one_of
from fanwright.observations.observation import Observation, Scene
from fanwright.observations.scales import GAUGE_C, Answer, Between, Thermometer, above, as_reading
from fanwright.system.model import System
from fanwright.vehicle.fans import airflow, rpms
from fanwright.vehicle.heat import BOILS_AT, Duty, Engine
from fanwright.vehicle.setup import Setup

_NEEDLE = {"usual": "No more than its usual reading", "high": "Higher than usual", "red": "Into the red, or it boiled"}
_SOME_OTHER_CAUSE = 0.15  # the fit of more heat than the fans allow, which a thermostat or low coolant would explain
_A_LONG_WAIT_S, _SUMMER_C = 2400, 35.0
_AIRFLOWS = (0, 0.1, 0.2, 0.35, 0.5, 1)


class _Gauge(Thermometer):
    """A temperature, or a word for where the needle stood."""

    @property
    def choices(self) -> Mapping[str, str]:
        return _NEEDLE

    @property
    def hint(self) -> str:
        return "a temperature, such as 121 C or 250 F"

    def read(self, written: Any) -> Answer:
        if str(written).strip().isalpha():
            return one_of("word for the gauge", str(written), _NEEDLE)
        return super().read(written)

    def write(self, answer: Answer) -> str:
        return answer if isinstance(answer, str) else super().write(answer)

    def words(self, answer: Answer | Between) -> str:
        return _NEEDLE[answer].lower() if isinstance(answer, str) else super().words(answer)


class Peak(Observation):
    key, title = "peak", "The hottest that the engine has been"
    scale = _Gauge(units.TEMPERATURE, lambda celsius: celsius / GAUGE_C, decimals=1)
    in_a_setup = False

    def predict(self, scene: Scene) -> Number:
        """The most that a long wait in traffic can bring: until the top stage starts, or its air holds the heat."""
        system, held = scene.system, scene.idling(BOILS_AT)
        held_at = np.interp(airflow(system, rpms(system, held.circuit)), _AIRFLOWS, _idling_temperatures(system))
        return np.maximum(scene.on_thermometer(system.hot, held), held_at)

    def fit(self, system: System, predicted: Number, answer: Answer) -> Number:
        """A lower peak fits any car, which may never have been left to idle."""
        is_beyond = above(self.hottest(system, answer) - predicted, GAUGE_C, GAUGE_C)
        return 1 - (1 - _SOME_OTHER_CAUSE) * is_beyond

    def hottest(self, system: System, answer: Answer) -> float:
        if not isinstance(answer, str):
            return as_reading(answer)
        usual = Setup(coolant="warm").temperature(system)
        return {"usual": usual, "high": system.too_hot + GAUGE_C, "red": BOILS_AT}[answer]

    def subject(self, system: System) -> str:
        return "the hottest that it has been"


@lru_cache(maxsize=32)
def _idling_temperatures(system: System) -> list[float]:
    """For each airflow, by the heat model."""
    reached = []
    for air in _AIRFLOWS:
        engine = Engine(system, system.hot, _SUMMER_C)
        for _ in range(_A_LONG_WAIT_S):
            engine.run(1, Duty(ambient=_SUMMER_C), air)
        reached.append(engine.coolant)
    return reached
