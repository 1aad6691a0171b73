"""Slow transcriptions of the definitions. Nothing here imports the package."""

from functools import cache
from itertools import combinations, permutations


@cache
def all_perms(n):
    return list(permutations(range(1, n + 1)))


def up_to(n):
    return [p for size in range(n + 1) for p in all_perms(size)]


def standardize(values):
    ordered = sorted(values)
    return tuple(ordered.index(value) + 1 for value in values)


def occurrences(perm, values, shaded=()):
    """Yield the positions of each subsequence in the order of `values` with no entry in a shaded cell."""
    for positions in combinations(range(len(perm)), len(values)):
        chosen = [perm[i] for i in positions]
        if standardize(chosen) == tuple(values):
            xs, ys = [-1, *positions, len(perm)], [0, *sorted(chosen), len(perm) + 1]
            if not any(
                ys[row] < y < ys[row + 1] for column, row in shaded for y in perm[xs[column] + 1 : xs[column + 1]]
            ):
                yield positions


def contains(perm, values, shaded=()):
    return next(occurrences(perm, values, shaded), None) is not None


def avoiders(patterns, n):
    """`patterns` are objects with `values` and `shaded`."""
    meshes = [(pattern.values, pattern.shaded) for pattern in patterns]
    return [p for p in all_perms(n) if not any(contains(p, *mesh) for mesh in meshes)]


def inverse(perm):
    return tuple(perm.index(value) + 1 for value in range(1, len(perm) + 1))


def is_simple(perm):
    n = len(perm)
    return not any(
        max(perm[i : i + width]) - min(perm[i : i + width]) == width - 1
        for width in range(2, n)
        for i in range(n - width + 1)
    )


def inflate(skeleton, blocks):
    return standardize([(value, entry) for value, block in zip(skeleton, blocks, strict=True) for entry in block])


def is_sum(perm):
    return any(max(perm[:cut]) < min(perm[cut:]) for cut in range(1, len(perm)))


def is_skew_sum(perm):
    return is_sum(perm[::-1])
