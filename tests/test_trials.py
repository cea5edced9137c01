"""What tripped an owner, a technician and a student who had only the README."""

import pytest
from conftest import case_of, told

import fanwright
from fanwright.case.file import load_case
from fanwright.diagnosis.owner.practice import Exercise


@pytest.mark.parametrize(
    ("entries", "advice"),
    [
        ([{"complaint": "only-with-ac"}, {"peak": "high"}], "on"),
        ([{"coolant": "hot", "fans": "off"}, {"ac": True, "fans": "running"}], "on"),
        ([{"coolant": "hot", "fans": "off"}], "off"),
    ],
)
def test_the_ac_stays_on_where_it_is_all_that_runs_a_fan(entries, advice):
    assert f"keep the A/C {advice}," in told(case_of("prizm", *entries))


def test_a_log_that_passes_where_we_say_to_stop_runs_hot_in_any_car(cli, write, tmp_path):
    log = write(
        "time (s),coolant (C)\n" + "".join(f"{t},{min(90 + t // 20, 116)}\n" for t in range(0, 600, 5)), "a.csv"
    )
    ran = cli("audit", log, "--car", "1994 Mazda Miata", "--case", tmp_path / "case.toml", "--json")
    assert "runs-hot" in [finding["kind"] for finding in ran.json["findings"]]
    assert (116,) in [entry.answers for entry in load_case(tmp_path / "case.toml").seen]


def test_to_quit_in_the_middle_of_a_step_keeps_its_answers_and_resume_takes_tools(cli, write, typing):
    path = write('system = "deville"\ntools = []\n[[seen]]\ncoolant = "hot"\nfans = "off"\n')
    typing("1", "quit")
    assert cli("diagnose", path, "--resume", "--tools", "meter", "scan-tool").status == 0
    case = load_case(path)
    assert (case.seen[-1].answers, case.skipped, case.tools) == (("sound",), (), {"meter", "scan-tool"})


def test_a_fan_that_stands_because_it_is_in_series_says_so():
    state = fanwright.state("generic-series-parallel", coolant="100 °C", faults=["fan2:open"])
    assert any("in series" in reason and "stops both" in reason for reason in state.why)


def test_a_generic_circuit_can_be_found_by_its_name(cli):
    assert "generic-series-parallel" in cli("list", "series").out


def test_with_both_fans_dead_the_second_is_not_cleared_unseen():
    dead = {
        "key": "off",
        "remove": ["left_fan"],
        "ohms": {"red": "bench:left_fan.+", "black": "bench:left_fan.-", "reads": "OL"},
    }
    said = told(case_of("deville", {"ac": True, "fans": "off"}, {"direct": {"left_fan": "off"}}, dead, dead))
    assert all(words in said for words in ("Fault found", "Do not drive"))
    assert "right fan has not been seen to run" in said.lower()


def test_a_learner_gets_the_planners_answer_to_the_same_test():
    exercise = Exercise(fanwright.load("prizm"), 545863)
    (theirs,) = (entry for entry in exercise.planned().seen if "codes" in entry.words())
    assert exercise.tried([theirs.step]).case.seen == (theirs,)
