"""Each system is followed until it is mended, as a car with no description. Its owner gives its year, not its make."""

import json
import pickle
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from zlib import crc32

import numpy as np
from baselines import Routine, swapping, swaps
from diagnosis import by
from differing import coils_switched_on_their_feed, differing, fans_mixed_up, relays_mislabelled
from interviews import KITS, Run, complaining, options_parser
from mending import Bill, Mending
from owners import Owner
from rich.console import Console
from rich.progress import track

import fanwright
from fanwright.case.file import case_about
from fanwright.diagnosis.prices import WORKSHOP_USD
from fanwright.generic.car import Car
from fanwright.observations.complaint import OF_THE_AC
from fanwright.system.faults import distinct_faults
from fanwright.system.outside_faults import UNPLUGGED, outside_faults

# Those that are taken away, for each catalog system. One of them is a cross between families.
OWN_FAMILIES = {
    "caravan": "solid-state",
    "caravan-manual": "solid-state",
    "catera": "three-fans",
    "ceed": "module",
    "cherokee": "one-relay",
    "deville": "series-parallel",
    "forester": "series-parallel",
    "golf": "resistor-thermoswitch",
    "lf1": "three-speeds",
    "prelude": "thermoswitch-relay",
    "prizm": "normally-closed series-parallel",
    "rx7": "four-terminal",
    "saab-900": "resistor",
    "tracer": "two-windings",
    "trans-sport": "two-relays",
    "vibe-module": "module",
    "vibe-relays": "series-parallel",
    "xlr": "module",
}
# Each sort of run: its title, and how many of it for each system.
SORTS = {
    "common": ("Faults as common as our priors say", 12),
    "equal": ("All faults equally common", 8),
    "unknown": ('"I don\'t know" to every question about the car', 5),
    "mistaken": ("One of those questions answered wrongly", 5),
    "orphan": ("The car's own family taken away", 6),
    "rewired": ("Coils switched on their feed, or a fan or relay in its twin's place", 5),
    "no-ac": ("No working A/C", 5),
    "no-tools": ("No tools, but buys a cheap one that we name", 6),
    "buys-no-tool": ("No tools, and buys none", 6),
    "healthy": ("Healthy", 4),
}


class Sights:
    """An owner's answers about the car's looks. With `wrong_at`, that one is answered wrongly, counting from 0."""

    def __init__(self, owner, knows=True, wrong_at=None):
        self.owner, self.knows, self.wrong_at, self.asked = owner, knows, wrong_at, 0

    def __call__(self, answers):
        for sight, true in answers.items():
            answers[sight] = self._mistaken(sight, true) if self.asked == self.wrong_at else true
            self.asked += 1
        return answers if self.knows else {}

    def _mistaken(self, sight, true):
        """A count is out by one, though nobody takes a fan with a plug for one with a belt."""
        if isinstance(true, bool):
            return not true
        near = [each for each in sight.scale_in(self.owner.system).answers if abs(each - true) == 1]
        return int(self.owner.car.random.choice([each for each in near if each or sight.name != "fans"]))


def interview(owner, case, sights=None, **how):
    """Follow a car until it is mended. The run's `case` stands as it did before the last action."""
    sights, faults = sights or Sights(owner), owner.car.faults
    baselines = {"routine": Routine(owner, case.tools).follow(), "swaps": swaps(owner)} if owner.complaint else {}
    mending = Mending(owner, case, sights, **how)
    last = mending.follow()
    run = Run({fault.group for fault in faults}, verdict=last.verdict, screens=mending.screens, case=last.case)
    for proven in (each for each in mending.story if each.verdict == "fault"):
        run.named += [_own(owner, proven, groups) for groups in (proven.named, *zip(proven.also_named, strict=True))]
    run.is_mended = bool(faults) and not owner.car.faults
    run.about = baselines | {
        "system": owner.system.reference,
        "faults": [fault.name for fault in faults],
        "ending": str(last.action.do),
        "bill": mending.bill,
        "questions": sights.asked,
        "answers": _answers_in(mending.case),
        "unsafe": owner.harmed,
    }
    run.about["checks"] = _answers_to_check(owner, mending.case) if run.is_mended else 0
    return run


def _own(owner, diagnosis, groups):
    return tuple(own for group in groups for own in owner.would_repair(group, diagnosis.case.system_with(group)))


def _answers_in(case):
    """That a proven fault has been repaired is an answer too."""
    return sum(len(entry.observations) or 1 for entry in (*case.seen, *case.skipped))


def _answers_to_check(owner, mended):
    checking = Mending(owner, mended, buys_tools=False)
    checking.follow()
    return _answers_in(checking.case) - _answers_in(mended)


