"""Checks of the arguments of random processes."""

from numbers import Real
from typing import Any

import numpy as np

from permclass._runtime.arguments import Array, natural, shown
from permclass.errors import InvalidTypeError, InvalidValueError, OutOfRangeError

__all__ = ["checked_shape", "positive", "selection", "unit_numbers"]


def positive(name: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise InvalidTypeError(f"{name} must be a number, not {shown(value)}")
    if not (value <= 1e100 and float(value) >= 1e-100):
        raise InvalidValueError(f"{name} must be positive, from 1e-100 to 1e100, not {shown(value)}")
    return float(value)


def checked_shape(shape: Any) -> tuple[int, int]:
    try:
        rows, columns = shape
    except (TypeError, ValueError):
        raise InvalidTypeError(f"shape must be (rows, columns), not {shown(shape)}") from None
    return natural("the number of rows", rows), natural("the number of columns", columns)


def unit_numbers(name: str, source: Any, *, flat: bool = True) -> Array:
    try:
        numbers = np.array(list(source) if flat and not hasattr(source, "__len__") else source, np.float64)
    except (TypeError, ValueError):
        raise InvalidTypeError(f"{name} must be numbers, not {shown(source)}") from None
    if flat and numbers.ndim != 1:
        raise InvalidValueError(f"{name} must be a flat sequence, not {shown(source)}")
    for outside in numbers[~((numbers >= 0) & (numbers <= 1))][:1]:
        raise InvalidValueError(f"{name} must lie between 0 and 1, unlike {outside}")
    return numbers


def selection(name: str, chosen: Any, total: int) -> Array:
    """Return the indices picked by ``None`` (all), a slice, a boolean mask or a list of indices."""
    if chosen is None or isinstance(chosen, slice):
        return np.arange(total)[chosen or slice(None)]
    indices = np.asarray(chosen)
    if indices.ndim != 1 or (indices.size and indices.dtype.kind not in "iub"):
        raise InvalidTypeError(f"{name} must be a slice, a boolean mask or a list of indices, not {shown(chosen)}")
    try:
        return np.arange(total)[indices if indices.size else []]
    except IndexError as error:
        raise OutOfRangeError(f"{name}: {error}") from None
