"""Permutations, their symmetries, sums and decompositions."""

from permclass.perms.perm import Perm

__all__ = ["Perm"]
