"""No answer is lost, misread or asked for again at the terminal."""

import signal
import subprocess
import sys
import tomllib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from conftest import DEAD_FAN, DEAD_FANS, sampled
from interviews import KITS, complaining

import fanwright
from fanwright import units
from fanwright.case import file
from fanwright.diagnosis.result import Diagnosis
from fanwright.diagnosis.tables.compiler import Compiler
from fanwright.system.faults import distinct_faults

OPENING = ("never-runs", "yes", "1")
RELAY_OUT = (
    '[[seen]]\nkey = "on"\nremove = ["fan_relay"]\nvolts = { red = "fan_relay.30", black = "ground", reads = 12.4 }\n'
)


def dialogue(system, seed, stop_at):
    """The steps of one from a complaint to the end of its repair's checks, each read back from the case's text."""
    dice, faults, started = np.random.default_rng(seed), distinct_faults(system), None
    while not started:
        started = complaining(system, KITS["meter"], [faults[dice.integers(len(faults))]], dice.integers(2**32))
    car, case = started
    text = file.case_text(replace(file.new_case(system, None, stop_at), seen=case.seen[:1]), system.reference)
    for _ in range(40):
        found = Diagnosis(file.read_case(text, "case", fanwright.load))
        yield found.verdict, found.next
        if found.next:
            text = file.appended(text, car.answer(found.next))
        elif found.case.last_repair is None:
            mended = tuple(fault.group for fault in car.faults)
            car.repair(mended)
            text = file.appended(text, replace(found.repair, repaired=mended))
        else:
            return


@pytest.mark.parametrize("name", sampled(fanwright.catalog(), 3))
def test_a_dialogue_in_fahrenheit_is_the_one_in_celsius(name):
    seed = fanwright.catalog().index(name)
    settings = fanwright.load(name), seed, "229 °F" if seed % 2 else None
    in_celsius = list(dialogue(*settings))
    with units.preferring(fahrenheit=True):
        assert list(dialogue(*settings)) == in_celsius
    assert in_celsius[-1][1] is None


def test_the_reminder_to_put_things_back_outlasts_a_reading_and_a_resume(cli, typing, write):
    case = write(DEAD_FAN + "[[seen]]\nac_works = true\n" + RELAY_OUT)
    typing("own", "The coolant's level", "full", "own", "Look at a fan", "running", "cold", "Nothing", "1", "off")
    screens = cli("diagnose", case, "--resume", "--tools", "none").text.split("What did you observe")
    assert len(file.load_case(case).seen) == 5
    assert ["put back what the last test moved" in screen for screen in screens] == [True] * 3


def answering(monkeypatch, *typed):
    """As `typing`, but a function among the lines is called in its turn, as if from elsewhere."""
    waiting = list(typed)

    def read(prompt):
        while waiting and callable(waiting[0]):
            waiting.pop(0)()
        if not waiting:
            raise KeyboardInterrupt
        return waiting.pop(0)

    monkeypatch.setattr("builtins.input", read)


def test_a_second_dialogue_that_takes_the_same_file_is_not_overwritten(cli, monkeypatch, tmp_path):
    path = tmp_path / "case.toml"
    answering(monkeypatch, lambda: path.write_text(DEAD_FAN, "utf-8"), *OPENING)
    told = cli("diagnose", "tracer", "--case", path, "--tools", "meter").text
    assert (path.read_text("utf-8"), "is now in use" in told) == (DEAD_FAN, True)
    assert file.load_case(tmp_path / "case-2.toml").seen[0].answers == ("never-runs",)


def test_two_dialogues_on_one_case_keep_each_others_answers(cli, monkeypatch, write):
    path = write(DEAD_FANS)

    def the_other_answers():
        path.write_text(path.read_text("utf-8") + '[[seen]]\nkey = "off"\nlevel = "full"\nfuses = "blown"\n', "utf-8")

    answering(monkeypatch, "corroded", the_other_answers, "sound", "quit")
    cli("diagnose", path, "--resume")
    assert [entry.answers for entry in file.load_case(path).seen] == [
        ("off", "off"),
        ("full", "blown"),
        ("corroded", "sound"),
    ]
    answering(monkeypatch, the_other_answers, "undo")
    assert "nothing was taken back" in cli("diagnose", path, "--resume").text
    assert len(file.load_case(path).seen) == 4


@pytest.mark.parametrize(
    ("typed", "kept"),
    [(OPENING[:1], {"complaint": "never-runs"}), ((*OPENING, "corroded"), {"plug": {"main_fan": "corroded"}})],
)
def test_a_kill_loses_no_answer(tmp_path, typed, kept):
    command = [sys.executable, "-u", "-m", "fanwright", "diagnose", "tracer", "--tools", "meter", "--case", "case.toml"]
    with subprocess.Popen(command, cwd=tmp_path, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as running:
        running.stdin.write("".join(f"{line}\n" for line in typed).encode())
        running.stdin.flush()
        told = b""
        while told.count(b"\n> ") <= len(typed) and (more := running.stdout.read1()):
            told += more
        running.send_signal(signal.SIGKILL)
    assert tomllib.loads((tmp_path / "case.toml").read_text("utf-8"))["seen"][-1].items() >= kept.items()


def test_undo_in_the_opening_takes_back_its_last_answer(cli, typing):
    typing("noisy", "undo", *OPENING)
    cli("diagnose", "tracer", "--tools", "meter", "--case", "case.toml")
    assert [entry.answers for entry in file.load_case(Path("case.toml")).seen] == [("never-runs",)]


def test_the_owners_sentence_is_in_the_case_and_the_report_as_text(cli, typing):
    words = 'Fan won\'t come on <b>since</b> the [[seen]] "purple" incident'
    typing(words, "yes", "1")
    cli("diagnose", "tracer", "--tools", "meter", "--case", "case.toml")
    assert tomllib.loads(Path("case.toml").read_text("utf-8"))["said"] == words
    assert words in cli("diagnose", "case.toml", "--report", "report.html").text
    assert "come on &lt;b&gt;since&lt;/b&gt; the [[seen]]" in Path("report.html").read_text("utf-8")


@pytest.mark.sweep
def test_a_case_of_100_entries_about_any_car_is_solved_a_bounded_number_of_times(write, monkeypatch):
    """Each of the 32 generic circuits for each entry would be 3200."""
    solves, solve = [], Compiler.solve

    def counted(compiler, step, thermometer):
        solves.append(step)
        assert len(solves) < 1000
        return solve(compiler, step, thermometer)

    monkeypatch.setattr(Compiler, "solve", counted)
    entries = (f'[[seen]]\nkey = "on"\ncoolant = "{20 + number % 40} °C"\nfans = "off"\n' for number in range(100))
    assert len(fanwright.diagnose(write("[car]\n" + "".join(entries))).belief.reports) == 100
