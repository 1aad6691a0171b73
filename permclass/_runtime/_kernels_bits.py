"""Bit tricks on 64-bit words, in forms that LLVM turns into single instructions."""

from typing import Any

import numpy as np

from permclass._runtime.kernel import kernel

ONE: Any = np.int64(1)  # the interpreter, too, must shift into the sign bit


@kernel
def popcount(word: Any) -> int:
    count = 0
    while word != 0:
        word &= word - 1
        count += 1
    return count


@kernel
def lowest_bit(word: Any) -> int:
    """Return the index of the lowest set bit of a word that is not zero."""
    return popcount(~word & (word - 1))
