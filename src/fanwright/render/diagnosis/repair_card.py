"""A repair card: what to do and at what odds, what to buy, how it is done, and how to see that it has worked."""

from collections.abc import Iterator
from dataclasses import dataclass

from fanwright.case.entry import Entry
from fanwright.diagnosis.decision import Do
from fanwright.diagnosis.explain.causes import what_killed_it
from fanwright.diagnosis.fixes import Fix
from fanwright.diagnosis.result import Diagnosis
from fanwright.diagnosis.safety.driving import when_to_stop
from fanwright.diagnosis.safety.steps import UNDER_THE_HOOD, Hazard, hottest_warm_up
from fanwright.diagnosis.tables.costs import WARM_UP
from fanwright.observations.place_names import holder_word, unit_words, usual_places
from fanwright.observations.senses import looks
from fanwright.parts.kind import CauseKind
from fanwright.render.blocks import Block, Heading, Items, Paragraph, sentence
from fanwright.render.diagnosis.outcomes import percent
from fanwright.render.diagnosis.step import Instruction, illustrated
from fanwright.render.diagnosis.warm_up import warm_up
from fanwright.system.repairs import Job
from fanwright.text import capitalized, listed
from fanwright.vehicle.setup import Setup

_BRING = "Take the old part and the car's VIN with you."
_BY_A_WORKSHOP = "This is a workshop's job. Show them the report, so that you need not pay for the fault to be found."
_COMES_AND_GOES = "The trouble comes and goes, so say that it has gone only once it has had time to show."
_DIFFICULTY = {"easy": "Easy", "moderate": "Takes some care", "hard": "Hard", "workshop": "For a workshop"}


@dataclass(frozen=True)
class Card:
    job: str
    is_a_try: bool
    odds: str  # for what is not proven
    figures: str
    to_buy: list[str]
    places: list[Instruction]
    steps: list[Instruction]
    causes: list[str]  # what may have killed it
    check: list[Instruction]  # for what is not proven. A proven fault's checks are steps of the dialogue


def cards(diagnosis: Diagnosis) -> list[Card]:
    """The action's, and then one for each further fault that is proven."""
    if not (fix := diagnosis.action.fix):
        return []
    further = (each for group in diagnosis.also_named for each in diagnosis.fixes.of([group])[:1])
    return [_card(diagnosis, each) for each in (fix, *(further if diagnosis.is_proven else ()))]


def hazards_of_the_work(diagnosis: Diagnosis) -> list[Hazard]:
    fix = diagnosis.action.fix
    return UNDER_THE_HOOD if fix and not fix.job.needs_a_workshop else []


def card_blocks(card: Card) -> list[Block]:
    title = f"Try this first: {card.job[0].lower()}{card.job[1:]}" if card.is_a_try else card.job
    blocks: list[Block] = [Heading(title), *map(Paragraph, filter(None, (card.odds, card.figures, *card.to_buy)))]
    blocks += [Paragraph(place.words, "quiet") for place in card.places]
    blocks += [Items([step.words for step in card.steps], numbered=True)] if card.steps else []
    blocks += [Paragraph(cause, "warning") for cause in card.causes]
    check = Items([each.words for each in card.check], numbered=True, first=len(card.steps) + 1)
    return [*blocks, check] if card.check else blocks


def job_title(diagnosis: Diagnosis, fix: Fix) -> str:
    if fix.damage and fix.job.name == "wire":
        return fix.job.title.format(part=fix.damage.subject(diagnosis.case.system_with(fix.groups[0])))
    return fix.job.title.format(part=listed(diagnosis.case.group_words(group, fix.job.name) for group in fix.groups))


def price_words(low: int, high: int) -> str:
    return f"${low} to ${high}" if low else f"up to ${high}" if high else "nothing"


def figures(job: Job) -> str:
    cost = f"{'the bill is' if job.needs_a_workshop else 'parts cost'} {price_words(*job.price_usd)}"
    return f"{_DIFFICULTY[job.difficulty]}. By our estimate {cost}, and it takes about {job.minutes} min."


