from fanwright.cli.options import Json, SystemName
from fanwright.cli.output import report


def show(name: SystemName, as_json: Json = False) -> None:
    """Show a system's sheet: how it works, its thresholds, and how well each is known."""
    from fanwright.loading.loader import load
    from fanwright.render.description import description_blocks, description_json

    system = load(name)
    report(as_json, lambda: description_json(system), lambda: description_blocks(system))
