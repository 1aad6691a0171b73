import pickle

import numpy as np
import pytest
from hypothesis import given

from permclass import Av, Pattern, Perm, PermclassError, strategies
from permclass.patterns import as_basis


@pytest.mark.parametrize(
    "text",
    [
        "2-41-3",
        "2[41]3",
        "2–41–3",
        "2−41−3",
        "2--41--3",
        " 2 - 41 - 3\r\n",
        "2 [41] 3",
        "2 [4 1] 3",
        "2-4 1-3",
        "2,[4,1],3",
        "1-30-2",
        r"2\underline{41}3",
        r"$2\,\underline{4\,1}\,3$",
        r"2\text{-}41\text{-}3",
        "\ufeff２-４１-３",
        "Pattern('2413', adjacent_positions=[2])",
    ],
)
def test_spellings_of_a_vincular_pattern(text):
    expected = Pattern([2, 4, 1, 3], adjacent_positions=[2])
    assert Pattern(text) == expected
    assert Av(text).basis == (expected,)


@pytest.mark.parametrize(
    ("text", "values", "adjacent"),
    [
        ("2413", [2, 4, 1, 3], []),
        ("2-4-1-3", [2, 4, 1, 3], []),
        ("2, 4, 1, 3", [2, 4, 1, 3], []),
        ("(2, 4, 1, 3)", [2, 4, 1, 3], []),
        ("[123]", [1, 2, 3], [1, 2]),
        ("[12][43]", [1, 2, 4, 3], [1, 3]),
        ("1-2-3-4-5-6-7-8-10-9", [1, 2, 3, 4, 5, 6, 7, 8, 10, 9], []),
        ("1-2-3-4-5-6-7-8-10 9", [1, 2, 3, 4, 5, 6, 7, 8, 10, 9], [9]),
        ("1,2,3,4,5,6,7,8,[10,9]", [1, 2, 3, 4, 5, 6, 7, 8, 10, 9], [9]),
    ],
)
def test_text(text, values, adjacent):
    assert Av(text).basis == (Pattern(text),) == (Pattern(values, adjacent_positions=adjacent),)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[1-23", "brackets mixed with dashes"),
        ("[2-41-3]", "anchors"),
        ("2-41-", "between two entries"),
        ("2[41", "unmatched"),
        ("2[[41]]3", "nested"),
        ("2(41)3", r"has '\('"),
        ("2-44-3", "4 is repeated and 1 is missing"),
        ("1 2 4", "3 is missing"),
        ("[1, 2, 3]", "ambiguous"),
        ("12345678910", "separate the entries"),
        (",", "no entries"),
        ("1 " + "9" * 5000, "too many digits"),
        ("Pattern(print('x'))", "print is unknown"),
    ],
)
def test_bad_text_names_the_cause(text, cause):
    with pytest.raises(ValueError, match=cause) as caught:
        Pattern(text)
    assert isinstance(caught.value, PermclassError)
    with pytest.raises(PermclassError):
        Av(text)


@pytest.mark.parametrize(
    "options",
    [
        {"shaded": [(0, 4)]},
        {"shaded": (1, 1)},
        {"shaded": [(0.5, 1)]},
        {"adjacent_positions": [-1]},
        {"adjacent_values": 2},
    ],
)
def test_bad_marks(options):
    with pytest.raises(PermclassError, match=r"shaded|adjacent"):
        Pattern("231", **options)


@pytest.mark.parametrize(
    "source",
    [
        "2413,3142",
        "2413, 3142,",
        "2413 3142",
        "2413; 3142",
        "2413\r\n3142\r\n",
        "2 4 1 3, 3 1 4 2",
        "2,4,1,3; 3,1,4,2",
        "(2,4,1,3), (3,1,4,2)",
        "{2413, 3142}",
        "Av(2413, 3142)",
        r"$\mathrm{Av}_n(2413,\,3142)$",
        "Av('2413', '3142')",
        "['2413', '3142']",
        [Perm("2413"), (2, 0, 3, 1)],
        np.array([[2, 4, 1, 3], [3, 1, 4, 2]]),
    ],
)
def test_spellings_of_a_basis(source):
    assert as_basis(source) == [Pattern("2413"), Pattern("3142")]


def test_a_basis_may_be_a_generator_one_string_or_mixed():
    expected = Av(["2-41-3", "3-14-2"])
    assert Av(text for text in ["3-14-2", "2-41-3"]) == expected
    assert Av("2-41-3,3-14-2") == Av("2-41-3 3-14-2") == expected
    assert Av(Pattern("2413", shaded=[(2, row) for row in range(5)]), "3[14]2") == expected


def test_flat_integers_are_one_pattern():
    assert Av([1, 3, 2]) == Av(np.array([0, 2, 1])) == Av(iter([1, 3, 2])) == Av("132")
    with pytest.raises(ValueError, match=r"strings: \['132', '4321'\]"):
        Av([132, 4321])
    with pytest.raises(TypeError, match="the string '132'"):
        Av(132)
    with pytest.raises(ValueError, match="blank"):
        Av(" ")


@given(strategies.patterns(min_size=0, max_size=12))
def test_pattern_round_trips(pattern):
    assert eval(repr(pattern)) == Pattern(str(pattern)) == pickle.loads(pickle.dumps(pattern)) == pattern
    as_mesh = Pattern(pattern.values, shaded=pattern.shaded)
    assert (as_mesh, hash(as_mesh), as_mesh.kind) == (pattern, hash(pattern), pattern.kind)


@given(strategies.classes(strategies.patterns(min_size=0, max_size=11)))
def test_class_round_trips(avoiders):
    assert eval(repr(avoiders)) == Av(repr(avoiders)) == pickle.loads(pickle.dumps(avoiders)) == avoiders


def test_kinds_and_shading():
    assert Pattern("21", adjacent_positions=[0]).shaded == {(0, 0), (0, 1), (0, 2)}
    assert Pattern("21", adjacent_values=[1]).shaded == {(0, 1), (1, 1), (2, 1)}
    patterns = [Pattern("21"), Pattern("[21]"), Pattern("21", adjacent_values=[1]), Pattern("21", shaded=[(0, 0)])]
    assert [pattern.kind for pattern in patterns] == ["classical", "vincular", "bivincular", "mesh"]
    assert len(set(patterns)) == 4
