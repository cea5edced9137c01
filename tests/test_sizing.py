"""Sizes, against the published tables as they are printed, and against ngspice."""

import random

import ngspice
import pytest
from builds import CIRCUITS, built, name_of, text_for
from conftest import one_relay, sampled
from pytest import approx

import fanwright
from fanwright.export.spice import elements, node_name
from fanwright.garage.sheet import Sheet
from fanwright.loading.loader import load_text
from fanwright.parts import stock
from fanwright.units import awg_area
from fanwright.vehicle.setup import read_setup
from fanwright.vehicle.state import settle

# 33 CFR 183.425 for 105 °C wire in an engine space, as Jamestown Distributors prints it, in whole amps.
AMPACITY = {18: 17, 16: 21, 14: 30, 12: 38, 10: 51, 8: 68, 6: 102, 4: 136, 2: 178}
# Copper at 20 °C, in Ω for 1000 ft, from HyperPhysics.
COLD_OHMS = {
    20: 10.15,
    18: 6.385,
    16: 4.016,
    14: 2.525,
    12: 1.588,
    10: 0.9989,
    8: 0.6282,
    6: 0.3951,
    4: 0.2485,
    2: 0.1563,
}
# Littelfuse's ATOF and MAXI: the most amps that each may carry at 85 °C. We could not read the 50 A fuse's.
AT_85_C = {5: 4, 7.5: 5, 10: 7, 15: 11, 20: 14, 25: 18, 30: 21, 40: 30, 60: 42, 70: 51, 80: 56}
TWO_CRIMPS = 0.001


def ohms_of(run):
    """At 60 °C."""
    return COLD_OHMS[run["awg"]] / 304.8 * (1 + 0.00393 * 40) * run["length_m"]


def sheet_of(text):
    return Sheet(load_text(text, "design")).to_json()


def ratings(sheet):
    return {part["name"]: part["rating_a"] for part in sheet["parts"]}


def run_to(sheet, point):
    (run,) = (run for run in sheet["runs"] if run["to"] == point)
    return run


def with_a_bypass(rating=""):
    """With a spare fan, which runs only once the board has died."""
    more_parts = f"""
spare_fuse = {{ kind = "fuse" }}
main = {{ kind = "relay" }}
spare = {{ kind = "motor", current = "28 A" }}
bypass = {{ kind = "relay", form = "normally-closed"{rating} }}
"""
    more_wires = """
spare_feed = ["battery.+", "spare_fuse.1"]
spare_supply = ["spare_fuse.2", "main.30"]
keyed_supply = ["main.87", "bypass.30"]
main_feed = { from = "coil_fuse.2", to = "main.86" }
main_ground = ["main.85", "ground"]
spare_power = ["bypass.87a", "spare.+"]
spare_ground = ["spare.-", "ground"]
bypass_feed = { from = "coil_fuse.2", to = "bypass.86" }
bypass_hold = { from = "backup_pilot.85", to = "bypass.85" }
"""
    text = text_for(fans="electronic", control="nano")
    return text.replace("[parts]\n", f"[parts]{more_parts}").replace("[wires]\n", f"[wires]{more_wires}")


def test_what_works_only_once_the_board_has_died_is_sized_and_checked_for_that():
    sheet = sheet_of(with_a_bypass())
    assert run_to(sheet, "spare.+")["amps"] == approx(28, rel=0.05)
    assert (ratings(sheet)["spare_fuse"], ratings(sheet)["bypass"]) == (50, 60)
    found = [each["message"] for each in sheet_of(with_a_bypass(', closed_rating = "20 A"'))["findings"]]
    assert any("bypass carries" in message and "a failure of the board" in message for message in found)


def measured(system, sheet, step, reading):
    """By ngspice, with a meter of this test's own. Amps are a run's drop over its resistance by the table."""
    circuit = settle(system, read_setup(system, step["setup"])).circuit
    run = run_to(sheet, reading["points"][0]) if reading["unit"] == "A" else None
    red, black = map(node_name, (run["from"], run["to"]) if run else reading["points"])
    meter = (
        ["Vmeter probe 0 0.4", f"Rmeter probe {red} 1k"] if reading["unit"] == "Ω" else [f"Rmeter {red} {black} 10Meg"]
    )
    (volts,) = ngspice.printed([*elements(circuit), *meter], [f"v({red})" if black == "0" else f"v({red},{black})"])
    if reading["unit"] == "Ω":
        return 1000 * volts / max(0.4 - volts, 1e-12)
    return volts / (ohms_of(run) + TWO_CRIMPS) if run else volts


def assert_its_readings_agree(made):
    sheet = made.to_json()
    readings = [(step, reading) for step in sheet["checklist"] for reading in step["readings"]]
    assert {reading["unit"] for _, reading in readings} == {"V", "A", "Ω"}
    for step, reading in readings:
        theirs = measured(made.system, sheet, step, reading)
        if reading["value"] is None:
            assert theirs > 500, reading
        else:
            assert reading["value"] == (
                approx(theirs, abs=0.01) if reading["unit"] == "V" else approx(theirs, rel=0.02)
            )


