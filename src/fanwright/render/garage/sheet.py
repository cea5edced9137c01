"""The garage sheet's sections, in the order in which they are used."""

from collections.abc import Iterator
from html import escape
from math import inf
from pathlib import Path
from shlex import quote as for_a_shell
from urllib.parse import quote

from fanwright import units
from fanwright.garage import board_parts
from fanwright.garage.first_power import Reading, Step
from fanwright.garage.labels import part_words, rating_words, terminal_words
from fanwright.garage.sheet import Cut, Sheet
from fanwright.garage.specifications import specification
from fanwright.parts.values import CHARGING_VOLTS, RESTING_VOLTS
from fanwright.render.blocks import Block, Heading, Items, Markup, Paragraph, Table, section
from fanwright.render.description import wiring_warning
from fanwright.render.garage import reasons
from fanwright.render.garage.fitting import board_notes, fitting_notes, settings
from fanwright.render.garage.harness import harness_drawings
from fanwright.render.garage.stages import stage_drawings
from fanwright.render.html import fragment, page
from fanwright.render.review import numbered_findings
from fanwright.system.board import Board
from fanwright.system.figures import Basis
from fanwright.system.model import PCM, System
from fanwright.text import capitalized

_UNBROKEN = "\N{NO-BREAK SPACE}"
_LEGEND = "Each wire's number is its line in the cut list. Wires that cross are not joined."
_IN_THE_OTHER = " A terminal with no wire here is in the other drawing, or is not used."
_LENGTHS = "Each length is as the wire runs. Lay it in the car before you cut, and leave some slack."
_READINGS = (
    f"Readings are worked out from the circuit, with typical parts, a battery at {RESTING_VOLTS:g} V, and "
    f"{CHARGING_VOLTS:g} V with the engine running. Volts go up and down with yours, and a fan's amps may be a quarter "
    "either way. Put the red probe on the first place that is named. Do each step only once the one before has passed."
)
_LAST = (
    "If a step fails, switch off, and go over the wires of the parts that it names with the cut list. After ten "
    "minutes of running, switch off and feel each fuse holder, relay and crimp: none may be too hot to hold."
)
_SPARE_LOSS_V = 0.2  # for plugs, and the body's own resistance. An estimate
_DO_NOT_WIRE = "Do not wire from this sheet yet: the design has errors."


def sheet_page(sheet: Sheet, body: list[Block]) -> str:
    return page(f"Garage sheet: {sheet.system.name}", [*verdict_blocks(sheet), *body, *_sketch_blocks(sheet)])


def body_blocks(sheet: Sheet) -> list[Block]:
    return [*_drawing_blocks(sheet), *list_blocks(sheet)]


def verdict_blocks(sheet: Sheet) -> list[Block]:
    system = sheet.system
    if sheet.review.has_errors:
        verdict = Paragraph(_DO_NOT_WIRE, "error")
    elif sheet.findings:
        verdict = Paragraph("The design passes its check, with warnings. Read them before you buy anything.", "warning")
    else:
        verdict = Paragraph("The design passes its check, with no error or warning.", "good")
    rebuilt = [Paragraph(f"{wiring_warning(system)} Sizes that it leaves out are ours.", "warning")]
    fans = Items([f"{system.label(fan)}: {_as_taken(system, fan)}." for fan in system.fans])
    return [
        verdict,
        *numbered_findings(sheet.findings),
        *(rebuilt if system.reconstructed else (Paragraph(note, "warning") for note in system.notes)),
        Paragraph("It is sized for:"),
        fans,
    ]


def _as_taken(system: System, fan: str) -> str:
    words, current = specification(system.parts[fan]), system.parts[fan].figures["current"]
    is_assumed = current.provenance.basis is Basis.ASSUMED
    is_a_guess = not current.stated or (is_assumed and (system.reconstructed or current.provenance.source))
    return words[0].lower() + words[1:] + (". That current is a guess, so measure it first" if is_a_guess else "")


def _drawing_blocks(sheet: Sheet) -> Iterator[Block]:
    drawings = list(harness_drawings(sheet))
    legend = fragment([Paragraph(_LEGEND + _IN_THE_OTHER * (len(drawings) > 1), "quiet")])
    if sheet.review.has_errors:
        legend = fragment([Paragraph(_DO_NOT_WIRE, "error")]) + legend
    for title, svg in drawings:
        scrolling = f'<div tabindex="0" role="group" aria-label="{title}">{svg}</div>'
        yield Markup(f'<section class="harness"><h2>{title}</h2>{scrolling}{legend}</section>')


def list_blocks(sheet: Sheet) -> list[Block]:
    system = sheet.system
    shopping = Table(("Amount", "Ask for", "For"), sheet.shopping)
    return [
        *section("Shopping list", shopping),
        *_cut_list(sheet),
        *section("Fitting", Items(list(fitting_notes(sheet)))),
        *section(f"Settings for {part_words(system, PCM)}", Items(list(settings(system)))),
        *(_board(sheet, system.board) if system.board else ()),
        *_checklist(sheet),
        *_sizes(sheet),
    ]


