"""Every circuit's table, compiled here once so that no phone has to."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from fanwright.diagnosis.tables.disk_cache import own_folder
from fanwright.diagnosis.tables.prebuilding import compile_whole
from fanwright.loading.loader import catalog, generic, load


def prepare(folder: Path) -> None:
    with ProcessPoolExecutor() as pool:
        list(pool.map(partial(_compile_into, folder), (*catalog(), *generic())))


def _compile_into(folder: Path, name: str) -> None:
    own_folder.set(folder)
    compile_whole(load(name))
