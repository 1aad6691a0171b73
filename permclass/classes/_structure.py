"""What can be read from a basis."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from permclass.patterns import Pattern
from permclass.patterns.entries import as_entries
from permclass.patterns.search import Matcher, stacked_plans
from permclass.perms import Perm

__all__ = ["is_finite", "is_polynomial", "meets_juxtapositions", "reduced", "without_implied"]


def reduced(patterns: Iterable[Pattern]) -> tuple[Pattern, ...]:
    """Sort the patterns, and drop each that contains another, classical, one."""
    kept: list[Pattern] = []
    classical: list[Pattern] = []
    shorter = Matcher([], stacked_plans([]))
    for pattern in sorted(set(patterns)):  # a classical pattern comes before its shaded forms
        if classical and classical[-1].values == pattern.values:
            continue
        if len(classical) > len(shorter.patterns) and len(kept[-1]) < len(pattern):
            shorter = Matcher(list(classical), stacked_plans(classical))
        if not (shorter.patterns and shorter.found_in(as_entries(pattern.values))):
            kept.append(pattern)
            classical += [pattern] * (pattern.kind == "classical")
    return tuple(kept)


def without_implied(patterns: Sequence[Pattern]) -> tuple[Pattern, ...]:
    """Drop each pattern whose every occurrence holds an occurrence of another."""
    return tuple(
        large for large in patterns if not any(small != large and _lies_in(small, large) for small in patterns)
    )


def _lies_in(small: Pattern, large: Pattern) -> bool:
    """Tell whether ``small`` occurs in the values of ``large`` with its shaded cells shaded there too."""
    size, shaded = len(large), large.shaded
    for positions in Perm(large.values).occurrences(small):
        xs, ys = (
            [0, *(at + 1 for at in positions), size + 1],
            [0, *sorted(large.values[at] for at in positions), size + 1],
        )
        if all((x, y) in shaded for c, r in small.shaded for x in range(*xs[c : c + 2]) for y in range(*ys[r : r + 2])):
            return True
    return False


def is_finite(basis: Sequence[Perm]) -> bool:
    """By Erdős and Szekeres, exactly if both monotone permutations are excluded."""
    return all(any(perm.avoids(pair) for perm in basis) for pair in ("12", "21"))


def meets_juxtapositions(basis: Iterable[Perm]) -> bool:
    """Tell whether each of the four classes of a monotone run beside another has a basis element."""
    steps = ["".join("+" if a < b else "-" for a, b in pairwise(perm)) for perm in basis]
    return all(any(not word.lstrip(first)[1:].strip(second) for word in steps) for first in "+-" for second in "+-")


def is_polynomial(basis: Sequence[Perm]) -> bool:
    """Exactly if none of ten classes is contained (Huczynska and Vatter; Kaiser and Klazar)."""
    return (
        meets_juxtapositions(basis)
        and meets_juxtapositions(perm.inverse() for perm in basis)
        and all(any(perm.avoids(layers) for perm in basis) for layers in ("231, 312, 321", "132, 213, 123"))
    )
