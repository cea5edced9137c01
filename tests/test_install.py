"""Installed outside the checkout, it runs with its catalog, templates and page."""

import subprocess
import sys
import sysconfig

import httpx
import pytest
from avr import output_of
from conftest import ROOT
from serving import served_app


def from_a_wheel(folder):
    output_of(sys.executable, "-m", "build", "--wheel", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


def from_git(folder):
    if subprocess.run(["git", "rev-parse", "HEAD"], cwd=ROOT, capture_output=True).returncode:
        pytest.skip("this copy is not a git repository")
    return f"git+file://{ROOT}"


@pytest.mark.parametrize("source", [from_a_wheel, pytest.param(from_git, marks=pytest.mark.sweep)])
def test_an_installed_copy_runs(source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    python, command = tmp_path / "env/bin/python", tmp_path / "env/bin/fanwright"
    output_of(sys.executable, "-m", "venv", tmp_path / "env")
    output_of(python, "-m", "pip", "install", "--no-deps", source(tmp_path))
    # The dependencies are borrowed from this environment. A folder named in a .pth file brings no .pth of its own.
    (next(tmp_path.glob("env/lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    assert str(tmp_path) in output_of(python, "-c", "import fanwright; print(fanwright.__file__)").stdout
    assert "Fan starts" in output_of(command, "simulate", "caravan-manual").stdout
    output_of(command, "new", "mine.toml", "--design", "arduino-pwm")
    assert "void loop" in output_of(command, "export", "mine.toml", "--to", "arduino").stdout
    with served_app(python=python) as address:
        assert [httpx.get(address + file).status_code for file in ("", "main.js", "report.css", "plotly.js")] == [
            200
        ] * 4
