import tomllib

import pytest
from conftest import DEAD_FAN
from interviews import KITS

import fanwright
from fanwright.case.entry import read_entry
from fanwright.case.file import Case, case_text, load_case
from fanwright.diagnosis.result import Diagnosis
from fanwright.diagnosis.tables.circuit_tests import candidate_steps
from fanwright.vehicle.setup import read_setup


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ('colant = "hot"\nfans = { main_fan = "off" }', "did you mean 'coolant'"),
        ('fans = { main_fann = "off" }', "did you mean 'main_fan'"),
        ('volts = { red = "fan_relay.30", black = "ground", reads = "12 A" }', "not a unit of voltage"),
        ('ohms = { red = "bench:fan_relay.85", black = "ground", reads = "OL" }', "must be in 'remove'"),
        ('fan = "main_fan"\nlevel = "low"', "it goes with 'complaint'"),
        ('complaint = "never-run"', "did you mean 'never-runs'"),
        ('looks = { resistor = "melted" }', "unknown part, or kind of part"),
        ("scan_pressure = 2600", "needs a unit"),
        ('repaired = "wiring"', "name the one that was repaired"),
        ('command = "on"\nkey = "off"\nfans = { main_fan = "off" }', "key off"),
    ],
)
def test_a_mistake_in_a_case_names_its_entry_and_line(cli, write, entry, words):
    ran = cli("diagnose", write(f"{DEAD_FAN}[[seen]]\n{entry}\n"))
    assert ran.status == 2
    assert "line 6: [[seen]] entry 2: " in ran.err
    assert words in ran.err


@pytest.mark.parametrize("reads", ['"12.6"', "12.6", '"12,6"'])
def test_a_bare_number_is_in_the_unit_that_its_key_names_but_a_temperature_needs_one(write, reads):
    entry = f'[[seen]]\nbattery = {reads}\nvolts = {{ red = "fan_fuse.1", black = "ground", reads = {reads} }}\n'
    seen = load_case(write(DEAD_FAN + entry)).seen[1]
    assert (seen.answers, seen.setup.supply) == ((12.6,), 12.6)
    with pytest.raises(fanwright.FanwrightError, match="needs a unit"):
        load_case(write(f"{DEAD_FAN}[[seen]]\nscan_coolant = {reads}"))


def test_setups_survive_being_written_and_read_again():
    system = fanwright.load("lf1")
    for step in candidate_steps(system, KITS["scan"], 113):
        assert read_setup(system, step.setup.words()) == step.setup
        assert read_entry(system, step.words(), answered=False) == step


def test_any_name_of_a_system_survives_being_written():
    name = 'my "car"\\ \x7f\n\u2028é.toml'
    assert tomllib.loads(case_text(Case(fanwright.load("lf1")), name))["system"] == name


def test_ctrl_c_in_the_dialogue_loses_no_answer_and_it_resumes(cli, typing, tmp_path):
    complaint = ("my fan won't come on", "yes", "225 F", "meter")
    typing(*complaint, "skip", "own", "blown", "key=off", "fan_fuse", "no", "I can't do that one")
    assert cli("diagnose", "cherokee").status == 0
    path = tmp_path / "cherokee-case.toml"
    case = load_case(path)
    assert [entry.answers for entry in case.seen] == [("never-runs",), (pytest.approx(107.2, abs=0.1),), (False,)]
    assert (len(case.skipped), case.tools) == (2, {"meter"})
    assert Diagnosis(case).next not in case.skipped
    typing("undo", "undo")
    cli("diagnose", path, "--resume")
    assert len(load_case(path).seen) == 2


def test_the_words_that_people_use_for_several_things_at_once_are_read(write):
    entries = """
        [[seen]]
        complaint = "No low speed"
        fan = "MAIN_FAN"
        peak = "250 °F"
        [[seen]]
        fans = "off"
        fuses = "Sound"
        relays = "sound"
        plug = { fuse = "melted", main_fan = "sound" }
        direct = { aux_fan = "running" }
        """
    case = load_case(write(f'system = "prizm"\nreplaced = ["relay", "thermostat", "resistor"]\n{entries}'))
    assert case.seen[0].words() == {"complaint": "no-low-speed", "fan": "main_fan", "peak": "121.1 °C"}
    assert case.seen[1].words()["fans"] == {"main_fan": "off", "aux_fan": "off"}
    assert case.new_parts == {**dict.fromkeys(case.system.relays, 1 / 5), "cooling:thermostat": 1}
