"""What the coolant's level, the heater and the hoses say. The hoses assume a thermostat at the engine's outlet."""

from typing import ClassVar

import numpy as np

from fanwright.arrays import Flag, Number
from fanwright.observations.everyday import Everyday
from fanwright.observations.observation import Observation, Scene
from fanwright.observations.scales import Answer, Tabled, row_of
from fanwright.parts.kind import CauseKind, Mode
from fanwright.system import outside_faults as outside
from fanwright.system.model import System
from fanwright.vehicle.heat import thermostat_opens_at
from fanwright.vehicle.setup import Setup

_COLD, _MOSTLY_COLD, _EITHER, _HOT = map(float, range(4))
_COLD_TO_HOT = ((0.02, 0.98), (0.1, 0.9), (0.5, 0.5), (0.98, 0.02))
_FITS_ANY_CAR = 0.3
_FEELS_HOT_C = 50.0
_OPENING_C = 8.0  # either side of the thermostat's figure, a hose may be hot or not


def _has(scene: Scene, *modes: Mode) -> Flag:
    return scene.has(lambda fault: fault.mode in modes)


class Level(Observation):
    key, title = "level", "The coolant's level"
    # Rows: no reason to be low; it may have boiled some away; it has air in it; it is low, which a bottle can hide.
    scale = Tabled(
        (("full", "between its marks"), ("low", "low")), rows=((0.98, 0.02), (0.85, 0.15), (0.6, 0.4), (0.1, 0.9))
    )
    in_a_setup = False
    by_eye = True

    def predict(self, scene: Scene) -> Number:
        return row_of(Everyday(scene).boils, _has(scene, outside.AIR), _has(scene, outside.LOW_COOLANT))

    def examines(self, system: System) -> set[str]:
        return {outside.cooling_group(CauseKind.COOLANT)}

    def subject(self, system: System) -> str:
        return "the coolant's level"

    def instruction(self, system: System, setup: Setup) -> str:
        return (
            "Check the coolant against the marks on its plastic bottle and, only if the engine is cold, under the cap."
        )

    def caution(self, system: System, answer: Answer) -> str:
        return "The coolant is low. Fill it, cold, before any test that runs the engine." if answer == "low" else ""

    def danger(self, answer: Answer) -> str:
        return "its coolant is low" if answer == "low" else ""


class RecentWork(Observation):
    key, title = "recent_work", "Work done just before the trouble began"
    scale = Tabled(
        (
            ("none", "none"),
            ("coolant", "the coolant was drained or refilled"),
            ("fans", "a fan, its wiring or the front of the car was worked on"),
        ),
        rows=((0.86, 0.07, 0.07), (0.15, 0.8, 0.05), (0.25, 0.15, 0.6), (0.05, 0.05, 0.9)),
    )
    in_a_setup = False
    is_test = False
    by_eye = True
    minutes = 0.5

    def predict(self, scene: Scene) -> Number:
        after_a_refill = _has(scene, outside.AIR, outside.OPENS_EARLY)
        return row_of(after_a_refill, _has(scene, outside.UNPLUGGED), _has(scene, outside.REVERSED))

    def subject(self, system: System) -> str:
        return "work done just before the trouble began"

    def instruction(self, system: System, setup: Setup) -> str:
        return "Think back to any work that was done on the car just before the trouble began."


class AcWorks(Observation):
    key, title = "ac_works", "Whether the car has an A/C that works"
    scale = Tabled(((True, "yes, it blows cold"), (False, "it does not work, or there is none")), rows=((1, 0), (0, 1)))
    in_a_setup = False
    is_test = False
    minutes = 0.5

    def predict(self, scene: Scene) -> Number:
        return row_of(_has(scene, outside.LOW_CHARGE))

    def fit(self, system: System, predicted: Number, answer: Answer) -> Number:
        """Many a sound car has none, or one that is broken in some way that has nothing to do with its fans."""
        return np.maximum(self.scale.fit(predicted, answer), _FITS_ANY_CAR)

    def subject(self, system: System) -> str:
        return "the A/C"

    def question(self, system: System) -> str:
        return "Does the car have an A/C that works?"

    def instruction(self, system: System, setup: Setup) -> str:
        return "An A/C works if it blows cold air, at least on the move. If you are not sure, we will do without it."


