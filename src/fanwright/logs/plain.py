"""The plain log's header, for those who write one."""

from collections.abc import Iterable

from fanwright.logs.headings import DIMENSIONS


def plain_header(inputs: Iterable[str]) -> str:
    named = (f"{name} ({DIMENSIONS[name].units[0].symbol})" if name in DIMENSIONS else name for name in inputs)
    return ",".join(["time (s)", *named, "key", "fan"])
