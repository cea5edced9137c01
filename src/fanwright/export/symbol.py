"""A SPICE expression that passes for a numpy array, so that a part's behaviour can be traced into a netlist."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

# A truth is 1 or 0, as it is in numpy's arithmetic.
_FORMS: dict[Callable[..., Any], str] = {
    np.add: "({} + {})",
    np.subtract: "({} - {})",
    np.multiply: "({} * {})",
    np.true_divide: "({} / {})",
    np.negative: "(-{})",
    np.absolute: "abs({})",
    np.square: "({0} * {0})",
    np.sqrt: "sqrt({})",
    np.exp: "exp({})",
    np.log: "ln({})",
    np.tanh: "tanh({})",
    np.sign: "sgn({})",
    np.minimum: "min({}, {})",
    np.maximum: "max({}, {})",
    np.clip: "min(max({}, {}), {})",
    np.greater: "({} > {} ? 1 : 0)",
    np.greater_equal: "({} >= {} ? 1 : 0)",
    np.less: "({} < {} ? 1 : 0)",
    np.less_equal: "({} <= {} ? 1 : 0)",
    np.equal: "({} == {} ? 1 : 0)",
    np.not_equal: "({} != {} ? 1 : 0)",
    np.bitwise_and: "({} * {})",
    np.bitwise_or: "max({}, {})",
    np.invert: "(1 - {})",
    np.where: "({} > 0.5 ? {} : {})",
}
_NEUTRAL: dict[Callable[..., Any], float] = {np.add: 0, np.subtract: 0, np.multiply: 1, np.true_divide: 1}


class Symbol(NDArrayOperatorsMixin):
    def __init__(self, text: str) -> None:
        self.text = text

    def __bool__(self) -> bool:
        raise TypeError("a part's behaviour must not branch on a voltage or a state; use np.where")

    def __array_ufunc__(self, function: Callable[..., Any], method: str, *operands: Any, **_: Any) -> Any:
        constants = [None if isinstance(operand, Symbol) else float(operand) for operand in operands]
        if function is np.multiply and 0 in constants:
            return 0.0
        if function in _NEUTRAL and constants[1] == _NEUTRAL[function]:
            return operands[0]
        if function in (np.add, np.multiply) and constants[0] == _NEUTRAL[function]:
            return operands[1]
        return _applied(function, operands)

    def __array_function__(self, function: Callable[..., Any], types: Any, operands: Any, keywords: Any) -> Any:
        return _applied(function, operands)


def _applied(function: Callable[..., Any], operands: Any) -> Any:
    if function is np.power:
        return _power(*operands)
    if function is np.interp:
        return _interpolated(*operands)
    if function not in _FORMS:
        raise TypeError(f"np.{function.__name__} has no form in SPICE yet; add one to export/symbol.py")
    return Symbol(_FORMS[function].format(*map(spelt, operands)))


def _power(base: Any, exponent: Any) -> Symbol:
    """ngspice's pow drops the sign of its base, and pwr keeps it. It starts from 0 V, where a root has no slope."""
    if isinstance(exponent, Symbol) or exponent % 1:
        return Symbol(f"pow(max({spelt(base)}, 1e-12), {spelt(exponent)})")
    function = "pwr" if exponent % 2 else "pow"
    return Symbol(f"{function}({spelt(base)}, {spelt(exponent)})")


def _interpolated(x: Symbol, xs: Any, ys: Any) -> Any:
    """A table as a sum of ramps, which is level beyond its ends as numpy's is."""
    total = ys[0]
    for n in range(len(xs) - 1):
        slope = (ys[n + 1] - ys[n]) / (xs[n + 1] - xs[n])
        total = total + slope * (_applied(np.clip, (x, xs[n], xs[n + 1])) - xs[n])
    return total


def spelt(value: Any) -> str:
    if isinstance(value, Symbol):
        return value.text
    return f"{float(value):.10g}" if value >= 0 else f"({float(value):.10g})"
