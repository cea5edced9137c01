"""Hidden cars answer the diagnosis's questions. Everything is seeded, so a run can be repeated."""

import argparse
import os
import resource
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from rich.console import Console
from rich.progress import track

import fanwright
from fanwright.case.file import USUAL_TOOLS, Case
from fanwright.diagnosis import costs, priors
from fanwright.diagnosis.hidden import HiddenCar
from fanwright.diagnosis.planner import Planner
from fanwright.diagnosis.scales import SCALES
from fanwright.diagnosis.verdict import Diagnosis
from fanwright.system.faults import distinct_faults

WIDTH = 1.5
MOST_TESTS = 30
KITS = {"meter": frozenset(USUAL_TOOLS), "scan": frozenset((*USUAL_TOOLS, "scan-tool"))}


def fixed_chart(planner):
    """The factory's order. Like a printed chart, it passes over steps that earlier answers have made pointless."""
    steps = planner.table.steps
    for worth in (0.15, 0.03, 0.004):
        for index in np.flatnonzero(planner.open_steps & (planner.gain > worth)):
            if steps[index].setup.coolant == "cold" or worth < 0.15:  # noqa: SIM102
                if planner.is_safe(steps[index]):
                    return steps[index]
    return None


PLANNERS = {"ours": Planner.next_step, "greedy": partial(Planner.next_step, look_ahead=False), "chart": fixed_chart}


@dataclass
class Run:
    truth: set
    named: list = field(default_factory=list)  # a tuple of groups for each repair
    verdict: str = ""
    tests: int = 0
    minutes: float = 0.0
    calls: list = field(default_factory=list)  # (probability given to the leading group, whether it was true)
    seconds: list = field(default_factory=list)  # (a step's time, whether it weighed pairs)
    case: Case | None = None

    @property
    def right(self):
        return self.truth <= {group for tie in self.named for group in tie}

    @property
    def condemned(self):
        return any(not self.truth & set(tie) for tie in self.named)


def wrong(entry, random):
    """Another answer than the true one, such as some other car might have given."""
    place = random.integers(len(entry.checks))
    check, true = entry.checks[place], entry.answers[place]
    if check.kind == "codes":
        others = [frozenset() if true else frozenset({"P0118"})]
    else:
        scale = SCALES[check.kind]
        others = [a for a in scale.answers if (scale.fit(true, a) < 0.03 if isinstance(true, float) else a != true)]
    return entry.answered(*entry.answers[:place], others[random.integers(len(others))], *entry.answers[place + 1 :])


def interview(car, case, choose=Planner.next_step, lie_at=None, repairs=0):
    run, last, repaired = Run({fault.group for fault in car.faults}), costs.AT_REST, ()
    while True:
        start = time.perf_counter()
        diagnosis = Diagnosis(case, choose=choose)
        step, run.verdict, run.case = diagnosis.next, diagnosis.verdict, case
        run.seconds.append((time.perf_counter() - start, len(diagnosis.belief.trials) > 1))
        leader = diagnosis.belief.presence.argmax()
        run.calls.append((diagnosis.belief.presence[leader], diagnosis.belief.groups[leader] in run.truth))
        if run.verdict == "fault":
            run.named.append(repaired := diagnosis.named)
            if len(run.named) > repairs:
                return run
            car.repair(repaired)
            case = case.with_entry(replace(costs.AT_REST, repaired=repaired))
            continue
        if step is None or run.tests == MOST_TESTS * (1 + repairs):
            return run
        entry = car.answer(step)
        case = case.with_entry(wrong(entry, car.random) if run.tests == lie_at else entry)
        run.tests, run.minutes, last = run.tests + 1, run.minutes + costs.minutes(case.system, step, last), step


def complaining(system, tools, faults, seed):
    """A hidden car and the case that it starts, or None if these faults cause no complaint in it."""
    car = HiddenCar(system, faults, np.random.default_rng(seed), WIDTH)
    complaint = car.complaint("scan-tool" in tools) if faults else car.worry()
    return complaint and (car, Case(system, tools, seen=(complaint,)))


