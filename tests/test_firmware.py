import random
import subprocess
from array import array

import numpy as np
import pytest
from avr import Firmware, output_of
from conftest import ROOT, one_relay, sampled
from designs import RULES_OF_EVERY_KIND

import fanwright
from fanwright.control.inputs import POSSIBLE, Absent, Inputs, Key
from fanwright.control.step import State, step
from fanwright.export.arduino import sketch
from fanwright.export.c_source import c_source
from fanwright.generic.starters import starter
from fanwright.loading.loader import load_text
from fanwright.logs.read import read_log

STRICT = ["-std=c99", "-Wall", "-Wextra", "-Werror", "-pedantic", "-O1"]
SANITIZED = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-no-pie"]
ABSENT, KEYS = -(2**31), list(Key)
TIMERS_AND_CUT = """delay = "2 s"\nmin_on = "7 s"
[control]\nspeed_cut = { speed = "above 70 km/h", until = "below 60 km/h" }\noff_while_cranking = true"""
SOME_CARS = [name for name in fanwright.catalog() if name not in ("catera", "tracer")]
SYSTEMS = {name: fanwright.load(name) for name in SOME_CARS}
SYSTEMS["timers and cut"] = load_text(one_relay(more=TIMERS_AND_CUT), "timers")
SYSTEMS |= {name: load_text(text, name) for name, text in RULES_OF_EVERY_KIND.items()}
GM_OHMS = {40: 1464, 80: 333, 100: 177, 120: 100}


def values_for(rules, name):
    """Thousandths on and beside every threshold and limit, a spread between them, and no reading at all."""
    if name not in POSSIBLE:
        return [0, 0, 0, 1, 1, ABSENT]
    edges = [round(t.value * 1000) for t in rules.thresholds() if t.quantity == name]
    edges += [round(c.full_at.value * 1000) for _, c in rules.causes if c.input == name and c.full_at]
    spread = np.linspace(min(edges, default=0) * 0.7, max(edges, default=0) * 1.1, 60).astype(int).tolist()
    limits = [round(limit * 1000) + nudge for limit in POSSIBLE[name] for nudge in (-1, 0, 1)]
    return [*(edge + nudge for edge in edges for nudge in (-1, 0, 0, 1)), *spread, *limits, ABSENT, ABSENT, 2**31 - 1]


@pytest.mark.parametrize("steps", [10_000, pytest.param(1_000_000, marks=pytest.mark.sweep)])
@pytest.mark.parametrize("name", [*sampled(SOME_CARS, 4), *(name for name in SYSTEMS if name not in SOME_CARS)])
def test_c_and_python_agree_step_by_step(name, steps, tmp_path):
    rules, dice = SYSTEMS[name].rules, random.Random(7)
    (tmp_path / "controller.c").write_text(c_source(SYSTEMS[name]))
    output_of("gcc", *STRICT, *SANITIZED, "-I", tmp_path, ROOT / "tests/firmware/steps.c", "-o", tmp_path / "steps")
    choices = [values_for(rules, name) for name in rules.inputs]
    state, now, raw, flags = State(), 2**32 - 30_000, [0] * len(choices), (3, -1, 0)
    sent, expected, readings = array("I"), bytearray(), dict.fromkeys(rules.inputs, 0.0)
    for count in range(steps):
        now += dice.choice((0, 1, 100, 999, 1000, 3000, 10_000)) if count % 5000 else 2**31 + 12_345
        place = dice.randrange(len(raw))
        raw[place] = value = dice.choice(choices[place])
        readings[rules.inputs[place]] = (
            Absent.STALE if value == ABSENT else value / (1000 if rules.inputs[place] in POSSIBLE else 1)
        )
        if dice.random() < 0.03:
            command = dice.randrange(len(rules.stages)) if dice.random() < 0.1 else -1
            flags = (dice.choice((0, 0, 1, 2, 3, 3, 3, 3)), command, int(dice.random() < 0.03))
        inputs = Inputs(readings, KEYS[flags[0]], None if flags[1] < 0 else flags[1], bool(flags[2]))
        state, outputs, _ = step(rules, state, inputs, now / 1000)
        sent.extend([word & 0xFFFFFFFF for word in (now, *flags, *raw)])
        expected += bytes([outputs.level, *outputs.drives.values()])
    got = subprocess.run(
        [tmp_path / "steps"],
        input=sent.tobytes(),
        capture_output=True,
        check=True,
        env={"ASAN_OPTIONS": "detect_leaks=0"},
    ).stdout
    assert len(got) == len(expected)
    assert np.flatnonzero(np.frombuffer(got, np.uint8) != np.frombuffer(expected, np.uint8))[:5].tolist() == []
    assert set(expected[:: len(rules.outputs) + 1]) == set(range(len(rules.all_stages)))


