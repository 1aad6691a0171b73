"""Drawing many members."""

from collections.abc import Callable
from itertools import islice
from math import factorial, log10

import numpy as np

from permclass._runtime.arguments import Array
from permclass._runtime.job import Job
from permclass.errors import LimitError
from permclass.perms.perm import Perm, perms_of_rows

__all__ = ["rejection_samples", "sample_in_batches"]

_MAX_TRIALS = 10**10


def sample_in_batches(
    draw: Callable[[Array, "np.random.Generator"], None], size: int, count: int, rng: "np.random.Generator", job: Job
) -> list[Perm]:
    found: list[Perm] = []
    job.stage("", count)
    while len(found) < count:
        # The batches depend on nothing but the arguments, so neither does the use of the generator.
        rows = np.empty((min(count - len(found), 1 + (1 << 14) // (size + 1)), size), np.int32)
        draw(rows, rng)
        found += perms_of_rows(rows)
        job.advance(len(rows))
    return found


def rejection_samples(
    is_member: Callable[[Perm], bool], size: int, population: int, count: int, rng: "np.random.Generator", job: Job
) -> list[Perm]:
    """Draw from all permutations until ``count`` are members. It is exact, and soon useless."""
    trials_each = factorial(size) // population
    if count * trials_each > _MAX_TRIALS:
        raise LimitError(
            f"rejection accepts one permutation in 10**{log10(trials_each):.1f} at size {size}, which is over the "
            f"limit of {_MAX_TRIALS:.0e} trials; leave out method= for a direct sampler"
        )
    found: list[Perm] = []
    job.stage("", count)
    while len(found) < count:
        batch = min((count - len(found)) * trials_each, 1 + (1 << 16) // (size + 1))
        rows = rng.permuted(np.tile(np.arange(1, size + 1), (batch, 1)), axis=1)
        accepted = list(islice(filter(is_member, perms_of_rows(rows)), count - len(found)))
        found += accepted
        job.advance(len(accepted))
    return found
