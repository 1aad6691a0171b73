"""Pattern classes: membership, counting, listing, ranking, sampling and generating trees."""

from permclass.classes.named import (
    baxter,
    semi_baxter,
    separable,
    separable_skew_merged,
    skew_merged,
    strong_baxter,
    twisted_baxter,
    two_clumped,
)
from permclass.classes.perm_class import Av, PermClass, clumped
from permclass.classes.succession import RuleCheck, SuccessionRule

__all__ = [
    "Av",
    "PermClass",
    "RuleCheck",
    "SuccessionRule",
    "baxter",
    "clumped",
    "semi_baxter",
    "separable",
    "separable_skew_merged",
    "skew_merged",
    "strong_baxter",
    "twisted_baxter",
    "two_clumped",
]
