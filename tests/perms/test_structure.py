import pickle
from itertools import groupby

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from permclass import DecompositionTree, Perm
from permclass.perms.clumps import clump_counts
from tests import naive


def assert_clumps(values):
    perm, words = Perm(values), naive.clump_words(values)
    lengths = {at: [len(list(run)) for _, run in groupby(word)] for at, word in words.items()}
    assert clump_counts(np.array(values, np.int32)).tolist() == [len(lengths.get(at, [])) for at in range(len(values))]
    assert {at: list(map(len, perm.clumps(at))) for at in words} == lengths
    assert perm.max_clumps() == naive.max_clumps(values)


def test_clumps_to_size_7():
    for values in naive.up_to(7):
        assert_clumps(values)
    with pytest.raises(ValueError, match="not a descent"):
        Perm("12").clumps(0)


@given(st.integers(60, 260), st.integers(0, 999))
def test_clumps_across_words(size, seed):
    assert_clumps(tuple(Perm.random(size, rng=seed)))


def test_decomposition_trees_to_size_7():
    for values in naive.up_to(7)[1:]:
        if not naive.is_in_family("separable", values):
            with pytest.raises(ValueError, match="not separable"):
                DecompositionTree(values)
            continue
        tree = DecompositionTree(values)
        for node in tree.subtrees():
            piece = [values[at] for at in node.positions]
            assert (tuple(node.to_perm()), sorted(piece)) == (naive.standardize(piece), list(node.values))
            parts = [tuple(child.to_perm()) for child in node.children]
            assert (node.sign is None) == (len(piece) == 1) == (len(parts) < 2)
            assert all(child.sign != node.sign for child in node.children)
            if parts:
                order = range(len(parts))[:: 1 if node.sign == "+" else -1]
                assert naive.inflate(order, parts) == naive.standardize(piece)


def test_a_tree_is_a_value_and_may_be_deep():
    values = [1]
    for size in range(2, 3001):
        values.insert(len(values) * (size % 2), size)
    tree = DecompositionTree(values)
    assert {tree, eval(repr(tree)), pickle.loads(pickle.dumps(tree))} == {tree}
    assert str(tree).count("(") == nx.dag_longest_path_length(tree.to_networkx()) - 1 == 2998