def measure(job, options):
    name, kit = job
    system, tools, random = fanwright.load(name), KITS[kit], np.random.default_rng(options.seed)
    faults, runs = distinct_faults(system), {key: [] for key in (*PLANNERS, "healthy", "lied to", "two")}
    start = partial(complaining, system, tools)
    seeds = [(options.seed, n) for n in range(len(faults))]
    noticed = [(fault, seed) for fault, seed in zip(faults, seeds, strict=True) if start([fault], seed)]
    for place, (fault, seed) in enumerate(noticed):
        runs["ours"].append(run := interview(*start([fault], seed)))
        if place % options.every == 0:
            runs["greedy"].append(interview(*start([fault], seed), PLANNERS["greedy"]))
            runs["chart"].append(interview(*start([fault], seed), PLANNERS["chart"]))
            runs["lied to"].append(interview(*start([fault], seed), lie_at=random.integers(max(run.tests, 1))))
    runs["healthy"] = [interview(*start([], (options.seed, 1, n))) for n in range(options.healthy)]
    while len(runs["two"]) < options.pairs:
        (a, seed), (b, _) = (noticed[i] for i in random.choice(len(noticed), 2, replace=False))
        if a.group != b.group and (both := start([a, b], seed)) and start([b], seed):
            runs["two"].append(interview(*both, repairs=2))
    rates = np.array([priors.rate(fault) for fault, _ in noticed])
    for run in (run for kept in runs.values() for run in kept):
        run.case = None
    return job, runs, len(faults) - len(noticed), rates / rates.sum()


def share(runs, counts):
    return 100 * np.mean([bool(counts(run)) for run in runs]) if runs else float("nan")


def row(label, runs, left_out, every):
    ours, sample = runs["ours"], runs.get("sample") or runs["ours"][::every]
    minutes = (np.mean([run.minutes for run in kept]) for kept in (sample, runs["greedy"], runs["chart"]))
    return (
        f"| {label} | {len(ours)} | {left_out} | {share(ours, lambda r: r.right):.1f} "
        f"| {sum(len(r.named[0]) > 1 for r in ours if r.named)} "
        f"| {share(ours + runs['healthy'], lambda r: r.condemned):.1f} | {np.mean([r.tests for r in ours]):.1f} "
        f"| {share(runs['lied to'], lambda r: r.right):.0f} | {share(runs['two'], lambda r: r.right):.0f} "
        f"| {' / '.join(f'{m:.1f}' for m in minutes)} |"
    )


def speed():
    """On lf1, with nothing cached."""
    system = fanwright.load("lf1")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = folder
        start = time.perf_counter()
        Diagnosis(Case(system, KITS["scan"]))
        print(f"Preparing lf1: {time.perf_counter() - start:.1f} s")
        faults = {fault.name: fault for fault in distinct_faults(system)}
        both = [faults["main_fan:open"], faults["high_relay:coil-open"]]
        runs = [interview(*complaining(system, KITS["scan"], both[:n], 1), repairs=2) for n in (1, 2)]
        runs += [interview(*complaining(system, KITS["scan"], both[:1], 1), lie_at=n) for n in range(3)]
    for paired, label in ((False, "single faults"), (True, "pairs")):
        print(f"Slowest step with {label}: {max(s for r in runs for s, p in r.seconds if p == paired):.2f} s")
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("systems", nargs="*", default=fanwright.catalog())
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--every", type=int, default=3, help="run the baselines and the lie on every nth car")
    parser.add_argument("--healthy", type=int, default=12)
    parser.add_argument("--pairs", type=int, default=12)
    parser.add_argument("--speed-only", action="store_true")
    options = parser.parse_args()
    if not options.speed_only:
        accuracy(options)
    speed()


def accuracy(options):
    jobs = [(name, kit) for name in options.systems for kit in KITS]
    with ProcessPoolExecutor() as pool:
        results = pool.map(partial(measure, options=options), jobs)
        results = list(track(results, "Diagnosing", total=len(jobs), console=Console(stderr=True)))
    print(
        "| System, tools | Cars | No complaint | Right % | Ties | Condemned % | Tests | One lie % | Two faults % ",
        end="",
    )
    print("| Minutes: ours / greedy / chart |\n" + "|---" * 10 + "|")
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
