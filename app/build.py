"""Builds the static app: `python app/build.py [FOLDER [CACHE [SYSTEM]...]]`.

The folder is `dist/app` unless named. The diagnosis's tables are compiled afresh, unless a cache of them is named.
If systems are named, as for a test, only their tables are shipped, and the app compiles any other that it needs.
"""

import hashlib
import json
import shutil
import sys
from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import python_runtime
from licences import licences
from prepared import prepare
from python_runtime import HERE, PLOTLY, PYODIDE, ROOT

from fanwright.loading.loader import catalog, generic
from fanwright.web.in_browser import MOST_LOG_BYTES
from fanwright.web.library import Library
from fanwright.web.page_files import page_files
from fanwright.web.routes import contents

_SERVICE_WORKER = "service-worker.js"


def build(out: Path, cache: Path | None = None, systems: Sequence[str] = ()) -> None:
    """The last build stays until this one is whole."""
    if out.exists() and any(out.iterdir()) and not (out / _SERVICE_WORKER).exists():
        raise SystemExit(f"{out} holds something other than the app, so it is left alone")
    out.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=out.parent) as scratch:
        draft = Path(scratch, "app")
        _add_python(Path(scratch), draft, cache or Path(scratch, "cache"), systems or (*catalog(), *generic()))
        _add_page(draft)
        seal(draft)
        shutil.rmtree(out, ignore_errors=True)
        draft.rename(out)


def _add_python(scratch: Path, app: Path, cache: Path, systems: Sequence[str]) -> None:
    folder = app / "python"
    wheels = python_runtime.wheels(scratch / "wheels")
    (scratch / "sources").mkdir()
    prepare(systems, cache, scratch / "sources" / "tables")
    python_runtime.build(wheels, scratch / "sources", folder)
    (app / "licences.txt").write_text(licences(wheels), encoding="utf-8-sig")  # a host may name no encoding
    lock = json.loads((PYODIDE / "pyodide-lock.json").read_text(encoding="utf-8")) | {"packages": {}}
    sizes = {path.name: path.stat().st_size for path in sorted(folder.iterdir()) if path.suffix != ".js"}
    _write_worker(app, "python.js", "BUILD", {"code": _version_of(folder), "sizes": sizes, "lock": lock})


def _add_page(app: Path) -> None:
    for name, path in (page_files() | {"plotly.js": PLOTLY}).items():
        (app / name).parent.mkdir(exist_ok=True)
        shutil.copyfile(path, app / name)
    library = contents(Library([]), MOST_LOG_BYTES) | {"python": True, "version": _version_of(app)}
    (app / "library.json").write_text(json.dumps(library), encoding="utf-8")


def seal(app: Path) -> None:
    """Lists every file for the service worker. Whoever changes one afterwards must seal the app again."""
    _write_worker(app, _SERVICE_WORKER, "FILES", _hashes(app))


def _hashes(folder: Path) -> dict[str, str]:
    hashes = {}
    for path in sorted(path for path in folder.rglob("*") if path.is_file() and path.name != _SERVICE_WORKER):
        digest = b64encode(hashlib.sha256(path.read_bytes()).digest()).decode()
        hashes[path.relative_to(folder).as_posix()] = f"sha256-{digest}"
    return hashes


def _version_of(folder: Path) -> str:
    return hashlib.sha256(repr(_hashes(folder)).encode()).hexdigest()[:16]


def _write_worker(app: Path, name: str, constant: str, value: object) -> None:
    source = (HERE / name).read_text(encoding="utf-8")
    (app / name).write_text(f"const {constant} = {json.dumps(value, indent=2)};\n\n{source}", encoding="utf-8")


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else ROOT / "dist" / "app"
    build(folder, Path(sys.argv[2]) if sys.argv[2:] else None, sys.argv[3:])
    print(f"The app is in {folder}. To try it: python3 -m http.server --bind 127.0.0.1 --directory {folder}")
