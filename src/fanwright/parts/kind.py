"""What every kind of part states about itself, and all that the tools know of it.

Behaviour is written in plain numpy. The solver runs it on arrays, one element per car, and the SPICE export runs
the same lines on symbols. So it must not branch on a voltage or a state with `if`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum
from math import inf
from types import SimpleNamespace
from typing import Any, ClassVar, NamedTuple, TypeAlias

from fanwright.units import Dimension

Number: TypeAlias = Any  # a float, an array of them, or a SPICE symbol
Values: TypeAlias = SimpleNamespace  # one part's figures, knobs and states, with the conditions around it
Across: TypeAlias = Callable[[str, str], Number]  # volts from one terminal to another

BATTERY, GROUND, IGNITION = "battery.+", "ground", "ignition"
RAILS = (BATTERY, IGNITION, GROUND)
BODY = "body"  # the ground rail, for a kind that has a terminal of its own called ground
OPEN = inf
SHORT = 0.02
LOGIC_VOLTS = 5.0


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


class Branch(NamedTuple):
    """A path between two terminals that carries `siemens * (volts - emf)` from `a` to `b`.

    With a `curve`, which gives amps and their slope for a voltage, `siemens` is only the slope at 0 V.
    """

    a: str
    b: str
    siemens: Number
    role: Role = Role.OTHER
    rating: Number = inf
    emf: Number = None
    curve: Callable[[Number], tuple[Number, Number]] | None = None
    speed: Callable[[Number], Number] | None = None  # of a winding: rpm for a voltage


@dataclass(frozen=True)
class Span:
    """The sizes that a fault comes in, spread evenly on a log scale."""

    low: float
    high: float

    def at(self, quantile: Number) -> Number:
        return self.low * (self.high / self.low) ** quantile


@dataclass(frozen=True)
class Mode:
    """A way to fail: it turns one knob to `size`."""

    knob: str
    size: float | Span
    meaning: str


@dataclass(frozen=True)
class Typical:
    """A figure that a description may state, and its value where it does not."""

    dimension: Dimension
    value: float
    meaning: str
    spread: float = 1.0  # real parts lie within this factor either way
    borrowed: str = ""  # the source, unless the value is our estimate


class Kind:
    """The base of all kinds. An instance is a kind with its choices made: a changeover relay, say."""

    name: ClassVar[str]
    figures: ClassVar[Mapping[str, Typical]] = {}
    choices: ClassVar[Mapping[str, tuple[str, ...]]] = {}  # the first of each is the default
    knobs: Mapping[str, float] = {}  # healthy values of what only faults, drives and trips change
    modes: Mapping[str, Mode] = {}
    states: ClassVar[tuple[str, ...]] = ()  # what `sense` returns; each is 0 at rest
    remembered: ClassVar[tuple[str, ...]] = ()  # states that the final voltages alone do not show

    terminals: tuple[str, ...] = ("1", "2")
    upper: tuple[str, ...] = ("1",)  # those on its supply side, which a schematic draws on top
    inner: tuple[str, ...] = ()  # nodes within it
    optional: tuple[str, ...] = ()  # terminals that may stay unwired
    switched: tuple[str, ...] = ()  # terminals that it can join with next to no resistance
    logic: tuple[str, ...] = ()  # terminals that battery voltage would harm
    contacts: tuple[str, ...] = ()  # knobs that a temperature, a pressure, the A/C or a hand closes
    senses: ClassVar[str] = ""  # the setup word that works those contacts, or that the part measures
    may_idle: ClassVar[bool] = False  # it can do its job with no steady current, as a flyback diode does
    socketed: ClassVar[bool] = False  # it pulls out of a fuse block, rather than being unplugged
    symbol: ClassVar[str] = "box"
    failure_rate: ClassVar[str] = "electronics"  # its row in the diagnosis's table of priors

    def __init__(self, **chosen: str) -> None:
        self.chosen = {name: chosen.get(name, options[0]) for name, options in self.choices.items()}

    def branches(self, f: Values) -> list[Branch]:
        """The part's paths. Their number, order and ends never depend on `f`."""
        raise NotImplementedError

    def sense(self, f: Values, volts: Across) -> dict[str, Number]:
        """The states that the solved voltages put the part in."""
        return {}

    def fits_socket_of(self, other: "Kind") -> bool:
        return type(self) is type(other) and self.chosen == other.chosen
