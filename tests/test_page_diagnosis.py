"""The page's diagnosis as an owner meets it on a phone, against both back ends."""

import json
import re
import tomllib
from datetime import date

import pytest
from at_the_page import CASE, Hands, answer_until_the_end, begin, kept_case, owner_of, read_on, screen
from axe_playwright_python.sync_playwright import Axe
from browsing import OWN_WORDS, always_in_both, follow, open_file, option, read_and_tap, says, tap
from conftest import DEAD_FAN, DEAD_FANS, ROOT, one_relay
from playwright.sync_api import expect
from serving import PHONE

import fanwright
from fanwright.diagnosis.safety.steps import Hazard
from fanwright.observations import OBSERVATIONS

SMALL_PHONE = PHONE | {"viewport": {"width": 390, "height": 664}}  # what a browser's own bars leave
RELEASED = ROOT / "tests/released/format-1"
NOT_FOR_OWNERS = r"(?<!\w)--[a-z]+|\b[a-z]+_[a-z\d_]+\b|\bfanwright [a-z]+|\b(?:undefined|null|NaN)\b"
IS_A_TABLE_CUT = "[...document.querySelectorAll('.table')].some((table) => table.scrollWidth > table.clientWidth)"
# None of these is in the catalog. The last two circuits are none of the generic ones either.
CARS = [
    ("2006 Mini Cooper", "generic-resistor", "resistor:open", "The fan has no low speed", "the resistor"),
    pytest.param(
        *("1999 Daewoo Lanos", RELEASED / "one-fan.toml", "fan_relay:coil-open", "The fan never", "the fan relay"),
        marks=pytest.mark.sweep,
    ),
    pytest.param(
        *("2003 Suzuki Aerio", RELEASED / "two-staged.toml", "fan1:open", "The engine runs hot in traffic", " fan"),
        marks=pytest.mark.sweep,
    ),
]


@pytest.mark.parametrize(("car", "circuit", "fault", "complaint", "part"), CARS)
def test_from_a_complaint_to_a_confirmed_repair(visit, car, circuit, fault, complaint, part):
    page, owner, told = visit(**SMALL_PHONE), owner_of(circuit, fault), []
    hands = Hands(page)

    def fits_without_scrolling():
        assert page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]") == [
            390,
            664,
        ]
        assert min(each.bounding_box()["height"] for each in page.locator(".task .big").all()) >= 48
        told.extend(page.locator(".instruction p").all_inner_texts())

    begin(hands, car, complaint, fans=len(owner.system.fans), at_each=fits_without_scrolling)
    answer_until_the_end(hands, owner, fits_without_scrolling)
    says(page, "Repair confirmed", "#standing")
    assert owner.car.faults == []
    assert [line for line in told if re.match(f"(Replace|Fit) .*{part}", line)]
    assert (told.count(Hazard.BLADES.value), max(told.count(each.value) for each in Hazard)) == (1, 1)
    with page.expect_download() as saved:
        option(page, "Save as a file")
    assert fanwright.diagnose(saved.value.path()).to_json()["repair"]["status"] == "confirmed"


def test_a_try_can_be_declined_and_a_tool_bought_at_the_end(visit):
    page = visit(**PHONE)
    open_file(
        page,
        "case.toml",
        'system = "cherokee"\n[[seen]]\ncomplaint = "runs-key-off"\n[[seen]]\nkey = "off"\nfans = "fast"',
    )
    says(page, "This is a try, and not a proven fault")
    tap(page, "I have done it")
    says(page, "Now see whether it has helped")
    tap(page, "I would rather test")
    says(page, "Next test")
    open_file(page, "case.toml", f"tools = []\n{DEAD_FAN}")
    while not screen(Hands(page))["ending"]:
        before = kept_case(Hands(page))["text"]
        page.click(".skip")
        Hands(page).wait_until(f"!document.querySelector('[inert]') && {CASE}.text !== {json.dumps(before)}")
    says(page, "Get one cheap tool, or take it to a workshop", "#verdict")
    tap(page, "I have ")
    says(page, "Next test")


