"""What follows from a diagnosis: why it is normal, what speaks for each suspect, and what to do meanwhile."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from fanwright import units
from fanwright.case.entry import Entry
from fanwright.case.setup import Setup
from fanwright.diagnosis import priors
from fanwright.diagnosis.belief import MISFIT, Report
from fanwright.diagnosis.verdict import Diagnosis, Suspect
from fanwright.parts.kind import Role
from fanwright.system.faults import STORED_CODE
from fanwright.system.figures import Basis, Threshold
from fanwright.system.model import PCM, System
from fanwright.vehicle.computer import known_codes
from fanwright.vehicle.modes import operating_modes
from fanwright.vehicle.state import settle

BEYOND_THE_CIRCUIT = (
    "A thermostat that sticks, or an air pocket at the sensor: the computer then sees less heat than there is.",
    "Low coolant, a blocked radiator or a weak water pump.",
    "Too little or too much refrigerant, which changes when the A/C calls for a fan.",
    "A broken or slipping blade, or a missing shroud: the motor runs but moves little air.",
    "The computer's software: look for a service bulletin.",
    "A fault that comes and goes, or a report that was mistaken.",
    "The wrong system: another year or engine, or wiring that has been changed.",
)
_FLAT_VOLTS = 11.8
_TELLING = 2.0  # a report speaks for a suspect if it is this much likelier with it than in general


def thresholds(system: System) -> Iterator[str]:
    """What a healthy car does, and how well that is known."""

    def cited(threshold: Threshold) -> str:
        return f"{threshold} ({threshold.provenance})"

    rules = system.rules
    for level, cause in rules.causes:
        name = rules.all_stages[level].spoken
        if cause.band and cause.input in ("coolant", "ac_pressure"):
            on, until = cause.band.on, cause.band.until
            ends = f"{until} (the same source)" if until.provenance == on.provenance else cited(until)
            yield f"{name} starts with {cause.noun} {cited(on)}, and ends {ends}"
        elif cause.input == "ac":
            yield f"{name} runs whenever the A/C is on ({cause.provenance})"
    if any(
        t.provenance.basis in (Basis.BORROWED, Basis.ASSUMED) for b in system.bands("coolant") for t in (b.on, b.until)
    ):
        yield "borrowed and assumed temperatures may be some degrees out for this car, which is allowed for"


def unchecked(diagnosis: Diagnosis) -> Iterator[str]:
    system, entries = diagnosis.system, diagnosis.belief.entries
    looked = [entry.setup for entry in entries if any(check.kind == "fans" for check in entry.checks)]
    seen = [_pattern(system, setup) for setup in looked]
    for name, setup in operating_modes(system).items():
        if _pattern(system, setup) not in seen:
            yield f"the fans have not been seen at '{name}'"
    if not any(check.kind == "scan_coolant" for entry in entries for check in entry.checks):
        yield "the coolant's temperature has not been compared with a second thermometer"
    yield "nothing beyond the circuit has been: thermostat, coolant level, radiator, blades"


def _pattern(system: System, setup: Setup) -> tuple[str, list[bool]]:
    tick = settle(system, setup).tick
    return tick.outputs.stage, [fan.rpm > 0 for fan in tick.fans.values()]


def evidence(diagnosis: Diagnosis, suspect: Suspect) -> tuple[list[Report], list[Report]]:
    """The reports that speak for a suspect, most telling first, and those that would have to be wrong."""
    belief = diagnosis.belief
    places = [belief.faults.index(fault) for fault in suspect.faults]
    cars = (belief.which == (*places, -1, -1)[:2]).all(axis=1)
    fits = belief.fits[:, cars] @ belief.weight[cars] / belief.weight[cars].sum()
    ratios = fits / np.maximum(belief.fits @ belief.prior / belief.prior.sum(), 1e-9)
    telling = [belief.reports[i] for i in np.argsort(-ratios) if ratios[i] > _TELLING and fits[i] > 3 * MISFIT]
    return telling, [report for report, fit in zip(belief.reports, fits, strict=True) if fit < 3 * MISFIT]


def overheated(diagnosis: Diagnosis) -> bool:
    """Whether the engine has been reported well past where its fans should have held it."""
    system = diagnosis.system
    limit = max(system.hot, system.stop_at) + priors.GAUGE_C
    return any(max(e.setup.temperature(system), e.setup.cooled_from or 0) > limit for e in diagnosis.belief.entries)


def driving(diagnosis: Diagnosis) -> tuple[bool, str]:
    """Whether the car may be driven meanwhile, and on what terms."""
    belief = diagnosis.belief
    no_fan, drains, weak = (
        float(belief.weight @ belief.each(lambda trial, name=name: getattr(trial.population.past, name)))
        for name in ("no_cooling", "drains", "weak_cooling")
    )
    limit = units.TEMPERATURE.show(diagnosis.case.limit, 0)
    watch = f"keep the A/C off, watch the gauge, and stop the engine if it passes {limit}"
    battery = " A fan may run with the key out: pull its fuse when you park, and refit it before you drive." * (
        drains > 0.1
    )
    if overheated(diagnosis):
        return False, f"It has overheated: do not drive it until the cause is found. Check the coolant cold.{battery}"
    if no_fan > 0.1 or diagnosis.verdict == "no-match":
        risk = "a hot engine may get no fan"
        return False, f"Do not drive in traffic or let it idle: {risk}. If you must move it, {watch}.{battery}"
    if weak > 0.1 and diagnosis.verdict != "normal":
        return False, f"Drive with care, as cooling may be reduced: no queues or towing; {watch}.{battery}"
    return True, f"Nothing seen so far says not to drive it. Watch the gauge, and stop if it passes {limit}.{battery}"


def cautions(diagnosis: Diagnosis) -> Iterator[str]:
    """What to know before buying or repairing anything."""
    system, named = diagnosis.system, diagnosis.named if diagnosis.verdict == "fault" else ()
    leaders = [fault for suspect in diagnosis.suspects if suspect.probability >= 0.05 for fault in suspect.faults]
    yield from _doubts(diagnosis)
    if len(named) > 1:
        yield "No test with these tools can tell these apart. Inspect the cheapest first, and check again after it."
    if system.computer.replacement and any(fault.group == PCM for fault in leaders):
        yield system.computer.replacement
    if any(
        suspect.faults and suspect.faults[0].name == STORED_CODE and suspect.probability > 0.01
        for suspect in diagnosis.suspects
    ):
        yield "A stored code can run the fans. Note the codes and clear them before you blame a part for that."
    for group in diagnosis.belief.new_parts & {fault.group for fault in leaders}:
        yield f"{group} has been replaced, but a new part is not proven good."
    if named:
        yield from _root_causes(diagnosis)


def _doubts(diagnosis: Diagnosis) -> Iterator[str]:
    """About the case itself."""
    if codes := diagnosis.strange_codes:
        known = ", ".join(known_codes(diagnosis.system)) or "none"
        yield f"{', '.join(codes)} is a fan code, but not one of this system's ({known}). Is this the right system?"
    for report in diagnosis.belief.reports:
        if report.check.reads_the_battery and isinstance(report.answer, float) and abs(report.answer) < _FLAT_VOLTS:
            yield "The battery is flat, which upsets every other reading. Charge it, and test again."


def _root_causes(diagnosis: Diagnosis) -> Iterator[str]:
    system, fault = (
        diagnosis.system,
        next(f for s in diagnosis.suspects for f in s.faults if f.group in diagnosis.named),
    )
    for fuse in system.fuses:
        if fuse != fault.holder and diagnosis.belief.chance_blown(fuse) > 0.5:
            yield f"This fault blew {system.label(fuse)}. Repair it first, or the new one will blow too."
    overheated = fault.holder in system.fuses or fault.mode_name in ("burnt", "stuck-pulled-in", "dead", "stuck-on")
    if overheated or fault.failure_rate == "resistor":
        loads = [
            f"{system.label(fan)} should turn freely and draw about {system.parts[fan].figures['current'].written}"
            f" ({system.parts[fan].figures['current'].provenance.basis})"
            for fan in _fans_behind(system, fault.holder)
        ]
        suspected = f"A dragging motor does this: {'; '.join(loads)}." if loads else "Look for a chafed wire behind it."
        yield f"Ask what did it, or the new part may go the same way. {suspected}"
    if fault.mode_name == "driver-open":
        yield "A shorted coil or line can burn out a driver. Measure the coils on this line before fitting a computer."


def _fans_behind(system: System, part: str) -> list[str]:
    """The fans that lose current when a part that carries motor current is pulled."""
    found: dict[str, None] = {}
    for setup in operating_modes(system).values():
        whole = settle(system, setup)
        carried = (abs(whole.circuit.amps(part, b)) for b in whole.circuit.branches(part) if b.role is not Role.COIL)
        if max(carried, default=0) > 1.5:
            pulled = settle(system, replace(setup, remove=(part,))).tick.fans
            found |= {fan: None for fan, was in whole.tick.fans.items() if pulled[fan].amps < was.amps / 2}
    return list(found)


def repair_entry(diagnosis: Diagnosis) -> Entry:
    """The entry that records a repair of what was named, after which the diagnosis checks it."""
    return Entry(Setup(key="off"), repaired=diagnosis.named)
