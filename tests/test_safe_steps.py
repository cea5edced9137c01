"""What a step may ask of someone, given what they have found, and how it is told."""

import re
from dataclasses import replace

import pytest
from conftest import words_in

import fanwright
from fanwright.diagnosis.result import Diagnosis
from fanwright.observations.cooling import AcWorks
from fanwright.render.diagnosis.report import diagnosis_blocks

DEAD = '[[seen]]\nrecalled = true\ncomplaint = "never-runs"\n'
ONE_FAN = "[car]\nyear = 2003\nfans = 1\nrelays = 1\nplug_wires = 2\nresistor = false\nmodule = false\n"


@pytest.fixture
def screens(write):
    """Those that are shown to someone who skips each test."""

    def shown(text, count=14):
        found = fanwright.diagnose(write(text))
        for _ in range(count):
            yield found
            if found.next is None:
                return
            found = Diagnosis(replace(found.case, skipped=(*found.case.skipped, found.next)))

    return shown


def told(found):
    return words_in(diagnosis_blocks(found))


def steps(screens):
    return [found.next for found in screens if found.next and found.next.is_done_to_the_car]


@pytest.mark.parametrize(("head", "fan"), [('system = "cherokee"\n', "main_fan"), (ONE_FAN, "fan1")])
@pytest.mark.parametrize("finding", ["turns = {{ {} = false }}", 'looks = {{ {} = "broken" }}'])
def test_a_fan_that_is_stuck_or_broken_gets_no_battery(screens, head, fan, finding):
    offered = steps(screens(f'{head}[[seen]]\nkey = "off"\n{finding.format(fan)}\n'))
    assert offered
    for setup in (step.setup for step in offered):
        leads = {end.partition(".")[0] for jumper in setup.jumper for end in jumper}
        assert f"bench:{fan}" not in leads
        assert fan in setup.remove or (setup.key != "running" and leads.isdisjoint(setup.remove))


@pytest.mark.parametrize("head", ['system = "tracer"\n', ONE_FAN])
@pytest.mark.parametrize("finding", ['looks = { wiring = "melted" }', 'plug = { fuse = "melted" }'])
def test_no_engine_is_run_after_something_has_melted(screens, head, finding):
    tests = steps(screens(f"{head}{DEAD}[[seen]]\n{finding}\n"))
    assert tests
    assert [step for step in tests if step.setup.key == "running" or step.setup.coolant != "cold"] == []


def test_damage_that_bars_every_test_can_be_repaired_and_the_tests_go_on(screens):
    *_, last = screens(f'system = "tracer"\ntools = []\n{DEAD}[[seen]]\nlooks = {{ wiring = "melted" }}\n', 60)
    assert "Renew the wiring, which has melted" in told(last)
    mended = Diagnosis(replace(last.case.with_entry(last.to_answer.answered("cured")), skipped=()))
    assert any(step.setup.key == "running" for step in mended.repair_check.due)
    assert mended.next


HEALTHY_SO_FAR = '[[seen]]\nac = true\nfans = "running"\n[[seen]]\nfans = "off"\n'


@pytest.mark.parametrize("head", ['system = "cherokee"\n', ONE_FAN])
def test_a_warm_up_by_the_gauge_ends_when_the_needle_moves_or_the_time_is_up(screens, head):
    shown = screens(f'tools = []\n{head}[[seen]]\ncomplaint = "only-with-ac"\n{HEALTHY_SO_FAR}')
    words = told(next(found for found in shown if found.next.setup.temperature(found.system) > 100))
    assert "three quarters" not in words
    assert "as soon as yours rises above the highest that it usually shows" in words
    # At the 5.4 °C a minute of an idling engine with no fan, 113 °C is 7 minutes from 75 °C, and 16 from cold.
    settled, from_cold = map(int, re.search(r"or (\d+) min after it reaches.*only a lamp.*?(\d+) min", words).groups())
    assert (4 <= settled <= 10, 12 <= from_cold <= 20) == (True, True)


def test_a_fan_is_fed_with_the_last_connection_away_from_the_battery_and_a_blown_lead_condemns_nothing(write):
    supplied = (
        '[[seen]]\nac = true\nfans = "off"\nsupply = { main_fan = true }\n[[seen]]\nkey = "off"\nfuses = "sound"\n'
    )
    found = fanwright.diagnose(write(f'system = "cherokee"\ntools = ["jumper", "test-light"]\n{supplied}'))
    while not (found.next.setup.jumper and "main_fan" in found.next.setup.remove):
        found = Diagnosis(replace(found.case, skipped=(*found.case.skipped, found.next)))
    words = told(found)
    assert re.search(r"Spin its blade by hand.*battery's \+ post.*Last, touch .* well away from the battery", words)
    assert "fuse blows, skip this test" in words
    assert "answer 'off'" not in words


def test_each_step_with_the_key_on_warns_of_an_engine_that_starts_by_itself(screens):
    at_the_car = (found for found in screens(ONE_FAN + DEAD) if found.next and not found.next.observes(AcWorks))
    live = [found for found in at_the_car if found.next.setup.key != "off"]
    assert len(live) > 2
    assert all("stop-start, a silent engine can start by itself" in told(found) for found in live)


@pytest.mark.parametrize(
    ("seen", "is_said"),
    [
        ('complaint = "always-runs"', False),
        ('fans = "fast"', False),
        ('complaint = "runs-key-off"', True),
        ('key = "off"\nfans = "fast"', True),
    ],
)
def test_only_a_fan_that_runs_with_the_key_out_has_its_fuse_pulled(write, seen, is_said):
    terms = fanwright.diagnose(write(f'system = "cherokee"\n[[seen]]\n{seen}\n')).driving.terms
    assert ("pull its fuse when you park, and refit it" in terms) == is_said


def test_one_melted_holder_among_several_is_no_test_of_a_wire_by_itself(write):
    seen = f'{DEAD}[[seen]]\nplug = {{ fuse = "melted" }}\n'
    found = fanwright.diagnose(write(f'system = "prizm"\n{seen}'))
    proof = found.proof
    at_a_holder = [group for group in found.belief.presence if proof.own_bad_tests(group)]
    assert len(at_a_holder) > 1
    assert not any(map(proof.has_failed_alone, at_a_holder))
