"""The file in which a dialogue keeps its case. Another dialogue, or an editor, may have it open too."""

import re
from collections.abc import Callable
from pathlib import Path

from fanwright.case import file
from fanwright.case.entry import Entry
from fanwright.case.file import Case
from fanwright.errors import FanwrightError, FileError
from fanwright.files import create, read_text, write_atomically
from fanwright.loading.document import MOST_BYTES
from fanwright.render.blocks import Paragraph
from fanwright.render.terminal import show


class NewCase:
    """A case that is still being opened, and so is written whole. It never replaces what another has written."""

    def __init__(self, path: Path | None) -> None:
        self.path: Path | None = None
        self._wanted, self._text = path, ""

    def keep(self, case: Case) -> None:
        wanted = self.path or self._wanted or Path(f"{_name_for(case)}-case.toml")
        text = file.case_text(case, file.reference_from(wanted, case.system))
        if self.path and self.path.exists() and read_text(self.path, MOST_BYTES) == self._text:
            write_atomically(self.path, text)
        else:
            self.path = _create_beside(wanted, text)
            if self._wanted and self.path != wanted:
                show([Paragraph(f"{wanted} is now in use, so this case is kept in {self.path}.", "warning")])
        self._text = text


def _name_for(case: Case) -> str:
    name = "-".join(re.findall(r"[a-z0-9]+", str(case.car).lower())) if case.car else Path(case.system.reference).stem
    return name or "car"


def _create_beside(wanted: Path, text: str) -> Path:
    path, number = wanted, 1
    while True:
        try:
            create(path, text)
            return path
        except FileError:
            if not (path.exists() or path.is_symlink()):
                raise
        number += 1
        path = wanted.with_stem(f"{wanted.stem}-{number}")


class CaseFile:
    """What is added goes after whatever the file holds by then."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._last_seen = ""
        self._answer_so_far = ""  # as it stands in the file

    def load(self) -> Case:
        """For a new screen."""
        self._last_seen, self._answer_so_far = read_text(self.path, MOST_BYTES), ""
        return file.read_case_beside(self._last_seen, self.path)

    def answer(self, *entries: Entry) -> None:
        """All that has been said on this screen, in place of what was saved of it before."""
        self.edit(lambda text: file.with_answer(self._without_the_answer(text), entries))
        self._answer_so_far = file.with_answer("", entries).strip()

    def take_back_the_answer(self) -> bool:
        """Whether this screen had one."""
        if not self._answer_so_far:
            return False
        self.edit(self._without_the_answer)
        return True

    def _without_the_answer(self, text: str) -> str:
        """Another's entry may begin with the same lines, and is left whole."""
        whole = re.escape(self._answer_so_far) + r"(?=\s*(\[\[|\Z))"
        found = list(re.finditer(whole, text)) if self._answer_so_far else []
        return text[: found[-1].start()] + text[found[-1].end() :] if found else text

    def undo(self) -> None:
        if read_text(self.path, MOST_BYTES) != self._last_seen:
            raise FanwrightError(f"{self.path} has been changed from elsewhere, so nothing was taken back")
        self.edit(file.without_last)

    def edit(self, change: Callable[[str], str]) -> None:
        """The new text is read back before it is written, so the file on disk always loads."""
        while True:
            before = read_text(self.path, MOST_BYTES)
            text = change(before)
            file.read_case_beside(text, self.path)
            if read_text(self.path, MOST_BYTES) == before:
                break
        write_atomically(self.path, text)
        self._last_seen = text
