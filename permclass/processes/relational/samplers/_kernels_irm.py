"""Collapsed Gibbs sampling of the IRM's row clusters. Columns are the same with the counts transposed."""

from math import exp, log

import numpy as np

from permclass._runtime.arguments import Array
from permclass._runtime.kernel import inlined, kernel
from permclass.processes.relational._kernels_likelihood import rising
from permclass.processes.relational.samplers._kernels_places import accepts, search_sums


@inlined
def joining_score(counts: Array, cluster: int, own: Array, gammas: Array, smoothing: float) -> float:
    """Return the log chance of a row's cells, counted in ``own``, given those of a cluster."""
    depth, score = own.shape[1], 0.0
    for other in range(len(own)):
        before = added = 0
        for channel in range(depth):
            count = counts[cluster, other, channel]
            before, added = before + count, added + own[other, channel]
            if own[other, channel]:
                score += rising(gammas, 0, smoothing, count + own[other, channel]) - rising(gammas, 0, smoothing, count)
        score -= rising(gammas, 1, depth * smoothing, before + added) - rising(gammas, 1, depth * smoothing, before)
    return score


@kernel
def table_weight(customers: int, concentration: float) -> float:
    return float(customers) if customers else concentration


@kernel
def reseat(
    starts: Array,
    others: Array,
    channels: Array,
    other_clusters: Array,
    clusters: Array,
    sizes: Array,
    counts: Array,
    gammas: Array,
    smoothing: float,
    concentration: float,
    metropolis: bool,
    rng: "np.random.Generator",
    first: int,
    last: int,
) -> int:
    """Redraw ``clusters[first:last]``, and return where it stopped: early if no cluster is free.

    With ``metropolis`` a cluster is proposed from the prior alone, as in the papers.
    """
    width, depth = counts.shape[1], counts.shape[2]
    other_sizes, own = np.zeros(width, np.int64), np.empty((width, depth), np.int64)
    for cluster in other_clusters:
        other_sizes[cluster] += 1
    options, scores = np.empty(len(sizes), np.int64), np.empty(len(sizes))
    for row in range(first, last):
        if sizes.min() > 0:
            return row
        own[:] = 0
        for at in range(starts[row], starts[row + 1]):
            own[other_clusters[others[at]], channels[at]] += 1
        for other in range(width):
            own[other, 0] = other_sizes[other] - own[other].sum()
        cluster = clusters[row]
        for sign in (-1, 1):
            sizes[cluster] += sign
            for other in range(width):
                for channel in range(depth):
                    counts[cluster, other, channel] += sign * own[other, channel]
            if sign > 0:
                break
            free, count = cluster if sizes[cluster] == 0 else sizes.argmin(), 0
            for option in range(len(sizes)):
                if sizes[option] or option == free:
                    options[count], scores[count] = option, log(table_weight(sizes[option], concentration))
                    if not metropolis:
                        scores[count] += joining_score(counts, option, own, gammas, smoothing)
                    count += 1
            best, total = scores[:count].max(), 0.0
            for at in range(count):
                total += exp(scores[at] - best)
                scores[at] = total
            choice = options[search_sums(scores, count, rng.random())]
            if not metropolis or accepts(
                rng,
                joining_score(counts, choice, own, gammas, smoothing)
                - joining_score(counts, cluster, own, gammas, smoothing),
            ):
                cluster = clusters[row] = choice
    return last
