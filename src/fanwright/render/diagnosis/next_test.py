"""The next test: why, how, what is good, and what each answer would mean."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from math import ceil

from fanwright.case.entry import Entry
from fanwright.case.file import Case
from fanwright.diagnosis.decision import Do
from fanwright.diagnosis.explain.outcomes import WhatIf, what_ifs
from fanwright.diagnosis.next_step import Reason
from fanwright.diagnosis.planner import PROVES, Again
from fanwright.diagnosis.result import Diagnosis
from fanwright.diagnosis.safety.steps import UNDER_THE_HOOD, Hazard, gravest_first, hazards
from fanwright.diagnosis.safety.unweighed import open_questions
from fanwright.observations.trying import Tried
from fanwright.observations.visible_parts import Sight
from fanwright.render.blocks import Block, Heading, Items, Paragraph, Table
from fanwright.render.diagnosis.outcomes import outcome_words, percent, repair_words
from fanwright.render.diagnosis.step import Instruction, good_result, illustrated, whereabouts
from fanwright.render.setups import entry_words

ABOUT_THE_CAR = "A question about the car"
WHY_ASK = "The answer tells which circuit it has, and so which test comes next. Keep the key out."
_WHATEVER = "Enter what you find, whether or not it is listed."
_AGAIN = {
    Again.PROOF: "it should be seen once more, done our way, before you spend anything",
    Again.DOUBT: "there is a fair chance that it went wrong, or has changed since",
    Again.LAST: "no other test is left, and done our way it may tell more",
}
_MOST_ROWS = 6
_WORTH_NAMING = 0.15


@dataclass(frozen=True)
class Guide:
    """How to do a step, or one look of several."""

    hazards: list[Hazard]
    places: list[Instruction]
    to_do: list[Instruction]


def next_blocks(diagnosis: Diagnosis) -> list[Block]:
    step = diagnosis.next
    if step is None:
        return []
    return [*guide_blocks(heading(diagnosis, step), guide_to(diagnosis, step)), *reason_blocks(diagnosis)]


def guide_blocks(title: str, guide: Guide) -> list[Block]:
    blocks: list[Block] = [Heading(title), *(Paragraph(hazard.value, "warning") for hazard in guide.hazards)]
    blocks += [Paragraph(place.words, "quiet") for place in guide.places]
    to_do = [each.words for each in guide.to_do]
    return [*blocks, Items(to_do, numbered=True) if to_do[1:] else Paragraph(to_do[0])]


def reason_blocks(diagnosis: Diagnosis) -> list[Block]:
    """Why this test, what a sound car gives, and what each answer would mean."""
    if not (step := diagnosis.next):
        return []
    outcomes = outcomes_of(diagnosis, step)
    told = (why(diagnosis, step, outcomes), "" if step.is_a_question else sound_result(diagnosis, step))
    return [*map(Paragraph, filter(None, told)), *outcome_blocks(diagnosis.case, step, outcomes)]


def tidying_blocks(diagnosis: Diagnosis) -> list[Paragraph]:
    """When there is no next test to say so. One that was skipped may have been begun."""
    steps = (*_since_the_last_reminder(diagnosis.case), *diagnosis.case.skipped)
    has_pins = any(Hazard.PINS in hazards(diagnosis.system, step) for step in steps)
    if diagnosis.action.do is Do.TEST or not (has_pins or any(map(_handiwork, steps))):
        return []
    return [
        Paragraph("With the key off, take off any jumper or pin, and put back what the last test moved.", "warning")
    ]


def _since_the_last_reminder(case: Case) -> Iterator[Entry]:
    """The last test that we gave, and all that the person has done since. A repair comes with its own reminder."""
    for entry in takewhile(lambda entry: not (entry.repaired or entry.observes(Tried)), reversed(case.seen)):
        if not (entry.recalled or entry.is_a_question):
            yield entry
            if not entry.own:
                return


def guide_to(diagnosis: Diagnosis, step: Entry, comes_first: bool = True) -> Guide:
    case = diagnosis.case
    if step.is_a_question:
        how = [Instruction(each.instruction(case.system, step.setup), each) for each in step.observations]
        return Guide(UNDER_THE_HOOD if step.observes(Sight) else [], [], how)
    to_do = illustrated(case, step)
    if comes_first and any(_handiwork(entry) - _handiwork(step) for entry in _since_the_last_reminder(case)):
        to_do.insert(0, Instruction("With the key off, take off any jumper and put back what the last test moved."))
    warnings = gravest_first(case.system, step, case.car_as_seen.is_a_hybrid)
    return Guide(warnings, whereabouts(case, step), to_do)


def sound_result(diagnosis: Diagnosis, step: Entry) -> str:
    """What a sound car gives, if that is the same in all the circuits that it is likely to have."""
    good_in = partial(good_result, step=step, thermometer=diagnosis.case.thermometer)
    good = good_in(diagnosis.circuits.leader)
    return good if good and diagnosis.circuits.is_likely(lambda circuit: good_in(circuit) == good) else ""


def outcome_blocks(case: Case, step: Entry, outcomes: list[WhatIf]) -> list[Block]:
    rows = [(outcome_words(case.system, step, each.answers), _meaning(case, each)) for each in outcomes]
    return [Table(("If you find", "The likeliest is then"), rows), Paragraph(_WHATEVER, "quiet")] if rows else []


def heading(diagnosis: Diagnosis, step: Entry) -> str:
    if step.is_a_question:
        return ABOUT_THE_CAR
    return f"{_title(diagnosis, step)} (about {ceil(diagnosis.offers.minutes(step))} min)"


def outcomes_of(diagnosis: Diagnosis, step: Entry) -> list[WhatIf]:
    """A first screen has too many answers to list, and a repair's check only one that matters."""
    if step not in diagnosis.menu.place or step.observes(Sight) or _is_a_check(diagnosis, step):
        return []
    found = what_ifs(diagnosis.belief, step, diagnosis.menu.scales(step))
    likeliest = sorted(found, key=lambda outcome: -outcome.chance)[:_MOST_ROWS]
    return [outcome for outcome in found if outcome in likeliest]


