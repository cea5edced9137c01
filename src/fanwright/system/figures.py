"""Figures and thresholds, each with how well it is known."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np

from fanwright import units
from fanwright.arrays import Flag, Number
from fanwright.errors import FanwrightError

QUANTITIES = {
    "coolant": units.TEMPERATURE,
    "ac_pressure": units.PRESSURE,
    "transmission": units.TEMPERATURE,
    "oil": units.TEMPERATURE,
    "speed": units.SPEED,
    "ambient": units.TEMPERATURE,
}
NOUNS = {
    "coolant": "coolant",
    "ac_pressure": "A/C pressure",
    "transmission": "transmission fluid",
    "oil": "oil",
    "speed": "road speed",
    "ambient": "outside air",
    "ac": "A/C request",
}
_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
}
COMPARISON_WORDS = {
    ">=": ("at or above", "reaches", "from", "at least", ">="),
    ">": ("above", "exceeds", "over", "more than", ">"),
    "<=": ("at or below", "drops to", "at most", "up to", "<="),
    "<": ("below", "less than", "under", "<"),
}


class Basis(StrEnum):
    DOCUMENTED = "documented"
    REPORTED = "reported"
    BORROWED = "borrowed"
    ASSUMED = "assumed"


# How far a real car's threshold may lie from the described one, as a standard deviation. These are estimates.
_DOUBT_C = {Basis.DOCUMENTED: 0.5, Basis.REPORTED: 1.5, Basis.BORROWED: 3.0, Basis.ASSUMED: 4.0}
_DOUBT_KPA = {Basis.DOCUMENTED: 30.0, Basis.REPORTED: 60.0, Basis.BORROWED: 120.0, Basis.ASSUMED: 160.0}
_DOUBT_OF_A_TOLERANCE = 0.7  # a little more than if parts lay evenly across it
_DOUBT = {"coolant": _DOUBT_C, "ac_pressure": _DOUBT_KPA}


@dataclass(frozen=True)
class Provenance:
    basis: Basis = Basis.ASSUMED
    source: str = ""

    def __str__(self) -> str:
        return f"{self.basis}: {self.source}" if self.source else str(self.basis)


ASSUMED = Provenance()


@dataclass(frozen=True)
class Figure:
    value: float
    written: str
    provenance: Provenance = ASSUMED
    stated: bool = True  # by the description, rather than typical of its kind


def thousandths(value: float) -> int:
    """Readings and thresholds are compared as whole thousandths, so that Python and the generated C agree."""
    return round(value * 1000)


@dataclass(frozen=True)
class Threshold:
    quantity: str
    comparison: str
    value: float
    written: str = ""
    provenance: Provenance = ASSUMED
    tolerance: float = 0.0  # either way, where the source gives a range

    @property
    def rising(self) -> bool:
        return self.comparison[0] == ">"

    @property
    def edge(self) -> int:
        """The first whole thousandth that meets it."""
        return thousandths(self.value) + {">": 1, "<": -1}.get(self.comparison, 0)

    def holds(self, reading: float) -> bool:
        return bool(_OPERATORS[self.comparison](thousandths(reading), thousandths(self.value)))

    def holds_in(self, readings: Number) -> Flag:
        """The same, for each car of a batch."""
        held: Flag = _OPERATORS[self.comparison](np.round(readings * 1000), thousandths(self.value))
        return held

    @property
    def doubt(self) -> float:
        return max(_DOUBT[self.quantity][self.provenance.basis], _DOUBT_OF_A_TOLERANCE * self.tolerance)

    def opposite(self) -> "Threshold":
        comparison = {">": "<=", ">=": "<", "<": ">=", "<=": ">"}[self.comparison]
        return Threshold(self.quantity, comparison, self.value, provenance=self.provenance)

    def __str__(self) -> str:
        dimension = QUANTITIES[self.quantity]
        give = f" ±{dimension.show_difference(self.tolerance)}" if self.tolerance else ""
        return f"{COMPARISON_WORDS[self.comparison][0]} {dimension.show(self.value)}{give}"


@dataclass(frozen=True)
class Band:
    """A latch: set when a rising reading meets `on`, and held until it falls to meet `until`."""

    on: Threshold
    until: Threshold

    def __post_init__(self) -> None:
        if not self.on.rising:
            raise FanwrightError(f"'{self.on.written}' must act on a rising reading: 'above ...' or 'reaches ...'")
        if self.until.rising:
            raise FanwrightError(f"'{self.until.written}' must act on a falling one: 'below ...' or 'drops to ...'")
        if self.until.holds(self.on.value + (self.on.comparison == ">") / 1000):
            raise FanwrightError(
                f"the off threshold '{self.until.written}' is not below the on threshold '{self.on.written}'"
            )

    @property
    def quantity(self) -> str:
        return self.on.quantity

    @property
    def width(self) -> float:
        return self.on.value - self.until.value

    def told(self, cite: Callable[[Threshold], str] = str) -> str:
        """Such as "above 95 °C, and ends below 90 °C". With no hysteresis, the one figure says it all."""
        return f"{cite(self.on)}, and ends {cite(self.until)}" if self.width else cite(self.on)

    def latched(self, was: bool, reading: float) -> bool:
        return not self.until.holds(reading) if was else self.on.holds(reading)
