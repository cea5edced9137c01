"""A question as the page shows it."""

from collections.abc import Mapping

from fanwright.web.requests import Reply


def question(prompt: str, choices: Mapping[str, str], typed: str = "") -> Reply:
    """The choices go as pairs, since a browser would sort a table whose keys are numbers."""
    return {"prompt": prompt, "choices": list(choices.items()), "typed": typed}