def _cut_list(sheet: Sheet) -> list[Block]:
    rows = [_cut_row(sheet, cut) for cut in sheet.cuts]
    is_guessed = any(cut.as_described.length_m is None for cut in sheet.cuts)
    guessed = " A length with ? is our guess: state yours, since the gauge hangs on it." * is_guessed
    table = Table(("#", "From", "To", "Wire", "Length", "Load", "Drop", "Why that gauge"), rows)
    return section("Cut list", table, Paragraph(_LENGTHS + guessed, "quiet"))


def _cut_row(sheet: Sheet, cut: Cut) -> tuple[str, ...]:
    run = cut.run
    length = units.length(run.length_m or 0) + (" ?" if cut.as_described.length_m is None else "")
    load = (reasons.amps(cut.amps), f"{cut.drop_v:.2f} V" if cut.amps > 1 else "")
    ends = (terminal_words(sheet.system, end) for end in run.ends)
    return (
        str(cut.number),
        *ends,
        *(cell.replace(" ", _UNBROKEN) for cell in (f"{run.gauge} {run.colour}", length, *load)),
        reasons.of_a_run(sheet, cut),
    )


def _sizes(sheet: Sheet) -> list[Block]:
    rated = [part for part in sheet.parts if part.name in sheet.sizes.ratings]
    rows = [(part.label, rating_words(part), reasons.of_a_part(sheet, part)) for part in rated]
    drops = Items([reasons.of_a_fan(sheet, fan) for fan in sheet.sizes.loops])
    return section("Why these sizes", Table(("Part", "Size", "Why"), rows), drops, Paragraph(reasons.BASIS, "quiet"))


def _board(sheet: Sheet, board: Board) -> list[Block]:
    system = sheet.system
    supply = board_parts.supply(system, board)
    rows = [(supply.goes_to, f"A {supply.fuse_amps:g} A fuse and a {supply.volts:g} V converter", supply.source)]
    for use in board_parts.pin_uses(system, board):
        through = f"A pull-up of {board_parts.ohms(use.ohms)}" if use.ohms else use.stage.value.capitalize()
        rows.append((use.pin, through, capitalized(use.goes_to)))
    return [
        Heading(f"The {system.computer.label}"),
        Table(("Pin", "Through", "To"), rows),
        Markup(f'<div class="stages">{"".join(stage_drawings(system, board))}</div>'),
        Items(list(board_notes(system, board))),
        Paragraph(_program(sheet, board)),
        Paragraph(
            "The board's program has been tested on simulated hardware only. Try it on the bench first.", "warning"
        ),
    ]


def _program(sheet: Sheet, board: Board) -> str:
    file = for_a_shell(Path(sheet.system.reference).name)
    if board.model == "pi":
        command = f"fanwright run {file} --input elm327:/dev/ttyUSB0 --output gpio"
        return f"Set the Pi up as the manual's Hardware page says, so that a crash lets its pins go. It runs: {command}"
    if not sheet.sketch.code:
        return f"There is no sketch yet: {sheet.sketch.why_not}."
    return f"Upload its sketch with the Arduino IDE. To write it: fanwright export {file} --to arduino --out fan.ino"


def _sketch_blocks(sheet: Sheet) -> Iterator[Block]:
    """It is a dozen pages long, and so is not printed."""
    if code := sheet.sketch.code:
        link = f'<p><a download="fan.ino" href="data:text/plain;charset=utf-8,{quote(code)}">Save the sketch</a></p>'
        listing = f"<details><summary>Read it</summary><pre>{escape(code)}</pre></details>"
        yield Markup(f'<section class="on-screen"><h2>The sketch</h2>{link}{listing}</section>')


def _checklist(sheet: Sheet) -> list[Block]:
    if not sheet.checklist:
        return []
    rows = [(f"☐ {number}", step.to_do, _expected(step)) for number, step in enumerate(sheet.checklist, 1)]
    table = Table(("#", "Do", "Expect"), rows)
    return section("First power-up", Paragraph(_READINGS, "quiet"), table, Paragraph(_LAST))


def _expected(step: Step) -> str:
    readings = (f"{reading.what}: {_shown(reading)}" for reading in step.readings)
    return "\n".join(filter(None, (step.to_see, *readings, step.otherwise)))


def _shown(reading: Reading) -> str:
    if reading.unit == "Ω":
        return "OL, or over 500 Ω" if reading.value == inf else f"about {reading.value:.0f} Ω"
    if reading.is_a_loss:
        return f"{reading.value:.2f} V, and under {round(reading.value, 2) + _SPARE_LOSS_V:.1f} V"
    return f"{units.number(reading.value, 2 if abs(reading.value) < 1 else 1)} {reading.unit}"
