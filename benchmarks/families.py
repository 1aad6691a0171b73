"""The named families. Each timing uses a new class, which has no cached table."""

from argparse import Namespace
from functools import partial

import numpy as np
import permuta.bisc.perm_properties

from benchmarks.harness import best_time, duration, report, report_time
from permclass import Av, Perm, classes
from permclass.classes import baxter, two_clumped
from permclass.classes.named import NAMED

MILLION = 10**6


def families(options: Namespace) -> None:
    rng = np.random.default_rng(options.seed)
    members = {
        name: NAMED[name].sample(MILLION, rng=rng)
        for name in ("baxter", "twisted_baxter", "separable", "separable_skew_merged")
    }
    rising = rng.random(MILLION) < 0.5
    members["skew_merged"] = Perm.standardize(np.where(rising, 1, -1) * (np.arange(MILLION) - MILLION / 2))
    members["semi_baxter"] = members["two_clumped"] = members["twisted_baxter"]
    pieces = classes.strong_baxter.samples(100, MILLION // 100, rng=rng)
    members["strong_baxter"] = Perm().direct_sum(*pieces)
    if not all(member in NAMED[name] for name, member in members.items()):
        raise SystemExit("A sample is not in its family")
    seconds, name = max((best_time(partial(NAMED[name].__contains__, p)), name) for name, p in members.items())
    report_time(f"membership at size 10^6, the slowest family (`{name}`)", seconds, 0.3)
    wild = Perm.random(MILLION, rng=rng)
    report_time("the clumps of every descent of a random permutation of size 10^6", best_time(wild.max_clumps), 0.3)

    for name in ("baxter", "separable", "separable_skew_merged", "twisted_baxter"):
        target = None if name == "twisted_baxter" else 1
        report_time(f"`{name}.sample(10**6)`", best_time(partial(NAMED[name].sample, MILLION, rng=rng)), target)
    for name, first, then in (("two_clumped", 10, 0.01), ("semi_baxter", None, None), ("strong_baxter", None, None)):
        family = NAMED[name]
        report_time(
            f"`{name}.sample(300)`, the first", best_time(lambda f=family: Av(f.basis).sample(300), repeats=1), first
        )
        report_time(
            "each later one", best_time(lambda f=family: [f.sample(300, rng=rng) for _ in range(50)]) / 50, then
        )

    report_time("`baxter.count(10_000)`", best_time(lambda: Av(baxter.basis).count(10_000)), 0.5)
    report_time("`two_clumped.count(200)`", best_time(lambda: Av(two_clumped.basis).count(200)), 2)
    for name, size in (("baxter", 12), ("two_clumped", 11)):
        rate = NAMED[name].count(size) / best_time(lambda f=NAMED[name], n=size: Av(f.basis).array(n)) / 1e6
        report(f"`{name}.array({size})`, millions a second", f"{rate:.0f}", "80", rate >= 80)

    theirs = permuta.Perm(value - 1 for value in baxter.sample(80, rng=rng))
    peer = best_time(lambda: permuta.bisc.perm_properties.baxter(theirs), repeats=1)
    report_time(
        "is it Baxter, at size 80",
        best_time(partial(baxter.__contains__, Perm(theirs))),
        peer=f"Permuta {duration(peer)}",
    )