def _card(diagnosis: Diagnosis, fix: Fix) -> Card:
    job, part = fix.job, _part_to_find(diagnosis, fix)
    pictured = CauseKind.MOTOR if job.cause in (CauseKind.MOTOR, CauseKind.BLADE) else part
    return Card(
        job=job_title(diagnosis, fix),
        is_a_try=diagnosis.action.do is Do.TRY,
        odds="" if diagnosis.is_proven else _odds(diagnosis, fix),
        figures=figures(job),
        to_buy=[_BY_A_WORKSHOP] if job.needs_a_workshop else list(_to_buy(job)),
        places=[Instruction(place, pictured) for place in _places(diagnosis, fix, part)],
        steps=[Instruction(step, pictured) for step in job.steps],
        causes=[sentence(cause) for cause in what_killed_it(diagnosis, fix)],
        check=[] if diagnosis.is_proven else list(_check(diagnosis, fix)),
    )


def _odds(diagnosis: Diagnosis, fix: Fix) -> str:
    chance = percent(min(fix.chance, 0.99))
    if fix.damage:
        return f"You found it so, and it must be put right anyway. The chance that it is the cause is {chance}."
    return f"This is a try, and not a proven fault. The chance that it cures the trouble is {chance}."


def _to_buy(job: Job) -> Iterator[str]:
    if job.first:
        yield job.first
    if job.ask_for:
        yield f"Ask for {job.ask_for}." + (f" {_BRING}" if job.price_usd[0] > 5 and not job.borrowed else "")


def _part_to_find(diagnosis: Diagnosis, fix: Fix) -> str:
    """Of a wire, the part at the end where it is likeliest to have failed; or else the kind of part."""
    system, name = diagnosis.case.system_with(fix.groups[0]), fix.groups[0].rpartition(":")[2]
    if fix.damage and fix.damage.at:
        return fix.damage.at[0]
    return system.part_at[fix.fault.point].unit if fix.fault.point in system.part_at else name


def _places(diagnosis: Diagnosis, fix: Fix, part: str) -> Iterator[str]:
    system, job = diagnosis.case.system_with(fix.groups[0]), fix.job
    if job.needs_a_workshop or fix.damage:
        return
    is_a_unit = part in system.units
    if is_a_unit and job.name == "wire":
        where = "" if part in system.part_at else f"the {holder_word(system, part)} of "
        yield f"Start at {where}{unit_words(system, part)}, where it is likeliest to be."
    elif is_a_unit and system.location(part):
        yield f"{capitalized(unit_words(system, part))} is the one."
    if job.where:
        yield job.where
    elif is_a_unit:
        yield from usual_places(system, [each for each in (part, *fix.groups[1:]) if each in system.units]).values()


def _check(diagnosis: Diagnosis, fix: Fix) -> Iterator[Instruction]:
    case, fixes = diagnosis.case, diagnosis.fixes
    if look := fixes.quick_check:
        *setting_up, watching = illustrated(case, look.step)
        before = look.observations[0].scale.words(look.answers[0])
        first, *others = [*setting_up, watching._replace(words=f"{watching.words} Before, it was {before}.")]
        yield from (first._replace(words=f"Now see whether it has helped. {first.words}"), *others)
    elif fixes.check_minutes < WARM_UP:
        yield Instruction(
            "Now see whether it has helped: do what showed the trouble, with your hands clear of the fans."
        )
    else:
        yield Instruction(
            f"Now see whether it has helped. Check the coolant's level first. {Hazard.HEAT.value}", "coolant"
        )
        yield from map(Instruction, _by_warming_up(diagnosis, fix))
    if diagnosis.is_unsteady:
        yield Instruction(_COMES_AND_GOES)


def _by_warming_up(diagnosis: Diagnosis, fix: Fix) -> Iterator[str]:
    """If the try was wrong there may be no fan, so this stops where a test's warm-up would."""
    case = diagnosis.case
    if fix.groups[0].startswith("cooling:"):
        yield f"Run it as when the trouble showed, and {when_to_stop(case)}."
        return
    celsius = hottest_warm_up(case, diagnosis.belief)
    yield from warm_up(case, Entry(Setup(coolant=celsius), looks(case.system)), celsius)
    yield "Watch whether the fans now do as they should. Once they have, go no further."
