import gc
import json
import os
import random
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

import fanwright
from fanwright.case.entry import read_entry
from fanwright.case.file import Case, case_about, entry_in
from fanwright.cli import main
from fanwright.diagnosis.result import Diagnosis
from fanwright.generic.car import Car
from fanwright.render.diagnosis.ending import ending_blocks
from fanwright.render.diagnosis.verdict import verdict_blocks

ROOT = Path(__file__).parent.parent
ONE_RELAY = ROOT / "examples" / "one-relay.toml"
DEAD_FAN = 'system = "cherokee"\n[[seen]]\ncoolant = "hot"\nfans = { main_fan = "off" }\n'
DEAD_FANS = 'system = "deville"\n[[seen]]\ncoolant = "hot"\nfans = "off"\n'  # whose two plugs are asked about in turn


pytest_plugins = ["browsing"]
gc.set_threshold(200_000)  # as the command does


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, as many tests wait on a clock or a browser."""
    return os.cpu_count() + 1


@pytest.fixture(scope="session")
def run_folder(tmp_path_factory):
    """The one that all the workers share."""
    own = tmp_path_factory.getbasetemp()
    return own.parent if "PYTEST_XDIST_WORKER" in os.environ else own


@pytest.fixture(scope="session", autouse=True)
def _one_cache_for_the_run(run_folder):
    """A table is compiled once, whichever worker needs it first."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(run_folder / "cache"))
        patch.delenv("FANWRIGHT_UNITS", raising=False)
        yield


@pytest.fixture
def shared():
    folder = ROOT.parent / "shared"
    if not (folder / "logs").is_dir():
        pytest.skip("the real logs and repair cases are not beside this checkout")
    return folder


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def text(self):
        return " ".join(self.out.split())


@pytest.fixture
def cli(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Ran(stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def write(tmp_path):
    def file(text, name="file.toml"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return file


@pytest.fixture
def typing(monkeypatch, tmp_path):
    """Type these lines, then press Ctrl-C."""

    def lines(*typed):
        waiting = list(typed)

        def read(prompt):
            if not waiting:
                raise KeyboardInterrupt
            return waiting.pop(0)

        monkeypatch.setattr("builtins.input", read)

    monkeypatch.chdir(tmp_path)
    return lines


def sampled(values, count):
    """Parameters of which `make test` tries a seeded few, and `make sweep` the rest."""
    kept = random.Random(1).sample(range(len(values)), count)
    return [v if n in kept else pytest.param(v, marks=pytest.mark.sweep) for n, v in enumerate(values)]


def case_of(system, *entries, **settings):
    """A case about a system, or one of that name, with entries as a file would write them."""
    system = fanwright.load(system) if isinstance(system, str | Path) else system
    return Case(system, seen=tuple(read_entry(system, entry) for entry in entries), **settings)


def any_car(sights, *entries, year=2005, **settings):
    """A case about a car of which only the year, and what is under its hood, are known."""
    case = replace(case_about(Car(year).with_sights(sights)), **settings)
    for words in entries:
        case = case.with_entry(entry_in(case, words))
    return case


def one_relay(*edits, more=""):
    """The one-relay example's text, with each old piece replaced by the new one after it."""
    text = ONE_RELAY.read_text(encoding="utf-8")
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in text, old
        text = text.replace(old, new)
    return text + more


def words_in(blocks):
    """All that these blocks say."""
    said = []
    for block in blocks:
        said += [getattr(block, "text", ""), *getattr(block, "items", ())]
        said += [cell for row in getattr(block, "rows", ()) for cell in row]
    return " ".join(filter(None, said))


def told(case):
    """Its verdict and what to do, in words."""
    diagnosis = Diagnosis(case)
    return words_in(verdict_blocks(diagnosis, ending_blocks(diagnosis)))
