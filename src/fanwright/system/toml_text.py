"""What is done to TOML before it is parsed: what pasting adds is taken out, and a key that costs too much is found."""

import re
from typing import Any

DEEPEST = 16  # our own tables go 6 deep
# A string that is never closed runs to the end, so that no text is searched twice.
_STRING_OR_COMMENT = (
    r'"""(?:\\.|[^\\"]|"(?!""))*+"{0,5}'
    r"|'''(?:[^']|'(?!''))*+'{0,5}"
    r'|"(?:\\.|[^"\\\n])*+"?'
    r"|'[^'\n]*+'?"
    r"|#[^\n]*+"
)
_PASTED = re.compile(rf"({_STRING_OR_COMMENT})|^```\w*|[\xa0\u202f]", re.S | re.M)
_LONG_KEY = re.compile(rf"(?:\.[ \t]*+[\w-]++[ \t]*+){{{DEEPEST}}}")


def tidied(text: str) -> str:
    """Without a web page's no-break spaces, a chat's code fence or an old Mac's line ends. No line moves."""
    text = re.sub(r"\r(?!\n)", "\n", text)
    return _PASTED.sub(lambda found: found[1] or " ", text)


def line_of_long_key(text: str) -> int | None:
    """tomllib's memory grows with the square of a dotted key's length."""
    bare = re.sub(_STRING_OR_COMMENT, lambda found: "s" + "\n" * found[0].count("\n"), text, flags=re.S)
    key = _LONG_KEY.search(bare)
    return bare.count("\n", 0, key.start()) + 1 if key else None


def is_too_deep(data: dict[str, Any]) -> bool:
    level: list[Any] = [data]
    for _ in range(DEEPEST):
        inside = (node.values() if isinstance(node, dict) else node for node in level)
        level = [value for values in inside for value in values if isinstance(value, dict | list)]
    return bool(level)
