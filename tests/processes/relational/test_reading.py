import gzip

import numpy as np
import pytest
from scipy import sparse

from permclass import PermclassError
from permclass.processes import as_data, read_matrix


@pytest.fixture
def read(tmp_path):
    def write_and_read(content, name="data.txt", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_matrix(tmp_path / name, **options)

    return write_and_read


def edges(data):
    return {(data.row_labels[i], data.column_labels[j]) for i, j in np.argwhere(data.to_numpy().filled(0))}


@pytest.mark.parametrize(
    "text",
    [
        "1 2\n2 10\n",
        "\ufeff# Directed graph\r\n# FromNodeId\tToNodeId\r\n1\t2\r\n\r\n2\t10",
        "% asym unweighted\n% 2 3 3\n1 2 \n2 10 1 1234567\n",
        "source,target\n1,2\n2,10\n,\n",
        '"From";"To"\n"1";"2"\n"2";"10"\n',
        "  1   2\n  2  10\n",
        "1\t2\n2 10\n",
        "target,source\n2,1\n10,2\n",
        "1.0,2.0\n2.0,10.0\n",
        "source,target,timestamp\n1,2,1234\n2,10,5678\n",
    ],
)
def test_edge_lists(read, text):
    data = read(text)
    assert (data.row_labels, edges(data), data.directed, data.categories) == (
        (1, 2, 10),
        {(1, 2), (2, 10)},
        True,
        (0, 1),
    )
    assert edges(read(gzip.compress(text.encode()), "data.txt.gz")) == edges(data)


def test_names_stay_whole(read):
    assert edges(read("a#1 b\nNew York\tBoston\n")) == {("a#1", "b"), ("New York", "Boston")}
    assert edges(read('007 7\n"San José" NA\n')) == {("007", "7"), ("San José", "NA")}
    assert edges(read('"#a","b, c"\n')) == {("#a", "b, c")}


def test_directions_and_sides(read):
    assert read("% bip unweighted\n1 1\n2 1\n2 3\n").to_numpy().tolist() == [[1, 0], [1, 1]]
    assert read("1 1\n2 1\n2 3\n", bipartite=True).directed is None
    for data in (
        read("1 2\n2 1\n2 3\n", directed=False),
        read("% sym unweighted\n1 2\n2 3\n"),
        read("# Undirected graph\n1 2\n3 2\n"),
    ):
        assert (edges(data), data.edges) == ({(1, 2), (2, 1), (2, 3), (3, 2)}, 2)


def test_repeated_lines_are_one_edge_but_count_as_activity(read):
    data = read("a b\nc d\nc d\nc d\nb e\n")
    assert (data.lines, data.edges) == (5, 3)
    assert "3 distinct edges from 5 lines" in repr(data)
    assert data.most_active(3).row_labels == ("c", "d", "b")
    assert edges(data.most_active(3)) == {("c", "d")}


def test_values_on_edges(read):
    assert read("% asym signed\n1 2 -1\n2 1 +1\n").to_numpy().tolist() == [[0, -1], [1, 0]]


@pytest.mark.parametrize(
    "text",
    [
        ",a,b,c,d\nx,y,n,?,y\nz,n,n,y,y\nw,y,y,n,n\n",
        "name\ta\tb\tc\td\r\nx\ty\tn\t\ty\r\nz\tn\tn\ty\ty\r\nw\ty\ty\tn\tn\r\n",
        "sep=;\nVotes of 1984;;;;\n;;;;\nname; a; b; c; d;\nx; y; n; NA; y;\nz; n; n; y; y;\nw; y; y; n; n;\n",
        '"a" "b" "c" "d"\n"x" y n ? y\n"z" n n y y\n"w" y y n n\n',
    ],
)
def test_labelled_tables(read, text):
    data = read(text)
    assert (data.row_labels, data.column_labels, data.categories) == (("x", "z", "w"), tuple("abcd"), ("n", "y"))
    assert data.to_numpy().tolist() == [["y", "n", None, "y"], ["n", "n", "y", "y"], ["y", "y", "n", "n"]]


def test_other_tables(read):
    assert read("0,1,1,0,0\n1,0,1.0,0,3\n").to_numpy().tolist() == [[0, 1, 1, 0, 0], [1, 0, 1, 0, 3]]
    votes = "Class,a,b,c,d\nred,y,n,y,y\nblue,n,y,n,n\nred,y,y,n,?\n"
    assert read(votes).row_labels == ("red", "blue", "red")
    assert read(votes, index=False).categories == ("blue", "n", "red", "y")


def test_matrix_market_and_archives(read, tmp_path):
    data = read("%%MatrixMarket matrix coordinate pattern symmetric\r\n% note\r\n3 3 1\r\n2 1", "a.mtx")
    assert (edges(data), data.directed, data.shape) == ({(1, 2), (2, 1)}, False, (3, 3))
    matrix = np.array([[0, 1], [2, 0]])
    sparse.save_npz(tmp_path / "sparse.npz", sparse.csr_array(matrix))
    np.savez(tmp_path / "split.npz", X=matrix, test=matrix > 1, nodes=[7, 5])
    np.savez(tmp_path / "two.npz", a=matrix, b=matrix.T)
    for name, options in (("sparse", {}), ("split", {}), ("two", {"key": "a"})):
        assert read_matrix(tmp_path / f"{name}.npz", **options).to_numpy().tolist() == matrix.tolist()
    assert read_matrix(tmp_path / "split.npz").row_labels == (7, 5)
    with pytest.raises(ValueError, match="key="):
        read_matrix(tmp_path / "two.npz")


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ("# nothing\n", "a.txt", "no data"),
        ("1 2\n3 4\n5\n6 7\n", "a.txt", "line 3 has 1 fields"),
        ("1,2\n3,\n4,5\n", "a.csv", "line 2 lacks"),
        ("a b\n#c d\ne f\n", "a.txt", "comment or data"),
        ("1,2,3\n2,3,1\n3,1,1\n", "a.csv", "format="),
        ("% asym signed\n1 2 1\n1 2 -1\n", "a.txt", "two different values"),
        (",a,b\nx,0.1,0.7\ny,0.3,0.2\n", "a.csv", "bin them"),
        (",a,b\nx,0,1\ny,1\nz,1,1\n", "a.csv", "line 3"),
        ("é b\n".encode("cp1252"), "a.txt", "encoding"),
        ("a b\n".encode("utf-16-le"), "a.txt", "utf-16"),
        (gzip.compress(b"1 2\n" * 99)[:-9], "a.gz", "truncated"),
        (",a,b,c\n,kg,m,s\nx,0,1,1\ny,1,0,1\nz,1,1,0\n", "a.csv", "line 2 shares no value"),
        (",a,b,c,d\nx,0,1,1,ok\ny,1,0,1,ok\nz,1,1,0,ok\n", "a.csv", "column 5 shares no value"),
        (",a,b\nx,y,n\nz,Y,n\n", "a.csv", "only in case"),
        ("source,target,remark\na,b,checked\n", "a.csv", "values="),
        (b"PK", "a.npz", "truncated"),
        ("%%MatrixMarket matrix coordinate pattern general\n3 3 2\n2 1\n", "a.mtx", "a.mtx"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_faulty_files_name_the_cause(read, content, name, cause):
    with pytest.raises(PermclassError, match=cause):
        read(content, name)


def test_submatrices_and_masks():
    matrix = np.random.default_rng(0).choice([0, 0, 1, np.nan], (30, 30))
    data = as_data(matrix)
    part = data.random_submatrix(5, among=10, rng=0)
    assert np.array_equal(
        part.to_numpy().astype(float).filled(np.nan),
        matrix[list(part.row_labels)][:, list(part.column_labels)],
        equal_nan=True,
    )
    assert set(part.row_labels) <= set(data.most_active(10).row_labels)
    assert np.nansum(matrix[data.most_active(1).row_labels[0]]) == np.nansum(matrix, axis=1).max()
    assert np.array_equal(data.hold_out_mask(1), ~np.isnan(matrix))
