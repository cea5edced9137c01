"""The scales whose answer is a reading: of a meter, a scan tool or a gauge."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import inf
from typing import Any, cast

import numpy as np

from fanwright import units
from fanwright.arrays import Count, Floats, Number
from fanwright.errors import FanwrightError
from fanwright.observations.scales import Answer, Between, Scale, as_chances, bins_of_size

# Standard deviations, both estimates.
GAUGE_C = 4.0  # a dash gauge's error, which is the same all through a case
SCAN_TOOL_C = 1.5  # how far the coolant moves between a glance at the tool and one at the fan

_UNREADABLE = 0.3  # the fit of any answer where the instrument would show nonsense
_AS_GOOD_AS_OPEN = 80e3  # ohms; beyond this a meter reads the insides of a computer, which we do not know
_AGREEING = 0.3  # the fit of one reading to another
_OVER_THE_EDGE = 0.12  # a prediction may lie near the edge of its bin
_GRADES_PER_SIGMA = 1.5  # how finely a table keeps predictions


@dataclass(frozen=True)
class Dial(Scale):
    """A reading. `in_sigmas` maps it to a scale on which one unit is one standard deviation of all that we cannot
    know: the meter, its ground, the battery, and the gaps between the fault sizes that were tried."""

    dimension: units.Dimension
    in_sigmas: Callable[[Number], Number]
    edges: tuple[float, ...] = ()
    typical: tuple[float, ...] = (0,)  # a reading for each bin
    decimals: int = 2
    signed: bool = True
    ladder: tuple[float, ...] = ()  # round readings over its whole range, rising
    joint = ": "

    @property
    def answers(self) -> Sequence[Answer]:
        return self.typical

    @property
    def hint(self) -> str:
        return f"in {self.dimension.units[0].symbol}"

    def read(self, written: Any) -> Answer:
        """The kind of observation has already named the unit."""
        return units.parse(self.dimension.with_unit(written), self.dimension)

    def write(self, answer: Answer) -> str:
        return "OL" if answer == inf else self.dimension.show(as_reading(answer))

    def words(self, answer: Answer | Between) -> str:
        if not isinstance(answer, Between):
            return self.write(answer)
        if answer.low is not None and answer.low == answer.high:
            return self.write(answer.low) if answer.low == inf else f"about {self.write(answer.low)}"
        if answer.low is None:
            return "any reading" if answer.high is None else f"under {self.write(answer.high)}"
        if answer.high is None:
            return f"over {self.write(answer.low)}"
        return f"{self.write(answer.low)} to {self.write(answer.high)}"

    def fit(self, predicted: Number, answer: Answer) -> Number:
        miss = np.square(self.in_sigmas(predicted) - self.in_sigmas(as_reading(answer)))
        bell_with_tails = 0.96 * np.exp(-miss / 2) + 0.04 * np.exp(-miss / 10)
        return np.where(np.isnan(miss), _UNREADABLE, bell_with_tails)

    def bins(self, predicted: Number) -> Count:
        return bins_of_size(self.edges, predicted)

    def grades(self, predicted: Floats) -> Floats:
        return np.asarray(np.round(self.in_sigmas(predicted) * _GRADES_PER_SIGMA))

    def spread(self) -> Floats:
        size = len(self.typical)
        neighbours = np.eye(size, k=1) + np.eye(size, k=-1)
        return as_chances(np.eye(size) + _OVER_THE_EDGE * neighbours)

    def agree(self, one: Answer, other: Answer) -> bool:
        return bool(self.fit(as_reading(one), other) > _AGREEING)

    def is_commonplace(self, answer: Answer) -> bool:
        """All or nothing."""
        return self.agree(self.typical[0], answer) or self.agree(self.typical[-1], answer)

    def nearest(self, predicted: float) -> Answer:
        return round(predicted, 1)

    def say(self, predicted: float, random: np.random.Generator) -> Answer:
        if not np.isfinite(predicted):
            return inf
        noisy = predicted * random.normal(1, 0.01) + random.normal(0, 10.0**-self.decimals)
        reading = round(float(noisy), self.decimals) + 0.0
        return reading if self.signed else abs(reading)


class OhmsDial(Dial):
    @property
    def hint(self) -> str:
        return "such as 85, 2.2k or OL"

    def read_typed(self, typed: str) -> Answer:
        if typed.strip() in ("1", "1."):
            raise FanwrightError("a lone 1 at the left of the display means OL, so answer that; for one ohm, type 1.0")
        return self.read(typed)

    def read(self, written: Any) -> Answer:
        if str(written).strip().lower() in ("ol", "o.l", "0l", "open"):
            return inf
        return super().read(written)

    def words(self, answer: Answer | Between) -> str:
        if isinstance(answer, Between) and answer.high == inf and answer.low != inf:
            answer = Between(answer.low, None)
        has_no_top = isinstance(answer, Between) and answer.low is not None and answer.high is None
        return f"{super().words(answer)}, or OL" if has_no_top else super().words(answer)


class Gauge(Dial):
    """Of temperature or pressure. People differ on the unit, so a file must state it."""

    def read(self, written: Any) -> Answer:
        return units.parse(written, self.dimension)

    def read_typed(self, typed: str) -> Answer:
        return self.read(self.dimension.as_typed(typed))

    @property
    def hint(self) -> str:
        return f"in {self.dimension.preferred.symbol}"

    def bins(self, predicted: Number) -> Count:
        return np.searchsorted(self.edges, predicted)


def as_reading(answer: Answer | Between) -> float:
    assert isinstance(answer, int | float)
    return float(answer)


def relative(floor: float, share: float) -> Callable[[Number], Number]:
    """σ is `floor` at zero and grows by `share` of the reading. Probes get swapped, so the sign is ignored."""

    def in_sigmas(reading: Number) -> Number:
        size = np.minimum(np.abs(reading), _AS_GOOD_AS_OPEN)
        return np.log1p(size * share / floor) / share

    return in_sigmas


def varying(sigmas: Mapping[float, float]) -> Callable[[Number], Number]:
    """The same, where σ runs in straight lines between its values at these readings."""
    readings = np.linspace(0, max(sigmas), 241)
    steps = np.diff(readings) / np.interp(readings[1:], list(sigmas), list(sigmas.values()))
    so_far = np.cumsum([0, *steps])
    return lambda reading: cast(Number, np.interp(np.abs(reading), readings, so_far))