def test_the_report_prints_on_one_page_however_long_the_case(visit):
    page = visit()
    probe = '[[seen]]\nkey = "on"\nremove = ["fan_relay"]\n'
    probe += 'volts = {{ red = "fan_relay.30", black = "ground", reads = {} }}\n'
    tests = "".join(probe.format(12 + number / 100) for number in range(60))
    skips = "".join(
        f'[[skipped]]\ncoolant = "{celsius} C"\nfans = {{ main_fan = "?" }}\n' for celsius in range(70, 100)
    )
    open_file(page, "case.toml", f'said = "{"It gets hot. " * 1000}"\n{DEAD_FAN}{tests}{skips}')
    follow(page, "Report")
    for words in (str(date.today().year), "What is asked for", "It gets hot.", "What was tested", "What was skipped"):
        says(page, words, "#report")
    for paper in ("Letter", "A4"):
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == 1


def test_each_fact_can_be_kept_changed_struck_or_added_before_it_counts(visit):
    page = visit(**PHONE)
    expect(page.get_by_label(OWN_WORDS)).to_be_in_viewport()
    page.get_by_label(OWN_WORDS).fill(
        "98 jeep cherokee. The fan won't come on, and the fuses are fine. New thermostat.\n"
        "<img src=x onerror=alert(1)> Could that be steam?"
    )
    tap(page, "Go on")
    says(page, "What we understood")
    says(page, '"<img src=x onerror=alert(1)> Could that be steam"')
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    last_line, go_on = page.get_by_text("Could that be steam"), page.get_by_role("button", name="That is right")
    assert last_line.bounding_box()["y"] < go_on.bounding_box()["y"]
    page.get_by_role("checkbox", name="Already replaced").uncheck()
    page.get_by_role("combobox", name="The fuses, checked").select_option("blown")
    page.get_by_role("combobox", name="The fan, spun by hand").select_option("yes")
    tap(page, "That is right")
    page.get_by_label("Or type a temperature").fill("23")
    tap(page, "Answer")
    says(page, "23 °C is a cold engine", "#refusal")
    tap(page, "Higher than usual")
    says(page, "Which tools")
    tap(page, "Go on")
    screen(Hands(page))
    case = tomllib.loads(kept_case(Hands(page))["text"])
    told = {
        key: entry[key] for entry in case["seen"] for key in ("complaint", "fuses", "turns", "peak") if key in entry
    }
    assert told == {"complaint": "never-runs", "fuses": "blown", "turns": {"main_fan": True}, "peak": "high"}
    assert (case["system"], case.get("replaced")) == ("cherokee", None)


def test_undo_takes_back_whole_answers_and_never_half_of_the_complaint(visit):
    page = visit("diagnose?system=deville", **PHONE)
    hands = Hands(page)
    for words in ("The fan never comes", "Go on", "That is right", "Both", "No more than"):
        tap(page, words)
    screen(hands)
    opened = kept_case(hands)["text"]
    read_and_tap(page, "Yes, it blows cold")
    hands.wait_until(f"{CASE}.turn")
    count = len(screen(hands)["task"]["questions"])
    read_and_tap(page, "Off")
    says(page, f"2 of {count}.")
    assert tomllib.loads(kept_case(hands)["text"])["seen"][-1] == {"ac": True, "fans": {"left_fan": "off"}}
    follow(page, "Report")
    says(page, "the left fan off", "#report")
    page.go_back()
    page.reload()
    read_and_tap(page, "I can't do this one")
    hands.wait_until(f"!{CASE}.turn.isOpen")
    for place in range(count, 0, -1):
        screen(hands)
        tap(page, "Undo")
        hands.wait_until(f"({CASE}.turn?.answers.length ?? 0) === {place - 1}")
    screen(hands)
    tap(page, "Undo")
    hands.wait_until(f"{CASE}.text === {json.dumps(opened)}")
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    page.go_back()
    tap(page, "Into the red")
    says(page, "Do not drive", "#standing")
    follow(page, "Cases")
    expect(page.locator(".cases li")).to_have_count(1)


def test_a_grave_answer_counts_at_once_and_another_tab_never_overwrites_it(visit):
    page = visit(**PHONE)
    open_file(page, "case.toml", DEAD_FANS)
    screen(Hands(page))
    read_on(Hands(page))
    other = page.context.new_page()
    other.goto(page.url)
    read_and_tap(other, "Melted")
    says(other, "Renew the plug of the left fan")
    tap(page, "On, and clean")
    says(page, "Renew the plug of the left fan")
    says(page, "Do not drive", "#standing")


