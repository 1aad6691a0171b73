import pickle
from itertools import accumulate, permutations, product

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from permclass import Perm, PermclassError, strategies
from permclass.classes import baxter
from permclass.rectangulations import BinaryTree, BipolarOrientation, PathTriple, TwinTrees
from tests import naive
from tests.helpers import VECTORS
from tests.rectangulations import geometry


def assert_round_trips(perm):
    twins, paths, graph = (kind.from_baxter(perm) for kind in (TwinTrees, PathTriple, BipolarOrientation))
    assert TwinTrees(twins.first, twins.second).to_baxter() == perm
    assert PathTriple(paths.upper, paths.middle, paths.lower).to_baxter() == perm
    assert BipolarOrientation(graph.outgoing, graph.incoming).to_baxter() == perm
    return twins, paths, graph


def assert_definitions(values):
    twins, paths, graph = assert_round_trips(Perm(values))
    for tree, inserted in ((twins.first, values), (twins.second, values[::-1])):
        assert (tree.root, tree.left, tree.right) == geometry.search_tree(inserted)
    steps = [(v - 1 in values[t:], v > values[t], v + 1 not in values[t:]) for t, v in enumerate(values[:-1], 1)]
    assert [paths.upper, paths.middle, paths.lower] == ["".join(str(int(s[i])) for s in steps) for i in range(3)]
    rooms = geometry.algorithm_2(values)
    across = sorted(range(1, len(values) + 1), key=lambda label: rooms[label - 1][0])
    heights = sorted({y for room in rooms for y in room[1::2]}, reverse=True)
    for rotations, side in ((graph.outgoing, 3), (graph.incoming, 1)):
        assert rotations == tuple(tuple(j for j in across if rooms[j - 1][side] == y) for y in heights)


@pytest.mark.parametrize("size", range(1, 9))
def test_every_baxter_permutation(size):
    for values in naive.family("baxter", size):
        assert_definitions(values)


@given(strategies.floorplans(min_size=9, max_size=40))
def test_larger_ones(plan):
    assert_definitions(tuple(plan.to_baxter()))
    twins, paths, graph = assert_round_trips(plan.to_baxter())
    for value in (twins, paths, graph, twins.first):
        assert {eval(repr(value)), pickle.loads(pickle.dumps(value))} == {value}
    assert nx.is_directed_acyclic_graph(graph.to_networkx())


@pytest.mark.parametrize("perm", [baxter.sample(200_000, rng=0), Perm.identity(200_000)], ids=["random", "deep"])
def test_no_recursion_limit(perm):
    assert len(assert_round_trips(perm)[0]) == 200_000


def accepted(kind, candidates):
    found = {}
    for candidate in candidates:
        try:
            found[candidate] = kind(*candidate)
        except PermclassError:
            continue
    return found


def test_exactly_the_twins_and_the_avoiding_paths_are_accepted():
    trees = {BinaryTree.from_insertions(values) for values in naive.all_perms(6)}
    twins = accepted(TwinTrees, product(trees, repeat=2))
    assert (len(trees), len(twins)) == (132, 422)
    assert all(pair == (value.first, value.second) for pair, value in twins.items())
    paths = accepted(PathTriple, product(product((0, 1), repeat=5), repeat=3))
    assert len(set(paths.values())) == len(paths) == 422
    assert all(a >= b >= c for words in paths for a, b, c in zip(*map(accumulate, words), strict=True))
    for case in VECTORS["baxter"]:
        assert PathTriple(**case["paths"]).to_baxter() == Perm(case["perm"])


def test_exactly_the_plane_bipolar_orientations_are_accepted():
    def rotations(edges, vertices):
        for cuts in product(range(5), repeat=vertices - 1):
            if list(cuts) == sorted(cuts):
                yield tuple(edges[a:b] for a, b in zip((0, *cuts), (*cuts, 4), strict=True))

    found = {}
    for vertices in range(1, 6):
        arrivals = [
            lists for edges in permutations((1, 2, 3, 4)) for lists in rotations(edges, vertices) if not lists[0]
        ]
        found |= accepted(BipolarOrientation, product(rotations((1, 2, 3, 4), vertices), arrivals))
    assert len(set(found.values())) == 22
    for (outgoing, incoming), graph in found.items():
        vertices = set(zip(graph.outgoing, graph.incoming, strict=True))
        assert any(
            vertices
            == {
                tuple(tuple(names[e - 1] for e in side) for side in vertex)
                for vertex in zip(outgoing, incoming, strict=True)
            }
            for names in permutations((1, 2, 3, 4))
        )


@given(st.data(), strategies.floorplans())
def test_an_orientation_does_not_depend_on_its_numbering(data, plan):
    graph = BipolarOrientation.from_baxter(plan.to_baxter())
    names = data.draw(st.permutations(range(len(plan))))
    order = data.draw(st.permutations(range(len(graph.outgoing))))
    renamed = ([[names[edge - 1] for edge in lists[v]] for v in order] for lists in (graph.outgoing, graph.incoming))
    assert BipolarOrientation(*renamed) == graph


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: PathTriple("01", "10", "01"), "meet after step 1"),
        (lambda: PathTriple("11", "10", "01"), "equally many"),
        (lambda: PathTriple("2", "1", "1"), "only the steps"),
        (lambda: PathTriple(3, 3, 3), "a path is text"),
        (lambda: PathTriple.from_baxter(""), "no paths"),
        (lambda: TwinTrees(*[BinaryTree.from_insertions("12")] * 2), "node 1"),
        (lambda: TwinTrees.from_baxter("2413"), "not Baxter"),
        (lambda: BipolarOrientation([[1, 2], []], [[], [2, 1]]), "cross"),
        (lambda: BipolarOrientation([[1], [2], []], [[], [], [1, 2]]), "one source"),
        (lambda: BipolarOrientation([[1, 1], []], [[], [1, 2]]), "each edge once"),
    ],
)
def test_misuse(call, cause):
    with pytest.raises(PermclassError, match=cause):
        call()
