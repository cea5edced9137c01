"""How a thermistor's resistance falls as it warms."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fanwright.arrays import Floats, Number

_KELVIN = 273.15


@dataclass(frozen=True)
class Curve:
    """ln R is straight in 1/T between the given points, and beyond the outer ones."""

    points: tuple[tuple[float, float], ...]  # (°C, Ω), coldest first

    @cached_property
    def _table(self) -> tuple[Floats, Floats]:
        x = [1 / (celsius + _KELVIN) for celsius, _ in reversed(self.points)]
        y = [float(np.log(ohms)) for _, ohms in reversed(self.points)]
        hottest, coldest = 1 / 1000, 1 / 100
        hot = y[0] + (hottest - x[0]) * (y[1] - y[0]) / (x[1] - x[0])
        cold = y[-1] + (coldest - x[-1]) * (y[-1] - y[-2]) / (x[-1] - x[-2])
        return np.array([hottest, *x, coldest]), np.array([hot, *y, cold])

    def ohms(self, celsius: Number) -> Number:
        inverse_kelvin, log_ohms = self._table
        return np.exp(np.interp(1 / (celsius + _KELVIN), inverse_kelvin, log_ohms))

    def celsius(self, ohms: Number) -> Number:
        inverse_kelvin, log_ohms = self._table
        return 1 / np.interp(np.log(np.maximum(ohms, 1e-9)), log_ohms, inverse_kelvin) - _KELVIN


# From each maker's manuals for other models. Chrysler's are the middles of its printed ranges.
CURVES = {
    "gm": Curve(((0, 9366), (40, 1464), (80, 333), (100, 177), (120, 100))),
    "toyota": Curve(((20, 2450), (80, 318))),
    "chrysler": Curve(((21, 10_000), (93, 850))),
}