def test_cases_are_kept_side_by_side_with_those_of_the_released_page(visit):
    released = {
        "case cherokee": DEAD_FAN,
        "case one-fan.toml": (RELEASED / "case.toml").read_text("utf-8"),
        "opened": {"name": "one-fan.toml", "text": (RELEASED / "one-fan.toml").read_text("utf-8")},
        "units": "°F",
    }
    stored = json.dumps({key: json.dumps(value) for key, value in released.items()})
    page = visit("cases", f"Object.assign(localStorage, {stored})", **PHONE)
    follow(page, "one-fan.toml")
    follow(page, "Why")
    says(page, "coolant 225 °F")
    assert kept_case(Hands(page))["text"] == released["case one-fan.toml"]
    option(page, "New case")
    begin(Hands(page), "2007 chevy hhr", "The fan is noisy")
    follow(page, "Cases")
    expect(page.locator(".cases li")).to_have_count(3)
    page.locator(".cases li", has_text="Cherokee").get_by_role("button", name="Delete").click()
    tap(page, "Delete it for good")
    page.reload()
    expect(page.locator(".cases strong")).to_have_text(
        ["2007 Chevrolet HHR", fanwright.load(RELEASED / "one-fan.toml").name]
    )


def test_a_case_that_a_released_page_kept_in_mid_dialogue_goes_on(visit):
    stored = (RELEASED / "browser.json").read_text("utf-8")
    (kept,) = (json.loads(value) for key, value in json.loads(stored).items() if ".case." in key)
    page = visit("cases", f"Object.assign(localStorage, {stored})", **PHONE)
    follow(page, "1999 Daewoo Lanos")
    expect(page.locator(".task")).to_be_visible()
    assert kept_case(Hands(page))["text"] == kept["text"]


@always_in_both
def test_one_open_takes_each_kind_of_file_to_its_page_or_says_why_not(visit):
    page = visit(**PHONE)
    open_file(page, "case.toml.txt", DEAD_FAN.encode("utf-16"))
    says(page, "Do not drive", "#standing")
    open_file(page, "drive.csv", (ROOT / "examples/drive.csv").read_bytes())
    says(page, "Audit of drive.csv")
    open_file(page, "mine-case.toml", DEAD_FAN.replace("cherokee", "designs/mine.toml").replace("main_fan", "fan"))
    says(page, "this needs the description 'mine.toml', so open that file first", "#trouble")
    open_file(page, "mine.toml", one_relay())
    says(page, "Errors: 0")
    open_file(page, "mine-case.toml", DEAD_FAN.replace("cherokee", "designs/mine.toml").replace("main_fan", "fan"))
    says(page, "Do not drive", "#standing")
    for name, content, kind, message in [
        ("broken.toml", one_relay("fan_relay.30", "fan_relay.31"), "", "broken.toml, line 12: unknown terminal"),
        ("bad-case.toml", DEAD_FAN.replace("off", "purple"), "", "bad-case.toml, line 4"),
        ("large.toml", "# padding\n" * 700_000, "", "large.toml: the file is larger than the limit of 500 kB"),
        ("logs.zip", b"PK\3\4\0\0", "application/zip", "We take a saved case or a description (.toml), or a drive log"),
        ("fan.jpg", b"\xff\xd8\xff\0", "image/jpeg", "fan.jpg: we cannot open this kind of file"),
    ]:
        open_file(page, name, content, kind or "text/plain")
        says(page, message, "#trouble")
    page.reload()
    says(page, "Do not drive", "#standing")
    follow(page, "Cases")
    expect(page.locator(".cases li")).to_have_count(2)


def test_a_tool_that_is_bought_later_is_added_to_the_case(visit):
    page = visit(**PHONE)
    open_file(page, "case.toml", f"tools = [\n]  # none yet\n{DEAD_FAN}")
    option(page, "My tools")
    page.get_by_label("Scan tool").check()
    tap(page, "Go on")
    page.wait_for_selector(".task")
    assert kept_case(Hands(page))["text"] == f'tools = ["scan-tool"]  # none yet\n{DEAD_FAN}'


def test_a_full_browser_is_told_of_and_the_case_goes_on(visit):
    full = "Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError'); }"
    page = visit("", full, **PHONE)
    open_file(page, "case.toml", DEAD_FANS)
    says(page, "This browser is full", "#unsaved")
    page.wait_for_selector(".task")
    read_on(Hands(page))
    tap(page, "On, and clean")
    says(page, "2 of ")


