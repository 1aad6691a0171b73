"""The graph of states: one path from an opening state for each member, in lexicographic order."""

from collections.abc import Iterator, Mapping
from functools import partial
from math import factorial

import numpy as np

from permclass._runtime.arguments import Array
from permclass._runtime.job import Job
from permclass._runtime.memory import require_memory
from permclass.classes._merge._kernels_states import add_children, expand, renumber
from permclass.classes._merge._kernels_threats import FATAL, count_survivors
from permclass.classes._merge.automaton import Automaton, State
from permclass.classes._merge.keys import KeySet

__all__ = ["StateGraph", "children"]

_BATCH = 1 << 17  # threats moved in one kernel call
_BIG_INTEGER = 56  # bytes, with its pointer


class StateGraph:
    """The states with r values unplaced are numbered from 0, for each r from ``floor`` up.

    ``edges[r][state, v]`` is the state after placing the v-th smallest of them, or FATAL. ``counts[r][state]``
    is the number of ways to finish, and ``counts[r][FATAL]`` is 0. At ``floor`` and below, every order of the
    last values is tested at once as a bit, which is far quicker and leaves no edges to follow.
    """

    def __init__(self, automaton: Automaton, roots: Mapping[int, State | None], floor: int, job: Job) -> None:
        """``roots[r]`` is a state with r values unplaced to start from."""
        self._job = job
        top = max(roots)
        floor = min(floor, top)
        self.nbytes = self.peak_bytes = automaton.nbytes
        self.work = 0.0  # nanoseconds, roughly
        self.edges: dict[int, Array] = {}
        self.counts: dict[int, Array] = {}
        self.roots = dict.fromkeys(roots, FATAL)

        states = KeySet()
        spoiled = list(automaton.spoiled_orders(floor))
        for left in range(top, -1, -1):
            if (root := roots.get(left)) is not None:
                self.roots[left] = int(states.add_lists([root])[0])
            states.freeze()
            if left > floor:
                job.stage(f"entry {top - left + 1} of {top - floor}", states.size)
                states = self._expand(states, automaton, left)
            else:
                counts = self.counts[left] = np.zeros(states.size + 1, np.int64)
                job.stage("the last entries", states.size)
                job.split(partial(_finish, states, spoiled[left], factorial(left), counts), states.size, 4096)
                self.work += spoiled[left].shape[1] * (states.mass + 2 * states.size) / 8
                states = KeySet()
        job.stage("adding up", sum(map(len, self.edges.values())))
        for left in range(floor + 1, top + 1):
            self.counts[left] = self._add_up(self.edges[left], self.counts[left - 1])

    def count(self, size: int) -> int:
        return int(self.counts[size][self.roots[size]])

    def _expand(self, states: KeySet, automaton: Automaton, left: int) -> KeySet:
        job, words = self._job, automaton.layers[left - 1].implied.shape[1]
        self._reserve(4 * left * states.size, states.nbytes)
        edges = self.edges[left] = np.full((states.size, left), FATAL, np.int32)
        flat = edges.reshape(-1)
        self.work += left * (12 * states.size + (3 + words / 8) * states.mass)
        batches = list(_batches(states, _BATCH // left))
        # Each thread fills a set of its own, from neighbouring states while it can: they share most children.
        shares = np.array_split(np.arange(len(batches)), max(1, min(job.workers, len(batches) // 2)))
        queues = [[batches[index] for index in share[::-1]] for share in shares]
        found = [KeySet() for _ in queues]

        def work(worker: int) -> list[tuple[int, int]]:
            done = []
            while batch := _take(queues, worker):
                start, stop = batch
                found[worker].add(*children(automaton, left, states.data, states.starts, start, stop), flat)
                self._reserve(0, states.nbytes + sum(part.nbytes for part in found) * 3 // 2)
                job.advance(stop - start)
                done.append(batch)
            return done

        done_by = job.map(work, range(len(queues)))
        for other, done in zip(found[1:], done_by[1:], strict=True):
            numbers = found[0].absorb(other, job)
            for start, stop in done:
                renumber(flat[start * left : stop * left], numbers)
        return found[0]

    def _add_up(self, edges: Array, below: Array) -> Array:
        if below.dtype != object and int(below.max()) * edges.shape[1] < 2**63:
            self._reserve(8 * len(edges))
            counts = np.zeros(len(edges) + 1, np.int64)
            self._job.split(lambda start, stop: add_children(edges, below, start, stop, counts), len(edges), 1 << 16)
            return counts
        self._reserve((_BIG_INTEGER + int(below.max()).bit_length() // 7) * len(edges), _BIG_INTEGER * len(below))
        below, counts = below.astype(object), np.zeros(len(edges) + 1, object)
        for start, stop in self._job.slices(0, len(edges), 256):
            counts[start:stop] = below[edges[start:stop]].sum(axis=1)
        self.work += 30 * edges.size
        return counts

    def _reserve(self, lasting: int, passing: int = 0) -> None:
        self.nbytes += lasting
        self.peak_bytes = max(self.peak_bytes, self.nbytes + passing)
        require_memory(self.nbytes + passing, "the table of merged prefixes")


def children(
    automaton: Automaton, left: int, states: Array, state_starts: Array, start: int, stop: int
) -> tuple[Array, Array, Array]:
    """Return the keys that follow some states, where each starts, and its place ``state * left + value``."""
    keys = np.empty(2 * left * int(state_starts[stop] - state_starts[start]), np.uint16)
    starts = np.empty(left * (stop - start) + 1, np.int64)
    places = np.empty_like(starts)
    moves, implied = automaton.layers[left].moves, automaton.layers[left - 1].implied
    count = expand(states, state_starts, start, stop, moves, implied, keys, starts, places)
    return keys, starts, places[:count]


def _finish(states: KeySet, spoiled: Array, total: int, counts: Array, start: int, stop: int) -> None:
    count_survivors(states.data, states.starts, start, stop, spoiled, total, counts)


def _batches(states: KeySet, mass: int) -> Iterator[tuple[int, int]]:
    start = 0
    while start < states.size:
        fitting = int(np.searchsorted(states.starts[: states.size + 1], states.starts[start] + mass, "right"))
        stop = max(fitting - 1, start + 1)
        yield start, stop
        start = stop


def _take(queues: list[list[tuple[int, int]]], worker: int) -> tuple[int, int] | None:
    """Return the worker's next batch, or else the last one of the busiest worker."""
    try:
        return queues[worker].pop() if queues[worker] else max(queues, key=len).pop(0)
    except IndexError:
        return None
