"""What was said is recorded, and nothing more."""

import pytest
from conftest import case_of

import fanwright
from fanwright import units
from fanwright.case.file import load_case
from fanwright.diagnosis.intake import complaints
from fanwright.diagnosis.intake.own_words import heard
from fanwright.diagnosis.result import Diagnosis
from fanwright.observations.complaint import COMPLAINTS

VAN = fanwright.load("trans-sport")


def recorded(text, **answers):
    entries = complaints.entries(VAN, complaints.understood(VAN, text).said, answers)
    assert all(entry.recalled for entry in entries)
    return [{key: value for key, value in entry.words().items() if key != "recalled"} for entry in entries]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("my fan won't come on", "never-runs"),
        ("Fan doesnt work", "never-runs"),
        ("does not come on with the A/C", "not-with-ac"),
        ("When I turn the AC on the fan doesn’t start", "not-with-ac"),
        ("only comes on with the a/c", "only-with-ac"),
        ("it won't run unless the air con is on", "only-with-ac"),
        ("fan never shuts off", "always-runs"),
        ("runs all the time", "always-runs"),
        ("keeps running with the key out", "runs-key-off"),
        ("only runs on full blast", "no-low-speed"),
        ("low speed doesn't work", "no-low-speed"),
        ("never gets to full speed", "no-high-speed"),
        ("sometimes it doesn't come on", "sometimes"),
        ("works on and off", "sometimes"),
        ("gets hot in traffic but fine on the highway", "hot-in-traffic"),
        ("runs hot on the motorway", "hot-at-speed"),
        ("takes forever to warm up", "slow-to-warm"),
        ("AC blows warm at idle", "weak-ac-at-rest"),
        ("keeps blowing the 30 A fuse", "blows-fuses"),
        ("there is a grinding noise", "noisy"),
    ],
)
def test_a_sentence_comes_to_one_complaint(text, complaint):
    assert recorded(text) == [{"complaint": complaint}]


@pytest.mark.parametrize(
    ("text", "entries"),
    [
        (
            "It stays off with the A/C, and starts at 220 °F",
            [{"complaint": "not-with-ac"}, {"switches": {"on": "104.4 °C"}}],
        ),
        ("doesn't come on until 230F", [{"switches": {"on": "110 °C"}}]),
        ("won't come on even at 230F", [{"complaint": "never-runs"}, {"peak": "110 °C"}]),
        ("it boiled, and I didn't look", [{"peak": "red"}]),
        ("fan is dead but it has never overheated", [{"complaint": "never-runs"}]),
        ("check engine light, P0128", [{"key": "on", "codes": ["P0128"]}]),
    ],
)
def test_a_sentence_may_say_several_things(text, entries):
    assert recorded(text) == entries


def test_what_is_not_understood_is_handed_back():
    assert heard("It boiled, and I didn't look").not_understood == ["i didn't look"]
    with pytest.raises(fanwright.FanwrightError, match="not understood"):
        complaints.understood(VAN, "it is purple")


def test_naming_one_dead_fan_says_nothing_of_the_other():
    assert recorded("never-runs", fan="puller_fan") == [{"complaint": "never-runs", "fan": "puller_fan"}]
    said = {"complaint": "never-runs", "fan": "puller_fan"}
    for other in ("off", "fast"):
        seen = {"coolant": "hot", "fans": {"pusher_fan": other}}
        assert Diagnosis(case_of(VAN, said, seen)).belief.fewest_misfits == 0


@pytest.mark.parametrize("name", complaints.titles(VAN))
def test_an_unanswered_question_adds_nothing(name):
    said = complaints.understood(VAN, name).said
    first_choices = {each.key: next(iter(each.choices), "") for each in complaints.questions(VAN, said)}
    others = {"boiled": [{"peak": "red"}], "burning": [{"looks": {"wiring": "melted"}}], "code": [], "normal": []}
    expected = (others | {"other": []}).get(name, [{"complaint": name}])
    assert recorded(name) == recorded(name, **first_choices) == expected


def test_a_bare_temperature_is_in_the_chosen_units_unless_it_can_only_be_fahrenheit():
    assert recorded("noisy", hottest="110")[1] == {"peak": "110 °C"}
    with units.preferring(fahrenheit=True):
        assert recorded("noisy", hottest="230")[1] == {"peak": "230 °F"}
        assert recorded("starts at 220") == [{"switches": {"on": "220 °F"}}]
    assert recorded("noisy", hottest="230")[1] == {"peak": "110 °C"}


def test_the_terminal_shows_what_it_understood_and_can_be_told_no(cli, typing, tmp_path):
    typing("it boiled, and I didn't look", "no", "stays off with the A/C", "1", "1", "yes")
    text = cli("diagnose", "cherokee").text
    assert "The hottest that it has been: into the red, or it boiled." in text
    assert """left out: "i didn't look".""" in text
    assert [entry.answers for entry in load_case(tmp_path / "cherokee-case.toml").seen] == [("not-with-ac",)]


@pytest.mark.parametrize(
    ("system", "complaint", "kinds"),
    [
        ("lf1", "no-low-speed", {"resistor", "relay", "wiring"}),
        ("cherokee", "runs-key-off", {"relay", "healthy"}),
        ("cherokee", "slow-to-warm", {"thermostat", "healthy"}),
        ("cherokee", "blows-fuses", {"motor", "wiring", "fuse"}),
    ],
)
def test_a_complaint_points_to_what_would_cause_it(system, complaint, kinds):
    causes = Diagnosis(case_of(system, {"complaint": complaint})).causes
    assert set(list(causes)[: len(kinds)]) == kinds


@pytest.mark.parametrize("complaint", COMPLAINTS)
def test_every_complaint_fits_some_car_and_condemns_none(complaint):
    assert Diagnosis(case_of("cherokee", {"complaint": complaint})).verdict in ("undecided", "normal")
