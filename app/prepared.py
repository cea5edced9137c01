"""What a first test needs of every system, worked out here once so that no phone has to."""

from pathlib import Path

from fanwright.case.entry import read_entry
from fanwright.diagnosis.hypotheses.single_faults import SingleFaults
from fanwright.diagnosis.tables.disk_cache import own_folder
from fanwright.loading.loader import catalog, generic, load


def prepare(folder: Path) -> None:
    """For the dash gauge, which is the usual thermometer."""
    own_folder.set(folder)
    for system in map(load, (*generic(), *catalog())):
        source = SingleFaults(system, "gauge")
        said: list[dict[str, str | None]] = [{"complaint": None}, {"peak": None}]
        if system.family and system.fans[1:]:
            said += [{"complaint": None, "fan": fan} for fan in system.fans]
        for words in said:
            source.predicted([read_entry(system, words, answered=False)])