class Heater(Observation):
    key, title = "heater", "The cabin heater"
    scale = Tabled((("hot", "blows hot"), ("cold", "blows cool or lukewarm")), _COLD_TO_HOT)

    def predict(self, scene: Scene) -> Number:
        row = np.where(_has(scene, outside.STUCK_OPEN), _EITHER, _HOT)
        row = np.where(_has(scene, outside.LOW_COOLANT, outside.AIR, outside.WEAK_PUMP), _MOSTLY_COLD, row)
        return np.where(scene.held.now.coolant < _FEELS_HOT_C, _COLD, row)

    def examines(self, system: System) -> set[str]:
        return {outside.cooling_group(cause) for cause in (CauseKind.WATER_PUMP, CauseKind.COOLANT)}

    def subject(self, system: System) -> str:
        return "the heater"

    def instruction(self, system: System, setup: Setup) -> str:
        return "Turn the cabin heater fully up for a minute, and feel the air."


class HeaterHelps(Observation):
    """The heater is a second radiator, if coolant flows through it and the heat is real."""

    key, title = "heater_helps", "Whether the cabin heater brings the temperature down"
    # Rows: coolant flows through it; little does, or the gauge lies.
    scale = Tabled(
        ((True, "the temperature comes down"), (False, "it makes no difference")), rows=((0.75, 0.25), (0.2, 0.8))
    )
    in_a_setup = False
    is_test = False

    def predict(self, scene: Scene) -> Number:
        is_starved = _has(scene, outside.LOW_COOLANT, outside.AIR, outside.WEAK_PUMP, outside.LOSES_PRESSURE)
        return row_of(is_starved | scene.has(lambda fault: fault.cause is CauseKind.GAUGE))

    def subject(self, system: System) -> str:
        return "with the heater on full"


class _Hose(Observation):
    scale = Tabled((("hot", "too hot to hold"), ("cold", "cool or lukewarm")), _COLD_TO_HOT)
    where: ClassVar[str]
    starved_by: ClassVar[tuple[Mode, ...]] = ()

    def predict(self, scene: Scene) -> Number:
        coolant, cars = scene.held.now.coolant, scene.held.rig.cars
        later_by = cars.cooling.opens_later_by + cars.departures.thermostat_hotter
        past_opening = coolant - thermostat_opens_at(scene.system) - later_by
        row = np.select([past_opening > _OPENING_C, past_opening > -_OPENING_C], [_HOT, _EITHER], _COLD)
        row = np.where(_has(scene, outside.STUCK_OPEN) & (coolant > _FEELS_HOT_C), _HOT, row)
        row = np.where(_has(scene, outside.LOW_COOLANT, outside.AIR), np.minimum(row, _EITHER), row)
        return np.where(_has(scene, outside.STUCK_SHUT, *self.starved_by), np.minimum(row, _MOSTLY_COLD), row)

    def examines(self, system: System) -> set[str]:
        return {outside.cooling_group(CauseKind.THERMOSTAT)}

    def subject(self, system: System) -> str:
        return f"the {self.where} radiator hose"

    def instruction(self, system: System, setup: Setup) -> str:
        return f"With a glove, briefly touch the thick {self.where} hose where it meets the radiator."


class UpperHose(_Hose):
    key, title, where = "upper_hose", "Feel the upper radiator hose", "upper"


class LowerHose(_Hose):
    key, title, where = "lower_hose", "Feel the lower radiator hose", "lower"
    starved_by = (outside.TUBES_BLOCKED, outside.WEAK_PUMP)

    def examines(self, system: System) -> set[str]:
        return {outside.cooling_group(cause) for cause in (CauseKind.THERMOSTAT, CauseKind.RADIATOR)}
