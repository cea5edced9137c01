"""The key's position through time, from a board's pins and from what the car says of its engine."""

import math
from enum import Enum, auto

from fanwright.control.inputs import Key
from fanwright.control.key import LONGEST_CRANK_S, key_from_pins

_DISAGREEMENT_S = 6.0  # after a true key-off the engine runs down, and its last rpm is then good for 3 s more
_RECONNECTION_S = 30.0


class EngineNews(Enum):
    TURNING = auto()
    STOPPED = auto()
    NONE = auto()  # as with the key off, or a lost adapter
    AWAITED = auto()  # the first attempt to ask has not ended


class KeySense:
    def __init__(self) -> None:
        self._now = self._agreed_at = 0.0
        self._belied_at = -math.inf  # when a turning engine last proved the ignition pin wrong
        self._cranked_s, self._cranked_at = 0.0, -math.inf
        self._is_cranking = False

    @property
    def trouble(self) -> str:
        if self._is_belied:
            return "the ignition pin reads off, but the engine is running, so the pin is ignored; check its wire"
        if self._cranked_s >= LONGEST_CRANK_S:
            return f"the cranking pin has been on for over {LONGEST_CRANK_S} s, so it is ignored; check its wire"
        return ""

    @property
    def _is_belied(self) -> bool:
        """It lasts through a silence, or a broken wire would stop the fan at each reconnection."""
        return self._now - self._belied_at < _RECONNECTION_S

    def key(self, now: float, ignition: bool, cranking: bool, engine: EngineNews) -> Key:
        self._time_the_starter(now, cranking)
        self._now = now
        if ignition or engine is not EngineNews.TURNING:
            self._agreed_at = now
        elif now - self._agreed_at > _DISAGREEMENT_S or self._is_belied:
            self._belied_at = now
        if ignition or engine is EngineNews.STOPPED:
            self._belied_at = -math.inf
        may_run = self._is_belied or engine in (EngineNews.TURNING, EngineNews.AWAITED)
        return key_from_pins(ignition, self._cranked_s if cranking else None, needs_cooling=may_run)

    def _time_the_starter(self, now: float, cranking: bool) -> None:
        """A short may come and go, so its spells add up until the pin has had a long rest."""
        if self._is_cranking:
            self._cranked_s += now - self._now
            self._cranked_at = now
        elif now - self._cranked_at >= LONGEST_CRANK_S:
            self._cranked_s = 0.0
        self._is_cranking = cranking
