"""The app's Python: Pyodide, the libraries and the package, compiled and packed."""

import shutil
import subprocess
import sys
import tarfile
from collections.abc import Iterable, Iterator
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

HERE = Path(__file__).parent
ROOT = HERE.parent
PYODIDE = ROOT / "node_modules" / "pyodide"
PLOTLY = ROOT / "node_modules/plotly.js-basic-dist-min/plotly-basic.min.js"  # all that our charts use of it
_OPENED_BY_PYTHON = ("libraries", "fanwright", "tables")
_FOR_PYODIDE = ("--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14", "--ignore-requires-python")
# Not every host knows that .mjs is JavaScript.
_RUNTIME = {"pyodide.mjs": "pyodide.js", "pyodide.asm.mjs": "pyodide.asm.js", "pyodide.asm.wasm": "pyodide.asm.wasm"}
_NEVER_IMPORTED = {
    "python_stdlib": """
        _pydatetime.py _pydecimal.py _pyio.py _pyrepl argparse.py bdb.py cProfile.py cmd.py compileall.py
        configparser.py dbm doctest.py fileinput.py ftplib.py http imaplib.py mailbox.py modulefinder.py
        multiprocessing optparse.py pdb.py pickletools.py plistlib.py poplib.py profile.py pstats.py pyclbr.py pydoc.py
        smtplib.py socketserver.py sqlite3 tabnanny.py trace.py unittest wave.py wsgiref xml xmlrpc zipapp.py
        encodings/cp[05789]* encodings/cp1[01]* encodings/cp125[!2].py encodings/iso* encodings/koi8* encodings/mac_*
    """,
    "libraries": """
        *.dist-info **/tests **/*.a **/*.pxd **/*.pyi **/*_tests.*.so pydantic/experimental pydantic/mypy.py pydantic/v1
        numpy/_core/include numpy/f2py numpy/fft numpy/lib/recfunctions.py numpy/linalg/lapack_lite*.so
        numpy/polynomial numpy/random/_examples numpy/testing
    """,
    "fanwright": "**/__pycache__ fanwright/cli fanwright/live fanwright/web/static",
}


def wheels(folder: Path) -> list[Path]:
    """Exactly those that `requirements.txt` pins."""
    download = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "--only-binary=:all:", "--require-hashes"]
    subprocess.run([*download, *_FOR_PYODIDE, "-r", HERE / "requirements.txt", "-d", folder], check=True)
    return sorted(folder.glob("*.whl"))


def build(libraries: Iterable[Path], scratch: Path, out: Path) -> None:
    out.mkdir(parents=True)
    for name, renamed in _RUNTIME.items():
        shutil.copyfile(PYODIDE / name, out / renamed)
    shutil.unpack_archive(PYODIDE / "python_stdlib.zip", scratch / "python_stdlib")
    for wheel in libraries:
        shutil.unpack_archive(wheel, scratch / "libraries", "zip")
    shutil.copytree(ROOT / "src" / "fanwright", scratch / "fanwright" / "fanwright")
    for name, patterns in _NEVER_IMPORTED.items():
        _remove(scratch / name, patterns.split())
    subprocess.run(["node", HERE / "compile.js", scratch], check=True)
    _zip(scratch / "python_stdlib", out / "python_stdlib.zip")  # Python needs this one to start
    for name in _OPENED_BY_PYTHON:
        _tar(scratch / name, out / f"{name}.tar")
    subprocess.run(["node", HERE / "compress.js", out, *(f"{name}.tar" for name in _OPENED_BY_PYTHON)], check=True)


def _remove(folder: Path, patterns: list[str]) -> None:
    for pattern in patterns:
        for path in list(folder.glob(pattern)):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)


def _zip(folder: Path, archive: Path) -> None:
    with ZipFile(archive, "w") as packed:
        for name, content in _files(folder):
            packed.writestr(ZipInfo(name), content, ZIP_DEFLATED, 9)


def _tar(folder: Path, archive: Path) -> None:
    """Unlike a zip, it can be opened as a stream, and so is never whole in a phone's memory."""
    with tarfile.open(archive, "w") as packed:
        for name, content in _files(folder):
            member = tarfile.TarInfo(name)
            member.size = len(content)
            packed.addfile(member, BytesIO(content))


def _files(folder: Path) -> Iterator[tuple[str, bytes]]:
    """With no dates, so that the same files give the same archive, which an update need not fetch again."""
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        yield path.relative_to(folder).as_posix(), path.read_bytes()
