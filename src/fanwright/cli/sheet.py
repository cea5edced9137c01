from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from fanwright.cli.options import Json, SystemName
from fanwright.cli.output import report, save
from fanwright.cli.output_files import check_replaceable


def sheet(
    name: SystemName,
    out: Annotated[Path | None, Option(metavar="FILE.html", help="Write it, with its drawings, to print.")] = None,
    as_json: Json = False,
) -> None:
    """Size a design's fuses, relays and wires, and list what to buy, cut and test. Exits 1 if it has errors."""
    from fanwright.garage.sheet import Sheet, check_drawable
    from fanwright.loading.loader import load
    from fanwright.render.blocks import Block, Heading, Paragraph
    from fanwright.render.garage.sheet import body_blocks, list_blocks, sheet_page, verdict_blocks

    def blocks() -> list[Block]:
        for_the_drawing = Paragraph("For the drawing, add --out sheet.html, and open that file.", "quiet")
        return [
            Heading(made.system.name),
            *verdict_blocks(made),
            *([] if out else [*list_blocks(made), for_the_drawing]),
        ]

    check_replaceable(out, name)
    system = load(name)
    if out:
        check_drawable(system)
    made = Sheet(system)
    if out:
        save(out, sheet_page(made, body_blocks(made)))
    report(as_json, made.to_json, blocks)
    raise Exit(int(made.review.has_errors))
