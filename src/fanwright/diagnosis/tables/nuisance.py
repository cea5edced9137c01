"""Nuisance parameters: what is unknown about a car, and is no fault. Here they decide how hot it really is."""

from dataclasses import dataclass, replace
from statistics import NormalDist
from zlib import crc32

import numpy as np

from fanwright.arrays import Floats, Ints, Number, in_any_car, take
from fanwright.circuit.variants import Variants
from fanwright.diagnosis import priors
from fanwright.observations.dials import GAUGE_C, SCAN_TOOL_C
from fanwright.overheating import BOILS_AT
from fanwright.system.model import System
from fanwright.vehicle.setup import Setup
from fanwright.vehicle.steady_state import Heat, Reached, heat_of

EXACT = "exact"  # a thermometer with no error, on a car whose thresholds are as described
_NORMAL = np.array([NormalDist().inv_cdf(quantile) for quantile in np.linspace(0.005, 0.995, 199)])
_IRRATIONALS = np.array([(np.sqrt(5) - 1) / 2, *np.sqrt([3, 7, 11, 13, 19, 29])]) % 1  # one for each parameter


@dataclass(frozen=True)
class Nuisance:
    """Each parameter is a quantile, from 0 to 1."""

    gauge: Number = 0.5
    glance: Number = 0.5
    coolant_thresholds: Number = 0.5
    pressure_thresholds: Number = 0.5
    pressure: Number = 0.5
    warmth: Number = 0.5
    history: Number = 0.5
    width: float | None = None  # of a real car: how much wider than believed its errors are

    @classmethod
    def evenly(cls, draws: Ints) -> "Nuisance":
        """Multiples of an irrational number fill the unit range evenly, however few of them are taken."""
        return cls(*((0.5 + draws * step) % 1 for step in _IRRATIONALS))

    @classmethod
    def at_random(cls, random: np.random.Generator, width: float) -> "Nuisance":
        return replace(cls(*random.random(len(_IRRATIONALS))), width=width)

    def rows(self, rows: Ints) -> "Nuisance":
        return Nuisance(**{name: take(value, rows) for name, value in vars(self).items()})

    @property
    def gauge_error(self) -> Number:
        return GAUGE_C * self._sigmas(self.gauge)

    def heat(self, system: System, cars: Variants, setup: Setup, thermometer: str) -> Heat:
        """Where the coolant and the A/C pressure stand in each car, when a person states this setup."""
        coolant, pressure = heat_of(system, setup).values()
        if thermometer != EXACT:
            coolant = _as_it_really_is(self._coolant(system, setup, thermometer), cars, setup, thermometer)
            pressure = self._pressure(system, setup)
        if in_any_car(is_low := cars.cooling.charged == 0) and setup.ac_pressure is None:
            now, peak = (np.where(is_low, priors.LOW_CHARGE_KPA, kpa) for kpa in (pressure.now, pressure.peak))
            pressure = replace(pressure, now=now, peak=peak)
        return {"coolant": coolant, "ac_pressure": pressure}

    def _coolant(self, system: System, setup: Setup, thermometer: str) -> Reached:
        stated = heat_of(system, setup)["coolant"]
        if setup.coolant == "hot":
            return stated
        if isinstance(setup.coolant, str):
            now = self._roughly(system, setup)
            return Reached(now, np.maximum(now, setup.cooled_from or now))
        error = -self.gauge_error if thermometer == "gauge" else self._glance_error(setup.coolant)
        offset = system.doubt_near("coolant", setup.coolant) * self._sigmas(self.coolant_thresholds)
        return Reached(stated.now + error, stated.peak + error, offset)

    def _glance_error(self, celsius: float) -> Number:
        """Each glance at a scan tool has its own error."""
        turn = crc32(f"{celsius:.2f}".encode()) / 2**32
        return SCAN_TOOL_C * self._sigmas((self.glance + turn) % 1)

    def _roughly(self, system: System, setup: Setup) -> Number:
        """What a word for the coolant may stand for."""
        typical = setup.temperature(system)
        if setup.coolant == "cold":
            return typical if setup.ambient is not None else typical + priors.COLD_C * self._sigmas(self.warmth)
        coolest, hottest = (typical - 15, typical + 2) if setup.coolant == "warm" else (20, system.hot + 3)
        return coolest + (hottest - coolest) * self.warmth

    def _pressure(self, system: System, setup: Setup) -> Reached:
        now: Number = setup.pressure
        offset: Number = 0.0
        if setup.ac_pressure is not None:
            offset = system.doubt_near("ac_pressure", setup.ac_pressure) * self._sigmas(self.pressure_thresholds)
        elif setup.ac:
            now = np.interp(self.pressure, (0, 1), priors.AC_KPA)
        return Reached(now, np.maximum(now, setup.pressure_from or 0), offset)

    def _sigmas(self, quantile: Number) -> Number:
        sigmas: Floats = _NORMAL[np.asarray(quantile * len(_NORMAL), int)]
        if self.width is not None:
            return sigmas * self.width
        # A few cars must stand for all, so the outermost are pushed further out, to cover the tails.
        return np.clip(sigmas * (1 + 0.04 * np.square(sigmas * sigmas)), -3.5, 3.5)


def _as_it_really_is(coolant: Reached, cars: Variants, setup: Setup, thermometer: str) -> Reached:
    """Behind a gauge that lies, and against thresholds that are not as described. "Hot" is past any car's own."""
    if setup.coolant != "hot":
        coolant = replace(coolant, threshold_offset=coolant.threshold_offset + cars.departures.thresholds_higher)
    if thermometer != "gauge" or setup.coolant == "cold":
        return coolant
    lie = cars.cooling.gauge_lie
    now, peak = (np.minimum(shown - lie, np.maximum(shown, BOILS_AT)) for shown in (coolant.now, coolant.peak))
    return replace(coolant, now=now, peak=peak)
