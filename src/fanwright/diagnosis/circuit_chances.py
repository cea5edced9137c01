"""Which circuit a car has, by all that is believed of it, and which look under the hood would tell most about that."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import lru_cache

from fanwright.case.file import Case
from fanwright.circuit.network import part_of
from fanwright.diagnosis.belief import Belief, summed
from fanwright.diagnosis.tables.circuit import Circuit
from fanwright.generic.sights import sights_of
from fanwright.system.family import BELT_FAN
from fanwright.system.model import System

_LIKELY = 0.75


class CircuitChances:
    """All its chances are in order, the likeliest first."""

    def __init__(self, belief: Belief) -> None:
        self.chances, self.descriptions = belief.circuit_chances, belief.description_chances
        self._fits_one = belief.modelled

    @property
    def leader(self) -> Circuit:
        return next(iter(self.chances))

    def chance_of(self, description: System) -> float:
        """Return the chance that it is the car's circuit, but for a sensor or a switch, and not merely the nearest."""
        alike = (chance for each, chance in self.descriptions.items() if _outline(description) == _outline(each))
        return sum(alike) * self._fits_one

    @property
    def outlines(self) -> dict[System, float]:
        """Those chances, with the likeliest of the descriptions that are alike standing for them all."""
        firsts = {_outline(each): each for each in reversed(self.descriptions)}
        return summed((each, self.chance_of(each)) for each in firsts.values())

    @property
    def likely(self) -> Circuit | None:
        """The leader, once its description is likely enough to be drawn."""
        return self.leader if self.chance_of(self.leader.description) >= _LIKELY else None

    def is_likely(self, test: Callable[[Circuit], bool]) -> bool:
        """Say whether the circuit is likely to pass. No more of them are tried than it takes to tell."""
        passed = failed = 0.0
        for circuit, chance in self.chances.items():
            passed, failed = (passed + chance, failed) if test(circuit) else (passed, failed + chance)
            if passed >= _LIKELY or failed > 1 - _LIKELY:
                break
        return failed <= 1 - _LIKELY

    def in_the_leaders_words(self, case: Case) -> Case:
        """Order the case's systems, so that everything is told in the words of the likeliest circuit that has it."""
        system, *others = dict.fromkeys((*(circuit.system for circuit in self.chances), *case.systems))
        return replace(case, system=system, others=tuple(others))


@lru_cache(maxsize=64)
def _outline(description: System) -> Hashable:
    """What can be seen of its circuit, and its wires but for those of sensors and switches."""
    sights = tuple(value for sight, value in sights_of(description).items() if sight != BELT_FAN)
    wires = (wire for wire in description.wires.values() if not description.senses_any(map(part_of, wire.points)))
    return sights, frozenset(frozenset(wire.points) for wire in wires)
