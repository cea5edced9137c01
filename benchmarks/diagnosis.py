"""Hidden cars answer the diagnosis's questions. Everything is seeded, so a run can be repeated."""

import pickle
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from zlib import crc32

import numpy as np
from differing import LISTED, UNMODELLED, differing, loose_relays, pick
from interviews import KITS, complaining, interview, options_parser
from rich.console import Console
from rich.progress import track

import fanwright
from fanwright.system.faults import distinct_faults
from fanwright.system.outside_faults import LOSES_PRESSURE, UNPLUGGED, outside_faults

SEALED = 1 / (len(LISTED) + 1)  # the share of differing cars that also have a relay which cannot be got at


class Garage:
    """Draws the cars of one system. Every fault is as likely as any other, so most are in the wiring."""

    def __init__(self, name, kit, seed):
        self.system, self.tools = fanwright.load(name), KITS[kit]
        self.random = np.random.default_rng((seed, crc32(f"{name} {kit}".encode())))
        self.left_out, self.is_plain = 0, True

    def _in_the_circuit(self, really):
        groups = {fault.group for fault in distinct_faults(self.system)}
        unplugged = [fault for fault in outside_faults(self.system) if fault.mode is UNPLUGGED]
        return [fault for fault in distinct_faults(really) if fault.group in groups] + unplugged

    def _start(self, faults, count=1, **how):
        """A car with so many of these faults, in different groups, each of which would bring it in by itself."""
        while True:
            chosen = [faults[place] for place in self.random.choice(len(faults), count, replace=False)] if count else []
            start = partial(complaining, self.system, self.tools, seed=self.random.integers(2**32), **how)
            alone = [start([fault]) for fault in chosen]
            self.left_out += not all(alone)
            if len({fault.group for fault in chosen}) == count and all(alone):
                self.is_plain = all(car.is_plain for car, _ in alone)
                if started := alone[0] if count == 1 else start(chosen):
                    return started

    def _run(self, car, case, ways=(), **how):
        faults = car.faults
        run = interview(car, case, **how)
        run.about = {"system": self.system.reference, "faults": [fault.name for fault in faults], "ways": ways}
        run.about["rate"] = np.prod([fault.mode.rate for fault in faults])
        run.about["plain"] = self.is_plain
        run.about["said"] = [entry.answers[0] for entry in case.seen]
        return run

    def described(self):
        return self._run(*self._start(self._in_the_circuit(self.system)))

    def listed(self):
        really, ways = differing(self.system, LISTED, self.random.integers(1, 3), self.random)
        relay = pick(self.random, loose_relays(really)) if self.random.random() < SEALED else None
        return self._differing(really, [*ways, *["sealed_relay"] * bool(relay)], [relay.name] if relay else [])

    def unmodelled(self):
        return self._differing(*differing(self.system, UNMODELLED, 1, self.random))

    def _differing(self, really, ways, sealed=()):
        """One in five is healthy."""
        count = int(self.random.random() > 0.2)
        return self._run(*self._start(self._in_the_circuit(really), count, really=really), ways, sealed=sealed)

    def intermittent(self):
        faults = [fault for fault in distinct_faults(self.system) if fault.mode.may_come_and_go]
        return self._run(*self._start(faults, there=0.5))

    def outside(self):
        faults = [fault for fault in outside_faults(self.system) if fault.mode not in (UNPLUGGED, LOSES_PRESSURE)]
        return self._run(*self._start(faults))

    def healthy(self):
        return self._run(*self._start([], 0))

    def lied_to(self):
        return self._run(*self._start(self._in_the_circuit(self.system)), lie_at=self.random.integers(6))

    def repaired(self):
        return self._run(*self._start(self._in_the_circuit(self.system)), repairs=1)

    def two(self):
        return self._run(*self._start(self._in_the_circuit(self.system), 2), repairs=2)


# Each sort of car: its title, and how many of it for each system and kit.
SORTS = {
    "described": ("As described", 30),
    "listed": ("Differing in one or two listed ways", 12),
    "unmodelled": ("Differing in a way that is not modelled", 7),
    "intermittent": ("Bad in half of the entries", 6),
    "outside": ("A cause outside the circuit", 6),
    "healthy": ("Healthy", 10),
    "lied_to": ("As described, with one wrong answer", 5),
    "two": ("Two faults", 3),
    "repaired": ("As described, through to the end of its repair's checks", 3),
}


