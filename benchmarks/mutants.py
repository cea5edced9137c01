"""How many random wiring mistakes `check` catches, whether it names them, and what it costs on a large design."""

import random
import re
import sys
import time
from collections import Counter
from statistics import mean
from typing import NamedTuple

from builds import CIRCUITS, text_for
from measuring import best_time, multiplied, peak_bytes, process_cost

import fanwright
from fanwright.circuit.network import part_of
from fanwright.loading.loader import load_text
from fanwright.parts.kind import RAILS
from fanwright.vehicle.modes import operating_modes
from fanwright.vehicle.setup import Setup
from fanwright.vehicle.state import settle

SEED = 6113  # the tuning used 1 to 3


class Mutant(NamedTuple):
    told: str
    fate: str  # refused, unwired, unchanged, caught or missed
    touched: frozenset = frozenset()
    named: tuple = ()  # by its first finding
    seconds: float = 0

    @property
    def is_named(self):
        return not self.touched.isdisjoint(self.named)


def mutated(wires, dice):
    """Move, drop or swap one terminal. Gives what was done, the wires, and the points that were touched."""
    wires = {name: list(points) for name, points in wires.items()}
    (a, first), (b, second) = dice.sample(sorted(wires.items()), 2)
    how, point = dice.choice(("move", "drop", "swap")), dice.choice(first)
    first.remove(point)
    told, touched = f"{point} dropped from {a}", [point]
    if how == "move":
        told = f"{point} moved to {b}"
    if how == "swap":
        touched.append(second.pop(dice.randrange(len(second))))
        first.append(touched[1])
        told = f"{point} swapped with {touched[1]}"
    if how != "drop":
        second.append(point)
    # A rail is no part, so one that goes astray alone counts against the parts on its wires.
    at_a_part = [each for each in touched if each not in RAILS]
    return told, wires, at_a_part or [*first, *(second if how != "drop" else ())]


def behaviour(system, setups):
    settled = (settle(system, setup) for setup in setups)
    return [([round(fan.rpm / 150) for fan in s.fans.values()], s.blown) for s in settled]


def judged(parent, told, text, touched):
    try:
        mutant = load_text(text, "mutant", as_draft=True)
    except fanwright.FanwrightError:
        return Mutant(told, "refused")
    start = time.perf_counter()
    review = fanwright.check(mutant)
    findings, seconds = review.findings, time.perf_counter() - start
    assert mutant.loose or review.failures
    setups = [Setup(key="off"), Setup(ac=True), *operating_modes(parent).values()]
    if mutant.loose:
        fate = "unwired"
    elif behaviour(mutant, setups) == behaviour(parent, setups):
        fate = "unchanged"
    else:
        fate = "caught" if findings else "missed"
    parts = frozenset(map(part_of, touched))
    return Mutant(told, fate, parts, findings[0].parts if findings else (), seconds)


def mutants(name, count, seed):
    parent, dice = fanwright.load(name), random.Random(seed)
    assert not fanwright.check(parent).findings  # or those would count as a catch
    wires = {wire.name: wire.points for wire in parent.wires.values() if not any("sensor" in p for p in wire.points)}
    for _ in range(count):
        told, changed, touched = mutated(wires, dice)
        text = f'extends = "{name}"\n[wires]\n' + "".join(f"{wire} = {points}\n" for wire, points in changed.items())
        yield judged(parent, told, text, touched)


def exchanged(text, a, b):
    assert a in text
    assert b in text
    return text.replace(f'"{a}"', "\0").replace(f'"{b}"', f'"{a}"').replace("\0", f'"{b}"')


def slipped(text, dice):
    """Two terminals exchanged, or one end of one run on another terminal; with the points that were touched."""
    runs = [line for line in text.splitlines() if " from = " in line and "sensor" not in line]
    points = sorted({point for run in runs for point in re.findall(r'(?:from|to) = "(.*?)"', run)} - set(RAILS))
    a, b = dice.sample(points, 2)
    if dice.random() < 0.5:
        return f"{a} swapped with {b}", exchanged(text, a, b), (a, b)
    run = dice.choice([run for run in runs if f'"{a}"' in run])
    return f"a run moved from {a} to {b}", text.replace(run, run.replace(f'"{a}"', f'"{b}"')), (a, b)


def mutants_of_new_designs(count, seed):
    dice = random.Random(seed)
    for answers in dice.choices(CIRCUITS, k=count):
        text = text_for(**answers)
        yield judged(load_text(text, "design"), *slipped(text, dice))


def report(title, some):
    named = sum(mutant.is_named for mutant in some)
    parts = mean(len(mutant.named) for mutant in some if mutant.named)
    seconds = [mutant.seconds for mutant in some]
    print(
        f"{title}: the first finding names a touched part in {named} of {len(some)} ({named / len(some):.1%}), "
        f"and {parts:.1f} parts on average. {mean(seconds):.1f} s on average, {max(seconds):.1f} s at most"
    )


def main():
    of_the_catalog = [mutant for name in fanwright.catalog() for mutant in mutants(name, 60, SEED)]
    for title, made in (("The catalog", of_the_catalog), ("New designs", list(mutants_of_new_designs(400, SEED)))):
        print(title, dict(Counter(mutant.fate for mutant in made)))
        report("With a loose end", [mutant for mutant in made if mutant.fate == "unwired"])
        report("Whole, but misbehaving", [mutant for mutant in made if mutant.fate in ("caught", "missed")])
    seconds, megabytes = process_cost([sys.executable, "-m", "fanwright", "check", "lf1"])
    print(f"fanwright check lf1: {seconds:.2f} s, {megabytes:.0f} MB")
    for copies in (1, 10):
        system = multiplied("lf1", copies)

        def check(system=system):
            return fanwright.check(system).failures

        print(f"lf1 x {copies}, in process: {best_time(check, 1):.2f} s, {peak_bytes(check) / 1e6:.0f} MB allocated")


if __name__ == "__main__":
    main()
