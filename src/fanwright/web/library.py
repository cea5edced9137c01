"""The only files that the app may read: the catalog, and those that it was started with."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel, Field

from fanwright.case.file import is_case
from fanwright.errors import FanwrightError, unknown
from fanwright.files import read_text
from fanwright.loading.document import MOST_BYTES
from fanwright.loading.loader import catalog, generic, load_from, load_text, locate
from fanwright.system.model import System


class Chosen(BaseModel):
    """The system that a page has chosen: by name, or with the text of a file that was opened in the browser."""

    name: str = Field(max_length=300)
    text: str | None = Field(None, max_length=MOST_BYTES)


class Library:
    def __init__(self, files: Sequence[Path]) -> None:
        paths = {path.name: locate(str(path), Path()).resolve() for path in files if str(path) not in catalog()}
        if len(paths) < len({path.resolve() for path in files if str(path) not in catalog()}):
            raise FanwrightError("two of these files have the same name; rename one")
        self.cases = {name: path for name, path in paths.items() if _is_case(path)}
        self.designs = {name: path for name, path in paths.items() if name not in self.cases}

    def system(self, chosen: Chosen, as_draft: bool = False) -> System:
        if chosen.text is None:
            return self.named(chosen.name, as_draft=as_draft)
        return load_text(chosen.text.removeprefix("\ufeff"), chosen.name, as_draft)

    def named(self, reference: str, chosen: Chosen | None = None, as_draft: bool = False) -> System:
        name = file_name(reference)
        if chosen and chosen.text is not None and name == chosen.name:
            return self.system(chosen)
        if name in self.designs:
            return load_from(str(self.designs[name]), Path(), set(self.designs.values()), as_draft)
        if reference.lower() in (*catalog(), *generic()):
            return load_from(reference, Path(), ())
        if "." in name:
            raise FanwrightError(f"this needs the description '{name[:80]}', so open that file first")
        raise unknown("system", reference, [*catalog(), *self.designs])

    def case_texts(self) -> dict[str, str]:
        return {name: read_text(path, MOST_BYTES) for name, path in self.cases.items() if path.is_file()}

    def stamp(self) -> str:
        """Changes whenever one of the descriptions is saved."""
        return " ".join(str(path.stat().st_mtime_ns) for path in self.designs.values() if path.exists())


def file_name(reference: str) -> str:
    """A case names its system by a path, of which only the last part can mean anything here."""
    return reference.replace("\\", "/").rpartition("/")[2]


def _is_case(path: Path) -> bool:
    try:
        return is_case(str(path))
    except FanwrightError:  # a broken description is offered all the same, so that the page can show what is wrong
        return False
