from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from fanwright.cli.options import Json, StopAt, Tools
from fanwright.cli.output import progress_bar, report, save
from fanwright.cli.overwriting import check_replaceable
from fanwright.errors import FanwrightError
from fanwright.render.blocks import Block, Heading


def diagnose(
    subject: Annotated[str, Argument(metavar="CASE.toml|SYSTEM", help="A case to weigh, or a system to ask about.")],
    resume: Annotated[bool, Option("--resume", help="Go on with a case as a dialogue.")] = False,
    case_file: Annotated[Path | None, Option("--case", metavar="FILE", help="Where a new dialogue is saved.")] = None,
    tools: Tools = None,
    stop_at: StopAt = None,
    page: Annotated[Path | None, Option("--report", metavar="FILE.html", help="Also write a printable report.")] = None,
    as_json: Json = False,
) -> None:
    """Find a fault: weigh a case file, or start a dialogue about a system."""
    from fanwright.case.file import is_case, load_case, new_case
    from fanwright.cli import dialogue
    from fanwright.diagnosis.verdict import Diagnosis
    from fanwright.render import pages
    from fanwright.render.diagnosis import diagnosis_blocks
    from fanwright.render.setups import seen_table
    from fanwright.system.loader import load

    check_replaceable(page, subject, case_file)
    path, stored = Path(subject), is_case(subject)
    if stored and (tools or stop_at or case_file):
        raise FanwrightError("--tools, --stop-at and --case start a new case; for this one, edit its file")
    case = load_case(path) if stored else new_case(load(subject), tools, stop_at)
    talks = (resume or not stored) and not as_json
    if talks:
        answered = dialogue.resume(path) if stored else dialogue.start(case, case_file, ask_tools=not tools)
        if not (answered and page):
            return
        case = answered
    with progress_bar("Preparing this system, the first time only") as progress:
        diagnosis = Diagnosis(case, progress)
    if page:
        save(page, pages.case_report(diagnosis))
    if not talks:
        heading: list[Block] = [Heading(case.system.name)]
        if case.seen:
            heading.append(seen_table(case))
        report(as_json, diagnosis.to_json, lambda: [*heading, Heading("Verdict"), *diagnosis_blocks(diagnosis)])
