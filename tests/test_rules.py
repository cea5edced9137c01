"""Joint conditions, maps, after-runs, and each computer's own fail-safe and codes."""

import pytest
from conftest import one_relay
from designs import ALWAYS_AFTER, BUDGETED, HOT_AT_KEY_OFF, JOINT, RAMPS, after_run, causes, mapped

import fanwright
from fanwright import state
from fanwright.control.inputs import Inputs, Key
from fanwright.control.step import State, step
from fanwright.generic.starters import starter
from fanwright.loading.loader import load_text


def loaded(text):
    return load_text(text, "test")


def decisions(text, *moments):
    """After each moment, which is the readings, `key` or `time` that differ from the one before."""
    rules, memory, found = loaded(text).rules, State(), []
    now = {"time": 0, "key": Key.RUNNING, "coolant": 20, "speed": 0, "ac": 0, "ambient": 20, "oil": 20}
    for moment in moments:
        now = now | {"time": now["time"] + 1} | moment
        memory, outputs, _ = step(rules, memory, Inputs(now, now["key"]), now["time"])
        found.append(outputs)
    return found


def runs(text, *moments):
    return "".join("1" if outputs.level else "0" for outputs in decisions(text, *moments))


def duties(text, *moments):
    return [outputs.drives["fan"] for outputs in decisions(text, *moments)]


def each(name, *values):
    return [{name: value} for value in values]


def test_each_input_of_a_joint_cause_has_its_own_hysteresis():
    assert runs(JOINT, *each("coolant", 94.9, 95, 90, 89.9, 94)) == "01100"
    assert runs(JOINT, {"coolant": 96}, *each("speed", 75, 75.1, 70, 69.9)) == "11001"


def test_an_input_keeps_its_latch_while_another_holds_the_cause_off():
    assert runs(JOINT, {"coolant": 96, "speed": 90}, {"coolant": 92}, {"speed": 50}) == "001"


def test_the_ac_the_air_and_the_engine_as_conditions():
    assert runs(JOINT, {"ac": 1, "ambient": 5}, *each("ambient", 5.1, 2, 1.9)) == "0110"
    assert runs(JOINT, {"ac": 1}, *each("key", Key.ON, Key.CRANKING, Key.RUNNING)) == "1001"
    assert runs(JOINT, {"oil": 131}, *each("ac", 1, 0), {"ac": 1, "ambient": 0}) == "1110"


def test_a_falling_condition_is_explained_by_the_threshold_that_starts_it():
    why = state(loaded(JOINT), coolant="96 °C", speed="60 km/h").why
    assert why[0] == "the fan is on: coolant 96 °C is at or above 95 °C and road speed 60 km/h is below 70 km/h"


ONLY_RUNNING = starter("electronic-fan").replace('"20 % to 90 %"', '"20 % to 90 %", running = true')


def test_only_true_overheating_outranks_a_condition_and_then_at_the_top_duty(cli, write):
    assert duties(ONLY_RUNNING, {"key": Key.ON}, *each("coolant", 96, 114.9, 115, 109.9)) == [10, 10, 10, 90, 10]
    assert state(loaded(ONLY_RUNNING), key="on", coolant="116 °C").why == ("overheating at 116 °C outranks all else",)
    assert "outranks every other condition: coolant at or above 115 °C" in cli("show", write(ONLY_RUNNING)).text


def test_the_highest_duty_wins_and_is_told_first():
    text = starter("electronic-fan")  # 50 % with the A/C, or 20 % at 90 °C to 90 % at 102 °C
    assert duties(text, {}, {"ac": 1}, *each("coolant", 90, 96, 102, 93), {"ac": 0}) == [10, 50, 50, 55, 90, 50, 38]
    first, second = state(loaded(text), ac=True, coolant="102 °C").why
    assert first.startswith("variable speed is on at 90 %")
    assert second == "a lower duty, 50 %, is asked for too: the A/C is on"


