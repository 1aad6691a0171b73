"""The infinite relational model and the Mondrian process."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from permclass._runtime.arguments import Array, natural
from permclass._runtime.memory import require_memory
from permclass._runtime.randomness import Seed, as_generator
from permclass.processes.matrix_partition import MatrixPartition
from permclass.processes.prior import Prior, restaurant
from permclass.processes.square_partition import SquarePartition

__all__ = ["IRM", "Mondrian", "grid_boxes"]


@dataclass(frozen=True)
class IRM(Prior):
    """One Chinese restaurant for the rows and another for the columns; the blocks are the products.

    The hyperprior of each concentration is Gamma(1, 1).
    """

    row_concentration: float | None = None
    column_concentration: float | None = None
    HYPERPRIOR_MEANS: ClassVar = {"row_concentration": 1.0, "column_concentration": 1.0}

    def sample(self, strips: int, *, rng: Seed = None) -> SquarePartition:
        """Return the square after breaking each axis into ``strips`` sticks."""
        strips, generator = natural("strips", strips, least=1), as_generator(rng)
        require_memory(100 * strips**2, "the grid")
        ys, xs = (
            np.cumsum([0, *generator.exponential(1 / self._parameter(name, generator), strips - 1), np.inf])
            for name in self.HYPERPRIOR_MEANS
        )
        return SquarePartition._of(grid_boxes(xs, ys), in_depths=True)

    def _partition(self, rows: int, columns: int, rng: "np.random.Generator") -> MatrixPartition:
        ys = restaurant(rows, self._parameter("row_concentration", rng), rng)
        xs = restaurant(columns, self._parameter("column_concentration", rng), rng)
        return MatrixPartition._of(ys, xs, grid_boxes(*(np.arange(tables.max(initial=0) + 2) for tables in (xs, ys))))


@dataclass(frozen=True)
class Mondrian(Prior):
    """Recursive straight cuts, each costing an exponential time at the rate of its box's half-perimeter.

    There are (1 + ``budget``)² blocks on average. The hyperprior of ``budget`` is exponential with mean 10.
    """

    budget: float | None = None
    HYPERPRIOR_MEANS: ClassVar = {"budget": 10.0}

    def sample(self, *, rng: Seed = None) -> SquarePartition:
        """Return the partition of the unit square."""
        generator = as_generator(rng)
        budget = self._parameter("budget", generator)
        require_memory(300 * (1 + budget) ** 2, f"a budget of {budget:g}", "lower it")
        boxes, left, finished = np.array([[0.0, 0, 1, 1]]), np.array([budget]), []
        while len(boxes):
            sides = boxes[:, 2:] - boxes[:, :2]
            left = left - generator.exponential(1 / sides.sum(axis=1))
            finished.append(boxes[left < 0])
            boxes, sides, left = boxes[left >= 0], sides[left >= 0], left[left >= 0]
            along, each = generator.random(len(boxes)) * sides.sum(axis=1), np.arange(len(boxes))
            axes = (along >= sides[:, 0]).astype(int)
            cuts, far = boxes[each, axes] + along - axes * sides[:, 0], boxes.copy()
            boxes[each, axes + 2] = far[each, axes] = cuts
            boxes, left = np.vstack([boxes, far]), np.tile(left, 2)
        return SquarePartition._of(np.vstack(finished), in_depths=False)

    def _partition(self, rows: int, columns: int, rng: "np.random.Generator") -> MatrixPartition:
        return MatrixPartition._of(rng.random(rows), rng.random(columns), self.sample(rng=rng).to_numpy())


def grid_boxes(xs: Array, ys: Array) -> Array:
    """Return the cells between these lines, row by row."""
    require_memory(300 * len(xs) * len(ys), "the grid of blocks")
    corners = np.broadcast_arrays(xs[:-1], ys[:-1, None], xs[1:], ys[1:, None])
    return np.stack(corners, axis=-1).reshape(-1, 4)
