from typing import Annotated

from typer import Argument

from fanwright.cli.options import Json
from fanwright.cli.output import report

_Words = Annotated[
    list[str] | None, Argument(metavar="[WORDS]...", help="A make, model or year, such as 2002 vw jetta.")
]


def catalog(words: _Words = None, as_json: Json = False) -> None:
    """List the systems in the catalog, or those that cover a vehicle."""
    from fanwright.loading.loader import catalog as names
    from fanwright.loading.loader import load
    from fanwright.render.catalog import catalog_blocks, summary_json
    from fanwright.text import one_line

    query = one_line(" ".join(words or ()))[:200]
    systems = [load(name) for name in names()]
    found = [s for s in systems if any(vehicle.fits(query, also=s.reference) for vehicle in s.covers)]
    report(as_json, lambda: {"systems": [summary_json(s) for s in found]}, lambda: catalog_blocks(found, query))
