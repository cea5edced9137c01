"""Every view by its name, and what the page may choose from. Both back ends offer exactly these."""

from typing import NamedTuple

from fanwright.diagnosis.intake.account import TITLES
from fanwright.errors import FanwrightError
from fanwright.loading.document import MOST_BYTES
from fanwright.loading.loader import catalog, generic_systems, load
from fanwright.logs.model import FORMATS
from fanwright.render.diagnosis import overheating_now
from fanwright.web import requests
from fanwright.web.library import Library
from fanwright.web.requests import Reply, Request, View
from fanwright.web.views import (
    answers,
    audit,
    case,
    check,
    describe,
    explore,
    garage,
    opened_files,
    opening,
    practice,
    simulate,
)


class Route(NamedTuple):
    view: View
    question: type[Request]
    is_slow: bool = False

    @property
    def takes_a_file(self) -> bool:
        return issubclass(self.question, requests.Upload)


ROUTES = {
    "system": Route(describe.describe, requests.Ask),
    "state": Route(explore.solve, requests.Explore),
    "opening": Route(opening.next_question, requests.OpeningAnswers),
    "record": Route(answers.record, requests.Record),
    "open": Route(opened_files.identify, opened_files.OpenFile),
    "screen": Route(case.screen, requests.OfACase, is_slow=True),
    "drawing": Route(case.drawing, requests.OfACase, is_slow=True),
    "report": Route(case.report, requests.OfACase, is_slow=True),
    "simulate": Route(simulate.run_scenario, requests.Simulate, is_slow=True),
    "check": Route(check.check, requests.Ask, is_slow=True),
    "design": Route(garage.next_question, requests.Design),
    "sheet": Route(garage.sheet, requests.Ask, is_slow=True),
    "practise": Route(practice.practise, requests.Practise, is_slow=True),
    "audit": Route(audit.audit_log, requests.AuditLog, is_slow=True),
}


def contents(library: Library, most_log_bytes: int) -> Reply:
    """All that the first screen needs, so that it works before Python does."""
    systems = {**{name: name for name in library.designs}, **{name: load(name).name for name in catalog()}}
    offered = {
        "systems": systems,
        "generic": {system.reference: system.name for system in generic_systems()},
        "files": list(library.designs),
        "complaints": TITLES,
        "overheating": {"title": overheating_now.TITLE, "steps": overheating_now.STEPS},
        "log_formats": FORMATS,
        "most_bytes": {"text": MOST_BYTES, "log": most_log_bytes},
    }
    try:
        return offered | {"cases": library.case_texts()}
    except FanwrightError as error:
        return offered | {"cases": {}, "error": str(error)}
