from decimal import Decimal
from fractions import Fraction
from itertools import accumulate

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from permclass import Floorplan, PermclassError, Rectangulation, strategies
from permclass.rectangulations import canonical_labels
from tests.rectangulations import geometry

NUMBERS = [int, float, Decimal, np.float32, lambda k: Fraction(k, 7), lambda k: 2**70 + k, lambda k: 1000 * k - 9999]


@st.composite
def stretched(draw, tiling):
    """Redraw with each wall anywhere that keeps the order of each room's sides, so junctions may slide."""
    rooms = [list(room) for room in tiling.rooms]
    for axis in (0, 1):
        place = {0: 0}
        for wall in sorted({room[axis + 2] for room in rooms}):
            floor = max(place[room[axis]] for room in rooms if room[axis + 2] == wall)
            place[wall] = floor + draw(st.integers(1, 4))
        for room in rooms:
            room[axis], room[axis + 2] = place[room[axis]], place[room[axis + 2]]
    return draw(st.permutations(list(map(tuple, rooms))))


@given(st.data(), strategies.rectangulations(min_size=1, max_size=9), st.booleans())
def test_equivalence_is_the_geometric_one(data, tiling, related):
    other = tiling if related else data.draw(strategies.rectangulations(min_size=len(tiling), max_size=len(tiling)))
    drawings = data.draw(stretched(tiling)), data.draw(stretched(other))
    for rooms in drawings:
        if not geometry.is_generic_tiling(rooms):
            with pytest.raises(ValueError, match="four rooms meet"):
                Floorplan.from_rooms(rooms)
            return
        assert canonical_labels(rooms) == geometry.labels(rooms)
    for kind, invariant in ((Floorplan, geometry.wall_sides), (Rectangulation, geometry.touching)):
        first, second = (invariant(rooms, geometry.labels(rooms)) for rooms in drawings)
        assert (kind.from_rooms(drawings[0]) == kind.from_rooms(drawings[1])) == (first == second)
        assert invariant(kind.from_rooms(drawings[0]).rooms, range(1, len(tiling) + 1)) == first


@given(st.data(), strategies.rectangulations(max_size=20), st.sampled_from(NUMBERS))
def test_any_numbers_in_any_order(data, tiling, number):
    scale = list(accumulate(data.draw(st.lists(st.integers(1, 9), min_size=22, max_size=22))))
    rooms = data.draw(st.permutations([tuple(number(scale[at]) for at in room) for room in tiling.rooms]))
    assert Rectangulation.from_rooms(rooms) == Rectangulation.from_rooms(iter(rooms)) == tiling
    assert Rectangulation.from_rooms(np.array(rooms).reshape(-1, 4)) == tiling


@given(st.data(), strategies.rectangulations(min_size=1, max_size=7))
def test_exactly_the_tilings_are_accepted(data, tiling):
    rooms = [list(room) for room in tiling.rooms]
    for _ in range(data.draw(st.integers(1, 3))):
        data.draw(st.sampled_from(rooms))[data.draw(st.integers(0, 3))] += data.draw(st.sampled_from([-1, 1]))
    rooms = data.draw(st.sampled_from([rooms, rooms[1:] or rooms, rooms + rooms[:1]]))
    if geometry.is_generic_tiling(rooms):
        assert sorted(canonical_labels(rooms)) == list(range(1, len(rooms) + 1))
    else:
        with pytest.raises(PermclassError, match=r"gap|overlap|four rooms|needs x0 < x1"):
            canonical_labels(rooms)


@pytest.mark.parametrize(
    ("rooms", "cause"),
    [
        ([(0, 0, 1, 2), (1, 0, 2, 1)], "gap between x = 1 and 2, y = 1 and 2"),
        ([(0, 1, 1, 2), (1, 0, 2, 2)], "gap between x = 0 and 1, y = 0 and 1"),
        ([(0, 0, 20, 10), (10, 0, 30, 10)], "rooms 0 and 1 overlap between x = 10 and 20"),
        ([(0, 0, 1, 1)] * 3, "rooms 0 and 1 overlap"),
        ([(0, 0, 1, 1), (1, 0, 2, 1), (0, 1, 1, 2), (1, 1, 2, 2)], r"four rooms meet at \(1, 1\)"),
        ([(0, 0, 0.3, 1), (0.1 + 0.2, 0, 1, 1)], "compared exactly"),
        ([(0, 0, 2**53 + 1, 1), (2.0**53, 0, 2**54, 1)], "overlap"),
        ([(0, 0, 1, 1), (2, 0, 1, 1)], r"room 1, \(2, 0, 1, 1\), needs x0 < x1"),
        ([(0, 0, 1, float("nan"))], "room 0 has the coordinate nan"),
        (np.array([[0, 0, 1, np.inf]]), "not a finite number"),
        ([(0, 0, 1, "1")], "not a finite number"),
        ([(0, 0, 1)], "list of rooms"),
        ((0, 0, 1, 1), "list of rooms"),
        ("abcd", "list of rooms"),
        (None, "list of rooms"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_give_the_place(rooms, cause):
    with pytest.raises(PermclassError, match=cause):
        Rectangulation.from_rooms(rooms)


@pytest.mark.parametrize(
    "grid",
    [
        ["aab", "cdb", "cee"],
        "\ufeff\r\n  aab\r\n  cdb \r\n  cee\r\n\r\n",
        "10 10 2\n3  4  2\n3 5 5",
        "hall,hall,bath\nbed,wc,bath\nbed,den,den",
        [[None, None, 2], [(), 4, 2], [(), "x", "x"]],
        np.array([[1, 1, 4], [2, 3, 4], [2, 5, 5]]).repeat(3, axis=1),
    ],
)
def test_grids(grid):
    assert Rectangulation.from_grid(grid) == Rectangulation.from_perm("25314")


@pytest.mark.parametrize(
    ("grid", "cause"),
    [
        (["aa", "ab"], "labelled a do not fill a rectangle"),
        (["aba"], "columns 0 to 2"),
        (["ab", "cd"], "four rooms meet"),
        (["ab", "c"], "row 1 of the grid has 1"),
        (np.array([[1, np.nan]]), "NaN"),
        ([1, 2], "list of rows"),
    ],
)
def test_bad_grids(grid, cause):
    with pytest.raises(PermclassError, match=cause):
        Floorplan.from_grid(grid)
