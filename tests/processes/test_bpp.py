from collections import Counter
from fractions import Fraction
from itertools import accumulate, islice
from math import factorial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from permclass import Perm, PermclassError
from permclass.processes import BPP
from tests import naive
from tests.helpers import VECTORS, assert_follows


def by_definition(uniforms):
    perm = [1]
    for label, u in enumerate(uniforms[1:], 2):
        if u < uniforms[label - 2]:
            site = perm.index(min(x for x in accumulate(perm, max) if uniforms[x - 1] > u))
        else:
            site = perm.index(min(y for y in accumulate(perm[::-1], max) if uniforms[y - 1] < u)) + 1
        perm.insert(site, label)
    return Perm(perm)


@given(st.lists(st.floats(0, 1), min_size=1, max_size=40, unique=True), st.integers(1, 40))
def test_from_uniforms_and_the_projection(uniforms, size):
    perm, size = BPP().from_uniforms(uniforms), min(size, len(uniforms))
    assert perm == by_definition(uniforms)
    assert BPP().project(perm, size) == by_definition(uniforms[:size])


def test_the_law_through_size_8():
    previous = {Perm(""): 1}
    for size in range(1, 9):
        law = BPP().law(size)
        tally = Counter(by_definition(order) for order in naive.all_perms(size))
        assert law == {perm: Fraction(count, factorial(size)) for perm, count in tally.items()}
        assert (list(map(tuple, law)), sum(law.values())) == (naive.family("baxter", size), 1)
        projected = Counter()
        for perm, chance in law.items():
            projected[BPP().project(perm, size - 1)] += chance
        assert projected == previous
        previous = law
        if size < 7:
            assert {str(perm): str(chance) for perm, chance in law.items()} == VECTORS["bpp_mu"][str(size)]


def test_the_vectors():
    for case in VECTORS["bpp_mu_larger"]:
        assert BPP().probability(case["perm"]) == Fraction(case["mu"])
    for case in VECTORS["bpp_traces"]:
        assert [list(BPP().from_uniforms(case["U"][: len(perm)])) for perm in case["perms"]] == case["perms"]
    assert BPP().probability("2413") == 0
    assert BPP().transition_probabilities("213") == {Perm("4213"): 0.25, Perm("2143"): 0.5, Perm("2134"): 0.25}


@given(st.integers(1, 20), st.integers(0, 999))
def test_growing(size, seed):
    perms = list(islice(BPP().grow(rng=seed), size))
    assert perms == [BPP().sample(n, rng=seed) for n in range(1, size + 1)]
    plans = list(islice(BPP().grow_floorplans(rng=seed), size))
    assert [plan.delete() for plan in plans[1:]] == plans[:-1]
    assert sum(BPP().transition_probabilities(perms[-1]).values()) == 1


def test_samples_follow_the_law():
    rng = np.random.default_rng(0)
    assert_follows([BPP().sample(6, rng=rng) for _ in range(20_000)], BPP().law(6))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: BPP().from_uniforms([0.5, 0.1, 0.5]), "0.5 is repeated"),
        (lambda: BPP().from_uniforms([0.5, float("nan")]), "between 0 and 1"),
        (lambda: BPP().from_uniforms(0.5), "numbers"),
        (lambda: BPP().project("2413", 2), "not Baxter"),
        (lambda: BPP().project("21", 3), "out of range"),
        (lambda: BPP().law(20), "memory"),
        (lambda: BPP().transition_probabilities("2413"), "2-41-3"),
    ],
)
def test_misuse(call, cause):
    with pytest.raises(PermclassError, match=cause):
        call()
