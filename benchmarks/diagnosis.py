"""Hidden cars answer the diagnosis's questions. Everything is seeded, so a run can be repeated."""

import argparse
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from rich.console import Console
from rich.progress import track

import fanwright
from fanwright.case.file import USUAL_TOOLS, Case
from fanwright.diagnosis.hidden.car import HiddenCar
from fanwright.diagnosis.planning import costs
from fanwright.diagnosis.planning.planner import Planner
from fanwright.diagnosis.verdict import Diagnosis
from fanwright.system.faults import distinct_faults

WIDTH = 1.5
MOST_TESTS = 30
KITS = {"meter": frozenset(USUAL_TOOLS), "scan": frozenset((*USUAL_TOOLS, "scan-tool"))}


def fixed_order(planner):
    """Our own. Like a printed chart, it passes over steps that earlier answers have made pointless."""
    steps = planner.menu.steps
    for worth in (0.15, 0.03, 0.004):
        for place in np.flatnonzero(planner.open_steps & (planner.gain > worth)):
            can_wait = steps[place].setup.coolant != "cold" and worth == 0.15
            if not can_wait and planner.may_do(steps[place]):
                return steps[place]
    return None


@dataclass
class Run:
    truth: set
    named: list = field(default_factory=list)  # a tuple of groups for each repair
    verdict: str = ""
    tests: int = 0
    minutes: float = 0.0
    calls: list = field(default_factory=list)  # (probability given to the leading group, whether it was true)
    case: Case | None = None

    @property
    def right(self):
        return self.truth <= {group for tie in self.named for group in tie}

    @property
    def condemned(self):
        return any(not self.truth & set(tie) for tie in self.named)


def wrong(entry, random):
    """Another answer than the true one, such as some other car might have given."""
    place = random.integers(len(entry.observations))
    scale, true = entry.observations[place].scale, entry.answers[place]
    if isinstance(true, frozenset):
        others = [frozenset() if true else frozenset({"P0118"})]
    else:
        others = [a for a in scale.answers if (scale.fit(true, a) < 0.03 if isinstance(true, float) else a != true)]
    return entry.answered(*entry.answers[:place], others[random.integers(len(others))], *entry.answers[place + 1 :])


def interview(car, case, choose=Planner.next_step, lie_at=None, repairs=0):
    run, last = Run({fault.group for fault in car.faults}), None
    while True:
        diagnosis = Diagnosis(case, choose=choose)
        step, run.verdict, run.case = diagnosis.next, diagnosis.verdict, case
        leader = diagnosis.belief.leader
        run.calls.append((diagnosis.belief.presence[leader], leader in run.truth))
        if run.verdict == "fault":
            run.named.append(diagnosis.named)
            if len(run.named) > repairs:
                return run
            car.repair(diagnosis.named)
            case = case.with_entry(diagnosis.repair)
            continue
        if step is None or run.tests == MOST_TESTS * (1 + repairs):
            return run
        entry = car.answer(step)
        case = case.with_entry(wrong(entry, car.random) if run.tests == lie_at else entry)
        run.tests += 1
        run.minutes += costs.minutes(case.system, step, last)
        last = step


def complaining(system, tools, faults, seed):
    """A hidden car and the case that it starts, or None if these faults cause no complaint in it."""
    car = HiddenCar(system, faults, np.random.default_rng(seed), WIDTH)
    complaint = car.complaint("scan-tool" in tools) if faults else car.worry()
    return complaint and (car, Case(system, tools, seen=(complaint,)))


