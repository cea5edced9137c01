"""How many random wiring mistakes `check` catches, and what it costs on a large design."""

import random
import sys
from collections import Counter

from measuring import best_time, multiplied, peak_bytes, process_cost

import fanwright
from fanwright.system.loader import load_text
from fanwright.vehicle.modes import operating_modes
from fanwright.vehicle.setup import Setup
from fanwright.vehicle.state import settle


def mutated(wires, dice):
    """Move, drop or swap one terminal."""
    wires = {name: list(points) for name, points in wires.items()}
    (a, first), (b, second) = dice.sample(sorted(wires.items()), 2)
    how, point = dice.choice(("move", "drop", "swap")), dice.choice(first)
    first.remove(point)
    if how == "swap":
        first.append(other := second.pop(dice.randrange(len(second))))
    second += [point] * (how != "drop")
    told = {"move": f"{point} moved to {b}", "drop": f"{point} dropped from {a}"}.get(
        how
    ) or f"{point} swapped with {other}"
    return told, wires


def behaviour(system, setups):
    settled = (settle(system, setup) for setup in setups)
    return [([round(fan.rpm / 150) for fan in s.fans.values()], s.blown) for s in settled]


def mutants(name, count, seed):
    """Each mutant with its fate: refused, unchanged, caught or missed."""
    parent, dice = fanwright.load(name), random.Random(seed)
    wires = {wire.name: wire.points for wire in parent.wires.values() if not any("sensor" in p for p in wire.points)}
    setups = [Setup(key="off"), Setup(ac=True), *operating_modes(parent).values()]
    known, proper = {(f.rule, f.parts) for f in fanwright.check(parent).findings}, behaviour(parent, setups)
    for _ in range(count):
        told, changed = mutated(wires, dice)
        text = f'extends = "{name}"\n[wires]\n' + "".join(f"{wire} = {points}\n" for wire, points in changed.items())
        try:
            mutant = load_text(text, name)
        except fanwright.FanwrightError:
            yield told, "refused"
            continue
        review = fanwright.check(mutant)
        assert review.failures
        found = {(f.rule, f.parts) for f in review.findings} - known
        yield told, "unchanged" if behaviour(mutant, setups) == proper else "caught" if found else "missed"


def main():
    fates = Counter()
    for name in fanwright.catalog():
        for told, fate in mutants(name, 100, seed=1):
            fates[fate] += 1
            if fate == "missed":
                print(f"Missed in {name}: {told}")
    loaded = fates["caught"] + fates["missed"]
    print(dict(fates), f"Caught: {fates['caught'] / loaded:.1%} of those that load and misbehave")
    seconds, megabytes = process_cost([sys.executable, "-m", "fanwright", "check", "lf1"])
    print(f"fanwright check lf1: {seconds:.2f} s, {megabytes:.0f} MB")
    for copies in (1, 10):
        system = multiplied("lf1", copies)

        def check(system=system):
            return fanwright.check(system).failures

        print(f"lf1 x {copies}, in process: {best_time(check, 1):.2f} s, {peak_bytes(check) / 1e6:.0f} MB allocated")


if __name__ == "__main__":
    main()
