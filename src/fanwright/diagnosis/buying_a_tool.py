"""Which cheap tool would settle a case, if the owner lacks one."""

from dataclasses import replace

from fanwright.diagnosis.decision import Action, Do
from fanwright.diagnosis.findings import Findings
from fanwright.diagnosis.next_step import Due, Reason
from fanwright.diagnosis.prices import CHEAP_TOOLS, Tool

_PAYS_BACK = 2.5  # times its price, that must be at stake
_TELLING = 0.25  # bits, of a test that is worth a tool
_WORTH_AVOIDING_USD = 20.0  # of a try in vain


def tool_worth_buying(found: Findings, due: Due | None, action: Action) -> Tool | None:
    """Return the one whose first test would tell most for its price."""
    if found.case.is_out_of_scope or found.verdict in ("fault", "normal") or not _is_held_up(found, due, action):
        return None
    lacking = (tool for tool in CHEAP_TOOLS if tool.name not in found.case.tools)
    bits = {tool: _bits_with(found, tool) for tool in lacking if found.endings.cost >= _PAYS_BACK * tool.usd}
    return max((tool for tool in bits if bits[tool] >= _TELLING), key=lambda tool: bits[tool] / tool.usd, default=None)


def _is_held_up(found: Findings, due: Due | None, action: Action) -> bool:
    """Someone with no meter is told as soon as the tests turn weak, and anyone once there is none left."""
    if action.do not in (Do.TEST, Do.TRY, Do.WORKSHOP) or (due and "meter" in found.case.tools):
        return False
    if action.fix:
        return found.fixes.waste_usd(action.fix) >= _WORTH_AVOIDING_USD
    return not due or (due.reason is Reason.INFORMATION and found.planner.worth(due.step) < _TELLING)


def _bits_with(found: Findings, tool: Tool) -> float:
    planner = Findings(replace(found.case, tools=found.case.tools | {tool.name})).planner
    return planner.worth(planner.best) if planner.best and tool.name in planner.best.tools else 0.0
