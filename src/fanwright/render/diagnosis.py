"""A diagnosis in words."""

from fanwright.case.entry import Entry
from fanwright.case.file import Case
from fanwright.diagnosis.inference.belief import Report
from fanwright.diagnosis.planning.outcomes import outcomes
from fanwright.diagnosis.planning.repair import repair_checks
from fanwright.diagnosis.planning.view import View
from fanwright.diagnosis.telling import grounds
from fanwright.diagnosis.telling.cautions import cautions
from fanwright.diagnosis.telling.driving import driving, has_overheated
from fanwright.diagnosis.telling.precautions import hazards
from fanwright.diagnosis.verdict import SURE, Diagnosis, Suspect
from fanwright.render.blocks import Block, Heading, Items, Paragraph, Table, section, sentence
from fanwright.render.outcomes import outcome_words
from fanwright.render.state import fan_words
from fanwright.render.step import instructions, setup_words
from fanwright.system.faults import group_label
from fanwright.system.model import System

_ESTIMATES = "Probabilities rest on estimated failure rates, and allow for a report being mistaken."
_SUSPECTS_TITLES = {"no-match": "The nearest misses, which are not to be trusted", "normal": "What else it could be"}


def percent(probability: float) -> str:
    if probability > 0.999:
        return "over 99.9 %"
    decimals = 0 if 0.095 < probability < 0.985 else 1
    return f"{probability * 100:.{decimals}f} %"


def diagnosis_blocks(diagnosis: Diagnosis, most_suspects: int = 8) -> list[Block]:
    return [*verdict_blocks(diagnosis), *suspect_blocks(diagnosis, most_suspects), *next_blocks(diagnosis)]


def report_blocks(diagnosis: Diagnosis) -> list[Block]:
    case = diagnosis.case
    tools = ", ".join(sorted(case.tools)) or "none"
    about = [Paragraph(f"Tools: {tools}. Temperatures are from the {case.thermometer}.")]
    if case.replaced:
        about.append(Paragraph(f"Already replaced: {', '.join(case.replaced)}."))
    return [*diagnosis_blocks(diagnosis, 15), *section("What was seen", *about, seen_table(case))]


def seen_table(case: Case) -> Table:
    rows = []
    for number, entry in enumerate(case.seen, 1):
        rows.append((str(number), setup_words(case.system, entry), "\n".join(_results(case.system, entry))))
    return Table(("#", "Setup", "Result"), rows)


def complaint_words(case: Case) -> str:
    entry = case.seen[0]
    results = ", ".join(_results(case.system, entry))
    return f"The customer's complaint: {results} ({setup_words(case.system, entry)})."


def _results(system: System, entry: Entry) -> list[str]:
    return [observation.result_words(system, answer) for observation, answer in entry.results]


def verdict_blocks(diagnosis: Diagnosis) -> list[Block]:
    tellers = {"normal": _normal, "fault": _fault, "undecided": _undecided, "no-match": _no_match}
    headline, *details = tellers[diagnosis.verdict](diagnosis)
    warnings = [Paragraph(sentence(caution), "warning") for caution in cautions(diagnosis)]
    is_cleared, terms = driving(diagnosis)
    return [headline, *warnings, Paragraph(terms, "plain" if is_cleared else "warning"), *details]


def _normal(diagnosis: Diagnosis) -> list[Block]:
    chance = percent(diagnosis.chance_healthy)
    if has_overheated(diagnosis):
        headline = f"The fan circuit looks normal so far ({chance} healthy), but overheating is not."
        return [Paragraph(headline, "error"), *_beyond_the_circuit()]
    normal = "Normal so far" if diagnosis.next else "Normal"
    headline = f"{normal}: a healthy car would do this, and no one fault is likelier ({chance} healthy)."
    thresholds = [sentence(line) for line in grounds.thresholds(diagnosis.system)]
    unchecked = [sentence(line) for line in grounds.unchecked(diagnosis)]
    return [
        Paragraph(f"{headline} Buy nothing yet.", "good"),
        *section("What a healthy car does", Items(thresholds)),
        *section("Not checked", Items(unchecked)),
    ]


