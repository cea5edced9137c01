"""Arrays that are slow to work out, kept on disk. A file that cannot be read or written only costs time."""

import hashlib
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from contextvars import ContextVar
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from platformdirs import user_cache_path

from fanwright.errors import FanwrightError
from fanwright.files import write_atomically

Arrays = Mapping[str, Any]
# In place of the user's cache: a folder that no other version of the code will see, such as the app's.
own_folder: ContextVar[Path | None] = ContextVar("own_folder", default=None)
_KEPT_FILES = 1500


def kept(work: Callable[[], Arrays], *what_it_depends_on: object) -> Arrays:
    file = _file_for(what_it_depends_on)
    arrays = _load(file)
    if arrays is None:
        arrays = {name: np.asarray(array) for name, array in work().items()}
        _save(file, arrays)
    return {name: array if array.ndim else array.item() for name, array in arrays.items()}


def _file_for(key: tuple[object, ...]) -> Path:
    folder = own_folder.get()
    if folder is None:
        folder, key = user_cache_path("fanwright", appauthor=False), (*key, _code_version())
    return folder / f"{hashlib.sha256(repr(key).encode()).hexdigest()[:32]}.npz"


def _load(file: Path) -> Arrays | None:
    """A damaged file can raise almost anything, from zipfile, zlib or numpy, or can just seem to hold less."""
    with suppress(Exception), np.load(file) as stored:
        arrays = {str(name): stored[name] for name in stored["names"]}
        if stored.zip.testzip() is None:  # numpy may stop reading short of a member's end, and so of its checksum
            return arrays
    return None


def _save(file: Path, arrays: Arrays) -> None:
    buffer = BytesIO()
    np.savez_compressed(buffer, names=list(arrays), **arrays)
    with suppress(OSError, FanwrightError):
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, buffer.getvalue())
        _prune(file.parent)


def _prune(folder: Path) -> None:
    files = list(folder.glob("*.npz"))
    if len(files) > _KEPT_FILES:  # asking each its age is slow in a browser
        for old in sorted(files, key=os.path.getmtime)[:-_KEPT_FILES]:
            old.unlink()


@cache
def _code_version() -> str:
    package = Path(__file__).parents[2]
    digest = hashlib.sha256(np.__version__.encode())
    for source in sorted(package.rglob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()