@pytest.mark.sweep
def test_every_kind_of_observation_can_be_added_as_a_reading_of_ones_own(visit):
    page = visit()
    open_file(page, "case.toml", 'system = "cherokee"')
    answers = {"codes": "none", "scan_coolant": "20", "switches": "103 C", "scan_pressure": "600", "peak": "usual"}
    kinds = [kind for kind in OBSERVATIONS.values() if kind.key not in ("signal", "tried")]  # which it cannot have
    for number, kind in enumerate(kinds, 1):
        screen(Hands(page))
        option(page, "Add a reading")
        page.get_by_label("Test", exact=True).select_option(label=kind.title)
        result, said = page.get_by_label("Result"), answers.get(kind.key) or next(iter(kind.scale.choices), "12")
        result.fill(said) if kind.scale.hint else result.select_option(said)
        page.get_by_role("button", name="Add", exact=True).click()
        expect(result).to_be_hidden()
        assert kept_case(Hands(page))["text"].count("[[seen]]") == number


def test_the_schematic_is_one_tap_away_legible_and_centred_on_the_part(visit):
    page = visit(**PHONE)
    ohms = 'ohms = { red = "bench:fan2_relay.86", black = "bench:fan2_relay.85", reads = "OL" }'
    loose_relay = f'key = "off"\nremove = ["fan2_relay"]\n{ohms}'
    open_file(page, "case.toml", f'system = "prizm"\n[[seen]]\n{loose_relay}\n[[seen]]\n{loose_relay}')
    follow(page, "Schematic")
    part, sheet = page.locator("[data-part=fan2_relay]"), page.locator(".sheet")
    expect(part).to_be_in_viewport(ratio=0.9)
    assert min(each.bounding_box()["height"] for each in part.locator("text").all()) >= 10
    assert sheet.bounding_box()["width"] <= 390
    says(page, "suspect, and its chance", ".legend")


@pytest.mark.parametrize(("locale", "unit"), [("en-US", "°F"), ("es-US", "°F"), ("en-CA", "°C"), ("de", "°C")])
def test_units_follow_the_region_until_they_are_chosen(visit, locale, unit):
    page = visit(locale=locale)
    expect(page.get_by_label("Units")).to_have_value(unit)
    page.get_by_label("Units").select_option("°C")
    page.reload()
    expect(page.get_by_label("Units")).to_have_value("°C")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_screen_fits_a_phone_passes_axe_and_speaks_for_itself(visit, scheme):
    page, found = visit(color_scheme=scheme, **PHONE), {}

    def inspect(name, selector):
        page.wait_for_selector(selector)
        text = page.locator("main").inner_text()
        faults = [(each["id"], each["nodes"][0]["html"][:80]) for each in Axe().run(page).response["violations"]]
        faults += re.findall(NOT_FOR_OWNERS, re.sub("from '.*?'", "", text))  # a log's own names for its columns
        faults += ["too wide"] * (page.evaluate("document.documentElement.scrollWidth") > 390)
        faults += ["a table is cut"] * page.evaluate(IS_A_TABLE_CUT)
        if faults:
            found[name] = faults

    inspect("start", ".choices")
    is_dark = page.evaluate("Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/)) < 100")
    assert is_dark == (scheme == "dark")
    tap(page, "The fan never comes")
    inspect("tools", ".tick")
    tap(page, "Go on")
    inspect("understood", ".review")
    tap(page, "That is right")
    inspect("warnings", ".next")
    tap(page, "Next")
    inspect("question", ".picture")
    open_file(page, "case.toml", (ROOT / "examples/dead-fan.toml").read_bytes())
    inspect("test", "#standing")
    for view, selector in {
        "Why": "table",
        "Schematic": "svg.schematic",
        "Report": "#report li",
        "Options": ".big",
    }.items():
        follow(page, view)
        inspect(view, selector)
    open_file(page, "unread.csv", "Time,ECT,RPM,Fan\n0,90,800,0\n5,91,800,0\n")
    inspect("columns", "#columns")
    open_file(page, "drive.csv", (ROOT / "examples/drive.csv").read_bytes())
    inspect("audit", "#chart .main-svg")
    others = {
        "design": "#prompt",
        "sheet": ".harness svg",
        "cases": ".cases",
        "overheating": "ol",
        "more": ".card",
        "explore": "svg.schematic",
        "simulate": ".page-simulate .main-svg",
    }
    for name, selector in (others | {"check": ".page-check table", "practice": ".page-practice svg.schematic"}).items():
        page.evaluate(f"location.hash = '{name}?system=cherokee'")
        inspect(name, selector)
    assert found == {}
