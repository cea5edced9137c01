"""A car that has no description: what it is called, and what its owner has seen under the hood."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date

from fanwright.generic.powertrain import powertrain_of
from fanwright.system.family import Sighted
from fanwright.system.makes import make_named
from fanwright.system.vehicles import YEAR
from fanwright.text import one_line

MOST_LETTERS = 100
_FIRST_ELECTRIC_YEAR = 2008
_FILLERS = r"(?i)^(it.?s )?(my|an?|the) |\b(i think|i guess|maybe|probably|or so)\b"


@dataclass(frozen=True)
class Car:
    year: int | None = None
    make: str = ""
    model: str = ""
    sights: tuple[tuple[str, Sighted], ...] = ()
    described: bool = True  # or else its owner has said that it is none of the catalog's

    def __str__(self) -> str:
        return " ".join(str(word) for word in (self.year, self.make, self.model) if word)

    @property
    def seen(self) -> dict[str, Sighted]:
        return dict(self.sights)

    def with_sights(self, sights: Mapping[str, Sighted]) -> "Car":
        """A later look overrules an earlier one."""
        return replace(self, sights=tuple({**self.seen, **sights}.items()))

    @property
    def is_belt_driven(self) -> bool:
        return self.seen.get("fans") == 0

    @property
    def is_electric(self) -> bool:
        """An older car of such a name, as a Ford Lightning, has an engine."""
        is_new_enough = not self.year or self.year >= _FIRST_ELECTRIC_YEAR
        return is_new_enough and powertrain_of(f"{self.make} {self.model}") == "electric"

    @property
    def is_a_hybrid(self) -> bool:
        return powertrain_of(f"{self.make} {self.model}") == "hybrid"


def car_named(typed: str) -> Car:
    """From words such as "my '06 chevy Cobalt". With no make that we know, they are all its model."""
    text = re.sub(_FILLERS, "", one_line(typed.replace(",", " "))[:MOST_LETTERS])
    year, text = _year_in(text)
    words = re.sub(r"(?i)\b(mazda)(?=\d)", r"\1 ", text).split()
    for start in range(len(words)):
        for end in (start + 2, start + 1):
            if make := _make_in(words[start:end], is_first=start == 0):
                return Car(year, make, " ".join(words[:start] + words[end:]))
    return Car(year, "", " ".join(words))


def _make_in(words: list[str], is_first: bool) -> str | None:
    """Only a first word may be misspelt, or a model would be taken for a make that it resembles."""
    return make_named(" ".join(words), exactly=len(words) > 1 or not is_first)


def _year_in(text: str) -> tuple[int | None, str]:
    """And the rest. Of "2015 Peugeot 2008" it is the first."""
    if found := re.search(rf"\b{YEAR}\b", text):
        return int(found[0]), text.replace(found[0], "", 1)
    if found := re.search(r"^['’]?(\d\d)\b(?!-)|['’](\d\d)\b|\b(0\d)\b(?<!\.0\d)", text):
        year = 2000 + int(found[1] or found[2] or found[3])
        return year - 100 * (year > date.today().year + 1), text.replace(found[0], "", 1)
    return None, text
