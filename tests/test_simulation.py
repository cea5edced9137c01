import random

import numpy as np
import pytest
from conftest import sampled
from pytest import approx

import fanwright
from fanwright import simulate
from fanwright.vehicle.heat import Duty, Engine


def dead_fans(name):
    return [f"{fan}:open" for fan in fanwright.load(name).fans]


@pytest.mark.parametrize("name", sampled([name for name in fanwright.catalog() if name != "xlr"], 8))
def test_a_healthy_car_idles_in_a_sawtooth_like_a_real_one(name):
    """A real 1.5 L takes 100 s over a band of about 6 °C, and the period should go with the band."""
    idle = simulate(name)
    starts = [c.time_s for c in idle.changes if any(fan.rpm for fan in c.fans.values())]
    band = np.ptp(idle.traces["coolant"][1][900:])
    assert len(starts) > 4
    assert 0.5 < np.median(np.diff(starts)) / (100 * band / 6) < 2.5


@pytest.mark.parametrize("name", sampled(fanwright.catalog(), 5))
def test_dead_fans_overheat_at_idle_but_not_on_the_highway(name):
    idle = simulate(name, faults=dead_fans(name))
    assert idle.peak_coolant_c > 120
    assert "overheats" in idle.notes[-1]
    assert simulate(name, "highway", faults=dead_fans(name)).peak_coolant_c < 100


def test_heat_in_equals_heat_stored_plus_heat_out():
    dice, engine = random.Random(4), Engine(fanwright.load("lf1"), 20, 20)
    before = engine.stored_j
    for _ in range(60):
        duty = Duty(
            dice.random() < 0.8, dice.choice((0, 0, 90)), dice.random(), dice.random() < 0.5, dice.uniform(-10, 40)
        )
        air = dice.choice((0, 0.5, 1))
        for _ in range(120):
            engine.run(1, duty, air)
    assert engine.heat_in_j == approx(engine.stored_j - before + engine.heat_out_j, rel=1e-9)


def test_ac_pressure_answers_to_airflow():
    healthy, dead = (simulate("lf1", "traffic", faults=f).traces["ac_pressure"][1] for f in ([], dead_fans("lf1")))
    assert max(dead) > 1.5 * max(healthy)


def test_coolant_soaks_upward_after_key_off_and_the_xlr_runs_on():
    soak = simulate("xlr", "hot-soak")
    coolant = soak.traces["coolant"][1]
    assert max(coolant[720:]) > coolant[720] + 2
    assert [change.stage for change in soak.changes[-2:]] == ["after-run", "off"]


def test_a_users_scenario_runs_and_says_that_it_is_an_estimate(cli, write):
    drive = write('coolant = "230 °F"\nlegs = [{ time = "1 min" }]')
    result = cli("simulate", "cherokee", "--scenario", drive, "--json").json
    assert (result["changes"][0]["stage"], result["peak_coolant_c"]) == ("on", 110)
    assert "estimates" in result["notes"][0]
