"""The block-breaking process."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import inf, lgamma, log, sqrt
from typing import ClassVar

import numpy as np

from permclass._runtime.arguments import Array, natural, shown
from permclass._runtime.memory import require_memory
from permclass._runtime.randomness import Seed, as_generator
from permclass.errors import InvalidTypeError, InvalidValueError
from permclass.processes._arguments import unit_numbers
from permclass.processes._kernels_priors import break_blocks
from permclass.processes.bpp import distinct_uniforms
from permclass.processes.matrix_partition import MatrixPartition
from permclass.processes.prior import Prior, sized_shape
from permclass.processes.square_partition import SquarePartition
from permclass.rectangulations import canonical_labels

__all__ = ["BBP"]


@dataclass(frozen=True)
class BBP(Prior):
    """Blocks enter the unit square at its bottom right as the rooms of the :class:`BPP` do.

    Each new wall takes a Beta(1, ``alpha``) share of the space that is open to it, so a larger ``alpha`` gives
    more, and thinner, blocks. The hyperprior of ``alpha`` is Gamma(1, 1).

    Examples
    --------
    >>> BBP().from_uniforms([0.3, 0.8, 0.1], [0.5, 0.75]).rooms
    ((0.0, 0.0, 0.5, 0.75), (0.5, 0.0, 1.0, 0.75), (0.0, 0.75, 1.0, 1.0))
    """

    alpha: float | None = None
    HYPERPRIOR_MEANS: ClassVar = {"alpha": 1.0}

    def from_uniforms(self, uniforms: Iterable[float], betas: Iterable[float]) -> SquarePartition:
        """Return the k blocks that k distinct uniforms and k - 1 betas produce, in order of arrival."""
        keys, shares = distinct_uniforms(uniforms), unit_numbers("the betas", betas)
        if len(shares) != len(keys) - 1:
            raise InvalidValueError(f"k >= 1 blocks take k uniforms and k - 1 betas, not {len(keys)} and {len(shares)}")
        if ((shares == 0) | (shares == 1)).any():
            raise InvalidValueError("the betas must lie strictly between 0 and 1")
        boxes = _laid_out(keys, -np.log1p(-np.append(0, shares)), relative=True)[0]
        return SquarePartition._of(boxes, in_depths=True)

    def to_uniforms(self, partition: SquarePartition) -> tuple[Array, Array]:
        """Return uniforms and betas that produce a partition in which no four blocks meet at a point.

        The betas are the only ones that do. The uniforms are one choice, in the order of the Baxter permutation.
        """
        uniforms, walls, floors = _history(partition)
        return uniforms, -np.expm1(floors - walls)

    def sample(self, blocks: int, *, rng: Seed = None) -> SquarePartition:
        """Return the process after ``blocks`` blocks, in linear time."""
        blocks, generator = natural("blocks", blocks, least=1), as_generator(rng)
        alpha = self._parameter("alpha", generator)
        return SquarePartition._of(_extended(np.zeros((0, 2)), blocks, alpha, generator)[1], in_depths=True)

    def log_density(self, partition: SquarePartition, *, all_orders: bool = False) -> float:
        """Return the log density of a partition's walls, given its number of blocks k.

        It is joint with one order of the uniforms, which has probability 1/k!. ``all_orders`` sums over those that
        give the partition, at the cost of :meth:`BPP.probability`. An unset ``alpha`` is integrated out.
        """
        _, walls, floors = _history(partition)
        count, gaps = len(walls), float((walls - floors).sum())
        if self.alpha is None:
            mean = self.HYPERPRIOR_MEANS["alpha"]
            of_gaps = lgamma(count + 1) - log(mean) - (count + 1) * log(gaps + 1 / mean)
        else:
            of_gaps = count * log(self.alpha) - self.alpha * gaps
        orders = partition.to_floorplan().fibre_size() if all_orders else 1
        return of_gaps + float(walls.sum()) + log(orders) - lgamma(count + 2)

    def sample_partition(self, shape: tuple[int, int], *, rng: Seed = None, truncated: bool = False) -> MatrixPartition:
        """Return an exact draw from the infinite process, with rows and columns at uniform places.

        ``truncated`` stops it after K blocks, where P(K) = 4 / (K (K + 1) (K + 2)), as a fit does.
        """
        generator = as_generator(rng)
        most = int((sqrt(1 + 8 / (1 - generator.random())) - 1) / 2) if truncated else inf
        return self._partition(*sized_shape(shape), generator, most)

    def sample_blocks(self, shape: tuple[int, int], *, rng: Seed = None, truncated: bool = False) -> Array:
        """Return the block number of each cell in :meth:`sample_partition`."""
        return self.sample_partition(shape, rng=rng, truncated=truncated).to_numpy()

    def _partition(self, rows: int, columns: int, rng: "np.random.Generator", most: float = inf) -> MatrixPartition:
        alpha = self._parameter("alpha", rng)
        ys, xs = rng.standard_exponential(rows), rng.standard_exponential(columns)  # the depths of uniform places
        reach, draws = np.array([xs.max(initial=0), ys.max(initial=0)]), np.zeros((0, 2))
        blocks = 16 + 2 * alpha * reach.max()
        while True:
            draws, boxes = _extended(draws, int(min(blocks, most)), alpha, rng)
            # A block whose corner is past every row and column hides all that later ones can change.
            if blocks >= most or (boxes[:, :2] > reach).all(axis=1).any():
                return MatrixPartition._of(ys, xs, boxes)
            blocks *= 2


def _extended(draws: Array, blocks: int, alpha: float, rng: "np.random.Generator") -> tuple[Array, Array]:
    """Draw on to ``blocks`` pairs of uniforms, and return them with their layout."""
    require_memory(200 * blocks, f"a layout of {shown(blocks)} blocks", "ask for fewer, or lower alpha")
    draws = np.vstack([draws, rng.random((blocks - len(draws), 2))])
    return draws, _laid_out(draws[:, 0].copy(), -np.log1p(-draws[:, 1]) / alpha, relative=True)[0]


def _laid_out(keys: Array, walls: Array, *, relative: bool) -> tuple[Array, Array]:
    boxes, floors = np.empty((len(keys), 4)), np.empty(len(keys))
    if not break_blocks.sized(0.005 + 1e-5 * len(keys))(keys, walls, relative, boxes, floors):
        raise InvalidValueError("a beta is so small that its block rounds to nothing")
    return boxes, floors


def _history(partition: SquarePartition) -> tuple[Array, Array, Array]:
    """Return uniforms, and for each block after the first the depth of its wall and of that wall's floor."""
    if not isinstance(partition, SquarePartition):
        raise InvalidTypeError(f"expected a SquarePartition, not {shown(partition)}")
    try:
        keys = partition.to_floorplan().to_baxter().inverse().to_numpy() / (len(partition) + 1)
    except InvalidValueError:
        raise InvalidValueError("four blocks meet at a point, which the BBP never produces") from None
    corners = partition.depths()[np.argsort(canonical_labels(partition._ranked[0])), :2]
    walls = np.where(np.diff(keys, prepend=0) > 0, corners[:, 0], corners[:, 1])
    return keys, walls[1:], _laid_out(keys, walls, relative=False)[1][1:]
