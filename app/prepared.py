"""Every circuit's table, compiled here once so that no phone has to."""

import zlib
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from fanwright.diagnosis.tables import disk_cache
from fanwright.diagnosis.tables.prebuilding import compile_whole
from fanwright.loading.loader import load


def prepare(systems: Iterable[str], cache: Path, out: Path) -> None:
    """Compile the tables in a cache, which may hold some already, and copy them out."""
    out.mkdir()
    with ProcessPoolExecutor() as pool:
        for file in pool.map(partial(_compiled_in, cache), systems):
            # The archive can use what tables have in common only if they are not compressed. `python.js` does that.
            (out / file.name).write_bytes(zlib.decompress(file.read_bytes()))


def _compiled_in(cache: Path, name: str) -> Path:
    disk_cache.own_folder.set(cache)
    compile_whole(system := load(name))
    return disk_cache.file_for(system.fingerprint)
