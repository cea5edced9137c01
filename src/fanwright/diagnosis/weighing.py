"""Which entries a case is weighed by, and what an overheat or a repair does to that."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile

from fanwright.case.entry import Entry
from fanwright.case.file import Case
from fanwright.diagnosis import priors
from fanwright.diagnosis.belief import Belief
from fanwright.diagnosis.hypotheses.circuits import Odds, odds_before, sources_for_any_car
from fanwright.diagnosis.hypotheses.source import Defect, Progress, unwatched
from fanwright.diagnosis.hypotheses.sources import sources_for
from fanwright.diagnosis.judging.which_circuit import WhichCircuit
from fanwright.diagnosis.overheats import overheat_in
from fanwright.diagnosis.proof import bearing
from fanwright.generic.circuit_odds import likely_circuits
from fanwright.observations.complaint import NOISY
from fanwright.observations.cooling import Level
from fanwright.observations.observation import Observation
from fanwright.observations.peak import Peak, is_too_cold_for_a_peak
from fanwright.observations.scan_tool import ScanCoolant
from fanwright.observations.senses import Blown, Fans, Fuses
from fanwright.observations.visible_parts import Sight
from fanwright.parts.kind import CauseKind
from fanwright.system.faults import Fault
from fanwright.system.outside_faults import BAD_BEARING
from fanwright.vehicle.setup import Setup

_EXPLAINS, _SURELY = 0.5, 0.9
_PUT_RIGHT_WITH_ANY_REPAIR = (Blown, Fuses, Level)


def belief_in(case: Case, progress: Progress = unwatched) -> Belief:
    entries = (*_implied_peak(case), *_entries_that_count(case))
    healthy, opening = priors.HEALTHY_AFTER_A_REPAIR, 0
    if case.last_repair is None:
        healthy, opening = priors.HEALTHY, _opening(entries)
    is_heard = _is_only_a_noise if any(NOISY in entry.answers for entry in entries) else None
    if not case.system.family:
        sources = sources_for(case.system, case.thermometer, entries)
        return Belief(sources, entries, case.new_parts, healthy, opening, is_heard=is_heard)
    odds = _odds_of_circuits(case, entries)
    shares = sources_for_any_car(case.thermometer, entries, odds, progress, case.last_repair or 0)
    return Belief(tuple(shares), entries, case.new_parts, healthy, opening, list(shares.values()), is_heard)


def _is_only_a_noise(defect: Defect) -> bool:
    return isinstance(defect, Fault) and defect.mode is BAD_BEARING


def _odds_of_circuits(case: Case, entries: Sequence[Entry]) -> Odds:
    """A repair puts an end to the fault, but what the tests showed of the circuit still holds."""
    if case.last_repair is None:
        return odds_before(case, entries)
    earlier = replace(case, seen=case.seen[: case.last_repair], skipped=())
    then, now = likely_circuits(earlier.car_as_seen), likely_circuits(case.car_as_seen)
    return {
        each: chance * now.get(each.generic, 1) / then.get(each.generic, 1)
        for each, chance in _circuits_of(earlier).items()
    }


@lru_cache(maxsize=8)
def _circuits_of(case: Case) -> Odds:
    return WhichCircuit(belief_in(case)).chances


def _opening(entries: Sequence[Entry]) -> int:
    """How many tell what the person came about: those from memory, or else all that any driver could have seen."""
    if entries and entries[0].recalled:
        return len(list(takewhile(lambda entry: entry.recalled or not entry.is_done_to_the_car, entries)))
    return len(list(takewhile(_any_driver_could_see, entries)))


def _any_driver_could_see(entry: Entry) -> bool:
    is_whole = not (entry.setup.remove or entry.setup.swap or entry.setup.jumper or entry.setup.command)
    return is_whole and any(isinstance(each, Fans) or not (each.is_test or each.by_eye) for each in entry.observations)


def _entries_that_count(case: Case) -> list[Entry]:
    """What was seen before a repair may all have been the mended fault, but for tests of other parts by themselves."""
    start = case.last_repair or 0
    kept = (_of_other_parts(case, place) for place in range(start))
    entries = [*(entry for entry in kept if entry.observations), *case.seen[start:]]
    entries = [entry for entry in entries if not _is_a_cold_peak(entry)]
    return list(_without_sights(entries)) if case.system.family else entries


def _is_a_cold_peak(entry: Entry) -> bool:
    return entry.observations == (Peak(),) and is_too_cold_for_a_peak(entry.answers[0])


def _without_sights(entries: Iterable[Entry]) -> Iterator[Entry]:
    """They have gone into the odds of the circuits."""
    for entry in entries:
        rest = entry.only(lambda each: not isinstance(each, Sight)) if entry.observes(Sight) else entry
        if rest.observations or rest is entry:
            yield rest


def _of_other_parts(case: Case, place: int) -> Entry:
    entry = case.seen[place]
    repaired_since = {group for later in case.seen[place + 1 :] for group in later.repaired}

    def still_holds(observation: Observation) -> bool:
        tested = bearing(case.system_for(entry), entry.step, observation).tests
        is_at_rest = (entry.setup.key, entry.setup.coolant) == ("off", "cold") or not observation.in_a_setup
        is_lasting = not isinstance(observation, _PUT_RIGHT_WITH_ANY_REPAIR) and not entry.setup.swap
        return bool(tested) and tested.isdisjoint(repaired_since) and is_at_rest and is_lasting

    return replace(entry.only(still_holds), renew=(), repaired=(), clear_codes=False, recalled=True)


def _implied_peak(case: Case) -> Iterator[Entry]:
    """An overheat is evidence until it is explained, however it came to be told."""
    since = case.seen[case.last_repair or 0 :]
    peaks = tuple(entry.only(lambda seen: isinstance(seen, Peak)) for entry in since if entry.observes(Peak))
    if (celsius := unexplained_overheat(case)) and not overheat_in(replace(case, seen=peaks)):
        yield Entry(Setup(), (Peak(),), (celsius,), recalled=True)


@lru_cache(maxsize=128)
def unexplained_overheat(case: Case) -> float | None:
    """One that came after the last repair of something which would cause it."""
    since = overheat_in(case, case.last_repair or 0)
    if case.last_repair is None:
        return since
    before = replace(case, seen=case.seen[: case.last_repair])
    earlier = unexplained_overheat(before)
    if earlier and not explains_the_heat(belief_in(before), case.seen[case.last_repair].repaired):
        return max(earlier, since or earlier)
    return since


def explains_the_heat(belief: Belief, repaired: tuple[str, ...]) -> bool:
    """The repaired part was likely the cause; or the fans surely were, and their checks will now show if they work."""
    pool, symptoms = belief.pool, belief.pool.samples.symptoms
    was_scanned = any(isinstance(report.observation, ScanCoolant) for report in belief.reports)
    thermometers = (CauseKind.GAUGE, *[CauseKind.COOLANT_SENSOR] * was_scanned)
    heats = (symptoms.no_cooling + symptoms.weak_cooling > 0) | pool.having(lambda each: each.cause in thermometers)
    if belief.chance(heats & belief.holding(repaired)) >= _EXPLAINS:
        return True
    return belief.chance(heats & pool.having(lambda defect: defect.is_in_the_circuit)) >= _SURELY
