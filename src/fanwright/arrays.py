"""Values for a batch of cars. One that is the same in every car stays a scalar, which makes work on it nearly free."""

from collections.abc import Iterable
from typing import Any, TypeAlias, TypeGuard, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Bins: TypeAlias = NDArray[np.uint8]
Bools: TypeAlias = NDArray[np.bool_]

# One for all cars, or one for each.
Number: TypeAlias = float | Floats
Count: TypeAlias = int | Ints
Flag: TypeAlias = bool | np.bool_ | Bools

Rows: TypeAlias = int | Ints | Bools
T = TypeVar("T")


def take(value: T, rows: Rows) -> T:
    """The value in some of the cars."""
    if isinstance(value, np.ndarray) and value.ndim:
        return cast(T, value[rows])
    return value


def is_by_car(value: Number | Flag) -> TypeGuard[NDArray[Any]]:
    return isinstance(value, np.ndarray) and value.ndim > 0


def patched(value: T, cars: Bools, new: T) -> T:
    """The value in every car, with new ones for those that are picked out."""
    whole = np.full(len(cars), value)
    whole[cars] = new
    return cast(T, whole)


def as_number(flag: Flag) -> Number:
    """1 where it holds, and 0 where it does not."""
    if isinstance(flag, np.ndarray):
        return flag.astype(float)
    return cast(Number, flag * 1.0)


def any_of(flags: Iterable[Flag]) -> Flag:
    """The cars in which at least one of these holds."""
    found: Flag = False
    for flag in flags:
        found = flag if found is False else found | flag
    return found


def in_any_car(flag: Flag) -> bool:
    return bool(np.count_nonzero(flag) if isinstance(flag, np.ndarray) else flag)


def are_equal(one: object, other: object) -> bool:
    """In every car."""
    return one is other or not in_any_car(one != other)


def alike(*columns: Ints | Bools) -> tuple[Ints, Ints]:
    """Sort rows into sets that are equal in all these columns: the first row of each set, and the set of each row."""
    order = np.lexsort(columns[::-1])
    is_first = np.ones(len(order), bool)
    is_first[1:] = np.any([column[order[1:]] != column[order[:-1]] for column in columns], axis=0)
    set_of_row = np.empty_like(order)
    set_of_row[order] = np.cumsum(is_first) - 1
    return order[is_first], set_of_row


def spans(holds: Flag) -> Ints:
    """The first place and the last of each unbroken run in which something holds."""
    edges = np.flatnonzero(np.diff(holds, prepend=False, append=False))
    return np.column_stack([edges[::2], edges[1::2] - 1])


def entropy(chances: NDArray[np.floating[Any]]) -> Floats:
    """In bits, along the last axis."""
    bits: Floats = -(chances * np.log2(chances + np.float32(1e-20))).sum(axis=-1)
    return bits
