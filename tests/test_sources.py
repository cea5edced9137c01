"""The contract that every source of hypotheses keeps, and Bayes' rule and the planner on one that has no circuit."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pytest
from conftest import ONE_RELAY, case_of
from interviews import KITS

import fanwright
from fanwright.case.entry import Entry, read_entry
from fanwright.diagnosis import priors
from fanwright.diagnosis.belief import Belief
from fanwright.diagnosis.hypotheses.coming_and_going import ComingAndGoing
from fanwright.diagnosis.hypotheses.fault_pairs import fault_pairs
from fanwright.diagnosis.hypotheses.not_as_described import NotAsDescribed
from fanwright.diagnosis.hypotheses.single_faults import SingleFaults, single_faults
from fanwright.diagnosis.hypotheses.source import NONE, Forecast, Samples, Source, Symptoms, unwatched
from fanwright.diagnosis.inference.pool import Pool
from fanwright.diagnosis.planner import Planner
from fanwright.diagnosis.planning.menu import Menu, menu_for
from fanwright.diagnosis.tables.ordinary_driving import driven
from fanwright.observations.senses import Blown, Clicks, Turns
from fanwright.vehicle.setup import Setup

SYSTEM = fanwright.load(ONE_RELAY)
FUSE = Entry(Setup(key="off"), (Blown(("fan_fuse",)),))
CLICK = Entry(Setup(key="on"), (Clicks(("fan_relay",)),))
SPIN = Entry(Setup(key="off"), (Turns(("fan",)),))
ENTRIES = case_of(
    SYSTEM,
    {"coolant": "hot", "fans": {"fan": "off"}, "clicks": {"fan_relay": True}},
    {"key": "on", "volts": {"red": "fan_relay.30", "black": "ground", "reads": "12.5 V"}},
).seen


class Ailment(NamedTuple):
    name: str
    group: str
    sentence: str = "It is wrong"
    cause: str = "other"
    comes_and_goes: bool = False
    is_in_the_circuit: bool = False


class Stated(Source):
    """Each sample says yes to some steps, is harmed by some, and gives the first typical answer to any other."""

    def __init__(self, ailments, present, prior, says_yes, harmed_by=None):
        is_ill = (np.array(present) != NONE).any(axis=1) * 1.0
        self.samples = Samples(ailments, np.array(present), np.array(prior), Symptoms(*[is_ill] * 4))
        self.says_yes, self.harmed_by = says_yes, harmed_by or [()] * len(prior)

    def work_out_fits(self, entries):
        fits = []
        for seen, answer in entries[-1].results:
            answers = seen.scale_in(SYSTEM).answers
            fits.append([answer == answers[entries[-1].step in yes] for yes in self.says_yes])
        return np.array(fits, float).reshape(-1, len(self.samples))

    def forecast(self, steps, progress=unwatched):
        return StatedForecast(self, steps)

    def harms(self, entries, step):
        return np.array([step in harmful for harmful in self.harmed_by])


class StatedForecast(Forecast):
    def __init__(self, source, steps):
        self.pattern = np.arange(len(source.samples))
        self._bins = np.array([[step in yes for yes in source.says_yes] for step in steps], np.uint8)
        self._harms = np.array([source.harms((), step) for step in steps])

    def bins(self, samples):
        return self._bins[:, samples]

    def harms(self, samples):
        return self._harms[:, samples]


AIR, PUMP, BELT = Ailment("air", "coolant"), Ailment("worn", "pump"), Ailment("slips", "pump")


def plumbing(harmed_by=None):
    """Healthy; air; a worn pump; and all three at once, of which two are in one group."""
    present = [[NONE] * 3, [0, NONE, NONE], [NONE, 1, NONE], [2, 1, 0]]
    return Stated([AIR, PUMP, BELT], present, [0.4, 0.3, 0.2, 0.1], [(), (FUSE,), (CLICK,), (FUSE, CLICK)], harmed_by)


SOURCES = {
    "single faults": lambda: single_faults(SYSTEM, "gauge"),
    "fault pairs": lambda: fault_pairs(SYSTEM, "gauge"),
    "coming and going": lambda: ComingAndGoing(single_faults(SYSTEM, "gauge")),
    "not as described": lambda: NotAsDescribed(single_faults(SYSTEM, "gauge")),
    "stated": plumbing,
    "a pool": lambda: Pool([plumbing(), single_faults(SYSTEM, "scan-tool")]),
}


@pytest.fixture(params=SOURCES)
def source(request):
    return SOURCES[request.param]()


@cache
def menu():
    return menu_for(SYSTEM, KITS["scan"], SYSTEM.stop_at)


def test_samples_have_defects_priors_and_symptoms(source):
    samples = source.samples
    assert len({defect.name for defect in samples.defects}) == len(samples.defects)
    assert all(defect.group and defect.sentence for defect in samples.defects)
    assert samples.present.shape[0] == len(samples) > 0
    assert set(samples.present.flat) <= {NONE, *range(len(samples.defects))}
    assert (samples.prior > 0).all()
    chances = np.array(samples.symptoms)
    assert chances.shape == (4, len(samples))
    assert ((chances >= 0) & (chances <= 1 + 1e-9)).all()


def test_a_fit_is_a_likelihood_that_no_later_entry_or_other_question_changes(source):
    assert source.fits([]).shape == (0, len(source.samples))
    fits = source.fits(ENTRIES)
    assert fits.shape == (3, len(source.samples))
    assert ((fits >= 0) & (fits <= 1)).all()
    assert source.harms(ENTRIES, FUSE).shape == (len(source.samples),)
    assert np.array_equal(source.fits(ENTRIES[:1]), fits[:2])
    assert np.array_equal(source.fits(ENTRIES), fits)


def test_opposite_answers_share_out_the_likelihood(source):
    yes, no = (source.fits([CLICK.answered(answer)]) for answer in (True, False))
    is_modelled = Pool([source]).is_modelled
    assert (yes + no)[0, is_modelled] == pytest.approx(1)
    assert (yes + no <= 1 + 1e-9).all()  # a car that we do not model may do something else again


def test_a_forecast_mostly_agrees_with_the_exact_fits_and_harms(source):
    steps, everyone = menu().steps, np.arange(len(source.samples))
    forecast = source.forecast(steps)
    bins, harms = forecast.bins(everyone), forecast.harms(everyone)
    weight = source.samples.prior / source.samples.prior.sum()
    agreeing = []
    for place in [place for place, step in enumerate(steps) if len(step.observations) == 1][::5]:
        (scale,) = menu().scales(steps[place])
        assert bins[place].max() < scale.bin_count
        fits = np.vstack([source.fits([steps[place].answered(answer)]) for answer in scale.answers])
        is_likeliest = 0.7 * fits.max(axis=0)[:, None] < fits.T  # a fault that comes and goes has two such answers
        foreseen = (scale.spread()[bins[place]] * is_likeliest).sum(axis=1) > 0.05
        harmed = source.harms([], steps[place])
        agreeing.append([weight @ (foreseen | harmed), weight @ (harms[place] == harmed)])
    assert (np.mean(agreeing, axis=0) > 0.9).all()


def test_a_forecast_is_the_same_for_one_pattern_and_in_any_order(source):
    forecast = source.forecast(menu().steps)
    some = np.random.default_rng(1).integers(len(source.samples), size=300)
    _, firsts, pattern_of = np.unique(forecast.pattern, return_index=True, return_inverse=True)
    for table in (forecast.bins, forecast.harms):
        assert np.array_equal(table(some), table(firsts[pattern_of[some]]))
        assert np.array_equal(table(some)[:, 7], table(some[7:8])[:, 0])


def test_belief_and_the_planner_work_on_it_alone(source):
    belief = Belief((source,), ENTRIES[:1])
    assert belief.weight.sum() == pytest.approx(1)
    assert Planner(belief, menu()).next_step() in menu().steps


def test_bayes_rule_by_hand():
    slip, belief = priors.WRONG_REPORT, Belief((plumbing(),), [FUSE.answered(True)])
    healthy, air, pump, all_three = weights = np.array([0.4 * slip, 0.3 * (1 + slip), 0.2 * slip, 0.1 * (1 + slip)])
    assert belief.weight == pytest.approx(weights / weights.sum())
    assert belief.presence == pytest.approx(
        {"coolant": (air + all_three) / weights.sum(), "pump": (pump + all_three) / weights.sum()}
    )
    assert belief.chance(belief.pool.is_healthy) == pytest.approx(healthy / weights.sum())


def test_a_hypothesis_that_two_sources_hold_is_one():
    more_air = Stated([AIR], [[0]], [1.0], [(FUSE,)])
    belief = Belief((plumbing(), more_air), [])
    chances = {belief.pool.defects_in(number): chance for number, chance in enumerate(belief.probability)}
    assert chances == pytest.approx({(): 0.2, (AIR,): 0.65, (PUMP,): 0.1, (AIR, PUMP, BELT): 0.05})


def planned(source, *entries, skipped=()):
    return Planner(Belief((source,), entries), Menu(SYSTEM, [SPIN, FUSE, CLICK]), skipped).next_step()


def test_the_planner_takes_the_most_telling_step_that_is_allowed():
    """The fuse splits the repairs 60 to 40, the click leaves two of them mixed, and the spin tells nothing."""
    assert planned(plumbing()) == FUSE
    assert planned(plumbing(), FUSE.answered(False)) == CLICK
    assert planned(plumbing(), skipped=[FUSE]) == CLICK
    assert planned(plumbing(), skipped=[FUSE, CLICK]) is None


def test_a_step_that_would_harm_a_suspect_waits_until_that_suspect_is_ruled_out():
    fragile = plumbing(harmed_by=[(), (), (FUSE,), ()])
    assert planned(fragile) == CLICK
    assert planned(fragile, CLICK.answered(False)) != FUSE  # one answer may be a slip, which leaves it 0.4 %
    assert planned(fragile, *[CLICK.answered(False)] * 3) != FUSE  # and the same one again, a misreading
    clear = Stated([AIR, PUMP], [[NONE], [0], [1]], [0.5, 0.4, 0.1], [(), (FUSE,), (CLICK, SPIN)], [(), (), (FUSE,)])
    assert planned(clear, CLICK.answered(False), SPIN.answered(False)) == FUSE


def test_the_same_look_again_rules_out_a_slip_and_no_more():
    def odds_of_health(looks):
        belief = Belief((plumbing(),), [FUSE.answered(True)] * looks)
        return belief.weight[0] / belief.weight[1] / (0.4 / 0.3)

    assert odds_of_health(1) == pytest.approx(priors.SLIP + priors.MISREADING, rel=0.02)
    assert odds_of_health(2) == pytest.approx(priors.SLIP**2 + priors.MISREADING, rel=0.02)
    assert odds_of_health(9) == pytest.approx(priors.MISREADING, rel=0.02)


def test_what_an_entry_would_do_is_what_it_then_does(source):
    entries = [*ENTRIES, ENTRIES[0]]
    assert Belief((source,), entries[:2]).after(entries[2]).weight == pytest.approx(Belief((source,), entries).weight)


def test_a_damaged_forecast_is_worked_out_again_and_mended(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    steps = menu().steps[:6]

    def tables(progress=unwatched):
        source = SingleFaults(SYSTEM, "gauge")
        forecast, everyone = source.forecast(steps, progress), np.arange(len(source.samples))
        return np.array([forecast.bins(everyone), forecast.harms(everyone)])

    SingleFaults(SYSTEM, "gauge")
    others = set(tmp_path.glob("fanwright/*"))
    sound = tables()
    (file,) = set(tmp_path.glob("fanwright/*")) - others
    whole = file.read_bytes()
    for at in np.linspace(0, len(whole) - 4, 16, dtype=int):
        file.write_bytes(whole[:at] + b"\xff" * 4 + whole[at + 4 :])
        assert np.array_equal(tables(), sound)
        progress = []
        tables(progress.append)
        assert progress == []


def test_a_fleet_that_is_read_from_the_disk_is_the_one_that_was_worked_out(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    said = read_entry(SYSTEM, {"complaint": "never-runs"})
    SingleFaults(SYSTEM, "gauge").fits([said])
    kept = SingleFaults(SYSTEM, "gauge")
    afresh = driven(kept.fleet, kept.healthy_twin)
    for mine, theirs in ((kept.past.history, afresh.history), (kept.past.fully_driven, afresh.fully_driven)):
        np.testing.assert_equal(vars(mine), vars(theirs))
    np.testing.assert_equal(kept.past.damage, afresh.damage)
    np.testing.assert_equal(kept.predicted([said]), kept.fleet.show(said.step, afresh.history, "gauge").predicted)
