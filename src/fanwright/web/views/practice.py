"""An exercise. Until the learner names a part, a reply holds nothing but what they have asked to see."""

from fanwright.case.entry import read_entry, repairs
from fanwright.diagnosis.explain.grounds import fault_sentence
from fanwright.diagnosis.owner.practice import Attempt, Exercise, minutes_spent
from fanwright.parts.roles import Protector
from fanwright.render.blocks import Block, Paragraph, section, sentence
from fanwright.render.html import fragment
from fanwright.render.schematic.marks import fault_shades
from fanwright.render.schematic.svg import Marks, schematic
from fanwright.render.setups import entry_words, seen_table
from fanwright.system.model import System
from fanwright.system.wording import place_words, the
from fanwright.text import capitalized, listed
from fanwright.web.library import Library
from fanwright.web.requests import Practise, Reply
from fanwright.web.views.answers import in_chosen_units


def practise(library: Library, ask: Practise) -> Reply:
    system = library.system(ask.system)
    exercise = Exercise(system, ask.number)
    steps = [in_chosen_units(words) for words in ask.steps]
    attempt = exercise.tried([read_entry(system, words, answered=False) for words in steps])
    complaint = f"The customer's complaint: {entry_words(system, exercise.case.seen[0])}."
    reply = {
        "steps": steps,
        "complaint": fragment([Paragraph(complaint, "warning")]),
        "log": fragment(section(f"Your tests ({minutes_spent(attempt.case):g} min)", seen_table(attempt.case))),
    }
    return reply | (_last_test(system, attempt) if ask.named is None else _score(exercise, ask.named))


def _last_test(system: System, attempt: Attempt) -> Reply:
    if not attempt.case.seen:
        return {"svg": schematic(system), "feedback": "", "focus": []}
    last = attempt.case.seen[-1]
    shown = (f"{each.subject(system)}: {each.scale_in(system).words(answer)}" for each, answer in last.results)
    told = ", ".join(shown) or f"{listed(the(system.label(fuse)) for fuse in last.renew)} is renewed"
    feedback: list[Block] = [Paragraph(_mishap(system, name), "error") for name in attempt.harmed]
    marks = Marks(last.setup, last.observations[0].leads) if last.observations else Marks()
    return {
        "svg": schematic(system, marks=marks),
        "focus": sorted(last.parts_named),
        "feedback": fragment([*feedback, Paragraph(sentence(told), "good")]),
    }


def _mishap(system: System, harmed: str) -> str:
    if harmed in system.fuses:
        return f"{capitalized(the(system.label(harmed)))} has just {system.parts_as(Protector)[harmed].opened}."
    if harmed in system.parts:
        return f"That overloads {the(system.label(harmed))}. On a real car it could burn out."
    if harmed in system.part_at:
        return f"That puts battery voltage on {place_words(system, harmed)}, which is made for 5 V."
    if harmed.startswith("jumper"):
        return "That is a short circuit, and the jumper's own fuse blows. It is given a new one."
    return "That circuit is live, and measuring its ohms could ruin the meter."


def _score(exercise: Exercise, named: str) -> Reply:
    system, fault = exercise.system, exercise.fault
    is_right, planned = repairs(system, [named]) == (fault.group,), exercise.planned()
    told = fault_sentence(system, fault)
    result = Paragraph(f"Right. {told}", "good") if is_right else Paragraph(f"Not that. {told}", "error")
    return {
        "is_right": is_right,
        "svg": schematic(system, marks=Marks(shades=fault_shades([fault]))),
        "focus": [fault.group.rpartition(":")[2]],
        "result": fragment([result]),
        "planner": fragment(section(f"The planner's tests ({minutes_spent(planned):g} min)", seen_table(planned))),
    }
