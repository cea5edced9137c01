"""Asking a question at the terminal until the answer makes sense."""

import re
import sys
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from fanwright.cli.paste import read_paste
from fanwright.errors import FanwrightError, one_of
from fanwright.everyday_words import meant
from fanwright.render.blocks import Items, Paragraph
from fanwright.render.terminal import show
from fanwright.text import capitalized, one_line

T = TypeVar("T")
HELP = (
    "Instead of an answer you can type: skip (I can't do that one), undo, why, suspects, schematic, "
    "own (a reading of your own), tools, quit."
)
TELL_ME = ("why", "suspects", "schematic")  # these only show something
DONT_KNOW = {"skip": "I don't know"}
_CANNOT = r"(i )?can.?(no)?t"
# "Can't get the fan on" and "can't turn it" are answers, so only these say that a step is out of reach.
_OUT_OF_REACH = rf"{_CANNOT} (find|reach|see|check|test|do|get (to|at))\b.*"
_ASIDES = {
    "skip": rf"skip|{_CANNOT}( (do|tell|say|remember)( it| that| this)?( one)?)?"
    r"|(i.?m )?not sure|(i )?(do ?n.?t|do not) know|dunno|idk|no idea|\?",
    "undo": r"undo|back",
    "why": r"why\??",
    "suspects": r"suspects?",
    "schematic": r"schematic|circuit",
    "now": r"((it.?s|it is) )?(overheating )?(right )?now",
    "own": r"own",
    "tools": r"tools",
    "quit": r"q|quit|exit",
}


class Aside(Exception):
    """The person typed one of the words that is not an answer."""


def choose(
    prompt: str,
    options: Mapping[str, str],
    typed: str = "",
    read: Callable[[str], Any] | None = None,
    if_empty: str = HELP,
    is_a_post: bool = False,
) -> Any:
    """Take an option by its number, its word or an everyday one for it, or whatever else `read` accepts."""
    keys = list(options)
    show([Paragraph(capitalized(prompt) + (f" ({'or type ' * bool(keys)}{typed})" if typed else ""))])
    if keys:
        show([Items(list(options.values()), numbered=True)])

    def chosen(text: str) -> Any:
        by_words = {words.lower(): key for key, words in options.items()}
        text = keys[int(text) - 1] if text in map(str, range(1, len(keys) + 1)) else by_words.get(text.lower(), text)
        if not text:
            raise FanwrightError(if_empty)
        if text in DONT_KNOW:
            raise Aside(text)
        text = text if text in options or is_a_post else meant(text, options, typed) or text
        try:
            return read(text) if read else one_of("answer", text, keys)
        except FanwrightError:
            if typed or not keys or text in options:
                raise
            # Not the nearest spelling, which may mean the opposite.
            raise FanwrightError(f"That is none of these. Type a number from 1 to {len(keys)}.") from None

    return ask("", chosen, read_paste if is_a_post else None)


def ask(prompt: str, read: Callable[[str], T], typing: Callable[[str], str] | None = None) -> T:
    if prompt:
        show([Paragraph(prompt)])
    while True:
        text = (typing or input)("> ").strip()
        if not sys.stdin.isatty():  # nothing has echoed it
            print(one_line(text))
        for aside, pattern in _ASIDES.items():
            if re.fullmatch(pattern, text, re.I):
                raise Aside(aside)
        try:
            return read(text)
        except FanwrightError as error:
            if re.fullmatch(_OUT_OF_REACH, text, re.I):
                raise Aside("skip") from None
            show([Paragraph(str(error), "error")])
