"""What a case has shown of a car's circuit, as a description to go on from."""

from fanwright.diagnosis.explain.cautions import differences
from fanwright.diagnosis.result import Diagnosis
from fanwright.errors import FanwrightError
from fanwright.generic.first_description import first_description
from fanwright.generic.starters import HEAD

_UNSURE_NUMBERING = "The tests did not show which relay, or which fan, is which. They may have changed places here."


def description_from(diagnosis: Diagnosis) -> str:
    if diagnosis.is_out_of_scope:
        raise FanwrightError("this car has no engine cooled by an electric fan, so there is nothing to describe")
    if not diagnosis.system.family:
        raise FanwrightError(f"this case already has a description: {diagnosis.system.reference}")
    if not (circuit := diagnosis.circuits.likely):
        raise FanwrightError("this case does not yet show which circuit the car has; go on with `diagnose --resume`")
    notes = list(differences(diagnosis))
    if not diagnosis.circuits.is_likely(lambda each: each is circuit):
        notes.append(_UNSURE_NUMBERING)
    return f"{HEAD}\n{first_description(circuit.description, circuit.numbering, diagnosis.case.car_as_seen, notes)}"
