"""What every permuton offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from permclass._runtime.arguments import Array, natural, shown
from permclass._runtime.job import Job
from permclass._runtime.memory import require_memory
from permclass._runtime.randomness import Seed, as_generator
from permclass.drawing import Drawable, Picture
from permclass.drawing.figures import density_picture
from permclass.errors import InvalidTypeError, InvalidValueError, NotKnownError
from permclass.patterns import PermLike
from permclass.perms import Perm

__all__ = ["CustomPermuton", "Estimate", "Permuton", "pattern_of", "unit_points"]

_GROUPS = 400
_MOST_IN_A_GROUP = 1 << 16


class Estimate(NamedTuple):
    """A Monte Carlo mean."""

    value: float
    standard_error: float
    samples: int


class Permuton(Drawable, ABC):
    """A permuton, or the law of a random one. The points of one call share one realization."""

    @property
    def independent(self) -> bool:
        """Whether points are independent, as they are unless the permuton is random."""
        return True

    @abstractmethod
    def _points(self, count: int, rng: "np.random.Generator") -> Array: ...

    def _probability(self, pattern: Perm) -> Fraction:
        raise NotKnownError(f"no exact probabilities are known for {shown(self)}; use estimate_pattern_probability")

    def points(self, count: int, *, rng: Seed = None) -> Array:
        """Return ``count`` exchangeable points as rows (x, y)."""
        count = natural("count", count)
        require_memory(400 * count, f"{shown(count)} points")
        return self._points(count, as_generator(rng)) if count else np.zeros((0, 2))

    def sample_pattern(self, size: int, *, rng: Seed = None) -> Perm:
        """Return the ranks in y, in order of x, of ``size`` points."""
        return pattern_of(self.points(natural("size", size), rng=rng))

    def pattern_probability(self, pattern: PermLike) -> Fraction:
        """Return the exact chance that :meth:`sample_pattern` gives this permutation."""
        return self._probability(perm) if len(perm := Perm(pattern)) > 1 else Fraction(1)

    def estimate_pattern_probability(
        self, pattern: PermLike, *, samples: int = 100_000, rng: Seed = None, progress: bool = True
    ) -> Estimate:
        """Estimate :meth:`pattern_probability` from at least ``samples`` patterns.

        They come in 400 or more groups, each from its own realization, and the standard error is between groups.
        """
        perm, samples, generator = Perm(pattern), natural("samples", samples, least=2), as_generator(rng)
        size, wanted = len(perm), np.argsort(perm.to_numpy())
        each = min(-(-samples // _GROUPS), 1 + _MOST_IN_A_GROUP // (size + 1))
        means = []
        with Job("Estimating", progress=progress) as job:
            job.stage("", samples)
            for _ in range(-(-samples // each)):
                points = self.points(each * size, rng=generator).reshape(each, size, 2)
                heights = np.take_along_axis(points[..., 1], points[..., 0].argsort(axis=1), axis=1)
                means.append((heights.argsort(axis=1) == wanted).all(axis=1).mean())
                job.advance(each)
        return Estimate(float(np.mean(means)), float(np.std(means, ddof=1) / len(means) ** 0.5), each * len(means))

    def draw(self, *, rng: Seed = 0) -> Picture:
        """Return the density of 300,000 points."""
        return density_picture(self.points(300_000, rng=rng) * [1, -1] + [0, 1])


@dataclass(frozen=True)
class CustomPermuton(Permuton):
    """A permuton of your own: ``sampler(count, rng)`` returns points in the unit square as rows (x, y).

    Pass ``independent=False`` if each call first draws a hidden permuton. The points must be exchangeable, so do
    not sort them.

    >>> diagonal = CustomPermuton(lambda count, rng: rng.random((count, 1)).repeat(2, axis=1))
    >>> diagonal.sample_pattern(4)
    Perm('1234')
    """

    sampler: Callable[[int, "np.random.Generator"], ArrayLike]
    _: KW_ONLY
    independent: bool = True

    def __post_init__(self) -> None:
        if not callable(self.sampler):
            raise InvalidTypeError(f"sampler must be a function of (count, rng), not {shown(self.sampler)}")

    def _points(self, count: int, rng: "np.random.Generator") -> Array:
        points = unit_points("the sampler's result", self.sampler(count, rng))
        if len(points) != count:
            raise InvalidValueError(f"the sampler gave {len(points)} points when asked for {count}")
        return points


def unit_points(name: str, source: ArrayLike) -> Array:
    try:
        points = np.array(source, np.float64)
    except (TypeError, ValueError):
        raise InvalidTypeError(f"{name} must be an array of points (x, y), not {shown(source)}") from None
    points = points if points.size else points.reshape(0, 2)
    if points.shape[1:] != (2,) or not ((points >= 0) & (points <= 1)).all():
        raise InvalidValueError(f"{name} must be rows (x, y) in the unit square, not {shown(source)}")
    return points


def pattern_of(points: Array) -> Perm:
    return Perm.standardize(points[points[:, 0].argsort(kind="stable"), 1])
