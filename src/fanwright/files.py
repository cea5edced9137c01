"""Reading and writing users' files: bounded on the way in, atomic on the way out."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fanwright.errors import FileError


@contextmanager
def naming(path: object) -> Iterator[None]:
    """Turn the system's complaints about a file into one of ours."""
    try:
        yield
    except OSError as error:
        raise FileError(path, (error.strerror or str(error)).lower()) from None
    except UnicodeDecodeError:
        raise FileError(path, "this is not UTF-8 text; save it again as UTF-8") from None


def read_text(path: Path, most_bytes: int) -> str:
    with naming(path), path.open("rb") as file:
        data = file.read(most_bytes + 1)
        if len(data) > most_bytes:
            raise FileError(path, f"the file is larger than the limit of {most_bytes // 1000} kB")
        return data.decode("utf-8-sig")


def write_atomically(path: Path, content: str | bytes) -> None:
    """Leave either the old file or the whole new one, whatever happens on the way."""
    data = content.encode() if isinstance(content, str) else content
    with naming(path):
        if path.exists() and not path.is_file():  # a device or a pipe must not be replaced by a file
            path.write_bytes(data)
            return
        target = path.resolve()
        draft = target.with_name(f".{target.name}.{secrets.token_hex(4)}")
        try:
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def create(path: Path, content: str) -> None:
    """Write a file that must not exist yet. Claiming the name first closes the race with another writer."""
    refuse_existing(path)
    with naming(path):
        path.touch(exist_ok=False)
    write_atomically(path, content)


def refuse_existing(path: Path) -> None:
    if path.exists() or path.is_symlink():
        raise FileError(path, "this file already exists; choose another name")
