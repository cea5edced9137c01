"""The command line: one module per command, which parses, calls and shows.

A command imports what it needs inside its function, so that none pays for another's start-up.
"""

import sys
from collections.abc import Sequence

import typer

from fanwright.cli import (
    audit,
    catalog,
    chart,
    check,
    diagnose,
    export,
    new,
    replay,
    run,
    schema,
    serve,
    show,
    simulate,
    state,
)
from fanwright.cli.options import Command, with_units
from fanwright.errors import FanwrightError

app = typer.Typer(
    help="Engine cooling fan systems that you can run, probe and diagnose.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
_COMMANDS: dict[str, Command] = {
    "list": catalog.list_systems,
    "show": show.show,
    "state": state.state,
    "replay": replay.replay,
    "simulate": simulate.simulate,
    "diagnose": diagnose.diagnose,
    "chart": chart.chart,
    "new": new.new,
    "check": check.check,
    "schema": schema.schema,
    "audit": audit.audit,
    "serve": serve.serve,
    "run": run.run,
    "export": export.export,
}
for name, command in _COMMANDS.items():
    app.command(name)(with_units(command))


def main(arguments: Sequence[str] | None = None) -> None:
    try:
        app(_with_pairs_joined(sys.argv[1:] if arguments is None else arguments), prog_name="fanwright")
    except FanwrightError as error:
        print("fanwright:", "".join(c if c.isprintable() else " " for c in str(error)), file=sys.stderr)
        sys.exit(2)


def _with_pairs_joined(arguments: Sequence[str]) -> list[str]:
    """Take `--jumper A B` as `--jumper A,B`, and likewise a list of tools; and `--ac on` as `--ac`."""
    joined: list[str] = []
    for argument in arguments:
        flag, value = ["", "", *joined][-2:]
        half_a_pair = (
            flag in ("--jumper", "--swap")
            and argument[:1] != "-"
            and not set(value.replace("bench:", "")) & set(",=: ")
        )
        if half_a_pair or (flag == "--tools" and argument in ("meter", "test-light", "jumper", "scan-tool", "clamp")):
            joined[-1] += f",{argument}"
        elif value == "--ac" and argument.lower() in ("on", "true", "off", "false"):
            joined[-1] = "--ac" if argument.lower() in ("on", "true") else "--no-ac"
        else:
            joined.append(argument)
    return joined
