"""A line that is pulled up at one end and pulsed to ground at the other, reduced to its average."""

import numpy as np

from fanwright.arrays import Number
from fanwright.parts.kind import Branch, Role
from fanwright.parts.values import LOGIC_VOLTS

PULL_UP = 1e3
SENSE = 100e3  # a released driver's path to ground, through which it feels an open line
IDLE_VOLTS = LOGIC_VOLTS * SENSE / (SENSE + PULL_UP)


def transistor(a: str, b: str, share: Number, ohms: Number, limit: Number) -> Branch:
    """A current-limited switch that is on for `share` of the time.

    Part-way it has the conductance that brings a pulled-up line to the average of its pulses.
    """
    pulsed = (1 / PULL_UP + 1 / SENSE) * share / np.maximum(1 - share, 1e-9)
    siemens = np.minimum(pulsed, 1 / ohms) + 1 / SENSE

    def curve(volts: Number) -> tuple[Number, Number]:
        amps = siemens * volts
        return np.minimum(amps, limit) + volts * 1e-9, siemens * (amps < limit) + 1e-9

    return Branch(a, b, siemens, Role.DRIVER, 0.99 * limit, curve=curve)


def low_share(line: Number, own_ground: Number) -> Number:
    """The share of time that a line spends low, as the part that pulls it up times it. Volts are to the body."""
    idle = np.maximum(own_ground + LOGIC_VOLTS, 1) * IDLE_VOLTS / LOGIC_VOLTS
    return np.clip(1 - line / idle, 0, 1)
