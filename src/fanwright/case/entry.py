"""One `[[seen]]` entry: a setup, and what was observed in it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any

from fanwright.circuit.network import part_of
from fanwright.errors import FanwrightError, unknown
from fanwright.observations import OBSERVATIONS
from fanwright.observations.observation import Observation
from fanwright.observations.scales import Answer
from fanwright.observations.trying import CURED, Tried
from fanwright.parts.kind import CauseKind
from fanwright.system.faults import faults_of
from fanwright.system.model import System
from fanwright.system.outside_faults import outside_faults
from fanwright.vehicle.setup import WORDS, Setup, WordError, about, names, read_setup, yes_or_no

UNANSWERED = "?"
_EVENTS = ("renew", "repaired", "clear_codes", "recalled", "logged", "own")
_OWNERS = {key: kind.key for kind in OBSERVATIONS.values() for key in kind.other_keys}
_KEYS = (*WORDS, *OBSERVATIONS, *_EVENTS, "note", *_OWNERS)


@dataclass(frozen=True)
class Entry:
    """With no answers it is a step: a test that is yet to be done."""

    setup: Setup
    observations: tuple[Observation, ...] = ()
    answers: tuple[Answer, ...] = ()
    renew: tuple[str, ...] = ()
    repaired: tuple[str, ...] = ()
    clear_codes: bool = False
    recalled: bool = False  # from memory, so it says nothing of how the car stands now
    logged: bool = False  # an audit took it from a log
    own: bool = False  # the person's own idea, so nobody had told them to put back what an earlier step moved

    def __hash__(self) -> int:
        return self._hash

    def __getstate__(self) -> dict[str, Any]:
        """Leave out what is cached, as a hash holds only within one process."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @cached_property
    def _hash(self) -> int:
        """Whole menus of steps are keys to caches."""
        return hash((self.setup, self.observations, self.answers))

    @cached_property
    def step(self) -> "Entry":
        if not (self.answers or self.repaired or self.recalled or self.logged or self.own):
            return self
        return Entry(self.setup, self.observations, renew=self.renew, clear_codes=self.clear_codes)

    @property
    def results(self) -> Iterator[tuple[Observation, Answer]]:
        return zip(self.observations, self.answers, strict=True)

    @cached_property
    def parts_named(self) -> set[str]:
        setup = self.setup
        places = (*setup.remove, *chain(*setup.jumper, *setup.swap, *(each.at for each in self.observations)))
        return {part_of(place) for place in places}

    @property
    def tools(self) -> set[str]:
        needed = {observation.tool for observation in self.observations if observation.tool}
        if self.setup.command or self.clear_codes:
            needed.add("scan-tool")
        if self.setup.jumper:
            needed.add("jumper")
        return needed

    @property
    def is_done_to_the_car(self) -> bool:
        """Or else it only states facts about it, and its setup says nothing."""
        return not self.observations or any(observation.in_a_setup for observation in self.observations)

    @property
    def is_a_question(self) -> bool:
        """Whether it is answered from memory or by a glance, with nothing to do to the car."""
        return bool(self.observations) and not any(observation.is_test for observation in self.observations)

    def observes(self, kind: type[Observation]) -> bool:
        return any(isinstance(observation, kind) for observation in self.observations)

    def answered(self, *answers: Answer) -> "Entry":
        """A try that has cured the trouble is a repair."""
        results = zip(self.observations, answers, strict=False)
        cures = (
            group for each, answer in results if isinstance(each, Tried) and answer == CURED for group in each.groups
        )
        return replace(self, answers=answers, repaired=tuple(dict.fromkeys((*self.repaired, *cures))))

    def partly_answered(self, answers: Mapping[Observation, Answer]) -> list["Entry"]:
        """What was left out, as a step that was skipped; and then what was seen. Either may be missing."""
        skipped, seen = self.only(lambda each: each not in answers), self.only(answers.__contains__)
        seen = seen.answered(*(answers[observation] for observation in seen.observations))
        return [entry for entry in (skipped, seen) if entry.observations]

    def only(self, test: Callable[[Observation], bool]) -> "Entry":
        """With the observations that pass, and their answers."""
        places = [place for place, observation in enumerate(self.observations) if test(observation)]
        if len(places) == len(self.observations):
            return self
        answers = tuple(self.answers[place] for place in places if self.answers)
        return replace(self, observations=tuple(self.observations[place] for place in places), answers=answers)

    def words(self, blank: str | None = None) -> dict[str, Any]:
        """As a case file writes it, with `blank` for each answer that is still to come."""
        words = self.setup.words()
        for event in _EVENTS:
            if value := getattr(self, event):
                words[event] = list(value) if isinstance(value, tuple) else value
        for place, observation in enumerate(self.observations):
            answer = observation.scale.write(self.answers[place]) if self.answers else blank
            observation.write(words, answer)
        return words


