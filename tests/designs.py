"""Small descriptions that use what the catalog does not."""

from conftest import one_relay

from fanwright.generic.starters import starter

ONE_CAUSE = 'when = [{ coolant = "reaches 95 °C", until = "drops to 90 °C" }]'


def causes(*written, more=""):
    """The one-relay example, with these causes in place of its own."""
    return one_relay(ONE_CAUSE, f"when = [{', '.join(written)}]", more=more)


def after_run(*lines):
    return one_relay(more="\n".join(['[[stages]]\nname = "after-run"\nground = ["fan"]', *lines, ""]))


def mapped(*lines):
    """The cee'd's circuit, a module on a PWM output, under another map."""
    return "\n".join(['extends = "ceed"', "[[maps]]", *lines, ""])


JOINT = causes(
    '{ coolant = "reaches 95 °C, until below 90 °C", speed = "below 70 km/h, until above 75 km/h" }',
    '{ coolant = "reaches 105 °C", until = "below 100 °C" }',
    '{ ac = true, ambient = "above 5 °C, until below 2 °C", running = true }',
    '{ ac = false, oil = "above 130 °C, until below 120 °C" }',
    more="[fail_safe]\nneeds_running = true\n",
)
ALWAYS_AFTER = after_run('after_run = "1 min"')
HOT_AT_KEY_OFF = after_run('after_run = "1 min"', 'starts = "at-key-off"', 'when = [{ coolant = "above 100 °C" }]')
BUDGETED = after_run(
    'after_run = "1 min"', 'budget = "12 s"', 'when = [{ coolant = "above 100 °C", until = "below 97 °C" }]'
)
RAMPS = mapped(
    'table = [["coolant", "ac off", "ac on"], ["below 90 °C", "off", "50 %"],',
    '["90 to 110 °C", "20 % to 90 %", "50 % to 90 %"], ["from 110 °C", "90 %", "90 %"]]',
)
RULES_OF_EVERY_KIND = {
    "joint conditions": JOINT,
    "no fail-safe": one_relay(more='[fail_safe]\nstage = "none"\n'),
    "a lower fail-safe": 'extends = "lf1"\n[fail_safe]\nstage = "low"\n',
    "always after": ALWAYS_AFTER,
    "hot at key-off": HOT_AT_KEY_OFF,
    "a budget": BUDGETED,
    "a duty for each cause": starter("electronic-fan"),
    "ramps in a map": RAMPS,
}

# No computer. Either switch grounds the fan's coil, and the trinary's cut-outs guard the compressor's clutch.
TRINARY = """
name = "A thermoswitch, a trinary switch and an override"

[parts]
fan_fuse = { kind = "fuse", rating = "30 A" }
coil_fuse = { kind = "fuse", rating = "5 A" }
fan_relay = { kind = "relay" }
clutch = { kind = "resistor", resistance = "12 Ω" }
fan = { kind = "motor", current = "12 A" }
thermoswitch = { kind = "thermoswitch", closes = "reaches 195 °F", opens = "drops to 180 °F" }
trinary = { kind = "trinary-switch", closes = "above 254 psi", opens = "below 200 psi" }
ac_switch = { kind = "ac-switch" }
override = { kind = "switch", label = "Override switch" }

[wires]
battery_feed = ["battery.+", "fan_fuse.1"]
relay_supply = ["fan_fuse.2", "fan_relay.30"]
fan_supply = ["fan_relay.87", "fan.+"]
fan_ground = ["fan.-", "ground"]
coil_feed = ["ignition", "coil_fuse.1"]
coil_supply = ["coil_fuse.2", "fan_relay.86", "ac_switch.1"]
fan_control = ["fan_relay.85", "thermoswitch.1", "trinary.1", "override.1"]
switch_ground = ["thermoswitch.2", "trinary.2", "override.2", "ground"]
ac_request = ["ac_switch.2", "trinary.3"]
clutch_control = ["trinary.4", "clutch.1"]
clutch_ground = ["clutch.2", "ground"]
"""
