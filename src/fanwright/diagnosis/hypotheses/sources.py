"""Which sources a case is weighed against."""

from fanwright.case.file import Case
from fanwright.diagnosis.hypotheses.fault_pairs import fault_pairs
from fanwright.diagnosis.hypotheses.single_faults import single_faults
from fanwright.diagnosis.hypotheses.source import MISFIT, Source


def sources_for(case: Case) -> tuple[Source, ...]:
    """Pairs of faults cost far more, so they join only when no single fault fits every report."""
    singles = single_faults(case.system, case.thermometer)
    fits_all = (singles.fits(case.since_repair) >= MISFIT).all(axis=0)
    if fits_all.any():
        return (singles,)
    pairs = fault_pairs(case.system, case.thermometer)
    return (singles, pairs) if len(pairs.samples) else (singles,)
