"""One mistake in a design."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Finding:
    """What can burn, strand or fail to cool is an error. The rest are warnings."""

    severity: str
    rule: str
    parts: tuple[str, ...]
    problem: str
    fix: str

    @property
    def message(self) -> str:
        return f"{self.problem} {self.fix}"

    def to_json(self) -> dict[str, Any]:
        return {"severity": self.severity, "rule": self.rule, "message": self.message, "parts": list(self.parts)}


def error(rule: str, parts: tuple[str, ...] | str, problem: str, fix: str) -> Finding:
    return graded(True, rule, parts, problem, fix)


def warning(rule: str, parts: tuple[str, ...] | str, problem: str, fix: str) -> Finding:
    return graded(False, rule, parts, problem, fix)


def graded(serious: bool, rule: str, parts: tuple[str, ...] | str, problem: str, fix: str) -> Finding:
    units = tuple(dict.fromkeys(part.partition(".")[0] for part in ([parts] if isinstance(parts, str) else parts)))
    return Finding("error" if serious else "warning", rule, units, problem, fix)
