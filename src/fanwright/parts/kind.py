"""What every kind of part states about itself, and all that the tools know of it.

Behaviour is written in plain numpy. The solver runs it on arrays, one element per car, and the SPICE export runs
the same lines on symbols. So it must not branch on a voltage or a state with `if`.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, StrEnum
from functools import cached_property
from itertools import permutations
from math import inf
from typing import Any, ClassVar, NamedTuple, Self, TypeAlias, TypeVar

import numpy as np

from fanwright.arrays import Number, Rows, are_equal, take
from fanwright.errors import one_of
from fanwright.parts.values import Knob, State, Surrounding, Typical

Across: TypeAlias = Callable[[str, str], Number]  # volts from one terminal to another
D = TypeVar("D")

BATTERY, GROUND, IGNITION = "battery.+", "ground", "ignition"
RAILS = (BATTERY, IGNITION, GROUND)
BODY = "body"  # the ground rail, for a kind that has a terminal of its own called ground
OPEN = inf
SHORT = 0.02


class Role(Enum):
    """What a branch is for. Tools reason about roles, so that none needs code for a kind."""

    OTHER = "part"
    LEAD = "wire"
    FUSE = "fuse"
    CONTACT = "contact"
    COIL = "coil"
    WINDING = "winding"
    DRIVER = "driver"
    PIN = "logic pin"
    LOAD = "load"


RATED_ROLES = (Role.CONTACT, Role.DRIVER, Role.PIN)  # current past their rating harms them


class CauseKind(StrEnum):
    """The kinds of thing that can be at fault, in any car."""

    MOTOR = "motor"
    RELAY = "relay"
    FUSE = "fuse"
    RESISTOR = "resistor"
    WIRING = "wiring"
    THERMOSWITCH = "thermoswitch"
    PRESSURE_SWITCH = "pressure-switch"
    COOLANT_SENSOR = "coolant-sensor"
    PRESSURE_SENSOR = "pressure-sensor"
    MODULE = "module"
    COMPUTER = "computer"
    THERMOSTAT = "thermostat"
    COOLANT = "coolant"
    RADIATOR = "radiator"
    WATER_PUMP = "water-pump"
    BLADE = "blade"
    REFRIGERANT = "refrigerant"
    GAUGE = "gauge"
    OTHER = "other"


class Sign(Enum):
    """What a fault leaves to be seen."""

    NONE = "nothing"
    SCORCHED = "heat marks, at times"
    MELTED = "melting"
    BROKEN = "a break"
    BLOCKED = "dirt and leaves"
    JAMMED = "something in its way"
    CORRODED = "green or browned metal"
    UNPLUGGED = "a plug hanging loose"


class Branch(NamedTuple):
    """A path between two terminals that carries `siemens * (volts - emf)` from `a` to `b`.

    With a `curve`, which gives amps and their slope for a voltage, `siemens` is only the slope at 0 V.
    """

    a: str
    b: str
    siemens: Number
    role: Role = Role.OTHER
    rating: Number = inf
    emf: Number | None = None
    curve: Callable[[Number], tuple[Number, Number]] | None = None
    speed: Callable[[Number], Number] | None = None  # of a winding: rpm for a voltage

    def amps(self, volts: Number) -> Number:
        if self.curve:
            return self.curve(volts)[0]
        if self.emf is None:
            return self.siemens * volts
        return self.siemens * (volts - self.emf)


@dataclass(frozen=True)
class Span:
    """The sizes that a fault comes in, spread evenly on a log scale, or with half of them each side of `middle`."""

    low: float
    high: float
    middle: float | None = None

    def at(self, quantile: Number) -> Number:
        if self.middle is None:
            return self.low * (self.high / self.low) ** quantile
        logarithms = np.log([self.low, self.middle, self.high])
        return np.exp(np.interp(quantile, (0, 0.5, 1), logarithms))


@dataclass(frozen=True)
class Mode:
    """A way to fail: it turns one knob or figure to `size`."""

    knob: str
    size: float | Span
    meaning: str
    rate: float = 0.5  # an estimate of how often it is behind a complaint, relative to a seized motor
    from_overload: bool = False  # too much current can do this, and would do it to the new part too
    sign: Sign = Sign.NONE
    may_come_and_go: bool = False
    starts_if_tapped: bool = False  # nearly always
    follows: tuple[CauseKind, ...] = ()  # it is left behind by work on a part of one of these kinds


class Kind:
    """The base of all kinds. An instance is one part, or that part in each car of a batch, and never changes."""

    name: ClassVar[str]
    cause: ClassVar[CauseKind] = CauseKind.OTHER
    choices: ClassVar[Mapping[str, tuple[str, ...]]] = {}  # the first of each is the default
    usual_trips: ClassVar[Mapping[str, str]] = {}  # thresholds that a description may leave out, by their keys
    modes: Mapping[str, Mode] = {}

    # Gathered from the values that the class declares.
    figures: ClassVar[Mapping[str, Typical]]
    knobs: Mapping[str, Knob]
    states: ClassVar[Mapping[str, State]]
    surroundings: ClassVar[tuple[str, ...]]

    terminals: tuple[str, ...] = ("1", "2")
    terminal_notes: ClassVar[Mapping[str, str]] = {}  # what one is for, where its name does not say
    upper: tuple[str, ...] = ("1",)  # those on its supply side, which a schematic draws on top
    inner: tuple[str, ...] = ()  # nodes within it
    optional: tuple[str, ...] = ()  # terminals that may stay unwired
    switched: tuple[str, ...] = ()  # terminals that it can join with next to no resistance
    feeds: ClassVar[tuple[str, ...]] = ()  # terminals that its electronics can take to the battery,
    grounds: ClassVar[tuple[str, ...]] = ()  # and to ground
    logic: tuple[str, ...] = ()  # terminals that battery voltage would harm
    contacts: tuple[str, ...] = ()  # knobs that a temperature, a pressure, the A/C or a hand closes
    guards: ClassVar[tuple[str, ...]] = ()  # those of them that protect the compressor, and start no fan
    senses: ClassVar[str] = ""  # the setup word that works those contacts, or that the part measures
    may_idle: ClassVar[bool] = False  # it can do its job with no steady current, as a flyback diode does
    socketed: ClassVar[bool] = False  # it pulls out of a fuse block, rather than being unplugged
    electronic: ClassVar[bool] = False  # so an ohmmeter cannot judge it, and no jumper may bridge it
    symbol: ClassVar[str] = "box"
    marked: ClassVar[str] = ""  # the figure that is printed on it

    def __init_subclass__(cls) -> None:
        cls.figures = _declared(cls, Typical)
        cls.knobs = _declared(cls, Knob)
        cls.states = _declared(cls, State)
        cls.surroundings = tuple(_declared(cls, Surrounding))

    def __init__(self, **chosen: str) -> None:
        self.chosen = {name: chosen.get(name, options[0]) for name, options in self.choices.items()}

    @cached_property
    def branches(self) -> list[Branch]:
        """The part's paths. Their number, order and ends never depend on its values."""
        raise NotImplementedError

    def sense(self, volts: Across) -> dict[str, Number]:
        """The states that the solved voltages put the part in."""
        return {}

    @property
    def poles(self) -> Mapping[str, tuple[str, str]]:
        """The two ends of each of its `contacts`. Unless a kind says otherwise, they share its first terminal."""
        throws = zip(self.contacts, self.terminals[1:], strict=False)
        return {contact: (self.terminals[0], throw) for contact, throw in throws}

    @property
    def passages(self) -> Iterable[tuple[str, str]]:
        """From which terminal to which it can pass a short's current."""
        return permutations(self.switched, 2)

    def contact_at(self, terminal: str) -> str:
        """The first contact that ends at this terminal, or with none named, the first of all."""
        terminal = one_of("terminal", terminal or self.terminals[0], self.terminals)
        return next(contact for contact, ends in self.poles.items() if terminal in ends)

    def rescaled(self, figure: str, volts: float) -> float:
        """What to multiply a figure by, if it was measured at these volts."""
        return 1.0

    def fits_socket_of(self, other: "Kind") -> bool:
        return type(self) is type(other) and self.chosen == other.chosen

    @property
    def place(self) -> str:
        """Where in the cooling system it takes the heat, if it does."""
        return self.chosen.get("place", "")

    def outline(self) -> str:
        """An SVG path to draw in place of the box, from x = 0 at the first terminal and y = 20 to 60."""
        return ""

    def caption(self) -> str:
        """What a schematic says that the part is doing, in one car."""
        return ""

    def value(self, name: str) -> Number:
        found: Number = getattr(self, name)
        return found

    def holding(self, **values: Any) -> Self:
        """A copy with these values."""
        changed = object.__new__(type(self))
        changed.__dict__ = self.__dict__ | values
        changed.__dict__.pop("branches", None)
        return changed

    def rows(self, rows: Rows) -> Self:
        """This part in some of the cars."""
        varying = {name: take(value, rows) for name, value in vars(self).items() if isinstance(value, np.ndarray)}
        return self.holding(**varying) if varying else self

    def holds_the_same_as(self, other: "Kind") -> bool:
        names = (*self.states, *self.knobs, *self.surroundings, *self.figures)
        return all(are_equal(self.value(name), other.value(name)) for name in names)


def _declared(kind: type, sort: type[D]) -> dict[str, D]:
    members: dict[str, object] = {}
    for base in reversed(kind.__mro__):
        members |= vars(base)
    return {name: member for name, member in members.items() if isinstance(member, sort)}
