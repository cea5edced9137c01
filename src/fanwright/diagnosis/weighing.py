"""From a case to a belief: which of its entries count, and which circuits they are weighed against."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product, takewhile
from math import exp

from fanwright.case.adapting import needs_more_than
from fanwright.case.entry import Entry
from fanwright.case.file import Case
from fanwright.diagnosis import priors
from fanwright.diagnosis.belief import Belief, Cohort, summed
from fanwright.diagnosis.fault_odds import FaultOdds
from fanwright.diagnosis.likelihood import Likelihood, at_first, is_usual_fit, weighed
from fanwright.diagnosis.overheats import overheat_in
from fanwright.diagnosis.proof import bearing
from fanwright.diagnosis.tables.circuit import Circuit, circuits_of
from fanwright.diagnosis.view import MOST_PLANNED_FOR
from fanwright.observations.complaint import Complaint
from fanwright.observations.cooling import Level
from fanwright.observations.observation import Observation
from fanwright.observations.peak import Peak, is_too_cold_for_a_peak
from fanwright.observations.scan_tool import ScanCoolant
from fanwright.observations.senses import Blown, Fans, Fuses
from fanwright.observations.trying import Tried
from fanwright.observations.visible_parts import Sight
from fanwright.parts.kind import CauseKind
from fanwright.progress import Progress, unwatched
from fanwright.system.model import System
from fanwright.vehicle.setup import Setup

Odds = Mapping[Circuit, float]
_POSSIBLE, _WORTH_PAIRS = 0.006, 0.3  # of the likeliest description's chance
_WORK = 3200  # after n entries, at most this / n² descriptions are kept
_EXPLAINS, _SURELY = 0.5, 0.9
_PUT_RIGHT_WITH_ANY_REPAIR = (Blown, Fuses, Level)


def belief_in(case: Case, progress: Progress = unwatched) -> Belief:
    entries = (*_implied_peak(case), *_entries_that_count(case))
    opening = _opening(entries) if case.last_repair is None else 0
    before = _odds_of_circuits(case)
    singles = _surviving(before, entries, opening, case.thermometer, progress)
    cohorts = _cohorts(before, singles)
    if all(likelihood.fewest_misfits for likelihood in singles.values()):
        cohorts += _with_two_faults(cohorts, entries, case.thermometer)
    return Belief(cohorts, entries, FaultOdds(case), _benefit_of_the_doubt(case, singles.values()))


def _benefit_of_the_doubt(case: Case, likelihoods: Iterable[Likelihood]) -> float:
    """Return what multiplies the odds of a healthy car while there is no complaint, and all that was seen is usual."""
    if case.replaced or case.last_repair is not None or any(entry.observes(Complaint) for entry in case.seen):
        return 1.0
    is_usual = any(
        each.fits and all(is_usual_fit(fit.healthy, fit.typical) for fit in each.fits) for each in likelihoods
    )
    return priors.HEALTHIER_WITH_NO_COMPLAINT if is_usual else 1.0


def _surviving(
    before: Odds, entries: Sequence[Entry], opening: int, thermometer: str, progress: Progress
) -> dict[Circuit, Likelihood]:
    """Weigh the entries in turn. A circuit that one all but rules out is spared the later ones.

    A long case keeps ever fewer, so that the work has a bound however little its entries tell.
    """
    left: dict[Circuit, Likelihood] = {}
    for count, circuit in enumerate(before):
        progress(count / len(before) / 2)
        left[circuit] = at_first(circuit.table, circuit.table.samples, thermometer)
    for count, entry in enumerate(entries):
        for place, (circuit, likelihood) in enumerate(left.items()):
            progress(0.5 + (count + place / len(left)) / len(entries) / 2)
            left[circuit] = weighed(likelihood, circuit.translated(entry), ends_the_complaint=count + 1 == opening)
        most = max(_WORK // (count + 1) ** 2, 2)
        left = {circuit: left[circuit] for circuit in _within(_POSSIBLE, _odds_now(before, left), most)}
    return left


def _odds_now(before: Odds, likelihoods: Mapping[Circuit, Likelihood]) -> Odds:
    top = max(each.log_evidence for each in likelihoods.values())
    return {circuit: before[circuit] * exp(each.log_evidence - top) for circuit, each in likelihoods.items()}


def _within(share: float, odds: Odds, most: int | None = None) -> list[Circuit]:
    """List the circuits whose description has this share of the likeliest's odds, but for its unlikely numberings."""
    totals = summed((circuit.description, each) for circuit, each in odds.items())
    least, least_numbering = share * max(totals.values()), share * max(odds.values()) / 4
    likely = [description for description, total in totals.items() if total >= least][:most]
    return [each for each in odds if each.description in likely and odds[each] >= least_numbering]


