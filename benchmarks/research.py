"""Statistics, occurrence counts, Wilf classes and inferred bases."""

from argparse import Namespace
from functools import partial
from itertools import combinations

import permuta
from permuta.bisc import bisc

import permclass as pc
from benchmarks.harness import best_time, duration, per_item, report, report_time
from permclass.classes import baxter


def research(options: Namespace) -> None:
    for pattern, size, small in (("132", 10**6, 500), ("1-32", 10**6, 0), ("2413", 2000, 200), ("2-41-3", 2000, 0)):
        theirs = permuta.Perm(value - 1 for value in pc.Perm.random(small, rng=options.seed))
        wanted = permuta.Perm(value - 1 for value in pc.Pattern(pattern).values)
        peer = (
            f"Permuta at size {small}: {duration(best_time(partial(theirs.count_occurrences_of, wanted), repeats=1))}"
            * bool(small)
        )
        seconds = best_time(partial(pc.Perm.random(size, rng=options.seed).count_occurrences, pattern))
        report_time(f"occurrences of {pattern} at size {size:,}", seconds, 1, peer)
    report_time("inversions over Av(1324) at 16", best_time(lambda: pc.Av("1324").distribution("inversions", 16)), 10)
    seconds, name = max(
        (best_time(partial(baxter.distribution, name, 12, method="general"), repeats=1), name)
        for name in pc.stats.STATISTICS
    )
    report_time(f"the slowest statistic over Baxter at 12 (`{name}`)", seconds, 3)
    perms = pc.Av().samples(10, 5000, rng=options.seed)
    peer = duration(
        per_item(permuta.Perm.count_inversions, [permuta.Perm(value - 1 for value in perm) for perm in perms])
    )
    report_time("size 10: `inversions`", per_item(pc.stats.inversions, perms), peer=f"Permuta {peer}")
    for work, bases in (
        ("all pairs of size 4", list(combinations(pc.Av().members(4), 2))),
        ("all patterns of size 5", list(pc.Av().members(5))),
    ):
        found = pc.wilf_classes(bases, 14)
        report_time(
            f"{work} to 14: {found.symmetry_classes} symmetry and {len(found)} Wilf classes",
            best_time(partial(pc.wilf_classes, bases, 14), repeats=1),
            10,
        )
    for work, holds in (
        ("West-2-stack-sortable", lambda p: pc.stats.stack_sorts(p) <= 2),
        ("Baxter", baxter.__contains__),
    ):
        members = [perm for size in range(8) for perm in pc.Av().members(size) if holds(perm)]
        ours = best_time(partial(pc.infer_basis, members, 7))
        theirs = best_time(
            partial(bisc, [permuta.Perm(value - 1 for value in perm) for perm in members], 4, 7), repeats=1
        )
        report(
            f"`infer_basis` of the {work} permutations to 7",
            duration(ours),
            "5x",
            theirs >= 5 * ours,
            f"BiSC {duration(theirs)}",
        )
