"""Moves of the Mondrian process. ``nodes`` lists the tree in preorder, with times as shares of the budget.

With n cuts the density is budget**n exp(-budget * exposure), where the exposure sums each node's half-perimeter
times its lifetime.
"""

from math import exp, expm1, log, log1p

import numpy as np

from permclass._runtime.arguments import Array
from permclass._runtime.kernel import inlined, kernel
from permclass.processes.relational._kernels_likelihood import Scorer, box_score, moved_score
from permclass.processes.relational.samplers._kernels_places import accepts, move_rows, pick

# After the box. A leaf has AXIS -1 and DIES 1.
AXIS, CUT, BORN, DIES, SCORE = 4, 5, 6, 7, 8
WIDTH = 9


@inlined
def half_perimeter(nodes: Array, node: int) -> float:
    return float(nodes[node, 2] - nodes[node, 0] + nodes[node, 3] - nodes[node, 1])


@inlined
def subtree_end(nodes: Array, node: int) -> int:
    owed = 1
    while owed:
        owed += 1 if nodes[node, AXIS] >= 0 else -1
        node += 1
    return node


@kernel
def score_leaves(scorer: Scorer, nodes: Array) -> None:
    for node in range(len(nodes)):
        if nodes[node, AXIS] < 0:
            nodes[node, SCORE] = box_score(scorer, nodes[node, 0], nodes[node, 1], nodes[node, 2], nodes[node, 3])


@kernel
def shift_cuts(
    scorer: Scorer, nodes: Array, budget: float, redraw: bool, rng: "np.random.Generator", proposals: int
) -> None:
    """Move cuts by a random walk, or if ``redraw`` to a uniform place."""
    score_leaves(scorer, nodes)
    scores = np.zeros(len(nodes))
    for _ in range(proposals):
        node = pick(rng, len(nodes))
        if nodes[node, AXIS] < 0:
            continue
        axis, old, end = int(nodes[node, AXIS]), nodes[node, CUT], subtree_end(nodes, node)
        span = nodes[node, axis + 2] - nodes[node, axis]
        new = (
            nodes[node, axis] + span * rng.random()
            if redraw
            else old + span * rng.standard_normal() * exp(-5 * rng.random()) / 2
        )
        gain = 0.0
        for other in range(node + 1, end):
            if nodes[other, axis] == old or nodes[other, axis + 2] == old:
                side = axis if nodes[other, axis] == old else axis + 2
                growth = new - old if side > axis else old - new
                if nodes[other, axis + 2] - nodes[other, axis] + growth <= 0:
                    gain = -np.inf
                    break
                gain -= budget * growth * (nodes[other, DIES] - nodes[other, BORN])
                if nodes[other, AXIS] < 0:
                    scores[other] = moved_score(scorer, nodes, other, side, new)
                    gain += scores[other] - nodes[other, SCORE]
        if accepts(rng, gain):
            nodes[node, CUT] = new
            for other in range(node + 1, end):
                if nodes[other, axis] == old or nodes[other, axis + 2] == old:
                    nodes[other, axis if nodes[other, axis] == old else axis + 2] = new
                    nodes[other, SCORE] = scores[other]


@kernel
def grow_factor(size: int, perimeter: float, time_left: float) -> float:
    """Return the log odds of proposing to prune, against to grow, in a tree of ``size`` nodes before growing."""
    return log(size / (size + 2) * perimeter * time_left)


