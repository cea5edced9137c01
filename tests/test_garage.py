"""From a builder's answers to the printed sheet."""

import html
import re
import subprocess
import tomllib
from itertools import takewhile
from urllib.parse import unquote

import pytest
from builds import CIRCUITS, NANO, SWAP, built, name_of, text_for
from conftest import ROOT, one_relay, sampled, words_in
from serving import chromium

import fanwright
from fanwright import units
from fanwright.garage.questions import next_question
from fanwright.garage.sheet import Sheet
from fanwright.garage.specifications import specification
from fanwright.generic.starters import STARTERS, starter
from fanwright.loading.loader import load_text
from fanwright.render.garage.sheet import body_blocks, list_blocks, sheet_page

CLASHES = (ROOT / "tests" / "clashes.js").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def page():
    with chromium() as browser:
        yield browser.new_page()


@pytest.fixture
def at_a_terminal(monkeypatch, typing):
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    return typing


def page_of(system):
    sheet = Sheet(system)
    return sheet_page(sheet, body_blocks(sheet))


def test_new_asks_at_a_terminal_and_takes_answers_as_people_type_them(cli, at_a_terminal, tmp_path):
    fans = ["Two fans", "lots", "300", "200W", "the same"]
    others = ["thermoswitch", "together", "undo", "1", "180", "2", "y", "skip", "No", "6ft", "4", "about 2,5 m"]
    at_a_terminal(*fans, *others)
    ran = cli("new", "swap.toml")
    assert all(
        words in ran.text for words in ("is not a current", "300 A is outside", "We need an answer", "Wrote swap")
    )
    written = tomllib.loads((tmp_path / "swap.toml").read_text("utf-8"))
    assert written["parts"].keys() >= {"fan1", "fan2", "trinary", "override", "diode"}
    assert "lamp" not in written["parts"]
    assert 200 / 12 < float(written["parts"]["fan2"]["current"].split()[0]) < 200 / 12 * 1.25  # at 13.5 V
    assert written["engine"]["thermostat"] == "82 °C"
    assert [written["wires"][run]["length"] for run in ("fan1_feed", "low_line_2", "coil_feed")] == [
        "1.8 m",
        "4 m",
        "2.5 m",
    ]
    assert cli("check", "swap.toml", "--json").json["findings"] == []


@pytest.mark.parametrize("typed", [["1", "quit"], ["1"]])
def test_new_writes_nothing_if_it_is_broken_off_and_asks_nothing_if_the_file_exists(
    cli, at_a_terminal, tmp_path, typed
):
    at_a_terminal(*typed)
    assert (cli("new", "swap.toml").status, list(tmp_path.iterdir())) == (2, [])
    (tmp_path / "swap.toml").write_text("mine")
    ran = cli("new", "swap.toml")
    assert (ran.status, ran.out) == (2, "")


def test_with_no_terminal_new_asks_nothing(cli, tmp_path):
    assert cli("new", tmp_path / "mine.toml").status == 0
    assert (tmp_path / "mine.toml").read_text("utf-8") == starter("one-fan")


def test_in_fahrenheit_it_is_all_in_feet_and_a_current_that_is_not_known_is_said_to_be_a_guess():
    with units.preferring(fahrenheit=True):
        text = text_for(**SWAP, current="unknown", to_fans="6", thermostat="180 °F")
        told = page_of(load_text(text, "design"))
    assert all(words in text for words in ('"6 ft"', '"7 in"', '"above 195 °F"', '"below 185 °F"'))
    assert "That current is a guess" in told
    assert "The thermostat is taken to open at 91 °C" in page_of(built(thermostat="unknown"))
    assert not re.search(r"\d\s(m|cm)\b", html.unescape(re.sub("<svg.*?</svg>", "", told, flags=re.S)))


ELECTRONIC = ["electronic", "30", "computer", "180", "none", "no", "no"]


@pytest.mark.parametrize("needs_it", [{5: "yes"}, {4: "trinary"}, {2: "thermoswitch"}, {2: "nano"}])
@pytest.mark.parametrize("runs", ["no", "skip"])
def test_no_design_grounds_the_thin_wire_of_a_fan_that_may_stop_on_that(cli, at_a_terminal, tmp_path, needs_it, runs):
    at_a_terminal(*(needs_it.get(place, answer) for place, answer in enumerate(ELECTRONIC)), runs, "2 m", "2 m", "2 m")
    assert "which stops some such fans" in cli("new", "mine.toml").text
    assert not (tmp_path / "mine.toml").exists()


