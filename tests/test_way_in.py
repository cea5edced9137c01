"""The dialogue about any car, as an owner meets it at the terminal."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
from conftest import ROOT

import fanwright
from fanwright.case.file import load_case, without_skipped
from fanwright.diagnosis.intake.tools import tools_in
from fanwright.errors import FanwrightError

DEAD = ("never comes on",)
UNSURE_OF_THE_REST = ("1", "none")


def test_the_readme_shows_what_the_demo_prints(cli, typing):
    typing(*(ROOT / "examples" / "owner.txt").read_text("utf-8").splitlines())
    said = cli("diagnose").text
    shown = re.search(
        r"^```text\n\$ fanwright diagnose\n(.*?)^```", (ROOT / "README.md").read_text("utf-8"), re.M | re.S
    )
    rest = said
    for piece in (" ".join(piece.split()) for piece in re.split(r"\.\.\.|^> ", shown[1], flags=re.M)):
        assert piece in rest, said
        rest = rest[rest.index(piece) + len(piece) :]


def test_a_case_that_shows_its_circuit_is_drawn_and_becomes_a_description(cli, typing, write):
    car = 'year = 2006\nmake = "Mini"\nmodel = "Cooper"\nfans = 1\nplug_wires = 3\nrelays = 2\nresistor = true\n'
    write(f'tools = ["meter"]\n[car]\n{car}[[seen]]\ncomplaint = "no-low-speed"\n', "2006-mini-cooper-case.toml")
    typing("later")
    cli("diagnose", "2006-mini-cooper-case.toml", "--resume")
    drawing = Path("2006-mini-cooper-case-circuit.svg").read_text("utf-8")
    assert re.match("<svg.*>Engine computer<.*>A generic circuit", drawing, re.S)
    assert cli("new", "mini.toml", "--from", "2006-mini-cooper-case.toml").status == 0
    mini = fanwright.load("mini.toml")
    assert (str(mini.covers[0]), mini.family, "resistor" in mini.parts) == ("2006 Mini Cooper", None, True)


def test_a_case_whose_circuit_is_open_makes_no_description_and_no_drawing(cli, write, tmp_path):
    case = write("[car]\nfans = 1\n")
    assert "does not yet show which circuit" in " ".join(cli("new", tmp_path / "mine.toml", "--from", case).err.split())
    assert cli("diagnose", case, "--report", tmp_path / "report.html").status == 0
    assert "<svg" not in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize("unknown", ["I don't know", "not sure", "?"])
def test_not_to_know_is_always_an_answer(unknown, cli, typing):
    typing(*DEAD, unknown, "yes", *[unknown] * 3)
    assert cli("diagnose").status == 0
    case = load_case(Path("car-case.toml"))
    assert (str(case.car), case.car.sights, case.tools, len(case.skipped)) == ("", (), frozenset(), 1)


def test_a_catalog_car_gets_its_description_once_its_owner_agrees(cli, typing):
    typing(*DEAD, "yes", "1", *UNSURE_OF_THE_REST)
    cli("diagnose", "jeep", "cherokee", "--case", "yes.toml")
    typing(*DEAD, "yes", "2", "1", *UNSURE_OF_THE_REST)
    cli("diagnose", "jeep cherokee", "--case", "no.toml")
    agreed, declined = (load_case(Path(name)).system.reference for name in ("yes.toml", "no.toml"))
    assert (agreed, declined.startswith("generic-")) == ("cherokee", True)


def test_a_belt_driven_fan_ends_the_dialogue_with_what_to_check(cli, typing):
    typing(*DEAD, "yes", "4", "1")
    said = cli("diagnose", "2002 ford ranger").text
    assert re.search("the belt often turns the only fan.*outside our scope.*What to check", said)
    assert "Which tools" not in said


def test_is_it_normal_needs_no_test(cli, typing):
    typing("is it normal?", "yes", "1", "I don't know", "none")
    assert "the fan starts at 105 °C" in cli("diagnose", "2004 mini cooper").text


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("missing.toml", "there is no file"),
        ("my 2006 mini.toml", "there is no file"),
        ("cases/mini", "there is no file"),
        ("cheroke", "did you mean 'cherokee'"),
    ],
)
def test_a_missing_file_or_a_slip_is_no_car(typed, message, cli):
    ran = cli("diagnose", typed)
    assert (ran.status, message in " ".join(ran.err.split())) == (2, True)


@pytest.mark.parametrize(
    ("typed", "tools"),
    [
        ("a multimeter and a test light", {"meter", "test-light"}),
        ("I don't have any", set()),
        ("OBD reader", {"scan-tool"}),
    ],
)
def test_tools_are_taken_in_an_owners_words(typed, tools):
    assert tools_in(typed) == tools


def test_a_tool_beside_a_denial_is_asked_about_again():
    with pytest.raises(FanwrightError, match="just the tools that you have"):
        tools_in("a meter but no scan tool")


def test_a_look_that_is_skipped_loses_none_of_the_others(cli, typing):
    Path("soul.toml").write_text('[car]\nfans = 2\n[[seen]]\ncoolant = "hot"\nfans = "off"\n', "utf-8")
    typing("skip", "sound")
    cli("diagnose", "soul.toml", "--resume")
    case = load_case(Path("soul.toml"))
    assert (case.seen[-1].words()["plug"], case.skipped[0].words()["plug"]) == ({"fan2": "sound"}, {"fan1": None})
    Path("soul.toml").write_text(without_skipped(Path("soul.toml").read_text("utf-8")), "utf-8")
    assert load_case(Path("soul.toml")) == replace(case, skipped=())