def test_a_maps_ramp_climbs_across_its_row():
    assert duties(RAMPS, *each("coolant", 89, 90, 100, 110, 112)) == [10, 20, 55, 90, 90]
    assert duties(RAMPS, {"ac": 1}, *each("coolant", 100, 110)) == [50, 70, 90]


AS_PRINTED = mapped(
    'table = [["Speed", "A/C", "94 °C or less", "95 - 99 °C", "100 °C and over"],',
    '["up to 19 km/h",   "OFF", "off",  "30 %", "90 %"],',
    '["",                "ON",  "30 %", "40 %", "90 %"],',
    '["20 to 79 km/h",   "any", "off",  "60 %", "70 %"],',
    '["80 km/h or more", "any", "off",  "off",  "off"]]',
)


def test_a_table_in_whole_numbers_is_read_as_it_is_printed_with_no_gaps():
    assert duties(AS_PRINTED, {"ac": 1}, *each("coolant", 94, 94.5, 95, 99, 99.5, 100)) == [30, 30, 30, 40, 40, 40, 90]
    assert duties(AS_PRINTED, {"coolant": 97}, *each("speed", 19, 19.5, 20, 79, 79.5, 80))[1:] == [
        30,
        30,
        60,
        60,
        60,
        10,
    ]


def test_of_a_maps_cells_only_the_next_is_given_as_a_reason():
    assert state(loaded(AS_PRINTED), coolant="90 °C").why == (
        "variable speed is off: coolant is 90 °C, and it starts at or above 95 °C",
    )
    assert "97 °C is in the range from 95 °C to 100 °C" in state(loaded(AS_PRINTED), coolant="97 °C").why[0]


def test_a_map_with_no_hysteresis_is_told_to_get_one():
    (finding,) = fanwright.check(loaded(AS_PRINTED)).findings
    assert "the map's hysteresis" in finding.message


OFF = {"key": Key.OFF, "time": 100}


def test_an_unconditional_after_run_follows_every_key_off(cli, write):
    assert runs(ALWAYS_AFTER, {}, OFF, *each("time", 159.9, 160, 500)) == "01100"
    assert runs(ALWAYS_AFTER, OFF) == "0"  # the key was never on
    assert "runs for 1 min after every key-off" in cli("show", write(ALWAYS_AFTER)).text


def test_an_after_run_that_is_decided_at_key_off_ignores_what_follows():
    assert runs(HOT_AT_KEY_OFF, {}, OFF | {"coolant": 100}, {"coolant": 110}) == "000"
    assert runs(HOT_AT_KEY_OFF, {}, OFF | {"coolant": 101}, {"coolant": 80}, {"time": 160}) == "0110"


def test_the_xlr_looks_at_its_coolant_at_key_off_alone():
    xlr = starter("xlr")
    assert runs(xlr, {"coolant": 112}, OFF, {"coolant": 118}) == "100"
    assert runs(xlr, {"coolant": 114}, OFF, *each("coolant", 109, 118)) == "1100"


def test_a_budget_is_spent_over_several_spells_and_renewed_by_the_key():
    spells = [OFF | {"coolant": 101}, {"time": 108, "coolant": 96}, {"time": 120, "coolant": 101}]
    assert runs(BUDGETED, {}, *spells, *each("time", 123.9, 124, 130)) == "0101100"
    assert runs(BUDGETED, {}, *spells, {"time": 125}, *each("key", Key.ON, Key.OFF))[-1] == "1"


def test_state_shows_an_after_run_at_any_moment_and_why_it_ended():
    cooled = state(loaded(HOT_AT_KEY_OFF), key_off_for="30 s", coolant="90 °C", cooled_from="101 °C")
    assert (cooled.stage, cooled.why) == ("after-run", ("after-run is on: at key-off, coolant was above 100 °C",))
    spent = state(loaded(BUDGETED), key_off_for="30 s", coolant="101 °C")
    assert (spent.stage, spent.why[0]) == ("off", "the after-run has used up its 12 s")


