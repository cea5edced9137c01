"""The page's other tools, against both back ends."""

import re

from browsing import always_in_both, follow, open_file, says, tap, visiting
from conftest import DEAD_FAN, one_relay
from playwright.sync_api import expect
from serving import PHONE, served_app, server_and_address
from test_server import largest_design

import fanwright
from fanwright.diagnosis.owner.practice import Exercise
from fanwright.system.wording import group_label

HOSTILE = one_relay(
    '"motor"',
    '"motor", label = "<img src=x onerror=alert(1)>"',
    "One fan on one relay",
    "</svg><script>alert(1)</script>",
)


def choose(page, label, value):
    page.get_by_label(label, exact=True).select_option(value)


def test_the_prizm_goes_from_series_to_parallel_and_its_latch_remembers(visit):
    page = visit("explore?system=prizm")
    page.get_by_label("A/C on").check()
    says(page, "are in series", "#summary")
    says(page, "6.9 V", "[data-part=main_fan]")
    page.get_by_role("slider", name="Coolant").fill("95")
    says(page, "13.4 V", "[data-part=main_fan]")
    page.get_by_role("slider", name="Coolant").fill("88")
    says(page, "stays on: coolant 88 °C is not yet below 82.8 °C", "#summary")
    choose(page, "Units", "°F")
    says(page, "stays on: coolant 190.4 °F is not yet below 181 °F", "#summary")
    expect(page.get_by_role("slider", name="Coolant")).to_have_value("190")


def test_a_meter_reads_what_state_does_and_parts_can_be_pulled_and_broken(visit):
    page = visit("explore?system=lf1")
    choose(page, "A scan tool commands", "low")
    page.locator("[data-point='main_fan.+']").click()
    says(page, f"{fanwright.state('lf1', command='low').points['main_fan.+']:.2f} V", "output")
    page.locator("[data-part=low_resistor] text", has_text="Low resistor").click()
    expect(page.get_by_role("group", name="Work on a part")).to_contain_text("1.0 Ω (assumed)")
    tap(page, "Break it")
    expect(page.locator("output strong")).to_have_text("0.00 V")
    tap(page, "Mend")
    tap(page, "Pull it")
    says(page, "pulled", "[data-part=low_resistor]")


def test_a_pulled_relay_is_measured_apart_from_its_socket_and_the_bench_is_kept(visit):
    page = visit("explore?system=cherokee")
    choose(page, "Key", "off")
    choose(page, "Part", "fan_relay")
    choose(page, "Fault", "fan_relay:coil-open")
    tap(page, "Break it")
    for label, value in {"Instrument": "ohms", "Red": "fan_relay.86", "Black": "fan_relay.85"}.items():
        choose(page, label, value)
    tap(page, "Pull it")
    says(page, "OLOhms from the loose fan relay", "output")
    groups = page.get_by_label("Red", exact=True).locator("optgroup").evaluate_all("all => all.map((g) => g.label)")
    assert groups[:2] == ["Fan relay: the loose part", "Fan relay: its socket or plug"]
    choose(page, "Change the car", "prizm")
    says(page, "Auxiliary fan", "#summary")
    page.go_back()
    choose(page, "Units", "°F")
    page.reload()
    says(page, "OLOhms from the loose fan relay", "output")
    tap(page, "Mend")
    says(page, re.compile(r"^\d\d(\.\d)? Ω"), "output")
    choose(page, "Part", "fan_fuse")
    tap(page, "Pull it")
    page.get_by_role("button", name="Refit: Fan fuse").wait_for()
    page.get_by_role("button", name="Refit: Fan relay").click(click_count=2, delay=150)
    expect(page.locator("[data-part=fan_relay]")).not_to_contain_text("pulled")
    expect(page.get_by_role("button", name="Refit")).to_have_text(["Refit: Fan fuse"])


def test_a_jumper_from_ground_to_ground_is_refused_and_the_page_goes_on(visit):
    page = visit("explore?system=cherokee")
    page.wait_for_selector("svg.schematic")
    choose(page, "Jumper from", "ground")
    choose(page, "Jumper to", "ground")
    tap(page, "Fit")
    expect(page.get_by_role("alert")).to_be_visible()
    page.get_by_role("slider", name="Coolant").fill("110")
    says(page, "110 °C", "#summary")
    expect(page.get_by_role("button", name="Take off")).to_have_count(0)
    expect(page.get_by_role("alert")).to_be_hidden()


