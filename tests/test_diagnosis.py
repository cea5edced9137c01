from dataclasses import replace

import numpy as np
import pytest
from conftest import ONE_RELAY
from diagnosis import KITS, complaining, interview

import fanwright
from fanwright.case.entry import read_entry
from fanwright.case.file import Case, load_case
from fanwright.case.setup import read_setup
from fanwright.circuit.variants import Variants
from fanwright.diagnosis.fleet import EXACT, Fleet
from fanwright.diagnosis.hidden import HiddenCar
from fanwright.diagnosis.population import looks
from fanwright.diagnosis.steps import candidate_steps
from fanwright.diagnosis.table import Table
from fanwright.diagnosis.tree import grow
from fanwright.diagnosis.verdict import Diagnosis
from fanwright.parts.instruments import Voltmeter
from fanwright.render.step import instructions, warnings
from fanwright.system.faults import distinct_faults, faults_named
from fanwright.vehicle.modes import operating_modes
from fanwright.vehicle.probes import clips_for, strains
from fanwright.vehicle.state import settle

DEAD_FAN = 'system = "cherokee"\n[[seen]]\ncoolant = "hot"\nfans = { main_fan = "off" }\n'


def case_of(name, *entries, **settings):
    system = fanwright.load(name)
    return Case(system, seen=tuple(read_entry(system, entry) for entry in entries), **settings)


def leaders(result, count):
    return [fault for suspect in result["suspects"][:count] for fault in suspect["faults"]]


def chance_of(diagnosis, group):
    return sum(suspect.probability for suspect in diagnosis.suspects if suspect.group == group)


def test_ghost_voltage_does_not_condemn_the_relay_and_the_next_test_is_under_load(cli, shared):
    result = cli("diagnose", shared / "cases/caravan-ghost-voltage.toml", "--json").json
    assert result["verdict"] == "undecided"
    assert "fan_relay:stuck-on" not in leaders(result, 10)
    fans_fitted = not {"left_fan", "right_fan"} <= set(result["next"].get("remove", []))
    assert "light" in result["next"] or (fans_fitted and "ohms" not in result["next"])


def test_low_speed_only_is_normal_for_the_van_as_built_but_not_for_its_manual(cli, shared, write):
    path = shared / "cases/caravan-only-low-speed.toml"
    assert cli("diagnose", path, "--json").json["verdict"] == "normal"
    text = cli("diagnose", path, "--units", "F").text
    assert text.index("at or above 230 °F (reported") < text.index("Not checked") < text.index("What else")
    manual = write(path.read_text(encoding="utf-8").replace('"caravan"', '"caravan-manual"'))
    assert cli("diagnose", manual, "--json").json["verdict"] != "normal"


def test_prizm_fans_that_never_stop_blame_no_fan_relay(cli, shared):
    result = cli("diagnose", shared / "cases/prizm-fans-never-stop.toml", "--json").json
    assert not any(fault.startswith("fan") for fault in leaders(result, 5))


def test_good_volts_and_no_click_is_in_the_control_line(cli, shared):
    path = shared / "cases/trans-sport-good-volts-no-click.toml"
    expected = {"fan1_relay.85:corroded", "pcm.fan1:corroded", "pcm.fan1:driver-open"}
    assert set(leaders(cli("diagnose", path, "--json").json, 3)) == expected
    assert "must be programmed" in cli("diagnose", path).text


@pytest.mark.parametrize("name", fanwright.catalog())
def test_the_fleet_and_a_single_car_agree_on_every_fault(name):
    system = fanwright.load(name)
    faults = distinct_faults(system)[::3]
    cars = Variants(len(faults), Variants.typical(system).values).with_faults(faults, np.arange(len(faults)), 0.5)
    fleet = Fleet(system, faults, None, cars, {})
    for setup in operating_modes(system).values():
        shown = fleet.show(setup, looks(system), fleet.fresh(), EXACT)
        alone = [settle(system, setup, [fault]) for fault in faults]
        for fan, speeds in zip(system.fans, shown.values, strict=True):
            differing = [
                f.name
                for f, s, car in zip(faults, np.broadcast_to(speeds, len(faults)), alone, strict=True)
                if abs(s - abs(car.tick.fans[fan].rpm) / 2435) > 0.08 and not car.car.memory.blown
            ]
            assert differing == []


