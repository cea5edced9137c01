"""What a builder is asked, and the plan that the answers come to."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import takewhile
from typing import Any

from fanwright import units
from fanwright.errors import FanwrightError, one_of
from fanwright.parts.motor import Motor
from fanwright.question import UNKNOWN, Question

Answers = Mapping[str, str]
SAME = "same"
UNKNOWN_AMPS = 25.0  # more than most single fans draw, so that nothing comes out too small
_LEAST_AMPS, _MOST_ON_A_RELAY, _MOST_WITH_ELECTRONICS = 2, 45, 70
_SHORTEST_M, _LONGEST_M = 0.2, 10
_THERMOSTATS = (71, 95)  # °C. With a hotter one, the last stage would start too near to overheating
_HOTTEST_USUAL_THERMOSTAT = 90.6
_YES_OR_NO = {"yes": "Yes", "no": "No"}


@dataclass(frozen=True)
class DesignQuestion(Question):
    parse: Callable[[str], float] | None = None
    # Its choices only save a finger the typing. In a numbered menu, "4" would mean two things.
    is_for_typing: bool = False
    refusals: Mapping[str, str] = field(default_factory=dict)  # why nothing can be built, for some of its choices

    def read(self, answer: str) -> Any:
        """A choice's key, or a number."""
        answer = _plain(answer)
        if self.parse and answer.lower() not in (UNKNOWN, SAME):
            return self.parse(answer)
        words = {"y": "yes", "n": "no"}.get(answer.lower(), answer.lower())
        told_by = [
            key for key, choice in self.choices.items() if re.match(rf"(an? )?{re.escape(words)}\b", choice, re.I)
        ]
        key = told_by[0] if len(told_by) == 1 and words not in self.choices else one_of("answer", words, self.choices)
        if key in self.refusals:
            raise FanwrightError(self.refusals[key])
        return key

    def checked(self, answer: str) -> str:
        """As it is to be kept, if it makes sense: a length has its unit, whichever are chosen later."""
        self.read(answer)
        return units.LENGTH.as_typed(_plain(answer)) if self.parse is _metres else answer


def _plain(answer: str) -> str:
    return re.sub(r"^(about|around|roughly|~)\s*", "", answer.strip(), flags=re.I)


@dataclass(frozen=True)
class Plan:
    fans: str
    amps: tuple[float | None, ...]  # of each fan, if it is known
    control: str
    is_staged: bool
    thermostat: float
    knows_the_thermostat: bool
    ac: str
    override: bool
    lamp: bool
    to_fans_m: float
    to_control_m: float
    to_dash_m: float


_FANS = DesignQuestion(
    "fans",
    "What fans do you have?",
    {
        "one": "One fan, with two wires",
        "two": "Two fans, each with two wires",
        "two-speed": "One two-speed fan, with three thick wires",
        "electronic": "One fan with electronics inside (brushless or PWM): two thick wires and a thin one",
    },
)
_CONTROL = DesignQuestion(
    "control",
    "What will switch the fans?",
    {
        "computer": "An engine computer, by an output that goes to ground",
        "thermoswitch": "A thermoswitch, screwed into the radiator or the engine",
        "nano": "An Arduino Nano",
        "uno": "An Arduino Uno",
        "pi": "A Raspberry Pi that reads the car's OBD-II port",
    },
)
_STAGING = DesignQuestion(
    "staging",
    "How should the two fans start?",
    {
        "staged": "One after the other, as the engine gets hotter. This takes two outputs, or a two-stage switch",
        "together": "Together",
    },
)
_AC = DesignQuestion(
    "ac",
    "Should the air conditioning run the fans?",
    {
        "none": "No, or the car has none",
        "trinary": "Yes, by a trinary switch: when its pressure is high",
        "request": "Yes, by its request: whenever its compressor is on",
    },
)
_OVERRIDE = DesignQuestion("override", "Do you want a switch on the dash that runs the fans?", _YES_OR_NO)
_LAMP = DesignQuestion("lamp", "Do you want a lamp on the dash that shows when they run?", _YES_OR_NO)
_WOULD_STOP_IT = (
    "we cannot draw this. A switch, a trinary switch or a board's backup relay would ground that wire, which stops "
    "some such fans. Go back, and let an engine computer work it, with no dash switch and no trinary switch"
)
_GROUNDED = DesignQuestion(
    "grounded",
    "Does the fan run at full speed while its thin wire is held to ground? Many stop instead, Ford's and BMW's among "
    "them. Go by its data sheet, or try it.",
    {"yes": "Yes, it runs at full speed", "no": "No", UNKNOWN: "I don't know"},
    refusals={"no": _WOULD_STOP_IT, UNKNOWN: f"until you know that, {_WOULD_STOP_IT}"},
)
_CONTROL_NOUNS = {"computer": "engine computer", "thermoswitch": "thermoswitch", "pi": "Pi"}


def next_question(answers: Answers) -> DesignQuestion | None:
    """Each answer so far is read on the way, so one that makes no sense is refused here."""
    for question in _questions(answers):
        if question.key not in answers:
            return question
        question.read(answers[question.key])
    return None


def as_kept(answers: Answers) -> dict[str, str]:
    """Those that are asked for, each meaning the same in any units."""
    answered = takewhile(lambda question: question.key in answers, _questions(answers))
    return {question.key: question.checked(answers[question.key]) for question in answered}


