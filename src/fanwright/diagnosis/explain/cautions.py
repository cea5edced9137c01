"""What to know before buying or repairing anything."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from fanwright.diagnosis.result import Diagnosis
from fanwright.diagnosis.safety.driving import only_seen_still
from fanwright.diagnosis.safety.unweighed import open_questions, unweighed_codes
from fanwright.diagnosis.weighing import explains_the_heat, unexplained_overheat
from fanwright.observations.standard_codes import CODES
from fanwright.parts.kind import CauseKind
from fanwright.system.faults import STORED_CODE
from fanwright.system.model import PCM
from fanwright.system.wording import the
from fanwright.text import listed

_LEADING, _POSSIBLE = 0.05, 0.01  # a suspect's chance
_SEEMS_TO_DIFFER = 0.5

_NO_PLACE = "it is for something that this system does not have. Is it the right system?"
_UNKNOWN_CODE = "we do not know what it means on this car. Look it up for your make, as it may tell of an overheat."


def cautions(diagnosis: Diagnosis) -> Iterator[str]:
    yield from dict.fromkeys(_doubts(diagnosis))
    if not diagnosis.is_out_of_scope:
        yield from _of_the_suspects(diagnosis)


def _of_the_suspects(diagnosis: Diagnosis) -> Iterator[str]:
    system, named = diagnosis.system, diagnosis.named
    leading = _groups_suspected(diagnosis, _LEADING)
    yield from differences(diagnosis)
    yield from _never_seen_to_run(diagnosis)
    yield from _heat_left_unexplained(diagnosis)
    if system.reconstructed and not diagnosis.damaged_plugs and any(group.startswith("wire:") for group in named):
        yield "Follow the wire by eye before you cut it. Its test assumes that it runs where our description says."
    if PCM in named or _reaches_the_computer(diagnosis):
        yield f"Have a workshop confirm this before you buy: {the(system.label(PCM))} is dear, and seldom fails."
    if system.computer.replacement and PCM in leading:
        yield system.computer.replacement
    if STORED_CODE in _groups_suspected(diagnosis, _POSSIBLE):
        yield "A stored code can run the fans. Note the codes and clear them before you blame a part for that."
    for group in sorted(
        group for group, chance in diagnosis.case.new_parts.items() if chance == 1 and group in leading
    ):
        yield f"{diagnosis.case.group_words(group)} has been worked on, but a new part is not proven good."


def _reaches_the_computer(diagnosis: Diagnosis) -> bool:
    faults = (fault for suspect in diagnosis.suspects for fault in suspect.faults if fault.group in diagnosis.named)
    return any(fault.cause == CauseKind.COMPUTER for fault in faults)


def _never_seen_to_run(diagnosis: Diagnosis) -> Iterator[str]:
    """One dead fan can explain why the other stands, in series, and yet both may be dead."""
    system, named = diagnosis.system, {*diagnosis.named, *diagnosis.also_named}
    others = [fan for fan in system.fans if fan not in named] if named & set(system.fans) else []
    for fan in (fan for fan in others if only_seen_still(diagnosis.belief, fan)):
        yield f"{the(system.label(fan))} has not been seen to run, so it is not cleared. The checks will test it."


def _heat_left_unexplained(diagnosis: Diagnosis) -> Iterator[str]:
    named = tuple(diagnosis.named)
    if named and unexplained_overheat(diagnosis.case) and not explains_the_heat(diagnosis.belief, named):
        yield "This alone may not explain the overheating. Have the coolant, thermostat and radiator checked too."


def _groups_suspected(diagnosis: Diagnosis, least: float) -> set[str]:
    return {group for group, chance in diagnosis.belief.presence.items() if chance >= least}


def _doubts(diagnosis: Diagnosis) -> Iterator[str]:
    """About the case itself."""
    for code in unweighed_codes(diagnosis.case):
        yield f"{code} was not weighed: {_NO_PLACE if code in CODES else _UNKNOWN_CODE}"
    for question in open_questions(diagnosis.case):
        if question.step != diagnosis.next:
            yield f"Nothing is cleared until you add this as a reading: {question.observation.title.lower()}."
    for report in {report.observation: report for report in diagnosis.belief.reports}.values():
        if caution := report.observation.caution(diagnosis.case.system_for(report.entry), report.answer):
            yield caution


def differences(diagnosis: Diagnosis) -> Iterator[str]:
    belief, chances = diagnosis.belief, Counter[str]()
    for (circuit, likelihood, _), kept, span in zip(belief.cohorts, belief.kept, belief.spans, strict=True):
        specs = circuit.table.cars.specs
        by_build = np.bincount(specs.build[likelihood.samples.car[kept]], belief.weight[span])
        for build, chance in zip(specs.builds, by_build, strict=False):
            chances.update({specs.departures[place].words: chance for place in build.departures})
    ways = [words for words, chance in chances.items() if chance >= _SEEMS_TO_DIFFER]
    if not diagnosis.system.family and (pairs := diagnosis.circuits.leader.numbering.exchanged):
        twins = (the(diagnosis.system.label(part)) for part in pairs[0])
        ways.append(f"{listed(twins)} are each in the other's place")
    for how in (*ways, *([_what_does_not_fit(diagnosis)] if 1 - belief.modelled >= _SEEMS_TO_DIFFER else [])):
        yield f"This car seems to differ from {'the usual' if diagnosis.system.family else 'our description'}: {how}."


def _what_does_not_fit(diagnosis: Diagnosis) -> str:
    belief = diagnosis.belief
    worst = belief.reports[int(belief.mean_fits(belief.weight > 0).argmin())]
    system = diagnosis.case.system_for(worst.entry)
    return f"this does not fit it ({worst.observation.result_words(system, worst.answer)})"
