"""What to ask for at a parts counter, which for most verdicts is nothing."""

from collections.abc import Iterator

from fanwright.case.entry import groups_by_kind
from fanwright.case.file import Case
from fanwright.diagnosis.result import Diagnosis
from fanwright.parts.kind import CauseKind
from fanwright.render.blocks import Block, Items, Paragraph, section
from fanwright.system.repair_groups import is_a_hidden_box
from fanwright.system.wording import group_label
from fanwright.text import capitalized, listed

_A_WORKSHOP = "no part yet. This is a workshop's job, so show them this page"
_A_NEW_PLUG = "a repair plug with leads (a pigtail) to match the old one, and sealed crimp splices"
_TO_ASK_FOR = {
    CauseKind.MOTOR: "a radiator fan motor. Many are sold only as an assembly, with the blade and shroud",
    CauseKind.RELAY: "a cooling fan relay with the same pins, and the same drawing on its case, as the old one",
    CauseKind.FUSE: "a fuse of the same shape and rating, and a spare. Never fit a larger one",
    CauseKind.RESISTOR: "a radiator fan resistor, not the cabin blower's. Some are sold only with the fan",
    CauseKind.WIRING: "no part. Mend it with wire at least as thick as the old, and sealed crimp splices",
    CauseKind.THERMOSWITCH: "a radiator fan switch with the same temperatures on it, its washer, and coolant",
    CauseKind.COOLANT_SENSOR: "the computer's coolant temperature sensor, not the gauge's sender, and coolant",
    CauseKind.PRESSURE_SWITCH: "an A/C pressure switch. Ask if it can be changed without emptying the A/C",
    CauseKind.PRESSURE_SENSOR: "an A/C pressure sensor. Ask if it can be changed without emptying the A/C",
    CauseKind.MODULE: "a radiator fan control module with the same number on it",
    CauseKind.THERMOSTAT: "a thermostat of the maker's own temperature, its gasket, and coolant",
    CauseKind.COOLANT: "the coolant that the owner's manual names. Then find where the old went",
    CauseKind.BLADE: "a radiator fan blade. Many are sold only with the motor and shroud",
}
_BRING = "Take the old part and the car's VIN with you. We know no part numbers."


def counter_blocks(diagnosis: Diagnosis) -> list[Block]:
    case = diagnosis.case
    repaired = dict.fromkeys(group for entry in case.seen for group in entry.repaired)
    done = [Paragraph(f"{capitalized(listed(map(case.group_words, repaired)))}.")] if repaired else []
    return [*section("What was repaired", *done), *section("At the parts counter", *_advice(diagnosis))]


def _advice(diagnosis: Diagnosis) -> Iterator[Block]:
    if diagnosis.verdict != "fault":
        return
    if plug := diagnosis.damaged_plug:
        wanted = [f"{capitalized(plug.subject(diagnosis.system))}: {_A_NEW_PLUG}, or a new holder."]
    elif len(diagnosis.named) > 1:
        yield Paragraph("Buy nothing until these have been told apart. Look at each closely, or ask a workshop to.")
        return
    else:
        wanted = [_for(diagnosis.case, group) for group in (*diagnosis.named, *diagnosis.also_named)]
    yield Items(wanted)
    if not all(": no part" in each for each in wanted):
        yield Paragraph(_BRING, "quiet")


def _for(case: Case, group: str) -> str:
    return f"{group_label(case.system_with(group), group)}: {_to_ask_for(case, group)}."


def _to_ask_for(case: Case, group: str) -> str:
    system = case.system_with(group)
    if group.startswith("plug:"):
        return f"no part, if it was only loose. If it is damaged, {_A_NEW_PLUG}"
    if is_a_hidden_box(system, group) or "computer itself" in case.group_words(group):
        return "no part yet. Have its wires checked against the car's own diagram first"
    kinds = (kind for kind, groups in groups_by_kind(system).items() if group in groups)
    return _TO_ASK_FOR.get(CauseKind(next(kinds, CauseKind.OTHER)), _A_WORKSHOP)
