"""The controller as one C99 file: a fixed engine, and tables made from the rules."""

import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from string import Template

from fanwright.control.inputs import POSSIBLE
from fanwright.errors import FanwrightError
from fanwright.system.figures import Band, Figure, Threshold, thousandths
from fanwright.system.model import System
from fanwright.system.names import identifier
from fanwright.system.rules import Cause, Output, Rules, Stage

_NO_INPUT = "FAN_INPUTS"


def c_source(
    system: System, without: Collection[str] = (), notes: Iterable[str] = (), includes: Iterable[str] = ()
) -> str:
    rules = system.rules
    if not rules.has_computer:
        raise FanwrightError(f"{system.reference} has no computer: its switches work the fans, so there is no code")
    gates = (
        f"{{{place}, {_input(gate.quantity)}, {{{_range(gate)}}}}}, /* {_comment(gate)} */"
        for place, (_, cause) in enumerate(rules.causes)
        for gate in cause.gates
    )
    return filled(
        "controller.c",
        header="\n * ".join(map(_comment, (*_header(system, without), *notes))),
        includes="\n".join(f"#include <{name}>" for name in (*includes, "stdint.h")),
        input_names=", ".join(map(_input, rules.inputs)),
        output_names=", ".join(_constant("OUT", name) for name in rules.outputs),
        stage_names=", ".join(_constant("STAGE", stage.name) for stage in rules.all_stages),
        top=rules.top,
        cause_count=len(rules.causes),
        possible=rows(_possible(name, name in without) for name in rules.inputs),
        causes=rows(_cause(rules.all_stages[level], cause) for level, cause in rules.causes),
        gates=rows([*gates, "{FAN_CAUSES, 0, {0, 0}} /* the end */"]),
        stages=rows(_stage(rules, stage) for stage in rules.all_stages),
        outputs=rows(map(_output, rules.outputs.values())),
        overheat=_band(rules.overheat),
        speed_cut=_band(rules.speed_cut) if rules.speed_cut else f"{{{_NO_INPUT}, 0, 0}}",
        off_while_cranking=int(rules.off_while_cranking),
        after_run_ms=_ms(rules.after_run.after_run if rules.after_run else None),
    )


def filled(template: str, **fields: object) -> str:
    return Template(Path(__file__).with_name(template).read_text(encoding="utf-8")).substitute(fields)


def rows(lines: Iterable[str]) -> str:
    return "\n".join(f"    {line}" for line in lines)


def _header(system: System, without: Collection[str]) -> Iterator[str]:
    yield f"Fan controller for: {system.name}"
    yield "Written by Fanwright from its description. Change that, not this."
    for name in without:
        yield f"DROPPED: the input {name}. It is always absent here, so:"
        for level, cause in system.rules.causes:
            stage = system.rules.all_stages[level].name
            yield from [f"  it never starts the stage {stage}"] * (cause.input == name)
            yield from (
                f"  {stage} starts whether or not it is {gate}" for gate in cause.gates if gate.quantity == name
            )
        yield from ["  the fans are never cut at road speed"] * (name == "speed" and bool(system.rules.speed_cut))


def _comment(text: object) -> str:
    """Only characters that can neither end a comment, nor join its line to the next, nor form a trigraph."""
    return re.sub(r"[^A-Za-z0-9 .,:;()%_'+=-]", " ", str(text).replace("°", "").replace("/", "-")).rstrip()


def _constant(family: str, name: str) -> str:
    return f"FAN_{family}_{identifier(name).upper()}"


def _input(name: str) -> str:
    return _constant("IN", name)


def _ms(figure: Figure | None) -> str:
    return f"{thousandths(figure.value) if figure else 0}UL"


def _edge(threshold: Threshold) -> int:
    """The first whole thousandth that meets a threshold."""
    return thousandths(threshold.value) + {">": 1, "<": -1}.get(threshold.comparison, 0)


def _range(gate: Threshold) -> str:
    return f"{_edge(gate)}, INT32_MAX" if gate.rising else f"INT32_MIN, {_edge(gate)}"


def _possible(name: str, dropped: bool) -> str:
    lowest, highest = (
        (thousandths(POSSIBLE[name][0]) + 1, thousandths(POSSIBLE[name][1]) - 1) if name in POSSIBLE else (0, 1)
    )
    return f"{{1, 0}}, /* {name}: dropped */" if dropped else f"{{{lowest}, {highest}}}, /* {name} */"


def _band(band: Band) -> str:
    return f"{{{_input(band.quantity)}, {_edge(band.on)}, {_edge(band.until)}}}"


def _cause(stage: Stage, cause: Cause) -> str:
    if not cause.band:
        return f"{{{_constant('STAGE', stage.name)}, {{{_input(cause.input)}, 1, 0}}, 0, 0}},"
    start = thousandths(cause.band.on.value)
    ramp = f"{start}, {thousandths(cause.full_at.value) - start}" if cause.full_at else "0, 0"
    told = _comment(f"{cause.band.on}, until {cause.band.until} ({cause.band.on.provenance.basis})")
    return f"{{{_constant('STAGE', stage.name)}, {_band(cause.band)}, {ramp}}}, /* {told} */"


def _stage(rules: Rules, stage: Stage) -> str:
    mask = sum(1 << place for place, name in enumerate(rules.outputs) if name in stage.outputs)
    return (
        f"{{{mask:#x}UL, {stage.duty[0]}, {stage.duty[1]}, {_ms(stage.delay)}, {_ms(stage.min_on)}}}, "
        f"/* {stage.name} */"
    )


def _output(output: Output) -> str:
    follows = _input("ac") if output.follows == "ac" else _NO_INPUT
    return f"{{{output.pwm:d}, {output.inverted:d}, {output.follows == 'key':d}, {follows}}}, /* {output.name} */"
