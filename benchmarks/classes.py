"""Counting and listing with the general engines."""

import sys
import time
from argparse import Namespace
from collections import deque
from functools import partial
from itertools import combinations, permutations
from statistics import geometric_mean

import numpy as np
import permuta

from benchmarks.harness import best_time, cpp_counts, duration, fresh_process, ratios, report, report_time
from permclass import Av, Pattern, Perm

FAMOUS = ["1324", "1342", "1234", "2413", "13254", "25314", "246135", "2413 3142", "2143 3412", "1234 1324"]


def counts(basis: object, size: int, workers: int = 1) -> list[int]:
    return Av(basis).counts(size, method="general", workers=workers, progress=False)  # a new class has no cache


def against_cpp(options: Namespace) -> None:
    if not options.cpp:
        print("Skipping the comparison with C++: no --cpp given.", file=sys.stderr)
        return
    rng = np.random.default_rng(options.seed)

    def random_basis(count: int, sizes: list[int]) -> list[str]:
        return sorted({str(Perm.random(rng.choice(sizes), rng=rng)) for _ in range(count)})

    def speedups(bases: list[list[str]], peer_seconds: float) -> list[float]:
        found = []
        for basis in bases:
            for size in range(9, 17):  # the peer stops at 16
                theirs, expected = cpp_counts(options.cpp, basis, size)
                if theirs > peer_seconds:
                    if counts(basis, size)[1:] != expected:
                        sys.exit(f"The counts differ for {basis}")
                    ours = best_time(partial(counts, basis, size))
                    print(f"{basis} to {size}: {duration(ours)}, C++ {duration(theirs)}", file=sys.stderr)
                    found.append(theirs / ours)
                    break
        return found

    few = [text.split() for text in FAMOUS]
    few += [random_basis(count, sizes) for count in (1, 2) for sizes in ([4], [5], [6], [7], *[[4, 5, 6, 7]] * 4)]
    found = speedups(few, 1.0)
    met = geometric_mean(found) >= 50 and min(found) >= 2
    report(f"{len(found)} bases of 1 or 2 patterns of size 4 to 7", ratios(found), "50x; 2x", met, "C++, over 1 s")
    many = [random_basis(n, sizes) for n in (3, 4, 6, 10, 15, 20, 30) for sizes in ([4, 5, 6], [5], [5, 6], [6])]
    found = speedups(many, 0.2)
    report(
        f"{len(found)} bases of 3 to 30 patterns of size 4 to 6",
        ratios(found),
        "2x",
        min(found) >= 2,
        "C++, over 0.2 s",
    )


def counting(options: Namespace) -> None:
    report_time("Av(1324) to 20", best_time(partial(counts, "1324", 20)), 10)
    one = best_time(partial(counts, "1324", 22), time.perf_counter)
    two = best_time(partial(counts, "1324", 22, 2), time.perf_counter)
    report_time("Av(1324) to 22, wall time", one, 60)
    code = "import permclass; permclass.Av('1324').count(22); print(open('/proc/self/status').read())"
    if sys.platform == "linux":
        peak = int(fresh_process(code)[1].split("VmHWM:")[1].split()[0]) * 1024 / 1e9
        report("the same, peak memory", f"{peak:.2f} GB", "2 GB", peak <= 2)
    report("the same on two threads", f"{one / two:.2f}x", "1.7x", one / two >= 1.7)
    walk = partial(Av, "2413", "3142")
    one, two = (best_time(lambda w=w: walk().count(16, method="walk", workers=w), time.perf_counter) for w in (1, 2))
    report("a long walk on two threads", f"{one / two:.2f}x", "1.7x", one / two >= 1.7)

    marks = [chosen for count in range(1, 6) for chosen in combinations(range(5), count)]
    patterns = [Pattern(values, adjacent_positions=chosen) for values in permutations(range(4)) for chosen in marks]
    seconds, slowest = max((best_time(partial(counts, pattern, 16), repeats=1), pattern) for pattern in patterns)
    report_time(f"the slowest of all {len(patterns)} vincular patterns of size 4 to 16, `{slowest}`", seconds, 3)

    def baxter_by_permuta() -> int:
        basis = [permuta.VincularPatt(permuta.Perm(p), [2]) for p in ((1, 3, 0, 2), (2, 0, 3, 1))]
        return sum(perm.avoids(*basis) for perm in permuta.Perm.of_length(9))

    peer = f"Permuta {duration(best_time(baxter_by_permuta, repeats=1))}"
    report_time("Av(2-41-3, 3-14-2) to 9", best_time(partial(counts, "2-41-3 3-14-2", 9)), peer=peer)


def listing(options: Namespace) -> None:
    def permuta_rate() -> float:
        began = time.process_time()
        count = sum(1 for _ in permuta.Av([permuta.Perm((0, 2, 1, 3))]).of_length(10))
        return count / (time.process_time() - began) / 1e6

    report_time("`array` of Av(1324) at 12", best_time(lambda: Av("1324").array(12, method="general")), 2)
    rate = 3.824112 / best_time(lambda: deque(Av("1324").members(11, method="general"), maxlen=0))
    report("`members`, millions a second", f"{rate:.1f}", "2", rate >= 2, f"Permuta {permuta_rate():.2f}")
    report_time("100,000 samples of Av(1324) at 16", best_time(lambda: Av("1324").samples(16, 100_000, rng=0)))
    code = (
        "import os, sys, permclass.cli as cli; sys.stdout = open(os.devnull, 'w'); cli.main('list 1324 -n11'.split())"
    )
    report_time("`permclass list 1324 -n 11`, wall time", min(fresh_process(code)[0] for _ in range(2)))