def test_the_c_has_no_heap_and_no_writable_global(tmp_path):
    (tmp_path / "c.c").write_text(c_source(SYSTEMS["xlr"]))
    output_of("gcc", *STRICT, "-fno-stack-protector", "-c", tmp_path / "c.c", "-o", tmp_path / "c.o")
    assert {line.split()[-2] for line in output_of("nm", tmp_path / "c.o").stdout.splitlines()} <= {"T", "t", "r"}


def test_names_and_labels_cannot_break_out_of_the_code(tmp_path):
    hostile = one_relay(
        '"One fan on one relay"',
        r'"*/ #error out /* ??/\n\\"',
        '"on"',
        '"int"',
        "pcm.fan",
        "pcm.a-b",
        '["fan"]',
        '["a-b"]',
    )
    system = load_text(hostile, "hostile")
    (tmp_path / "c.c").write_text(source := c_source(system))
    output_of("gcc", *STRICT, "-trigraphs", "-c", tmp_path / "c.c", "-o", tmp_path / "c.o")
    assert "#error" not in source + sketch(system)


def test_a_missing_input_must_be_given_up_by_name(cli):
    refused = cli("export", "trans-sport", "--to", "arduino", "--without", "speed")
    assert (refused.status, refused.out) == (2, "")
    assert "--without ac_pressure" in refused.err
    header = cli(
        "export", "trans-sport", "--to", "arduino", "--without", "speed", "--without", "ac_pressure"
    ).out.split("*/")[0]
    assert "DROPPED: the input ac_pressure" in header
    assert "fan2 starts whether or not it is below 77 km" in header
    assert cli("export", "cherokee", "--to", "c", "--without", "coolant").status == 2


def millivolts(celsius, pull_up=470):
    """From GM's table, by the usual law of a thermistor."""
    inverse_kelvin = [1 / (t + 273.15) for t in reversed(GM_OHMS)]
    ohms = np.exp(np.interp(1 / (celsius + 273.15), inverse_kelvin, np.log(list(reversed(GM_OHMS.values())))))
    return 5000 * ohms / (ohms + pull_up)


def fans_on(chip):
    return [not chip.pins >> pin & 1 for pin in (7, 8)]


def test_the_tutorials_swap_from_new_to_switching_pins_in_simavr(cli, tmp_path):
    design, ino = tmp_path / "swap.toml", tmp_path / "swap.ino"
    for command in (
        ["new", design, "--design", "arduino-relays"],
        ["check", design],
        ["export", design, "--to", "arduino", "--out", ino],
    ):
        assert cli(*command).status == 0
    firmware = Firmware(ino.read_text(), tmp_path)
    rising = [*np.arange(91, 95, 0.5), *np.arange(98, 102.1, 0.5)]
    sweep = [*rising, *np.arange(97, 93, -0.5), *np.arange(90, 85.9, -0.5)]
    cool = millivolts(60)
    mishaps = [(5000, 0, 1, 150), (cool, 0, 1, 150), (0, 0, 1, 150), (cool, 0, 1, 150), (cool, 0, 0, 300)]
    chips, printed = firmware.run([(millivolts(t), 0, 1, 450) for t in sweep] + mishaps)
    for fan, (on, off) in enumerate([(93, 88), (100, 95)]):
        running = [fans_on(chip)[fan] for chip in chips[: len(sweep)]]
        first = running.index(True)
        assert (sweep[first], sweep[running.index(False, first)]) == pytest.approx((on, off), abs=1.5)
    assert [fans_on(chip) for chip in chips[len(sweep) :]] == [
        [True] * 2,
        [False] * 2,
        [True] * 2,
        [False] * 2,
        [True, False],
    ]
    assert chips[-1].watchdog & 8
    (tmp_path / "serial.csv").write_text(printed[printed.index("time") :])
    log = read_log(tmp_path / "serial.csv")
    assert log.channels["coolant"].values[[0, 7]] == pytest.approx([91, 102], abs=1)
    assert set(log.channels) == {"coolant", "ac", "key", "fan"}


def test_a_pwm_sketch_sets_frequency_and_duty_and_reads_pressure(tmp_path):
    text = starter("arduino-pwm").replace("[[stages]]", 'pressure_sensor = { pin = "A1" }\n[[stages]]')
    text = text.replace(" }]", ' }, { ac_pressure = "above 250 psi", until = "below 200 psi" }]')
    stimuli = [(millivolts(t), mv, 1, 1000) for t, mv in ((60, 1000), (96, 1000), (60, 2650), (60, 2800), (60, 0))]
    cold, ramp, under, over, broken = Firmware(sketch(load_text(text, "pwm")), tmp_path).run(stimuli)[0]
    prescaler = (0, 1, 8, 64, 256, 1024)[ramp.tccr1b & 7]
    assert 16e6 / prescaler / (ramp.icr1 + 1) == pytest.approx(100)
    assert ramp.tccr1a & 0x80
    assert 1 - ramp.ocr1a / ramp.icr1 == pytest.approx(0.625, abs=0.03)  # half-way from 25 %, and active low
    # 250 psi is 2.71 V on GM's line.
    assert [chip.pins >> 9 & 1 for chip in (cold, under, over, broken)] == [1, 1, 0, 1]


