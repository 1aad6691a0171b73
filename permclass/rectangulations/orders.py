"""The linear extensions of arcs on 1..n, which are the fibres of the weak and strong maps."""

from bisect import bisect, insort
from collections import defaultdict
from collections.abc import Iterator

from permclass._runtime.arguments import Array
from permclass._runtime.job import Job
from permclass._runtime.memory import require_memory
from permclass.perms import Perm

__all__ = ["count_extensions", "extensions"]


def _successors(arcs: Array, size: int) -> list[set[int]]:
    successors: list[set[int]] = [set() for _ in range(size + 1)]
    for tail, head in arcs.T[((arcs > 0) & (arcs <= size)).all(axis=0)].tolist():
        successors[tail].add(head)
    return successors


def extensions(arcs: Array, size: int) -> Iterator[Perm]:
    """Yield them in lexicographic order."""
    successors, waiting = _successors(arcs, size), [0] * (size + 1)
    for heads in successors:
        for head in heads:
            waiting[head] += 1
    free = [label for label in range(1, size + 1) if not waiting[label]]
    order: list[int] = []
    tried = 0
    while True:
        if (at := bisect(free, tried)) < len(free):
            order.append(free.pop(at))
            for head in successors[order[-1]]:
                waiting[head] -= 1
                if not waiting[head]:
                    insort(free, head)
            tried = 0
            continue
        if len(order) == size:
            yield Perm(order)
        if not order:
            return
        tried = order.pop()
        for head in successors[tried]:
            if not waiting[head]:
                free.remove(head)
            waiting[head] += 1
        insort(free, tried)


def count_extensions(arcs: Array, size: int, job: Job) -> int:
    """Count them by their prefixes as sets, of which there can be exponentially many."""
    require_memory(size**2 / 8, "counting a fibre")
    successors, needs = _successors(arcs, size), [0] * (size + 1)
    for tail, heads in enumerate(successors):
        for head in heads:
            needs[head] |= 1 << tail
    # A prefix is known by the bit mask of its labels, and carries those of the labels that may come next.
    ways, free_after = {0: 1}, {0: sum(1 << label for label in range(1, size + 1) if not needs[label])}
    job.stage("", size)
    for _ in range(size):
        longer: defaultdict[int, int] = defaultdict(int)
        free_next = {}
        for at, (placed, count) in enumerate(ways.items()):
            free = choices = free_after[placed]
            while choices:
                bit = choices & -choices
                choices ^= bit
                grown = placed | bit
                longer[grown] += count
                if grown not in free_next:
                    opened = [1 << head for head in successors[bit.bit_length() - 1] if not needs[head] & ~grown]
                    free_next[grown] = free ^ bit | sum(opened)
            if at % 4096 == 0:
                require_memory((len(ways) + len(longer)) * (300 + size), "counting a fibre")
                job.advance()
        ways, free_after = longer, free_next
        job.advance(1)
    return sum(ways.values())
