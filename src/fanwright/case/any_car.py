"""The `[car]` table of a case, and entries that are written for a car whose circuit is not known."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, TypeVar

from pydantic import Field

from fanwright.case.entry import Entry, read_entry, repairs, replacements
from fanwright.errors import FanwrightError
from fanwright.generic.car import MOST_LETTERS, Car, car_called
from fanwright.generic.circuit_odds import likely_circuits, own_description
from fanwright.generic.numbering import numberings, renumbered
from fanwright.loading.document import Origin, TomlTable
from fanwright.observations.trying import Tried
from fanwright.observations.visible_parts import Sight, as_sighted, read_sight
from fanwright.parts.kind import CauseKind
from fanwright.system.family import SIGHTS
from fanwright.system.makes import makes_named
from fanwright.system.model import System
from fanwright.system.vehicles import read_years
from fanwright.text import one_line
from fanwright.vehicle.modes import operating_modes, proper_speeds
from fanwright.vehicle.setup import about

T = TypeVar("T")
FANS = ("fan1", "fan2", "fan3")
_KINDS = tuple(map(str, CauseKind))
_Name = Annotated[str, Field(max_length=MOST_LETTERS)] | int  # a Saab 900 may go without its quotes


class CarTable(TomlTable):
    year: int | str | None = None
    make: _Name = ""
    model: _Name = ""
    described: bool = True
    fans: Any = None
    plug_wires: Any = None
    thin_wire: Any = None
    relays: Any = None
    resistor: Any = None
    module: Any = None
    thermoswitch: Any = None
    belt_fan: Any = None


def read_car(table: CarTable, origin: Origin) -> Car:
    with origin.at("car", "year"):
        year = None if table.year is None else read_years(table.year).first
    sights = {}
    for sight in (sight for sight in SIGHTS if getattr(table, sight) is not None):
        with origin.at("car", sight), about(sight):
            sights[sight] = read_sight(sight, getattr(table, sight))
    make, model = one_line(str(table.make)), one_line(str(table.model))
    is_ours = not make or makes_named(make) or makes_named(make.split()[0])
    car = car_called(f"{make} {model}", year) if is_ours else Car(year, make, model)
    return replace(car, described=table.described).with_sights(sights)


def car_table(car: Car) -> dict[str, Any]:
    names = {key: value for key in ("year", "make", "model") if (value := getattr(car, key))}
    return names | ({} if car.described else {"described": False}) | car.seen


def systems_for(car: Car) -> tuple[System, ...]:
    own = own_description(car)
    return (own,) if own else tuple(likely_circuits(car))


def with_what_was_seen(car: Car, entry: Entry) -> Car:
    """To name a second fan, or a third, is to have seen one."""
    sights = {each.name: as_sighted(answer) for each, answer in entry.results if isinstance(each, Sight)}
    count = max((number for number, fan in enumerate(FANS, 1) if fan in entry.parts_named), default=0)
    if "fans" not in car.seen and count > 1:
        sights.setdefault("fans", count)
    return car.with_sights(sights)


def with_its_fans_first(car: Car) -> list[System]:
    """So that one word for the fans stands for those that are known to be there."""
    known_fans = max(car.seen.get("fans", 1), 1)
    return sorted(likely_circuits(car), key=lambda system: len(system.fans) != known_fans)


def read_for_any_car(car: Car, words: Mapping[str, Any], answered: bool) -> Entry:
    systems = with_its_fans_first(car)
    if not {"repaired", Tried.key}.isdisjoint(words):
        systems = list(however_numbered(systems))
    with about("repaired"):
        repaired = _each_by_name(systems, words.get("repaired", []), repairs)
    others = {word: value for word, value in words.items() if word != "repaired"}
    return _by_the_first(systems, lambda system: read_entry(system, others, answered, repaired))


def however_numbered(systems: Sequence[System]) -> Iterator[System]:
    """Yield them, and then each as its owner may have numbered it. Some wires have their names only there."""
    yield from systems
    yield from (renumbered(system, each) for system in systems if system.family for each in numberings(system)[1:])


def replaced_in_any_car(systems: Iterable[System], written: list[str]) -> tuple[str, ...]:
    """A kind stays a kind, as nobody knows yet how many of it there are."""
    kinds = [name.strip().lower() for name in written if name.strip().lower() in _KINDS]
    return (
        *kinds,
        *_each_by_name(systems, [name for name in written if name.strip().lower() not in _KINDS], replacements),
    )


def _each_by_name(systems: Iterable[System], written: Any, read: Callable[..., tuple[str, ...]]) -> tuple[str, ...]:
    """They need not all be in one circuit."""
    found: list[str] = []
    for name in written if isinstance(written, list) else [written]:
        found += _by_the_first(systems, partial(read, written=name))
    return tuple(dict.fromkeys(found))


def _by_the_first(systems: Iterable[System], read: Callable[[System], T]) -> T:
    """If none can read it, the likeliest says why."""
    errors = []
    for system in systems:
        try:
            return read(system)
        except FanwrightError as error:
            errors.append(error)
    raise errors[0]


def in_its_own_names(system: System, words: Any) -> Any:
    """An entry's words, with fan1 and the rest as a described car calls them."""
    if isinstance(words, dict):
        return {in_its_own_names(system, key): in_its_own_names(system, value) for key, value in words.items()}
    if isinstance(words, list):
        return [in_its_own_names(system, item) for item in words]
    if not isinstance(words, str):
        return words
    name, dot, terminal = words.partition(".")
    own_names = dict(zip(FANS, _first_to_cool(system), strict=False))
    return words if name.lower() not in own_names else own_names[name.lower()] + dot + terminal


def _first_to_cool(system: System) -> list[str]:
    speeds = [proper_speeds(system, setup) for setup in operating_modes(system).values() if not setup.ac]
    return sorted(system.fans, key=lambda fan: -sum(each[fan] > 0 for each in speeds))
