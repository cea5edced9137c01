"""Which sources a case is weighed against."""

from collections.abc import Sequence

from fanwright.case.entry import Entry
from fanwright.diagnosis.hypotheses.coming_and_going import coming_and_going
from fanwright.diagnosis.hypotheses.fault_pairs import fault_pairs
from fanwright.diagnosis.hypotheses.not_as_described import not_as_described
from fanwright.diagnosis.hypotheses.single_faults import single_faults
from fanwright.diagnosis.hypotheses.source import Source, fewest_misfits
from fanwright.system.model import System


def sources_for(system: System, thermometer: str, entries: Sequence[Entry]) -> tuple[Source, ...]:
    """Pairs of faults cost far more, so they join only when no single fault fits every report."""
    singles = single_faults(system, thermometer)
    sources: list[Source] = [singles, coming_and_going(singles), not_as_described(singles)]
    if fewest_misfits(singles.fits(entries)) > 0:
        sources.append(fault_pairs(system, thermometer))
    return tuple(source for source in sources if len(source.samples))
