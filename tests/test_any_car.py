"""A car with no description: its case, its circuit, its questions, and what is safe on it."""

import re
from dataclasses import replace

import numpy as np
import pytest
from any_car import interview, started
from conftest import any_car, case_of, sampled, words_in
from harm import harm_done
from owners import Owner

import fanwright
from fanwright.case.file import entry_in, load_case
from fanwright.diagnosis.dialogue import Screen
from fanwright.diagnosis.owner.hidden_car import HiddenCar
from fanwright.diagnosis.result import Diagnosis
from fanwright.observations.instruments import Ohms
from fanwright.observations.visible_parts import Sight
from fanwright.render.diagnosis.report import diagnosis_blocks
from fanwright.render.diagnosis.step import instructions
from fanwright.render.diagnosis.workshop_page import report_blocks
from fanwright.system.faults import faults_named

INTERNAL = re.compile(r"\w_\w|\b[a-z]+\.(\d|[+-]|[a-z]{2})|[a-z]:[a-z]|\[\[| = |`|\b(fan|relay)\d|generic-")
SERIES = {"fans": 2, "plug_wires": 2, "relays": 3, "resistor": False, "module": False, "thermoswitch": False}
ONE_RELAY = SERIES | {"fans": 1, "relays": 1}
MODULE = ONE_RELAY | {"relays": 0, "module": True}
TO_THE_FAN = ("motor", "output")
FAIL_SAFE = {"remove": ["coolant_sensor"]}
WALKED = {"key": "off", "level": "full", "fuses": "sound", "recent_work": "none", "looks": {"fan1": "sound"}}
WALKED["plug"] = {"fuse": "sound", "fan1": "sound"}


def owner_of(name, fault):
    system = fanwright.load(name)
    return Owner(HiddenCar(system, faults_named(system, [fault]), np.random.default_rng(3)), ())


def offered(diagnosis):
    """Every step that the planner could choose, and not just the best."""
    return [step for step in diagnosis.menu.steps if step.setup.jumper and diagnosis.offers.may_do(step)]


def told(diagnosis):
    return words_in(diagnosis_blocks(diagnosis))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('system = "cherokee"\n[car]\n', "either 'system' or a [car] table"),
        ("[[seen]]\npeak = 'red'\n", "either 'system' or a [car] table"),
        ("[car]\nfans = 'lots'\n", "line 2: fans: 'lots' should be a count"),
        ("[car]\nrelay = 2\n", "did you mean 'relays'"),
        ("[car]\nyear = 6\n", "line 2: write the years like"),
        ("[car]\n[[seen]]\nfans = { fan4 = 'off' }\n", "entry 1: fans: unknown fan 'fan4'"),
    ],
)
def test_a_mistake_in_a_case_is_named(text, message, cli, write):
    ran = cli("diagnose", write(text))
    assert ran.status == 2
    assert message in " ".join(ran.err.split())


def test_the_table_is_taken_as_people_type_it(write):
    typed = load_case(write("[car]\nyear = '2003'\nmake = 'HONDA'\nmodel = 'crv'\nfans = 'two'\nresistor = 'No'\n"))
    clean = load_case(write("[car]\nyear = 2003\nmake = 'Honda'\nmodel = 'CR-V'\nfans = 2\nresistor = false\n"))
    assert typed.systems == clean.systems
    assert typed.system.family.name == "thermoswitch-relay"


def test_one_word_stands_for_the_fans_that_are_known_and_a_second_fan_implies_two():
    assert len(any_car({}, {"fans": "off"}).seen[0].observations) == 1
    case = any_car({}, {"key": "off", "turns": {"fan2": True}}, {"fans": "off"})
    assert (case.car_as_seen.seen, len(case.seen[1].observations)) == ({"fans": 2}, 2)


def test_a_catalog_car_uses_its_own_description_unless_what_is_seen_says_otherwise(write):
    text = "[car]\nyear = 1996\nmake = 'Pontiac'\nmodel = 'Trans Sport'\n{}\n[[seen]]\ncoolant = 'hot'\n"
    text += "fans = {{ fan1 = 'off', fan2 = 'fast' }}\n"
    found = fanwright.diagnose(write(text.format("fans = 2")))
    assert found.to_json()["circuits"] == [{"name": "trans-sport", "probability": 1.0}]
    assert {each.group for each in found.suspects[:3]} == {"puller_fan", "fan1_relay"}
    assert load_case(write(text.format("relays = 3"))).system.family.name == "series-parallel"


