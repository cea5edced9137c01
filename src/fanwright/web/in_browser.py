"""The back end that runs in the page's own worker, under Pyodide."""

import json
from pathlib import Path

from pydantic import ValidationError

from fanwright.diagnosis.tables.disk_cache import own_folder
from fanwright.progress import Progress
from fanwright.web.library import Library
from fanwright.web.requests import Reply, answer, watcher
from fanwright.web.routes import ROUTES

MOST_LOG_BYTES = 50_000_000
_TOO_MUCH = "That is more than we can take. Shorten it, or start afresh."
_LIBRARY = Library([])


def reply_to(name: str, question: str, upload: str, cache: str, progress: Progress) -> str:
    """JSON in, and JSON out."""
    own_folder.set(Path(cache))
    watcher.set(progress)
    return json.dumps(_reply(name, question, upload), allow_nan=False)


def _reply(name: str, question: str, upload: str) -> Reply:
    route = ROUTES[name]
    try:
        ask = route.question.model_validate_json(question)
    except ValidationError:
        return {"error": _TOO_MUCH}
    files = [Path(upload)] if route.takes_a_file else []
    return answer(route.view, _LIBRARY, ask, *files)
