"""What `show`, `state` and `check` say must be what the fans really do."""

import re

import pytest
from conftest import one_relay
from designs import TRINARY, causes
from pytest import approx

import fanwright
from fanwright import state
from fanwright.generic.starters import starter
from fanwright.loading.loader import load_text

GATED = """extends = "lf1"
[[stages]]
name = "medium"
when = [{ ac_pressure = "above 1700 kPa", until = "below 1400 kPa", starts_if = { speed = "above 20 km/h" } }]
[[stages]]
name = "high"
when = [{ coolant = "above 112 °C", until = "below 108 °C", starts_if = { speed = "above 60 km/h" } }]
"""
OVERRIDDEN = one_relay(
    "[parts]\n",
    '[parts]\noverride = { kind = "switch", label = "Override switch" }\n',
    '"pcm.fan"]',
    '"pcm.fan", "override.1"]\noverride_ground = ["override.2", "ground"]',
)


def shown_volts(cli, system):
    return {
        mode["name"]: max(f["volts"] for f in mode["fans"].values())
        for mode in cli("show", system, "--json").json["modes"]
    }


def findings(text):
    return {finding.rule: finding.message for finding in fanwright.check(load_text(text, "test")).findings}


def test_gated_stages_are_shown_with_their_own_volts_and_pass_check(cli, write):
    shown = shown_volts(cli, write(GATED))
    for stage in ("low", "medium", "high"):
        assert shown[stage] == approx(state("lf1", command=stage).fans["main_fan"].volts)
    assert findings(GATED) == {}


def test_show_has_each_of_the_rx7s_speeds(cli):
    modes = cli("show", "rx7", "--json").json["modes"]
    assert {round(mode["fans"]["left_fan"]["rpm"] / 2400, 1) for mode in modes} == {0, 0.6, 0.8, 1}
    assert "rebuilt from written accounts" in cli("show", "rx7").text


def test_an_override_switch_is_named_as_what_runs_the_fan(cli, write):
    said = cli("state", write(OVERRIDDEN), "--switch", "override").text
    assert "fans worked by Override switch" in said
    assert "stage off" not in said
    assert "is off" not in said


def test_a_broken_fan_is_not_said_to_be_on():
    why = state("lf1", coolant="hot", faults=["main_fan:open"]).why
    assert why[0].startswith("Main fan does not turn, though it should")
    assert not any("is on" in reason for reason in why)
    assert any(reason.startswith("high speed is called for") for reason in why)


def test_a_change_is_explained_by_what_moved_and_not_by_a_switch_that_stayed(write):
    rows = "0,108,running\n10,108,off\n2000,108,off"
    changes = fanwright.replay("prelude", write(f"time (s),coolant (°C),key\n{rows}", "log.csv")).changes
    assert changes[-1].why[0] == "the after-run's 15 min are over"


@pytest.mark.parametrize("coolant", ["229.99 °F", "230 °F", "230.01 °F"])
def test_no_sentence_compares_a_figure_with_itself(coolant):
    text = causes('{ coolant = "above 230 °F", until = "below 220 °F" }')
    for reason in state(load_text(text, "test"), coolant=coolant).why:
        assert not re.search(r"([\d.]+ °C) is (above|below) \1", reason)


def test_a_threshold_with_no_hysteresis_is_told_once(cli):
    assert not re.search(r"230 °F.{0,30}(ends|below) 230 °F", cli("show", "caravan", "--units", "F").text)
    assert "at the same point" in cli("show", "caravan").text


def test_a_module_that_rests_at_10_percent_draws_nothing():
    text = starter("ceed")
    plain = re.sub(r"^(off_to|table) = [{\"].*\n", "", text, flags=re.M)
    assert plain.count("\n") == text.count("\n") - 2
    assert state(load_text(plain, "plain")).fans["main_fan"] == (0, 0, 0)


def test_a_duty_past_valid_to_is_named_by_check_and_by_state():
    text = starter("electronic-fan").replace('"95 %"', '"85 %"').replace('when_invalid = "full"', "")
    found = findings(text)
    assert "sees a duty of 90 %" in found["invalid-duty"]
    assert not any("fuse" in message or "wire" in message for message in found.values())
    assert "outside the 5 % to 85 % that it obeys" in state(load_text(text, "test"), coolant="105 °C").why[0]


def test_an_after_run_with_a_dead_wake_wire_is_explained():
    text = starter("electronic-fan") + '[[stages]]\nname = "after-run"\nduty = "50 %"\nafter_run = "1 min"'
    assert "wake wire" in "".join(findings(text).values())
    assert "its wake wire is dead" in state(load_text(text, "test"), key_off_for="10 s").why[0]


@pytest.mark.parametrize(
    ("text", "fault"), [(TRINARY, "trinary:stuck-open"), (starter("saab-900"), "pressure_sensor:open")]
)
def test_a_fault_that_loses_only_the_acs_fan_is_not_tabled_as_harmless(text, fault):
    effects = {failure.fault.name: failure.effects for failure in fanwright.check(load_text(text, "test")).failures}
    assert any(effect.endswith("fan stops") for effect in effects[fault].values())


def test_a_trinary_switchs_own_cut_outs_draw_no_warning():
    assert findings(TRINARY) == {}
