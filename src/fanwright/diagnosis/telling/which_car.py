"""The opening questions about the car itself, and the case that their answers come to."""

from dataclasses import replace

from fanwright.case.entry import Entry
from fanwright.case.file import Case, case_about
from fanwright.diagnosis.intake.complaints import Question
from fanwright.generic.car import Car
from fanwright.generic.vehicle_list import descriptions_of, is_often_belt_driven
from fanwright.loading.loader import load
from fanwright.observations.visible_parts import Sight, read_sight
from fanwright.system.model import System
from fanwright.vehicle.setup import Setup

NONE_OF_THESE = "none"
FANS = Sight(("fans",))
THERMOMETER = Question(
    "thermometer", "Where do you read the temperature?", {"gauge": "The dash gauge", "scan-tool": "The scan tool"}
)


def which_description(car: Car) -> Question | None:
    """A description is for certain years and engines, so its owner must say that it is theirs."""
    choices = {each.reference: "; ".join(map(str, each.covers)) for each in descriptions_of(car)}
    if not choices:
        return None
    prompt = "We have this car's own circuit. Is yours one of these?"
    return Question("description", prompt, choices | {NONE_OF_THESE: "No, or I am not sure"})


def described_as(car: Car, answer: str) -> System | Car:
    return replace(car, described=False) if answer == NONE_OF_THESE else load(answer)


def how_to_count_fans(car: Car, system: System) -> str:
    how = FANS.instruction(system, Setup())
    return f"{how} On this model, the belt often turns the only fan." if is_often_belt_driven(car) else how


def with_fans_counted(car: Car, count: object) -> Case:
    """None is for someone who does not know."""
    if count is None:
        return replace(case_about(car), skipped=(Entry(Setup(), (FANS,)),))
    return case_about(car.with_sights({FANS.name: read_sight(FANS.name, count)}))
