"""The uniform and X permutons, that of a permutation, and the Baxter permuton by way of one."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from math import factorial, prod

import numpy as np

from permclass._runtime.arguments import Array, natural
from permclass._runtime.randomness import Seed
from permclass.classes import baxter
from permclass.errors import InvalidValueError, LimitError
from permclass.patterns import PermLike
from permclass.patterns.entries import as_array, as_entries
from permclass.perms import Perm
from permclass.permutons.permuton import Permuton

__all__ = ["BaxterPermuton", "PermutationPermuton", "UniformPermuton", "XPermuton"]

_LONGEST_EXACT = 16


@dataclass(frozen=True)
class UniformPermuton(Permuton):
    """Lebesgue measure on the square, the limit of uniform permutations."""

    def _points(self, count: int, rng: "np.random.Generator") -> Array:
        return rng.random((count, 2))

    def _probability(self, pattern: Perm) -> Fraction:
        return Fraction(1, factorial(len(pattern)))


@dataclass(frozen=True)
class XPermuton(Permuton):
    """Equal mass on the two diagonals, the limit of uniform separable skew-merged permutations.

    >>> XPermuton().pattern_probability("1324")
    Fraction(1, 16)
    """

    def _points(self, count: int, rng: "np.random.Generator") -> Array:
        points = rng.random((count, 2))
        points[:, 1] = np.where(points[:, 1] < 0.5, points[:, 0], 1 - points[:, 0])
        return points

    def _probability(self, pattern: Perm) -> Fraction:
        # From the outside in, each point is in a corner of what is left, and all four are equally likely.
        size = len(pattern)
        ways = Counter({(0, 1): 1})  # by the first position and the least value left
        for left in range(size, 1, -1):
            following: Counter[tuple[int, int]] = Counter()
            for (first, low), count in ways.items():
                for position, next_first in ((first, first + 1), (first + left - 1, first)):
                    if pattern[position] in (low, low + left - 1):
                        following[next_first, low + (pattern[position] == low)] += count
            ways = following
        return Fraction(ways.total(), 4 ** (size - 1))


@dataclass(frozen=True, init=False)
class PermutationPermuton(Permuton):
    """Uniform mass on the cell of each entry of a permutation.

    >>> PermutationPermuton("12").pattern_probability("12")
    Fraction(3, 4)
    """

    perm: Perm

    def __init__(self, perm: PermLike) -> None:
        object.__setattr__(self, "perm", Perm(perm))
        if not self.perm:
            raise InvalidValueError("the empty permutation has no permuton")

    def _points(self, count: int, rng: "np.random.Generator") -> Array:
        positions = rng.integers(len(self.perm), size=count)
        cells = np.column_stack([positions, as_array(as_entries(self.perm))[positions] - 1])
        return np.asarray((cells + rng.random((count, 2))) / len(self.perm))

    def _probability(self, pattern: Perm) -> Fraction:
        """Points that share a cell form a block of the pattern, so sum over its ways to be cut into blocks."""
        size = len(pattern)
        if size > _LONGEST_EXACT:
            raise LimitError(f"exact probabilities stop at size {_LONGEST_EXACT}; use estimate_pattern_probability")
        weights: dict[Perm, Fraction] = {}
        stack = [[0]]
        while stack:
            start = (cuts := stack.pop())[-1]
            ends = range(start + 1, size + 1)
            stack += [[*cuts, end] for end in ends if max(pattern[start:end]) - min(pattern[start:end]) < end - start]
            if start == size:
                skeleton = Perm.standardize([pattern[cut] for cut in cuts[:-1]])
                weight = Fraction(factorial(size), prod(factorial(high - low) ** 2 for low, high in pairwise(cuts)))
                weights[skeleton] = weights.get(skeleton, 0) + weight
        total = sum(weight * self.perm.count_occurrences(skeleton) for skeleton, weight in weights.items())
        return Fraction(total, len(self.perm) ** size)


@dataclass(frozen=True)
class BaxterPermuton(Permuton):
    """An approximation to the random limit of uniform Baxter permutations: the permuton of one of ``size``.

    Two of k points share a cell with probability at most k(k - 1) / (2 size), so choose ``size`` well above k².
    The rate of convergence in ``size`` is not known.
    """

    size: int = 10_000

    def __post_init__(self) -> None:
        object.__setattr__(self, "size", natural("size", self.size, least=1))

    @property
    def independent(self) -> bool:
        return False

    def realize(self, *, rng: Seed = None) -> PermutationPermuton:
        """Draw the hidden permuton, from which any number of points can then be taken."""
        return PermutationPermuton(baxter.sample(self.size, rng=rng))

    def _points(self, count: int, rng: "np.random.Generator") -> Array:
        return self.realize(rng=rng).points(count, rng=rng)
