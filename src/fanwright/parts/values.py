"""The values that a kind of part declares. Each reads as a number on a part, and as its declaration on the class."""

from dataclasses import dataclass
from typing import Generic, Self, TypeVar, overload

from fanwright.arrays import Number, Rows, take
from fanwright.parts.thermistor import CURVES, Curve
from fanwright.units import Dimension

CHARGING_VOLTS = 14.0
RESTING_VOLTS = 12.6
LOGIC_VOLTS = 5.0
T = TypeVar("T")


@dataclass(frozen=True)
class Surroundings:
    """What a part may depend on besides its own values. By default, a cold car with its engine running."""

    battery: Number = CHARGING_VOLTS
    key_on: Number = 1.0
    computer_on: Number = 1.0
    coolant: Number = 20.0
    ac_pressure: Number = 620.0
    thermistor: Curve = CURVES["gm"]
    pull_up: float = 2200.0
    logic_volts: float = LOGIC_VOLTS

    def rows(self, rows: Rows) -> "Surroundings":
        return Surroundings(**{name: take(value, rows) for name, value in vars(self).items()})


class Declared(Generic[T]):
    """A part that holds no value of its own under this name reads `value`."""

    value: T

    @overload
    def __get__(self, part: None, owner: type) -> Self: ...
    @overload
    def __get__(self, part: object, owner: type) -> T: ...
    def __get__(self, part: object, owner: type) -> Self | T:
        return self if part is None else self.value


@dataclass(frozen=True)
class Typical(Declared[Number]):
    """A figure that a description may state, and its value where it does not."""

    dimension: Dimension
    value: float
    meaning: str
    spread: float = 1.0  # real parts lie within this factor either way
    borrowed: str = ""  # the source, unless the value is our estimate


@dataclass(frozen=True)
class Knob(Declared[Number]):
    """What only a fault, the computer or a switch's trip changes, with its value in a sound part at rest."""

    value: float


@dataclass(frozen=True)
class State(Declared[Number]):
    """What the circuit's own voltages change, through the kind's `sense`. It is 0 at rest."""

    remembered: bool = False  # the final voltages alone do not show it
    value: float = 0.0


class Surrounding(Declared[T]):
    """The field of `Surroundings` that has the same name."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.value = getattr(Surroundings, name)
