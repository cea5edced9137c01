"""A case as the page shows it: where it stands, its next test, its schematic and its report."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from fanwright.case import file
from fanwright.case.entry import Entry
from fanwright.case.file import Case
from fanwright.circuit.network import part_of
from fanwright.diagnosis.dialogue import Screen, question_of
from fanwright.diagnosis.explain.cautions import cautions
from fanwright.diagnosis.result import Diagnosis
from fanwright.diagnosis.safety.driving import drain_warning
from fanwright.render import pages
from fanwright.render.blocks import Paragraph, section, sentence
from fanwright.render.diagnosis import next_test, status
from fanwright.render.diagnosis.circuit import circuit_blocks
from fanwright.render.diagnosis.parts_counter import counter_blocks
from fanwright.render.diagnosis.report import report_blocks, suspect_blocks
from fanwright.render.diagnosis.verdict import WORTH_A_RANGE, verdict_blocks
from fanwright.render.html import fragment
from fanwright.render.pictures.of_a_step import pictures
from fanwright.render.setups import own_words, seen_table
from fanwright.system.model import System
from fanwright.text import capitalized
from fanwright.web.library import Library, file_name
from fanwright.web.requests import OfACase, Reply, watcher
from fanwright.web.views.answers import case_in
from fanwright.web.views.questions import guidance, question


def diagnosis_of(library: Library, ask: OfACase) -> Diagnosis:
    return _screen_of(case_in(library, ask), ask.fahrenheit).diagnosis


@lru_cache(maxsize=1)
def _screen_of(case: Case, fahrenheit: bool) -> Screen:
    """The schematic and the report ask again for the last one. It holds words, and so units."""
    return Screen(case, lambda share: watcher.get()(share))


def screen(library: Library, ask: OfACase) -> Reply:
    shown = _screen_of(case_in(library, ask), ask.fahrenheit)
    found, step = shown.diagnosis, shown.step
    suspects = [*suspect_blocks(found, 8), *circuit_blocks(found, in_full=not step)]
    return {
        "title": found.case.title,
        "system": file_name(found.system.reference),
        "standing": _standing(found),
        "cautions": fragment(Paragraph(sentence(caution), "warning") for caution in _while_testing(found)),
        "verdict": fragment(verdict_blocks(found, [*next_test.tidying_blocks(found), *counter_blocks(found)])),
        "verdict_comes_first": _is_news(found, ask.text),
        "suspects": fragment([*suspects, *section("What was seen", *own_words(found.case), seen_table(found.case))]),
        "test": _test(found, step, shown.is_one_test) if step else None,
        "repair": found.repair.words() if found.repair.repaired else None,
        "tools": sorted(found.case.tools),
        "can_undo": file.has_an_answer(ask.text),
        "can_unskip": bool(found.case.skipped) and not step and found.verdict != "fault",
    }


def _while_testing(found: Diagnosis) -> Iterator[str]:
    """A battery can go flat long before there is a verdict."""
    yield from cautions(found)
    if found.belief.reports and (drains := drain_warning(found.case, found.belief)):
        yield drains


def _is_news(found: Diagnosis, text: str) -> bool:
    """Whoever comes with a car that may well be sound should hear that before they are given a test."""
    may_be_sound = not found.belief.reports or found.chance_healthy >= WORTH_A_RANGE
    return found.verdict == "no-match" or (may_be_sound and not file.has_an_answer(text))


def _standing(found: Diagnosis) -> Reply:
    return {
        "kind": found.verdict,
        "verdict": status.verdict_label(found)._asdict(),
        "drive": status.DRIVING[found.driving.drive]._asdict(),
        "headway": status.headway(found)._asdict(),
    }


def _test(found: Diagnosis, step: Entry, is_one_test: bool) -> Reply:
    outcomes = next_test.outcomes_of(found, step)
    pieces = [step] if is_one_test else [replace(step, observations=(each,)) for each in step.observations]
    return {
        "step": step.words(),
        "heading": next_test.heading(found, step),
        "why": next_test.why(found, step, outcomes),
        "meanings": fragment(next_test.outcome_blocks(found.case, step, outcomes)),
        "skip": "I don't know" if step.is_a_question else "I can't do this one",
        "is_one_test": is_one_test,
        "questions": [each for place, piece in enumerate(pieces) for each in _questions(found, piece, place == 0)],
    }


def _questions(found: Diagnosis, piece: Entry, comes_first: bool) -> Iterator[Reply]:
    guide = guidance(next_test.guide_to(found, piece, comes_first), pictures(found.system, piece))
    for observation in piece.observations:
        due = question_of(found.system, observation)
        asked = question(due.prompt, due.choices, due.typed)
        yield asked | {"guide": guide, "subject": capitalized(observation.subject(found.system))}


def drawing(library: Library, ask: OfACase) -> Reply:
    """With the parts and wires to bring into view, the likeliest to matter first."""
    found = diagnosis_of(library, ask)
    step = found.next
    probed = [part_of(lead) for each in step.observations for lead in each.leads] if step else []
    touched = [*probed, *step.setup.remove] if step else []
    suspects = (group.rpartition(":")[2] for group in found.belief.ranking if group)
    return {"svg": pages.case_drawing(found), "focus": [*touched, *suspects], "caption": _how_true(found.system)}


def _how_true(system: System) -> str:
    """The drawing says so too, but in a corner that a phone may not show."""
    if system.family:
        return "A generic circuit, and not this car's own diagram."
    return "Rebuilt from a manual's prose, so check it against the car." if system.reconstructed else ""


def report(library: Library, ask: OfACase) -> Reply:
    found = diagnosis_of(library, ask)
    blocks, svg = report_blocks(found), pages.case_drawing(found)
    return {"page": pages.report_page(found.case, blocks, svg), "html": fragment(blocks), "svg": svg}
