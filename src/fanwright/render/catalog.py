"""The catalog's list."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from fanwright.loading.loader import generic
from fanwright.render.blocks import Block, Items, Paragraph, Table
from fanwright.system.model import System


def catalog_blocks(systems: Sequence[System], query: str) -> list[Block]:
    if not systems and (circuits := [name for name in generic() if "-".join(query.lower().split()) in name]):
        return [
            Paragraph("No car is called that, but these generic circuits are. Any command takes them."),
            Items(circuits),
        ]
    if not systems:
        return [
            Paragraph(f"No system in the catalog covers '{query}'. `fanwright list` alone shows them all."),
            Paragraph("`fanwright diagnose` needs none: it works out any car's circuit as it goes."),
        ]
    rows = [(s.reference, "\n".join(map(str, s.covers)), ", ".join(_stages(s))) for s in systems]
    return [Table(("System", "Vehicles", "Stages"), rows)]


def summary_json(system: System) -> dict[str, Any]:
    return {
        "name": system.reference,
        "vehicle": system.name,
        "covers": [asdict(vehicle) for vehicle in system.covers],
        "fans": list(system.fans),
        "stages": _stages(system),
    }


def _stages(system: System) -> list[str]:
    return [stage.name for stage in system.rules.all_stages]