def test_a_fuse_that_blew_while_the_engine_ran_is_still_blown_in_the_after_run():
    assert state("prelude", key_off_for="10 s", coolant="110 °C", faults=["condenser_fan:short"]).blown == (
        "condenser_fuse",
    )


def test_an_output_that_follows_the_key_goes_off_in_an_after_run_that_leaves_it_out():
    assert state("prelude", key_off_for="10 s", coolant="110 °C").energized == {
        "radiator_relay": True,
        "condenser_relay": False,
    }


def test_an_after_run_that_only_sets_a_duty_keeps_its_module_powered():
    text = 'extends = "vibe-module"\n[[stages]]\nname = "after-run"\nduty = "50 %"\nafter_run = "1 min"'
    assert decisions(text, {}, OFF)[-1].drives["power"] == 100


def test_each_computer_has_its_own_fail_safe():
    def unplugged(more, **setup):
        return state(loaded(f'extends = "lf1"\n[fail_safe]\n{more}'), remove=["coolant_sensor"], **setup).stage

    assert [unplugged(f'stage = "{stage}"') for stage in ("none", "low", "high")] == ["off", "low", "high"]
    assert [unplugged("needs_running = true", key=key) for key in ("on", "running")] == ["off", "high"]
    assert unplugged('stage = "low"', ac_pressure="2500 kPa") == "high"


def test_each_computer_has_its_own_codes():
    system = loaded(one_relay(more='[codes]\ncoolant_open = "14"\ncoolant_short = "none"'))
    assert [state(system, faults=[f"coolant_sensor:{mode}"]).codes for mode in ("open", "short")] == [("14",), ()]


def table(*rows):
    return mapped(f"table = {list(rows)}")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (causes('{ speed = "below 70 km/h" }'), "must act on a rising reading"),
        (causes('{ ac = true, speed = "below 70 km/h, until above 60 km/h" }'), "must lie above 'below 70 km/h'"),
        (causes('{ ac = true, until = "below 90 °C" }'), "takes no 'until'"),
        (causes('{ ac = true, duty = "50 %" }'), "a duty needs an output to carry it"),
        (causes('{ ac = "maybe" }'), "true or false"),
        (after_run('after_run = "1 min"', 'starts = "later"'), "at-key-off"),
        (one_relay(more='budget = "3 min"'), "belong to a stage with an 'after_run'"),
        (one_relay(more='[fail_safe]\nstage = "full"'), "unknown stage 'full'"),
        (one_relay(more="[pcm]\ncoolant_sensor = false"), "a rule reads the coolant"),
        (one_relay(more='[inputs]\nfan = { active = "12 V" }'), "pin that a rule's switch is wired to"),
        (one_relay("format = 1", 'covers = [{ make = "A", model = "B", years = "98-04" }]'), "write the years like"),
        (table(["coolant", "duty"], ["from 90 °C"]), "row 1: it has 1 cells under 2 headings"),
        (table(["coolant", "speed"], ["from 90 °C", "any"]), "no column holds results"),
        (table(["colant", "duty"], ["from 90 °C", "50 %"]), "did you mean 'coolant'?"),
        (table(["coolant", "duty"], ["", "50 %"]), "an empty cell repeats the one above"),
        (table(["coolant", "duty"], ["from 90 °C", "20 % to 50 %"]), "needs a range to climb across"),
        (table(["coolant", "duty"], ["below 98 °C", "20 %"], ["from 99 °C", "50 %"]), "a gap from 98 °C to 99 °C"),
        (table(["coolant", "stage"], ["from 90 °C", "hgih"]), "unknown stage 'hgih'"),
    ],
)
def test_a_mistake_in_a_rule_gets_one_message_with_its_line_and_cause(cli, write, text, words):
    ran = cli("show", write(text))
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert ", line " in ran.err
    assert words in ran.err
