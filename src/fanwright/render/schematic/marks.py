"""What a diagnosis and a review mark on the schematic."""

import re
from collections.abc import Iterable

from fanwright.diagnosis.result import Diagnosis
from fanwright.render.schematic.svg import Marks
from fanwright.review.check import Review
from fanwright.system.faults import Fault
from fanwright.system.model import PCM

_WORTH_SHADING = 0.03


def diagnosis_marks(diagnosis: Diagnosis) -> Marks:
    """The suspects, and where the next test's probes go."""
    belief, step = diagnosis.belief, diagnosis.next
    shades = {}
    # A part shows the likeliest of its plug, its blade and itself.
    for group, chance in reversed(belief.ranking.items()):
        if group and belief.reports and chance >= _WORTH_SHADING:
            shades[re.sub("^(plug|blade):", "", group)] = (chance, f"{min(chance * 100, 99):.0f} %")
    if step is None:
        return Marks(shades=shades)
    return Marks(step.setup, step.observations[0].leads, shades)


def review_marks(review: Review) -> Marks:
    """Each finding's number on the parts that it names, and a ring on its terminals."""
    shades: dict[str, tuple[float, str]] = {}
    for number, finding in enumerate(review.findings, 1):
        pins = [point for point in finding.points if point.startswith(f"{PCM}.")]
        for part in (*pins, *(part for part in finding.parts if not (pins and part == PCM))):
            strength, numbers = shades.get(part, (1.0 if finding.severity == "error" else 0.2, ""))
            shades[part] = strength, f"{numbers},{number}".strip(",")
    return Marks(shades=shades, rings=tuple(point for finding in review.findings for point in finding.points))


def fault_shades(faults: Iterable[Fault]) -> dict[str, tuple[float, str]]:
    """The computer is repaired whole, but it is one pin that fails."""
    return {fault.holder if fault.holder.startswith(f"{PCM}.") else fault.group: (0.5, "fault") for fault in faults}