@pytest.mark.parametrize("circuit", sampled(CIRCUITS, 5), ids=name_of)
def test_every_combination_passes_its_check_and_its_readings_agree_with_ngspice(circuit):
    dice = random.Random(name_of(circuit))
    for current in (5, dice.randint(6, 44), 45):
        lengths = {key: f"{dice.choice([0.2, 1, 2, 3, 5, 10])} m" for key in ("to_fans", "to_control", "to_dash")}
        others = {"second_current": str(dice.randint(5, 45)), "thermostat": dice.choice(["71", "82", "95", "unknown"])}
        system = built(**circuit, **lengths, **others, current=str(current))
        made = Sheet(system)
        assert (fanwright.check(system).findings, made.findings) == ([], [])
        assert_its_readings_agree(made)


def test_the_wire_table_is_the_published_one():
    assert {awg: stock.ampacity(awg_area(awg)) for awg in AMPACITY} == approx(AMPACITY, abs=0.5)


@pytest.mark.parametrize("fans", sampled(["one", "two", "two-speed", "electronic"], 1))
def test_each_size_is_within_the_tables_and_no_fuse_is_needlessly_large(fans):
    fan = "fan1" if fans == "two" else "fan"
    for current in range(5, 46, 2):
        sheet = Sheet(built(fans=fans, current=str(current), to_fans="4 m")).to_json()
        fuse, amps = ratings(sheet)[f"{fan}_fuse"], run_to(sheet, f"{fan}_fuse.1")["amps"]
        heavy = [run for run in sheet["runs"] if run["amps"] > 0.9 * amps and "fan2" not in run["from"] + run["to"]]
        assert amps == approx(current, rel=0.08 if fans != "electronic" else 0.12)
        assert amps <= AT_85_C.get(fuse, 0.7 * fuse)
        assert fuse <= 2.2 * current
        assert all(AMPACITY[run["awg"]] >= fuse for run in heavy)
        assert sum(run["amps"] * ohms_of(run) for run in heavy) <= 0.03 * 14 * 1.01
        assert all(run["drop_v"] == approx(run["amps"] * ohms_of(run), rel=0.02) for run in heavy)
        assert fans == "electronic" or amps <= {40: 40, 70: 50}[ratings(sheet)[f"{fan}_relay"]]  # TE's, at 85 °C


def test_a_fuse_stands_a_start_by_its_makers_shortest_opening_times():
    """An ATOF may open in 0.15 s at 200 % and 0.08 s at 350 %; a MAXI in 0.2 s at 350 % and 0.04 s at 600 %."""
    assert 2 < stock.ATO.stands_a_start_of < 3.5 < stock.MAXI.stands_a_start_of < 6


def test_a_longer_run_gets_thicker_wire_and_the_same_fuse():
    near, far = (Sheet(built(current="20", to_fans=length)).to_json() for length in ("1 m", "8 m"))
    assert ratings(near) == ratings(far)
    assert run_to(far, "fan.+")["awg"] <= run_to(near, "fan.+")["awg"] - 4


def test_what_is_left_out_is_sized_and_what_is_stated_stands_and_is_checked():
    unsized = sheet_of(one_relay(', rating = "30 A"', "", '"12 A"', '"33 A"'))
    assert (ratings(unsized)["fan_fuse"], ratings(unsized)["fan_relay"], unsized["findings"]) == (50, 70, [])
    thin = '{ joins = ["fan_relay.87", "fan.+"], gauge = "1.5 mm²", length = "3 m", color = "Green / White" }'
    stated = sheet_of(one_relay('["fan_relay.87", "fan.+"]', thin))
    run = run_to(stated, "fan.+")
    assert (ratings(stated)["fan_fuse"], run["awg"], run["length_m"], run["colour"]) == (30, 15, 3, "green/white")
    assert ([finding["rule"] for finding in stated["findings"]], stated["checklist"]) == (["fuse-too-large"], [])


def test_a_fan_that_no_relay_can_carry_is_an_error_and_not_a_size():
    sheet = sheet_of(one_relay(', rating = "30 A"', "", '"12 A"', '"80 A"'))
    assert ("overload", "error") in [(finding["rule"], finding["severity"]) for finding in sheet["findings"]]


@pytest.mark.parametrize("name", sampled(fanwright.catalog(), 2))
def test_a_car_of_the_catalog_gets_a_sheet_whose_readings_hold_in_ngspice(name):
    made = Sheet(fanwright.load(name))
    sheet = made.to_json()
    assert not made.review.has_errors
    for step in sheet["checklist"]:
        for reading in (each for each in step["readings"] if each["unit"] == "V"):
            assert reading["value"] == approx(measured(made.system, sheet, step, reading), abs=0.01)


@pytest.mark.parametrize(("current", "least"), [("22 A", 40), ("225 W", 40)])
def test_fans_that_are_known_to_start_hard_get_a_fuse_that_holds(current, least):
    """A 22 A SPAL blew 30 A and not 40. Maradyne's 225 W fan takes 80 A for 0.5 s, and a MAXI stands 200 % for 2 s."""
    assert ratings(Sheet(built(current=current)).to_json())["fan_fuse"] == least
