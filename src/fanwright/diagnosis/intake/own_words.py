"""What a person's own sentence says, clause by clause. What is not understood is handed back, and never guessed at."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from fanwright import units
from fanwright.diagnosis.safety.alarm_words import tells_of_boiling, tells_of_fire, tells_of_heat
from fanwright.errors import FanwrightError
from fanwright.observations.complaint import COMPLAINTS, SOMETIMES
from fanwright.observations.peak import is_too_cold_for_a_peak
from fanwright.text import one_line

Words = dict[str, Any]
_MOST_LETTERS = 500
_AC = r"(\ba/?c\b|air ?con\w*)"
_NOT = r"(\bnever|\bnot|\bno longer|n't|\b(do|does|did|wo|ca|is)nt|\bcannot)"
_WORKS = r"(\w+ ){0,2}(com|turn|run|work|kick|start|spin|switch|go)"
_STOPS = r"(stop|(shut|turn|go|goes|switch|cut)\w* (off|out)|shut)"
_HOT = r"(\bhot|heats? up|overheat|boil|(temp\w*|needle|gauge) (climb|rise|goes up|creep))"
_DEGREES = r"(?:°|º|deg(?:rees?)?)?\s*(?:[cf]\b|celsius|fahrenheit)?"
_TEMPERATURE = rf"(?<![\w.])(\d{{2,3}}(?:\.\d)?\s*{_DEGREES})(?!\s*(?:\d|mph|km|k\b|mi|%|v\b|a\b|amp|sec|hour))"
_CODE = r"\b[pbcu][0-3][0-9a-f]{3}\b"
_SHUT, _ENGINE = r"(shut|turn|switch|cut)\w*", r"(the |my )?(key|ignition|engine|car)"
_KEY_OFF = rf"({_SHUT} )?{_ENGINE} (is )?(off|out)|{_SHUT} off {_ENGINE}"
_FLAT_BATTERY = r"batt\w* (\w+ ){0,2}(flat|dead|die)|(flat|dead) batt"
_LEFT = rf"{_KEY_OFF}|\bparked|(after|when) (i )?park|overnight|all night|{_FLAT_BATTERY}"
_FAILS = rf"({_NOT}|dead|gone)"
# The first that a clause matches is what it says.
_SOUNDS_LIKE = {
    "blows-fuses": (r"(blow|blew|pop|burn).*(fuse|link)", r"(fuse|link).*(blow|blew|pop)", r"^fuses?$"),
    "only-with-ac": (rf"\b(only|unless|except|until|without).*{_AC}", rf"{_AC}.*\bonly$"),
    "weak-ac-at-rest": (rf"{_AC}.*(warm|weak|poor|{_NOT} (get |blow )?(cold|cool))", rf"(weak|warm|poor) {_AC}"),
    "not-with-ac": (
        rf"({_NOT} {_WORKS}|stays? off|no fan|nothing).*{_AC}",
        rf"{_AC}.*({_NOT} {_WORKS}|stays? off|no fan)",
    ),
    "runs-key-off": (r"drain.*batt",),
    "no-low-speed": (
        r"no low",
        rf"\blow\b.*{_FAILS}",
        rf"{_NOT} .*\blow\b",
        r"only.*(high|full|fast)",
        r"(high|full).* only",
    ),
    "no-high-speed": (
        r"no high",
        rf"\bhigh speed.*{_FAILS}",
        rf"{_NOT} .*((high|full) speed|on high)",
        r"only.*\b(low|slow)",
        r"(too|very|runs?|turns?|spins?) slow(?!.*warm)",
    ),
    "always-runs": (
        r"always (on|run)|^always$|all the time|constant|continuous|stays? on|keeps? running",
        rf"{_NOT} {_STOPS}",
    ),
    "slow-to-warm": (r"(slow|long|ages|forever).*warm", rf"{_NOT} (get |warm )(up|warm)", r"runs? (too )?(cold|cool)"),
    "noisy": (r"nois|\bloud|rattl|grind|squeal|whin",),
    "hot-in-traffic": (rf"{_HOT}.*(traffic|idl|stop|standing|still|queue|light|town)", rf"(traffic|idl).*{_HOT}"),
    "hot-at-speed": (rf"{_HOT}.*(highway|motorway|freeway|speed|open road|uphill|towing)", rf"(high|motor)way.*{_HOT}"),
    "never-runs": (
        rf"{_NOT} ({_WORKS}|get .*\b(on|going|to (run|start|work|spin))\b)",
        r"only one.*fan|^never$|\bdead\b|no fan|stays? off|stopped working|\bquit\b",
    ),
}
_WHATEVER_THE_KEY = ("blows-fuses", "only-with-ac", "weak-ac-at-rest", "not-with-ac")
_OF_HEAT = ("hot-in-traffic", "hot-at-speed", "slow-to-warm", "weak-ac-at-rest")
_AT_TIMES = r"sometimes|intermittent|on and off|now and (then|again)|occasional|erratic|random|comes and goes|at times"
_NOT_ALWAYS = rf"{_NOT} (always ((?!{_STOPS})\w+)|(run|work|com)\w*( on)? (all the|every) time)"
_CYCLES = r"\b(turn|cycl|switch|kick|com|go)\w* on and off"  # as a sound fan does
_STARTS_AT = rf"(start|on|kick\w* in|until)\w* ((only|at|around|about|near|it (hits|reaches)) )*(?={_TEMPERATURE})"
_STOPS_AT = rf"(stop|off|out)\w* ((again|at|around|about|near) )+(?={_TEMPERATURE})"
_READS = (
    rf"\b(at|to|hits?|reach\w*|reads?|shows?|gauge|hot|over|past|is|was)( (about|around|near\w*))? (?={_TEMPERATURE})"
)
_BOILED = r"boil|steam|overheat|(in|into|to|hit|hits) (the )?red\b"
_DENIED = rf"{_NOT} (\w+ )?(boil|steam|overheat|get\w* hot|run\w* hot|nois|loud|smok|melt)"
_FUMES, _ELECTRICAL = r"(smok|smell\w* (of |like )?burn|burn\w* smell|melt)", r"(wir|plug|connector|electric)"
_BURNING = rf"{_FUMES}.*{_ELECTRICAL}|{_ELECTRICAL}.*{_FUMES}"
_TOOLS = {
    "meter": r"(\b|multi|volt)meter|\bdmm\b",
    "test-light": r"\b(test.?)?(light|lamp)",
    "jumper": r"jumper",
    "scan-tool": r"scan|\bobd|code.?reader",
    "clamp": r"clamp",
    "infrared": r"infra|\bir\b",
}


class Heard(NamedTuple):
    said: list[Words]  # entries, as a case writes them
    not_understood: list[str]
    unread: tuple[str, ...] = ()  # those, and any clause that may tell of more heat or fire than was taken from it
    text: str = ""


def heard(text: str) -> Heard:
    whole = one_line(text)
    plain = whole.lower().replace("’", "'")
    end = len(plain) if len(plain) <= _MOST_LETTERS else plain.rfind(" ", 0, _MOST_LETTERS) + 1
    by_clause = {clause: list(_said_in(clause)) for clause in _clauses(_simplified(plain[:end]))}
    by_clause |= {clause: [] for clause in _clauses(plain[end:]) if clause not in by_clause}
    alarming = tuple(clause for clause, said in by_clause.items() if _has_unread_alarm(clause, said))
    said = _each_once(words for each in by_clause.values() for words in each)
    if any(map(tells_of_heat, alarming)):  # so a figure that we did take may not be the hottest
        said = [words for words in said if words.get("peak", "red") == "red"]
    if codes := re.findall(_CODE, plain):
        said.append({"key": "on", "codes": [code.upper() for code in codes]})
    explained = f"{_CODE}|{_FLAT_BATTERY}" if {"complaint": "runs-key-off"} in said else _CODE
    left_out = [clause for clause, each in by_clause.items() if not any(words in said for words in each)]
    not_understood = [clause for clause in left_out if not (asks_if_normal(clause) or re.search(explained, clause))]
    return Heard(said, not_understood, tuple(dict.fromkeys((*alarming, *not_understood))), whole)


def _simplified(plain: str) -> str:
    plain = re.sub(_CYCLES, "cycles", plain)
    plain = re.sub(_NOT_ALWAYS, " works sometimes", plain)
    return re.sub(_AT_TIMES, "sometimes", plain)  # some of these have an "and" of their own


def _clauses(plain: str) -> Iterator[str]:
    return filter(None, map(str.strip, re.split(r"[,;!?]|\.(?!\d)|\b(?:and|but)\b", plain)))


def _each_once(said: Iterable[Words]) -> list[Words]:
    return list({str(words): words for words in said}.values())


def _has_unread_alarm(clause: str, said: list[Words]) -> bool:
    if tells_of_fire(clause) and not any("looks" in words for words in said):
        return True
    if tells_of_boiling(clause):
        return {"peak": "red"} not in said
    is_taken = any("peak" in words or "switches" in words or words.get("complaint") in _OF_HEAT for words in said)
    figures_taken = sum(len(words.get("switches", ())) + ("peak" in words) for words in said)
    return tells_of_heat(clause) and (not is_taken or len(re.findall(_TEMPERATURE, clause)) > figures_taken)


def tools_in(text: str) -> frozenset[str]:
    named = frozenset(tool for tool, pattern in _TOOLS.items() if re.search(pattern, text[:_MOST_LETTERS], re.I))
    is_denied = re.search(r"(?i)\b(no|none|not|nothing|without)\b|n['’]?t\b", text[:_MOST_LETTERS])
    if bool(named) == bool(is_denied):
        raise FanwrightError("Name just the tools that you have, such as: multimeter, test light. Or say none.")
    return named


def asks_if_normal(text: str) -> bool:
    return bool(re.search(r"(?i)\bis (it|that|this) (normal|ok|okay|right)\b|^\W*normal\W*$", text[:_MOST_LETTERS]))


def _said_in(clause: str) -> Iterator[Words]:
    if re.search(_DENIED, clause):
        return
    if re.search(_BURNING, clause):
        yield {"looks": {"wiring": "melted"}}
        return
    if switches := _switch_points(clause):
        yield {"switches": switches}
        return
    is_at_times = "sometimes" in clause
    complaint = _complaint_in(clause)
    if complaint and not (is_at_times and complaint == "never-runs"):
        yield {"complaint": complaint}
    elif re.search(rf"(com|turn|run|work|kick|start).*(with|when).*{_AC}", clause) and not is_at_times:
        yield {"coolant": "unknown", "ac": True, "fans": "running"}
    if is_at_times and (complaint is None or COMPLAINTS[complaint].of_a_fan):
        yield {"complaint": SOMETIMES}
    yield from _peak(clause)


def _complaint_in(clause: str) -> str | None:
    """A fan that stands still in a car that has been left is no complaint, and nor is a flat battery alone."""
    rest, is_left = re.subn(_LEFT, "", clause)
    sounds_like = next((name for name, patterns in _SOUNDS_LIKE.items() if re.search("|".join(patterns), rest)), None)
    if not is_left or sounds_like in _WHATEVER_THE_KEY:
        return sounds_like
    if _says_that_it_runs(rest):
        return "runs-key-off"
    return None if sounds_like in ("never-runs", "always-runs") else sounds_like


def _says_that_it_runs(clause: str) -> bool:
    is_denied = bool(re.search(rf"{_NOT}|no fan", clause))
    if re.search(rf"{_STOPS}|(stays?|is) off", clause):
        return is_denied
    return not is_denied and bool(re.search(r"\b(run|ran\b|on\b|spin|going)", clause))


def _switch_points(clause: str) -> Words:
    """ "Won't come on at 220" says that it was still off there, and gives no switch point."""
    if re.search(rf"{_NOT}|\beven\b|\b(stays?|still)\b", clause) and "until" not in clause:
        return {}
    found = {"on": re.search(_STARTS_AT, clause), "off": re.search(_STOPS_AT, clause)}
    return {edge: _temperature(clause[match.end() :]) for edge, match in found.items() if match}


def _peak(clause: str) -> Iterator[Words]:
    """A figure may be a year or a count, so it is taken only where it follows a word for a reading."""
    reading = re.search(_READS, clause)
    figure = _temperature(clause[reading.end() :]) if reading else None
    if re.search(_BOILED, clause):
        yield {"peak": "red"}
    elif figure and not is_too_cold_for_a_peak(units.parse(figure, units.TEMPERATURE)):
        yield {"peak": figure}


def _temperature(text: str) -> str:
    match = re.search(_TEMPERATURE, text)
    assert match
    return units.TEMPERATURE.as_typed(match[1])
