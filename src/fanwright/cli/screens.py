"""What the terminal shows of a case: one test or one action at a time. All the rest is a word away."""

from dataclasses import replace
from pathlib import Path

from fanwright.diagnosis.decision import Do
from fanwright.diagnosis.result import Diagnosis
from fanwright.files import write_atomically
from fanwright.render.blocks import Block, Heading, Items, Paragraph
from fanwright.render.diagnosis import next_test, overheating_now
from fanwright.render.diagnosis.ending import ending_blocks
from fanwright.render.diagnosis.report import grounds_blocks
from fanwright.render.diagnosis.verdict import is_news, verdict_blocks, warning_blocks
from fanwright.render.pages import case_drawing
from fanwright.render.terminal import show

IF_OVERHEATING = "If it is overheating right now, pull over and switch off, and type: now"
_NOT_DRAWN = "We do not know which circuit this car has, and no drawing is better than a wrong one."


class Screens:
    """It remembers what it has warned of, so that each warning comes once."""

    def __init__(self, case_path: Path) -> None:
        self._path = case_path
        self._warned: set[object] = set()

    def show(self, diagnosis: Diagnosis) -> None:
        if diagnosis.action.do is Do.TEST:
            blocks = [*self._news(diagnosis), *self._test(diagnosis)]
        else:
            action = [*next_test.tidying_blocks(diagnosis), *ending_blocks(diagnosis)]
            blocks = [*self._verdict(diagnosis, action), *self._drawn_at_the_end(diagnosis)]
            blocks += self._test(diagnosis) if diagnosis.action.do is Do.NOTHING and diagnosis.next else []
        show([Paragraph(""), *blocks, Paragraph("")])

    def _verdict(self, diagnosis: Diagnosis, action: list[Block]) -> list[Block]:
        """A try is no ending, so it repeats no warning."""
        warnings = warning_blocks(diagnosis)
        old = [each for each in warnings if each in self._warned] if diagnosis.to_answer else []
        self._warned.update(warnings)
        return [block for block in verdict_blocks(diagnosis, action) if block not in old]

    def _news(self, diagnosis: Diagnosis) -> list[Block]:
        if is_news(diagnosis):
            return self._verdict(diagnosis, [])
        news: list[Block] = [each for each in warning_blocks(diagnosis) if each not in self._warned]
        self._warned.update(news)
        return news

    def _test(self, diagnosis: Diagnosis) -> list[Block]:
        assert diagnosis.next
        guide = next_test.guide_to(diagnosis, diagnosis.next)
        guide = replace(guide, hazards=[each for each in guide.hazards if each not in self._warned])
        self._warned.update(guide.hazards)
        return next_test.guide_blocks(next_test.heading(diagnosis, diagnosis.next), guide)

    def _drawn_at_the_end(self, diagnosis: Diagnosis) -> list[Block]:
        if (
            diagnosis.to_answer
            or diagnosis.is_out_of_scope
            or not (diagnosis.system.family and diagnosis.circuits.likely)
        ):
            return []
        keep = f"To keep it as a description: fanwright new my-car.toml --from {self._path}"
        return [Paragraph(f"{self._drawn(diagnosis)} {keep}", "quiet")]

    def _drawn(self, diagnosis: Diagnosis) -> str:
        """A terminal cannot show the circuit, so it is drawn beside the case."""
        if not (drawing := case_drawing(diagnosis)):
            return _NOT_DRAWN
        picture = self._path.with_name(f"{self._path.stem}-circuit.svg")
        write_atomically(picture, drawing)
        return f"The circuit is drawn in {picture}."

    def tell(self, word: str, diagnosis: Diagnosis) -> None:
        """Show what one of the words in `prompts.TELL_ME` asks for."""
        match word:
            case "why" if diagnosis.action.do is Do.TEST:
                show(next_test.reason_blocks(diagnosis))
            case "why" | "suspects":
                show([*verdict_blocks(diagnosis), *grounds_blocks(diagnosis)])
            case "schematic":
                show([Paragraph(self._drawn(diagnosis))])


def show_overheating_now() -> None:
    steps = [f"{title}: {words}" for title, words in overheating_now.STEPS]
    show([Heading(overheating_now.TITLE), Items(steps, numbered=True), Paragraph("")])