def test_a_fan_that_only_a_computer_pulses_needs_no_such_promise(cli, at_a_terminal):
    at_a_terminal(*ELECTRONIC, "2 m", "2 m", "2 m")
    assert cli("new", "mine.toml").status == 0


def test_an_override_that_would_stop_the_described_fan_fails_its_sheet(cli, write):
    text = text_for(fans="electronic", override="yes")
    stops_when_grounded = text.replace('wakes = "always"', 'wakes = "always", valid_to = "95 %"')
    assert [cli("sheet", write(each)).status for each in (text, stops_when_grounded)] == [0, 1]


def test_a_sheet_too_large_to_draw_is_refused(cli, write, tmp_path):
    fans = range(80)
    parts = "".join(f'fan{n} = {{ kind = "motor", current = "2 A" }}\n' for n in fans)
    feeds, grounds = ("".join(f', "fan{n}.{terminal}"' for n in fans) for terminal in "+-")
    text = one_relay("[parts]\n", f"[parts]\n{parts}", '"fan.+"', f'"fan.+"{feeds}', '"fan.-"', f'"fan.-"{grounds}')
    ran = cli("sheet", write(text), "--out", tmp_path / "sheet.html")
    assert (ran.status, "limited to 160" in ran.err) == (2, True)


def test_an_answer_that_is_no_choice_is_refused():
    with pytest.raises(fanwright.FanwrightError, match="choose from one, two"):
        next_question({"fans": "three"})


@pytest.mark.parametrize(
    "circuit", sampled([c for c in CIRCUITS if c["override"] == "yes" and c["control"] != "uno"], 6), ids=name_of
)
def test_a_design_does_what_was_asked_for(circuit):
    system = built(**circuit)

    def running(**setup):
        return [fan.rpm > 400 for fan in fanwright.state(system, **setup).fans.values()]

    assert not any(running() + running(key="off", coolant="110 °C", switch="override", ac_pressure="300 psi"))
    assert all(running(coolant="105 °C") + running(switch="override"))
    assert running(coolant="98 °C") == [True, circuit["staging"] == "together"][: len(system.fans)]
    assert any(running(ac=True)) == (circuit["ac"] == "request")
    assert circuit["ac"] != "trinary" or all(running(ac=True, ac_pressure="260 psi"))
    assert not system.board or all(running(remove="pcm"))
    if circuit["lamp"] == "yes":
        states = (
            fanwright.state(system, **setup).points for setup in ({}, {"coolant": "98 °C"}, {"switch": "override"})
        )
        assert [points["lamp.1"] - points["lamp.2"] > 10 for points in states] == [False, True, True]


def test_the_command_gives_the_contracts_json_and_exits_1_for_errors(cli, write, tmp_path):
    ran = cli("sheet", write(text_for(**SWAP)), "--json")
    assert all(part.keys() == {"name", "kind", "rating_a"} for part in ran.json["parts"])
    assert all(run.keys() >= {"from", "to", "awg", "length_m", "amps", "drop_v"} for run in ran.json["runs"])
    assert (ran.status, len(ran.json["runs"])) == (0, len(tomllib.loads(text_for(**SWAP))["wires"]))
    ran = cli("sheet", write(one_relay('"30 A"', '"10 A"')), "--out", tmp_path / "sheet.html")
    assert (ran.status, "Do not wire from this sheet" in ran.text) == (1, True)
    assert "First power-up" not in (tmp_path / "sheet.html").read_text("utf-8")
    assert cli("sheet", tmp_path / "file.toml", "--out", tmp_path / "file.toml").status == 2


def test_a_boards_sheet_has_its_supply_its_stages_and_the_very_sketch(cli, write):
    path = write(text_for(**NANO), "my fan.toml")
    made = page_of(fanwright.load(path))
    said = words_in(list_blocks(Sheet(fanwright.load(path))))
    assert all(words in said for words in ("5 V converter", "470 Ω", "Optocoupler", "MOSFET", "D9", "'my fan.toml'"))
    assert (
        unquote(re.search(r'href="data:text/plain;charset=utf-8,(.*?)"', made)[1])
        == cli("export", path, "--to", "arduino").out
    )


