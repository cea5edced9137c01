"""The diagnosis's time and memory. Each dialogue has a new process, which remembers only what is on the disk."""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from any_car import Sights, interview, started
from interviews import interview as described_interview
from measuring import process_cost

import fanwright
from fanwright.case.file import Case, case_text
from fanwright.diagnosis.dialogue import Screen
from fanwright.diagnosis.tables import disk_cache
from fanwright.web.in_browser import reply_to

WAYS = {"described": "With its own description", "any": "As any car", "unknown": 'With "I don\'t know"'}
FANWRIGHT = [sys.executable, "-m", "fanwright"]


def dialogue(name, way, seed, folder):
    """The seconds from each answer to the next step, which leaves out the hidden car's own. The cases are saved."""
    owner, case = started(fanwright.load(name), "common", (int(seed), fanwright.catalog().index(name)))
    seconds, texts = [], []

    def timed(case):
        start = time.perf_counter()
        screen = Screen(case)
        screen.diagnosis.to_json()
        seconds.append(time.perf_counter() - start)
        texts.append(case_text(case, name))
        return screen

    if way == "described":
        described_interview(owner.car, Case(owner.system, case.tools, seen=owner.complaint), screen_of=timed)
    else:
        interview(owner, case, Sights(owner, knows=way == "any"), screen_of=timed)
    Path(folder, f"{name} {way}.json").write_text(json.dumps(texts))
    Path(folder, f"{name} {way}.toml").write_text(texts[-1], "utf-8")
    return seconds


def screens(name, way, cache, folder):
    """The same, for all that the app is sent: the case read from its text, and each screen in words and pictures."""
    seconds = []
    for text in json.loads(Path(folder, f"{name} {way}.json").read_text()):
        start = time.perf_counter()
        reply_to("screen", json.dumps({"text": text}), "", cache, lambda share: None)
        seconds.append(time.perf_counter() - start)
    return seconds


def in_a_new_process(cache, *job):
    command = [sys.executable, __file__, "--job", *map(str, job)]
    return json.loads(subprocess.check_output(command, env=os.environ | {"XDG_CACHE_HOME": cache}))


def first_question(cache):
    start = time.perf_counter()
    command = [*FANWRIGHT, "diagnose"]
    subprocess.run(command, input=b"", env=os.environ | {"XDG_CACHE_HOME": cache}, capture_output=True, check=True)
    return time.perf_counter() - start


def row(title, dialogues):
    """The first step is apart, since it opens the tables."""
    firsts, later = [times[0] for times, _ in dialogues], [each for times, _ in dialogues for each in times[1:]]
    figures = f"{np.mean(firsts):.2f} | {np.mean(later):.3f} | {max(later):.2f} | {max(mb for _, mb in dialogues):.0f}"
    print(f"| {title} | {figures} |", flush=True)


def with_tables(names, seed, cache, folder):
    subprocess.run([sys.executable, "-m", "fanwright.diagnosis.tables"], check=True)
    tables = disk_cache.folder()
    print("| With tables on the disk | First step, s | Later, mean | Longest | Most MB |\n" + "|---" * 5 + "|")
    for way, title in WAYS.items():
        row(title, [in_a_new_process(cache, "dialogue", name, way, seed, folder) for name in names])
        row(
            "The same, as the app's screens",
            [in_a_new_process(cache, "screens", n, way, tables, folder) for n in names],
        )
    bare, _ = process_cost([sys.executable, "-c", "import numpy, pydantic, typer, rich"])
    print(f"\nThe libraries alone take {bare:.2f} s to import.\n")
    print("| A whole case, by `diagnose --json` | Mean, s | Longest |\n|---|---|---|")
    for way, title in WAYS.items():
        cases = (Path(folder, f"{name} {way}.toml") for name in names)
        seconds = [process_cost([*FANWRIGHT, "diagnose", case, "--json"], runs=1)[0] for case in cases]
        print(f"| {title} | {np.mean(seconds):.2f} | {max(seconds):.2f} |", flush=True)


def with_an_empty_cache(names, seed, folder):
    with tempfile.TemporaryDirectory() as cache:
        print(f"\nWith an empty cache, the first question comes in {first_question(cache):.2f} s.\n")
    print("| With an empty cache | A whole dialogue, s | Most MB |\n|---|---|---|")
    for way, title in WAYS.items():
        dialogues = []
        for name in names:
            with tempfile.TemporaryDirectory() as cache:
                dialogues.append(in_a_new_process(cache, "dialogue", name, way, seed, folder))
        whole, peak = np.mean([sum(times) for times, _ in dialogues]), max(mb for _, mb in dialogues)
        print(f"| {title} | {whole:.1f} | {peak:.0f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("systems", nargs="*", default=fanwright.catalog())
    parser.add_argument("--seed", type=int, default=9463)
    parser.add_argument("--cold", type=int, default=4, help="how many of the systems to try with an empty cache too")
    parser.add_argument("--cache", help="a cache folder whose tables may be there already")
    parser.add_argument("--job", nargs="+", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.job:
        job, *arguments = options.job
        seconds = {"dialogue": dialogue, "screens": screens}[job](*arguments)
        print(json.dumps([seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024]))
        return
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = cache = options.cache or folder
        with_tables(options.systems, options.seed, cache, folder)
        if options.cold:
            spread = options.systems[:: max(len(options.systems) // options.cold, 1)][: options.cold]
            with_an_empty_cache(spread, options.seed, folder)


if __name__ == "__main__":
    main()