def _cohorts(before: Odds, likelihoods: Mapping[Circuit, Likelihood]) -> list[Cohort]:
    """Numberings that no entry has told apart share one likelihood. Only the likeliest circuits keep them apart."""
    kept_apart = _within(0, _odds_now(before, likelihoods), most=MOST_PLANNED_FOR)
    cohorts: dict[Circuit | Likelihood, Cohort] = {}
    for circuit, likelihood in likelihoods.items():
        key = circuit if circuit in kept_apart else likelihood
        so_far = cohorts.get(key, Cohort(circuit, likelihood, 0.0))
        cohorts[key] = so_far._replace(odds=so_far.odds + before[circuit])
    return list(cohorts.values())


def _with_two_faults(singles: Sequence[Cohort], entries: Sequence[Entry], thermometer: str) -> Iterator[Cohort]:
    """Yield the likeliest circuits again, with two faults each. These join in only when no one fault fits."""
    before = {each.circuit: each.odds for each in singles}
    now = _odds_now(before, {each.circuit: each.likelihood for each in singles})
    for circuit in _within(_WORTH_PAIRS, now, most=2):
        likelihood = at_first(circuit.table, circuit.table.pairs, thermometer)
        for entry in entries:
            likelihood = weighed(likelihood, circuit.translated(entry))
        yield Cohort(circuit, likelihood, before[circuit])


def _odds_of_circuits(case: Case) -> Odds:
    """Return their odds before the entries that count. What the tests before a repair showed of them still holds."""
    if case.last_repair is None:
        odds = {system: by_looks * _odds_of_its_parts(case, system) for system, by_looks in case.odds_by_looks.items()}
        numbered = {each: odds[system] * each.numbering.chance for system in odds for each in circuits_of(system)}
        most = 1 if case.is_out_of_scope else None  # no suspect will be named
        return {circuit: numbered[circuit] for circuit in _within(_POSSIBLE, numbered, most)}
    earlier = _before_the_repair(case)
    chances, then, now = _belief_then(earlier).circuit_chances, earlier.odds_by_looks, case.odds_by_looks
    return {each: chance * now[each.description] / then[each.description] for each, chance in chances.items() if chance}


def _odds_of_its_parts(case: Case, system: System) -> float:
    """Someone who did a step has the parts for it, and someone who skipped one may well not."""
    done, skipped = ([each for each in steps if not each.observes(Tried)] for steps in (case.seen, case.skipped))
    odds = priors.PART_MISTAKEN if any(needs_more_than(system, entry) for entry in done) else 1.0
    return odds * (1 + priors.SKIPPED_AS_MISSING * sum(needs_more_than(system, step) for step in skipped))


def _before_the_repair(case: Case) -> Case:
    return replace(case, seen=case.seen[: case.last_repair], skipped=())


_belief_then = lru_cache(maxsize=2)(belief_in)


def _opening(entries: Sequence[Entry]) -> int:
    """Count those that tell what the owner came about: those from memory, or else all that any driver could see."""
    if entries and entries[0].recalled:
        return len(list(takewhile(lambda entry: entry.recalled or not entry.is_done_to_the_car, entries)))
    return len(list(takewhile(_any_driver_could_see, entries)))


def _any_driver_could_see(entry: Entry) -> bool:
    is_whole = not (entry.setup.remove or entry.setup.swap or entry.setup.jumper or entry.setup.command)
    return is_whole and any(isinstance(each, Fans) or not (each.is_test or each.by_eye) for each in entry.observations)


