"""A first order of the rows and of the columns, in which similar ones are neighbours.

From a random order a chain can sort the columns and never the rows, or the reverse. The order is random too,
since chains that differ predict better together.
"""

import numpy as np

from permclass._runtime.arguments import Array
from permclass.processes.relational.observed import Observed

__all__ = ["first_clusters"]

_DIMENSIONS = 12


def first_clusters(observed: Observed, count: int, rng: "np.random.Generator") -> tuple[Array, Array]:
    """Return a cluster for each row and each column, numbered along a short tour."""
    from scipy.sparse import csr_array

    starts, others, channels = observed.by_row
    values = np.append(0, rng.permutation(len(observed.order) - 1) + 1.0)  # missing cells pass for the background
    matrix = csr_array((values[channels], others.astype(np.int64), starts), shape=observed.shape)
    columns = rng.standard_normal((observed.shape[1], _DIMENSIONS))
    for _ in range(2):  # subspace iteration towards the leading singular vectors
        basis = np.linalg.qr(matrix @ columns)[0]
        columns = matrix.T @ basis
    right, strengths, turn = np.linalg.svd(columns, full_matrices=False)
    # One tour for both puts the rows and columns of a community on the diagonal, where the priors' small blocks are.
    clusters = _toured_clusters(np.vstack([basis @ turn.T, right]) * strengths, count, rng)
    return clusters[: len(basis)], clusters[len(basis) :]


def _toured_clusters(points: Array, count: int, rng: "np.random.Generator") -> Array:
    # The root keeps a few hubs from taking all the distance.
    points = points / np.sqrt(np.linalg.norm(points, axis=1, keepdims=True) + 1e-9)
    centres = points[rng.choice(len(points), min(count, len(points)), replace=False)]
    for _ in range(5):
        nearest = ((centres**2).sum(axis=1) - 2 * np.einsum("id,kd->ik", points, centres)).argmin(axis=1)
        _, clusters, sizes = np.unique(nearest, return_inverse=True, return_counts=True)
        centres = np.column_stack([np.bincount(clusters, column) for column in points.T]) / sizes[:, None]
    distances, tour = np.linalg.norm(centres[:, None] - centres, axis=2), [0]
    for centre in range(1, len(centres)):  # each goes where it lengthens the tour least
        detours = distances[centre, tour[:-1]] + distances[centre, tour[1:]] - distances[tour[:-1], tour[1:]]
        tour.insert(int(np.argmin([distances[centre, tour[0]], *detours, distances[centre, tour[-1]]])), centre)
    return np.asarray(np.argsort(tour)[clusters])
