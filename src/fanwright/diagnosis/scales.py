"""How well an answer fits what a car should show, for each kind of result.

A fit runs from 0 to 1. For planning, each scale also sorts predictions into a few bins and lists typical answers.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import Any

import numpy as np

from fanwright.case.entry import Answer
from fanwright.diagnosis import priors
from fanwright.parts.instruments import TestLight
from fanwright.parts.kind import Number

_UNREADABLE = 0.3  # the fit of any answer where the instrument would show nonsense
_AS_GOOD_AS_OPEN = 80e3  # ohms; beyond this a meter reads the insides of a computer, which we do not know
_OVER_THE_EDGE = 0.12  # a prediction may lie near the edge of its bin


def _above(value: Number, edge: float, softness: float) -> Number:
    return 0.5 + 0.5 * np.tanh((value - edge) / softness)


class Scale:
    edges: Sequence[float]
    answers: Sequence[Answer]

    def fit(self, shown: Number, answer: Any) -> Number:
        raise NotImplementedError

    def bins(self, shown: Number) -> Number:
        return np.searchsorted(self.edges, np.nan_to_num(np.abs(shown), nan=0, posinf=1e12))

    @cached_property
    def spread(self) -> Number:
        """The chance of each typical answer (columns) from a car in each bin (rows), mistakes aside."""
        middles = np.convolve([0, *self.edges, 2 * self.edges[-1]], [0.5, 0.5], "valid")
        fits = np.column_stack([self.fit(middles, answer) for answer in self.answers])
        return fits / fits.sum(axis=1, keepdims=True)

    def answer(self, shown: float, random: np.random.Generator) -> Answer:
        """What a person would say."""
        fits = np.array([self.fit(shown, answer) for answer in self.answers])
        return self.answers[random.choice(len(fits), p=fits / fits.sum())]


class YesNo(Scale):
    answers = (False, True)

    def __init__(self, edge: float = 0.5, softness: float = 0.01) -> None:
        self.edges, self._softness = (edge,), softness

    def fit(self, shown: Number, answer: Any) -> Number:
        yes = _above(np.abs(shown), self.edges[0], self._softness)
        return np.where(np.isnan(yes), 0.5, yes if answer else 1 - yes)


class FanSpeed(Scale):
    """By ear: slow is under about 60 % of full speed, fast over about 85 %, and between them either word fits."""

    edges = (0.04, 0.6, 0.85)
    answers = ("off", "slow", "fast")

    def fit(self, shown: Number, answer: Any) -> Number:
        running = _above(shown, self.edges[0], 0.01)
        fast = (_above(shown, self.edges[1], 0.02) + _above(shown, self.edges[2], 0.02)) / 2
        return {"off": 1 - running, "running": running, "slow": running * (1 - fast), "fast": fast}[answer]


@dataclass(frozen=True)
class Dial(Scale):
    """A reading. `stretch` maps it to a scale on which one unit is one standard deviation of all that we cannot
    know: the meter, its ground, the battery, and the gaps between the fault sizes that were tried."""

    stretch: Callable[[Number], Number]
    edges: Sequence[float] = (1,)
    answers: Sequence[Answer] = ()
    decimals: int = 2

    def fit(self, shown: Number, answer: Any) -> Number:
        off = np.square(self.stretch(shown) - self.stretch(answer))
        return np.where(np.isnan(off), _UNREADABLE, 0.96 * np.exp(-off / 2) + 0.04 * np.exp(-off / 10))

    @cached_property
    def spread(self) -> Number:
        size = len(self.answers)
        spread = np.eye(size) + _OVER_THE_EDGE * (np.eye(size, k=1) + np.eye(size, k=-1))
        return spread / spread.sum(axis=1, keepdims=True)

    def answer(self, shown: float, random: np.random.Generator) -> Answer:
        if not np.isfinite(shown):
            return inf
        return (
            round(float(shown * random.normal(1, 0.01) + random.normal(0, 10.0**-self.decimals)), self.decimals) + 0.0
        )


class Thermometer(Dial):
    def bins(self, shown: Number) -> Number:
        return np.searchsorted(self.edges, shown)


def _relative(floor: float, share: float) -> Callable[[Number], Number]:
    """σ is `floor` at zero and grows by `share` of the reading. Probes get swapped, so the sign is ignored."""
    return lambda value: np.log1p(np.minimum(np.abs(value), _AS_GOOD_AS_OPEN) * share / floor) / share


class Codes(Scale):
    """A prediction is two masks in one number: the codes that must be stored, and above them those that may be."""

    UNRELATED = 1
    BITS = 24
    answers = tuple(range(16))
    edges = tuple(range(1, 16))

    def fit(self, shown: Number, answer: Any) -> Number:
        must = np.asarray(shown, np.int64) & (1 << self.BITS) - 1
        may = must | np.asarray(shown, np.int64) >> self.BITS
        agrees = ((must & ~answer) == 0) & ((answer & ~may & ~self.UNRELATED) == 0)
        return agrees * np.where(answer & ~may & self.UNRELATED, priors.UNRELATED_CODE, 1.0)

    @cached_property
    def spread(self) -> Number:
        return np.eye(len(self.answers))


class _Unreached(Dial):
    """A switch point. A fan that never switches has none, so no figure fits it."""

    def fit(self, shown: Number, answer: Any) -> Number:
        return np.where(np.isnan(shown), 0.0, super().fit(shown, answer))


def switch_point(sigma: float) -> Scale:
    return _Unreached(lambda celsius: celsius / sigma)


SCALES: dict[str, Scale] = {
    "fans": FanSpeed(),
    **{kind: YesNo() for kind in ("turns", "clicks", "blown", "compressor")},
    "light": YesNo(TestLight.glows_at, 1.0),
    "volts": Dial(
        _relative(0.28, 0.025), (1.1, 2.1, 3.1, 4.2, 5.6, 8, 9.6, 11.2), (0, 1.6, 2.6, 3.6, 5, 6.8, 8.8, 10.4, 13)
    ),
    "ohms": Dial(
        _relative(0.5, 0.2),
        (4, 15, 45, 170, 600, 1500, 7e3, 30e3),
        (0.5, 8, 25, 90, 300, 1e3, 3e3, 15e3, inf),
        decimals=1,
    ),
    "amps": Dial(_relative(0.15, 0.13), (0.5, 2, 4, 7, 20, 30), (0, 1, 3, 5.5, 13, 25, 40), decimals=1),
    "ac_volts": Dial(_relative(0.15, 0.3)),
    "duty": Dial(lambda percent: np.minimum(percent, 100 - percent) / 4),  # meters differ on which half they time
    "scan_coolant": Thermometer(
        lambda celsius: celsius / 2.5,
        (-39, -5, 8, 32, 45, 70, 85, 95, 104, 112, 120, 139),
        (-40, -15, 2, 20, 38, 57, 78, 90, 100, 108, 116, 128, 140),
        decimals=1,
    ),
    "codes": Codes(),
}
