"""From symptoms to the slip behind them: the one change of wiring with which they all go."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from fanwright.circuit.network import part_of
from fanwright.review.finding import Finding, error, graded
from fanwright.review.rewiring import Draft, Rewiring
from fanwright.review.situations import Survey
from fanwright.review.wiring_score import wiring_score
from fanwright.system.model import System
from fanwright.text import capitalized, listed

Findings = list[Finding]
Checker = Callable[[Survey], Findings]

# What a working circuit does not do, whatever its sizes; those that tell most of their cause first.
_MISBEHAVIOUR = (
    *("dead-short", "buzzing", "backwards", "two-windings", "through-ignition", "overvoltage", "never-runs"),
    *("sneak-path", "drain", "idle-output", "idle-part", "opposite-sense", "no-cooling", "no-air", "less-air"),
    *("runs-cold", "code-"),
)
_STRAIN = ("unfused", "fuse-too-small", "fuse-starting", "overload", "voltage-loss", "stops-on-reset")
_MOST_TERMINALS, _MOST_SLIPS = 120, 3
_COMMON = 0.9  # in oddities: the head start of two wires on one part, which are the easiest to mix up
_MOST_LOOKS, _MOST_TRIES = 200, 16  # changes that get a quick look, and a whole check


class Guess(NamedTuple):
    change: Rewiring
    rewired: System
    oddities: float


class Repair(NamedTuple):
    change: Rewiring
    survey: Survey
    findings: Findings


def explained(survey: Survey, findings: Findings, check: Checker, slips: int = _MOST_SLIPS) -> Findings:
    """With each slip that can be found first, in place of the symptoms that it causes."""
    if not (slips and _of(findings, *_MISBEHAVIOUR, *_STRAIN)):
        return findings
    system = survey.system
    if not (repair := _best_repair(system, _worth_a_try(survey, findings), findings, check)):
        return findings
    cured = [finding for finding in findings if finding.identity not in _identities(repair.findings)]
    return [_slip(system, repair.change, cured), *explained(repair.survey, repair.findings, check, slips - 1)]


def loose_ends(system: System, check: Checker) -> Findings:
    """Nothing else is looked for until they are wired."""
    points = tuple(end.point for end in system.loose if end.point in system.part_at)
    problem = f"{listed(map(str, system.loose))}."
    problem = capitalized(problem) if system.loose[0].wire else problem
    if not (repair := _best_repair(system, _most_usual_first(system), [], check)):
        return [error("unwired", points, problem, "Wire each, and check again.")]
    change = repair.change
    told = change.mistake if set(change.points) <= set(points) else f"{problem} {change.mistake}"
    return [error("unwired", (*_terminals(system, change), *points), told, f"{change.fix} Then check again.")]


def _slip(system: System, change: Rewiring, cured: Findings) -> Finding:
    """It keeps the rule of its chief symptom."""
    chief = _of(cured, *_MISBEHAVIOUR, *_STRAIN)[0]
    problem = f"{change.mistake} {chief.problem}"
    is_serious = change.is_within_a_part or any(finding.severity == "error" for finding in cured)
    return graded(is_serious, chief.rule, _terminals(system, change), problem, change.fix)


def _terminals(system: System, change: Rewiring) -> tuple[str, ...]:
    """Where only a rail is misplaced, those on the wires that it is moved between."""
    touched = [point for point in (*change.points, *change.far_ends) if point in system.part_at]
    return tuple(touched or (point for piece in change.pieces for point in piece.points if point in system.part_at))


def _best_repair(system: System, guesses: Iterable[Guess], findings: Findings, check: Checker) -> Repair | None:
    best = None
    for guess in islice(guesses, _MOST_TRIES):
        survey = Survey(guess.rewired)
        repair = Repair(guess.change, survey, check(survey))
        if _is_a_cure(repair, findings, system) and (not best or _remaining(repair) < _remaining(best)):
            best = repair
            if not any(_remaining(best)):
                break
    return best


def _remaining(repair: Repair) -> tuple[int, int]:
    return len(_of(repair.findings, *_MISBEHAVIOUR)), len(_of(repair.findings, *_STRAIN))


def _is_a_cure(repair: Repair, findings: Findings, system: System) -> bool:
    """A part that is turned round may be one slip of several. Any other change must leave no misbehaviour at all."""
    before, after = (_of(each, *_MISBEHAVIOUR) for each in (findings, repair.findings))
    if after:
        return repair.change.is_within_a_part and _identities(after) < _identities(before)
    if before or system.loose:
        return True
    return _identities(_of(repair.findings, *_STRAIN)) < _identities(_of(findings, *_STRAIN))


def _guesses(system: System) -> Iterator[Guess]:
    if len(system.part_at) > _MOST_TERMINALS:
        return
    draft = Draft(system)
    for change in draft.rewirings():
        if rewired := draft.after(change):
            yield Guess(change, rewired, wiring_score(rewired))


def _most_usual_first(system: System) -> list[Guess]:
    """With a loose end there is no circuit to solve, so looks are all that we can go by."""
    return sorted(_guesses(system), key=lambda guess: (guess.oddities, len(guess.change.points)))


def _worth_a_try(survey: Survey, findings: Findings) -> Iterator[Guess]:
    """A part that is turned round is tried even if something stays wrong, since there may be another slip."""
    as_it_is, behaves = wiring_score(survey.system), not _of(findings, *_MISBEHAVIOUR)
    named = {part for finding in findings for part in finding.parts}
    guesses = [guess for guess in _guesses(survey.system) if _is_plausible(guess, as_it_is, behaves)]
    guesses.sort(key=lambda guess: _unlikeliness(guess, as_it_is, named))
    for guess in guesses[:_MOST_LOOKS]:
        is_a_gain = guess.change.is_within_a_part and guess.oddities < as_it_is
        if is_a_gain or not survey.shows_plainly_wrong(guess.rewired):
            yield guess


def _is_plausible(guess: Guess, as_it_is: float, behaves: bool) -> bool:
    """A circuit that behaves is left alone, unless a change is within one part or makes it look more usual."""
    may_look_odder = guess.change.is_within_a_part or not behaves
    return guess.oddities < as_it_is + (1 if may_look_odder else 0)


def _unlikeliness(guess: Guess, as_it_is: float, named: set[str]) -> tuple[float, int]:
    """Of those that look alike, one at the parts that the symptoms name comes first."""
    is_a_common_slip = guess.change.is_within_a_part and guess.oddities <= as_it_is
    unnamed = sum(part_of(point) not in named for point in guess.change.points)
    return guess.oddities - _COMMON * is_a_common_slip, unnamed


def _of(findings: Findings, *rules: str) -> Findings:
    return [finding for rule in rules for finding in findings if finding.rule.startswith(rule)]


def _identities(findings: Findings) -> set[tuple[str, tuple[str, ...]]]:
    return {finding.identity for finding in findings}
