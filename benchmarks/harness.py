"""Timing, reporting and the C++ peer."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import geometric_mean

try:
    import resource
except ImportError:
    sys.exit("The benchmarks need a POSIX system.")

missed: list[str] = []


def best_time(work: Callable[[], object], clock: Callable[[], float] = time.process_time, repeats: int = 3) -> float:
    """Return the least of a few timings, after a run that warms the kernels."""
    work()
    timings = []
    for _ in range(repeats):
        began = clock()
        work()
        timings.append(clock() - began)
    return min(timings)


def per_item(function: Callable[..., object], items: Sequence[object]) -> float:
    return best_time(lambda: [function(item) for item in items], repeats=7) / len(items)


def fresh_process(code: str, **environment: str) -> tuple[float, str]:
    """Return the wall time and the output of a new interpreter."""
    began = time.perf_counter()
    result = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | environment, capture_output=True, text=True, check=True
    )
    return time.perf_counter() - began, result.stdout


def duration(seconds: float) -> str:
    for scale, unit in ((1, "s"), (1e-3, "ms")):
        if seconds >= scale:
            return f"{seconds / scale:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


def report(work: str, measured: str, target: str = "", met: bool = True, peer: str = "") -> None:
    print(f"| {work} | {measured} | {peer} | {target}{'' if met else ' **missed**'} |", flush=True)
    if not met:
        missed.append(work)


def report_time(work: str, seconds: float, at_most: float | None = None, peer: str = "") -> None:
    report(work, duration(seconds), duration(at_most) if at_most else "", seconds <= (at_most or seconds), peer)


def ratios(values: Sequence[float]) -> str:
    return f"{geometric_mean(values):.0f}x in geometric mean, {min(values):.1f}x at least"


def cpp_counts(program: str, basis: Sequence[str], size: int) -> tuple[float, list[int]]:
    """Return the CPU time of Kuszmaul's ``runtests``, and its counts from size 1."""
    with tempfile.TemporaryDirectory() as folder:
        source, result = Path(folder, "in"), Path(folder, "out")
        source.write_text(" ".join(basis) + "\n")
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([program, "av", source, result, str(size), "0"], check=True, capture_output=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        return seconds, list(map(int, result.read_text().splitlines()[1].split()))
