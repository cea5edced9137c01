"""A setup: the state that a car is put in. The same words serve as flags, case-file keys and API arguments."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, fields
from typing import Any

from fanwright import units
from fanwright.circuit.network import BENCH
from fanwright.errors import FanwrightError, one_of, unknown
from fanwright.parts.kind import RAILS
from fanwright.parts.values import CHARGING_VOLTS, RESTING_VOLTS
from fanwright.system.model import System

Pair = tuple[str, str]
KEY_POSITIONS = ("off", "on", "cranking", "running")
WARMTHS = ("cold", "warm", "hot", "unknown")
_DIMENSIONS = {
    **dict.fromkeys(("coolant", "cooled_from", "transmission", "oil", "ambient"), units.TEMPERATURE),
    **dict.fromkeys(("ac_pressure", "pressure_from"), units.PRESSURE),
    "speed": units.SPEED,
    "battery": units.VOLTAGE,
    "key_off_for": units.TIME,
}
_DECIMALS = 3
_YES, _NO = ("true", "on", "yes", "y", "1"), ("false", "off", "no", "n", "0")


class WordError(FanwrightError):
    """A mistake in one word of a setup, so that a file's reader can point to it."""

    def __init__(self, word: str, cause: object) -> None:
        super().__init__(f"{word}: {cause}")
        self.word = word


@contextmanager
def about(word: str) -> Iterator[None]:
    try:
        yield
    except FanwrightError as error:
        raise WordError(word, error) from None


@dataclass(frozen=True)
class Setup:
    key: str = "running"
    coolant: float | str = "cold"
    cooled_from: float | None = None
    ac: bool = False
    ac_pressure: float | None = None
    pressure_from: float | None = None
    speed: float = 0.0
    transmission: float | None = None
    oil: float | None = None
    ambient: float | None = None
    battery: float | None = None
    command: str | None = None
    switch: tuple[str, ...] = ()
    remove: tuple[str, ...] = ()
    jumper: tuple[Pair, ...] = ()
    swap: tuple[Pair, ...] = ()
    key_off_for: float | None = None  # since the engine stopped. Without it, any after-run is over

    def __post_init__(self) -> None:
        """To the digits that a case keeps, so that a step which is written in °F reads back as the same step."""
        if isinstance(self.coolant, float):
            object.__setattr__(self, "coolant", round(self.coolant, _DECIMALS))

    def temperature(self, system: System) -> float:
        """The coolant's temperature, with a word standing for a typical one."""
        if not isinstance(self.coolant, str):
            return self.coolant
        warm = min([90.0, *(band.until.value - 3 for band in system.idle_bands)])
        return {"cold": self.air, "hot": system.hot}.get(self.coolant, warm)

    @property
    def air(self) -> float:
        return 20.0 if self.ambient is None else self.ambient

    @property
    def pressure(self) -> float:
        psi = units.PRESSURE.units[1].scale
        return (150 if self.ac else 90) * psi if self.ac_pressure is None else self.ac_pressure

    @property
    def supply(self) -> float:
        if self.battery is not None:
            return self.battery
        return CHARGING_VOLTS if self.key == "running" else RESTING_VOLTS

    @property
    def bridges_the_car(self) -> bool:
        """Whether a jumper reaches the car's wiring, and not only a loose part."""
        return any(end not in RAILS and not end.startswith(BENCH) for jumper in self.jumper for end in jumper)

    @property
    def values(self) -> tuple[Any, ...]:
        """Its fields in order, which are plain enough to store."""
        return tuple(vars(self).values())

    def is_possible_in(self, system: System) -> bool:
        """Say whether a setup that was read for one system can be made in this one too."""
        kinds = {name: system.parts[name].kind for name in system.plain_parts} if self.swap else {}
        stages = [stage.name for stage in system.rules.stages if system.computer.can_be_scanned] if self.command else []
        return (
            all(unit in system.units for unit in self.remove)
            and all(has_point(system, end, self.remove) for ends in self.jumper for end in ends)
            and all(a in kinds and b in kinds and kinds[a].fits_socket_of(kinds[b]) for a, b in self.swap)
            and all(switch in system.manual_switches for switch in self.switch)
            and self.command in (None, *stages)
        )

    def truths(self, system: System) -> dict[str, float]:
        """Each quantity that a rule or a switch may answer to."""
        return {
            "coolant": self.temperature(system),
            "ac_pressure": self.pressure,
            "ac": float(self.ac),
            "speed": self.speed,
            "transmission": self.air if self.transmission is None else self.transmission,
            "oil": self.air if self.oil is None else self.oil,
            "ambient": self.air,
        }

    def words(self) -> dict[str, Any]:
        """What differs from the default, as a case file writes it."""
        stated = {word: value for word in WORDS if (value := getattr(self, word)) != getattr(Setup, word)}
        return {word: _written(word, value) for word, value in stated.items()}


WORDS = tuple(field.name for field in fields(Setup))


def _written(word: str, value: Any) -> Any:
    if isinstance(value, tuple):
        return [list(item) if isinstance(item, tuple) else item for item in value]
    return _DIMENSIONS[word].show(value, _DECIMALS) if word in _DIMENSIONS and not isinstance(value, str) else value


def read_setup(system: System, words: Mapping[str, Any]) -> Setup:
    """A setup from its words, of which None means unstated."""
    read: dict[str, Any] = {}
    for word in words:
        if word not in WORDS:
            raise unknown("setup word", word, WORDS)
    for word in (word for word in WORDS if words.get(word) is not None):
        with about(word):
            read[word] = _read_word(system, word, words[word], read.get("remove", ()))
    if "key_off_for" in read:
        read.setdefault("key", "off")
    setup = Setup(**read)
    _check_possible(system, setup)
    return setup