def measure(job, options):
    name, kit = job
    system, tools, random = fanwright.load(name), KITS[kit], np.random.default_rng(options.seed)
    faults, runs = distinct_faults(system), {key: [] for key in ("ours", "fixed order", "healthy", "lied to", "two")}
    start = partial(complaining, system, tools)
    seeds = [(options.seed, n) for n in range(len(faults))]
    noticed = [(fault, seed) for fault, seed in zip(faults, seeds, strict=True) if start([fault], seed)]
    for place, (fault, seed) in enumerate(noticed):
        runs["ours"].append(run := interview(*start([fault], seed)))
        if place % options.every == 0:
            runs["fixed order"].append(interview(*start([fault], seed), fixed_order))
            runs["lied to"].append(interview(*start([fault], seed), lie_at=random.integers(max(run.tests, 1))))
    runs["healthy"] = [interview(*start([], (options.seed, 1, n))) for n in range(options.healthy)]
    while len(runs["two"]) < options.pairs:
        (a, seed), (b, _) = (noticed[i] for i in random.choice(len(noticed), 2, replace=False))
        if a.group != b.group and (both := start([a, b], seed)) and start([b], seed):
            runs["two"].append(interview(*both, repairs=2))
    rates = np.array([fault.mode.rate for fault, _ in noticed])
    for run in (run for kept in runs.values() for run in kept):
        run.case = None
    return job, runs, len(faults) - len(noticed), rates / rates.sum()


def share(runs, counts):
    return 100 * np.mean([bool(counts(run)) for run in runs]) if runs else float("nan")


def row(label, runs, left_out, every):
    ours, sample = runs["ours"], runs.get("sample") or runs["ours"][::every]
    minutes = (np.mean([run.minutes for run in kept]) for kept in (sample, runs["fixed order"]))
    return (
        f"| {label} | {len(ours)} | {left_out} | {share(ours, lambda r: r.right):.1f} "
        f"| {sum(len(r.named[0]) > 1 for r in ours if r.named)} "
        f"| {share(ours + runs['healthy'], lambda r: r.condemned):.1f} | {np.mean([r.tests for r in ours]):.1f} "
        f"| {share(runs['lied to'], lambda r: r.right):.0f} | {share(runs['two'], lambda r: r.right):.0f} "
        f"| {' / '.join(f'{m:.1f}' for m in minutes)} |"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("systems", nargs="*", default=fanwright.catalog())
    parser.add_argument("--seed", type=int, default=7311, help="tune on another")
    parser.add_argument("--every", type=int, default=6, help="run the baseline and the lie on every nth car")
    parser.add_argument("--healthy", type=int, default=12)
    parser.add_argument("--pairs", type=int, default=12)
    accuracy(parser.parse_args())


def accuracy(options):
    jobs = [(name, kit) for name in options.systems for kit in KITS]
    with ProcessPoolExecutor() as pool:
        results = pool.map(partial(measure, options=options), jobs)
        results = list(track(results, "Diagnosing", total=len(jobs), console=Console(stderr=True)))
    print(
        "| System, tools | Cars | No complaint | Right % | Ties | Condemned % | Tests | One lie % | Two faults % ",
        end="",
    )
    print("| Minutes: ours / fixed order |\n" + "|---" * 10 + "|")
    for job, runs, left_out, _ in results:
        print(row(", ".join(job), runs, left_out, options.every))
    every = {key: [run for _, runs, *_ in results for run in runs[key]] for key in results[0][1]}
    every["sample"] = [run for _, runs, *_ in results for run in runs["ours"][:: options.every]]
    print(row("all", every, sum(result[2] for result in results), options.every))
    print("After one lie, the rest:", dict(Counter(run.verdict for run in every["lied to"] if not run.right)))
    print(f"Two faults, with a good part condemned on the way: {share(every['two'], lambda r: r.condemned):.0f} %")
    print(f"Healthy cars called normal: {share(every['healthy'], lambda r: r.verdict == 'normal'):.1f} %")
    calls = [(w, true) for _, runs, _, weights in results for run, w in zip(runs["ours"], weights, strict=True)
             for chance, true in run.calls if 0.7 <= chance <= 0.9]  # fmt: skip
    weights, true = np.array(calls).T
    print(f"Of {len(calls)} leaders given 70 to 90 %, true: {100 * np.average(true, weights=weights):.0f} % ", end="")
    print(f"with faults as common as the priors say, {100 * true.mean():.0f} % with all equally common")


if __name__ == "__main__":
    main()