@pytest.mark.parametrize(("form", "size"), [("normally-closed", "30 A"), ("changeover", "40/30 A")])
def test_a_relay_that_runs_its_fan_at_rest_goes_by_the_rating_of_87a(form, size):
    sheet = Sheet(load_text(starter("pi").replace("normally-closed", form), "design"))
    amps = next(cut.amps for cut in sheet.cuts if "fan_relay.87a" in cut.run.ends)
    said = re.search(r"Fan relay (\S+ A) It carries .*? That is (\d+) % of its (\d+ A)", words_in(list_blocks(sheet)))
    assert (said[1], said[3]) == (size, "30 A")
    assert int(said[2]) == pytest.approx(amps / 30 * 100, abs=2)


@pytest.mark.parametrize(("key", "is_noted"), [("rating", True), ("closed_rating", False)])
def test_an_overloaded_87a_says_which_rating_was_left_out(key, is_noted):
    text = starter("pi").replace('closed_rating = "30 A"', f'{key} = "20 A"').replace('"14 A"', '"19 A"')
    (finding,) = (each for each in fanwright.check(load_text(text, "design")).findings if each.rule == "overload")
    assert ("is stated" in finding.fix, "No closed_rating is stated" in finding.fix) == (is_noted, is_noted)


def test_a_module_is_asked_for_in_words():
    words = specification(fanwright.load("vibe-module").parts["fan_module"])
    assert words.startswith("PWM fan module for at least")
    assert "the longer its signal wire is released" in words


def test_labels_and_colours_stay_text():
    hostile = "<img src=x onerror=a()>"
    text = text_for(**NANO).replace("Dash lamp", hostile).replace('"yellow"', f'"{hostile}"').replace('"blue"', '"/"')
    assert "<img" not in page_of(load_text(text.replace('label = "Arduino Nano"', f'label = "{hostile}"'), hostile))


DRAWN = [c for c in CIRCUITS if c["control"] != "uno"]


@pytest.mark.parametrize("answers", [SWAP, NANO, *sampled(DRAWN, 2)], ids=name_of)
def test_no_label_is_cut_short_or_overlaps(answers, page):
    system = built(**answers)
    page.set_content(page_of(system))
    drawn = " ".join(page.locator(".harness text").all_text_contents())
    assert page.evaluate(CLASHES) == []
    assert "…" not in drawn
    assert all(re.search(rf"\b{cut.number} {cut.run.colour},? {cut.run.gauge}", drawn) for cut in Sheet(system).cuts)


@pytest.mark.parametrize("name", sampled([*STARTERS, *fanwright.catalog()], 2))
def test_any_description_is_drawn_with_every_run_numbered(name, page):
    system = load_text(starter(name), name)
    page.set_content(page_of(system))
    assert page.evaluate(CLASHES) == []
    assert sorted(map(int, page.locator(".on-tag .name").all_text_contents())) == [c.number for c in Sheet(system).cuts]


@pytest.mark.sweep
@pytest.mark.parametrize("paper", ["A4", "Letter"])
@pytest.mark.parametrize("answers", [SWAP, NANO], ids=name_of)
def test_it_prints_with_nothing_past_the_margins_and_no_tiny_label(answers, paper, page, tmp_path):
    page.set_content(page_of(built(**answers)))
    page.pdf(path=tmp_path / "sheet.pdf", format=paper)
    boxes = subprocess.run(["pdftotext", "-bbox", tmp_path / "sheet.pdf", "-"], capture_output=True, text=True).stdout
    width = float(re.search(r'<page width="([\d.]+)"', boxes)[1])
    words = re.findall(r'yMin="([\d.]+)" xMax="([\d.]+)" yMax="([\d.]+)">(.*?)<', boxes)
    assert max(float(right) for _, right, _, _ in words) < width - 30
    assert min(float(bottom) - float(top) for top, _, bottom, word in words if word == "AWG") > 6  # points


def test_the_checklist_finds_a_short_in_a_fans_feed_before_any_power_and_no_fan_is_live_before_the_warning():
    system = built(**SWAP)
    first, *others = Sheet(system).checklist
    assert {"fan1.+", "fan2.+"} <= {reading.points[0] for reading in first.readings}
    unwarned = takewhile(lambda step: "keep clear of the blades" not in step.to_do, [first, *others])
    assert all(set(system.fans) <= set(step.setup.remove) for step in unwarned)
