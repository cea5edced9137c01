import pytest
from conftest import case_of, one_relay

import fanwright
from fanwright.case.entry import read_entry
from fanwright.diagnosis.result import Diagnosis
from fanwright.diagnosis.tables.costs import minutes
from fanwright.loading.loader import load_text
from fanwright.render.diagnosis.step import instructions

SHORT = "fan_relay.87:short-to-ground"


def with_breaker(reset="automatic", rating="30 A"):
    return one_relay('"fuse", rating = "30 A"', f'"circuit-breaker", rating = "{rating}", reset = "{reset}"')


def loaded(*settings):
    return load_text(with_breaker(*settings), "breaker")


@pytest.mark.parametrize(("reset", "afterwards"), [("automatic", ()), ("manual", ("fan_fuse",))])
def test_a_short_trips_it_and_only_a_manual_one_stays_tripped(reset, afterwards):
    hot = fanwright.state(loaded(reset), coolant="hot", faults=[SHORT])
    assert (hot.blown, hot.fans["fan"].rpm, hot.why[-1]) == (("fan_fuse",), 0, "Fan fuse is tripped")
    assert fanwright.state(loaded(reset), coolant="warm", cooled_from="100 °C", faults=[SHORT]).blown == afterwards


def test_a_weak_one_trips_on_a_sound_fan():
    assert fanwright.state(loaded(), coolant="hot").fans["fan"].rpm > 2000
    assert fanwright.state(loaded(), coolant="hot", faults=["fan_fuse:weak"]).blown == ("fan_fuse",)


def test_check_sizes_it_as_it_does_a_fuse():
    assert fanwright.check(loaded()).findings == []
    for rating, rule in (("10 A", "fuse-too-small"), ("100 A", "fuse-oversized")):
        assert rule in [finding.rule for finding in fanwright.check(loaded("automatic", rating)).findings]


def test_a_manual_one_is_reset_and_not_renewed():
    case = case_of(loaded("manual"), {"key": "off", "blown": {"fan_fuse": True}})
    step = read_entry(case.system, {"renew": "fan_fuse", "fans": {"fan": None}}, answered=False)
    assert instructions(case, step)[0] == "With the key off, reset the fan fuse."
    assert minutes(case.system, step, None) < 5
    assert SHORT in [fault.name for suspect in Diagnosis(case).suspects[:8] for fault in suspect.faults]
