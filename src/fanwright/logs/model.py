"""A drive log, reduced to the channels that bear on a fan."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fanwright import units
from fanwright.errors import FileError

Floats: TypeAlias = NDArray[np.float64]
Progress: TypeAlias = Callable[[float], None]  # told the share that is done
PLAIN = "a plain log"
FORMATS = "a table with a time and a coolant column (.csv, .txt, .log or .msl), or a TunerStudio .mlg"
_SPOKEN = {"ac": "A/C", "ac_pressure": "A/C pressure", "fan2": "second fan"}
KEY_CODES = ("off", "on", "cranking", "running")


@dataclass(frozen=True)
class Choices:
    """What the user settles for the reader: the column and the unit of any channel, and switches to look for."""

    columns: Mapping[str, str] = field(default_factory=dict)
    units: Mapping[str, str] = field(default_factory=dict)
    switches: tuple[str, ...] = ()
    by_menu: bool = False  # or else by the command's flags

    def how_to_name(self, channel: str) -> str:
        return "choose its column below" if self.by_menu else f"name it with --column {channel}=NAME"

    def how_to_settle(self, channel: str, *likely_units: str) -> str:
        flags = " or ".join(f"--unit {channel}={unit}" for unit in likely_units)
        return "choose its unit below" if self.by_menu else f"settle it with {flags}"


class UnreadError(FileError):
    """With the columns that the file has, among which the user may find the right one."""

    def __init__(self, file: object, cause: str, line: int | None, labels: Sequence[str]) -> None:
        super().__init__(file, cause, line)
        self.labels = labels


@dataclass(frozen=True)
class Heading:
    """A column's label, split into a plain lower-case name and its unit. `unit` is None if the label has none."""

    label: str
    name: str
    unit: str | None
    in_words: bool = False  # its cells say "off" or "low", so only 0 is off


@dataclass
class Recording:
    """A file as its reader found it: a time for each row, and NaN wherever a column has no value."""

    format: str
    time: Floats
    columns: list[tuple[Heading, Floats]]
    labels: list[str]
    resets: list[int] = field(default_factory=list)  # rows
    warnings: list[str] = field(default_factory=list)
    tune: tuple[float, float] | None = None  # the ECU's own on and off temperatures, if the file embeds them
    clock_time: bool = False
    header_line: int | None = None
    written_time: str = ""  # the first, as the file has it


@dataclass(frozen=True)
class Channel:
    column: str
    unit: str
    rows: NDArray[np.intp]
    time: Floats
    values: Floats
    in_words: bool = False

    def where(self, keep: Any) -> "Channel":
        return replace(self, rows=self.rows[keep], time=self.time[keep], values=self.values[keep])

    def at_rows(self, rows: Any) -> Floats:
        return self._held(np.searchsorted(self.rows, rows, side="right") - 1)

    def at(self, time: Any) -> Floats:
        """A value holds until the next one, and is NaN before the first."""
        return self._held(np.searchsorted(self.time, time, side="right") - 1)

    def _held(self, index: Any) -> Floats:
        return np.where(index < 0, np.nan, self.values[index])


@dataclass(frozen=True)
class Log:
    name: str
    format: str
    time: Floats
    channels: Mapping[str, Channel]
    resets: tuple[float, ...] = ()
    cleaning: Counter[str] = field(default_factory=Counter)
    warnings: tuple[str, ...] = ()
    tune: tuple[float, float] | None = None
    labels: tuple[str, ...] = ()  # of every column

    @property
    def gaps(self) -> list[tuple[float, float]]:
        """Stretches with no coolant reading that are long for this log."""
        time = np.unique(self.channels["coolant"].time)
        steps = np.diff(time)
        long = np.flatnonzero(steps > max(30.0, 5 * float(np.median(steps)) if len(steps) else 0))
        return [(float(time[i]), float(time[i + 1])) for i in long]

    def account(self) -> list[str]:
        """What was taken from the file and what was dropped, in sentences."""
        taken = []
        for name, channel in self.channels.items():
            unit = f" in {channel.unit}" if channel.unit else ""
            taken.append(f"{_SPOKEN.get(name, name)} from '{channel.column}'{unit}")
        lines = [f"Read as {self.format}, taking {'; '.join(taken)}.", *self.warnings]
        if +self.cleaning:
            lines.append(f"Cleaning: {', '.join(f'{what} ({n})' for what, n in (+self.cleaning).items())}.")
        if gaps := self.gaps:
            start, end = max(gaps, key=lambda gap: gap[1] - gap[0])
            lines.append(
                f"Gaps with no coolant reading: {len(gaps)}, the longest {end - start:.0f} s from {units.clock(start)}."
            )
        return lines
