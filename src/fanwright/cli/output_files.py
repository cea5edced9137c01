"""Which files a result may replace: an earlier result, but never a description, a case or a log."""

import os
import re
from pathlib import Path

from fanwright.errors import FileError
from fanwright.files import naming, open_text

# No file that Fanwright reads goes by these. A table is a .csv, as logs are, so it is known by its start alone.
_RESULT_SUFFIXES = (".html", ".htm", ".svg", ".ino", ".c", ".h", ".cpp", ".cir", ".sp", ".spice", ".net")
_RESULT_START = re.compile(
    r'\ufeff?(?:<!doctype html>|<svg |/\* Fan controller for: |\* .*\n\* Each terminal has|"?Fault"?[,;\t]"?Meaning)'
)


def check_replaceable(path: Path | None, *inputs: str | Path | None) -> None:
    """Call it before the work that is to be saved, so that a refusal wastes none."""
    if path is None:
        return
    target = Path(os.path.realpath(path))
    if any(source and target == Path(os.path.realpath(source)) for source in inputs):
        raise FileError(path, "this command reads or keeps this file; choose another name for the result")
    with naming(path):
        if not target.is_file() or not target.stat().st_size or target.suffix.lower() in _RESULT_SUFFIXES:
            return
        with target.open("rb") as file, open_text(file) as text:
            is_result = _RESULT_START.match(text.read(2000))
    if not is_result:
        raise FileError(path, "this file exists, and is no earlier result; choose another name, or delete it first")
