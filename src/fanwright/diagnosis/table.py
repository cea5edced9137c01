"""What every single-fault car would show in every candidate test, worked out once and kept on disk."""

import hashlib
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, cached_property, lru_cache, reduce
from io import BytesIO
from pathlib import Path

import numpy as np

from fanwright.case.entry import Entry
from fanwright.diagnosis import costs, priors
from fanwright.diagnosis.population import Population, singles
from fanwright.diagnosis.scales import SCALES
from fanwright.diagnosis.steps import candidate_steps
from fanwright.errors import FanwrightError
from fanwright.files import write_atomically
from fanwright.parts.kind import Number
from fanwright.system.model import System

BINS = 16
Progress = Callable[[float], None]
_KEPT_FILES = 200
_PASSIVE = ("fans", "turns", "clicks", "blown", "compressor", "codes", "scan_coolant", "amps", "volts")


class Table:
    """`bins[step, car]` is what that car shows, coarsely, and `harms[step, car]` whether the test would harm it."""

    def __init__(self, system: System, tools: frozenset[str], thermometer: str, limit: float) -> None:
        self.system, self.thermometer = system, thermometer
        self._population = singles(system)
        self.steps = candidate_steps(system, tools, limit)
        self.place = {step: index for index, step in enumerate(self.steps)}
        self.renewals = [(fuse, index) for index, step in enumerate(self.steps) for fuse in step.renew]
        self.bins = np.empty((0, 0), np.uint8)
        self.harms = np.empty((0, 0), bool)
        self.minutes = lru_cache(maxsize=2000)(self._minutes)
        key = repr((system.fingerprint, sorted(tools), thermometer, limit, _code_version()))
        self._file = _cache_folder() / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.npz"

    def _minutes(self, after: Entry) -> Number:
        return np.array([costs.minutes(self.system, step, after) for step in self.steps])

    def prepare(self, progress: Progress) -> "Table":
        if not self.bins.size and not self._load():
            self._compute(self._population, progress)
            self._save()
        return self

    def _compute(self, population: Population, progress: Progress) -> None:
        bins = np.zeros((len(self.steps), population.fleet.size), np.uint8)
        harms = np.zeros(bins.shape, bool)
        batches = _sharing_a_solve(self.steps)
        for done, steps in enumerate(batches):
            progress(done / len(batches))
            checks = tuple(dict.fromkeys(check for step in steps for check in step.checks))
            history = population.past.history.before(steps[0])
            shown = population.fleet.show(steps[0].setup, checks, history, self.thermometer)
            harmed, values = population.harmed(shown), dict(zip(checks, shown.values, strict=True))
            for step in steps:
                for check in step.checks:
                    scale = SCALES[check.kind]
                    found = (
                        self._code_bins(values[check] | history.stored)
                        if check.kind == "codes"
                        else scale.bins(values[check])
                    )
                    bins[self.place[step]] = bins[self.place[step]] * (len(scale.edges) + 1) + found
                harms[self.place[step]] = harmed
        self.bins, self.harms = bins, harms
        progress(1)

    @cached_property
    def code_sets(self) -> Number:
        """The likeliest masks of stored codes, each of which gets a bin."""
        population = self._population
        masks, which = np.unique(population.past.history.stored, return_inverse=True)
        return masks[np.argsort(-np.bincount(which, population.weight), kind="stable")][: BINS - 1]

    def _code_bins(self, masks: Number) -> Number:
        matches = np.asarray(masks)[..., None] == self.code_sets
        return np.where(matches.any(axis=-1), matches.argmax(axis=-1), BINS - 1)

    @cached_property
    def spreads(self) -> Number:
        """For each step, the chance of each answer (columns) from each bin (rows), mistakes aside."""
        return np.array([_spread(tuple(check.kind for check in step.checks)) for step in self.steps])

    @cached_property
    def confusions(self) -> Number:
        """The same, with mistakes."""
        possible = self.spreads.any(axis=1, keepdims=True)
        confused = self.spreads + priors.WRONG_REPORT * possible * np.minimum(
            1, 3 / possible.sum(axis=2, keepdims=True)
        )
        return (confused / confused.sum(axis=2, keepdims=True)).astype(np.float32)

    @cached_property
    def twins(self) -> Number:
        """For each car, the first one with its fault and all its answers. Planning needs only one of them."""
        faults = self._population.fleet.which[:, 0]
        first: dict[tuple[int, bytes], int] = {}
        rows = np.ascontiguousarray((self.bins * 2 + self.harms).T)
        return np.array([first.setdefault((faults[car], row.tobytes()), car) for car, row in enumerate(rows)])

    def _load(self) -> bool:
        """A damaged file can raise almost anything, from zipfile, zlib or numpy. The cure is always to compute."""
        with suppress(Exception), np.load(self._file) as kept:
            if kept.zip.testzip() is None:  # numpy may stop reading short of a member's end, and so of its checksum
                self.bins, self.harms = kept["bins"], kept["harms"]
        return self.bins.shape == self.harms.shape == (len(self.steps), self._population.fleet.size)

    def _save(self) -> None:
        """A cache that cannot be written only costs time."""
        buffer = BytesIO()
        np.savez_compressed(buffer, bins=self.bins, harms=self.harms)
        with suppress(OSError, FanwrightError):
            self._file.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self._file, buffer.getvalue())
            for old in sorted(self._file.parent.glob("*.npz"), key=os.path.getmtime)[:-_KEPT_FILES]:
                old.unlink()


table_for = lru_cache(maxsize=8)(Table)


def _sharing_a_solve(steps: Iterable[Entry]) -> list[list[Entry]]:
    """Meters hardly load a circuit, so for planning all the voltages in a setup are read at once."""
    batches: dict[object, list[Entry]] = {}
    for step in steps:
        batches.setdefault(
            (step.setup, step.clear_codes, step.renew) if step.checks[0].kind in _PASSIVE else step, []
        ).append(step)
    return list(batches.values())


@cache
def _spread(kinds: tuple[str, ...]) -> Number:
    joint = reduce(np.kron, (SCALES[kind].spread for kind in kinds))
    padded = np.zeros((BINS, BINS), np.float32)
    padded[: joint.shape[0], : joint.shape[1]] = joint
    return padded


def _cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "fanwright"


@cache
def _code_version() -> str:
    package = Path(__file__).parent.parent
    layers = ("parts", "system", "control", "circuit", "case", "vehicle", "diagnosis")
    sources = sorted(path for layer in layers for path in (package / layer).glob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources) + np.__version__.encode()).hexdigest()
