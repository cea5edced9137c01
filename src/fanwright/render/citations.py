"""Figures with their basis, and a number for each source."""

import re

from fanwright.system.figures import QUANTITIES, Provenance, Threshold


class Sources:
    """Numbers each source as it is first cited."""

    KEY = (
        "Documented: printed in this vehicle's manual. Reported: said of it in public. "
        "Borrowed: printed for a related vehicle. Assumed: an estimate, as is any figure that is not shown."
    )

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def cite(self, text: str, provenance: Provenance) -> str:
        number = f" {self._numbers.setdefault(provenance.source, len(self._numbers) + 1)}" if provenance.source else ""
        return f"{text} [{provenance.basis}{number}]"

    def threshold(self, threshold: Threshold) -> str:
        """As its source prints it, and in the reader's unit too where that differs."""
        dimension = QUANTITIES[threshold.quantity]
        written = threshold.written or str(threshold)
        also = (
            ""
            if re.search(rf"(?<![a-zA-Z]){re.escape(dimension.preferred.symbol.lstrip('°'))}", written)
            else f" = {dimension.show(threshold.value)}"
        )
        return self.cite(written + also, threshold.provenance)

    def listed(self) -> list[str]:
        return list(self._numbers)