@pytest.mark.parametrize(
    ("name", "tools"),
    [
        ("trans-sport", KITS["meter"]),
        pytest.param("caravan", KITS["scan"], marks=pytest.mark.sweep),
        pytest.param("tracer", frozenset({"test-light", "jumper"}), marks=pytest.mark.sweep),
    ],
)
def test_no_step_is_unsafe_for_a_live_suspect_or_needs_a_missing_tool(name, tools):
    """Each step is solved again, car by car, for every listed suspect."""
    system, checked = fanwright.load(name), 0
    for seed, fault in enumerate(distinct_faults(system)[::9]):
        car, case = complaining(system, tools, [fault], seed) or (None, None)
        while car and len(case.seen) < 7 and (step := (diagnosis := Diagnosis(case)).next):
            assert step.tools <= tools
            assert step.setup.temperature(system) <= 113
            for suspect in diagnosis.suspects[:: max(len(diagnosis.suspects) // 8, 1)]:
                assert harm_done(system, step, suspect.faults, diagnosis) == set(), (step, suspect)
                checked += 1
            case = case.with_entry(car.answer(step))
    assert checked > 50


def harm_done(system, step, faults, diagnosis):
    faults = [
        *faults,
        *faults_named(system, [f"{f}:open" for f in system.fuses if diagnosis.belief.chance_blown(f) > 0.9]),
    ]

    def strained(setup, clips=()):
        return {name for name, it_is in strains(system, settle(system, setup, faults, clips).circuit).items() if it_is}

    everyday = [replace(setup, key=key) for setup in operating_modes(system).values() for key in ("running", "on")]
    anyway = set().union(*map(strained, everyday))
    on_bench = {"jumper 1", "jumper 2"} if any("bench:" in a for a, _ in step.setup.jumper) else set()
    harm = strained(step.setup, clips_for(step.checks)) - anyway - on_bench
    if step.checks[0].kind == "ohms":
        live = abs(
            settle(system, step.setup, faults, clips_for(step.checks, Voltmeter)).circuit.volts(*step.checks[0].at)
        )
        harm |= {"ohms on a live circuit"} if live > 0.1 else set()
    return harm


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("lf1", "low_resistor:open"),
        ("lf1", "pilot_relay.87:open"),
        ("prizm", "fan1_relay:wrong-type"),
        ("vibe-module", "fan_module.command:open"),
        ("tracer", "high_switch:stuck-open"),
        ("caravan", "fan_ground:open"),
        ("cherokee", "main_fan:short"),
        ("trans-sport", "pcm:stored-code"),
    ],
)
def test_a_hidden_fault_is_found(name, fault):
    system = fanwright.load(name)
    car = HiddenCar(system, faults_named(system, [fault]), np.random.default_rng(5))
    complaint = car.complaint(False)
    run = interview(car, Case(system, KITS["scan"], seen=(complaint,) if complaint else ()))
    assert (run.verdict, run.right) == ("fault", True)
    assert run.tests <= 15  # no wandering; the mean is the benchmark's business


def test_the_repair_check_finds_a_second_fault_that_the_first_one_hid():
    system = fanwright.load("cherokee")
    faults = faults_named(system, ["fan_relay:coil-open", "main_fan:open"])
    run = interview(*complaining(system, KITS["meter"], faults, 1), repairs=2)
    assert (sorted(run.named), run.verdict) == ([("fan_relay",), ("main_fan",)], "normal")


def test_a_new_part_is_less_suspect_but_not_cleared():
    entry = {"coolant": "hot", "fans": {"main_fan": "off"}}
    before, after = (
        chance_of(Diagnosis(case_of("cherokee", entry, replaced=r)), "fan_relay") for r in ((), ("fan_relay",))
    )
    assert 0.005 < after < before / 3


def test_a_borrowed_threshold_is_less_certain_than_a_documented_one():
    def healthy_fit(name, coolant):
        entry = {"coolant": f"{coolant} °C", "fans": {"main_fan": "off"}}
        return Diagnosis(case_of(name, entry, thermometer="scan-tool")).healthy_fits[0]

    assert healthy_fit("vibe-module", 96 + 4) > 4 * healthy_fit("cherokee", 103 + 4)


