"""What the benchmarks share."""

import os
import re
import subprocess
import time
import tomllib
import tracemalloc

from fanwright.loading.loader import CATALOG, load_text


def best_time(work, runs=5):
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def peak_bytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def process_cost(command, runs=3):
    """A whole process's best wall time in seconds, and its peak memory in MB."""
    costs = []
    for _ in range(runs):
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
        assert status == 0, command
        costs.append((time.perf_counter() - start, usage.ru_maxrss / 1024))
    return min(costs)


def multiplied(name, copies):
    return load_text(multiplied_text(name, copies), f"{name} x {copies}")


def multiplied_text(name, copies):
    """A catalog system with that many copies of its parts, wires and outputs, all on the same stages."""
    text = (CATALOG / f"{name}.toml").read_text(encoding="utf-8")
    data = tomllib.loads(text)
    names = re.compile(rf"\b({'|'.join([*data['parts'], *data['wires'], *data['outputs']])})\b")

    def repeated(match):
        return "".join(names.sub(rf"\1_{n}", match[0]) for n in range(copies))

    text = re.sub(r"(?<=\[parts]\n)(.+\n)+|(?<=\[wires]\n)(.+\n)+|(?<=\[outputs]\n)(.+\n)+", repeated, text)
    return re.sub(
        r"(?<=\nground = \[)[^]]+", lambda m: ", ".join(names.sub(rf"\1_{n}", m[0]) for n in range(copies)), text
    )
