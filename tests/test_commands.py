"""The JSON keys and flags that programs rely on, and the main job on a real log."""

import pytest
from conftest import ONE_RELAY

import fanwright

PLAIN = "time (s),coolant (°F),ac,ac_pressure (psi),speed (km/h)\n0,160,0,90,0\n10,160,1,150,0\n20,160,1,230,0\n"


def test_state_has_its_keys(cli):
    state = cli("state", "prizm", "--ac", "--ac-pressure", "250psi", "--remove", "fan3_relay", "--json").json
    assert {"stage", "fans", "relays", "points", "blown", "codes", "why"} <= state.keys()
    assert state["fans"]["main_fan"].keys() == {"volts", "amps", "rpm"}
    assert state["relays"]["fan1_relay"] == {"energized": False}
    assert state["points"]["fan3_relay.30"] is None


@pytest.mark.parametrize("pair", [["fan_relay.85,ground"], ["fan_relay.85=ground"], ["fan_relay.85", "ground"]])
def test_a_jumper_can_be_typed_several_ways(cli, pair):
    assert cli("state", "cherokee", "--jumper", *pair, "--json").json["relays"]["fan_relay"]["energized"]


def test_list_names_the_catalog(cli):
    assert [system["name"] for system in cli("list", "--json").json["systems"]] == fanwright.catalog()


def test_fahrenheit_is_the_users_choice(cli):
    assert "coolant is 212 °F" in cli("state", "lf1", "--coolant", "100C", "--units", "F").text


def test_replay_reports_a_change_of_drive_within_one_stage(cli, write):
    changes = cli("replay", "prizm", write(PLAIN, "log.csv"), "--battery", "12", "--json").json["changes"]
    found = [(c["time_s"], c["stage"], round(c["fans"]["main_fan"]["volts"])) for c in changes]
    assert found == [(0, "normal", 0), (10, "normal", 6), (20, "normal", 12)]


def test_replay_says_what_it_took_and_what_was_absent(cli, write):
    text = cli("replay", "trans-sport", write("time (s),coolant (°F)\n0,200\n", "log.csv")).text
    assert "coolant from 'coolant (°F)' in °F" in text
    assert "starts no fan: A/C pressure, road speed" in text


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("time (s),speed (km/h)\n0,1\n", "line 1: the header has no coolant"),
        ("time (s),coolant\n0,90\n", "--unit coolant=C"),
    ],
)
def test_a_log_that_cannot_be_used_exits_2(cli, write, text, words):
    ran = cli("replay", "prizm", write(text, "log.csv"))
    assert ran.status == 2
    assert words in ran.err


def test_a_chart_is_one_file_and_never_replaces_its_log(cli, write, tmp_path):
    log, chart = write(PLAIN, "log.csv"), tmp_path / "chart.html"
    assert cli("replay", "prizm", log, "--chart", chart).status == 0
    assert "Plotly.newPlot" in chart.read_text(encoding="utf-8")
    assert cli("replay", "prizm", log, "--chart", log).status == 2
    assert log.read_text(encoding="utf-8") == PLAIN


def test_one_relay_starts_its_fan_six_times_on_the_real_idle_log(cli, shared):
    changes = cli("replay", ONE_RELAY, shared / "logs/etios-idle39.csv", "--json").json["changes"]
    starts = [change["time_s"] for change in changes if change["stage"] == "on"]
    assert (len(starts), starts[0]) == (6, 129)


def test_the_prizm_on_the_real_idle_log_starts_once_and_never_cools_enough_to_stop(cli, shared):
    changes = cli("replay", "prizm", shared / "logs/etios-idle39.csv", "--json").json["changes"]
    assert [change["stage"] for change in changes] == ["normal", "high"]
    assert "93 °C is at or above 92.8 °C" in changes[1]["why"][0]
