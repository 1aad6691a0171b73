"""Partitions of the unit square into boxes."""

from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from permclass._runtime.arguments import Array, shown
from permclass.drawing import Drawable, Picture
from permclass.drawing.figures import rooms_picture
from permclass.errors import InvalidTypeError, InvalidValueError
from permclass.processes._arguments import unit_numbers
from permclass.processes._kernels_priors import find_boxes
from permclass.processes._layout import Kind, kind_of, ranked
from permclass.processes.matrix_partition import MatrixPartition
from permclass.rectangulations import Floorplan, Rectangulation
from permclass.rectangulations.reading import Rooms, checked_tiling

__all__ = ["SquarePartition"]


class SquarePartition(Drawable):
    """Blocks 0..k-1 that tile the unit square; four may meet at a point.

    A room is ``(x0, y0, x1, y1)`` with the origin at the top left, and holds its top and left sides. Each
    coordinate w also has a *depth* -log(1 - w), which keeps apart the walls of a BBP that round to 1.

    Examples
    --------
    >>> halves = SquarePartition([(0, 0, 0.25, 1), (0.25, 0, 1, 1)])
    >>> int(halves.block_at(0.5, 0.5)), halves.kind
    (1, 'grid')
    """

    def __init__(self, rooms: Rooms) -> None:
        self._boxes: Array = checked_tiling(rooms).astype(np.float64)
        self._in_depths = False
        if not len(self._boxes) or (self._boxes.min(axis=0)[:2].any() or (self._boxes.max(axis=0)[2:] != 1).any()):
            raise InvalidValueError("the rooms must fill the unit square, from (0, 0) to (1, 1)")
        if (self._boxes[:, :2] == self._boxes[:, 2:]).any():
            raise InvalidValueError("a room is too thin for floats; SquarePartition.from_depths keeps those near 1")

    @classmethod
    def from_depths(cls, depths: ArrayLike) -> Self:
        """Make a partition from rooms given in depths, where the far sides of the square are ``inf``."""
        try:
            boxes = np.asarray(depths, np.float64)
        except (TypeError, ValueError):
            raise InvalidTypeError(f"depths must be rows of four numbers, not {shown(depths)}") from None
        far = 2 * np.abs(boxes[np.isfinite(boxes)]).max(initial=0) + 1
        tiling = checked_tiling(np.where(boxes == np.inf, far, boxes))
        if not len(tiling) or tiling.min(axis=0)[:2].any() or (tiling.max(axis=0)[2:] != far).any():
            raise InvalidValueError("the depths must fill the square from (0, 0) to (inf, inf)")
        return cls._of(boxes.copy(), in_depths=True)

    @classmethod
    def _of(cls, boxes: Array, *, in_depths: bool) -> Self:
        partition = object.__new__(cls)
        partition._boxes, partition._in_depths = boxes, in_depths
        return partition

    @cached_property
    def rooms(self) -> tuple[tuple[float, float, float, float], ...]:
        """``rooms[k]`` is block k, rounded to floats."""
        return tuple(zip(*self.to_numpy().T.tolist(), strict=True))

    def to_numpy(self) -> Array:
        """Return :attr:`rooms` as a new (k, 4) array."""
        return -np.expm1(-self._boxes) if self._in_depths else self._boxes.copy()

    def depths(self) -> Array:
        """Return the rooms in depths, as a new (k, 4) array."""
        return self._boxes.copy() if self._in_depths else _depth(self._boxes)

    @cached_property
    def kind(self) -> Kind:
        """``"grid"``; else ``"hierarchical"`` if straight cuts from side to side make it; else ``"neither"``."""
        return kind_of(self._ranked[0])

    def block_at(self, x: ArrayLike, y: ArrayLike) -> Array:
        """Return the block of each point; ``x`` and ``y`` broadcast against each other."""
        across, down = self._strips("x", x, 1, flat=False), self._strips("y", y, 2, flat=False)
        try:
            points = np.stack(np.broadcast_arrays(across, down), axis=-1)
        except ValueError:
            raise InvalidValueError(f"x and y have the shapes {across.shape} and {down.shape}") from None
        boxes, flat = self._ranked[0], points.reshape(-1, 2)
        find = find_boxes.sized(0.005 + 1e-5 * (len(boxes) + len(flat)))
        found = find(boxes, boxes[:, 0].argsort(), flat, flat[:, 0].argsort(), len(self._ranked[2]))
        return found.reshape(points.shape[:-1])[()]

    def restrict(self, rows: ArrayLike, columns: ArrayLike) -> MatrixPartition:
        """Return the partition of a matrix whose rows lie at these y, and its columns at these x."""
        return MatrixPartition._of(self._strips("rows", rows, 2), self._strips("columns", columns, 1), self._ranked[0])

    def to_rectangulation(self) -> Rectangulation:
        """Return the generic rectangulation. It is an error if four blocks meet at a point."""
        return Rectangulation.from_rooms(self._ranked[0])

    def to_floorplan(self) -> Floorplan:
        """Return the floorplan. It is an error if four blocks meet at a point."""
        return Floorplan.from_rooms(self._ranked[0])

    def draw(self) -> Picture:
        return rooms_picture(self.to_numpy(), range(len(self)), unit=300)

    @cached_property
    def _ranked(self) -> tuple[Array, Array, Array]:
        return ranked(self._boxes)

    def _strips(self, name: str, places: ArrayLike, axis: int, *, flat: bool = True) -> Array:
        numbers, lines = unit_numbers(name, places, flat=flat), self._ranked[axis]
        return np.asarray(lines[1:-1].searchsorted(_depth(numbers) if self._in_depths else numbers, "right"))

    def __len__(self) -> int:
        return len(self._boxes)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, SquarePartition):
            return NotImplemented
        return self._in_depths == other._in_depths and np.array_equal(self._boxes, other._boxes)

    def __hash__(self) -> int:
        return hash((self._boxes + 0.0).tobytes())

    def __reduce__(self) -> tuple[Any, ...]:
        return SquarePartition.from_depths if self._in_depths else SquarePartition, (self._boxes,)

    def __repr__(self) -> str:
        rooms = repr(list(map(tuple, self._boxes.tolist()))).replace("inf", "float('inf')")
        return f"SquarePartition{'.from_depths' * self._in_depths}({rooms})"


def _depth(places: Array) -> Array:
    with np.errstate(divide="ignore"):
        return np.asarray(-np.log1p(-places))
