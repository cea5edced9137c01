import random

import pytest
from conftest import one_relay

import fanwright
from fanwright.control.inputs import Absent, Inputs, Key
from fanwright.control.step import State, step
from fanwright.loading.loader import load_text

CUT = '[control]\nspeed_cut = { speed = "above 70 km/h", until = "below 60 km/h" }\n'


def rules_of(*edits, more=""):
    return load_text(one_relay(*edits, more=more), "test").rules


def stages(rules, *moments):
    """The stage after each (time, readings, ...) in turn."""
    state, found = State(), []
    for time, *given in moments:
        state, outputs, _ = step(rules, state, Inputs(*given), time)
        found.append(outputs.stage)
    return found


def random_inputs(rules, dice):
    ranges = {
        "coolant": (70, 130),
        "ac_pressure": (500, 2700),
        "speed": (0, 130),
        "oil": (90, 160),
        "transmission": (70, 160),
        "ambient": (-10, 30),
    }
    readings = {name: dice.uniform(*ranges[name]) if name in ranges else dice.randrange(2) for name in rules.inputs}
    readings |= {name: dice.choice(list(Absent)) for name in rules.inputs if dice.random() < 0.05}
    command = dice.randrange(len(rules.stages)) if dice.random() < 0.1 else None
    return Inputs(readings, dice.choice([*Key, Key.RUNNING, Key.RUNNING]), command)


def test_a_decision_carries_its_reason():
    why = fanwright.state("trans-sport", coolant="105 °C", cooled_from="109 °C").why
    assert why[0] == "fan 1 stays on: coolant 105 °C is not yet below 103 °C"


def test_each_cause_has_its_own_latch():
    rules = fanwright.load("trans-sport").rules
    moments = [(0, {"coolant": 105, "ac_pressure": 1400}), (1, {"coolant": 105, "ac_pressure": 700})]
    assert stages(rules, *moments) == ["fan1", "off"]


def test_the_speed_cut_has_hysteresis():
    moments = [(t, {"coolant": 96, "speed": speed}) for t, speed in enumerate((70, 71, 60, 59))]
    assert stages(rules_of(more=CUT), *moments) == ["on", "off", "off", "on"]


@pytest.mark.parametrize("coolant", [100, Absent.STALE, Absent.MISSING, -40, 140, float("nan")])
def test_overheating_and_the_fail_safe_outrank_the_speed_cut(coolant):
    assert stages(rules_of(more=CUT), (0, {"coolant": coolant, "speed": 100})) == ["on"]


def test_only_the_coolant_triggers_the_fail_safe():
    _, outputs, why = step(
        fanwright.load("lf1").rules, State(), Inputs({"coolant": 90, "ac_pressure": Absent.STALE}), 0
    )
    assert outputs.stage == "off"
    assert "A/C pressure is stale" in str(why[-1])


def test_the_fail_safe_never_runs_with_the_key_off():
    assert stages(fanwright.load("xlr").rules, (0, {}), (1, {}, Key.OFF)) == ["full", "off"]


def test_a_start_delay_needs_an_unbroken_request():
    moments = [(0, 96), (4, 89), (5, 96), (9.999, 96), (10, 96)]
    found = stages(rules_of(more='delay = "5 s"'), *((t, {"coolant": c}) for t, c in moments))
    assert found == ["off", "off", "off", "off", "on"]


def test_the_devilles_high_follows_low_by_3_s_and_low_lasts_50_s(write):
    log = write("time (s),coolant (°C)\n0,90\n10,113\n20,90\n100,90\n", "log.csv")
    changes = [(change.time_s, change.stage) for change in fanwright.replay("deville", log).changes]
    assert changes == [(0, "off"), (10, "low"), (13, "high"), (20, "low"), (60, "off")]


def test_the_xlrs_after_run_ends_when_cool_or_after_2_minutes():
    rules, running = fanwright.load("xlr").rules, (0, {"coolant": 114})
    assert stages(rules, running, *((t, {"coolant": 114}, Key.OFF) for t in (1, 120.9, 121)))[1:] == [
        "after-run",
        "after-run",
        "off",
    ]
    assert stages(rules, running, *((1, {"coolant": c}, Key.OFF) for c in (114, 110, 109.9)))[1:] == [
        "after-run",
        "after-run",
        "off",
    ]
    assert stages(rules, (0, {"coolant": 114}, Key.OFF)) == ["off"]


def test_a_scan_tool_forces_a_stage_but_cannot_stop_the_fan_on_an_overheating_engine():
    moments = [
        (0, {"coolant": 20}, Key.ON, 1),
        (1, {"coolant": 96}, Key.RUNNING, 0),
        (2, {"coolant": 120}, Key.RUNNING, 0),
    ]
    assert stages(rules_of(), *moments) == ["on", "off", "on"]


EVERY_RULES = {name: fanwright.load(name).rules for name in fanwright.catalog()} | {
    "timers and cut": rules_of(more=f'delay = "5 s"\nmin_on = "9 s"\n{CUT}')
}


@pytest.mark.parametrize("rules", EVERY_RULES.values(), ids=EVERY_RULES)
def test_no_output_chatters_on_a_steady_input(rules):
    dice, state, time = random.Random(1), State(), 0
    for _ in range(150):
        inputs, history = random_inputs(rules, dice), []
        for _ in range(dice.choice((2, 30))):
            state, outputs, _ = step(rules, state, inputs, time := time + dice.choice((0.1, 2, 9)))
            history += [outputs] if history[-1:] != [outputs] else []
        assert all(outputs not in history[:i] for i, outputs in enumerate(history))


@pytest.mark.parametrize("rules", [r for r in EVERY_RULES.values() if r.fail_safe])
def test_an_overheated_running_engine_is_never_left_without_a_fan_request(rules):
    dice, state, overheated = random.Random(2), State(), 0
    for time in range(3000):
        inputs = random_inputs(rules, dice)
        state, outputs, _ = step(rules, state, inputs, time)
        if inputs.key is Key.RUNNING and (isinstance(coolant := inputs.read("coolant"), Absent) or coolant > 118):
            overheated += 1
            assert outputs.level > 0
    assert overheated > 100