def _read_word(system: System, word: str, written: Any, removed: tuple[str, ...]) -> Any:
    if word == "coolant" and str(written).strip().isalpha():
        return one_of("warmth", str(written), WARMTHS)
    if word == "battery":
        written = units.VOLTAGE.with_unit(written)
    if word in _DIMENSIONS:
        return units.parse(written, _DIMENSIONS[word])
    readers: dict[str, Any] = {
        "key": lambda: one_of("key position", str(written), KEY_POSITIONS),
        "ac": lambda: yes_or_no(written),
        "command": lambda: system.rules.stages[system.rules.level(str(written))].name,
        "switch": lambda: names("manual switch", written, system.manual_switches),
        "remove": lambda: names("part", _loose(system, written), system.units),
        "jumper": lambda: tuple(two_points(system, *pair, removed) for pair in _pairs(written)),
        "swap": lambda: tuple(_swap(system, *pair) for pair in _pairs(written)),
    }
    return readers[word]()


def yes_or_no(written: Any) -> bool:
    if (word := str(written).strip().lower()) not in (*_YES, *_NO):
        raise FanwrightError(f"'{word[:40]}' should be yes or no (in a file, true or false)")
    return word in _YES


def names(what: str, written: Any, known: tuple[str, ...]) -> tuple[str, ...]:
    listed = written if isinstance(written, list | tuple) else [written]
    return tuple(dict.fromkeys(one_of(what, name.strip(), known) for item in listed for name in str(item).split(",")))


def _pairs(written: Any) -> list[Pair]:
    items = list(written) if isinstance(written, list | tuple) else [written]
    pairs = [item if isinstance(item, list | tuple) else split_pair(str(item)) for item in items]
    if len(pairs) == 2 and all(len(pair) == 1 for pair in pairs):  # one pair, without its outer brackets
        pairs = [[pairs[0][0], pairs[1][0]]]
    if any(len(pair) != 2 for pair in pairs) or len(pairs) > 20:
        raise FanwrightError('give up to 20 pairs: ["a", "b"] in a file, or a,b on the command line')
    return [(str(a), str(b)) for a, b in pairs]


def split_pair(text: str) -> list[str]:
    return re.split(r"\s*(?:[,=]|(?<!bench):|\s)\s*", text.strip())


def point(system: System, written: str, removed: tuple[str, ...]) -> str:
    """A point in the car, or with `bench:` a pin of a part that has been pulled."""
    if not written.lower().startswith(BENCH):
        return system.point(written)
    pin = system.point(written[len(BENCH) :])
    if pin in RAILS or system.part_at[pin].unit not in removed:
        raise FanwrightError(f"'{written}' is a pin of a part on the bench, so that part must be in 'remove'")
    return BENCH + pin


def has_point(system: System, point: str, removed: tuple[str, ...]) -> bool:
    part = system.part_at.get(point.removeprefix(BENCH))
    return point in RAILS or (part is not None and (part.unit in removed or not point.startswith(BENCH)))


def two_points(system: System, first: str, second: str, removed: tuple[str, ...]) -> Pair:
    pair = point(system, first, removed), point(system, second, removed)
    if pair[0] == pair[1]:
        raise FanwrightError(f"both ends are on {pair[0]}")
    return pair


def _loose(system: System, written: Any) -> Any:
    """The same names, once it is known that none is of a part which is sealed in."""
    for name in names("part", written, (*system.units, *(name for name, part in system.parts.items() if part.inside))):
        if name not in system.units:
            unit = system.parts[name].unit
            raise FanwrightError(f"{name} is sealed inside {unit}, so it cannot be pulled or swapped; unplug {unit}")
    return written


def _swap(system: System, first: str, second: str) -> Pair:
    a, b = (system.parts[one_of("part", name, system.plain_parts)] for name in _loose(system, [first, second]))
    if a is b or not a.kind.fits_socket_of(b.kind):
        forms = ", ".join(f"{part.name} is a {part.form}" for part in (a, b))
        raise FanwrightError(f"only two parts of one kind and form can be swapped: {forms}")
    return a.name, b.name


def _check_possible(system: System, setup: Setup) -> None:
    coolest = setup.temperature(system) - 10**-_DECIMALS
    rules = [
        ("cooled_from", setup.cooled_from is not None and setup.cooled_from < coolest,
         "the coolant cannot have cooled from a lower temperature"),
        ("pressure_from", setup.pressure_from is not None and setup.pressure_from < (setup.ac_pressure or 0),
         "the pressure cannot have fallen from a lower one"),
        ("ac", setup.ac and setup.key == "off", "the A/C cannot call for its compressor with the key off"),
        ("key_off_for", setup.key_off_for is not None and setup.key != "off", "the key must be off"),
        ("battery", not 0 < setup.supply <= 30, "the supply must be above 0 V and at most 30 V"),
        ("command", setup.command and setup.key == "off", "a scan tool cannot command a stage with the key off"),
        ("command", setup.command and (not system.rules.has_computer or "pcm" in setup.remove),
         "there is no computer to command"),
        ("command", setup.command and not system.computer.can_be_scanned,
         f"a scan tool cannot command the {system.computer.label}"),
    ]  # fmt: skip
    for word, broken, cause in rules:
        if broken:
            raise WordError(word, cause)
