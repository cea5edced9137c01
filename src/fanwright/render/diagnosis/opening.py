"""What is shown with the opening questions."""

from fanwright.case.file import Case, system_to_ask_about
from fanwright.diagnosis.dialogue import FANS, Opening
from fanwright.diagnosis.safety.steps import UNDER_THE_HOOD
from fanwright.generic.vehicle_list import is_often_belt_driven
from fanwright.render.blocks import Block
from fanwright.render.diagnosis.next_test import Guide
from fanwright.render.setups import understood_blocks
from fanwright.vehicle.setup import Setup


def fan_counting(case: Case) -> Guide:
    how = FANS.instruction(case.system, Setup())
    if is_often_belt_driven(case.car_as_seen):
        how += " On this model, the belt often turns the only fan."
    return Guide(UNDER_THE_HOOD, [], [how])


def understood(opening: Opening) -> list[Block]:
    return understood_blocks(system_to_ask_about(opening.case), opening.case.seen, opening.heard.not_understood)
