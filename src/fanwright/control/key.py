"""How a board tells the key's position from its pins, without letting one bad wire hold the fans off.

`read_key` in `export/board.ino` does the same.
"""

from fanwright.control.inputs import Key

LONGEST_CRANK_S = 10  # an estimate. A starter that seems to turn for longer is a shorted wire


def key_from_pins(ignition: bool, cranked_s: float | None, needs_cooling: bool) -> Key:
    """`cranked_s` is how long the cranking pin has been on since its last long rest, or None if it is off.

    A broken ignition wire looks like key-off, so other evidence that the engine `needs_cooling` outranks that pin.
    """
    if cranked_s is not None and cranked_s < LONGEST_CRANK_S:
        return Key.CRANKING
    return Key.RUNNING if ignition or needs_cooling else Key.OFF
