import numpy as np
import pytest
from conftest import case_of

from fanwright.diagnosis.chart import grow
from fanwright.diagnosis.owner.hidden_car import HiddenCar
from fanwright.diagnosis.result import Diagnosis
from fanwright.system.faults import distinct_faults

CASE = case_of("cherokee")


@pytest.fixture(scope="module")
def root():
    return grow(Diagnosis(CASE).planner)


def matches(expected, answers):
    def within(wanted, got):
        return (wanted.low or -1) < abs(got) <= (wanted.high or np.inf) if isinstance(got, float) else wanted == got

    return all(map(within, expected, answers))


def repairs_named(car, node):
    """At the end of the road that this car's answers take, if they match a branch at each step."""
    while node and node.step:
        answers = car.answer(node.step).answers
        node = next((child for outcome, child in node.branches if matches(outcome.answers, answers)), None)
    return list(node.view.leaders(least=0.02, most=5)) if node else []


def test_the_chart_leads_nearly_every_fault_to_its_repair(root):
    among_them, first = [], []
    for seed, fault in enumerate(distinct_faults(CASE.system)):
        car = HiddenCar(CASE.system, [fault], np.random.default_rng(seed))
        if car.complaint():
            repairs = repairs_named(car, root)
            among_them.append(fault.group in repairs)
            first.append(repairs[:1] == [fault.group])
    assert np.mean(among_them) > 0.9
    assert np.mean(first) > 0.8


def test_the_chart_clears_a_sound_car(root):
    cars = [HiddenCar(CASE.system, [], np.random.default_rng(seed)) for seed in range(5)]
    assert [repairs_named(car, root)[0] for car in cars] == [None] * 5


def test_the_printed_chart_has_steps_that_lead_on_to_repairs(cli):
    steps = cli("chart", "cherokee", "--json").json["steps"]
    branches = [branch for step in steps for branch in step["then"]]
    assert sorted(branch["go_to"] for branch in branches if branch["go_to"]) == list(range(2, len(steps) + 1))
    assert {"healthy", "main_fan", "fan_relay", "fan_fuse"} <= {
        name for branch in branches for name in branch["repair"]
    }
