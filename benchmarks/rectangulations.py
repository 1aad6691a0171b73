"""The bijections, each to or from plain data, and pictures."""

from argparse import Namespace
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from benchmarks.harness import best_time, duration, per_item, report, report_time
from permclass import Floorplan, Perm, Rectangulation
from permclass.classes import baxter
from permclass.rectangulations import BipolarOrientation, PathTriple, TwinTrees


def parts(value: object, *names: str) -> list[Any]:
    return [getattr(value, name) for name in names]


# Each direction builds or reads the whole of the other object, so nothing is left to a lazy attribute.
MAPS: dict[str, tuple[Callable[[Perm], Any], Callable[[Any], Perm]]] = {
    "floorplan rooms": (lambda p: Floorplan.from_baxter(p).rooms, lambda r: Floorplan.from_rooms(r).to_baxter()),
    "weak map rooms": (lambda p: Floorplan.from_perm(p).rooms, lambda r: Floorplan.from_rooms(r).to_twisted_baxter()),
    "strong map rooms": (
        lambda p: Rectangulation.from_perm(p).rooms,
        lambda r: Rectangulation.from_rooms(r).to_two_clumped(),
    ),
    "twin trees": (lambda p: parts(TwinTrees.from_baxter(p), "first", "second"), lambda x: TwinTrees(*x).to_baxter()),
    "paths": (
        lambda p: parts(PathTriple.from_baxter(p), "upper", "middle", "lower"),
        lambda x: PathTriple(*x).to_baxter(),
    ),
    "bipolar orientation": (
        lambda p: parts(BipolarOrientation.from_baxter(p), "outgoing", "incoming"),
        lambda x: BipolarOrientation(*x).to_baxter(),
    ),
}


def bijections(options: Namespace) -> None:
    rng = np.random.default_rng(options.seed)
    for name, (forward, backward) in MAPS.items():
        draw = Perm.random if "map" in name else baxter.sample
        times = {}
        for size in (10**5, 10**6):
            perm = draw(size, rng=rng)
            times[size] = (
                best_time(partial(forward, perm), repeats=2),
                best_time(partial(backward, forward(perm)), repeats=2),
            )
        there, back = times[10**6]
        growth = (there + back) / sum(times[10**5])
        measured = f"{duration(there)}; {duration(back)}; {growth:.0f}x the time at 10^5"
        report(f"{name} at 10^6, to; from", measured, "2 s each", max(there, back) <= 2)
        small = [draw(9, rng=rng) for _ in range(2000)]
        report_time("a round trip at size 9", per_item(lambda p, f=forward, b=backward: b(f(p)), small), 20e-6)
    rooms = np.sqrt(Rectangulation.from_perm(Perm.random(10**6, rng=rng)).to_numpy())[rng.permutation(10**6)]
    report_time(
        "`Rectangulation.from_rooms` of 10^6 shuffled float rooms",
        best_time(partial(Rectangulation.from_rooms, rooms), repeats=2),
        2,
    )


def pictures(options: Namespace) -> None:
    perm = Perm.random(10**6, rng=options.seed)
    for name, value in (("permutation", perm), ("floorplan", Floorplan.from_perm(perm))):
        megabytes = len(value.to_svg()) / 1e6
        report(
            f"the SVG of a {name} of size 10^6",
            f"{duration(best_time(value.to_svg))}, {megabytes:.2f} MB",
            "1 MB",
            megabytes < 1,
        )
