import sys
from pathlib import Path
from shlex import quote
from typing import Annotated

from typer import Argument, Option

from fanwright.errors import FanwrightError
from fanwright.files import create, refuse_existing
from fanwright.text import printable

_HOW = "Answer by number or in words. Type undo to go back one, or quit."
_NOT_WRITTEN = "the questions were not finished, so nothing was written"


def new(
    file: Annotated[Path, Argument(metavar="FILE", help="The description to write. It must not exist yet.")],
    design: Annotated[
        str | None,
        Option(
            "--design",
            "--from",
            metavar="NAME",
            help="one-fan, two-staged, series-parallel, two-speed, pwm, electronic-fan, arduino-relays, "
            "arduino-pwm, pi, a catalog system or a generic circuit to copy, or a case whose circuit is known. "
            "With none, you are asked what you are building.",
        ),
    ] = None,
) -> None:
    """Ask about your fans, and write a commented description of their wiring that passes `check`."""
    from fanwright.generic.starters import starter

    refuse_existing(file)
    if design and Path(design).suffix:
        text = _from_a_case(Path(design))
    elif design or not sys.stdin.isatty():
        text = starter(design or "one-fan")
    else:
        text = _from_answers()
    create(file, text)
    print(
        printable(f"Wrote {file}. For its drawing and lists, run: fanwright sheet {quote(str(file))} --out sheet.html")
    )
    print(printable(f"If you edit it, run: fanwright check {quote(str(file))}"))


def _from_answers() -> str:
    from fanwright.cli.prompts import Aside, choose
    from fanwright.garage.description import description
    from fanwright.garage.questions import next_question, plan_from
    from fanwright.question import UNKNOWN
    from fanwright.render.blocks import sentence

    print(f"A few questions about what you are building. {_HOW}")
    answers: dict[str, str] = {}
    while question := next_question(answers):
        try:
            menu = {} if question.is_for_typing else question.choices
            answers[question.key] = choose(question.prompt, menu, question.typed, question.checked, _HOW)
        except (EOFError, KeyboardInterrupt):
            raise FanwrightError(_NOT_WRITTEN) from None
        except Aside as aside:
            if str(aside) == "quit":
                raise FanwrightError(_NOT_WRITTEN) from None
            if str(aside) == "undo":
                answers = dict(list(answers.items())[:-1])
            elif str(aside) == "skip" and UNKNOWN in question.choices and UNKNOWN not in question.refusals:
                answers[question.key] = UNKNOWN
            elif str(aside) == "skip" and question.refusals:
                print(sentence(question.refusals[UNKNOWN]))
            else:
                print("We need an answer to this one. Take your best guess: you can change the file afterwards.")
    return description(plan_from(answers))


def _from_a_case(path: Path) -> str:
    from fanwright.case.file import load_case
    from fanwright.diagnosis.explain.description import description_from
    from fanwright.diagnosis.result import Diagnosis

    return description_from(Diagnosis(load_case(path)))
