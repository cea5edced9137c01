"""Which sources a case is weighed against."""

from fanwright.case.file import Case
from fanwright.diagnosis.hypotheses.fault_pairs import fault_pairs
from fanwright.diagnosis.hypotheses.single_faults import single_faults
from fanwright.diagnosis.hypotheses.source import Source, fewest_misfits


def sources_for(case: Case) -> tuple[Source, ...]:
    """Pairs of faults cost far more, so they join only when no single fault fits every report."""
    singles = single_faults(case.system, case.thermometer)
    if fewest_misfits(singles.fits(case.since_repair)) == 0:
        return (singles,)
    pairs = fault_pairs(case.system, case.thermometer)
    return (singles, pairs) if len(pairs.samples) else (singles,)
