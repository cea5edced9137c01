"""From a builder's answers to a description, and from a description to its garage sheet."""

from fanwright.garage import questions
from fanwright.garage.description import description, title_of
from fanwright.render.html import fragment
from fanwright.web.library import Library
from fanwright.web.requests import Ask, Design, Reply
from fanwright.web.views.questions import question


def next_question(library: Library, ask: Design) -> Reply:
    """Or, once none is left, the text of the description."""
    kept = {"answers": list(questions.as_kept(ask.answers).items())}
    if due := questions.next_question(ask.answers):
        return kept | {"key": due.key, "question": question(due.prompt, due.choices, due.typed)}
    plan = questions.plan_from(ask.answers)
    return kept | {"text": description(plan), "title": title_of(plan)}


def sheet(library: Library, ask: Ask) -> Reply:
    # Imported here, so that an owner's first test does not wait for them.
    from fanwright.garage.sheet import Sheet, check_drawable
    from fanwright.render.garage.sheet import body_blocks, sheet_page, verdict_blocks

    system = library.system(ask.system)
    check_drawable(system)
    made = Sheet(system)
    body = body_blocks(made)
    return {
        "verdict": fragment(verdict_blocks(made)),
        "body": fragment(body),
        "page": sheet_page(made, body),
        "sketch": made.sketch.code,
    }
