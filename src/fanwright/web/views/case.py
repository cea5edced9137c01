"""A case as the page shows it: where it stands, its next test, its schematic and its report."""

from functools import lru_cache

from fanwright.case import file
from fanwright.case.file import Case
from fanwright.circuit.network import part_of
from fanwright.diagnosis.decision import Do
from fanwright.diagnosis.dialogue import Screen
from fanwright.diagnosis.result import Diagnosis
from fanwright.render import pages
from fanwright.render.blocks import Block, section
from fanwright.render.diagnosis import next_test, status
from fanwright.render.diagnosis.ending import ending_blocks, tool_advice
from fanwright.render.diagnosis.report import grounds_blocks
from fanwright.render.diagnosis.verdict import headline, is_news, verdict_blocks, warning_blocks
from fanwright.render.diagnosis.workshop_page import report_blocks
from fanwright.render.html import fragment
from fanwright.render.setups import own_words, seen_table
from fanwright.system.model import System
from fanwright.web.library import Library, file_name
from fanwright.web.requests import OfACase, Reply, watcher
from fanwright.web.views.answers import case_in
from fanwright.web.views.panels import task


def diagnosis_of(library: Library, ask: OfACase) -> Diagnosis:
    return _screen_of(case_in(library, ask), ask.fahrenheit).diagnosis


@lru_cache(maxsize=1)
def _screen_of(case: Case, fahrenheit: bool) -> Screen:
    """The schematic and the report ask again for the last one. It holds words, and so units."""
    return Screen(case, lambda share: watcher.get()(share))


def screen(library: Library, ask: OfACase) -> Reply:
    shown = _screen_of(case_in(library, ask), ask.fahrenheit)
    found, tool = shown.diagnosis, shown.diagnosis.tool
    seen = section("What was seen", *own_words(found.case), seen_table(found.case))

    advice = tool_advice(found) if found.action.do is Do.TEST else []
    return {
        "title": found.case.title,
        "system": file_name(found.system.reference),
        "standing": _standing(found),
        "news": fragment([headline(found), *warning_blocks(found)]) if is_news(found) and not found.action.fix else "",
        "warnings": [each.text for each in warning_blocks(found) if each.tone == "warning"] + advice,
        "task": task(shown),
        "ending": fragment(_ending(found)),
        "why": fragment([*_reasons(found), *verdict_blocks(found), *grounds_blocks(found), *seen]),
        "is_a_referral": found.action.do is Do.WORKSHOP,
        "tool": tool and {"name": tool.name, "words": tool.words, "advice": tool_advice(found)[0]},
        "tools": sorted(found.case.tools),
        "can_undo": file.has_an_answer(ask.text),
        "can_unskip": bool(found.case.skipped) and not shown.step,
    }


def _ending(found: Diagnosis) -> list[Block]:
    """The news comes first: that all is well, or else where to take it."""
    verdict, action = (
        [headline(found), *warning_blocks(found)],
        [*next_test.tidying_blocks(found), *ending_blocks(found)],
    )
    return {Do.NOTHING: [*verdict, *action], Do.WORKSHOP: [*action, *verdict]}.get(found.action.do, [])


def _reasons(found: Diagnosis) -> list[Block]:
    """With the whole of a test or a card, of which the screen shows one instruction."""
    if found.action.fix:
        return [*next_test.tidying_blocks(found), *ending_blocks(found)]
    return next_test.next_blocks(found)


def _standing(found: Diagnosis) -> Reply:
    return {
        "kind": found.verdict,
        "verdict": status.verdict_label(found)._asdict(),
        "drive": status.DRIVING[found.driving.drive]._asdict(),
        "headway": status.headway(found)._asdict(),
    }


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
    return {"page": pages.case_report(found), "html": fragment(report_blocks(found))}
