"""The coolant thermistor and the refrigerant pressure sensor."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from fanwright.parts.kind import LOGIC_VOLTS, SHORT, Branch, Kind, Mode, Number, Span, Values

_KELVIN = 273.15


@dataclass(frozen=True)
class Curve:
    """A thermistor's resistance: ln R is straight in 1/T between the given points, and beyond the outer ones."""

    points: tuple[tuple[float, float], ...]  # (°C, Ω), coldest first

    @cached_property
    def _table(self) -> tuple[Number, Number]:
        x = [1 / (celsius + _KELVIN) for celsius, _ in reversed(self.points)]
        y = [float(np.log(ohms)) for _, ohms in reversed(self.points)]
        hottest, coldest = 1 / 1000, 1 / 100
        hot = y[0] + (hottest - x[0]) * (y[1] - y[0]) / (x[1] - x[0])
        cold = y[-1] + (coldest - x[-1]) * (y[-1] - y[-2]) / (x[-1] - x[-2])
        return np.array([hottest, *x, coldest]), np.array([hot, *y, cold])

    def ohms(self, celsius: Number) -> Number:
        return np.exp(np.interp(1 / (celsius + _KELVIN), *self._table))

    def celsius(self, ohms: Number) -> Number:
        inverse_kelvin, log_ohms = self._table
        return 1 / np.interp(np.log(np.maximum(ohms, 1e-9)), log_ohms, inverse_kelvin) - _KELVIN


# From each maker's manuals for other models. Chrysler's are the middles of its printed ranges.
CURVES = {
    "gm": Curve(((0, 9366), (40, 1464), (80, 333), (100, 177), (120, 100))),
    "toyota": Curve(((20, 2450), (80, 318))),
    "chrysler": Curve(((21, 10_000), (93, 850))),
}


class _Sensor(Kind):
    knobs: Mapping[str, float] = {"whole": 1, "shunt": 0, "under": 0, "over": 0}
    upper = ()
    failure_rate = "sensor"

    @staticmethod
    def failures(error: Span) -> dict[str, Mode]:
        return {
            "open": Mode("whole", 0, "it is open"),
            "short": Mode("shunt", 1 / SHORT, "it is shorted"),
            "reads-low": Mode("under", error, "it reads low"),
            "reads-high": Mode("over", error, "it reads high"),
        }


class CoolantSensor(_Sensor):
    """A thermistor in the coolant."""

    name = "coolant-sensor"
    choices: ClassVar[Mapping[str, tuple[str, ...]]] = {"curve": tuple(CURVES)}
    modes = _Sensor.failures(Span(8, 30))
    terminals = ("signal", "return")
    logic = terminals
    senses = "coolant"
    symbol = "thermistor"

    def branches(self, f: Values) -> list[Branch]:
        ohms = f.thermistor.ohms(f.coolant + f.over - f.under)
        return [Branch("signal", "return", f.whole / ohms + f.shunt)]


class PressureSensor(_Sensor):
    """A three-wire refrigerant pressure sensor."""

    name = "pressure-sensor"
    modes = _Sensor.failures(Span(200, 700))
    terminals = ("supply", "signal", "return")
    logic = terminals
    senses = "ac_pressure"
    symbol = "module"

    def branches(self, f: Values) -> list[Branch]:
        total_ohms = 2000
        share = np.clip(pressure_volts(f.ac_pressure + f.over - f.under) / LOGIC_VOLTS, 0.02, 0.98)
        return [
            Branch("supply", "signal", f.whole / (total_ohms * (1 - share))),
            Branch("signal", "return", f.whole / (total_ohms * share) + f.shunt),
        ]


# GM's line: 0.1 V at 0 psi to 4.9 V at 459 psi.
PRESSURE_LINE = ((0.1, 0.0), (4.9, 3164.7))
_KPA_PER_VOLT = PRESSURE_LINE[1][1] / (PRESSURE_LINE[1][0] - PRESSURE_LINE[0][0])


def pressure_volts(kpa: Number) -> Number:
    return PRESSURE_LINE[0][0] + kpa / _KPA_PER_VOLT


def pressure_kpa(volts: Number) -> Number:
    return (volts - PRESSURE_LINE[0][0]) * _KPA_PER_VOLT
