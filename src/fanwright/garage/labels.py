"""Parts and terminals as the sheet names them: by their labels, and by what is marked on them."""

import re

from fanwright.garage.runs import output_behind
from fanwright.parts.kind import BATTERY, GROUND, IGNITION
from fanwright.review.protection import load_side
from fanwright.system.model import PCM, Part, System
from fanwright.system.names import sentence_case
from fanwright.system.wording import the

_RAILS = {BATTERY: "Battery +", IGNITION: "Ignition feed", GROUND: "Ground"}


def part_words(system: System, name: str) -> str:
    """For the middle of a sentence: "the fan relay", but "fan 1"."""
    label = re.sub("^The ", "", system.label(name))
    if name == PCM and system.board:
        return f"the {label}"
    return the(label).removeprefix("the ") if label[-1].isdigit() else the(label)


def terminal_words(system: System, point: str) -> str:
    if point in _RAILS:
        return _RAILS[point]
    part, terminal = system.part_at[point], point.partition(".")[2]
    if part.is_pin:
        return f"{system.computer.label}, {pin_name(system, terminal)}"
    if output := output_behind(system, part):
        return f"{system.computer.label}, {pin_name(system, output)}'s transistor"
    if part.name in system.fuses and (protected := load_side(system, part.name)):
        return f"{part.label}, {'load' if point == protected else 'supply'} side"
    marked = {"-": "−", "cathode": "banded end", "anode": "plain end"}.get(terminal, terminal)
    makers = f" (pin {part.pins[terminal]})" if terminal in part.pins else ""
    return f"{part.label}, {marked}{makers}" if terminal else part.label


def rating_words(part: Part) -> str:
    """As it is marked: "40/30 A", on a changeover relay."""
    return "/".join(f"{rating.value:g}" for rating in part.ratings.values()) + " A"


def pin_name(system: System, job: str) -> str:
    """A board's own name for it; or else what it is for."""
    names = system.board.pin_names() | {"sensor_ground": "GND", "reference": "5V"} if system.board else {}
    words = sentence_case(job).lower()
    return names.get(job) or (f"{words} output" if job in system.rules.outputs else words)
