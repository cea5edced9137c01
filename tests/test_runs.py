"""Wires that are written as runs, each of its own size."""

import ngspice
import pytest
from conftest import one_relay
from pytest import approx

import fanwright
from fanwright.loading.loader import load_text

FAN = 'fan = { kind = "motor", current = "12 A" }\n'
FEED = '["fan_relay.87", "fan.+"]'
HEAVY_FEED = f'{{ joins = {FEED}, gauge = "12 AWG", length = "2 m" }}'
LAMP_GROUND = 'lamp_ground = ["lamp.2", "ground"]'


def with_a_lamp(*wires, parts="", feed=HEAVY_FEED):
    more = "\n".join([*wires, LAMP_GROUND])
    return one_relay(FAN, f'{FAN}lamp = {{ kind = "lamp" }}\n{parts}\n', "[wires]\n", f"[wires]\n{more}\n", FEED, feed)


def run(name, start, end, gauge="20 AWG", length="3 m"):
    return f'{name} = {{ from = "{start}", to = "{end}", gauge = "{gauge}", length = "{length}" }}'


def fused_lamp(tap):
    runs = run("tap", "fan_relay.87", "lamp_fuse.1", length=tap), run("lead", "lamp_fuse.2", "lamp.1")
    return with_a_lamp(*runs, parts='lamp_fuse = { kind = "fuse", rating = "5 A" }')


def findings(text):
    return fanwright.check(load_text(text, "design")).findings


def test_a_thin_lamp_lead_on_a_fans_feed_is_an_error_that_names_it():
    (finding,) = findings(with_a_lamp(run("lead", "fan_relay.87", "lamp.1")))
    assert (finding.severity, finding.rule, finding.parts) == (
        "error",
        "fuse-too-large",
        ("fan_fuse", "wire:fan_supply", "lamp"),
    )
    assert all(words in finding.message for words in ("lead (fan_relay.87 to lamp.1)", "20 AWG", "fuse of its own"))


@pytest.mark.parametrize(("tap", "rules"), [("7 in", []), ("18 cm", []), ("1 m", ["fuse-too-large"])])
def test_a_fuse_of_its_own_protects_it_only_from_close_by(tap, rules):
    assert [finding.rule for finding in findings(fused_lamp(tap))] == rules


@pytest.mark.parametrize(
    "feed", ['["fan_relay.87", "fan.+", "lamp.1"]', HEAVY_FEED.replace('"fan.+"', '"fan.+", "lamp.1"')]
)
def test_a_lamp_that_is_only_listed_on_a_fans_feed_is_a_warning(feed):
    assert [(finding.severity, finding.rule) for finding in findings(with_a_lamp(feed=feed))] == [
        ("warning", "lamp-lead")
    ]


@pytest.mark.parametrize(
    ("fuse", "gauge", "found"),
    [
        (30, "12 AWG", []),
        (40, "12 AWG", ["warning"]),
        (50, "12 AWG", ["error"]),
        (40, "4 mm²", []),
        (40, "2.5 mm²", ["error"]),
    ],
)
def test_a_fuse_against_its_wire_by_the_table(fuse, gauge, found):
    """12 AWG takes 38 A at 105 °C and 44.5 A at 125 °C."""
    text = one_relay('"30 A"', f'"{fuse} A"', FEED, HEAVY_FEED.replace("12 AWG", gauge))
    assert [finding.severity for finding in findings(text) if finding.rule == "fuse-too-large"] == found


def test_a_fuse_protects_whichever_way_round_it_is_wired():
    turned = ("fan_fuse.1", "fan_fuse.x", "fan_fuse.2", "fan_fuse.1", "fan_fuse.x", "fan_fuse.2")
    text = one_relay(*turned, FEED, HEAVY_FEED.replace("12 AWG", "18 AWG"))
    assert "fuse-too-large" in [finding.rule for finding in findings(text)]


