"""A strictly typed user's script. CI checks it with mypy against the installed package."""

from fractions import Fraction
from typing import assert_type

import permclass as pc
from permclass import stats, verify
from permclass.classes import baxter
from permclass.processes import BBP, BPP, RelationalModel
from permclass.rectangulations import floorplans


def use() -> None:
    perm = pc.Av("1324", pc.Pattern("2-41-3")).sample(9, rng=0)
    assert_type(perm * perm.inverse(), pc.Perm)
    assert_type(perm[0], int)
    assert_type(stats.inversions(perm), int)
    assert_type(baxter.counts(5), list[int])
    assert_type(next(floorplans.members(3)).delete("top-left"), pc.Floorplan)
    assert_type(BPP().probability(perm), Fraction)
    assert_type(RelationalModel(BBP()).fit([[0, 1]]).perplexity([[0, 1]]), float)
    assert_type(verify.for_all(baxter, pc.Perm.is_simple, up_to=4), verify.Report)