def test_on_a_phone_a_tap_picks_a_part_unless_it_is_to_move_a_probe(visit):
    page = visit("explore?system=cherokee", reduced_motion="reduce", **PHONE)
    page.get_by_role("slider", name="Coolant").press("End")
    expect(page.locator(".rotor.turning")).to_have_css("animation-name", "none")
    page.locator("[data-point='fan_relay.87']").tap()
    expect(page.get_by_label("Part", exact=True)).to_have_value("fan_relay")
    expect(page.get_by_role("button", name="Pull it")).to_be_in_viewport()
    expect(page.get_by_label("Red", exact=True)).to_have_value("")
    choose(page, "A tap on the drawing", "red")
    page.locator("[data-point='fan_relay.87']").tap()
    expect(page.locator("output strong")).to_have_text(re.compile(r"13\.\d\d V"))
    expect(page.locator("output")).to_be_in_viewport()


def test_a_simulation_says_when_it_overheats_is_kept_and_scrolls_under_a_finger(visit):
    page = visit("simulate?system=cherokee", **PHONE)
    choose(page, "The drive", "traffic")
    says(page, "10 rounds of 100 s at idle")
    says(page, "Healthy car. The engine does not overheat. A fan runs throughout.", "#summary")
    says(page, re.compile(r"Faulty car. The engine overheats: it passes 117 °C after \d+ min"), "#summary")
    says(page, "Faulty car overheats", "#chart")
    assert page.get_by_label("How").locator("option").count() < 10
    choose(page, "Change the car", "prizm")
    choose(page, "Units", "°F")
    page.reload()
    says(page, "It is 91 °F outside")
    says(page, "Coolant (°F)", "#chart")
    page.locator("#chart").evaluate("chart => chart.scrollIntoView()")
    before = page.evaluate("[scrollY, String(chart.layout.xaxis.range)]")
    touch = page.context.new_cdp_session(page)
    for kind, y in [("touchStart", 250), *(("touchMove", y) for y in range(270, 520, 20)), ("touchEnd", None)]:
        touch.send(
            "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": 120 + y // 5, "y": y}] if y else []}
        )
    scrolled, shown = page.evaluate("[scrollY, String(chart.layout.xaxis.range)]")
    assert (scrolled < before[0] - 100, shown) == (True, before[1])


def test_practice_answers_every_move_and_keeps_its_score(visit):
    system = fanwright.load("cherokee")
    page = visit("practice?system=cherokee&number=7", **PHONE)

    def do(expected, **choices):
        for label, value in choices.items():
            choose(page, label.replace("_", " "), value)
        tap(page, "Do it")
        says(page, expected, "#result")
        expect(page.locator("#result")).to_be_in_viewport()

    do(re.compile(r"Current at the main fan: [\d.]+ A"), Test="amps")
    choose(page, "Jumper from", "battery.+")
    tap(page, "Do it")
    says(page, "A jumper has two ends", "#trouble")
    do("the jumper's own fuse blows", Jumper_to="ground")
    expect(page.locator("#trouble")).to_be_hidden()
    do("The coil fuse has just blown", Jumper_from="fan_relay.86")
    do("The coil fuse: is blown", Jumper_from="", Jumper_to="", Test="blown", Which="coil_fuse")
    tap(page, "Renew the coil fuse")
    says(page, "The coil fuse is renewed", "#result")
    do("The coil fuse: is whole")
    fault = Exercise(system, 7).fault
    choose(page, "What would you repair?", fault.group)
    tap(page, "Commit")
    says(page, f"Right. {group_label(system, fault.group)}", "#result")
    choose(page, "Units", "°F")
    follow(page, "More")
    follow(page, "Practice")
    says(page, "The planner's tests")
    says(page, "Your score: 1 right of your last 1.")


def test_an_opened_design_says_that_it_is_a_copy_and_labels_stay_text(visit):
    page = visit()
    open_file(page, "mine.toml", one_relay('"30 A"', '"10 A"'))
    says(page, "fan_fuse (10 A) carries", "#findings")
    page.reload()
    says(page, "If you have changed it since, open it again.")
    open_file(page, "mine.toml", HOSTILE.encode("utf-16"))
    says(page, "Errors: 0", "#findings")
    for name in ("check", "explore", "simulate", "practice"):
        page.evaluate(f"location.hash = '{name}?system=mine.toml'")
        says(page, "<img src=x onerror=alert(1)>", f".page-{name}")
        assert page.locator("main img, main script").count() == 0
    open_file(page, "case.toml", 'system = "mine.toml"\n[[seen]]\nlevel = "full"\nfuses = "sound"\nplug.fuse = "sound"')
    follow(page, "Why")
    says(page, "<img src=x onerror=alert(1)>", ".page-case")
    assert page.locator("main img, main script").count() == 0


