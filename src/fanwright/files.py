"""Reading and writing users' files: bounded on the way in, atomic on the way out."""

import math
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path
from typing import BinaryIO

from charset_normalizer import CharsetMatch, from_bytes

from fanwright.errors import FileError

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_SAMPLE_BYTES = 65_536


@contextmanager
def naming(path: object) -> Iterator[None]:
    """Turn the system's complaints about a file into one of ours."""
    try:
        yield
    except OSError as error:
        raise FileError(path, (error.strerror or str(error)).lower()) from None


def read_text(path: Path, most_bytes: int, name: object = None) -> str:
    """`name` is what the user calls a file that we have only a copy of."""
    name = name or path
    with naming(name), path.open("rb") as file:
        data = file.read(most_bytes + 1)
    if len(data) > most_bytes:
        raise FileError(name, f"the file is larger than the limit of {most_bytes // 1000} kB")
    if (text := _decoded(data)) is None:
        raise FileError(name, "this is not text in UTF-8, UTF-16 or Windows-1252; save it again as UTF-8")
    return str(text)


def open_text(file: BinaryIO) -> TextIOWrapper:
    """A file that may be too long to hold, as text. Its first lines stand for all of it."""
    start = file.read(_SAMPLE_BYTES) + file.readline(_SAMPLE_BYTES)
    text = _decoded(start + bytes(len(start) % 2))  # a line of UTF-16 ends a byte after its line feed
    file.seek(0)
    return TextIOWrapper(file, text.encoding if text else "utf-8", errors="replace")


def _decoded(data: bytes) -> CharsetMatch | None:
    """In the first encoding that fits. Left to judge how text looks, the library takes some UTF-8 for Windows-1252."""
    return from_bytes(
        data, cp_isolation=_ENCODINGS, steps=1, chunk_size=1, threshold=math.inf, preemptive_behaviour=False
    ).best()


def write_atomically(path: Path, content: str | bytes) -> None:
    """Leave either the old file or the whole new one, whatever happens on the way."""
    with naming(path):
        if path.exists() and not path.is_file():  # a device or a pipe must not be replaced by a file
            path.write_bytes(_as_bytes(content))
            return
        target = Path(os.path.realpath(path))
        with _draft(target, content) as draft:
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)


def create(path: Path, content: str) -> None:
    """Write a file that must not exist yet. The name is claimed only once there is something to put under it."""
    refuse_existing(path)
    with naming(path), _draft(path, content) as draft:
        path.touch(exist_ok=False)  # which closes the race with another writer
        draft.replace(path)


@contextmanager
def _draft(target: Path, content: str | bytes) -> Iterator[Path]:
    draft = target.with_name(f".fanwright-{secrets.token_hex(4)}")
    try:
        with draft.open("xb") as file:
            file.write(_as_bytes(content))
            file.flush()
            os.fsync(file.fileno())
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def _as_bytes(content: str | bytes) -> bytes:
    """A file's name, which a result may quote, need not be valid text."""
    return content.encode(errors="replace") if isinstance(content, str) else content


def refuse_existing(path: Path) -> None:
    if os.path.lexists(path):
        raise FileError(path, "this file already exists; choose another name")
