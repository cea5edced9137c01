"""The key's position through time, from a board's pins and from what the car says of its engine."""

from fanwright.control.inputs import Key
from fanwright.control.key import LONGEST_CRANK_S, key_from_pins

_DISAGREEMENT_S = 6.0  # after a true key-off the engine runs down, and its last rpm is then good for 3 s more


class KeySense:
    def __init__(self) -> None:
        self.trouble = ""
        self._cranking_since: float | None = None
        self._agreed_at = 0.0

    def key(self, now: float, ignition: bool, cranking: bool, engine_turns: bool) -> Key:
        if not cranking:
            self._cranking_since = None
        elif self._cranking_since is None:
            self._cranking_since = now
        if ignition or not engine_turns:
            self._agreed_at = now
        cranked_s = None if self._cranking_since is None else now - self._cranking_since
        self.trouble = _doubt(now - self._agreed_at, cranked_s or 0)
        return key_from_pins(ignition, cranked_s, needs_cooling=engine_turns)


def _doubt(disagreed_s: float, cranked_s: float) -> str:
    if disagreed_s > _DISAGREEMENT_S:
        return "the ignition pin reads off, but the engine is running, so the pin is ignored; check its wire"
    if cranked_s >= LONGEST_CRANK_S:
        return f"the cranking pin has been on for over {LONGEST_CRANK_S} s, so it is ignored; check its wire"
    return ""
