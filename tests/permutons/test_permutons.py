import pickle
from collections import Counter
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import kstest

from permclass import Perm, PermclassError, strategies
from permclass.permutons import (
    BaxterPermuton,
    BrownianSeparablePermuton,
    CustomPermuton,
    PermutationPermuton,
    UniformPermuton,
    XPermuton,
)
from permclass.permutons.permuton import pattern_of
from tests import naive
from tests.helpers import VECTORS, assert_follows

KNOWN = VECTORS["permutons"]
BROWNIAN = BrownianSeparablePermuton()
EXACT = [UniformPermuton(), XPermuton(), BROWNIAN, PermutationPermuton("2413")]


def law(permuton, size):
    return {Perm(values): permuton.pattern_probability(values) for values in naive.all_perms(size)}


def assert_mean(values, expected):
    assert abs(np.mean(values) - float(Fraction(expected))) < 4 * np.std(values) / len(values) ** 0.5


@pytest.mark.parametrize(("name", "permuton"), [("X", XPermuton()), ("brownian_separable", BROWNIAN)])
def test_exact_probabilities_match_the_vectors(name, permuton):
    for size in range(2, 6):
        assert {str(p): str(chance) for p, chance in law(permuton, size).items() if chance} == KNOWN[name][str(size)]


@pytest.mark.parametrize("permuton", EXACT, ids=repr)
def test_exact_laws_are_consistent_and_sampled(permuton):
    smaller, larger = law(permuton, 6), law(permuton, 7)
    deleted = Counter()
    for perm, chance in larger.items():
        for position in range(7):
            deleted[perm.delete(position)] += chance / 7
    assert (dict(deleted), sum(larger.values())) == (smaller, 1)
    rng = np.random.default_rng(0)
    assert_follows([permuton.sample_pattern(4, rng=rng) for _ in range(8000)], law(permuton, 4))


@settings(max_examples=25)
@given(strategies.perms(min_size=1, max_size=4))
def test_the_permuton_of_a_permutation_by_enumeration(perm):
    """Three points choose their cells, and an order in x and in y to break ties."""
    orders, tally = naive.all_perms(3), Counter()
    for cells, across, up in product(product(range(len(perm)), repeat=3), orders, orders):
        points = sorted(((cell, x), (perm[cell], y)) for cell, x, y in zip(cells, across, up, strict=True))
        tally[Perm(naive.standardize([y for _, y in points]))] += Fraction(1, 36 * len(perm) ** 3)
    assert law(PermutationPermuton(perm), 3) == dict(tally)


@pytest.mark.parametrize(
    ("permuton", "moments"),
    [
        (XPermuton(), KNOWN["moments"]["X"]),
        (BROWNIAN, KNOWN["moments"]["brownian_separable"]),
        (UniformPermuton(), {"1,1": "1/4", "2,2": "1/9", "3,3": "1/16"}),
        (BaxterPermuton(1000), {"1,1": "1/4", "2,2": "0.114"}),
    ],
    ids=lambda value: type(value).__name__,
)
def test_moments_and_marginals(permuton, moments):
    rng = np.random.default_rng(1)
    points = np.array([permuton.points(100, rng=rng) for _ in range(6000)])
    x, y = points[..., 0], points[..., 1]
    for powers, expected in moments.items():
        a, b = map(int, powers.split(","))
        assert_mean((x**a * y**b).mean(axis=1), expected)
    assert min(kstest(values, "uniform").pvalue for values in (x[:, 0], y[:, 0], x[:, -1], y[:, -1])) > 1e-4
    if permuton == BROWNIAN:
        products = x * y
        assert_mean((products[:, ::2] * products[:, 1::2]).mean(axis=1), KNOWN["E_x1y1x2y2_brownian_separable"])


def test_added_points_have_the_same_law_and_move_nothing():
    rng, grown = np.random.default_rng(2), []
    for _ in range(12_000):
        realization = BROWNIAN.realize(rng=rng)
        for _ in range(3):
            before, realization = realization, realization.add_point(rng=rng)
        grown.append(realization.points)
    assert np.array_equal(before.points, realization.points[:3])
    assert_follows(list(map(pattern_of, grown)), law(BROWNIAN, 4))
    products = np.prod(grown, axis=2)
    assert_mean((products[:, 1:] ** 2).mean(axis=1), "4/35")
    assert_mean(products[:, 0] * products[:, 3], KNOWN["E_x1y1x2y2_brownian_separable"])
    assert min(kstest(values, "uniform").pvalue for values in np.array(grown)[:, 3].T) > 1e-4


@settings(max_examples=20)
@given(st.integers(1, 200), st.integers(0, 999))
def test_added_points_stay_separable(count, seed):
    rng = np.random.default_rng(seed)
    realization = BROWNIAN.realize(count, rng=rng)
    for _ in range(50):
        realization = realization.add_point(rng=rng)
    assert pattern_of(realization.points).avoids("2413", "3142")


@pytest.mark.parametrize("pattern", ["123", "132", "1234", "1324", "2143", "2413"])
def test_baxter_densities(pattern):
    mean, error = KNOWN["baxter_monte_carlo"][pattern]
    estimate = BaxterPermuton(4000).estimate_pattern_probability(pattern, samples=200_000, rng=3)
    assert abs(estimate.value - mean) < 4 * np.hypot(estimate.standard_error, error) < mean / 3


def test_standard_errors_allow_for_a_shared_permuton():
    estimates = [BROWNIAN.estimate_pattern_probability("12", samples=20_000, rng=seed) for seed in range(40)]
    scores = [(estimate.value - 0.5) / estimate.standard_error for estimate in estimates]
    assert 0.65 < np.sqrt(np.mean(np.square(scores))) < 1.4
    assert estimates[0].standard_error > 2 * 0.5 / 20_000**0.5


@pytest.mark.parametrize("permuton", [*EXACT, BaxterPermuton(50)], ids=repr)
def test_permutons_are_values_with_pictures(permuton):
    assert {eval(repr(permuton)), pickle.loads(pickle.dumps(permuton))} == {permuton}
    assert (permuton.points(0).shape, permuton.sample_pattern(1)) == ((0, 2), Perm("1"))
    assert 1000 < len(permuton.to_svg()) < 10**6


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: BaxterPermuton().pattern_probability("123"), "estimate_pattern_probability"),
        (lambda: BaxterPermuton(0), "at least 1"),
        (lambda: XPermuton().points(10**12), "memory"),
        (lambda: PermutationPermuton(""), "empty"),
        (lambda: CustomPermuton(3), "function"),
        (lambda: CustomPermuton(lambda count, rng: rng.normal(size=(count, 2))).points(9, rng=0), "unit square"),
        (lambda: CustomPermuton(lambda count, rng: [(0, 0)]).points(9), "1 points when asked for 9"),
    ],
)
def test_misuse(call, cause):
    with pytest.raises(PermclassError, match=cause):
        call()