@kernel
def grow_or_prune(
    scorer: Scorer, nodes: Array, size: int, budget: float, rng: "np.random.Generator", proposals: int
) -> int:
    """Cut a leaf, or undo a cut between two leaves. Return the new size; ``nodes`` has room to grow."""
    score_leaves(scorer, nodes[:size])
    spare = np.empty(nodes.size)
    for _ in range(proposals):
        node = pick(rng, size)
        growing, perimeter, born = nodes[node, AXIS] < 0, half_perimeter(nodes, node), nodes[node, BORN]
        if growing:
            along, width = rng.random() * perimeter, nodes[node, 2] - nodes[node, 0]
            axis = int(along >= width)
            cut, time = nodes[node, axis] + along - axis * width, born + rng.random() * (1 - born)
            if not nodes[node, axis] < cut < nodes[node, axis + 2]:
                continue
            first, second = moved_score(scorer, nodes, node, axis + 2, cut), moved_score(scorer, nodes, node, axis, cut)
            whole = nodes[node, SCORE]
        elif nodes[node + 1, AXIS] < 0 and nodes[node + 2, AXIS] < 0:
            axis, cut, time = int(nodes[node, AXIS]), nodes[node, CUT], nodes[node, DIES]
            first, second = nodes[node + 1, SCORE], nodes[node + 2, SCORE]
            whole = box_score(scorer, nodes[node, 0], nodes[node, 1], nodes[node, 2], nodes[node, 3])
        else:
            continue
        gain = (
            first + second - whole + log(budget) - budget * (1 - time) * (nodes[node, 3 - axis] - nodes[node, 1 - axis])
        )
        gain += grow_factor(size if growing else size - 2, perimeter, 1 - born)
        if not accepts(rng, gain if growing else -gain):
            continue
        if growing:
            move_rows(nodes, node, size, 2, spare)
            size += 2
            for column in range(WIDTH):
                nodes[node + 1, column] = nodes[node, column]
            nodes[node + 1, axis + 2] = nodes[node + 2, axis] = nodes[node, CUT] = cut
            nodes[node + 1, BORN] = nodes[node + 2, BORN] = nodes[node, DIES] = time
            nodes[node, AXIS], nodes[node + 1, SCORE], nodes[node + 2, SCORE] = axis, first, second
        else:
            move_rows(nodes, node + 3, size, -2, spare)
            size -= 2
            nodes[node, AXIS], nodes[node, DIES], nodes[node, SCORE] = -1, 1, whole
    return size


@kernel
def draw_times(nodes: Array, rng: "np.random.Generator", budget: float) -> None:
    """Gibbs steps: between its parent's and its children's, a cut's time has an exponential density."""
    for node in range(len(nodes)):
        if nodes[node, AXIS] >= 0:
            axis, right = int(nodes[node, AXIS]), subtree_end(nodes, node + 1)
            latest = min(nodes[node + 1, DIES], nodes[right, DIES])
            rate = budget * (nodes[node, 3 - axis] - nodes[node, 1 - axis])
            time = latest + log1p(rng.random() * expm1(-rate * (latest - nodes[node, BORN]))) / rate
            if nodes[node, BORN] < time < latest:
                nodes[node, DIES] = nodes[node + 1, BORN] = nodes[right, BORN] = time


@kernel
def rotate_cuts(nodes: Array, rng: "np.random.Generator", proposals: int) -> None:
    """Let a cut and a parallel one just below it trade times. The blocks stay as they are."""
    inner = np.empty(WIDTH)
    for _ in range(proposals):
        node, from_right = pick(rng, len(nodes)), pick(rng, 2)
        if nodes[node, AXIS] < 0:
            continue
        axis, right = int(nodes[node, AXIS]), subtree_end(nodes, node + 1)
        child, rising = (right, node + 1) if from_right else (node + 1, right)
        if nodes[child, AXIS] != axis or nodes[rising, DIES] <= nodes[child, DIES]:
            continue
        # Of the three subtrees, the middle one is born late either way. The outer two trade their times of birth.
        second = subtree_end(nodes, child + 1)
        outer, early, late = second if from_right else child + 1, nodes[node, DIES], nodes[child, DIES]
        # The exposure is unchanged: in both trees two boxes of the same total size live from one time to the other.
        nodes[rising, BORN], nodes[outer, BORN] = late, early
        inner[:] = nodes[child]
        inner[CUT], nodes[node, CUT] = nodes[node, CUT], nodes[child, CUT]
        inner[axis + 2 * from_right], inner[axis + 2 - 2 * from_right] = (
            nodes[node, CUT],
            nodes[node, axis + 2 - 2 * from_right],
        )
        step, target = (-1, node + 1) if from_right else (1, second - 1)
        for at in range(child, target, step):
            for column in range(WIDTH):
                nodes[at, column] = nodes[at + step, column]
        nodes[target] = inner