def test_the_circuit_is_learnt_from_the_tests_too():
    """Only a normally closed switch starts the fan when it is unplugged."""
    sights = ONE_RELAY | {"thermoswitch": True}
    unplugged = {"key": "on", "remove": ["thermoswitch"], "fans": "fast"}
    before = Diagnosis(any_car(sights, {"key": "on", "fans": "off"}, year=1995)).to_json()["circuits"]
    after = Diagnosis(any_car(sights, {"key": "on", "fans": "off"}, unplugged, year=1995)).to_json()["circuits"]
    assert (before[0]["name"], after[0]["name"]) == ("generic-thermoswitch-relay", "generic-normally-closed")
    assert sum(each["probability"] for each in after) == pytest.approx(1, abs=1e-4)


def test_which_relay_is_which_is_found_by_test():
    """With the low speed relay out, the fan that it feeds stops. Here the lid calls that relay number three."""
    pulled = {"remove": ["coolant_sensor", "relay3"], "fans": {"fan1": "off", "fan2": "fast"}}
    clicks = {"ac": True, "fans": "slow", "clicks": {"relay1": False, "relay3": True}}
    found = Diagnosis(any_car(SERIES, FAIL_SAFE | {"fans": "fast"}, pulled, clicks))
    assert found.system.wire_at["relay3.87"].points == ("relay3.87", "fan1.+")


def test_only_questions_that_matter_are_asked():
    def asked(case):
        step = Diagnosis(case).next
        return [each.name for each in step.observations] if step.observes(Sight) else []

    dead, cool = {"coolant": "hot", "fans": "off"}, {"complaint": "slow-to-warm"}
    assert asked(any_car({"fans": 1}, dead, WALKED)) != []
    assert asked(any_car({"fans": 1}, cool, WALKED)) == []
    assert asked(any_car({"fans": 2, "plug_wires": 2, "relays": 3}, dead, WALKED)) == []


@pytest.mark.parametrize("sights", [{"fans": 1, "plug_wires": 3}, {"fans": 1, "relays": 0}], ids=str)
def test_no_battery_goes_on_a_fan_that_may_have_electronics(sights):
    case = any_car(sights, {"coolant": "hot", "fans": "off"})
    unanswered = (entry_in(case, {"car": {name: None}}, answered=False) for name in Sight.names(case.system))
    steps = offered(Diagnosis(replace(case, skipped=tuple(unanswered))))
    assert [step for step in steps if "fan1" in str(step.setup.jumper)] == []


def test_a_plain_motor_may_be_fed_once_its_plug_has_been_seen():
    found = Diagnosis(any_car(ONE_RELAY, {"coolant": "hot", "fans": "off", "clicks": {"relay1": True}}))
    assert any(("bench:fan1.+", "battery.+") in step.setup.jumper for step in offered(found))


@pytest.mark.parametrize("relays", [2, 3, 4])
def test_no_jumper_goes_in_a_socket_that_may_be_a_series_parallel_relays(relays):
    """Two relays may be a miscount of three."""
    found = Diagnosis(any_car(SERIES | {"relays": relays}, {"coolant": "hot", "fans": "off"}))
    assert [step for step in offered(found) if step.setup.jumper[0][0].startswith("relay")] == []


def test_a_module_that_idles_without_its_motor_is_not_condemned():
    unplugged = {"remove": ["coolant_sensor", "fan1"], "volts": {"red": "fan1.+", "black": "fan1.-", "reads": 0}}
    fed = FAIL_SAFE | {"volts": {"red": "module.supply", "black": "module.ground", "reads": 14}}
    found = Diagnosis(
        any_car(
            MODULE, {"complaint": "never-runs"}, unplugged, unplugged, fed, FAIL_SAFE | {"signal": {"module": True}}
        )
    )
    assert found.verdict == "undecided"
    assert found.causes["motor"] > 0.05


