"""Which circuits a car with no description is weighed against, and how likely each is before any test."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from fanwright.arrays import Floats
from fanwright.case.adapting import needs_more_than, renamed
from fanwright.case.entry import Entry
from fanwright.case.file import Case
from fanwright.diagnosis import priors
from fanwright.diagnosis.hypotheses.fault_pairs import fault_pairs
from fanwright.diagnosis.hypotheses.in_circuit import Circuit, InCircuit
from fanwright.diagnosis.hypotheses.source import Progress, Source, fewest_misfits
from fanwright.diagnosis.hypotheses.sources import with_one_fault
from fanwright.generic.circuit_odds import likely_circuits
from fanwright.generic.numbering import Numbering, numberings
from fanwright.system.model import System

# Shares of the likeliest circuit's chance.
_POSSIBLE = 0.006
_WORTH_NUMBERING = 0.15
_WORTH_PAIRS = 0.3
_PLANNED_FOR, _MOST_PLANNED_FOR = 0.1, 4
_SOLVES = 3200  # over the square of an entry's number: the most descriptions that are solved for the next
_FEWEST_KEPT = 2

Odds = Mapping[Circuit, float]
_in_circuit = lru_cache(maxsize=256)(InCircuit)


def sources_for_any_car(
    thermometer: str, entries: tuple[Entry, ...], before: Odds, progress: Progress, earlier: int = 0
) -> dict[InCircuit, float]:
    """Each with the share that scales its priors. Those of the likeliest circuit come first.

    So many `earlier` entries have gone into the odds `before` these.
    """
    after = _surviving(before, thermometer, entries, progress, earlier)
    of_generic = _by_generic(after)
    planned_for = [*_within(_PLANNED_FOR, of_generic)[:_MOST_PLANNED_FOR], *_within(_POSSIBLE, of_generic)[:2]]
    with_pairs = [] if _one_fault_fits(after, thermometer, entries) else _within(_WORTH_PAIRS, of_generic)[:2]
    shares = {}
    for circuit in after:
        sources = with_one_fault(circuit.generic, thermometer)
        if circuit.generic in with_pairs:
            sources = (*sources, fault_pairs(circuit.generic, thermometer))
        for source in (source for source in sources if len(source.samples)):
            shares[_in_circuit(source, circuit, circuit.generic in planned_for)] = before[circuit]
    return shares


def odds_before(case: Case, entries: Sequence[Entry]) -> Odds:
    """Before any of these is weighed."""
    return _numbered(_before_any_test(case), entries)


def _before_any_test(case: Case) -> dict[System, float]:
    """Someone who did a step has the parts for it, and someone who skipped one may well not."""
    likely = likely_circuits(case.car_as_seen) if case.car else {case.system: 1.0}
    odds = {system: chance for system, chance in likely.items() if system in case.systems}
    for system in odds:
        if any(needs_more_than(system, entry) for entry in case.seen):
            odds[system] *= priors.PART_MISTAKEN
        odds[system] *= 1 + priors.SKIPPED_AS_MISSING * sum(needs_more_than(system, step) for step in case.skipped)
    return {system: odds[system] for system in _within(_POSSIBLE, odds)}


def _numbered(odds: Mapping[System, float], entries: Sequence[Entry]) -> dict[Circuit, float]:
    """While many circuits are about as likely, a numbering that no entry has yet depended on is left out."""
    few = _within(_WORTH_NUMBERING, odds)[:_MOST_PLANNED_FOR]
    numbered = {}
    for system, chance in odds.items():
        kept = [each for each in numberings(system) if system in few or not each.exchanged or _matters(each, entries)]
        for numbering in kept:
            numbered[Circuit(system, numbering)] = chance * numbering.odds / sum(each.odds for each in kept)
    return numbered


def _matters(numbering: Numbering, entries: Sequence[Entry]) -> bool:
    for entry in entries:
        other = renamed(entry, numbering)
        if other.setup != entry.setup or set(other.results) != set(entry.results):
            return True
    return False


def _surviving(
    before: Odds, thermometer: str, entries: tuple[Entry, ...], progress: Progress, earlier: int
) -> dict[Circuit, float]:
    """Roughly their odds now, the likeliest first. One that an entry all but rules out is spared the later ones.

    A long case keeps ever fewer, so that the work has a bound however little its entries tell.
    """
    odds = dict(before)
    for count in range(1, len(entries) + 1):
        for place, circuit in enumerate(odds):
            progress((count - 1 + place / len(odds)) / len(entries))
            odds[circuit] = before[circuit] * _evidence(circuit, thermometer, entries[:count])
        most = max(_SOLVES // (earlier + count) ** 2, _FEWEST_KEPT)
        possible = _within(_POSSIBLE, _by_generic(odds))[:most]
        least = _POSSIBLE * max(odds.values()) / 4
        odds = {circuit: each for circuit, each in odds.items() if circuit.generic in possible and each >= least}
    return dict(sorted(odds.items(), key=lambda item: -item[1]))


@lru_cache(maxsize=4096)
def _evidence(circuit: Circuit, thermometer: str, entries: tuple[Entry, ...]) -> float:
    """The chance of all their reports, in a car that has this circuit."""
    total = 0.0
    for source in with_one_fault(circuit.generic, thermometer):
        total += source.samples.prior @ np.prod(
            _fits(source, circuit, entries) + priors.WRONG_REPORT, axis=0, dtype=float
        )
    return total


def _fits(source: Source, circuit: Circuit, entries: Sequence[Entry]) -> Floats:
    return _in_circuit(source, circuit, False).fits(entries)


def _one_fault_fits(circuits: Odds, thermometer: str, entries: Sequence[Entry]) -> bool:
    each = (_fits(with_one_fault(circuit.generic, thermometer)[0], circuit, entries) for circuit in circuits)
    return any(fewest_misfits(fits) == 0 for fits in each)


def _by_generic(odds: Odds) -> dict[System, float]:
    totals: dict[System, float] = defaultdict(float)
    for circuit, each in odds.items():
        totals[circuit.generic] += each
    return totals


def _within(share: float, odds: Mapping[System, float]) -> list[System]:
    """Those with at least this share of the likeliest's odds, the likeliest first."""
    least = share * max(odds.values())
    return sorted((system for system in odds if odds[system] >= least), key=lambda system: -odds[system])
