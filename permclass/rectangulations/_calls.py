"""Calling this package's kernels, which all take time near-linear in the size."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar

from permclass._runtime.arguments import Array
from permclass._runtime.kernel import Kernel
from permclass.patterns.entries import Entries, as_array

__all__ = ["applied", "linear"]

P = ParamSpec("P")
R = TypeVar("R")


def linear(kernel: Kernel[P, R], size: int) -> Callable[P, R]:
    return kernel.loaded or kernel.sized(0.002 + 5e-5 * size)


def applied(kernel: Kernel[[Array], Array], entries: Entries) -> Array:
    return linear(kernel, len(entries))(as_array(entries))