def test_a_fail_safe_that_waits_for_the_engine_condemns_nothing():
    silent = FAIL_SAFE | {"key": "on", "fans": "off", "clicks": {"relay1": False}}
    no_call = {
        "key": "on",
        "remove": ["coolant_sensor", "relay1"],
        "light": {"probe": "relay1.85", "clip": "battery.+", "lit": False},
    }
    found = Diagnosis(any_car(ONE_RELAY, silent, no_call, no_call))
    assert found.verdict != "fault"
    assert found.chance_healthy > 0.2


def test_a_sensor_is_not_condemned_for_being_another_makers():
    """Chrysler's reads about 12 kΩ cold, and GM's about 3.5."""
    probes = {"red": "bench:coolant_sensor.signal", "black": "bench:coolant_sensor.return"}

    def chance(reads):
        reading = FAIL_SAFE | {"key": "off", "ohms": probes | {"reads": reads}}
        return Diagnosis(any_car(ONE_RELAY, {"complaint": "never-runs"}, reading)).causes["coolant-sensor"]

    assert chance("12k") == pytest.approx(chance("3.5k"))
    assert chance("OL") > 3 * chance("12k")


def test_a_belt_driven_fan_is_out_of_scope_with_things_to_check(write):
    found = fanwright.diagnose(write("[car]\nfans = 0\n[[seen]]\ncomplaint = 'hot-in-traffic'\npeak = 'red'\n"))
    result = found.to_json()
    assert (result["verdict"], result["next"], result["suspects"], result["drive"]) == ("no-match", None, [], "no")
    assert re.search("outside our scope.*clutch", told(found))


def test_is_it_normal_gives_the_range_or_the_cars_own_figure_and_its_source(write):
    text = "[car]\nyear = {}\nmake = 'Mini'\nmodel = 'Cooper'\nfans = 1\n[[seen]]\nswitches = {{ on = '104 °C' }}\n"
    own, other = (told(fanwright.diagnose(write(text.format(year)))) for year in (2004, 2019))
    assert re.search(r"2004 Mini Cooper, the fan starts at 105 °C.*112 °C \(documented: https://", own)
    assert re.search(r"between \d+ °C and \d+ °C.*not this car's own figure", other)
    assert "105 °C, and" not in other


def test_a_car_that_fits_no_circuit_is_tested_part_by_part():
    """In none does a fan run while its relay is out, and then stop with the key on."""
    odd = [{"key": "off", "remove": ["relay1"], "fans": "fast"}, {"key": "on", "remove": ["relay1"], "fans": "off"}]
    odd += [{"key": "off", "fans": "slow"}, {"key": "on", "fans": "off", "clicks": {"relay1": True}}]
    step = Diagnosis(
        any_car(ONE_RELAY, *odd, {"key": "off", "ohms": {"red": "fan1.-", "black": "ground", "reads": 40}})
    ).next
    assert all(each.stands_alone(step.setup) for each in step.observations)


def test_the_ac_is_tried_before_a_wire_is_blamed_for_bringing_no_call():
    """Many a second fan runs for the A/C alone."""
    hot = {"coolant": "111 °C", "fans": {"fan1": "fast", "fan2": "off"}, "clicks": {"relay2": False}}
    silent = FAIL_SAFE | {"fans": {"fan1": "fast", "fan2": "off"}, "clicks": {"relay2": False}}
    dark = {"remove": ["coolant_sensor", "relay2"], "light": {"probe": "relay2.85", "clip": "battery.+", "lit": False}}
    lit = dark | {"light": {"probe": "relay2.86", "clip": "ground", "lit": True}}
    case = any_car(SERIES | {"relays": 2}, hot, silent, lit, dark, dark)
    assert Diagnosis(case).verdict != "fault"
    assert Diagnosis(case.with_entry(entry_in(case, {"ac": True, "fans": "fast"}))).chance_healthy > 0.5


