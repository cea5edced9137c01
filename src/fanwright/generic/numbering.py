"""The ways in which an owner may take a relay or a fan for its twin. All their odds are estimates."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations
from math import prod

from fanwright.system.model import System
from fanwright.system.repair_groups import relays_in_sight

Pair = tuple[str, str]

# That a pair is the other way round: in a generic circuit, for all that the lid and we say; and with a description.
_ODDS = {"relay": 0.35, "fan": 0.5}
_ODDS_IF_DESCRIBED = 0.02  # that any two relays are, and likewise any two fans
_MOST_PAIRS = 10
_WORD = re.compile(r"[A-Za-z0-9]+")
_PART = re.compile(r"(?<![\w.-])(?<!wire:)[A-Za-z][\w-]*")


@dataclass(frozen=True)
class Numbering:
    """It exchanges the names of some pairs of parts, so it turns the owner's names into ours, and ours into theirs."""

    exchanged: tuple[Pair, ...] = ()
    chance: float = 1.0
    with_their_wires: bool = True  # those that are named after them, as a generic circuit's are

    def __call__(self, name: str) -> str:
        """Of a part, a point, a wire or a fault."""
        return _exchanged(self.exchanged, self.with_their_wires, name) if self.exchanged else name


@lru_cache(maxsize=8192)
def _exchanged(pairs: tuple[Pair, ...], with_their_wires: bool, name: str) -> str:
    partners = {one: other for pair in pairs for one, other in (pair, pair[::-1])}
    return (_WORD if with_their_wires else _PART).sub(lambda word: partners.get(word[0], word[0]), name)


@lru_cache(maxsize=96)
def numberings(system: System) -> tuple[Numbering, ...]:
    """Ours first."""
    found = [Numbering(), *(_of_a_family(system, system.family.mix_ups) if system.family else _of_twins(system))]
    total = sum(each.chance for each in found)
    return tuple(replace(each, chance=each.chance / total) for each in found)


def _of_a_family(system: System, mix_ups: tuple[Pair, ...]) -> Iterator[Numbering]:
    for count in range(1, len(mix_ups) + 1):
        for pairs in combinations(mix_ups, count):
            if len({part for pair in pairs for part in pair}) == 2 * count:
                yield Numbering(pairs, prod(_ODDS["fan" if part in system.fans else "relay"] for part, _ in pairs))


def _of_twins(system: System) -> Iterator[Numbering]:
    """One pair at a time, of the parts that look alike."""
    for alike in (system.fans, relays_in_sight(system)):
        pairs = [(a, b) for a, b in combinations(alike, 2) if system.parts[a].kind.fits_socket_of(system.parts[b].kind)]
        for pair in (kept := pairs[:_MOST_PAIRS]):
            yield Numbering((pair,), _ODDS_IF_DESCRIBED / len(kept), with_their_wires=False)


@lru_cache(maxsize=512)
def renumbered(system: System, numbering: Numbering) -> System:
    """The same circuit in the owner's names. What a part is called, and where it was found, stay with its name."""
    if not numbering.exchanged:
        return system
    parts = dict(system.parts)
    for name in (name for pair in numbering.exchanged for name in pair):
        other = system.parts[numbering(name)]
        parts[name] = replace(parts[name], kind=other.kind, figures=other.figures)
    wires = [wire.renamed(numbering) for wire in system.wires.values()]
    family = system.family
    if family:
        wires = [replace(wire, name=numbering(wire.name)) for wire in wires]
        family = replace(family, roles={numbering(part): numbering(role) for part, role in family.roles.items()})
    fingerprint = f"{system.fingerprint} {numbering.exchanged}"
    return replace(
        system, fingerprint=fingerprint, parts=parts, wires={each.name: each for each in wires}, family=family
    )
