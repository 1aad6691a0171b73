"""The named families as classes."""

import re

from permclass.classes._families import (
    BAXTER,
    SEMI_BAXTER,
    SEPARABLE,
    SEPARABLE_SKEW_MERGED,
    SKEW_MERGED,
    STRONG_BAXTER,
)
from permclass.classes.perm_class import Av, PermClass, clumped

__all__ = [
    "NAMED",
    "baxter",
    "class_named",
    "semi_baxter",
    "separable",
    "separable_skew_merged",
    "skew_merged",
    "strong_baxter",
    "twisted_baxter",
    "two_clumped",
]

baxter = Av(BAXTER.basis())
semi_baxter = Av(SEMI_BAXTER.basis())
strong_baxter = Av(STRONG_BAXTER.basis())
twisted_baxter = clumped(1)
two_clumped = clumped(2)
separable = Av(SEPARABLE.basis())
skew_merged = Av(SKEW_MERGED.basis())
separable_skew_merged = Av(SEPARABLE_SKEW_MERGED.basis())

NAMED = {name: value for name, value in globals().items() if isinstance(value, PermClass)}


def class_named(text: str) -> PermClass | None:
    """Return the family with a name such as ``twisted-Baxter`` or ``3-clumped``."""
    name = re.sub(r"[-\s]", "_", text.strip().lower())
    if match := re.fullmatch(r"([0-9]{1,9})_clumped|clumped\(([0-9]{1,9})\)", name):
        return clumped(int(match[1] or match[2]))
    return NAMED.get(name)
