"""Permutations, their symmetries, sums and decompositions."""

from permclass.perms.perm import Perm
from permclass.perms.separable import DecompositionTree

__all__ = ["DecompositionTree", "Perm"]