def test_no_ohms_are_read_beside_a_fan_that_runs_with_the_key_out():
    found = Diagnosis(any_car(SERIES | {"relays": 2}, {"key": "off", "fans": "fast"}))
    in_the_car = [step for step in found.menu.steps if step.observes(Ohms) and "bench" not in str(step.observations)]
    allowed = list(filter(found.offers.may_do, in_the_car))
    assert len(allowed) < len(in_the_car)
    assert all({"fan1", "fan2"} <= set(step.setup.remove) for step in allowed)


@pytest.mark.sweep
def test_a_fuse_is_blamed_only_once_its_successor_has_held_with_the_ac_on():
    """In this car, the compressor's clutch has a fuse that an owner would check with the fans'."""
    tired, shorted = (
        interview(owner_of("prizm", fault), any_car({"fans": 2}, {"complaint": "never-runs"}))
        for fault in ("rdi_fuse:open", "clutch_relay.87:short-to-ground")
    )
    assert tired.right
    assert {"ac": True, "fuses": "sound"} in [entry.words() for entry in tired.case.seen]
    assert not shorted.condemned


def test_a_seized_fan_may_be_what_blows_the_fuse():
    """Stalled, a motor draws about four times its running current."""
    blown = {"key": "off", "fuses": "blown"}, {"key": "off", "blown_fuse": "large"}
    found = Diagnosis(any_car(SERIES, *blown, {"key": "off", "turns": {"fan1": False}}, {"ac": True, "fans": "off"}))
    assert [fault.name for fault in found.suspects[0].faults] == ["fan1:seized"]


def test_a_wire_is_not_blamed_for_being_dead_while_a_fuse_is_blown():
    dead = {"key": "on", "remove": ["relay1"], "volts": {"red": "relay1.86", "black": "ground", "reads": "0 V"}}
    sound, blown = (Diagnosis(any_car(ONE_RELAY, {"key": "off", "fuses": each}, dead)) for each in ("sound", "blown"))
    assert (sound.belief.leader, blown.belief.leader, blown.named) == ("wire:coil_supply", "fan_fuse", ())


def test_a_modules_wire_to_the_fan_tells_nothing_by_its_name():
    """One circuit calls it `motor` and another `output`, and the owner sees just a thick wire."""
    live = ({"ac": True, "volts": {"red": f"module.{pin}", "black": "ground", "reads": "9 V"}} for pin in TO_THE_FAN)
    one, other = (Diagnosis(any_car(MODULE, entry)).circuits.descriptions for entry in live)
    assert one == pytest.approx(other)


def test_a_fans_ground_wire_is_blamed_only_once_it_is_known_not_to_run_to_the_module():
    case = any_car(MODULE, {"complaint": "never-runs", "recalled": True}, WALKED)
    case = replace(case, system=fanwright.load("generic-solid-state"), others=())
    assert interview(owner_of("xlr", "fan_module:dead"), case).named == []
    assert interview(owner_of("generic-solid-state", "fan1.-:open"), case).right


def test_a_new_fuse_is_put_to_work_before_it_is_looked_at():
    case = any_car(ONE_RELAY)
    step = entry_in(case, {"ac": True, "renew": ["fan_fuse"], "fuses": None}, answered=False)
    assert re.search("replace the blown.*Start the engine.*A/C on.*switch off.*gap", " ".join(instructions(case, step)))


def test_a_car_with_three_fans_has_each_of_them_suspected():
    found = Diagnosis(any_car({"fans": 3}, {"coolant": "hot", "fans": {"fan1": "fast", "fan2": "fast", "fan3": "off"}}))
    assert next(iter(found.belief.ranking)) == "fan3"


def test_a_warm_up_ends_when_a_fan_first_starts():
    """So a fan that starts flat out has lost its low speed, at whatever heat that was."""
    sights = ONE_RELAY | {"relays": 2, "resistor": True}
    slow, fast = (Diagnosis(any_car(sights, {"coolant": "110 °C", "first_run": how})) for how in ("slow", "fast"))
    assert next(iter(slow.causes)) == "healthy"
    assert fast.causes["resistor"] > 10 * slow.causes["resistor"]