def _fault(diagnosis: Diagnosis) -> list[Block]:
    system = diagnosis.system
    named = ", or ".join(group_label(system, group) for group in diagnosis.named)
    rows = []
    for check in repair_checks(diagnosis.menu):
        proper = [f"{system.label(name)}: {fan_words(system, name, fan)}" for name, fan in check.proper.items()]
        rows.append((check.name, setup_words(system, check.step), "\n".join(proper)))
    entry = f'a [[seen]] entry with repaired = ["{diagnosis.named[0]}"]'
    record = f"One fault can hide another. To have it checked, add {entry}, or go on in the dialogue."
    checks = Table(("Check", "Setup", "Should give"), rows)
    return [
        Paragraph(f"Fault found, at least {SURE * 100:g} % sure: {named}.", "error"),
        *section("After the repair, check every speed", checks, Paragraph(record, "quiet")),
    ]


def _undecided(diagnosis: Diagnosis) -> list[Block]:
    stuck = "" if diagnosis.next else " No safe test with these tools would settle it."
    return [Paragraph(f"Undecided: buy nothing yet.{stuck}", "warning")]


def _no_match(diagnosis: Diagnosis) -> list[Block]:
    headline = "No match: neither a healthy circuit nor one or two faults in it would do all this."
    return [Paragraph(headline, "error"), *_beyond_the_circuit()]


def _beyond_the_circuit() -> list[Block]:
    return section("Look beyond the circuit", Items(grounds.BEYOND_THE_CIRCUIT))


def suspect_blocks(diagnosis: Diagnosis, most: int) -> list[Block]:
    if not diagnosis.belief.reports:
        return []
    shown, rest = diagnosis.suspects[:most], diagnosis.suspects[most:]
    rows = []
    for suspect in shown:
        rows.append((percent(suspect.probability), _suspect_words(suspect), _evidence_words(diagnosis, suspect)))
    note = _ESTIMATES
    if rest:
        note = f"{len(rest)} more share {percent(sum(suspect.probability for suspect in rest))}. {note}"
    title = _SUSPECTS_TITLES.get(diagnosis.verdict, "Suspects")
    return section(title, Table(("Chance", "Suspect", "Evidence"), rows), Paragraph(note, "quiet"))


def _suspect_words(suspect: Suspect) -> str:
    return "\n".join(f"{fault.sentence} ({fault.name})" for fault in suspect.faults) or "Nothing is wrong"


def _evidence_words(diagnosis: Diagnosis, suspect: Suspect) -> str:
    def told(report: Report) -> str:
        number = next(n for n, entry in enumerate(diagnosis.case.seen, 1) if entry is report.entry)
        return f"{report.observation.result_words(diagnosis.system, report.answer)} (#{number})"

    evidence = grounds.evidence(diagnosis, suspect)
    lines = [f"For: {told(report)}" for report in evidence.speaks_for[:2]]
    lines += [f"Against: {told(report)}" for report in evidence.against[:2]]
    return "\n".join(lines) or "Fits every report"


def next_blocks(diagnosis: Diagnosis) -> list[Block]:
    step, system, planner = diagnosis.next, diagnosis.system, diagnosis.planner
    if step is None:
        return []
    place = diagnosis.menu.place[step]
    title = "To be surer" if diagnosis.verdict == "normal" else "Next test"
    blocks: list[Block] = [Heading(f"{title} (about {diagnosis.menu.minutes(planner.last)[place]:g} min)")]
    if any(entry.step == step for entry in diagnosis.belief.entries):
        blocks.append(Paragraph("This repeats a test, to rule out a slip."))
    blocks += [Paragraph(hazard.value, "warning") for hazard in hazards(system, step)]
    to_do = instructions(diagnosis.case, step)
    if planner.last and _must_undo(planner.last, step):
        to_do.insert(0, "With the key off, take off any jumper and put back what the last test moved.")
    rows = []
    for outcome in outcomes(planner.view, diagnosis.menu, place, least=0.01):
        rows.append((outcome_words(system, step, outcome), _meaning(system, outcome.view)))
    return [*blocks, Items(to_do, numbered=True), Table(("If you find", "It points to"), rows)]


def _must_undo(last: Entry, step: Entry) -> bool:
    def handiwork(entry: Entry) -> set[object]:
        return {*entry.setup.remove, *entry.setup.jumper, *entry.setup.swap}

    return bool(handiwork(last) - handiwork(step))


def _meaning(system: System, view: View) -> str:
    leaders = view.leaders(least=0.1, most=3)
    names = [_brief_label(system, group) for group in leaders]
    if sum(leaders.values()) < 0.8:
        names.append("or others")
    return ", ".join(names)


def _brief_label(system: System, group: str | None) -> str:
    if group is None:
        return "nothing wrong"
    if group.startswith("wire:"):
        return group.replace(":", " ")
    return group_label(system, group)
