"""The contract that every kind of observation keeps: in a case file, at the terminal and in a diagnosis."""

from dataclasses import replace

import numpy as np
import pytest
from conftest import DEAD_FAN, case_of

import fanwright
from fanwright.case.entry import observable_in, read_entry
from fanwright.case.file import Case, appended, load_case
from fanwright.diagnosis.owner.hidden_car import HiddenCar
from fanwright.diagnosis.result import Diagnosis
from fanwright.observations import OBSERVATIONS
from fanwright.observations.scales import BINS
from fanwright.render.diagnosis.step import instructions
from fanwright.render.setups import seen_table

KINDS = {key: kind for key, kind in OBSERVATIONS.items() if key != "tried"}  # which only we offer
every_kind = pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)


def system_for(kind):
    """The Cherokee has no command wire."""
    return fanwright.load("caravan" if kind.key == "signal" else "cherokee")


def places_of(kind):
    return [
        place.options[0] if place.options else place.usual or "main_fan.+" for place in kind.places(system_for(kind))
    ]


def dead_fan(kind):
    system = system_for(kind)
    return DEAD_FAN.replace("cherokee", system.reference).replace("main_fan", system.fans[0])


def step_of(kind):
    setup = {"remove": ["fan_relay"]} if kind.in_a_setup else {}
    return read_entry(system_for(kind), setup | {kind.key: kind.blank(places_of(kind))}, answered=False)


def as_a_sound_car_answers(kind):
    car = HiddenCar(system_for(kind), [], np.random.default_rng(1))
    return step_of(kind).answered("only-with-ac") if kind.key == "complaint" else car.answer(step_of(kind))


@every_kind
def test_what_a_sound_car_answers_is_saved_read_back_and_fits_a_sound_car(kind, write):
    entry = as_a_sound_car_answers(kind)
    case = load_case(write(appended(f'system = "{system_for(kind).reference}"', entry)))
    assert case.seen == (entry,)
    assert Diagnosis(case).belief.healthy_fits[0] > (0.2 if kind.key == "complaint" else 0.3)


@every_kind
def test_it_is_told_in_words(kind):
    entry = as_a_sound_car_answers(kind)
    (observation,) = entry.observations
    assert instructions(Case(system_for(kind)), entry.step)[-1].endswith(".")
    assert observation.question(system_for(kind)).endswith("?")
    assert kind.scale.choices or kind.scale.hint
    assert seen_table(Case(system_for(kind), seen=(entry,))).rows[0][2] == observation.result_words(
        system_for(kind), entry.answers[0]
    )
    assert "_" not in observation.result_words(system_for(kind), entry.answers[0])


@every_kind
def test_its_bins_fit_a_forecast_and_its_nonsense_is_refused(kind):
    scale = step_of(kind).observations[0].scale_in(system_for(kind))
    assert scale.spread().shape == (scale.bin_count, len(scale.answers))
    assert scale.bin_count <= BINS
    assert scale.spread().sum(axis=1) == pytest.approx(1)
    with pytest.raises(fanwright.FanwrightError):
        scale.read("purple")


@every_kind
def test_the_terminal_takes_it_as_a_reading_of_ones_own(kind, cli, typing, write):
    entry, path = as_a_sound_car_answers(kind), write(dead_fan(kind))
    said = kind.scale.write(entry.answers[0])
    typing(
        "own",
        kind.title,
        *["remove=fan_relay"] * kind.in_a_setup,
        *places_of(kind),
        "none" if said == [] else str(said),
    )
    cli("diagnose", path, "--resume")
    assert load_case(path).seen[1] == replace(entry, own=True)


def test_a_system_is_offered_only_what_can_be_observed_on_it():
    def lacking(name):
        return set(OBSERVATIONS) - {kind.key for kind in observable_in(fanwright.load(name))}

    assert [lacking(name) for name in ("cherokee", "caravan", "tracer")] == [
        {"signal", "tried"},
        {"clicks", "tried"},
        {"signal", "tried"},  # its engine has a computer, though its fans have none
    ]


@pytest.mark.parametrize(
    ("result", "fits"),
    [
        ({"volts": {"red": "fan_relay.command", "black": "ground", "reads": "3.5 V"}}, True),
        ({"volts": {"red": "fan_relay.command", "black": "ground", "reads": "5 V"}}, False),
        ({"ac_volts": {"red": "fan_relay.command", "black": "ground", "reads": "2.3 V"}}, True),  # 5 V·√(0.3·0.7)
        ({"ac_volts": {"red": "fan_relay.command", "black": "ground", "reads": "0 V"}}, False),
        ({"duty": {"red": "fan_relay.output", "black": "ground", "reads": "30 %"}}, True),
        ({"duty": {"red": "fan_relay.command", "black": "ground", "reads": "100 %"}}, False),
        ({"amps": {"through": "left_fan", "reads": "14 A"}}, False),
        ({"light": {"probe": "fan_relay.supply", "clip": "ground", "lit": True}}, True),
        ({"scan_coolant": "-40 °C"}, False),
        ({"codes": []}, True),
        ({"codes": ["P1491"]}, False),
        (
            {"remove": ["fan_fuse"], "ohms": {"red": "bench:fan_fuse.1", "black": "bench:fan_fuse.2", "reads": "OL"}},
            False,
        ),
    ],
)
def test_each_kind_of_result_against_a_healthy_van_at_low_speed(result, fits):
    assert (Diagnosis(case_of("caravan", {"command": "low", **result})).belief.healthy_fits[0] > 0.3) == fits


def with_peak(peak):
    return Diagnosis(case_of("cherokee", {"peak": peak}))


@pytest.mark.parametrize("peak", ["121 °C", "250F", "red", " Red "])
def test_a_peak_may_stand_alone_and_an_overheat_points_to_no_fan_and_forbids_driving(peak):
    boiled, usual = with_peak(peak), with_peak("usual")
    if_boiled, if_usual = (each.belief.chance(each.belief.symptoms.no_cooling) for each in (boiled, usual))
    assert if_boiled > 0.8 > if_usual
    assert boiled.verdict == "undecided"
    assert "it has overheated" in boiled.driving.terms
    assert "overheated" not in usual.driving.terms


def test_an_overheat_with_sound_fans_is_no_mistaken_report_but_a_cause_beyond_the_circuit(cli, write):
    text = cli("diagnose", write(DEAD_FAN.replace('"off"', '"fast"') + '[[seen]]\npeak = "red"\n')).text
    assert all(words in text for words in ("in ordinary use", "Undecided", "Thermostat", "Do not drive"))
