"""The trouble codes that mean the same on every car (SAE J2012), and bear on a cooling fan."""

THERMOSTAT, OVERHEAT, IMPLAUSIBLE, FAN_LOAD = "P0128", "P0217", "P0116", "P0483"
SENSORS = {"coolant_short": "P0117", "coolant_open": "P0118", "pressure_low": "P0532", "pressure_high": "P0533"}
OUTPUTS = ("P0480", "P0481", "P0482")
# Each of these is weighed as the code that it stands for.
SAME_AS = {
    "P0125": THERMOSTAT,
    "P0484": FAN_LOAD,
    "P0485": FAN_LOAD,
    **{f"P069{number + 1}": OUTPUTS[number // 2] for number in range(6)},
}
_LINE = "the computer's control line for fan output {}"
MEANINGS = {
    "P0116": "the coolant reading is not believable",
    "P0117": "the coolant sensor's signal is low, as when it is shorted",
    "P0118": "the coolant sensor's signal is high, as when it is open or unplugged",
    "P0125": "the engine stays too cold, most often from a thermostat that is stuck open",
    "P0128": "the engine does not reach its thermostat's temperature, most often because that is stuck open",
    "P0217": "the engine has overheated",
    "P0483": "a fan does not answer as it should",
    "P0484": "a fan draws too much current",
    "P0485": "a fan's power or ground is at fault",
    "P0532": "the A/C pressure signal is low, from the sensor, its wires or an empty system",
    "P0533": "the A/C pressure signal is high",
    **{
        code: f"{_LINE.format(n)} is at fault; a bad motor or contact does not set it"
        for n, code in enumerate(OUTPUTS, 1)
    },
    **{f"P069{n + 1}": f"{_LINE.format(n // 2 + 1)} reads {'high' if n % 2 else 'low'}" for n in range(6)},
}
