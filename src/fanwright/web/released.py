"""Requests in the words of an earlier release, which must keep working."""

from fanwright.diagnosis.telling.complaints import UNKNOWN
from fanwright.web.asks import Complain

_COMPLAINTS = {"ac": "only-with-ac", "fast": "no-low-speed", "hot": "hot-in-traffic"}
_BY_ANSWER = {("key", "off"): "runs-key-off", ("when", "cold"): "always-runs"}
_ANSWERS = {("fan", "all"): UNKNOWN, ("hottest", "warm"): "usual"}


def in_todays_words(ask: Complain) -> Complain:
    by_answer = (_BY_ANSWER[answer] for answer in ask.answers.items() if answer in _BY_ANSWER)
    complaint = next(by_answer, _COMPLAINTS.get(ask.complaint, ask.complaint))
    answers = {key: _ANSWERS.get((key, answer), answer) for key, answer in ask.answers.items()}
    return ask.model_copy(update={"complaint": complaint, "answers": answers})
