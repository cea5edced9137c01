"""A question as the page shows it, with the guide to answering it."""

from collections.abc import Iterable, Mapping

from fanwright.render.blocks import Block, Items, Paragraph
from fanwright.render.diagnosis.next_test import Guide
from fanwright.render.html import fragment
from fanwright.render.pictures.pen import Picture
from fanwright.web.requests import Reply


def question(prompt: str, choices: Mapping[str, str], typed: str = "") -> Reply:
    """The choices go as pairs, since a browser would sort a table whose keys are numbers."""
    return {"prompt": prompt, "choices": list(choices.items()), "typed": typed}


def guidance(guide: Guide, pictures: Iterable[Picture | None]) -> Reply:
    how: list[Block] = [Items(guide.to_do, numbered=True) if guide.to_do[1:] else Paragraph(guide.to_do[0])]
    if guide.good:
        how.append(Paragraph(guide.good, "quiet"))
    return {
        "warnings": [hazard.value for hazard in guide.hazards],
        "pictures": [each._asdict() for each in pictures if each],
        "places": guide.places,
        "how": fragment(how),
    }
