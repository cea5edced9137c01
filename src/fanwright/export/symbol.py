"""A SPICE expression that passes for a numpy array, so that a part's behaviour can be traced into a netlist."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

_FORMS: dict[Callable[..., Any], str] = {
    np.add: "({} + {})",
    np.subtract: "({} - {})",
    np.multiply: "({} * {})",
    np.true_divide: "({} / {})",
    np.negative: "(-{})",
    np.absolute: "abs({})",
    np.sqrt: "sqrt({})",
    np.sign: "sgn({})",
    np.minimum: "min({}, {})",
    np.maximum: "max({}, {})",
    np.greater: "({} > {} ? 1 : 0)",
    np.less: "({} < {} ? 1 : 0)",
    np.where: "({} > 0.5 ? {} : {})",
}
_NEUTRAL: dict[Callable[..., Any], float] = {np.add: 0, np.subtract: 0, np.multiply: 1, np.true_divide: 1}


class Symbol(NDArrayOperatorsMixin):
    def __init__(self, text: str) -> None:
        self.text = text

    def __array_ufunc__(self, function: Callable[..., Any], method: str, *operands: Any, **_: Any) -> Any:
        constants = [None if isinstance(operand, Symbol) else float(operand) for operand in operands]
        if function is np.multiply and 0 in constants:
            return 0.0
        if function in _NEUTRAL and constants[1] == _NEUTRAL[function]:
            return operands[0]
        if function in (np.add, np.multiply) and constants[0] == _NEUTRAL[function]:
            return operands[1]
        return Symbol(_FORMS[function].format(*map(spelt, operands)))

    def __array_function__(self, function: Callable[..., Any], types: Any, operands: Any, keywords: Any) -> Any:
        return Symbol(_FORMS[function].format(*map(spelt, operands)))


def spelt(value: Any) -> str:
    if isinstance(value, Symbol):
        return value.text
    return f"{float(value):.10g}" if value >= 0 else f"({float(value):.10g})"