def _is_a_check(diagnosis: Diagnosis, step: Entry) -> bool:
    return diagnosis.repair_check is not None and step in diagnosis.repair_check.due


def _title(diagnosis: Diagnosis, step: Entry) -> str:
    if (check := diagnosis.repair_check) and _is_a_check(diagnosis, step):
        return f"Check {check.done + 1} of {check.count}"
    if diagnosis.action.fix:
        return "Or test further"
    return "To be surer" if diagnosis.verdict == "normal" else "Next test"


def why(diagnosis: Diagnosis, step: Entry, outcomes: list[WhatIf]) -> str:
    assert diagnosis.due
    match diagnosis.due.reason:
        case Reason.UNWEIGHED:
            return f"We ask because {next(each.why for each in open_questions(diagnosis.case) if each.step == step)}."
        case Reason.CIRCUIT:
            return WHY_ASK
        case Reason.REPAIR_CHECK:
            return "A repair is proven only when the car has been seen to work."
        case Reason.HAS_AC:
            return "The A/C is the easiest way to call for the fans, if it works."
        case Reason.CLEARING:
            return "It may well be healthy, but we will not say so until it has been seen to work."
        case Reason.WIRING:
            return "Cars differ in this wiring, so we make sure of it before we name a fault."
        case Reason.FIRST_LOOK if step.tools:
            return "The computer may already know what is wrong."
        case Reason.FIRST_LOOK:
            return "A quick look here can save a longer test, or the engine."
    return _why_test(diagnosis, step, outcomes)


def _why_test(diagnosis: Diagnosis, step: Entry, outcomes: list[WhatIf]) -> str:
    belief, place = diagnosis.belief, diagnosis.menu.place[step]
    if (told := diagnosis.offers.recollection_of(step)) and (again := diagnosis.planner.why_again(step)):
        said = entry_words(diagnosis.case.system_for(told.entry), told.entry)
        return f"You have told us of this ({said}). We ask again because {_AGAIN[again]}."
    if any(entry.step == step for entry in belief.entries):
        unsteady = "A fault that comes and goes can pass a test once, so this is done again."
        return unsteady if diagnosis.is_unsteady else "This repeats a test, to rule out a slip."
    if diagnosis.planner.confirming[place] >= PROVES:
        return f"Before you spend anything on {diagnosis.case.group_words(belief.leader)}, this tests it directly."
    if diagnosis.verdict == "normal":
        return "This is the one check that would do most to settle it."
    most_moved = _most_moved(belief.ranking, outcomes)
    if most_moved is None:
        return "This helps to tell whether anything is wrong at all."
    return f"This helps to tell whether the fault is in {diagnosis.case.group_words(most_moved)}."


def _most_moved(now: dict[str | None, float], outcomes: list[WhatIf]) -> str | None:
    def moved(group: str | None) -> float:
        return sum(outcome.chance * abs(outcome.ranking[group] - now[group]) for outcome in outcomes)

    return max(now, key=moved)


def _handiwork(entry: Entry) -> set[object]:
    return {*entry.setup.remove, *entry.setup.jumper, *entry.setup.swap}


def _meaning(case: Case, outcome: WhatIf) -> str:
    first, second, *_ = outcome.ranking.items()
    named = [first, second] if second[1] >= _WORTH_NAMING else [first]
    return "\n".join(f"{repair_words(case.system_with(group), group)} ({percent(chance)})" for group, chance in named)
