"""The oldest versions that pyproject.toml allows really work."""

import re
import sys
import tomllib

import pytest
from avr import output_of
from conftest import ROOT

# Between them, these use every dependency.
TESTS = ("commands", "descriptions", "docs", "files", "live", "live_process", "log_spellings", "server", "routes")


def lower_bounds():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = (needed for name, extra in project["optional-dependencies"].items() if name != "dev" for needed in extra)
    return [re.sub(r">=([^,]+).*", r"==\1", needed) for needed in (*project["dependencies"], *extras)]


def test_every_dependency_states_its_lower_bound():
    assert [needed for needed in lower_bounds() if "==" not in needed] == []


@pytest.mark.sweep
def test_it_works_with_every_dependency_at_its_lower_bound(tmp_path):
    python = tmp_path / "env/bin/python"
    output_of(sys.executable, "-m", "venv", tmp_path / "env")
    output_of(python, "-m", "pip", "install", f"{ROOT}[dev]", *lower_bounds())
    assert '"PartTable"' in output_of(python, "-m", "fanwright", "schema").stdout
    files = [f"tests/test_{name}.py" for name in TESTS]
    output_of(
        python, "-m", "pytest", "-q", "--basetemp", tmp_path / "tests", "-p", "no:cacheprovider", *files, cwd=ROOT
    )
