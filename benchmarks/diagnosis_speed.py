"""Time and memory for a car with no description, beside the same car with its own. Each dialogue has a new process."""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from dataclasses import replace

import numpy as np
from any_car import interview, started
from interviews import KITS
from interviews import interview as described_interview

import fanwright
from fanwright.case.file import Case, case_about, entry_in
from fanwright.diagnosis.result import Diagnosis
from fanwright.generic.car import Car


def megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def first(subject):
    """From a complaint to the first step. Of any car, nothing at all is known."""
    start = time.perf_counter()
    case = replace(case_about(Car() if subject == "any" else fanwright.load(subject)), tools=KITS["scan"])
    Diagnosis(case.with_entry(entry_in(case, {"complaint": "never-runs"}))).to_json()
    return [time.perf_counter() - start]


def steps(name, way, seed):
    """The time from each answer to the next step, which leaves out the hidden car's own."""
    owner, case = started(fanwright.load(name), "common", (int(seed), fanwright.catalog().index(name)))
    seconds = []

    def timed(case):
        start = time.perf_counter()
        diagnosis = Diagnosis(case)
        diagnosis.to_json()
        seconds.append(time.perf_counter() - start)
        return diagnosis

    if way == "described":
        described_interview(owner.car, Case(owner.system, case.tools, seen=owner.complaint), diagnose=timed)
    else:
        interview(owner, case, knows=way == "any", diagnose=timed)
    return seconds[1:]


def in_a_new_process(cache, *job):
    command = [sys.executable, __file__, "--job", *map(str, job)]
    done = subprocess.run(command, env=os.environ | {"XDG_CACHE_HOME": cache}, stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout)


def report_firsts(runs):
    print("| First step, nothing cached | Seconds | MB |\n|---|---|---|")
    for title, subject in (("lf1", "lf1"), ("Any car", "any")):
        costs = []
        for _ in range(runs):
            with tempfile.TemporaryDirectory() as cache:
                (seconds,), peak = in_a_new_process(cache, "first", subject)
                costs.append((seconds, peak))
        print("| {} | {:.1f} | {:.0f} |".format(title, *np.median(costs, axis=0)), flush=True)


def report_steps(names, seed):
    print("\n| Later steps | Forecasts | Mean, s | Median, s | Longest, s | Most MB |\n" + "|---" * 6 + "|")
    ways = {"described": "With its own description", "any": "As any car", "unknown": 'With "I don\'t know"'}
    for way, title in ways.items():
        with tempfile.TemporaryDirectory() as cache:
            for forecasts in ("made as needed", "on the disk"):
                dialogues = [in_a_new_process(cache, "steps", name, way, seed) for name in names]
                seconds, peak = [each for times, _ in dialogues for each in times], max(mb for _, mb in dialogues)
                figures = f"{np.mean(seconds):.2f} | {np.median(seconds):.2f} | {max(seconds):.1f} | {peak:.0f}"
                print(f"| {title} | {forecasts} | {figures} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("systems", nargs="*", default=fanwright.catalog())
    parser.add_argument("--seed", type=int, default=8317)
    parser.add_argument("--runs", type=int, default=3, help="of each first step")
    parser.add_argument("--job", nargs="+", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.job:
        job, *arguments = options.job
        print(json.dumps([{"first": first, "steps": steps}[job](*arguments), megabytes()]))
        return
    if options.runs:
        report_firsts(options.runs)
    report_steps(options.systems, options.seed)


if __name__ == "__main__":
    main()