def test_runs_in_a_chain_drop_volts_as_a_netlist_written_by_hand_does():
    """At 60 °C, 12 AWG is 6.03 mΩ a metre and 20 AWG 38.5. Each terminal adds 0.5 mΩ."""
    text = with_a_lamp(run("lead", "fan.+", "lamp.1", length="10 m")).replace('"lamp" }', '"lamp", power = "55 W" }')
    state = fanwright.state(load_text(text, "design"), coolant="hot")
    by_hand = [
        f"Vrelay relay 0 {state.points['fan_relay.87']}",
        f"Rfeed relay crimp {0.0005 + 2 * 0.00603}",
        f"Ifan crimp 0 {state.fans['fan'].amps}",
        f"Rlead crimp lamp {10 * 0.0385 + 0.0005}",
        f"Rlamp lamp 0 {144 / 55 + 0.0035}",
    ]
    assert [state.points["lamp.1"]] == approx(ngspice.printed(by_hand, ["v(lamp)"]), abs=0.01)


def test_a_fault_at_a_shared_terminal_spares_the_other_runs_and_a_short_reaches_them_all():
    system = load_text(with_a_lamp(run("lead", "fan.+", "lamp.1")), "design")
    unplugged = fanwright.state(system, coolant="hot", faults=["fan.+:open"])
    assert (unplugged.fans["fan"].rpm, unplugged.points["lamp.1"]) == (0, approx(14, abs=0.1))
    assert fanwright.state(system, coolant="hot", faults=["lamp.1:short-to-ground"]).blown == ("fan_fuse",)


def test_a_computer_reads_a_switch_through_several_runs():
    runs = ['a = { from = "pcm.dash", to = "spare.1" }', 'b = { from = "spare.1", to = "dash.1" }']
    text = one_relay(
        FAN,
        f'{FAN}dash = {{ kind = "switch" }}\nspare = {{ kind = "switch" }}\n',
        "[wires]\n",
        "\n".join(["[wires]", *runs, 'c = ["dash.2", "spare.2", "ground"]', ""]),
        "when = [",
        'when = [{ switch = "dash" }, ',
    )
    assert fanwright.state(load_text(text, "design"), switch="dash").fans["fan"].rpm > 0


@pytest.mark.parametrize(
    ("wires", "words"),
    [
        ([run("a", "fan.+", "lamp.1"), run("b", "lamp.1", "fan_relay.87")], "line 14: the run 'b' makes a loop"),
        ([run("a", "fan.-", "lamp.1"), run("b", "lamp.1", "battery.+")], "line 14: the wire 'b' joins ground straight"),
        (['a = ["fan.+", "lamp.1"]'], "write one as a run, with 'from' and 'to'"),
        (['a = { from = "lamp.1" }'], "line 13: the wire 'a' goes from lamp.1 to nothing"),
        (['a = { from = "fan.+", to = "lamp.1", joins = ["fan.+"] }'], "either 'joins', or 'from' and 'to'"),
        (['a = { form = "fan.+", to = "lamp.1" }'], "did you mean 'from'?"),
        ([f'a = {{ from = "fan.+", to = "lamp.1", colour = "{"red" * 9}" }}'], "a colour is up to 24 letters"),
    ],
)
def test_a_run_that_makes_no_sense_is_refused_with_its_line(wires, words):
    with pytest.raises(fanwright.FanwrightError) as refusal:
        load_text(with_a_lamp(*wires), "design")
    assert words in str(refusal.value)


@pytest.mark.parametrize(("gauge", "rules"), [("16 AWG", ["thin-return"]), ("12 AWG", [])])
def test_a_fans_ground_must_take_what_its_fuse_lets_through(gauge, rules):
    text = one_relay('["fan.-", "ground"]', f'{{ from = "fan.-", to = "ground", gauge = "{gauge}" }}')
    assert [finding.rule for finding in findings(text)] == rules


def test_a_finding_that_rests_on_a_rating_which_was_left_out_says_so():
    (finding, *_) = findings(one_relay(', rating = "30 A"', "", '"12 A"', '"33 A"'))
    assert "Use at least 50 A" in finding.message
    assert "No rating is stated for fan_fuse" in finding.message
