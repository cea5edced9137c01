"""What a car that is sound, and as described, would answer."""

import numpy as np

from fanwright.arrays import Floats
from fanwright.case.entry import Entry
from fanwright.diagnosis.tables.circuit import Circuit
from fanwright.observations.dials import Dial
from fanwright.observations.observation import Observation
from fanwright.observations.scales import Answer

_HARDLY_ANY = 0.03
_USUAL_READING, _USUAL_WORD = 0.15, 0.3  # of the likeliest answer's fit


def good_answers(circuit: Circuit, step: Entry, thermometer: str) -> list[list[Answer]]:
    """List them for each observation that can be made there. Those of a reading are the rungs of its ladder, rising."""
    system, good = circuit.description, []
    for observation, predicted in _shown(circuit, step, thermometer).items():
        scale = observation.scale_in(system)
        answers, least = (scale.ladder, _USUAL_READING) if isinstance(scale, Dial) else (scale.answers, _USUAL_WORD)
        fits = {answer: np.mean(observation.fit(system, predicted, answer)) for answer in answers}
        good.append([answer for answer, fit in fits.items() if fit > least * max(fits.values())])
    return good


def bad_results(circuit: Circuit, entry: Entry, thermometer: str) -> list[Observation]:
    """List the observations of an entry whose answers hardly any sound car would give."""
    shown, bad = _shown(circuit, entry.step, thermometer), []
    for seen, (own, answer) in zip(entry.observations, circuit.translated(entry).results, strict=True):
        if own in shown and np.mean(own.fit(circuit.description, shown[own], answer)) < _HARDLY_ANY:
            bad.append(seen)
    return bad


def _shown(circuit: Circuit, step: Entry, thermometer: str) -> dict[Observation, Floats]:
    table, own = circuit.table, circuit.adapted(step)
    readings = zip(own.observations, table.readings(table.at_first, own, thermometer), strict=True)
    return {observation: values[by_car[table.cars.specs.sound]] for observation, (values, by_car) in readings}
