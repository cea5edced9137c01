"""What is particular to fans with electronics or several speeds, trinary switches and breakers."""

import pytest
from conftest import one_relay
from designs import TRINARY
from pytest import approx

from fanwright import state, units
from fanwright.generic.starters import starter
from fanwright.loading.loader import load_text

WAKE = ('wake_fuse = { kind = "fuse", rating = "5 A" }', 'wake_feed = ["ignition", "wake_fuse.1"]')


def electronic(*edits):
    """Off to 14 %; then 25 % speed at 15 % duty, up to full speed at 90 %; full outside 5 % to 95 %."""
    text = starter("electronic-fan")
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in text, old
        text = text.replace(old, new)
    return load_text(text, "electronic")


def three_wire(wakes):
    line = 'wake_line = ["wake_fuse.2", "fan.wake"]'
    return electronic('"by-wire"', f'"{wakes}"', WAKE[0], "", WAKE[1], "", line, "")


def share(system, **setup):
    return state(system, **setup).fans["fan"].rpm / 2400


@pytest.mark.parametrize(("duty", "speed"), [(4, 1), (5, 0), (14, 0), (15, 0.25), (50, 0.6), (90, 1), (95, 1), (96, 1)])
def test_an_electronic_fan_follows_its_table_and_its_bands(duty, speed):
    system = electronic('ac = true, duty = "50 %"', f'ac = true, duty = "{duty} %"', '"10 %"', '"0 %"')
    assert share(system, ac=True, battery="13.8 V") == approx(speed, abs=0.02)


def test_its_table_may_be_in_rpm():
    assert share(electronic('["15 %", "25 %"]', '["50 %", "1200 rpm"]'), ac=True, battery="13.6 V") == approx(
        0.5, abs=0.02
    )


@pytest.mark.parametrize(
    ("choice", "speed"),
    [('when_invalid = "full"', 1), ('when_invalid = "off"', 0), ('when_invalid = "off"\nwhen_open = "full"', 1)],
)
def test_what_a_lost_signal_does_is_the_fans_own(choice, speed):
    assert share(electronic('when_invalid = "full"', choice), faults=["fan.command:open"]) == approx(speed, abs=0.02)


def test_a_fan_sleeps_without_its_wake_wire_or_with_the_key_off():
    assert share(electronic(), coolant="hot", faults=["wake_fuse:open"]) == 0
    assert [share(three_wire(wakes), key="off") > 0 for wakes in ("with-key", "always")] == [False, True]
    assert state(three_wire("with-key"), key="off").points["fan.+"] > 12


def test_a_motor_with_its_resistor_inside_runs_at_full_speed_with_both_inputs_fed():
    both, high_alone = (state("golf", coolant="hot", faults=f).fans["main_fan"] for f in ([], ["main_fan.low:open"]))
    assert both.rpm == approx(high_alone.rpm, rel=0.01)
    assert both.amps == approx(14, abs=0.5)


@pytest.mark.parametrize(("psi", "fan", "clutch"), [(20, 0, 0), (150, 0, 1), (255, 1, 1), (430, 1, 0)])
def test_a_trinary_switch_runs_the_fan_and_guards_the_compressor(psi, fan, clutch):
    settled = state(load_text(TRINARY, "trinary"), ac=True, ac_pressure=f"{psi} psi")
    assert (settled.fans["fan"].rpm > 0, settled.points["clutch.1"] > 12) == (fan, clutch)


def test_a_breaker_trips_on_a_short():
    system = load_text(one_relay('"fuse", rating = "30 A"', '"circuit-breaker", rating = "30 A"'), "breaker")
    settled = state(system, coolant="hot", faults=["fan:short"])
    assert settled.blown == ("fan_fuse",)
    assert any("tripped" in reason for reason in settled.why)


@pytest.mark.parametrize("figure", ["16 A at 12 V", "192 W at 12 V", "16A @ 12V"])
def test_a_motor_draws_its_current_at_the_voltage_that_is_stated(figure):
    fan = state(load_text(one_relay('"12 A"', f'"{figure}"'), "at"), coolant="hot", battery="12.4 V").fans["fan"]
    assert (fan.volts, fan.amps) == approx((12, 16), abs=0.15)


@pytest.mark.parametrize("unit", ["kgf/cm²", "kgf/cm2", "kg/cm2", "KGF/CM²"])
def test_a_kilogram_force_on_a_square_centimetre(unit):
    assert units.parse(f"15.5 {unit}", units.PRESSURE) == approx(15.5 * 98.0665)
