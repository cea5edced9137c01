from fanwright.cli.options import Json
from fanwright.cli.output import report


def catalog(as_json: Json = False) -> None:
    """List the systems in the catalog."""
    from fanwright.render.sheet import catalog_blocks, summary_json
    from fanwright.system.loader import catalog as names
    from fanwright.system.loader import load

    systems = [load(name) for name in names()]
    report(as_json, lambda: {"systems": [summary_json(s) for s in systems]}, lambda: catalog_blocks(systems))
