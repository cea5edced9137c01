from pathlib import Path
from typing import Annotated

from typer import Option

from fanwright.cli.options import Json, StopAt, SystemName, Tools
from fanwright.cli.output import progress_bar, report, save
from fanwright.cli.output_files import check_replaceable


def chart(
    name: SystemName,
    tools: Tools = None,
    stop_at: StopAt = None,
    out: Annotated[Path | None, Option(metavar="FILE.html", help="Write it as a page to print.")] = None,
    as_json: Json = False,
) -> None:
    """Work out a whole diagnostic tree, for the tools that you have."""
    from fanwright.case.file import new_case
    from fanwright.diagnosis.chart import grow
    from fanwright.diagnosis.result import Diagnosis
    from fanwright.loading.loader import load
    from fanwright.render import pages
    from fanwright.render.diagnosis.tree import tree_blocks, tree_json

    check_replaceable(out, name)
    case = new_case(load(name), tools, stop_at)
    with progress_bar("Preparing this system, the first time only") as progress:
        root = grow(Diagnosis(case, progress).planner)
    if out:
        save(out, pages.tree_page(case, root))
    if as_json or not out:
        report(as_json, lambda: tree_json(case.system, root), lambda: tree_blocks(case, root))
