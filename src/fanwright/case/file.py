"""Case files. Answers are added to the end of the text, so whatever the user wrote there stays as it is."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

import tomli_w
from pydantic import Field

from fanwright import units
from fanwright.case.entry import UNANSWERED, Entry, groups_by_kind, read_entry, replacements
from fanwright.errors import FanwrightError, one_of
from fanwright.files import read_text
from fanwright.system.document import FORMAT, MOST_BYTES, Document, Origin, TomlTable
from fanwright.system.loader import catalog, load_from, locate
from fanwright.system.model import System
from fanwright.vehicle.setup import WordError, names

TOOLS = ("meter", "test-light", "jumper", "scan-tool", "clamp", "infrared")
USUAL_TOOLS = TOOLS[:3]
THERMOMETERS = ("gauge", "scan-tool")
MOST_ENTRIES = 100
_Entries = Annotated[list[dict[str, Any]], Field(max_length=MOST_ENTRIES)]
_ENTRY_HEADER = re.compile(r"^[ \t]*\[\[\s*(?:seen|skipped)\s*]]", re.M)


class _CaseTable(TomlTable):
    format: int = FORMAT
    system: str
    thermometer: str = "gauge"
    tools: list[str] = Field(default_factory=lambda: list(USUAL_TOOLS))
    replaced: list[str] = Field(default_factory=list)
    stop_at: Any = None
    seen: _Entries = Field(default_factory=list)
    skipped: _Entries = Field(default_factory=list)


@dataclass(frozen=True)
class Case:
    system: System
    tools: frozenset[str] = frozenset(USUAL_TOOLS)
    thermometer: str = "gauge"
    replaced: tuple[str, ...] = ()
    stop_at: float | None = None
    seen: tuple[Entry, ...] = ()
    skipped: tuple[Entry, ...] = ()

    @property
    def limit(self) -> float:
        """Where a warm-up ends."""
        return self.system.stop_at if self.stop_at is None else self.stop_at

    @property
    def last_repair(self) -> int | None:
        """Its place among what was seen."""
        return max((place for place, entry in enumerate(self.seen) if entry.repaired), default=None)

    @property
    def new_parts(self) -> dict[str, float]:
        """The chance that each group is new, which is less than 1 where only its kind was named."""
        by_kind = groups_by_kind(self.system)
        chances: dict[str, float] = {}
        for name in (*self.replaced, *(group for entry in self.seen for group in entry.repaired)):
            groups = (name,) if name in self.system.units else by_kind.get(name, (name,))
            for group in groups:
                chances[group] = max(chances.get(group, 0.0), 1 / len(groups))
        return chances

    def with_entry(self, entry: Entry) -> "Case":
        return replace(self, seen=(*self.seen, entry))


def tools_named(written: Any) -> frozenset[str]:
    named = (re.sub(r"(?i)(?<=infrared)[ _-]thermometer", "", tool) for tool in written)
    listed = [
        re.sub(r"(?i)(test|scan)[ _]", r"\1-", tool) for tool in named if tool.strip().lower() not in ("", "none")
    ]
    return frozenset(names("tool", [",".join(re.findall(r"(?!and\b)\b[\w-]+", tool)) for tool in listed], TOOLS))


def load_case(path: Path) -> Case:
    return read_case_beside(read_text(path, MOST_BYTES), path)


def read_case_beside(text: str, path: Path) -> Case:
    """A case that names its system relative to its own file."""
    return read_case(text, str(path), lambda system: load_from(system, path.parent))


def is_case(reference: str) -> bool:
    """Whether this names a case, rather than a system."""
    path = locate(reference, Path())
    return bool({"system", "seen"} & Document(str(path), read_text(path, MOST_BYTES)).data.keys())


def new_case(system: System, tools: list[str] | None, stop_at: str | None) -> Case:
    return Case(system, tools_named(tools or USUAL_TOOLS), stop_at=_stop_at(system, stop_at))


def _stop_at(system: System, written: Any) -> float | None:
    limit = None if written is None else units.parse(written, units.TEMPERATURE)
    if limit is not None and limit > system.stop_at + 0.5:
        raise FanwrightError(f"stop_at can only lower this system's {units.TEMPERATURE.show(system.stop_at)}")
    return limit and min(limit, system.stop_at)


def read_case(text: str, name: str, find_system: Callable[[str], System]) -> Case:
    document = Document(name, text)
    table, origin = document.validated(_CaseTable), Origin([document])
    with origin.at("system"):
        system = find_system(table.system)
    with origin.at("tools"):
        tools = tools_named(table.tools)
    with origin.at("thermometer"):
        thermometer = one_of("thermometer", table.thermometer.replace(" ", "-"), THERMOMETERS)
    with origin.at("replaced"):
        replaced = replacements(system, table.replaced)
    with origin.at("stop_at"):
        stop_at = _stop_at(system, table.stop_at)
    seen = tuple(_entry(system, document, "seen", i, words) for i, words in enumerate(table.seen))
    skipped = tuple(_entry(system, document, "skipped", i, words) for i, words in enumerate(table.skipped))
    return Case(system, tools, thermometer, replaced, stop_at, seen, skipped)


def _entry(system: System, document: Document, section: str, index: int, words: Mapping[str, Any]) -> Entry:
    try:
        return read_entry(system, words, answered=section == "seen")
    except FanwrightError as error:
        place = (section, index, error.word) if isinstance(error, WordError) else (section, index)
        raise document.error(place, f"[[{section}]] entry {index + 1}: {error}") from None


def reference_from(path: Path, system: System) -> str:
    """How a case at `path` names a system."""
    return system.reference if system.reference in catalog() else os.path.relpath(system.reference, path.parent)


def case_text(case: Case, system: str) -> str:
    """A new file for a case, which names its system as `system`."""
    head: dict[str, Any] = {"format": FORMAT, "system": system, "thermometer": case.thermometer}
    head["tools"] = [tool for tool in TOOLS if tool in case.tools]
    if case.replaced:
        head["replaced"] = list(case.replaced)
    if case.stop_at is not None:
        head["stop_at"] = units.TEMPERATURE.show(case.stop_at)
    return _lines(head) + "".join(f"\n{entry_text(entry)}" for entry in (*case.seen, *case.skipped))


def entry_text(entry: Entry) -> str:
    """An entry as TOML. One whose observations have no answers is a step that was skipped."""
    section = "skipped" if entry.observations and not entry.answers else "seen"
    return f"[[{section}]]\n{_lines(entry.words(blank=UNANSWERED))}"


def appended(text: str, entry: Entry) -> str:
    return f"{text.rstrip()}\n\n{entry_text(entry)}"


def without_last(text: str) -> str:
    headers = list(_ENTRY_HEADER.finditer(text))
    if not headers:
        raise FanwrightError("there is no answer to undo")
    return text[: headers[-1].start()].rstrip() + "\n"


def _lines(table: Mapping[str, Any]) -> str:
    return "".join(f"{key} = {_on_one_line(value)}\n" for key, value in table.items())


def _on_one_line(value: Any) -> str:
    """tomli-w would give a table a header of its own, and a list a line for each item."""
    if isinstance(value, dict):
        pairs = ", ".join(f"{key} = {_on_one_line(item)}" for key, item in value.items())
        return f"{{ {pairs} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(_on_one_line, value))}]"
    return tomli_w.dumps({"value": value}).removeprefix("value = ").removesuffix("\n")
