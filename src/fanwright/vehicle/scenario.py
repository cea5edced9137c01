"""Scenarios: a drive to simulate, leg by leg."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from fanwright import units
from fanwright.control.inputs import Key
from fanwright.errors import FanwrightError, one_of, unknown
from fanwright.files import read_text
from fanwright.loading.document import MOST_BYTES, Document, Origin, TomlTable
from fanwright.loading.loader import CATALOG
from fanwright.text import one_line
from fanwright.vehicle.heat import Duty
from fanwright.vehicle.setup import KEY_POSITIONS

_FOLDER = CATALOG / "scenarios"
_LONGEST_S = 86_400


class _LegTable(TomlTable):
    time: Any
    speed: Any = "0 km/h"
    load: Any = None
    ac: bool = False
    key: str = "running"
    switch: list[str] = Field(default_factory=list)


class _ScenarioTable(TomlTable):
    format: int = 1
    name: str | None = None
    ambient: Any = "25 °C"
    coolant: Any = "85 °C"
    repeat: Annotated[int, Field(ge=1, le=1000)] = 1
    legs: Annotated[list[_LegTable], Field(min_length=1, max_length=1000)]


@dataclass(frozen=True)
class Leg:
    seconds: float
    key: Key
    duty: Duty
    switches: tuple[str, ...] = ()


@dataclass(frozen=True)
class Scenario:
    name: str
    coolant: float
    legs: tuple[Leg, ...]
    repeat: int = 1  # how often the legs hold the same round


def scenario_names() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.toml"))


def load_scenario(reference: str) -> Scenario:
    """A scenario by its name or the path of its file."""
    path = _FOLDER / f"{reference.lower()}.toml" if reference.lower() in scenario_names() else Path(reference)
    if not path.suffix and not path.exists():
        raise unknown("scenario", reference, scenario_names())
    document = Document(str(path), read_text(path, MOST_BYTES))
    table, origin = document.validated(_ScenarioTable), Origin([document])
    with origin.at("ambient"):
        ambient = units.parse(table.ambient, units.TEMPERATURE)
    with origin.at("coolant"):
        coolant = units.parse(table.coolant, units.TEMPERATURE)
    legs = []
    for index, leg in enumerate(table.legs):
        with origin.at("legs", index, prefix=f"leg {index + 1}: "):
            legs.append(_leg(leg, ambient))
    with origin.at("legs"):
        if not 0 < sum(leg.seconds for leg in legs) * table.repeat <= _LONGEST_S:
            raise FanwrightError("a scenario must last more than 0 s and at most 24 h")
    return Scenario(one_line(table.name or path.stem), coolant, tuple(legs) * table.repeat, table.repeat)


def _leg(table: _LegTable, ambient: float) -> Leg:
    speed = units.parse(table.speed, units.SPEED)
    level_road = min(speed / 450 + (speed / 210) ** 2, 1)
    load = level_road if table.load is None else units.parse(table.load, units.SHARE) / 100
    key = Key(one_of("key position", table.key, KEY_POSITIONS))
    duty = Duty(key is Key.RUNNING, speed, load, table.ac and key is Key.RUNNING, ambient)
    return Leg(units.parse(table.time, units.TIME), key, duty, tuple(table.switch))