def test_with_no_tools_look_alikes_are_named_together():
    system = fanwright.load("cherokee")
    run = interview(*complaining(system, frozenset(), faults_named(system, ["main_fan:open"]), 1))
    assert {"main_fan", "wire:fan_ground"} <= set(run.named[0])


def test_reports_that_nothing_explains_point_beyond_the_circuit(cli, write):
    odd = '[[seen]]\nkey = "off"\nvolts = { red = "fan_fuse.1", black = "ground", reads = "30 V" }\n'
    path = write(DEAD_FAN + odd * 2)
    assert cli("diagnose", path, "--json").json["verdict"] == "no-match"
    assert "thermostat" in cli("diagnose", path).text


def test_an_engine_that_boiled_with_its_fan_running_is_not_cleared_to_drive(cli, write):
    text = cli("diagnose", write(DEAD_FAN.replace('"hot"', '"260 °F"').replace('"off"', '"fast"'))).text
    assert all(words in text for words in ("overheating is not", "do not drive it", "thermostat"))


def test_a_fan_code_that_the_system_does_not_know_is_not_normal():
    verdicts = [Diagnosis(case_of("trans-sport", {"codes": [code]})).verdict for code in ("P0480", "P0300")]
    assert verdicts == ["undecided", "normal"]


def test_a_flat_battery_is_named_and_a_little_ground_offset_is_no_mystery(cli, write):
    reading = '[[seen]]\nkey = "off"\nvolts = {{ red = "{}", black = "ground", reads = "{} V" }}\n'
    text = cli("diagnose", write(DEAD_FAN + reading.format("battery.+", 10.4) + reading.format("main_fan.-", 0.6))).text
    assert "Undecided" in text
    assert "The battery is flat" in text


def test_a_blown_fuse_stays_blown_until_it_is_renewed():
    blown, runs = {"key": "off", "blown": {"fan_fuse": True}}, {"ac": True, "fans": {"main_fan": "fast"}}
    assert Diagnosis(case_of("cherokee", blown, runs)).belief.trials[0].misfits.min() == 1
    assert Diagnosis(case_of("cherokee", blown, runs | {"renew": ["fan_fuse"]})).suspects[0].group == "fan_fuse"
    again = {"ac": True, "renew": ["fan_fuse"], "blown": {"fan_fuse": True}}
    assert chance_of(Diagnosis(case_of("cherokee", blown, again)), "fan_fuse") < 0.02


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
    assert (Diagnosis(case_of("caravan", {"command": "low", **result})).healthy_fits[0] > 0.3) == fits


def test_steps_are_told_with_their_cautions():
    caravan, prizm = case_of("caravan"), case_of("prizm")
    assert not any(c.kind == "clicks" for s in candidate_steps(caravan.system, KITS["scan"], 113) for c in s.checks)
    pulsed = read_entry(
        caravan.system, {"volts": {"red": "fan_relay.command", "black": "ground", "reads": None}}, False
    )
    assert "Stay on DC" in instructions(caravan, pulsed)[-1]
    words = {"coolant": "100 °C", "jumper": [["fan1_relay.85", "ground"]], "fans": {"main_fan": None}}
    told = " ".join(
        [*instructions(prizm, step := read_entry(prizm.system, words, False)), *warnings(prizm.system, step)]
    )
    assert told.index("identify both cavities") < told.index("Connect a fused jumper")
    assert all(words in told for words in ("reconstructed", "maker's pin 2", "blades", "radiator cap", "113 °C"))


def test_a_lowered_stop_at_bounds_every_warm_up():
    system = fanwright.load("tracer")
    assert max(step.setup.temperature(system) for step in candidate_steps(system, KITS["meter"], 100)) == 100


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ('colant = "hot"\nfans = { main_fan = "off" }', "did you mean 'coolant'"),
        ('fans = { main_fann = "off" }', "did you mean 'main_fan'"),
        ('volts = { red = "fan_relay.30", black = "ground", reads = "12 A" }', "not a unit of voltage"),
        ('ohms = { red = "bench:fan_relay.85", black = "ground", reads = "OL" }', "must be in 'remove'"),
        ('command = "on"\nkey = "off"\nfans = { main_fan = "off" }', "key off"),
    ],
)
def test_a_mistake_in_a_case_names_its_entry_and_line(cli, write, entry, words):
    ran = cli("diagnose", write(f"{DEAD_FAN}[[seen]]\n{entry}\n"))
    assert ran.status == 2
    assert "line 6: [[seen]] entry 2: " in ran.err
    assert words in ran.err


