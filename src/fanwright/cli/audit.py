from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from fanwright.cli.options import ChartFile, Columns, ColumnUnits, Json, LogFile, log_choices
from fanwright.cli.output import progress_bar, report, save
from fanwright.cli.output_files import check_replaceable
from fanwright.files import create

if TYPE_CHECKING:
    from fanwright.audit.audit import Audit
    from fanwright.logs.model import Log

_FLAGS = "--car names the car. --case FILE.toml saves the findings, for `fanwright diagnose FILE.toml --resume`."


def audit(
    log: LogFile,
    name: Annotated[
        str | None,
        Option("--system", "--car", metavar="CAR", help='Judge it for this system, or any car: "2006 Mini".'),
    ] = None,
    columns: Columns = None,
    column_units: ColumnUnits = None,
    chart: ChartFile = None,
    case: Annotated[Path | None, Option(metavar="FILE.toml", help="Save the findings for `diagnose`.")] = None,
    as_json: Json = False,
) -> None:
    """Say where the fan really switched in a log, and whether that is right."""
    from fanwright.audit import audit as auditing
    from fanwright.logs.read import read_log
    from fanwright.render.audit import audit_blocks
    from fanwright.render.blocks import Paragraph

    check_replaceable(chart, log, name, case)
    judge = _judge_for(name) if name else auditing.audit
    with progress_bar("Reading the log") as progress:
        found = judge(read_log(log, log_choices(columns, column_units), progress))
    if case:
        _save_case(found, case)
    if chart:
        _save_chart(found, chart)
    report(as_json, found.to_json, lambda: [*audit_blocks(found), Paragraph(_FLAGS, "quiet")])


def _judge_for(name: str) -> Callable[["Log"], "Audit"]:
    from fanwright.audit import audit as auditing
    from fanwright.generic.subject import car_or_file
    from fanwright.loading.loader import load

    car = car_or_file(name)
    return partial(auditing.audit_of_a_car, car=car) if car else partial(auditing.audit, system=load(name))


def _save_case(found: "Audit", path: Path) -> None:
    from fanwright.audit.as_case import as_case
    from fanwright.case.file import case_text, reference_from

    case = as_case(found)
    head = "# Inferred from a log, not seen at the car. Correct anything that you know to be otherwise.\n"
    head += "".join(f"# {remark.message}\n" for remark in found.remarks)
    create(path, head + case_text(case, reference_from(path, case.system)))


def _save_chart(found: "Audit", path: Path) -> None:
    from fanwright.render.audit import audit_chart, audit_title, detail_blocks, verdict_blocks
    from fanwright.render.chart import embedded
    from fanwright.render.html import page

    _, *verdict = verdict_blocks(found)
    save(path, page(audit_title(found), [*verdict, embedded(audit_chart(found)), *detail_blocks(found)]))