def measure(job, options):
    runs, left_out = {}, 0
    for sort in options.sorts:
        garage = Garage(*job, seed=options.seed + 1000 * list(SORTS).index(sort))
        runs[sort] = [getattr(garage, sort)() for _ in range(max(1, round(SORTS[sort][1] * options.scale)))]
        left_out += garage.left_out * (sort == "described")
        for run in runs[sort]:
            run.about["kit"] = job[1]
            run.case = [entry.words() for entry in run.case.seen]
    return runs, left_out


def share(runs, counts):
    return f"{100 * np.mean([bool(counts(run)) for run in runs]):.1f}" if runs else "-"


def row(title, runs):
    cells = [
        title,
        len(runs),
        share(runs, lambda run: run.right),
        share(runs, lambda run: run.ranked_first),
        share(runs, lambda run: run.condemned),
        share([run for run in runs if run.truth], lambda run: run.verdict == "normal" and not run.named),
        share(runs, lambda run: any(tie[1:] for tie in run.named)),
        f"{np.mean([run.screens for run in runs]):.1f}",
        f"{np.mean([run.minutes for run in runs]):.0f}",
    ]
    return f"| {' | '.join(map(str, cells))} |"


def table(head, groups):
    print(f"| {head} | Cars | Right % | First % | Condemned % | Faulty, `normal` % | Ties % | Screens | Minutes |")
    print("|---" * 9 + "|")
    print("\n".join(row(title, runs) for title, runs in groups.items() if runs), end="\n\n")


def by(runs, keys_of):
    groups = {}
    for run in runs:
        for key in keys_of(run):
            groups.setdefault(key, []).append(run)
    return dict(sorted(groups.items()))


def calibration(runs):
    calls = [(run.about["rate"], true) for run in runs for chance, true in run.calls if 0.7 <= chance <= 0.9]
    weights, true = np.array(calls).T
    print(f"Of {len(calls)} leaders given 70 to 90 %, true: {100 * np.average(true, weights=weights):.0f} % ", end="")
    print(f"with faults as common as the priors say, {100 * true.mean():.0f} % with all equally common")


def report(runs, left_out):
    table("Hidden cars", {SORTS[sort][0]: of_sort for sort, of_sort in runs.items()})
    differing_runs = [*runs.get("listed", ()), *runs.get("unmodelled", ())]
    table("Way of differing", by(differing_runs, lambda run: run.about["ways"]))
    said = {True: "Says 'sometimes'", False: "Does not say so"}
    table("Its owner", by(runs.get("intermittent", ()), lambda run: [said["sometimes" in run.about["said"]]]))
    for sort in filter(runs.get, ("described", "lied_to", "two")):
        table(SORTS[sort][0], by(runs[sort], lambda run: ["Plain to hear" if run.about["plain"] else "Slight"]))
    if repaired := [run for run in runs.get("repaired", ()) if run.right]:
        print("Repairs of the right part ended:", dict(Counter(run.repair for run in repaired)), end="\n\n")
    if described := runs.get("described"):
        table("System, or tools", by(described, lambda run: [run.about["system"], f"({run.about['kit']})"]))
        print(f"Left out, as they change no fan's speed by 10 %: {left_out}")
        print("The rest:", dict(Counter(run.verdict for run in described if not run.right)))
        calibration(described)


def main():
    options = options_parser(__doc__, SORTS, seed=9463).parse_args()
    jobs = [(name, kit) for name in options.systems for kit in KITS]
    with ProcessPoolExecutor() as pool:
        results = pool.map(partial(measure, options=options), jobs)
        results = list(track(results, "Diagnosing", total=len(jobs), console=Console(stderr=True)))
    runs = {sort: [run for of_job, _ in results for run in of_job[sort]] for sort in options.sorts}
    if options.keep:
        options.keep.write_bytes(pickle.dumps(runs))
    report(runs, sum(left_out for _, left_out in results))


if __name__ == "__main__":
    main()
