"""`check` names the slip, and marks where it is."""

import re

import pytest
from builds import SWAP, text_for
from conftest import one_relay
from mutants import exchanged, mutants

import fanwright
from fanwright.generic.starters import starter
from fanwright.loading.loader import load_text
from fanwright.render.schematic.marks import fault_shades, review_marks
from fanwright.render.schematic.routing import drawing_of
from fanwright.render.schematic.svg import Marks, schematic
from fanwright.system.faults import faults_named


def review(text):
    return fanwright.check(load_text(text, "design", as_draft=True))


@pytest.mark.parametrize("coil_fuse", ["5 A", "30 A"])
def test_a_relays_30_and_86_exchanged(coil_fuse):
    (finding,) = review(exchanged(one_relay('"5 A"', f'"{coil_fuse}"'), "fan_relay.30", "fan_relay.86")).findings
    assert finding.parts[0] == "fan_relay"
    assert set(re.findall(r"fan_relay\.(\d+)", finding.problem)) == {"30", "86"}
    assert "fan_relay.30 to fan_fuse.2" in finding.fix
    assert "Use at least" not in finding.message


def test_one_of_two_fans_reversed():
    found = review(exchanged(starter("two-staged"), "fan2.+", "fan2.-"))
    (finding,) = found.findings
    assert (finding.rule, finding.problem.partition(".")[0]) == ("backwards", "fan2 is wired the wrong way round")
    assert list(review_marks(found).shades) == ["fan2"]


def test_a_diode_reversed():
    (finding,) = review(exchanged(text_for(**SWAP), "diode.anode", "diode.cathode")).findings
    assert finding.severity == "error"
    assert (finding.parts, finding.problem.partition(".")[0]) == (("diode",), "diode is wired the wrong way round")


def test_two_slips_at_once_are_both_named_and_a_wrong_size_is_still_found():
    text = exchanged(exchanged(starter("two-staged"), "fan2.+", "fan2.-"), "fan1_relay.30", "fan1_relay.86")
    found = review(text.replace('"12 AWG", length = "1.5 m"', '"16 AWG", length = "1.5 m"', 1)).findings
    assert {finding.parts[0] for finding in found} == {"fan2", "fan1_relay", "fan1_fuse"}


def test_a_run_on_the_wrong_contact():
    (finding,) = review(text_for(control="nano").replace("fan_pilot.87a", "fan_pilot.87")).findings
    assert "is on fan_pilot.87, and seems meant for fan_pilot.87a" in finding.problem


def test_a_fuse_that_is_just_too_small_is_not_put_down_to_the_wiring():
    (finding, *_) = review(one_relay('"30 A"', '"10 A"')).findings
    assert finding.problem.startswith("fan_fuse (10 A) carries")


@pytest.mark.parametrize("fault", ["pcm.fan1:driver-open", "pcm.fan2:driver-open"])
def test_a_fault_at_a_pin_is_marked_on_that_pin(fault):
    system = load_text(starter("two-staged"), "design")
    svg = schematic(system, marks=Marks(shades=fault_shades(faults_named(system, [fault]))))
    x = float(re.search(r'<text x="([\d.]+)"[^>]*>fault<', svg)[1])
    pins = [shape for shape in drawing_of(system).shapes if shape.symbol == "pin"]
    assert min(pins, key=lambda pin: abs(pin.x * 10 - x)).part.name == fault.partition(":")[0]
    assert svg.count('class="shade"') == 1


def test_a_finding_at_a_pin_is_marked_on_that_pin():
    text = starter("arduino-relays").replace('"uno"', '"pi"').replace("D7", "17").replace("D8", "2").replace("D4", "27")
    found = review(re.sub(r"thermistor = .*", "", text))
    assert [name for name in review_marks(found).shades if name.startswith("pcm")] == ["pcm.fan2"]


@pytest.mark.parametrize(
    ("gone", "loose", "advice"),
    [
        ('fan_ground = ["fan.-", "ground"]\n', ["fan.-"], "fan.- is on no wire"),
        (', "fan.+"', ["fan.+", "fan_relay.87"], "fan.+ is on no wire, and seems to belong on fan_supply"),
        ('fan_control = ["fan_relay.85", "pcm.fan"]\n', ["fan_relay.85", "pcm.fan"], "pcm.fan is on no wire"),
    ],
)
def test_a_terminal_left_unwired_is_a_finding_and_is_ringed_on_the_drawing(cli, write, tmp_path, gone, loose, advice):
    path = write(one_relay(gone, ""))
    ran = cli("check", path, "--json", "--report", tmp_path / "review.html", "--csv", tmp_path / "table.csv")
    (finding,) = ran.json["findings"]
    assert (ran.status, finding["rule"], ran.json["failures"]) == (1, "unwired", [])
    assert advice in finding["message"]
    assert sorted(re.findall(r'data-ring="(.*?)"', (tmp_path / "review.html").read_text("utf-8"))) == sorted(loose)
    assert cli("sheet", path).status == cli("state", path).status == 2


@pytest.mark.parametrize("count", [23, pytest.param(100, marks=pytest.mark.sweep)])
def test_no_mutant_crashes_and_nine_in_ten_that_misbehave_are_caught_and_named(count):
    made = [mutant for name in ("cherokee", "vibe-module", "tracer", "deville") for mutant in mutants(name, count, 2)]
    misbehaving = [mutant for mutant in made if mutant.fate in ("caught", "missed")]
    assert len(misbehaving) >= count
    for some in (misbehaving, [mutant for mutant in made if mutant.fate == "unwired"]):
        assert sum(mutant.is_named for mutant in some) >= 0.9 * len(some)
