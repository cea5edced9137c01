"""Everything that the diagnosis believes before it has seen the car. All of it is estimated; none is measured."""

from fanwright.system.faults import Fault
from fanwright.system.figures import Basis

HEALTHY = 0.25  # of cars that come with a complaint
SECOND_FAULT = 0.1  # of faulty cars
UNNOTICED = 0.02  # the weight of a fault that changes nothing a driver could notice
NEW_PART = 0.15  # the weight of a fault in a part that has just been replaced
WRONG_REPORT = 0.015  # how well any report fits when it should not fit at all
UNRELATED_CODE = 0.15  # that a car holds a code which has nothing to do with its fans
HAS_RUN_HOT = 0.88  # that a car has been through all its stages since the fault arose

# Standard deviations.
GAUGE_C = 4.0  # a dash gauge's error, which is the same all through a case
SCAN_TOOL_C = 1.5  # how far the coolant moves between a glance at the tool and one at the fan
COLD_C = 6.0  # about 20 °C
THRESHOLD_C = {Basis.DOCUMENTED: 0.5, Basis.REPORTED: 1.5, Basis.BORROWED: 3.0, Basis.ASSUMED: 4.0}
THRESHOLD_KPA = {Basis.DOCUMENTED: 30.0, Basis.REPORTED: 60.0, Basis.BORROWED: 120.0, Basis.ASSUMED: 160.0}

AC_KPA = (850.0, 1950.0)  # the range of a running A/C whose pressure nobody has read

# How often each fault is the one behind a complaint, relative to an open relay coil.
_RATES: dict[str, dict[str, float]] = {
    "relay": {"coil-open": 1, "stuck-pulled-in": 1, "stuck-released": 0.7, "burnt": 1.2, "*": 0.2},
    "motor": {"open": 3, "worn": 1.5, "seized": 1, "short": 0.7},
    "fuse": {"*": 0.4},
    "resistor": {"*": 3},
    "switch": {"stuck-open": 1.5, "stuck-closed": 0.7},
    "module": {"dead": 3, "stuck-on": 1},
    "sensor": {"open": 0.7, "reads-low": 0.6, "*": 0.3},
    "computer": {"stored-code": 1, "*": 0.2},
    "electronics": {"*": 0.5},
    "wire": {"open": 0.2, "corroded": 0.3, "short-to-ground": 0.2, "short-to-power": 0.06},
}


def rate(fault: Fault) -> float:
    rates = _RATES[fault.failure_rate]
    return rates.get(fault.mode_name) or rates["*"]