@always_in_both
def test_long_work_shows_progress_and_can_be_cancelled_or_left(visit):
    page = visit()
    open_file(page, "large.toml", largest_design()["system"]["text"])
    says(page, "Checking every state", "#busy")
    expect(page.locator("#busy progress").last).to_be_visible()
    tap(page, "Cancel")
    says(page, "Cancelled", "#trouble")
    tap(page, "Try again")
    says(page, "Checking every state", "#busy")
    page.evaluate("location.hash = 'explore?system=cherokee'")
    expect(page.locator("[data-part=main_fan]")).to_be_visible(timeout=40_000)
    expect(page.get_by_role("alert")).to_be_hidden()


def log_of(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)])


def test_a_log_is_judged_against_the_chosen_car_kept_and_handed_to_a_new_case(visit):
    page = visit()
    open_file(page, "old-case.toml", DEAD_FAN)
    says(page, "Do not drive", "#standing")
    page.evaluate("location.hash = 'audit?system=cherokee'")
    says(page, "Chosen: 1998 Jeep Cherokee")
    log = log_of("time (s),coolant (°C)", ((t, 98 + t % 60 // 10) for t in range(0, 400, 5)))
    drop = "text => { const d = new DataTransfer(); d.items.add(new File([text], 'idle.csv')); return d; }"
    page.dispatch_event("header", "drop", {"dataTransfer": page.evaluate_handle(drop, log)})
    says(page, "Matches", "#findings")
    choose(page, "Units", "°F")
    page.reload()
    says(page, "Coolant: 208.4 °F to 217.4 °F")
    says(page, "Coolant (°F)", "#chart")
    page.get_by_label("What is the car?").fill("2006 Mini Cooper")
    page.keyboard.press("Enter")
    says(page, "Audit of idle.csv against 2006 Mini Cooper")
    tap(page, "Start a diagnosis from this log")
    says(page, "Which tools have you?")
    follow(page, "Cases")
    expect(page.locator(".cases strong")).to_have_text(["2006 Mini Cooper", "1998 Jeep Cherokee"])


@always_in_both
def test_a_logs_columns_and_units_are_chosen_from_menus_for_that_log_alone(visit):
    page = visit("audit", **PHONE)
    rows = [(t, 200 + abs(t % 120 - 60) // 3, 800, int(t % 120 < 60)) for t in range(0, 900, 5)]
    open_file(page, "bare.csv", log_of("Time,ECT,RPM,Output 3", rows))
    says(page, "'Time' has no unit", "#findings")
    choose(page, "Time: unit", "s")
    says(page, "'ECT' has no unit; choose its unit below", "#findings")
    choose(page, "Coolant: unit", "°F")
    says(page, "No column was taken as the fan's")
    choose(page, "Fan: column", "Output 3")
    says(page, "the fan channel")
    open_file(page, "hot.csv", log_of("Time (s),ECT (°C)", ((t, 100 + t // 10) for t in range(0, 215, 5))))
    expect(page.locator("#findings p").first).to_have_text("The engine overheats, to 121 °C.")
    expect(page.locator("#findings p").first).to_be_in_viewport()
    open_file(page, "photo.csv", b"\xff\xd8\xff\xe0\0\x10JFIF\0" * 9)
    says(page, "We take a table with a time and a coolant column", "#findings")


def test_saving_a_served_file_refreshes_its_findings(browser, write):
    with served_app(write(one_relay(), "mine.toml")) as address, visiting(browser, address) as visit:
        page = visit("check")
        says(page, "Errors: 0", "#findings")
        write(one_relay('"30 A"', '"10 A"'), "mine.toml")
        says(page, "fan_fuse (10 A) carries", "#findings")
        expect(page.locator("svg .on-badge")).to_have_text("1")


def test_a_server_that_is_lost_and_found_is_tried_again_and_no_case_is_overwritten(browser):
    with server_and_address() as (server, address), visiting(browser, address) as visit:
        page = visit(may_lose_its_connection=True, **PHONE)
        open_file(page, "case.toml", DEAD_FAN)
        says(page, "Do not drive", "#standing")
        server.terminate()
        server.wait()
        choose(page, "Units", "°F")
        says(page, "cannot be reached", "#trouble")
        says(page, "Your answers so far are saved")
        with served_app(port=address.rpartition(":")[2].strip("/")):
            tap(page, "Try again")
            says(page, "Do not drive", "#standing")
            expect(page.locator("#trouble")).to_be_hidden()
