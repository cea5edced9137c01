"""A design's review."""

from fanwright.render import pages
from fanwright.render.html import fragment
from fanwright.render.review import failure_blocks, finding_blocks, list_blocks, review_csv
from fanwright.render.schematic.marks import review_marks
from fanwright.render.schematic.svg import schematic
from fanwright.review.check import review
from fanwright.web.library import Library
from fanwright.web.requests import Ask, Reply


def check(library: Library, ask: Ask) -> Reply:
    found = review(library.system(ask.system, as_draft=True))
    marks = review_marks(found)
    return {
        "svg": schematic(found.system, marks=marks),
        "focus": [name.rpartition(":")[2] for name in marks.shades],
        "findings": fragment(finding_blocks(found)),
        "tables": fragment(failure_blocks(found, in_words=True)),
        "lists": fragment(list_blocks(found.system)),
        "csv": review_csv(found),
        "page": pages.review_page(found),
    }
