"""A fleet of simulated cars, each a guess at the real one, and what each would show in a test."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from statistics import NormalDist
from typing import Any
from zlib import crc32

import numpy as np

from fanwright.case.entry import Check, Entry
from fanwright.case.setup import Setup
from fanwright.circuit.network import BENCH
from fanwright.circuit.variants import Variants, take
from fanwright.diagnosis import priors
from fanwright.diagnosis.scales import Codes
from fanwright.parts.instruments import Voltmeter
from fanwright.parts.kind import RAILS, Kind, Number
from fanwright.system.faults import Fault
from fanwright.system.figures import Basis
from fanwright.system.model import System
from fanwright.vehicle import computer, probes
from fanwright.vehicle.batch import Held, Reached, hold
from fanwright.vehicle.rig import Rig

EXACT = "exact"  # a thermometer with no error, on a car whose thresholds are as described
_PCM = "pcm"  # the same, but showing what the computer reads
_NORMAL = np.array([NormalDist().inv_cdf(q) for q in np.linspace(0.005, 0.995, 199)])
LUCK = ("gauge", "glance", "coolant_lateness", "pressure_lateness", "pressure", "warmth", "history")


@dataclass(frozen=True)
class History:
    """What each car carries from one test to the next."""

    blown: Mapping[str, Number]
    stored: Number  # a mask of the codes set by driving
    provoked: Number = 0  # and of those that tests may have set

    def rows(self, rows: Any) -> "History":
        blown = {fuse: take(cars, rows) for fuse, cars in self.blown.items()}
        return History(blown, take(self.stored, rows), take(self.provoked, rows))

    def before(self, entry: Entry) -> "History":
        history = replace(self, blown={**self.blown, **dict.fromkeys(entry.renew, False)})
        return replace(history, stored=0, provoked=0) if entry.clear_codes else history


@dataclass(frozen=True)
class Shown:
    """What each car shows in one test."""

    values: tuple[Number, ...]  # by check
    blown: Mapping[str, Number]
    codes: Number
    strains: Mapping[str, Number]


@dataclass(frozen=True, eq=False)
class Fleet:
    system: System
    faults: Sequence[Fault]
    which: Number  # for each car, two places in `faults`, or -1
    cars: Variants
    luck: Mapping[str, Number]  # quantiles of all else that is unknown
    width: float | None = None  # of a real car: how much wider than believed its errors are

    @property
    def size(self) -> int:
        return self.cars.size

    def rows(self, rows: Any) -> "Fleet":
        luck = {name: values[rows] for name, values in self.luck.items()}
        return Fleet(self.system, self.faults, self.which[rows], self.cars.rows(rows), luck, self.width)

    def fresh(self) -> History:
        stored_code = np.asarray(self.cars.values["pcm"]["stored_code"], np.int64) * Codes.UNRELATED
        return History(
            {fuse: np.greater(self.cars.values[fuse]["blown"], 0) for fuse in self.system.fuses}, stored_code
        )

    def show(self, setup: Setup, checks: tuple[Check, ...], history: History, thermometer: str) -> Shown:
        with np.errstate(all="ignore"):
            held = self._held(setup, checks, history, thermometer)
            live = self._live(setup, checks, history, thermometer)
            codes = code_mask(self.system, held.codes())
            values = tuple(self._value(held, check, history, thermometer) for check in checks)
            values = tuple(
                np.where(live[c], np.nan, v) if c in live else v for c, v in zip(checks, values, strict=True)
            )
            strains = probes.strains(self.system, held.circuit) | {"the ohmmeter": sum(live.values()) > 0}
        place = dict(setup.swap) | {b: a for a, b in setup.swap}
        blown = {fuse: strains[place.get(fuse, fuse)] for fuse in self.system.fuses}
        strains |= {place.get(fuse, fuse): np.greater(cars, history.blown[fuse]) for fuse, cars in blown.items()}
        if all(end in RAILS or end.startswith(BENCH) for pair in setup.jumper for end in pair):
            # Powering a part on the bench risks only the lead's own fuse, which is there for that.
            strains = {name: cars for name, cars in strains.items() if not name.startswith("jumper ")}
        return Shown(values, blown, codes, strains)

    def _held(
        self, setup: Setup, checks: Sequence[Check], history: History, thermometer: str, *ohmmeter: type[Kind]
    ) -> Held:
        cars = self.cars.changed({fuse: {"blown": blown} for fuse, blown in history.blown.items()})
        rig = Rig.of(self.system, cars, setup, probes.clips_for(checks, *ohmmeter))
        reached = {"coolant": self._coolant(setup, thermometer), "ac_pressure": self._pressure(setup, thermometer)}
        stored_code = history.stored & Codes.UNRELATED
        held = hold(rig, setup, reached, stored_code)
        if thermometer in ("scan-tool", _PCM) and not isinstance(setup.coolant, str):
            error, shown = _sensor_error(held), reached["coolant"]
            reached["coolant"] = Reached(shown.now - error, shown.peak - error, shown.lateness)
            held = hold(rig, setup, reached, stored_code)
        return held

    def _live(self, setup: Setup, checks: Sequence[Check], history: History, thermometer: str) -> dict[Check, Number]:
        """For each ohms check, the cars that have voltage of their own between the probes."""
        ohms = [check for check in checks if check.kind == "ohms"]
        if not ohms:
            return {}
        circuit = self._held(setup, checks, history, thermometer, Voltmeter).circuit
        return {check: abs(circuit.volts(*check.at)) > probes.LIVE_VOLTS for check in ohms}

    def _value(self, held: Held, check: Check, history: History, thermometer: str) -> Number:
        if check.kind == "codes":
            return code_mask(self.system, held.codes())
        if check.kind == "switches":
            return self._switch_point(check.at[0], history, thermometer)
        return probes.observe(held, check)

    def _switch_point(self, edge: str, history: History, thermometer: str) -> Number:
        """The lowest band in which a fan turns, as the thermometer would show it. NaN if one always or never does."""
        looks = tuple(Check("fans", (fan,)) for fan in self.system.fans)
        point: Number = np.nan
        for band in (*reversed(self.system.bands("coolant")), None):
            held = self._held(Setup(coolant=band.on.value + 0.5 if band else "cold"), looks, history, _PCM)
            turning = sum(probes.observe(held, look) for look in looks) > 0.04
            shown = (band.on if edge == "on" else band.until).value if band else np.nan
            if thermometer == "gauge":
                shown = shown - _sensor_error(held) + priors.GAUGE_C * self._sigmas("gauge")
            point = np.where(turning, shown, point)
        return point

    def _sigmas(self, name: str, turn: float = 0.0) -> Number:
        z = _NORMAL[((self.luck[name] + turn) % 1 * len(_NORMAL)).astype(int)]
        # A few cars must stand for all, so the outermost are pushed further out, to cover the tails.
        return np.clip(z * (1 + 0.04 * z**4), -3.5, 3.5) if self.width is None else z * self.width

    def _coolant(self, setup: Setup, thermometer: str) -> Reached:
        now: Number = setup.temperature(self.system)
        fall = max((setup.cooled_from or now) - now, 0)
        if thermometer in (EXACT, _PCM) or setup.coolant == "hot":
            return Reached(now, now + fall)
        if isinstance(setup.coolant, str):
            now = self._roughly(setup, now)
            return Reached(now, np.maximum(now, setup.cooled_from or now))
        lateness = priors.THRESHOLD_C[nearest_basis(self.system, "coolant", now)] * self._sigmas("coolant_lateness")
        if thermometer == "gauge":
            now = now - priors.GAUGE_C * self._sigmas("gauge")
        else:  # each glance has its own error
            now = now + priors.SCAN_TOOL_C * self._sigmas("glance", turn=crc32(f"{now:.2f}".encode()) / 2**32)
        return Reached(now, now + fall, lateness)

    def _roughly(self, setup: Setup, typical: float) -> Number:
        if setup.coolant == "cold":
            return typical if setup.ambient is not None else typical + priors.COLD_C * self._sigmas("warmth")
        coolest, hottest = (typical - 15, typical + 2) if setup.coolant == "warm" else (20, self.system.hot + 3)
        return coolest + (hottest - coolest) * self.luck["warmth"]

    def _pressure(self, setup: Setup, thermometer: str) -> Reached:
        now: Number = setup.pressure
        lateness: Number = 0.0
        if thermometer != EXACT and setup.ac_pressure is not None:
            sigma = priors.THRESHOLD_KPA[nearest_basis(self.system, "ac_pressure", now)]
            lateness = sigma * self._sigmas("pressure_lateness")
        elif thermometer != EXACT and setup.ac:
            now = np.interp(self.luck["pressure"], (0, 1), priors.AC_KPA)
        return Reached(now, np.maximum(now, setup.pressure_from or 0), lateness)


def _sensor_error(held: Held) -> Number:
    return np.where(computer.coolant_fails(held.read["coolant"]), 0, held.read["coolant"] - held.now.coolant)


def nearest_basis(system: System, quantity: str, value: float) -> Basis:
    thresholds = [threshold for band in system.bands(quantity) for threshold in (band.on, band.until)]
    nearest = min(thresholds, key=lambda threshold: abs(threshold.value - value), default=None)
    return nearest.provenance.basis if nearest else Basis.DOCUMENTED


@lru_cache(maxsize=32)
def code_bits(system: System) -> dict[str, int]:
    return {code: 2 << min(place, Codes.BITS - 2) for place, code in enumerate(computer.known_codes(system))}


def code_mask(system: System, codes: Mapping[str, Number]) -> Number:
    mask: Number = 0
    for code, cars in codes.items():
        mask = mask | np.asarray(cars, np.int64) * code_bits(system).get(code, Codes.UNRELATED)
    return mask


def codes_in(system: System, mask: int) -> Iterator[str]:
    return (code for code, bit in code_bits(system).items() if mask & bit)
