"""The thermal circuit breaker."""

from collections.abc import Mapping
from functools import cached_property
from typing import ClassVar

from fanwright.parts.kind import Branch, Mode, Role, Span
from fanwright.parts.roles import Protector
from fanwright.parts.values import Knob, Typical
from fanwright.units import CURRENT

_DROP_AT_RATING = 0.1  # volts; an estimate


class CircuitBreaker(Protector):
    """A strip that an overload bends open. It closes again as it cools, or waits for its button to be pressed."""

    name = "circuit-breaker"
    rating = Typical(CURRENT, 30, "the current marked on it")
    choices: ClassVar[Mapping[str, tuple[str, ...]]] = {"reset": ("automatic", "manual")}
    whole = Knob(1)
    strength = Knob(1)
    modes: Mapping[str, Mode] = {
        "open": Mode("whole", 0, "its contacts are burnt open", rate=0.7, from_overload=True),
        "weak": Mode("strength", Span(0.1, 0.6), "it trips well under its rating", rate=0.7, from_overload=True),
    }
    opens, opened = "trips", "tripped"
    renewal = "reset {}"
    aftermath = "This fault trips {}. Repair it first, or the breaker will trip again."

    def __init__(self, **chosen: str) -> None:
        super().__init__(**chosen)
        self.stays_open = self.chosen["reset"] == "manual"

    @cached_property
    def branches(self) -> list[Branch]:
        closed = self.whole * (1 - self.blown)
        return [Branch("1", "2", closed * self.rating / _DROP_AT_RATING, Role.FUSE, self.rating * self.strength)]

    def outline(self) -> str:
        """An arc that bridges two contacts, and stands clear of them when tripped."""
        lift = 11 if self.blown else 4
        contacts = "M0 20V27a2.5 2.5 0 1 0 0.01 0M0 60V53a2.5 2.5 0 1 1 0.01 0"
        return f"{contacts}M{-lift} 29a13 13 0 0 0 0 22"
