"""Files that a release stored open, whole, in this one. Never edit or regenerate those in `released/`.

`format-1` holds what `new`, `diagnose`, `audit` and `run --record` wrote, a scenario, and what the page kept.
Those with `any-car`, `audit`, `browser` or `electronic` in their names are from 8fb37db, and the rest from 43c4faa.
"""

import csv
import tomllib
from math import inf

import pytest
from conftest import ROOT

import fanwright
from fanwright.case.file import load_case
from fanwright.logs.read import read_log
from fanwright.vehicle.scenario import load_scenario

FORMAT_1 = ROOT / "tests/released/format-1"
# By what each file says, the stages that 94 °C and 101 °C bring.
DESCRIPTIONS = {
    "one-fan": ("off", "on"),
    "two-staged": ("low", "high"),
    "series-parallel": ("low", "high"),
    "two-speed": ("low", "high"),
    "pwm": ("variable", "variable"),
    "arduino-relays": ("low", "high"),
    "arduino-pwm": ("variable", "variable"),
    "pi": ("off", "on"),
}


@pytest.mark.parametrize("name", DESCRIPTIONS)
def test_a_description_keeps_its_parts_wires_pins_and_stages(name):
    path = FORMAT_1 / f"{name}.toml"
    written, system = tomllib.loads(path.read_text(encoding="utf-8")), fanwright.load(path)
    assert written["parts"].keys() <= system.parts.keys()
    assert written["wires"].keys() <= system.wires.keys()
    for section in ("inputs", "outputs"):
        for job, pin in written.get("board", {}).get(section, {}).items():
            assert system.board.pin_names()[job] == pin["pin"]
    warm, hot = (fanwright.state(system, coolant=coolant) for coolant in ("94 °C", "101 °C"))
    assert (warm.stage, hot.stage) == DESCRIPTIONS[name]
    assert all(fan.rpm > 1500 for fan in hot.fans.values())
    assert fanwright.check(system).findings == []


def test_a_case_keeps_every_answer():
    case = load_case(FORMAT_1 / "case.toml")
    assert (case.tools, case.stop_at) == ({"meter", "jumper"}, 110)
    assert [entry.answers for entry in case.seen] == [("off",), (False,), (12.4,)]
    assert (case.seen[0].recalled, case.seen[0].setup.coolant) == (True, 107.222)
    assert [entry.setup.remove for entry in case.skipped] == [("coolant_sensor",)]
    assert fanwright.diagnose(FORMAT_1 / "case.toml").verdict == "undecided"


def test_a_case_about_any_car_keeps_its_car_its_repair_and_what_was_skipped():
    path = FORMAT_1 / "any-car-case.toml"
    case = load_case(path)
    assert (str(case.car), case.car_as_seen.seen) == ("2006 Mini Cooper", {"fans": 1, "relays": 2})
    assert [len(entry.answers) for entry in case.seen] == [1, 1, 8, 1, 1, 0]
    assert (case.seen[4].answers, case.seen[5].repaired, len(case.skipped)) == ((inf,), ("resistor",), 1)
    assert fanwright.diagnose(path).to_json()["repair"]["status"] == "checking"


def test_a_case_from_an_audit_keeps_its_finding():
    case = load_case(FORMAT_1 / "audit-case.toml")
    assert [(entry.setup.coolant, entry.answers) for entry in case.seen] == [(116, (False,))]
    assert fanwright.diagnose(FORMAT_1 / "audit-case.toml").to_json()["drive"] == "no"


@pytest.mark.parametrize("name", ["any-car", "electronic-fan"])
def test_a_description_from_a_case_or_a_design_keeps_its_parts_and_cools_a_hot_engine(name):
    path = FORMAT_1 / f"{name}.toml"
    written, system = tomllib.loads(path.read_text(encoding="utf-8")), fanwright.load(path)
    assert written["parts"].keys() <= system.parts.keys()
    assert written["wires"].keys() <= system.wires.keys()
    assert all(fan.rpm > 1500 for fan in fanwright.state(system, coolant="115 °C").fans.values())


def test_a_scenario_keeps_every_leg():
    scenario = load_scenario(str(FORMAT_1 / "hill.toml"))
    assert [(leg.seconds, leg.key) for leg in scenario.legs] == [(60, "running"), (90, "running"), (10, "off")] * 2
    climb = scenario.legs[0].duty
    assert (scenario.coolant, climb.ambient, climb.load, climb.ac) == (92, pytest.approx(35), 0.7, True)
    assert fanwright.simulate("cherokee", FORMAT_1 / "hill.toml").changes


def test_a_recording_keeps_every_row():
    path = FORMAT_1 / "recording.csv"
    times, coolant, ac, keys, fan = zip(*list(csv.reader(path.read_text("utf-8").splitlines()))[1:], strict=True)
    log = read_log(path)
    for name, cells in {"coolant": coolant, "ac": ac, "fan": fan}.items():
        assert log.channels[name].values.tolist() == list(map(float, cells))
    assert log.time.tolist() == list(map(float, times))
    assert log.channels["key"].values.tolist() == [{"off": 0, "running": 3}[key] for key in keys]
    assert log.warnings == ()
    assert fanwright.replay(FORMAT_1 / "arduino-relays.toml", path).changes[0].stage == "low"