def test_a_repair_is_checked_in_the_circuit_that_the_tests_showed():
    sights = ONE_RELAY | {"thermoswitch": True}
    unplugged = {"key": "on", "remove": ["thermoswitch"], "fans": "fast"}
    case = any_car(sights, {"key": "on", "fans": "off"}, unplugged, {"repaired": "thermoswitch"}, year=1995)
    assert Diagnosis(case).system.reference == "generic-normally-closed"


def test_a_dead_motor_is_found_and_its_repair_confirmed():
    owner = owner_of("tracer", "main_fan:open")
    found = interview(owner, any_car({"fans": 1}, {"complaint": "never-runs"}, year=1995))
    assert (found.right, found.verdict) == (True, "fault")
    checked = interview(owner, found.case.with_entry(Diagnosis(found.case).repair))
    assert Diagnosis(checked.case).to_json()["repair"]["status"] == "confirmed"


class Watcher:
    def __init__(self, owner):
        self.owner, self.asked = owner, None

    def __call__(self, case):
        diagnosis = (screen := Screen(case)).diagnosis
        if self.asked and case.seen[-1].step == self.asked[0]:
            self.step_did_no_harm(self.owner.as_they_do_it(*self.asked))
        text = re.sub(r"https?://\S+", "", words_in([*diagnosis_blocks(diagnosis), *report_blocks(diagnosis)]))
        assert not INTERNAL.search(text), INTERNAL.search(text)
        self.asked = screen.step, diagnosis.system
        return screen

    def step_did_no_harm(self, step):
        """By ngspice, in the car's own circuit."""
        faults = tuple(self.owner.car.faults)
        is_plain = all(fault.is_in_the_circuit and not fault.comes_in_sizes for fault in faults)
        if is_plain and (step.setup.jumper or step.setup.swap or any(each.loads_circuit for each in step.observations)):
            assert harm_done(self.owner.system, step, faults) == set(), (faults, step)


@pytest.mark.parametrize("name", sampled(fanwright.catalog(), 2))
def test_whole_dialogues_with_the_make_withheld_are_safe_and_in_an_owners_words(name):
    owner, case = started(fanwright.load(name), "common", (7, fanwright.catalog().index(name)))
    run = interview(owner, case, screen_of=Watcher(owner))
    assert run.about["ending"] != "test"
    assert not run.about["unsafe"]
    assert not run.condemned


def test_a_dead_main_relay_is_mended_though_no_step_can_send_the_owner_to_it():
    """It feeds both fans' fuses, and the lid does not list it."""
    owner = owner_of("prizm", "main_relay:coil-open")
    run = interview(owner, any_car({"fans": 2}, {"complaint": "never-runs"}, year=1999))
    assert (run.is_mended, run.condemned) == (True, False)
    assert not any("main_relay" in step.parts_named for step in Diagnosis(run.case).menu.steps)
    assert "main relay, or its own wiring" in told(Diagnosis(run.case))


@pytest.mark.parametrize("name", ["generic-series-parallel", "generic-two-relays-ac-fan"])
def test_ohms_are_read_in_the_car_only_at_a_sensor(name):
    """With the key off, some real car has battery voltage at each cavity of a relay, and at each pin of a fan."""
    looks = (each for step in Diagnosis(case_of(name)).menu.steps for each in step.observations)
    leads = {lead for each in looks if isinstance(each, Ohms) for lead in each.at if not lead.startswith("bench:")}
    assert {lead.partition(".")[0] for lead in leads} - {"pressure_sensor"} == {"coolant_sensor", "ground"}


def test_a_code_that_has_nothing_to_do_with_it_does_not_save_a_wire_that_was_shown_to_be_dead():
    dead = {"key": "on", "remove": ["relay1"], "volts": {"red": "relay1.30", "black": "ground", "reads": 0}}
    dark = {"key": "on", "remove": ["relay1"], "light": {"probe": "relay1.30", "clip": "ground", "lit": False}}
    still = FAIL_SAFE | {"fans": "off", "clicks": {"relay1": True}}
    for codes in ([], [{"key": "on", "codes": ["P0118"]}]):
        found = Diagnosis(any_car(ONE_RELAY, {"complaint": "never-runs"}, WALKED, *codes, still, dead, dark))
        assert found.proof.condemns("wire:relay1_supply")
