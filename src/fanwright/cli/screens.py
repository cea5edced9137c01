"""What the terminal shows of a case: one test or one action at a time. All the rest is a word away."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from fanwright.diagnosis.decision import Do
from fanwright.diagnosis.result import Diagnosis
from fanwright.diagnosis.safety.steps import Hazard
from fanwright.files import write_atomically
from fanwright.render.blocks import Block, Heading, Items, Paragraph
from fanwright.render.diagnosis import next_test, overheating_now
from fanwright.render.diagnosis.ending import ending_blocks, tool_advice
from fanwright.render.diagnosis.repair_card import hazards_of_the_work
from fanwright.render.diagnosis.report import grounds_blocks
from fanwright.render.diagnosis.verdict import headline, is_news, verdict_blocks, warning_blocks
from fanwright.render.pages import case_drawing
from fanwright.render.terminal import show

IF_OVERHEATING = "If it is overheating right now, pull over and switch off, and type: now"
_NOT_DRAWN = "We do not know which circuit this car has, and no drawing is better than a wrong one."


class Screens:
    """It remembers what it has warned of, so that each warning comes once."""

    def __init__(self, case_path: Path, warned: Iterable[Hazard] = ()) -> None:
        self._path = case_path
        self._warned: set[object] = set(warned)

    def show(self, diagnosis: Diagnosis) -> None:
        do, action = diagnosis.action.do, [*next_test.tidying_blocks(diagnosis), *ending_blocks(diagnosis)]
        if do in (Do.NOTHING, Do.WORKSHOP) or (do is Do.TEST and is_news(diagnosis)):
            self._warned.update(warning_blocks(diagnosis))
            blocks = verdict_blocks(diagnosis, action)
        else:
            blocks = [*([headline(diagnosis)] if diagnosis.verdict == "fault" else []), *self._news(diagnosis), *action]
        blocks += self._test(diagnosis) if diagnosis.next and not diagnosis.action.fix else []
        show([Paragraph(""), *blocks, *self._of_the_drawing(diagnosis), Paragraph("")])

    def _news(self, diagnosis: Diagnosis) -> list[Paragraph]:
        advice = tool_advice(diagnosis) if diagnosis.action.do is Do.TEST else []
        tools = (Paragraph(f"{words} Once you have that, type: tools") for words in advice)
        news = [each for each in (*warning_blocks(diagnosis), *tools) if each not in self._warned]
        self._warned.update(news)
        return [*news, *(Paragraph(each.value, "warning") for each in self._unwarned(hazards_of_the_work(diagnosis)))]

    def _unwarned(self, hazards: list[Hazard]) -> list[Hazard]:
        """From now on they count as warned of."""
        new = [each for each in hazards if each not in self._warned]
        self._warned.update(new)
        return new

    def _test(self, diagnosis: Diagnosis) -> list[Block]:
        assert diagnosis.next
        guide = next_test.guide_to(diagnosis, diagnosis.next)
        guide = replace(guide, hazards=self._unwarned(guide.hazards))
        title, *how = next_test.guide_blocks(next_test.heading(diagnosis, diagnosis.next), guide)
        why = next_test.reason_blocks(diagnosis)[:1] if diagnosis.verdict == "normal" else []  # as it may be left out
        return [title, *why, *how]

    def _of_the_drawing(self, diagnosis: Diagnosis) -> list[Block]:
        """The circuit that we take the car to have is kept drawn, and that is said at an ending."""
        if diagnosis.is_out_of_scope or not (diagnosis.system.family and diagnosis.circuits.likely):
            return []
        said = f"{self._drawn(diagnosis)} To keep it as a description: fanwright new my-car.toml --from {self._path}"
        return [] if diagnosis.to_answer else [Paragraph(said, "quiet")]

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
