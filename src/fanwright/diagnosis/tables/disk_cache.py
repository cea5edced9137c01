"""Compiled tables, kept on disk. A file that cannot be read or written only costs time."""

import hashlib
import os
import pickle
import zlib
from contextlib import suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from platformdirs import user_cache_path

from fanwright.errors import FanwrightError
from fanwright.files import write_atomically

# In place of the user's cache: a folder that no other version of the code will see, such as the app's.
own_folder: ContextVar[Path | None] = ContextVar("own_folder", default=None)
_KEPT_FILES = 400
# All the code that a table's contents can depend on.
_SOURCES = ("*.py", "diagnosis/priors.py", "diagnosis/tables/*.py")
_PACKAGES = ("case", "circuit", "control", "generic", "loading", "observations", "parts", "system", "vehicle")


def load(name: str) -> Any:
    """Return what was saved under this name, or None. zlib's checksum keeps a damaged file from being unpickled."""
    with suppress(OSError, zlib.error):
        return pickle.loads(zlib.decompress(_file_for(name).read_bytes()))
    return None


def save(name: str, contents: object) -> None:
    file = _file_for(name)
    with suppress(OSError, FanwrightError):
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        is_new = not file.exists()
        write_atomically(file, zlib.compress(pickle.dumps(contents)))
        if is_new:
            _prune(file.parent)


def _file_for(name: str) -> Path:
    folder = own_folder.get()
    if folder is None:
        folder, name = user_cache_path("fanwright", appauthor=False), f"{name} {_code_version()}"
    return folder / f"{hashlib.sha256(name.encode()).hexdigest()[:32]}.table"


def _prune(folder: Path) -> None:
    for old in sorted(folder.iterdir(), key=os.path.getmtime)[:-_KEPT_FILES]:
        old.unlink()


@cache
def _code_version() -> str:
    package, digest = Path(__file__).parents[2], hashlib.sha256(np.__version__.encode())
    for pattern in (*_SOURCES, *(f"{name}/*.py" for name in _PACKAGES)):
        for source in sorted(package.glob(pattern)):
            digest.update(source.read_bytes())
    return digest.hexdigest()
