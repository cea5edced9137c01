"""The page loses no work, and misreads none when the units change."""

import tomllib

from at_the_page import CASE, Hands, kept_case, screen
from browsing import OWN_WORDS, follow, open_file, option, says, tap
from conftest import DEAD_FAN
from playwright.sync_api import expect
from test_page_garage import answer, saved

LOG = "time (s),coolant (°C)\n" + "".join(f"{t},{85 + t % 7}\n" for t in range(0, 300, 5))
CASES = "Object.keys(localStorage).filter((key) => key.startsWith('fanwright.case.')).length"
SENTENCE = "The fan won't come on since the <b>purple</b> incident"


def change_units(page, units):
    page.get_by_label("Units", exact=True).select_option(units)


def open_in_own_words(page):
    page.get_by_label(OWN_WORDS).fill(SENTENCE)
    for words in ("Go on", "That is right", "I don't know"):
        tap(page, words)
    says(page, "Which tools")
    tap(page, "Go on")
    screen(Hands(page))


def test_the_owners_sentence_is_in_the_report_and_outlasts_reopening(visit):
    page = visit("diagnose?system=cherokee")
    open_in_own_words(page)
    follow(page, "Options")
    text = saved(page, "Save as a file").read_text("utf-8")
    page.evaluate("location.hash = '#cases'")  # or the link may be followed before the file has opened
    open_file(page, "mine.toml", text)
    page.wait_for_url(lambda url: "#case?" in url)
    follow(page, "Report")
    says(page, SENTENCE, "#report")
    follow(page, "Cases")
    says(page, SENTENCE)
    elsewhere = visit()
    open_file(elsewhere, "mine.toml", text)
    screen(Hands(elsewhere))
    follow(elsewhere, "Cases")
    says(elsewhere, SENTENCE)


def test_back_does_not_fork_a_case_that_is_begun(visit):
    page = visit("diagnose?system=cherokee")
    open_in_own_words(page)
    page.click(".skip")
    Hands(page).wait_until(f"{CASE}.turn")
    page.go_back()
    says(page, "You have begun this case")
    follow(page, "Go on with")
    assert "[[skipped]]" in kept_case(Hands(page))["text"]
    assert page.evaluate(CASES) == 1


def test_the_reminder_to_put_things_back_outlasts_a_reading(visit):
    page = visit()
    open_file(page, "mine.toml", f'tools = []\n{DEAD_FAN}[[seen]]\nremove = ["coolant_sensor"]\nfans = "off"\n')
    option(page, "Add a reading")
    page.get_by_label("Test", exact=True).select_option("fans")
    page.get_by_label("Result").select_option("off")
    page.get_by_role("button", name="Add", exact=True).click()
    Hands(page).wait_until(f"{CASE}.text.includes('own = true')")
    follow(page, "Why")
    says(page, "put back what the last test moved")


def test_a_wrong_file_does_not_replace_the_kept_log(visit):
    page = visit("audit")
    open_file(page, "drive.csv", LOG)
    says(page, "Audit of drive.csv")
    open_file(page, "shopping.txt", "milk\neggs\n")
    says(page, "shopping.txt", "#findings")
    tap(page, "Close this log")
    says(page, "Audit of drive.csv")
    open_file(page, "shopping.txt", "milk\neggs\n")
    says(page, "shopping.txt", "#findings")
    page.reload()
    says(page, "Audit of drive.csv")


def test_open_keeps_its_file_when_the_units_change(visit):
    page = visit()
    page.get_by_label("Units", exact=True).wait_for()
    page.evaluate(
        """(text) => {
            const [input, units] = document.querySelectorAll("#choosers input, #choosers select");
            const chosen = new DataTransfer();
            chosen.items.add(new File([text], "mine.toml"));
            input.files = chosen.files;
            input.dispatchEvent(new Event("change"));
            units.value = "°F";
            units.dispatchEvent(new Event("change"));
        }""",
        DEAD_FAN,
    )
    expect(page.locator("#standing")).to_be_visible()


def test_the_car_that_is_named_for_a_log_stays_with_it_and_starts_its_diagnosis(visit):
    page = visit("audit")
    page.get_by_label("What is the car?").fill("2006 Mini Cooper")
    open_file(page, "drive.csv", LOG)
    says(page, "against 2006 Mini Cooper")
    page.evaluate("location.hash = 'simulate?system=prizm'")
    page.get_by_label("Change the car").select_option("tracer")
    says(page, "Healthy car", "#summary")
    page.evaluate("location.hash = 'audit'")
    says(page, "against 2006 Mini Cooper")
    page.get_by_label("What is the car?").fill("2010 Kia Soul")
    tap(page, "Start a diagnosis")
    says(page, "Which tools")
    assert tomllib.loads(kept_case(Hands(page))["text"])["car"]["make"] == "Kia"
    tap(page, "Go on")
    screen(Hands(page))
    page.go_back()
    tap(page, "Start a diagnosis")
    screen(Hands(page))
    assert page.evaluate(CASES) == 1


def test_a_length_that_was_typed_keeps_its_unit(visit):
    page = visit("design")
    for prompt, choice in {
        "What fans": "One fan, with two",
        "How many amps": "I don't know",
        "What will switch": "An engine computer",
        "thermostat": "I don't know",
        "air conditioning": "No",
        "a switch on the dash": "No",
        "a lamp": "No",
    }.items():
        answer(page, prompt, choice)
    answer(page, "to the fans", typed="5")
    says(page, "to the engine computer", "#prompt")
    change_units(page, "°F")
    answer(page, "to the engine computer", "About 6 ft")
    answer(page, "to the dash", "About 6 ft")
    says(page, "passes its check")
    wires = tomllib.loads(saved(page, "Save the description").read_text("utf-8"))["wires"]
    assert wires["fan_feed"]["length"] == "16.4 ft"


def test_a_temperature_that_was_typed_keeps_its_unit(visit):
    page = visit("diagnose?system=cherokee")
    tap(page, "The fan is noisy")
    says(page, "Which tools")
    page.get_by_text("Stop warm-ups sooner").click()
    page.get_by_label("The hottest that a test").fill("105")
    tap(page, "Go on")
    page.get_by_text("Something else to add").click()
    page.get_by_label("The fan starts at").first.fill("100")
    tap(page, "That is right")
    says(page, "How hot", "#prompt")
    change_units(page, "°F")
    tap(page, "I don't know")
    screen(Hands(page))
    case = tomllib.loads(kept_case(Hands(page))["text"])
    assert (case["stop_at"], case["seen"][1]["switches"]) == ("221 °F", {"on": "212 °F"})
