from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from fanwright.cli.options import Json, SystemName
from fanwright.cli.output import report, save
from fanwright.cli.output_files import check_replaceable


def check(
    name: SystemName,
    brief: Annotated[bool, Option("--brief", help="Leave out the failure table.")] = False,
    table: Annotated[Path | None, Option("--csv", metavar="FILE", help="Write the failure table and lists.")] = None,
    page: Annotated[Path | None, Option("--report", metavar="FILE.html", help="Write a printable review.")] = None,
    as_json: Json = False,
) -> None:
    """Check a design in every state that it can reach, and tabulate how it fails. Exits 1 on errors."""
    from fanwright.loading.loader import load_draft
    from fanwright.render.review import finding_blocks, review_blocks, review_csv
    from fanwright.review.check import review

    check_replaceable(table, name)
    check_replaceable(page, name)
    found = review(load_draft(name))
    if table:
        save(table, review_csv(found))
    if page:
        from fanwright.render.pages import review_page

        save(page, review_page(found))
    report(as_json, found.to_json, lambda: finding_blocks(found) if brief else review_blocks(found))
    raise Exit(int(found.has_errors))
