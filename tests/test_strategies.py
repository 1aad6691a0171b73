import pytest
from hypothesis import find, given, settings
from hypothesis import strategies as st

from permclass import Av, Floorplan, Pattern, Perm, PermClass, PermclassError, Rectangulation, strategies
from permclass.processes import MatrixPartition, SquarePartition
from tests import naive


def values_of(strategy):
    seen = set()
    settings(max_examples=2000)(given(strategy)(lambda value: seen.add(value)))()
    return seen


def test_every_small_value_is_reached():
    assert values_of(strategies.perms(max_size=4)) == set(map(Perm, naive.up_to(4)))
    assert len(values_of(strategies.patterns(max_size=1))) == 16
    assert len(values_of(strategies.patterns(min_size=2, max_size=2, kind="vincular"))) == 16
    avoiders = Av(Pattern("12", shaded=[(2, 2), (0, 0)]), "321")
    expected = {Perm(p) for n in range(2, 6) for p in naive.avoiders(avoiders.basis, n)}
    assert values_of(strategies.members(avoiders, min_size=2, max_size=5)) == expected


@given(st.data(), strategies.classes(strategies.patterns(min_size=3, max_size=4)))
def test_members_of_any_class(data, avoiders):
    member = data.draw(strategies.members(avoiders, max_size=11))
    assert not any(naive.contains(tuple(member), pattern.values, pattern.shaded) for pattern in avoiders.basis)


@given(strategies.members(Av("1324"), min_size=45, max_size=50))
def test_members_too_large_to_count(member):
    assert 45 <= len(member) <= 50
    assert member.avoids("1324")


def test_shrinking_stays_in_the_class():
    baxter, tried = Av("2-41-3", "3-14-2"), []
    smallest = find(strategies.members(baxter, max_size=20), lambda p: tried.append(p) or p.contains("2413"))
    assert all(p in baxter for p in tried)
    assert len(smallest) == min(len(p) for p in tried if p.contains("2413"))
    assert find(strategies.members(baxter), lambda p: len(p) >= 5) == Perm("12345")
    assert find(strategies.perms(min_size=3), lambda p: True) == Perm("123")
    assert find(strategies.patterns(), lambda p: True) == Pattern("1")


def test_impossible_requests():
    with pytest.raises(PermclassError, match="no member of size 5 to 9"):
        find(strategies.members(Av("123", "321"), min_size=5, max_size=9), bool)
    with pytest.raises(PermclassError, match="max_size must be at least 4"):
        strategies.perms(min_size=4, max_size=3)


@pytest.mark.parametrize(
    "kind", [Perm, Pattern, PermClass, Floorplan, Rectangulation, SquarePartition, MatrixPartition]
)
def test_from_type(kind):
    assert len(repr(find(st.from_type(kind), lambda value: type(value) is kind and len(repr(value)) > 15))) > 15
