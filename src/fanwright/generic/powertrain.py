"""Whether a car's name says that it is electric, or a hybrid."""

import tomllib
from functools import cache
from importlib.resources import files

from fanwright.system.makes import plain_words


@cache
def _names() -> dict[str, list[str]]:
    listed = files("fanwright") / "catalog" / "names" / "powertrains.toml"
    return tomllib.loads(listed.read_text(encoding="utf-8"))


def powertrain_of(name: str) -> str | None:
    words = f" {' '.join(plain_words(name))} "
    if " fan" in words:
        words = words.replace(" electric ", " ")
    return next((sort for sort in ("hybrid", "electric") if any(f" {each} " in words for each in _names()[sort])), None)
