"""One `[[seen]]` entry: a setup, and what was observed in it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from math import inf
from typing import Any, TypeAlias

from fanwright import units
from fanwright.case.setup import WORDS, Setup, about, names, point, read_setup, two_points, yes_or_no
from fanwright.errors import FanwrightError, one_of, unknown
from fanwright.parts.kind import BATTERY, GROUND
from fanwright.system.faults import repair_groups
from fanwright.system.model import System

Answer: TypeAlias = str | bool | float | frozenset[str]
FAN_WORDS = ("off", "running", "slow", "fast")
METER_RANGES = {"volts": units.VOLTAGE, "ac_volts": units.VOLTAGE, "ohms": units.RESISTANCE, "duty": units.SHARE}
DIMENSIONS = METER_RANGES | {"amps": units.CURRENT, "scan_coolant": units.TEMPERATURE, "switches": units.TEMPERATURE}
RESULTS = (*DIMENSIONS, "fans", "turns", "clicks", "blown", "light", "compressor", "codes")
TOOL_FOR = dict.fromkeys(METER_RANGES, "meter") | {
    "light": "test-light",
    "amps": "clamp",
    "codes": "scan-tool",
    "scan_coolant": "scan-tool",
}
UNANSWERED = "?"
_EVENTS = ("renew", "repaired", "clear_codes", "recalled", "note")
# The keys of a result that is one table: those that say where, then the one that holds the answer.
FIELDS = dict.fromkeys(METER_RANGES, ("red", "black", "reads")) | {
    "light": ("probe", "clip", "lit"),
    "amps": ("through", "reads"),
}


@dataclass(frozen=True)
class Check:
    """One thing to observe: a kind of result, and the part or the points that it concerns."""

    kind: str
    at: tuple[str, ...] = ()

    @property
    def points(self) -> tuple[str, ...]:
        return self.at if self.kind in FIELDS else ()

    @property
    def reads_the_battery(self) -> bool:
        return self.kind == "volts" and set(self.at) == {BATTERY, GROUND}


@dataclass(frozen=True)
class Entry:
    """With no answers it is a step: a test that is yet to be done."""

    setup: Setup
    checks: tuple[Check, ...] = ()
    answers: tuple[Answer, ...] = ()
    renew: tuple[str, ...] = ()
    repaired: tuple[str, ...] = ()
    clear_codes: bool = False
    recalled: bool = False  # from memory, so it says nothing of how the car stands now

    @property
    def step(self) -> "Entry":
        return Entry(self.setup, self.checks, renew=self.renew, clear_codes=self.clear_codes)

    @property
    def tools(self) -> set[str]:
        needed = {TOOL_FOR[check.kind] for check in self.checks if check.kind in TOOL_FOR}
        needed |= {"scan-tool"} if self.setup.command or self.clear_codes else set()
        return needed | ({"jumper"} if self.setup.jumper else set())

    def answered(self, *answers: Answer) -> "Entry":
        return replace(self, answers=answers)

    def words(self, blank: str | None = None) -> dict[str, Any]:
        """As a case file writes it, with `blank` for each answer that is still to come."""
        events = {word: getattr(self, word) for word in _EVENTS[:-1]}
        written: dict[str, Any] = self.setup.words() | {
            w: list(v) if isinstance(v, tuple) else v for w, v in events.items() if v
        }
        for check, answer in zip(self.checks, self.answers or [None] * len(self.checks), strict=True):
            value = blank if answer is None else written_answer(check, answer)
            if check.kind in FIELDS:
                written[check.kind] = dict(zip(FIELDS[check.kind], (*check.at, value), strict=True))
            elif check.at:
                written.setdefault(check.kind, {})[check.at[0]] = value
            else:
                written[check.kind] = value
        return written


def written_answer(check: Check, answer: Answer) -> Any:
    if isinstance(answer, frozenset):
        return sorted(answer)
    if isinstance(answer, str | bool):
        return answer
    return "OL" if answer == inf else DIMENSIONS[check.kind].show(answer)


def read_answer(check: Check, written: Any) -> Answer:
    if check.kind == "fans":
        word = {"on": "running", "true": "running", "false": "off"}.get(str(written).lower(), str(written))
        return one_of("word for a fan", word, FAN_WORDS)
    if check.kind == "codes":
        return _codes(written)
    if check.kind not in DIMENSIONS:
        return yes_or_no(written)
    if check.kind == "ohms" and str(written).strip().lower() in ("ol", "o.l", "0l", "open"):
        return inf
    # The kind of result has already named the unit. A temperature must still say which scale it is on.
    dimension = DIMENSIONS[check.kind]
    return units.parse(written if dimension is units.TEMPERATURE else dimension.with_unit(written), dimension)


def _codes(written: Any) -> frozenset[str]:
    text = " ".join(map(str, written)) if isinstance(written, list) else str(written)
    codes = frozenset(text.upper().replace(",", " ").split()) - {"NONE"}
    if wrong := [code for code in codes if not re.fullmatch(r"[PBCU][0-9A-F]{4}", code)]:
        raise FanwrightError(f"'{wrong[0][:20]}' is not a trouble code, which is written like P0480")
    return codes


def read_entry(system: System, words: Mapping[str, Any], answered: bool = True) -> Entry:
    for word in words:
        if word not in (*WORDS, *RESULTS, *_EVENTS):
            with about(word):
                raise unknown("key", word, (*WORDS, *RESULTS, *_EVENTS))
    setup = read_setup(system, {word: value for word, value in words.items() if word in WORDS})
    checks, answers = [], []
    for kind in (word for word in words if word in RESULTS):
        with about(kind):
            for check, written in _results(system, setup, kind, words[kind]):
                _check_possible(system, setup, check)
                checks.append(check)
                answers += [read_answer(check, written)] if answered else []
    entry = Entry(setup, tuple(checks), tuple(answers), **dict(_events(system, words)))
    if not (entry.checks or entry.renew or entry.repaired or entry.clear_codes):
        raise FanwrightError(f"it has a setup but no result; add one of {', '.join(RESULTS)}")
    return entry


def _events(system: System, words: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for word in (word for word in _EVENTS[:-1] if word in words):
        with about(word):
            if word == "renew":
                yield word, names("fuse", words[word], system.fuses)
            else:
                yield word, repairs(system, words[word]) if word == "repaired" else yes_or_no(words[word])


def repairs(system: System, written: Any) -> tuple[str, ...]:
    """Parts and wires by name. A wire may go with or without its `wire:`."""
    known = {**{group.removeprefix("wire:"): group for group in repair_groups(system)}, **{g: g for g in system.units}}
    known |= {group: group for group in repair_groups(system)}
    return tuple(known[name] for name in names("part or wire", written, tuple(known)))


def _results(system: System, setup: Setup, kind: str, written: Any) -> Iterator[tuple[Check, Any]]:
    if kind in ("compressor", "codes", "scan_coolant"):
        yield Check(kind), written
    elif not isinstance(written, dict) or not written:
        keys = FIELDS.get(kind, ("on", "off") if kind == "switches" else ("NAME",))
        raise FanwrightError(f"write it as a table: {{ {', '.join(f'{key} = ...' for key in keys)} }}")
    elif kind in FIELDS:
        yield _probed(system, setup, kind, {one_of("key", key, FIELDS[kind]): value for key, value in written.items()})
    else:
        yield from ((Check(kind, (_subject(system, kind, name),)), value) for name, value in written.items())


def _probed(system: System, setup: Setup, kind: str, table: dict[str, Any]) -> tuple[Check, Any]:
    if missing := [key for key in FIELDS[kind] if key not in table]:
        raise FanwrightError(f"'{missing[0]}' is missing")
    *places, answer = (table[key] for key in FIELDS[kind])
    if kind != "amps":
        return Check(kind, two_points(system, str(places[0]), str(places[1]), setup.remove)), answer
    through = str(places[0])
    if "." not in through:
        through = system.parts[one_of("part", through, [u for u in system.units if u in system.parts])].name
    elif (through := point(system, through, ())) not in system.wire_at:
        raise FanwrightError(f"no single wire leaves {through}; name a part or one of its terminals")
    return Check(kind, (through,)), answer


def _subject(system: System, kind: str, name: str) -> str:
    if kind == "clicks" and name in system.parts and name not in system.relays:
        raise FanwrightError(f"{name} is a {system.parts[name].kind.name.replace('-', ' ')}, which does not click")
    known = {"clicks": ("relay", system.relays), "blown": ("fuse", system.fuses), "switches": ("key", ("on", "off"))}
    what, choices = known.get(kind, ("fan", system.fans))
    return one_of(what, name, choices)


def _check_possible(system: System, setup: Setup, check: Check) -> None:
    if check.kind in ("codes", "scan_coolant") and (not system.rules.has_computer or "pcm" in setup.remove):
        raise FanwrightError("there is no computer to read")
    if check.kind == "scan_coolant" and setup.key == "off":
        raise FanwrightError("a scan tool cannot read the computer with the key off")
    if check.kind == "switches" and not system.bands("coolant"):
        raise FanwrightError("nothing in this system switches on the coolant's temperature")
