"""Telling what a file is, so that one Open can take them all."""

from pathlib import Path

from fanwright.case.file import holds_a_case
from fanwright.errors import FanwrightError
from fanwright.files import read_text
from fanwright.loading.document import MOST_BYTES, Document
from fanwright.loading.loader import load_text
from fanwright.web.library import Chosen, Library, file_name
from fanwright.web.requests import OfACase, Reply, Upload
from fanwright.web.views.answers import case_in


class OpenFile(Upload):
    descriptions: dict[str, str]  # those that were opened before, one of which a case may name


def identify(library: Library, ask: OpenFile, upload: Path) -> Reply:
    """A case or a description is read whole, so that the page keeps nothing which would fail to open later."""
    document = _as_toml(upload, ask.name)
    if document is None:
        return {"kind": "log"}
    if not holds_a_case(document):
        described = load_text(document.text, ask.name, as_draft=True)
        return {
            "kind": "description",
            "text": document.text,
            "title": described.name,
            "is_draft": bool(described.loose),
        }
    system = file_name(str(document.data["system"])) if "system" in document.data else None
    opened = Chosen(name=system, text=ask.descriptions[system]) if system and system in ask.descriptions else None
    case = case_in(library, OfACase(text=document.text, system=opened), ask.name)
    return {"kind": "case", "text": document.text, "title": case.title, "system": system, "complaint": case.said}


def _as_toml(upload: Path, name: str) -> Document | None:
    """A phone may have added .txt to its name, or taken the ending away."""
    try:
        document = Document(name, read_text(upload, MOST_BYTES, name))
        return document if document.data or ".toml" in name.lower() else None
    except FanwrightError:
        if ".toml" in name.lower():
            raise
        return None
