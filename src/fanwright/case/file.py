"""Case files. Answers are added to the end of the text, so whatever the user wrote there stays as it is."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from fanwright import units
from fanwright.case.adapting import fits
from fanwright.case.any_car import (
    CarTable,
    car_table,
    however_numbered,
    in_its_own_names,
    read_car,
    read_for_any_car,
    replaced_in_any_car,
    systems_for,
    with_its_fans_first,
    with_what_was_seen,
)
from fanwright.case.entry import UNANSWERED, Entry, groups_by_kind, read_entry, replacements
from fanwright.errors import FanwrightError, one_of
from fanwright.files import read_text
from fanwright.generic.car import Car
from fanwright.generic.circuit_odds import likely_circuits
from fanwright.loading.document import FORMAT, MOST_BYTES, Document, Origin, TomlTable
from fanwright.loading.loader import catalog, document_at, generic, load_from, locate
from fanwright.loading.toml_writing import toml_lines
from fanwright.observations.trying import IN_VAIN, Tried
from fanwright.observations.visible_parts import Sight
from fanwright.system.model import System
from fanwright.system.outside_faults import repairable_in
from fanwright.system.wording import group_words
from fanwright.text import MOST_SAID, one_line
from fanwright.vehicle.setup import WordError, names

TOOLS = ("meter", "test-light", "jumper", "scan-tool", "clamp", "infrared")
USUAL_TOOLS = TOOLS[:3]
THERMOMETERS = ("gauge", "scan-tool")
MOST_ENTRIES = 100
_Entries = Annotated[list[dict[str, Any]], Field(max_length=MOST_ENTRIES)]
_ENTRY_HEADER = re.compile(r"^[ \t]*\[\[\s*(?:seen|skipped)\s*]]", re.M)
_TOOLS_LINE = re.compile(r"^[ \t]*tools\s*=\s*(\[[^]]*]|.*)", re.M)
_RECALLED = re.compile(r"^[ \t]*recalled\s*=\s*true", re.M)
_WITH_THE_NEXT = "# left out of the next answer"


class _CaseTable(TomlTable):
    format: int = FORMAT
    system: str | None = None
    car: CarTable | None = None
    thermometer: str = "gauge"
    tools: list[str] = Field(default_factory=lambda: list(USUAL_TOOLS))
    replaced: list[str] = Field(default_factory=list)
    stop_at: Any = None
    said: str = Field("", max_length=MOST_SAID)
    unread: list[str] = Field(default_factory=list)
    seen: _Entries = Field(default_factory=list)
    skipped: _Entries = Field(default_factory=list)


@dataclass(frozen=True)
class Case:
    """For a car with no description, `system` is the likeliest of the generic ones, and the `others` follow it."""

    system: System
    tools: frozenset[str] = frozenset(USUAL_TOOLS)
    thermometer: str = "gauge"
    replaced: tuple[str, ...] = ()
    stop_at: float | None = None
    seen: tuple[Entry, ...] = ()
    skipped: tuple[Entry, ...] = ()
    car: Car | None = None  # as its table has it
    others: tuple[System, ...] = ()
    said: str = ""  # the owner's own words, which are kept and never weighed
    unread: tuple[str, ...] = ()  # the passages in them that were not understood, or not wholly
    notes: tuple[tuple[int, str], ...] = ()  # each after the place of its entry

    @property
    def systems(self) -> tuple[System, ...]:
        return (self.system, *self.others)

    @property
    def is_of_any_car(self) -> bool:
        return bool(self.car and self.system.family)

    def system_for(self, entry: Entry) -> System:
        """One that can put this entry into words."""
        systems = however_numbered(self.systems) if entry.observes(Tried) else self.systems
        return next((system for system in systems if not self.others or fits(system, entry)), self.system)

    def system_with(self, group: str | None) -> System:
        """And one that has this to repair."""
        systems = however_numbered(self.systems) if group and group.startswith("wire:") else self.systems
        return next((system for system in systems if group in repairable_in(system)), self.system)

    def group_words(self, group: str, job: str = "") -> str:
        return group_words(self.system_with(group), group, job)

    @cached_property
    def car_as_seen(self) -> Car:
        """With all that its entries add."""
        return reduce(with_what_was_seen, self.seen, self.car or Car())

    @cached_property
    def odds_by_looks(self) -> dict[System, float]:
        """Of each description that the car may have, by its name and what was seen under its hood."""
        if not self.is_of_any_car:
            return {self.system: 1.0}
        return {system: odds for system, odds in likely_circuits(self.car_as_seen).items() if system in self.systems}

    @cached_property
    def sights_asked(self) -> set[str]:
        """Those that were answered, and those that the owner did not know."""
        skipped = {each.name for step in self.skipped for each in step.observations if isinstance(each, Sight)}
        return skipped | set(self.car_as_seen.seen)

    @property
    def title(self) -> str:
        return (str(self.car) or "A car with no description") if self.is_of_any_car else self.system.name

    @property
    def is_out_of_scope(self) -> bool:
        return self.car_as_seen.is_belt_driven or (self.is_of_any_car and self.car_as_seen.is_electric)

    @property
    def limit(self) -> float:
        """Where a warm-up ends."""
        return self.system.stop_at if self.stop_at is None else self.stop_at

    @property
    def last_repair(self) -> int | None:
        """Its place among what was seen."""
        return max((place for place, entry in enumerate(self.seen) if entry.repaired), default=None)

    @cached_property
    def tried_in_vain(self) -> list[Tried]:
        results = (result for entry in self.seen for result in entry.results)
        return [each for each, answer in results if isinstance(each, Tried) and answer == IN_VAIN]

    @cached_property
    def new_parts(self) -> dict[str, float]:
        """The chance that each group is new, which is less than 1 where only its kind was named."""
        chances: dict[str, float] = {}
        for system in reversed(self.systems):
            chances |= self._new_parts_in(system)
        return chances

    def _new_parts_in(self, system: System) -> dict[str, float]:
        chances: dict[str, float] = {}
        for name in (*self.replaced, *(group for entry in self.seen for group in entry.repaired)):
            groups = (name,) if name in system.units else groups_by_kind(system).get(name, (name,))
            for group in groups:
                chances[group] = max(chances.get(group, 0.0), 1 / len(groups))
        return chances

    def with_entry(self, entry: Entry) -> "Case":
        return replace(self, seen=(*self.seen, entry))

    def with_entries(self, entries: Sequence[Entry]) -> "Case":
        """Add them as a file would: one whose observations have no answers is a step that was skipped."""
        skipped = [entry for entry in entries if entry.observations and not entry.answers]
        seen = [entry for entry in entries if entry not in skipped]
        return replace(self, seen=(*self.seen, *seen), skipped=(*self.skipped, *skipped))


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
    return holds_a_case(document_at(locate(reference, Path())))


def holds_a_case(document: Document) -> bool:
    return not {"system", "car", "seen"}.isdisjoint(document.data)


def new_case(about: System | Car, tools: Sequence[str] | None, stop_at: str | None) -> Case:
    case = case_about(about)
    return replace(case, tools=tools_named(tools or USUAL_TOOLS), stop_at=_stop_at(case.system, stop_at))


def case_about(about: System | Car) -> Case:
    if isinstance(about, System):
        return Case(about)
    system, *others = systems_for(about)
    return Case(system, car=about, others=tuple(others))


def _stop_at(system: System, written: Any) -> float | None:
    limit = None if written is None else units.parse(written, units.TEMPERATURE)
    if limit is not None and limit > system.stop_at + 0.5:
        raise FanwrightError(f"stop_at can only lower this system's {units.TEMPERATURE.show(system.stop_at)}")
    return limit and min(round(limit, 1), system.stop_at)  # to the digits that it is written with


def read_case(text: str, name: str, find_system: Callable[[str], System]) -> Case:
    document = Document(name, text)
    table, origin = document.validated(_CaseTable), Origin([document])
    case = case_about(_subject(table, origin, find_system))
    try:
        return _filled(case, table, document)
    except FanwrightError as error:
        if not case.car or case.is_of_any_car:
            raise
        with suppress(FanwrightError):  # its parts may have generic names, from before the catalog had its car
            return _filled(case_about(replace(case.car, described=False)), table, document)
        raise error


def _filled(case: Case, table: _CaseTable, document: Document) -> Case:
    origin = Origin([document])
    notes = tuple((place, one_line(str(words["note"]))) for place, words in enumerate(table.seen) if "note" in words)
    case = replace(case, said=one_line(table.said), unread=tuple(map(one_line, table.unread)), notes=notes)
    with origin.at("tools"):
        case = replace(case, tools=tools_named(table.tools))
    with origin.at("thermometer"):
        case = replace(case, thermometer=one_of("thermometer", table.thermometer.replace(" ", "-"), THERMOMETERS))
    with origin.at("replaced"):
        case = replace(case, replaced=_replaced(case, table.replaced))
    with origin.at("stop_at"):
        case = replace(case, stop_at=_stop_at(case.system, table.stop_at))
    for index, words in enumerate(table.seen):
        case = case.with_entry(_entry(case, document, "seen", index, words))
    skipped = (_entry(case, document, "skipped", index, words) for index, words in enumerate(table.skipped))
    return replace(case, skipped=tuple(skipped))


def _subject(table: _CaseTable, origin: Origin, find_system: Callable[[str], System]) -> System | Car:
    with origin.at("system"):
        if (table.system is None) == (table.car is None):
            raise FanwrightError("a case needs either 'system' or a [car] table, and not both")
        if table.system is not None:
            return find_system(table.system)
    assert table.car
    return read_car(table.car, origin)


def _replaced(case: Case, written: list[str]) -> tuple[str, ...]:
    if case.is_of_any_car:
        return replaced_in_any_car(case.systems, written)
    return replacements(case.system, in_its_own_names(case.system, written) if case.car else written)


def system_to_ask_about(case: Case) -> System:
    """One with as many fans as the car is known to have."""
    return with_its_fans_first(case.car_as_seen)[0] if case.is_of_any_car else case.system


def entry_in(case: Case, words: Mapping[str, Any], answered: bool = True) -> Entry:
    """One that is to be added to this case."""
    if case.is_of_any_car:
        return read_for_any_car(case.car_as_seen, words, answered)
    return read_entry(case.system, in_its_own_names(case.system, words) if case.car else words, answered)


def _entry(case: Case, document: Document, section: str, index: int, words: Mapping[str, Any]) -> Entry:
    try:
        return entry_in(case, words, answered=section == "seen")
    except FanwrightError as error:
        place = (section, index, error.word) if isinstance(error, WordError) else (section, index)
        raise document.error(place, f"[[{section}]] entry {index + 1}: {error}") from None


def reference_from(path: Path, system: System) -> str:
    """How a case at `path` names a system."""
    is_ours = system.reference in (*catalog(), *generic())
    return system.reference if is_ours else os.path.relpath(system.reference, path.parent)


def case_text(case: Case, system: str) -> str:
    """A new file for a case, which names its system as `system` unless it is about a car."""
    head: dict[str, Any] = {"format": FORMAT} | ({} if case.car else {"system": system})
    head["thermometer"] = case.thermometer
    head["tools"] = _in_order(case.tools)
    if case.replaced:
        head["replaced"] = list(case.replaced)
    if case.stop_at is not None:
        head["stop_at"] = units.TEMPERATURE.show(case.stop_at)
    head |= {"said": case.said} if case.said else {}
    head |= {"unread": list(case.unread)} if case.unread else {}
    car = f"\n[car]\n{toml_lines(car_table(case.car))}" if case.car else ""
    return toml_lines(head) + car + "".join(f"\n{entry_text(entry)}" for entry in (*case.seen, *case.skipped))


def entry_text(entry: Entry) -> str:
    """An entry as TOML. One whose observations have no answers is a step that was skipped."""
    section = "skipped" if entry.observations and not entry.answers else "seen"
    return f"[[{section}]]\n{toml_lines(entry.words(blank=UNANSWERED))}"


def appended(text: str, entry: Entry) -> str:
    return f"{text.rstrip()}\n\n{entry_text(entry)}"


def with_answer(text: str, entries: Sequence[Entry]) -> str:
    """One answer: what was seen and, before it, any looks that were left out. Undo takes them back together."""
    *left_out, last = entries
    for entry in left_out:
        header, _, body = entry_text(entry).partition("\n")
        text = f"{text.rstrip()}\n\n{header}  {_WITH_THE_NEXT}\n{body}"
    return appended(text, last)


def _pieces(text: str) -> list[str]:
    """The head, and then each entry."""
    starts = [0, *(header.start() for header in _ENTRY_HEADER.finditer(text))]
    return [text[start:end] for start, end in pairwise([*starts, len(text)])]


def _in_order(tools: frozenset[str]) -> list[str]:
    return [tool for tool in TOOLS if tool in tools]


def with_tools(text: str, tools: frozenset[str]) -> str:
    line = toml_lines({"tools": _in_order(tools)}).rstrip()
    changed, count = _TOOLS_LINE.subn(line, text, count=1)
    return changed if count else f"{line}\n{text}"


def without_skipped(text: str) -> str:
    return "".join(piece for piece in _pieces(text) if not re.match(r"\s*\[\[\s*skipped", piece))


def has_an_answer(text: str) -> bool:
    """Beyond the complaint, which is told from memory."""
    return not all(_RECALLED.search(entry) for entry in _pieces(text)[1:])


def without_last(text: str) -> str:
    if not has_an_answer(text):
        raise FanwrightError("there is no answer to undo; to change the complaint, start a new case")
    pieces = _pieces(text)[:-1]
    if pieces[1:] and _WITH_THE_NEXT in pieces[-1]:
        pieces.pop()
    return "".join(pieces).rstrip() + "\n"