def started(system, sort, seed):
    """An owner, and the case that they open. Every other one has a scan tool."""
    random = np.random.default_rng(seed)
    if sort == "rewired":
        system, _ = differing(system, (coils_switched_on_their_feed, fans_mixed_up, relays_mislabelled), 1, random)
    faults = [*distinct_faults(system), *(fault for fault in outside_faults(system) if fault.mode is UNPLUGGED)]
    rates = np.array([1.0 if sort == "equal" else fault.mode.rate for fault in faults])
    tools, found = list(KITS.values())[seed[-1] % 2], None
    tools = frozenset() if "no-tool" in sort else tools
    while not found:
        chosen = [] if sort == "healthy" else [faults[random.choice(len(faults), p=rates / rates.sum())]]
        found = complaining(system, tools, chosen, random.integers(2**32))
        if found and sort == "no-ac" and any(OF_THE_AC.intersection(entry.answers) for entry in found[1].seen):
            found = None  # nobody complains of an A/C that they do not have
    owner, case = (
        Owner(found[0], found[1].seen, has_ac=sort != "no-ac"),
        case_about(Car(system.covers[0].first_year if system.covers else None)),
    )
    if sort == "orphan":
        own = OWN_FAMILIES.get(system.reference, "").split()
        first, *others = (each for each in case.systems if each.family.name not in own)
        case = replace(case, system=first, others=tuple(others))
    return owner, replace(case, tools=tools, seen=tuple(map(owner.said, owner.complaint)))


def one_run(system, sort, seed):
    most_asked = 4
    while True:
        wrong_at = np.random.default_rng(seed).integers(most_asked) if sort == "mistaken" else None
        owner, case = started(system, sort, seed)
        run = interview(owner, case, Sights(owner, sort != "unknown", wrong_at), buys_tools=sort != "buys-no-tool")
        if wrong_at is None or run.about["questions"] > wrong_at:
            run.about |= {"seed": seed, "entries": [entry.words() for entry in (*run.case.seen, *run.case.skipped)]}
            return replace(run, case=None)
        most_asked = wrong_at


def measure(name, options):
    system, runs = fanwright.load(name), {}
    for sort in options.sorts:
        count = max(1, round(SORTS[sort][1] * options.scale))
        runs[sort] = [
            one_run(system, sort, (options.seed, crc32(f"{Path(name).stem} {sort}".encode()), n)) for n in range(count)
        ]
    return runs


def outcome(bills, fee):
    return {
        "fixed": np.mean([not bill.workshop for bill in bills]),
        "cost_usd": np.mean([bill.usd(fee) for bill in bills]),
    }


def summary(runs, fee=WORKSHOP_USD):
    """Shares run from 0 to 1. `answers` is the median count of things that an owner tells us, or cannot."""
    baselines = {
        "routine": [run.about["routine"] for run in runs],
        "swapping": swapping([run.about["swaps"] for run in runs], fee),
        "workshop": [Bill(workshop=True)],
    }
    return {
        "cars": len(runs),
        "right": np.mean([run.right for run in runs]),
        "condemned": np.mean([run.condemned for run in runs]),
        "called_normal": np.mean([run.verdict == "normal" for run in runs]),
        "unsafe": sum(run.about["unsafe"] for run in runs),
        "answers": np.median([run.about["answers"] for run in runs]),
        "answers_with_checks": np.median([run.about["answers"] + run.about["checks"] for run in runs]),
        **outcome([run.about["bill"] for run in runs], fee),
        "baselines": {name: outcome(bills, fee) for name, bills in baselines.items()},
    }


def table(head, groups, fee):
    columns = ("Cars", "Mended %", "Cost $", "Routine % / $", "Swapping % / $", "Condemned %", "Unsafe", "Answers")
    print(f"| {head} | {' | '.join(columns)} |\n{'|---' * (len(columns) + 1)}|")
    for title, runs in groups.items():
        of = summary(runs, fee)
        others = (of["baselines"][name] for name in ("routine", "swapping"))
        cells = [title, of["cars"], f"{100 * of['fixed']:.1f}", f"{of['cost_usd']:.0f}"]
        cells += [f"{100 * each['fixed']:.0f} / {each['cost_usd']:.0f}" for each in others]
        cells += [f"{100 * of['condemned']:.1f}", of["unsafe"], f"{of['answers']:g} ({of['answers_with_checks']:g})"]
        print(f"| {' | '.join(map(str, cells))} |")
    print()


def main():
    parser = options_parser(__doc__, SORTS, seed=8117)
    parser.add_argument("--json", action="store_true", help="print a summary of each sort, in place of the tables")
    parser.add_argument("--fee", type=float, default=WORKSHOP_USD, help="what a workshop's diagnosis really costs")
    options = parser.parse_args()
    try:
        list(map(fanwright.load, options.systems))
    except fanwright.FanwrightError as error:
        parser.error(str(error))
    with ProcessPoolExecutor() as pool:
        results = pool.map(partial(measure, options=options), options.systems)
        results = list(track(results, "Diagnosing", total=len(options.systems), console=Console(stderr=True)))
    runs = {sort: [run for of_system in results for run in of_system[sort]] for sort in options.sorts}
    if options.keep:
        options.keep.write_bytes(pickle.dumps(runs))
    if options.json:
        print(json.dumps({sort: summary(of_sort, options.fee) for sort, of_sort in runs.items()}, indent=2))
        return
    table("Hidden cars", {SORTS[sort][0]: of_sort for sort, of_sort in runs.items()}, options.fee)
    if answered := [*runs.get("common", ()), *runs.get("equal", ())]:
        table("System, in the first two rows", by(answered, lambda run: [run.about["system"]]), options.fee)
        print("Their last actions:", dict(Counter(run.about["ending"] for run in answered)))


if __name__ == "__main__":
    main()
