"""From figures and thresholds as they are written, to their values and sources."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from fanwright import units
from fanwright.errors import FanwrightError
from fanwright.loading.file_format import FigureTable, Sourced
from fanwright.system.figures import ASSUMED, COMPARISON_WORDS, QUANTITIES, Basis, Figure, Provenance, Threshold
from fanwright.text import one_line

_NO_COOLANT_GETS = 135.0
_TRAILING_WORDS = {">=": "more|over|above|higher|up", "<=": "less|under|below|lower"}


@dataclass(frozen=True)
class Reader:
    """Reads the figures within one table, which take its basis unless they name their own."""

    sources: Mapping[str, str]
    provenance: Provenance = ASSUMED

    def within(self, table: Sourced) -> "Reader":
        named = [(basis, source) for basis in Basis if (source := getattr(table, basis)) is not None]
        if not named:
            return self
        (basis, source), *others = named
        if others:
            raise FanwrightError(f"a figure has one basis, but this is both {basis} and {others[0][0]}")
        if basis is not Basis.ASSUMED and not source.strip():
            raise FanwrightError(f"'{basis}' must name its source")
        return Reader(self.sources, Provenance(basis, one_line(self.sources.get(source, source))))

    def figure(self, table: FigureTable, dimension: units.Dimension) -> Figure:
        return Figure(units.parse(table.value, dimension), one_line(table.value), self.within(table).provenance)

    def threshold(self, table: FigureTable, quantity: str) -> Threshold:
        for comparison, words in COMPARISON_WORDS.items():
            leading = re.match(rf"\s*(?:it )?(?:{'|'.join(words)})(?!=)\s*(.*)", table.value, re.I | re.S)
            if match := leading or _trailing(comparison, table.value):
                low, high = _ends(match[1], quantity)
                if quantity == "coolant" and high >= _NO_COOLANT_GETS:
                    raise FanwrightError(f"'{table.value}' is far past boiling; did you mean °F?")
                provenance = self.within(table).provenance
                middle, tolerance = (low + high) / 2, (high - low) / 2
                return Threshold(quantity, comparison, middle, one_line(table.value), provenance, tolerance)
        raise FanwrightError(f"'{table.value}' must start with above, reaches, below or drops to")


def _trailing(comparison: str, written: str) -> re.Match[str] | None:
    """Such as "94 °C or less"."""
    if comparison not in _TRAILING_WORDS:
        return None
    return re.fullmatch(rf"([-+\d].*) (?:or|and) (?:{_TRAILING_WORDS[comparison]})", one_line(written), re.I)


def _ends(written: str, quantity: str) -> tuple[float, float]:
    if ends := units.parse_range(written, QUANTITIES[quantity]):
        return ends
    value = units.parse(written, QUANTITIES[quantity])
    return value, value
