"""The checkers."""

import tempfile
import time
from argparse import Namespace
from concurrent.futures import ProcessPoolExecutor

from numba import njit

from benchmarks.harness import best_time, fresh_process, report, report_time
from permclass import Perm, verify
from permclass.classes import baxter


def verification(options: Namespace) -> None:
    seconds = best_time(lambda: verify.for_all(baxter, lambda p: True, start=11, up_to=11))
    report_time("`for_all`, for each member of a trivial predicate", seconds / baxter.count(11), 1e-6)

    @njit(nogil=True)
    def sums_right(row):
        return row.sum() == len(row) * (len(row) + 1) // 2

    report_time(
        "a numba predicate on the Baxter permutations of size 12",
        best_time(lambda: verify.for_all(baxter, sums_right, start=12, up_to=12)),
        2,
    )

    def heavy(perm: Perm) -> bool:
        return sum(a * b for _ in range(60) for a in perm for b in perm) > 0

    with ProcessPoolExecutor(2) as pool:
        one, two = (
            best_time(lambda e=e: verify.for_all(baxter, heavy, up_to=8, executor=e), time.perf_counter, 2)
            for e in (None, pool)
        )
    report("a heavy Python predicate on two processes", f"{one / two:.2f}x", "1.7x", one / two >= 1.7)
    code = "from permclass.cli import main; main(['verify'])"
    with tempfile.TemporaryDirectory() as empty:
        report_time(
            "`permclass verify`, wall time, nothing compiled yet", fresh_process(code, NUMBA_CACHE_DIR=empty)[0], 60
        )
        report_time("the same again", fresh_process(code, NUMBA_CACHE_DIR=empty)[0], 60)
