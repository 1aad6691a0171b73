import pickle
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy.combinatorics import Permutation

from permclass import LimitError, Perm, PermclassError, strategies
from tests import naive
from tests.helpers import assert_uniform

# Storage changes after size 255.
any_perms = strategies.perms() | st.builds(
    lambda size, seed: Perm.random(size, rng=seed), st.integers(253, 258), st.integers(0, 99)
)


@pytest.mark.parametrize(
    "source",
    [
        "25314",
        "2 5 3 1 4",
        "2,5,3,1,4",
        "[2, 5, 3, 1, 4]",
        "(2, 5, 3, 1, 4)",
        "[2 5 3 1 4]",
        "14203",
        (2, 5, 3, 1, 4),
        [1, 4, 2, 0, 3],
        np.array([2, 5, 3, 1, 4], np.uint8),
        list(np.array([2, 5, 3, 1, 4])),
        Permutation([1, 4, 2, 0, 3]),
    ],
    ids=repr,
)
def test_notations(source):
    assert list(Perm(source)) == [2, 5, 3, 1, 4]


@pytest.mark.parametrize(
    ("source", "error", "cause"),
    [
        ([1, 2, 2], ValueError, "2 is repeated and 3 is missing"),
        ([1, 2, 4], ValueError, "3 is missing and 4 is out of range"),
        ([0, 2], ValueError, "1 is missing"),
        ([-1, 1], ValueError, "-1 is out of range"),
        ([1, 10**5000], ValueError, "2 is missing"),
        ([*range(255), 0], ValueError, "0 is repeated"),
        (np.arange(2, 500), ValueError, "1 is missing"),
        (np.array([2**32 + 1, *range(2, 500)]), ValueError, "1 is missing"),
        (np.eye(2, dtype=int), ValueError, "flat"),
        ("(1 2 3)", ValueError, "from_cycles"),
        ("2-41-3", ValueError, "pattern"),
        ([1.0, 2.0], TypeError, "standardize"),
        ([True, False], TypeError, "integer"),
        ([2, True], TypeError, "integer"),
        ([0, True], TypeError, "integer"),
        ({1, 2}, TypeError, "sequence"),
        ({1: 2, 2: 1}, TypeError, "sequence"),
        (None, TypeError, "sequence"),
        (213, TypeError, "'213'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(source, error, cause):
    with pytest.raises(error, match=cause) as caught:
        Perm(source)
    assert isinstance(caught.value, PermclassError)


def test_conventions():
    p = Perm((2, 1, 3, 4))
    assert (str(p), p[0], p[-1], p(1), p[1:3], p.index(3)) == ("2134", 2, 4, 2, (1, 3), 2)
    assert Perm("213") * Perm("132") == Perm("231")
    assert p != (2, 1, 3, 4)
    assert len(Perm([])) == len(Perm("")) == 0


@pytest.mark.parametrize(
    ("misuse", "cause"),
    [
        (lambda p: p(0), r"1\.\.3"),
        (lambda p: p[3], "out of range"),
        (lambda p: p["a"], "integer"),
        (lambda p: p + p, "direct_sum"),
        (lambda p: p in p, "contains"),
        (lambda p: p * Perm("1"), "sizes 3 and 1"),
        (lambda p: p**0.5, "integer"),
        (lambda p: p.insert(4, 1), "position"),
        (lambda p: p.insert(0, 5), "value"),
        (lambda p: p.delete(3), "position"),
        (lambda p: p.inflate(["1"]), "as many"),
        (lambda p: Perm.identity(-1), "at least 0"),
        (lambda p: Perm.random(3, rng="a"), "seed"),
        (lambda p: Perm.from_cycles("(1 2)(2 3)"), "2 is repeated"),
        (lambda p: Perm.from_cycles([(1, 5)], size=3), "at least 5"),
        (lambda p: Perm.from_cycles([1, 2]), "cycles such as"),
        (lambda p: Perm.standardize([1, float("nan")]), "NaN"),
        (lambda p: Perm.standardize(np.array([np.nan])), "NaN"),
        (lambda p: Perm.standardize([1, "a"]), "cannot order"),
    ],
)
def test_misuse(misuse, cause):
    with pytest.raises(PermclassError, match=cause):
        misuse(Perm("213"))


def test_huge_sizes_are_refused():
    with pytest.raises(LimitError):
        Perm.identity(10**12)
    with pytest.raises(LimitError):
        Perm.random(10**6, rng=0).inversion_graph()


def test_a_perm_shares_no_memory_with_arrays():
    source = np.arange(1, 301, dtype=np.int32)
    perm = Perm(source)
    source[:] = 0
    perm.to_numpy()[:] = 0
    np.asarray(perm)[:] = 0
    assert list(perm) == list(range(1, 301))


@given(any_perms)
def test_round_trips(perm):
    copies = [eval(repr(perm)), pickle.loads(pickle.dumps(perm)), Perm(perm.to_sympy()), Perm(perm.to_numpy() - 1)]
    copies += [Perm(list(perm)), Perm([v - 1 for v in perm]), Perm.from_cycles(perm.cycles())]
    assert {*copies} == {perm}
    assert list(reversed(perm)) == list(perm)[::-1]


def test_pickles_from_the_first_release_load():
    assert pickle.loads(b"cpermclass.perms.perm\nPerm\n((lI2\naI1\natR.") == Perm("21")
    assert pickle.loads(
        b"cpermclass.classes.perm_class\nAv\n(cpermclass.patterns.pattern\nPattern\n(V21\ntRtR."
    ).counts(2) == [1, 1, 1]


def assert_operations(perm):
    values, n = tuple(perm), len(perm)
    assert tuple(perm.inverse()) == naive.inverse(values)
    assert tuple(perm.reverse()) == values[::-1]
    assert tuple(perm.complement()) == tuple(n + 1 - v for v in values)
    assert tuple(perm * perm.reverse()) == tuple(values[v - 1] for v in values[::-1])
    assert all(perm(c[i - 1]) == c[i] for c in perm.cycles() for i in range(len(c)))
    assert perm.is_simple() == naive.is_simple(values)

    sums, skews = perm.sum_decomposition(), perm.skew_decomposition()
    assert naive.inflate(range(len(sums)), sums) == naive.inflate(range(len(skews), 0, -1), skews) == values
    assert not any(naive.is_sum(tuple(part)) for part in sums)
    assert not any(naive.is_skew_sum(tuple(part)) for part in skews)
    skeleton, blocks = perm.substitution_decomposition()
    assert naive.is_simple(tuple(skeleton))
    assert len(skeleton) >= min(n, 2)
    assert all(Perm(list(block)) == block and len(block) for block in [*blocks, *sums, *skews])
    assert naive.inflate(skeleton, blocks) == values
    if len(skeleton) == 2:
        assert blocks[0] == (sums if skeleton == Perm("12") else skews)[0]


def test_operations_on_every_permutation_to_size_8():
    for values in naive.up_to(8):
        assert_operations(Perm(values))


@given(any_perms)
def test_operations(perm):
    assert_operations(perm)


@given(st.data(), strategies.perms(max_size=6))
def test_inflation(data, skeleton):
    parts = [data.draw(any_perms if i < 2 else strategies.perms(max_size=5)) for i in range(len(skeleton))]
    perm = skeleton.inflate(parts)
    assert perm == Perm(naive.inflate(skeleton, parts))
    if len(skeleton) > 3 and naive.is_simple(tuple(skeleton)) and all(parts):
        assert perm.substitution_decomposition() == (skeleton, parts)
    if len(perm) < 100:
        assert_operations(perm)


@given(any_perms, any_perms)
def test_sums_and_order(p, q):
    assert p.direct_sum(q) == Perm([*p, *(v + len(p) for v in q)])
    assert p.skew_sum(q) == Perm([*(v + len(q) for v in p), *q])
    assert p.direct_sum(q).sum_decomposition() == p.sum_decomposition() + q.sum_decomposition()
    for other in (q, p.inverse(), p):
        key, other_key = (len(p), list(p)), (len(other), list(other))
        assert (p < other, p <= other, p > other) == (key < other_key, key <= other_key, key > other_key)


@given(st.data(), any_perms)
def test_insertion_and_deletion(data, perm):
    position, value = data.draw(st.integers(0, len(perm))), data.draw(st.integers(1, len(perm) + 1))
    longer = perm.insert(position, value)
    assert longer == Perm(naive.standardize([*perm[:position], value - 0.5, *perm[position:]]))
    assert longer.index(value) == position
    assert longer.delete(position) == longer.delete(position - len(longer)) == perm


@given(any_perms, st.integers(-(10**30), 10**30))
def test_powers(perm, exponent):
    image = {c[i]: c[(i + exponent) % len(c)] for c in perm.cycles() for i in range(len(c))}
    assert list(perm**exponent) == [image[i + 1] for i in range(len(perm))]


def test_symmetries_and_cycles():
    assert list(map(str, Perm("1342").symmetries())) == ["1342", "2431", "4213", "3124", "1423", "3241", "4132", "2314"]
    assert Perm.from_cycles("(132)") == Perm.from_cycles("(1,3,2)") == Perm("312")
    assert Perm.from_cycles("(1 10)")(10) == 1


def test_standardize():
    assert Perm.standardize([0.3, 9, 1]) == Perm.standardize("acb") == Perm("132")
    assert Perm.standardize([5, 5, 1]) == Perm.standardize(np.array([5, 5, 1])) == Perm("231")
    assert Perm.standardize([2**70 + 1, 2**70, Fraction(1, 3)]) == Perm("321")
    assert Perm.standardize([]) == Perm.standardize(np.array([])) == Perm()


@given(strategies.perms())
def test_inversion_graph(perm):
    expected = nx.empty_graph(range(1, len(perm) + 1))
    expected.add_edges_from((a, b) for i, a in enumerate(perm) for b in perm[i:] if a > b)
    assert nx.utils.graphs_equal(perm.inversion_graph(), expected)


def test_simple_permutations_are_counted():
    assert [sum(Perm(p).is_simple() for p in naive.all_perms(n)) for n in range(8)] == [1, 1, 2, 0, 2, 6, 46, 338]
    alternation = Perm([*range(2, 200_001, 2), *range(1, 200_000, 2)])
    assert alternation.is_simple()
    assert not alternation.insert(500, 1001).is_simple()


def test_random_is_uniform():
    rng = np.random.default_rng(0)
    assert_uniform([tuple(Perm.random(4, rng=rng)) for _ in range(2400)], naive.all_perms(4))
