"""Every combination of a builder's answers."""

from itertools import product

from fanwright.garage.description import description
from fanwright.garage.questions import plan_from
from fanwright.loading.loader import load_text

USUAL = {
    "fans": "one",
    "current": "14",
    "second_current": "same",
    "control": "computer",
    "staging": "staged",
    "thermostat": "190 F",
    "ac": "none",
    "override": "no",
    "lamp": "no",
    "grounded": "yes",
    "to_fans": "2 m",
    "to_control": "2 m",
    "to_dash": "3 m",
}
_FANS = [("one", "staged"), ("two", "staged"), ("two", "together"), ("two-speed", "staged"), ("electronic", "staged")]
_CONTROLS = ["computer", "thermoswitch", "nano", "uno", "pi"]
CIRCUITS = [
    {"fans": fans, "staging": staging, "control": control, "ac": ac, "override": override, "lamp": lamp}
    for (fans, staging), control, ac, override, lamp in product(
        _FANS, _CONTROLS, ["none", "trinary", "request"], ["no", "yes"], ["no", "yes"]
    )
]
SWAP = {"fans": "two", "control": "thermoswitch", "ac": "trinary", "override": "yes", "lamp": "yes"}
NANO = {"fans": "electronic", "current": "30", "control": "nano", "ac": "request", "override": "yes", "lamp": "yes"}


def text_for(**answers):
    return description(plan_from(USUAL | answers))


def built(**answers):
    return load_text(text_for(**answers), "built.toml")


def name_of(answers):
    return "-".join(answers.values())
