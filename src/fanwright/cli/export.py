from pathlib import Path
from typing import Annotated, Any

from typer import Option

from fanwright.cli.options import Faults, SystemName, with_setup
from fanwright.cli.output import save
from fanwright.errors import one_of

FORMATS = ("spice",)


@with_setup
def export(
    name: SystemName,
    words: dict[str, Any],
    to: Annotated[str, Option(metavar="|".join(FORMATS), help="What to write.")],
    out: Annotated[Path | None, Option(metavar="FILE", help="Default: standard output.")] = None,
    faults: Faults = None,
) -> None:
    """Write a system as one self-contained file."""
    from fanwright.case.setup import read_setup
    from fanwright.export.spice import netlist
    from fanwright.system.faults import faults_named
    from fanwright.system.loader import load
    from fanwright.vehicle.state import settle

    one_of("format", to, FORMATS)
    system = load(name)
    settled = settle(system, read_setup(system, words), faults_named(system, faults or ()))
    content = netlist(system, settled.circuit, f"{system.name}, stage {settled.tick.outputs.stage}")
    if out:
        save(out, content, name)
    else:
        print(content, end="")