def read_entry(
    system: System, words: Mapping[str, Any], answered: bool = True, repaired: tuple[str, ...] = ()
) -> Entry:
    """What was `repaired` may have been read already, in place of being among the words."""
    for word in words:
        if word not in _KEYS:
            with about(word):
                raise unknown("key", word, _KEYS)
        if word in _OWNERS and _OWNERS[word] not in words:
            raise WordError(word, f"it goes with '{_OWNERS[word]}'; for what a fan did, write 'fans'")
    setup = read_setup(system, {word: value for word, value in words.items() if word in WORDS})
    observations, answers = [], []
    for kind in (OBSERVATIONS[word] for word in words if word in OBSERVATIONS):
        with about(kind.key):
            for observation, written in kind.read(system, setup, kind.written_in(words)):
                if cause := kind.why_not(system, setup):
                    raise FanwrightError(cause)
                observations.append(observation)
                if answered:
                    answers.append(observation.scale_in(system).read(written))
    entry = Entry(setup, tuple(observations), **{"repaired": repaired, **_events(system, words)}).answered(*answers)
    if not (entry.observations or entry.renew or entry.repaired or entry.clear_codes):
        raise FanwrightError(f"it has a setup but no result; add one of {', '.join(OBSERVATIONS)}")
    return entry


def _events(system: System, words: Mapping[str, Any]) -> dict[str, Any]:
    events: dict[str, Any] = {}
    for event in (event for event in _EVENTS if event in words):
        with about(event):
            if event == "renew":
                events[event] = names("fuse", words[event], system.fuses)
            elif event == "repaired":
                events[event] = repairs(system, words[event])
            else:
                events[event] = yes_or_no(words[event])
    return events


@lru_cache(maxsize=128)
def groups_by_kind(system: System) -> dict[str, tuple[str, ...]]:
    """What can be repaired, under each kind of cause."""
    faults = (*faults_of(system).values(), *outside_faults(system))
    return {str(kind): tuple(dict.fromkeys(f.group for f in faults if f.cause is kind)) for kind in CauseKind}


def _repair_names(system: System) -> dict[str, str]:
    """A wire may go with or without its `wire:`, and the only thing of its kind by that kind."""
    by_kind = groups_by_kind(system)
    groups = [group for of_kind in by_kind.values() for group in of_kind]
    known = {kind: of_kind[0] for kind, of_kind in by_kind.items() if len(of_kind) == 1}
    known |= {group.removeprefix("wire:"): group for group in groups}
    return known | {name: name for name in (*system.units, *groups)}


def repairs(system: System, written: Any) -> tuple[str, ...]:
    """Parts and wires by name."""
    known = _repair_names(system)
    found = replacements(system, written)
    for kind in (name for name in found if name not in known):
        of_kind = ", ".join(groups_by_kind(system)[kind]) or "none here"
        raise FanwrightError(f"'{kind}' is a kind of part; name the one that was repaired ({of_kind})")
    return found


def replacements(system: System, written: Any) -> tuple[str, ...]:
    """The same, or kinds of cause, each of which stands for any one part of that kind."""
    known = {str(kind): str(kind) for kind in CauseKind} | _repair_names(system)
    return tuple(known[name] for name in names("part or wire", written, tuple(known)))


def observable_in(system: System) -> list[type[Observation]]:
    """The kinds of observation that can be made on this system."""
    possible = []
    for kind in OBSERVATIONS.values():
        has_its_parts = all(place.options != () for place in kind.places(system))
        if has_its_parts and not kind.why_not(system, Setup()) and kind is not Tried:  # that is for us to offer
            possible.append(kind)
    return possible