def grounds_the_thin_wire(control: str, has_override: bool, ac: str) -> bool:
    """Whether anything but a computer's pulses is to run a fan with electronics."""
    return control != "computer" or has_override or ac == "trinary"


def plan_from(answers: Answers) -> Plan:
    said = {question.key: question.read(answers[question.key]) for question in _questions(answers)}
    currents = [said[key] for key in ("current", "second_current") if key in said]
    currents = [currents[0] if amps == SAME else amps for amps in currents]
    return Plan(
        fans=said["fans"],
        amps=tuple(None if amps == UNKNOWN else amps for amps in currents),
        control=said["control"],
        is_staged=said["fans"] == "two-speed" or said.get("staging") == "staged",
        thermostat=_HOTTEST_USUAL_THERMOSTAT if said["thermostat"] == UNKNOWN else said["thermostat"],
        knows_the_thermostat=said["thermostat"] != UNKNOWN,
        ac=said["ac"],
        override=said["override"] == "yes",
        lamp=said["lamp"] == "yes",
        to_fans_m=said["to_fans"],
        to_control_m=said["to_control"],
        to_dash_m=said["to_dash"],
    )


def _questions(answers: Answers) -> Iterator[DesignQuestion]:
    """Each is made only once those before it have been answered."""
    yield _FANS
    fans = _FANS.read(answers["fans"])
    yield from _currents(fans)
    yield _CONTROL
    if fans == "two":
        yield _STAGING
    yield from (_thermostat(), _AC, _OVERRIDE, _LAMP)
    control, override, ac = (question.read(answers[question.key]) for question in (_CONTROL, _OVERRIDE, _AC))
    if fans == "electronic" and grounds_the_thin_wire(control, override == "yes", ac):
        yield _GROUNDED
    yield _length("to_fans", "The fuses and relays go beside the battery. How far is it from there to the fans")
    yield _length("to_control", f"And from there to the {_CONTROL_NOUNS.get(control, 'Arduino')}")
    yield _length("to_dash", "And from there to the dash, where the ignition feed is")


def _currents(fans: str) -> Iterator[DesignQuestion]:
    read = partial(_amps, has_electronics=fans == "electronic")
    which = "the first fan" if fans == "two" else "it"
    prompt = f"How many amps does {which} draw at full speed, once it has started? See its label or its data sheet."
    typed, unknown = "in amps, or as 200 W", {UNKNOWN: f"I don't know: size it for {UNKNOWN_AMPS:g} A"}
    yield DesignQuestion("current", prompt, unknown, typed, read)
    if fans == "two":
        choices = {SAME: "The same", **unknown}
        yield DesignQuestion("second_current", "And the second?", choices, typed, read)


def _amps(answer: str, has_electronics: bool) -> float:
    """A label's watts are as a rule at 12 V. On more volts a plain motor draws more, and electronics do not."""
    most = _MOST_WITH_ELECTRONICS if has_electronics else _MOST_ON_A_RELAY
    if units.is_in(answer, units.POWER):
        amps = units.parse(answer, units.POWER) / 12 * (1 if has_electronics else Motor().rescaled("current", 12))
    else:
        amps = units.parse(units.CURRENT.with_unit(answer), units.CURRENT)
    if not _LEAST_AMPS <= amps <= most:
        raise FanwrightError(
            f"{amps:.3g} A is outside the {_LEAST_AMPS} to {most} A that we size for. "
            "Give the current of one fan as it runs, not as it starts, and not its fuse's rating."
        )
    return round(amps, 1)


def _thermostat() -> DesignQuestion:
    usual = {"180 °F": "82 °C (180 °F)", "190 °F": "88 °C (190 °F)", "195 °F": "91 °C (195 °F)"}
    prompt = "At what temperature does the engine's thermostat open? The fans must stop above that."
    return DesignQuestion(
        "thermostat", prompt, {**usual, UNKNOWN: "I don't know"}, "another temperature", _opening_point
    )


def _opening_point(answer: str) -> float:
    """No thermostat has a figure that could be in either unit."""
    is_bare = re.fullmatch(r"(\d{2,3})\s*°?", answer)
    written = f"{is_bare[1]} {'°F' if int(is_bare[1]) > 130 else '°C'}" if is_bare else answer
    opens = units.parse(written, units.TEMPERATURE)
    if not _THERMOSTATS[0] <= opens <= _THERMOSTATS[1]:
        low, high = (units.TEMPERATURE.show(limit, 0) for limit in _THERMOSTATS)
        raise FanwrightError(f"we choose switch points only for thermostats from {low} to {high}")
    return opens


def _length(key: str, prompt: str) -> DesignQuestion:
    unit = units.LENGTH.preferred.symbol
    usual = [f"About {amount} {unit}" for amount in ((3, 6, 10, 16) if unit == "ft" else (1, 2, 3, 5))]
    choices = {words.removeprefix("About "): words for words in usual}
    return DesignQuestion(
        key, f"{prompt}, as the wire will run?", choices, f"a length, such as 4 {unit}", _metres, True
    )


def _metres(answer: str) -> float:
    length = units.parse(units.LENGTH.as_typed(answer), units.LENGTH)
    if not _SHORTEST_M <= length <= _LONGEST_M:
        raise FanwrightError(f"give a length from {units.length(_SHORTEST_M)} to {units.length(_LONGEST_M)}")
    return length
