"""Single permutations, and starting up."""

import tempfile
from argparse import Namespace
from functools import partial
from itertools import combinations, permutations

import numpy as np
import permpy
import permuta
from sympy.combinatorics import Permutation

from benchmarks.harness import best_time, duration, fresh_process, per_item, report_time
from permclass import Av, Pattern, Perm


def small_operations(options: Namespace) -> None:
    rng = np.random.default_rng(options.seed)
    lists = [rng.permutation(10).tolist() for _ in range(5000)]
    kinds = {"permclass": Perm, "Permuta": permuta.Perm, "permpy": permpy.Permutation, "SymPy": Permutation}
    perms = {name: list(map(kind, lists)) for name, kind in kinds.items()}
    ours, permutas, permpys = (kinds[name]([1, 3, 0, 2]) for name in ("permclass", "Permuta", "permpy"))
    operations = {
        "`contains`": {
            "permclass": lambda p: p.contains(ours),
            "Permuta": lambda p: p.contains(permutas),
            "permpy": lambda p: permpys.involved_in(p),
        },
        "checked construction": kinds | {"Permuta": permuta.Perm.from_iterable_validated},
        "inverse": dict.fromkeys(kinds, lambda p: p.inverse()) | {"SymPy": lambda p: ~p},
        "composition": dict.fromkeys(kinds, lambda p: p * p),
        "`is_simple`": dict.fromkeys(["permclass", "Permuta", "permpy"], lambda p: p.is_simple()),
    }
    for work, functions in operations.items():
        inputs = dict.fromkeys(kinds, lists) if "construction" in work else perms
        times = {name: per_item(function, inputs[name]) for name, function in functions.items()}
        seconds, best = times.pop("permclass"), min(times, key=times.__getitem__)
        target = times[best] / (2 if "contains" in work else 1)
        report_time(f"size 10: {work}", seconds, target, f"{best} {duration(times[best])}")


def long_searches(options: Namespace) -> None:
    rng = np.random.default_rng(options.seed)

    def separable(size: int) -> Perm:
        if size == 1:
            return Perm("1")
        cut = int(rng.integers(1, size))
        return (Perm.direct_sum if rng.random() < 0.5 else Perm.skew_sum)(separable(cut), separable(size - cut))

    def merged_runs(count: int) -> Perm:
        return Perm.standardize(rng.integers(count, size=5000))

    layered = Perm("").direct_sum(*(Perm.identity(50).reverse() for _ in range(100)))
    hosts = {
        image
        for host in (Perm.identity(5000), separable(5000), layered, *map(merged_runs, (2, 3)))
        for image in host.symmetries()
    }
    marks = [chosen for count in range(3) for chosen in combinations((1, 2, 3), count)]
    patterns = [Pattern(values, adjacent_positions=chosen) for values in permutations(range(4)) for chosen in marks]
    pairs = [(host, pattern) for host in hosts for pattern in patterns if host.avoids(pattern)]
    slowest = max(best_time(partial(host.contains, pattern), repeats=1) for host, pattern in pairs)
    report_time(f"`contains` at size 5,000: the slowest of {len(pairs):,} avoided size-4 patterns", slowest, 1)

    host = separable(300)
    theirs = permuta.Perm(value - 1 for value in host)
    peer = best_time(lambda: theirs.avoids(permuta.Perm((1, 3, 0, 2)), permuta.Perm((2, 0, 3, 1))), repeats=1)
    report_time(
        "avoiding 2413 and 3142 at size 300",
        best_time(lambda: host.avoids("2413", "3142")),
        peer=f"Permuta {duration(peer)}",
    )
    report_time("the identity of size 10,000 in Av(321)", best_time(lambda: Perm.identity(10_000) in Av("321")))


def startup(options: Namespace) -> None:
    peer = min(fresh_process("import permuta")[0] for _ in range(3))
    ours = min(fresh_process("import permclass")[0] for _ in range(3))
    report_time("`import permclass`, wall time", ours, 0.3, f"Permuta {duration(peer)}")
    for work, question, target in (
        ("a first small question", "pc.Perm.random(10).contains('2413'); pc.Av('1324', '2-41-3').counts(7)", 2),
        ("a first large count", "pc.Av('1324', '2-41-3').counts(16)", None),
    ):
        with tempfile.TemporaryDirectory() as empty:
            seconds = fresh_process(f"import permclass as pc; {question}", NUMBA_CACHE_DIR=empty)[0]
        report_time(f"{work}, nothing compiled yet", seconds, target)