@pytest.mark.parametrize("reads", ['"12.6"', "12.6", '"12,6"'])
def test_a_bare_number_is_in_the_unit_that_its_key_names_but_a_temperature_needs_one(write, reads):
    entry = f'[[seen]]\nbattery = {reads}\nvolts = {{ red = "fan_fuse.1", black = "ground", reads = {reads} }}\n'
    seen = load_case(write(DEAD_FAN + entry)).seen[1]
    assert (seen.answers, seen.setup.supply) == ((12.6,), 12.6)
    with pytest.raises(fanwright.FanwrightError, match="needs a unit"):
        load_case(write(f"{DEAD_FAN}[[seen]]\nscan_coolant = {reads}"))


def test_a_damaged_table_is_prepared_again_and_mended(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    settings = fanwright.load(ONE_RELAY), frozenset(), "gauge", 113
    sound = Table(*settings).prepare(lambda _: None)
    (file,) = tmp_path.glob("fanwright/*")
    whole = file.read_bytes()
    for at in np.linspace(0, len(whole) - 4, 16, dtype=int):
        file.write_bytes(whole[:at] + b"\xff" * 4 + whole[at + 4 :])
        again = Table(*settings).prepare(lambda _: None)
        assert np.array_equal(again.bins, sound.bins)
        assert np.array_equal(again.harms, sound.harms)
        progress = []
        Table(*settings).prepare(progress.append)
        assert progress == []


@pytest.fixture
def typing(monkeypatch, tmp_path):
    """Type these lines, then press Ctrl-C."""

    def lines(*typed):
        waiting = list(typed)

        def read(prompt):
            if not waiting:
                raise KeyboardInterrupt
            return waiting.pop(0)

        monkeypatch.setattr("builtins.input", read)

    monkeypatch.chdir(tmp_path)
    return lines


def test_ctrl_c_in_the_dialogue_loses_no_answer_and_it_resumes(cli, typing, tmp_path):
    typing("my fan won't come on", "225 F", "meter", "own", "key=off", "blown", "fan_fuse", "no", "I can't do that one")
    assert cli("diagnose", "cherokee").status == 0
    path = tmp_path / "cherokee-case.toml"
    case = load_case(path)
    assert ([e.answers for e in case.seen], len(case.skipped), case.tools) == ([("off",), (False,)], 1, {"meter"})
    assert Diagnosis(case).next != case.skipped[0]
    typing("undo", "undo")
    cli("diagnose", path, "--resume")
    assert len(load_case(path).seen) == 1


@pytest.mark.parametrize("name", ["prizm", "tracer"])
def test_every_complaint_starts_a_case(cli, typing, tmp_path, name):
    for number, answers in enumerate(["1 1 1", "2 1 1", "3 1 1", "4 1 3", "5 1 1", "6 1 1"]):
        typed = answers.split()
        typing(*(typed if name == "prizm" or number > 3 else typed[::2]))
        cli("diagnose", name, "--case", path := tmp_path / f"{number}.toml")
        assert load_case(path).seen[0].recalled


def test_the_chart_leads_nearly_every_fault_to_its_repair():
    """Typical cars walk the printed tree, solved one by one."""
    case = case_of("cherokee")
    root, right = grow(case), []
    for seed, fault in enumerate(distinct_faults(case.system)):
        car, node = HiddenCar(case.system, [fault], np.random.default_rng(seed)), root
        if car.complaint(False):
            while node.step:
                answers = car.answer(node.step).answers
                node = next(
                    (child for outcome, child in node.branches if matches(outcome.answers, answers)), type(root)(None)
                )
            groups = Diagnosis(case).belief.groups
            right.append(node.view is not None and groups.index(fault.group) + 1 in node.view.label)
    assert np.mean(right) > 0.9


def matches(expected, answers):
    def within(wanted, got):
        return (wanted.low or -1) < abs(got) <= (wanted.high or np.inf) if isinstance(got, float) else wanted == got

    return all(map(within, expected, answers))


def test_setups_survive_being_written_and_read_again():
    system = fanwright.load("lf1")
    for step in candidate_steps(system, KITS["scan"], 113):
        assert read_setup(system, step.setup.words()) == step.setup
        assert read_entry(system, step.words(), answered=False) == step
