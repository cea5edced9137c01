"""Which generic circuit a car has, by all that is believed of it."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from typing import TypeVar

from fanwright.case.file import Case
from fanwright.diagnosis.belief import Belief
from fanwright.diagnosis.hypotheses.in_circuit import Circuit, InCircuit
from fanwright.system.model import System

K = TypeVar("K", bound=Hashable)
_LIKELY = 0.75


class WhichCircuit:
    """It is false for a car with a description of its own. All its chances are in order, the likeliest first."""

    def __init__(self, belief: Belief, may_fit: bool = True) -> None:
        by_source = zip(belief.pool.sources, belief.pool.by_source(belief.weight).tolist(), strict=True)
        self.chances = _summed((each.circuit, chance) for each, chance in by_source if isinstance(each, InCircuit))
        self.descriptions = _summed((circuit.generic, chance) for circuit, chance in self.chances.items())
        self._fits_one = may_fit * belief.chance(belief.pool.is_modelled)

    def __bool__(self) -> bool:
        return bool(self.chances)

    @property
    def leader(self) -> Circuit:
        return next(iter(self.chances))

    def chance_of(self, generic: System) -> float:
        """That it is the car's circuit, and not merely the nearest of ours."""
        return self.descriptions[generic] * self._fits_one

    @property
    def likely(self) -> Circuit | None:
        """The leader, once its description is likely enough to be drawn."""
        return self.leader if self and self.chance_of(self.leader.generic) >= _LIKELY else None

    def is_likely(self, test: Callable[[System], bool]) -> bool:
        """Whether the circuit, in its owner's names, is likely to pass."""
        return sum(chance for circuit, chance in self.chances.items() if not test(circuit.system)) <= 1 - _LIKELY

    def leading(self, case: Case) -> Case:
        """The case, so that everything is told in the words of the likeliest circuit that has it."""
        system, *others = dict.fromkeys((*(circuit.system for circuit in self.chances), *case.systems))
        return replace(case, system=system, others=tuple(others))


def _summed(chances: Iterable[tuple[K, float]]) -> dict[K, float]:
    totals: dict[K, float] = defaultdict(float)
    for key, chance in chances:
        totals[key] += chance
    return dict(sorted(totals.items(), key=lambda item: -item[1]))
