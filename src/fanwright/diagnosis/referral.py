"""What to ask a workshop for."""

from collections.abc import Iterator

from fanwright.diagnosis.findings import Findings
from fanwright.diagnosis.fixes import Fix
from fanwright.diagnosis.overheats import has_run_hot
from fanwright.diagnosis.safety.unweighed import unweighed_codes
from fanwright.diagnosis.weighing import unexplained_overheat
from fanwright.system.repairs import jobs
from fanwright.text import listed

_WORTH_ASKING_FOR, _MOST = 0.05, 3
_IN_GENERAL = "a check of the cooling system and its fan, by the maker's own procedure"


def leading_suspects(found: Findings) -> list[Fix]:
    fixes = [] if found.case.is_out_of_scope else found.fixes.all
    return [fix for fix in fixes[:_MOST] if fix.chance >= _WORTH_ASKING_FOR]


def tests_to_ask_for(found: Findings) -> list[str]:
    return list(dict.fromkeys(_tests(found))) or [_IN_GENERAL]


def _tests(found: Findings) -> Iterator[str]:
    if codes := unweighed_codes(found.case):
        yield f"what {listed(codes)} {'mean' if codes[1:] else 'means'} on this car"
    yield from (fix.job.diagnosis for fix in leading_suspects(found))
    if has_run_hot(found.case) or unexplained_overheat(found.case):
        yield jobs()["head-gasket"].diagnosis
