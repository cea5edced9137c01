"""Retold repairs, each played on from its case file by the owner of a car that has the fault which was really found."""

import argparse
import re
import tomllib
from pathlib import Path
from typing import NamedTuple

import numpy as np
from interviews import WIDTH
from mending import Mending
from owners import Owner

import fanwright
from fanwright.case.file import load_case
from fanwright.diagnosis.decision import Do
from fanwright.diagnosis.owner.hidden_car import HiddenCar
from fanwright.diagnosis.referral import leading_suspects
from fanwright.system.faults import faults_named
from fanwright.system.outside_faults import outside_faults

TRUTHS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


class Played(NamedTuple):
    outcome: str  # mended, left alone, referred, or missed
    tried: list
    answers: int
    usd: float


def owner_in(report, seed):
    truth = TRUTHS[report.stem]
    system = fanwright.load(truth["car"])
    owner = Owner(HiddenCar(system, [], np.random.default_rng(seed)), None)
    names = [re.sub(r"^\w+", lambda part: owner.names.get(part[0], part[0]), name) for name in truth["faults"]]
    faults = faults_named(system, names, outside_faults(system))
    owner.car = HiddenCar(system, faults, np.random.default_rng(seed), WIDTH, truth.get("there", 1))
    return owner


def played(report, seed):
    """A referral is fair if the workshop is pointed at the true kind of cause."""
    owner, case = owner_in(report, seed), load_case(report)
    was_faulty, mending = bool(owner.car.faults), Mending(owner, case)
    last = mending.follow()
    if not owner.car.faults:
        outcome = "mended" if was_faulty else "left alone" if last.action.do is Do.NOTHING else "missed"
    else:
        suspected = {fix.job.cause for fix in leading_suspects(last)} if last.action.do is Do.WORKSHOP else set()
        outcome = "referred" if suspected & {fault.cause for fault in owner.car.faults} else "missed"
    answers = sum(
        len(entry.observations) or 1 for entry in (*mending.case.seen[len(case.seen) :], *mending.case.skipped)
    )
    tried = [each.action.fix.job.name for each in mending.story if each.action.fix and not each.tool]
    return Played(outcome, tried, answers, mending.bill.usd())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", nargs="+", type=Path, help="case files, named as in reports.toml")
    parser.add_argument("--seed", type=int, default=8117)
    options = parser.parse_args()
    print("| Report | Outcome | Jobs done | Further answers | Cost $ |\n|---|---|---|---|---|")
    for report in options.reports:
        outcome, tried, answers, usd = played(report, options.seed)
        print(f"| {report.stem} | {outcome} | {', '.join(tried)} | {answers} | {usd:.0f} |", flush=True)


if __name__ == "__main__":
    main()
