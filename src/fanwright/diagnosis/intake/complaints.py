"""The questions that open a case, and the entries that their answers come to: what was said, and nothing more."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from fanwright import units
from fanwright.case.entry import Entry, read_entry
from fanwright.case.file import MOST_SAID, Case, system_to_ask_about
from fanwright.diagnosis.intake.own_words import Heard, Words, asks_if_normal, heard
from fanwright.diagnosis.safety.alarm_words import tells_of_fire, tells_of_heat
from fanwright.diagnosis.safety.unweighed import open_questions
from fanwright.errors import FanwrightError
from fanwright.observations.complaint import COMPLAINTS, SOMETIMES, Complaint
from fanwright.observations.peak import Peak, Smoke, is_too_cold_for_a_peak
from fanwright.observations.switch_points import Switches
from fanwright.question import UNKNOWN, Question
from fanwright.system.model import System

Answers = Mapping[str, str]
_DONT_KNOW = {UNKNOWN: "I don't know"}
_TEMPERATURES = ("starts", "hottest")
_CODE, _IS_IT_NORMAL, _CHECK_IT = "code", "normal", "other"
_MORE: dict[str, tuple[str, list[Words]]] = {
    "boiled": ("It has boiled, or gone into the red", [{"peak": "red"}]),
    "burning": ("Its wiring smokes, or smells of burning", [{"looks": {"wiring": "melted"}}]),
    _CODE: ("It has a trouble code", [{"key": "on", "codes": None}]),
    _IS_IT_NORMAL: ("Nothing, perhaps: is it normal?", [{"switches": None}]),
    _CHECK_IT: ("Something else, or just check it", []),
}
TITLES = {**Complaint.scale.choices, **{name: title for name, (title, _) in _MORE.items()}}


def titles(system: System) -> dict[str, str]:
    """Of what may be wrong with this system."""
    return {name: title for name, title in TITLES.items() if name != "blows-fuses" or system.lasting_fuses}


def understood(system: System, text: str) -> Heard:
    """From the name of a complaint, or from the person's own words."""
    name = text.strip().lower()
    if name in titles(system):
        return Heard(_MORE[name][1] if name in _MORE else [{"complaint": name}], [])
    if len(text) > MOST_SAID:
        raise FanwrightError(f"That is over our limit of {MOST_SAID:,} letters. Say the main things.")
    found = heard(text)
    if not found.said and asks_if_normal(text):
        return found._replace(said=_MORE[_IS_IT_NORMAL][1])
    if not (found.said or any(tells_of_heat(clause) or tells_of_fire(clause) for clause in found.unread)):
        raise FanwrightError("That was not understood. Pick the nearest from the list, or say it another way.")
    return found


def questions(system: System, said: list[Words], unread: Sequence[str] = ()) -> list[Question]:
    """What is still worth asking. The first choice of each adds nothing to the case."""
    of_a_fan = [words["complaint"] for words in said if _is_of_a_fan(words)]
    asked = []
    if _is_open("switches", said):
        asked.append(Question("starts", "At what temperature does the fan start?", _DONT_KNOW, Switches.scale.hint))
    if _is_open("codes", said):
        asked.append(Question("codes", "Which codes?", {}, "codes, such as P0480"))
    if of_a_fan and len(system.fans) > 1:
        asked.append(Question("fan", "Which fan?", {UNKNOWN: "All of them, or I am not sure", **_fans(system)}))
    if set(of_a_fan) - {"noisy"} and SOMETIMES not in of_a_fan:
        how_often = {UNKNOWN: "Every time, or I am not sure", SOMETIMES: "Only some of the time"}
        asked.append(Question("often", "Does it do that every time?", how_often))
    if (said or unread) and not any("peak" in words for words in said):
        how_hot = {**_DONT_KNOW, **Peak.scale.choices}
        asked.append(Question("hottest", Peak().question(system), how_hot, Peak.scale.hint))
    if any(map(tells_of_fire, unread)) and not any("looks" in words for words in said):
        asked.append(Question("smoke", Smoke().question(system), {**_DONT_KNOW, **Smoke.scale.choices}))
    return asked


def _is_open(key: str, said: list[Words]) -> bool:
    return any(words.get(key, ()) is None for words in said)


def _is_of_a_fan(words: Words) -> bool:
    return "complaint" in words and COMPLAINTS[words["complaint"]].of_a_fan


def _fans(system: System) -> dict[str, str]:
    places = {fan: system.parts[fan].location for fan in system.fans}
    if system.family:
        places[system.fans[0]] = "the larger, or the only one behind the radiator; of two alike, either"
    return {fan: system.label(fan) + (f" ({place})" if place else "") for fan, place in places.items()}


def entries(system: System, said: list[Words], answers: Answers) -> list[Entry]:
    given = {key: answer.strip() for key, answer in answers.items() if answer.strip() not in ("", UNKNOWN)}
    if _is_open("switches", said):
        said = [{"switches": {"on": _of_a_warm_engine(given["starts"])}}] if "starts" in given else []
    if _is_open("codes", said):
        said = [{"key": "on", "codes": given["codes"]}] if "codes" in given else []
    if given.get("often") == SOMETIMES:
        said = [*(words for words in said if words.get("complaint") != "never-runs"), {"complaint": SOMETIMES}]
    if "fan" in given:
        said = [words | {"fan": given["fan"]} if _is_of_a_fan(words) else words for words in said]
    if "hottest" in given:
        said = [*said, {"peak": _of_a_warm_engine(given["hottest"])}]
    if "smoke" in given:
        said = [*said, {"smoke": given["smoke"]}]
    return [replace(read_entry(system, words), recalled=True) for words in said]


def with_complaint(case: Case, heard: Heard, answers: Answers) -> Case:
    """What was asked here, and is not known, is not asked again."""
    seen = entries(system_to_ask_about(case), heard.said, answers)
    case = replace(case, seen=tuple(seen), said=heard.text, unread=heard.unread)
    asked = [each for key, each in (("hottest", Peak()), ("smoke", Smoke())) if answers.get(key) == UNKNOWN]
    unknown = (question.step for question in open_questions(case) if question.observation in asked)
    return replace(case, skipped=(*case.skipped, *unknown))


def with_units(answers: Answers) -> dict[str, str]:
    """So that they mean the same whichever units are chosen later."""
    return {key: _of_a_warm_engine(typed) if key in _TEMPERATURES else typed for key, typed in answers.items()}


def _of_a_warm_engine(typed: str) -> str:
    written = units.TEMPERATURE.as_typed(typed)
    if written != typed.strip() and is_too_cold_for_a_peak(units.parse(written, units.TEMPERATURE)):
        figure = written.split()[0]
        raise FanwrightError(f"{written} is a cold engine. Write {figure} C if you mean Celsius, or else {figure} F")
    return written
