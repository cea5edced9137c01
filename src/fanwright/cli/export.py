from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from fanwright.cli.options import Faults, SystemName, Without, with_setup
from fanwright.cli.output import save, tell
from fanwright.cli.output_files import check_replaceable
from fanwright.errors import FanwrightError, one_of

if TYPE_CHECKING:
    from fanwright.system.model import System

FORMATS = ("spice", "svg", "c", "arduino")


@with_setup
def export(
    name: SystemName,
    words: dict[str, Any],
    to: Annotated[str, Option(metavar="|".join(FORMATS), help="What to write.")],
    out: Annotated[Path | None, Option(metavar="FILE", help="Default: standard output.")] = None,
    faults: Faults = None,
    without: Without = None,
) -> None:
    """Write a system as one self-contained file: a netlist or a schematic in a setup, or the controller's code."""
    from fanwright.loading.loader import load

    check_replaceable(out, name)
    form, system = one_of("format", to, FORMATS), load(name)
    is_code = form in ("c", "arduino")
    if (faults or any(words.values())) if is_code else without:
        raise FanwrightError("a setup and faults go with spice and svg, and --without with c and arduino")
    content = _code(system, form, without or []) if is_code else _circuit(system, form, words, faults or [])
    if out:
        save(out, content)
    else:
        print(content, end="")


def _code(system: "System", form: str, without: list[str]) -> str:
    from fanwright.export.arduino import sketch
    from fanwright.export.c_source import c_source
    from fanwright.review.check import review
    from fanwright.system.board import dropped, dropped_rules, lacking

    if form == "arduino":
        code = sketch(system, without)
        for rule in dropped_rules(system.board, system.rules):
            tell(f"Warning: the sketch drops {rule}")
    else:
        lacks = lacking(system.board, system.rules) if system.board else []
        code = c_source(system, dropped(system.rules, lacks, without, "the board"))
    for finding in (finding for finding in review(system).findings if finding.severity == "error"):
        tell(f"Warning: this design fails `check`. {finding.message}")
    return code


def _circuit(system: "System", form: str, words: dict[str, Any], faults: list[str]) -> str:
    from fanwright.export.spice import netlist
    from fanwright.render.schematic.svg import Marks, schematic
    from fanwright.system.faults import faults_named
    from fanwright.vehicle.setup import read_setup
    from fanwright.vehicle.state import settle

    setup = read_setup(system, words)
    settled = settle(system, setup, faults_named(system, faults))
    if form == "svg":  # with no setup it is drawn at rest, as a manual would
        return schematic(system, settled if faults or any(words.values()) else None, Marks(setup))
    return netlist(system, settled.circuit, f"{system.name}, stage {settled.stage}")
