"""Slow transcriptions of the definitions. Nothing here imports the package."""

from functools import cache
from itertools import combinations, groupby, permutations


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


def clump_words(perm):
    """For each descent, the side on which each value inside it stands."""
    return {
        i: "".join("L" if perm.index(value) < i else "R" for value in range(perm[i + 1] + 1, perm[i]))
        for i in range(len(perm) - 1)
        if perm[i] > perm[i + 1]
    }


def max_clumps(perm):
    return max((len(list(groupby(word))) for word in clump_words(perm).values()), default=0)


def descents(perm):
    return sum(perm[i] > perm[i + 1] for i in range(len(perm) - 1))


def left_to_right_maxima(perm):
    return sum(all(value > other for other in perm[:i]) for i, value in enumerate(perm))


@cache
def patterns_in(perm):
    """The classical patterns of size 4, and those with their middle entries adjacent as `(values, 2)`."""
    found = set()
    for positions in combinations(range(len(perm)), 4):
        values = _standardized(tuple(perm[i] for i in positions))
        found |= {values, (values, 2)} if positions[1] + 1 == positions[2] else {values}
    return frozenset(found)


_standardized = cache(standardize)
_2413, _3142, _2143, _3412 = (2, 4, 1, 3), (3, 1, 4, 2), (2, 1, 4, 3), (3, 4, 1, 2)
_FORBIDDEN = {
    "separable": {_2413, _3142},
    "skew_merged": {_2143, _3412},
    "separable_skew_merged": {_2413, _3142, _2143, _3412},
    "baxter": {(_2413, 2), (_3142, 2)},
    "twisted_baxter": {(_2413, 2), (_3412, 2)},
    "semi_baxter": {(_2413, 2)},
    "strong_baxter": {(_2413, 2), (_3142, 2), (_3412, 2)},
}


def is_in_family(name, perm):
    """`name` is a family's, or the k of the k-clumped permutations."""
    return max_clumps(perm) <= name if isinstance(name, int) else not patterns_in(perm) & _FORBIDDEN[name]


@cache
def family(name, n):
    return [p for p in all_perms(n) if is_in_family(name, p)]