def _entries_that_count(case: Case) -> Iterator[Entry]:
    """What was seen before a repair may all have been the mended fault, but for tests of other parts by themselves."""
    start = case.last_repair or 0
    of_other_parts = (_of_other_parts(case, place) for place in range(start))
    since = (_not_since_put_right(case, place) for place in range(start, len(case.seen)))
    # These have gone into the odds already: of the faults, and of the circuits if there are several.
    in_the_odds = (Tried, Sight) if len(case.odds_by_looks) > 1 else (Tried,)
    for entry in (*(entry for entry in of_other_parts if entry.observations), *filter(None, since)):
        rest = entry.only(lambda each: not isinstance(each, in_the_odds))
        is_a_cold_peak = entry.observations == (Peak(),) and is_too_cold_for_a_peak(entry.answers[0])
        if (rest.observations or rest is entry or rest.repaired) and not is_a_cold_peak:
            yield rest


def _not_since_put_right(case: Case, place: int) -> Entry | None:
    """Return an entry without the damage that has since been mended, if anything is left of it."""
    entry, later = case.seen[place], (each for entry in case.seen[place + 1 :] for each in entry.observations)
    results = product((each for each in later if isinstance(each, Tried)), entry.results)
    mended = [seen for tried, (seen, answer) in results if tried.puts_right(case.system_for(entry), seen, answer)]
    rest = entry.only(lambda each: each not in mended)
    return rest if rest.observations or rest is entry else None


def _of_other_parts(case: Case, place: int) -> Entry:
    entry = case.seen[place]
    repaired_since = {group for later in case.seen[place + 1 :] for group in later.repaired}

    def still_holds(observation: Observation) -> bool:
        tested = bearing(case.system_for(entry), entry.step, observation).tests
        is_of_a_state = observation.in_a_setup and not observation.by_eye
        is_at_rest = (entry.setup.key, entry.setup.coolant) == ("off", "cold") or not is_of_a_state
        is_lasting = not isinstance(observation, _PUT_RIGHT_WITH_ANY_REPAIR) and not entry.setup.swap
        return bool(tested) and tested.isdisjoint(repaired_since) and is_at_rest and is_lasting

    return replace(entry.only(still_holds), renew=(), repaired=(), clear_codes=False)


def _implied_peak(case: Case) -> Iterator[Entry]:
    """An overheat is evidence until it is explained, however it came to be told."""
    since = case.seen[case.last_repair or 0 :]
    peaks = tuple(entry.only(lambda seen: isinstance(seen, Peak)) for entry in since if entry.observes(Peak))
    if (celsius := unexplained_overheat(case)) and not overheat_in(replace(case, seen=peaks)):
        yield Entry(Setup(), (Peak(),), (celsius,), recalled=True)


@lru_cache(maxsize=128)
def unexplained_overheat(case: Case) -> float | None:
    """Return how hot it got, if it overheated after the last repair of something which would cause that."""
    since = overheat_in(case, case.last_repair or 0)
    if case.last_repair is None:
        return since
    before = _before_the_repair(case)
    earlier = unexplained_overheat(before)
    repair = case.seen[case.last_repair]
    if earlier and not explains_the_heat(_belief_then(before), repair.repaired, has_cured=repair.observes(Tried)):
        return max(earlier, since or earlier)
    return since


def explains_the_heat(belief: Belief, repaired: tuple[str, ...], has_cured: bool = False) -> bool:
    """Say whether the repaired part was likely the cause; or the fans surely were, which its checks will now test."""
    symptoms = belief.symptoms
    was_scanned = any(isinstance(report.observation, ScanCoolant) for report in belief.reports)
    thermometers = (CauseKind.GAUGE, *[CauseKind.COOLANT_SENSOR] * was_scanned)
    heats = (symptoms.no_cooling + symptoms.weak_cooling > 0) | belief.having(lambda each: each.cause in thermometers)
    if belief.chance(heats & belief.holding(repaired)) >= _EXPLAINS * (
        belief.chance_in_any(repaired) if has_cured else 1
    ):
        return True
    return belief.chance(heats & belief.having(lambda fault: fault.is_in_the_circuit)) >= _SURELY
