"""Moving rows between strips, given each block's law. Columns are the same with the boxes transposed."""

from math import exp, log

import numpy as np

from permclass._runtime.arguments import Array
from permclass._runtime.kernel import inlined, kernel

# How to choose: by the exact conditional; the same in a restaurant, where `weights` counts the customers and a lone
# one stays; or by a Metropolis step that proposes from the weights.
GIBBS, RESTAURANT, METROPOLIS = range(3)
_TILE = 64
_NEGLIGIBLE = -36.0


@inlined
def pick(rng: "np.random.Generator", count: int) -> int:
    return int(rng.random() * count)


@inlined
def accepts(rng: "np.random.Generator", log_ratio: float) -> bool:
    return log_ratio >= 0 or (log_ratio > -700 and rng.random() < exp(log_ratio))


@inlined
def heavy_step(rng: "np.random.Generator", largest: float) -> int:
    """Return a symmetric integer step whose size is spread over all scales up to ``largest``."""
    return int(exp(rng.random() * log(largest + 1))) * (1 if rng.random() < 0.5 else -1)


@inlined
def search_sums(sums: Array, count: int, share: float) -> int:
    target, at = share * sums[count - 1], 0
    while at < count - 1 and sums[at] <= target:
        at += 1
    return at


@kernel
def move_rows(table: Array, start: int, stop: int, by: int, spare: Array) -> None:
    """Shift some rows of a table. Two plain copies are far quicker than one that overlaps itself."""
    source, target = table[start:stop].reshape(-1), table[start + by : stop + by].reshape(-1)
    for at in range(len(source)):
        spare[at] = source[at]
    for at in range(len(source)):
        target[at] = spare[at]


@kernel
def draw_strips(
    starts: Array,
    others: Array,
    channels: Array,
    other_strips: Array,
    boxes: Array,
    log_laws: Array,
    weights: Array,
    mode: int,
    strips: Array,
    rng: "np.random.Generator",
    first: int,
    last: int,
) -> None:
    """Redraw ``strips[first:last]``. The work is done on tiles of rows, which the processor takes several at a time."""
    height, width, depth = len(weights), boxes[:, 2].max(), log_laws.shape[1]
    sizes, background = np.zeros(width + 1), np.zeros(height + 1)
    for strip in other_strips:
        sizes[strip + 1] += 1
    sizes = sizes.cumsum()
    for block in range(len(boxes)):
        score = (sizes[boxes[block, 2]] - sizes[boxes[block, 0]]) * log_laws[block, 0]
        background[boxes[block, 1]] += score
        background[boxes[block, 3]] -= score
    counts, scores = np.empty((width + 1, depth, _TILE)), np.empty((height + 1, _TILE))
    gains, best, sums, likely = np.empty(_TILE), np.empty(_TILE), np.empty(height), np.empty(height, np.int64)
    prior_sums = weights.cumsum()
    for tile in range(first, last, _TILE):
        rows = min(_TILE, last - tile)
        counts[:] = 0
        for row in range(rows):
            for at in range(starts[tile + row], starts[tile + row + 1]):
                counts[np.uint64(other_strips[others[at]] + 1), channels[at], np.uint64(row)] += 1
        for strip in range(width):
            for channel in range(depth):
                for row in range(_TILE):
                    counts[strip + 1, channel, row] += counts[strip, channel, row]
        for strip in range(height + 1):
            for row in range(_TILE):
                scores[strip, row] = background[strip]
        for block in range(len(boxes)):
            x0, y0, x1, y1 = boxes[block, 0], boxes[block, 1], boxes[block, 2], boxes[block, 3]
            if sizes[x0] == sizes[x1]:
                continue
            for row in range(_TILE):
                gains[row] = 0
            for channel in range(depth):
                gain = (log_laws[block, channel] if channel else 0.0) - log_laws[block, 0]
                for row in range(_TILE):
                    gains[row] += gain * (counts[x1, channel, row] - counts[x0, channel, row])
            for row in range(_TILE):
                scores[y0, row] += gains[row]
            for row in range(_TILE):
                scores[y1, row] -= gains[row]
        best[:] = -np.inf
        for strip in range(height):
            for row in range(_TILE):
                scores[strip + 1, row] += scores[strip, row]
            if weights[strip] > 0:
                for row in range(_TILE):
                    best[row] = scores[strip, row] if scores[strip, row] > best[row] else best[row]
        for row in range(rows):
            current = strips[tile + row]
            if mode == METROPOLIS:
                proposal = search_sums(prior_sums, height, rng.random())
                strips[tile + row] = proposal if accepts(rng, scores[proposal, row] - scores[current, row]) else current
            elif mode == GIBBS or weights[current] > 1:
                weights[current] -= mode == RESTAURANT
                count, total = 0, 0.0
                for strip in range(height):
                    likely[count] = strip
                    count += int(scores[strip, row] - best[row] > _NEGLIGIBLE or strip == current)
                for at in range(count):
                    total += weights[likely[at]] * exp(min(scores[likely[at], row] - best[row], 0.0))
                    sums[at] = total
                strips[tile + row] = likely[search_sums(sums, count, rng.random())]
                weights[strips[tile + row]] += mode == RESTAURANT
