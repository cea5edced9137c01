"""The command line: one module per command, which parses, calls and shows.

Only the command that is asked for is loaded, and it imports what it needs inside its function.
"""

import gc
import sys
from collections.abc import Iterable, Sequence
from importlib import import_module
from io import TextIOWrapper
from typing import TYPE_CHECKING, cast

from fanwright.errors import FanwrightError

if TYPE_CHECKING:
    from typer import Typer

_COMMANDS = (
    *("list", "show", "state", "replay", "simulate"),
    *("diagnose", "chart", "audit"),
    *("new", "check", "schema", "export", "run", "release", "serve"),
)


def program() -> None:
    """The installed command. Start-up makes many objects and little garbage, so collecting is a fifth of its time."""
    gc.set_threshold(200_000)
    cast(TextIOWrapper, sys.stdout).reconfigure(encoding="utf-8")  # JSON, SVG and ° whatever the locale
    try:
        main(sys.argv[1:])
    finally:
        gc.freeze()  # or the interpreter would search them all once more on its way out


def main(arguments: Sequence[str]) -> None:
    asked_for = [name for name in _COMMANDS if name in arguments[:1]]
    try:
        _app(asked_for or _COMMANDS)(_with_pairs_joined(arguments), prog_name="fanwright")
    except FanwrightError as error:
        print("fanwright:", "".join(c if c.isprintable() else " " for c in str(error)), file=sys.stderr)
        sys.exit(2)


def _app(names: Iterable[str]) -> "Typer":
    from typer import Typer

    from fanwright.cli.options import with_units

    app = Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback(help="Engine cooling fan systems that you can run, probe and diagnose.")(lambda: None)
    for name in names:
        module = "catalog" if name == "list" else name
        app.command(name)(with_units(getattr(import_module(f"fanwright.cli.{module}"), module)))
    return app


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
