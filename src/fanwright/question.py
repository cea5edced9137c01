"""A question for a person, whoever asks it and however it is drawn."""

from collections.abc import Mapping
from dataclasses import dataclass

UNKNOWN = "unknown"  # the answer of someone who does not know


@dataclass(frozen=True)
class Question:
    key: str
    prompt: str
    choices: Mapping[str, str]  # each answer, with its wording
    typed: str = ""  # what else may be typed
