"""The ways in which an owner may number a generic circuit's relays and fans, not knowing which does what."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations

from fanwright.system.model import System
from fanwright.system.wire import Wire

_ODDS = {"relay": 0.35, "fan": 0.5}  # that a pair is the other way round, for all that the lid and we say. Estimates


@dataclass(frozen=True)
class Numbering:
    """It exchanges the names of some pairs of parts, so it turns the owner's names into ours, and ours into theirs."""

    exchanged: tuple[tuple[str, str], ...] = ()
    chance: float = 1.0

    def __call__(self, name: str) -> str:
        """Of a part, a point, a wire or a fault. A wire that is named after a part goes with that part."""
        return _exchanged(self.exchanged, name) if self.exchanged else name


@lru_cache(maxsize=8192)
def _exchanged(pairs: tuple[tuple[str, str], ...], name: str) -> str:
    partners = {one: other for pair in pairs for one, other in (pair, pair[::-1])}
    return re.sub(r"[A-Za-z0-9]+", lambda word: partners.get(word[0], word[0]), name)


@lru_cache(maxsize=64)
def numberings(system: System) -> tuple[Numbering, ...]:
    """Ours first."""
    mix_ups = system.family.mix_ups if system.family else ()
    found = []
    for count in range(len(mix_ups) + 1):
        for pairs in combinations(mix_ups, count):
            if len({part for pair in pairs for part in pair}) == 2 * count:
                found.append(Numbering(pairs, _odds(system, pairs)))
    total = sum(each.chance for each in found)
    return tuple(replace(each, chance=each.chance / total) for each in found)


def _odds(system: System, pairs: tuple[tuple[str, str], ...]) -> float:
    odds = 1.0
    for part, _ in pairs:
        odds *= _ODDS["fan" if part in system.fans else "relay"]
    return odds


@lru_cache(maxsize=128)
def renumbered(system: System, numbering: Numbering) -> System:
    """The same circuit in the owner's names. Each label stays with its name."""
    if not (numbering.exchanged and system.family):
        return system
    parts = {name: replace(system.parts[numbering(name)], name=name, label=p.label) for name, p in system.parts.items()}
    wires = [Wire(numbering(name), tuple(map(numbering, wire.points))) for name, wire in system.wires.items()]
    roles = {numbering(part): numbering(role) for part, role in system.family.roles.items()}
    return replace(
        system,
        fingerprint=f"{system.fingerprint} {numbering.exchanged}",
        parts=parts,
        wires={wire.name: wire for wire in wires},
        family=replace(system.family, roles=roles),
    )
