"""Why the controller decided as it did. A reason is worded only when someone reads it."""

from dataclasses import dataclass

from fanwright.system.figures import QUANTITIES
from fanwright.system.rules import Cause


@dataclass(frozen=True)
class Reason:
    template: str
    values: tuple[object, ...] = ()

    def __str__(self) -> str:
        return self.template.format(*self.values)


@dataclass(frozen=True)
class Reading:
    quantity: str
    value: float

    def __str__(self) -> str:
        return QUANTITIES[self.quantity].show(self.value)


def because(template: str, *values: object) -> Reason:
    return Reason(template, values)


def requested(stage: str, cause: Cause, reading: float, duty: int | None) -> Reason:
    """Why a latched cause asks for its stage."""
    at = "" if duty is None else f" at {duty} %"
    if cause.band is None:
        return because("{} is on{}: the {} is on", stage, at, "A/C" if cause.input == "ac" else cause.noun)
    value = Reading(cause.input, reading)
    if cause.band.on.holds(reading):
        return because("{} is on{}: {} {} is {}", stage, at, cause.noun, value, cause.band.on)
    return because("{} stays on{}: {} {} is not yet {}", stage, at, cause.noun, value, cause.band.until)


def idle(stage: str, cause: Cause, reading: float, was_latched: bool) -> Reason:
    """Why a cause does not ask for its stage."""
    if cause.band is None:
        return because("{} is off: the {} is off", stage, "A/C" if cause.input == "ac" else cause.noun)
    value = Reading(cause.input, reading)
    if was_latched:
        return because("{} is off: {} {} is {}", stage, cause.noun, value, cause.band.until)
    if cause.band.on.holds(reading):
        gates = " and ".join(f"{gate.quantity} {gate}" for gate in cause.gates)
        return because(
            "{} waits: {} {} is {}, but it starts only with {}", stage, cause.noun, value, cause.band.on, gates
        )
    return because("{} is off: {} is {}, and it starts {}", stage, cause.noun, value, cause.band.on)