@pytest.mark.parametrize(
    ("name", "board"), [("caravan", "uno"), ("xlr", "nano"), ("timers and cut", "nano"), ("forester", "uno")]
)
def test_a_sketch_with_default_pins_builds_and_fits(tmp_path, name, board):
    system = SYSTEMS[name]
    firmware = Firmware(sketch(system, without=system.rules.inputs[1:]), tmp_path, board)
    assert firmware.flash < 30_720  # what a Nano's bootloader leaves


def keyed_sketch(inputs, more=""):
    """The two-relay starter with other inputs. Its top stage starts at 100 °C, so it counts 105 °C as overheating."""
    text = starter("arduino-relays").replace(", { ac = true }", "")
    text = text.replace('ac = { pin = "D4", active = "low" }', inputs)
    return sketch(load_text(text + more, "keyed"))


def test_a_broken_ignition_wire_cannot_hold_an_overheating_engines_fans_off(tmp_path):
    source = keyed_sketch('ignition = { pin = "D4", active = "low" }')
    stimuli = [(millivolts(celsius), 0, 1, 1000) for celsius in (102, 120, 102, 97)]  # D4 open, and so pulled up
    chips, _ = Firmware(source, tmp_path).run(stimuli)
    assert [fans_on(chip) for chip in chips] == [[False] * 2, [True] * 2, [True] * 2, [False] * 2]
    assert "Coolant at or above 105 C runs the fans with the ignition off too" in source


def test_a_sensor_stuck_hot_runs_the_fans_for_one_spell_but_a_rising_one_gets_another(tmp_path):
    source = keyed_sketch('ignition = { pin = "D4", active = "low" }')
    hurried = source.replace("SPELL_STEPS (600000UL", "SPELL_STEPS (1500UL")  # simavr runs in about real time
    stimuli = [(millivolts(celsius), 0, 1, 1000) for celsius in (110, 110, 110, 114)]
    chips, _ = Firmware(hurried, tmp_path).run(stimuli)
    assert [all(fans_on(chip)) for chip in chips] == [True, False, False, True]


def test_a_cranking_input_stops_the_fans_but_not_for_ever(tmp_path):
    source = keyed_sketch('cranking = { pin = "D5", active = "high" }', "[control]\noff_while_cranking = true")
    hot, cranking = millivolts(110), 0b10
    stimuli = [(hot, 0, 0, 500), (hot, 0, cranking, 1500), (hot, 0, 0, 300), (hot, 0, cranking, 8000)]
    chips, printed = Firmware(source, tmp_path).run([*stimuli, (hot, 0, cranking, 1000)])
    assert [all(fans_on(chip)) for chip in chips] == [True, False, True, False, True]
    assert ",cranking,0" in printed
    assert "DROPPED" not in source


def test_a_running_input_holds_the_fans_off_but_not_an_overheating_engines(tmp_path):
    text = starter("arduino-relays").replace(", { ac = true }", "").replace('°C" }]', '°C", running = true }]')
    source = sketch(load_text(text.replace('ac = { pin = "D4", active = "low" }', 'running = "D5"'), "running"))
    running = 0b10
    stimuli = [(millivolts(celsius), 0, pins, 1000) for celsius, pins in ((103, 0), (103, running), (103, 0), (118, 0))]
    chips, _ = Firmware(source, tmp_path).run(stimuli)
    assert [any(fans_on(chip)) for chip in chips] == [False, True, False, True]


def test_a_new_rule_that_a_board_cannot_follow_is_refused_by_name(cli, write):
    design = write(RULES_OF_EVERY_KIND["joint conditions"])
    refused = cli("export", design, "--to", "arduino")
    assert refused.status == 2
    assert all(f"--without {name}" in refused.err for name in ("speed", "ambient", "running"))


def test_with_no_cranking_input_the_header_and_the_export_say_that_the_rule_is_dropped(cli, write):
    design = write(starter("arduino-relays") + "[control]\noff_while_cranking = true")
    ran = cli("export", design, "--to", "arduino")
    assert "DROPPED: the rule off_while_cranking" in ran.out.split("*/")[0]
    assert "Warning: the sketch drops the rule off_while_cranking" in ran.err
