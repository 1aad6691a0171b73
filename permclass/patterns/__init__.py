"""Classical, vincular, bivincular and mesh patterns, and their occurrences."""

from permclass.patterns.basis import BasisLike, as_basis
from permclass.patterns.entries import PermLike
from permclass.patterns.pattern import Pattern, PatternLike

__all__ = ["BasisLike", "Pattern", "PatternLike", "PermLike", "as_basis"]
