import _thread
import json
import pickle
import threading
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy import sparse
from sklearn.base import clone
from sklearn.metrics import adjusted_rand_score

from permclass import PermclassError
from permclass.cli import main
from permclass.permutons import BaxterPermuton, CustomPermuton, PermutationPermuton
from permclass.processes import BBP, IRM, PCRP, Mondrian, RelationalModel, as_data
from permclass.processes.relational.summaries import diagnose
from tests.helpers import DATA

PRIORS = [BBP(), PCRP(), IRM(), Mondrian()]
X = Mondrian(2).sample_matrix((14, 17), categories=3, rng=1).values
MASK = np.random.default_rng(0).random(X.shape) < 0.2
PLANTED = {
    "grid": [[0, 1, 2], [3, 4, 5], [6, 7, 8]],
    "hierarchical": [[0, 0, 1], [2, 3, 1], [2, 4, 5]],
    "neither": [[0, 0, 3], [1, 2, 3], [1, 4, 4]],
}
plt.switch_backend("agg")


def quick(prior=None, **options):
    return RelationalModel(prior, **{"chains": 2, "sweeps": 20, "rng": 0} | options)


@pytest.mark.parametrize("kind", PLANTED)
@pytest.mark.parametrize("prior", PRIORS, ids=repr)
def test_planted_partitions_are_recovered(prior, kind):
    rng = np.random.default_rng(4)
    blocks = np.array(PLANTED[kind])[rng.integers(3, size=300)][:, rng.integers(3, size=300)]
    truth = np.array([0.05, 0.85, 0.45, 0.25, 0.65, 0.95, 0.75, 0.15, 0.55])[blocks]
    values, held_out = (rng.random(truth.shape) < truth).astype(int), rng.random(truth.shape) < 0.2
    model = RelationalModel(prior, sweeps=40 if isinstance(prior, IRM) else 400, rng=0).fit(values, held_out=held_out)
    assert abs(model.perplexity(values) - np.exp(-np.log(np.where(values, truth, 1 - truth)[held_out]).mean())) < 0.005
    # A prior that cannot draw the planted partition can still refine it.
    purity = sum(np.bincount(blocks[model.blocks_ == k]).max() for k in range(len(model.partition_))) / blocks.size
    assert purity > 0.95  # one draw may join parts of the blocks at 0.45 and 0.55
    if isinstance(prior, BBP):
        assert adjusted_rand_score(blocks.ravel(), model.blocks_.ravel()) > 0.8


@pytest.mark.parametrize("sampler", ["local", "paper"])
@pytest.mark.parametrize("prior", PRIORS, ids=repr)
def test_held_out_values_change_no_draw(prior, sampler):
    models = [
        quick(prior, sampler=sampler).fit(np.where(MASK, filler, X), held_out=MASK) for filler in (X, 0, 7, np.nan)
    ]
    assert models[1:] == models[:-1]
    assert np.array_equal(models[0].predict_proba(), models[2].predict_proba())
    assert models[0] != quick(prior, sampler=sampler, rng=1).fit(X, held_out=MASK)


def test_held_out_values_do_not_choose_the_background():
    half = np.arange(100).reshape(10, 10) % 2
    assert quick().fit(np.where(half.T, 0, half), held_out=half.T == 1) == quick().fit(
        half | half.T, held_out=half.T == 1
    )


def test_mirrors_are_held_out_in_undirected_data():
    graph = nx.karate_club_graph()
    matrix = nx.to_numpy_array(graph, weight=None)
    for source in (graph, matrix, sparse.csr_array(matrix), as_data(matrix, directed=False)):
        model = quick().fit(source, held_out=([0], [1]))
        assert [part.tolist() for part in model.held_out_] == [[0, 1], [1, 0]]
        assert np.allclose(model.predict_proba(), model.predict_proba().transpose(1, 0, 2))
    assert len(quick().fit(as_data(matrix, directed=True), held_out=([0], [1])).held_out_[0]) == 1
    mask = as_data(graph).hold_out_mask(0.3, rng=0)
    assert np.array_equal(mask, mask.T)
    assert 0.25 < mask.mean() < 0.35


@pytest.mark.parametrize("prior", PRIORS, ids=repr)
@pytest.mark.parametrize(
    "matrix", [[[0, 0, 0], [0, 1, 1], [0, 1, 1]], [[5, 5], [5, 5]], [[1, 3, 3, 1]], [[2], [None]], [[1]]], ids=str
)
def test_degenerate_matrices(prior, matrix):
    predictions = quick(prior).fit(matrix).predict_proba()
    assert predictions.shape[:2] == np.shape(matrix)
    assert np.allclose(predictions.sum(axis=2), 1)
    assert (predictions > 0).all()


def test_every_kind_of_input_gives_the_same_fit():
    binary = (X > 0).astype(int)
    expected, before = quick().fit(binary, held_out=MASK).predict_proba(), binary.copy()
    for source in (binary.tolist(), binary == 1, binary * 1.0, pd.DataFrame(binary), sparse.coo_matrix(binary)):
        assert np.array_equal(quick().fit(source, held_out=MASK.nonzero()).predict_proba(), expected)
    words = np.where(MASK, "?", np.array(["n", "y"])[binary])
    for source in (
        np.ma.masked_array(binary, MASK),
        np.where(MASK, np.nan, binary),
        words,
        pd.DataFrame(binary, dtype="Int64").mask(MASK),
    ):
        assert np.array_equal(quick().fit(source).predict_proba(), expected)
    assert np.array_equal(binary, before)
    assert quick().fit(words).categories_.tolist() == ["n", "y"]
    assert quick().fit([[1, 3, 3, 1]]).categories_.tolist() == [1, 3]


def test_results_follow_from_the_draws():
    frame = pd.DataFrame(X, index=[f"r{i}" for i in range(14)], columns=[("c", j) for j in range(17)])
    model = quick(sweeps=30, smoothing=0.7).fit(frame, held_out=MASK)
    draws, expected = [draw.partition().to_numpy() for draw in model._draws], np.zeros((*X.shape, 3))
    for blocks in draws:
        counts = np.full((blocks.max() + 1, 3), 0.7)
        np.add.at(counts, (blocks[~MASK], X[~MASK]), 1)
        expected += (counts / counts.sum(axis=1, keepdims=True))[blocks] / len(draws)
    assert len(draws) == 40
    assert np.allclose(model.predict_proba(), expected)
    assert np.allclose(model.predict_proba(([3, 0], [2, 5])), expected[[3, 0], [2, 5]])
    assert model.perplexity(frame) == pytest.approx(
        np.exp(-np.log(expected[MASK][np.arange(MASK.sum()), X[MASK]]).mean())
    )
    frequencies = np.bincount(X[~MASK]) + 0.5
    assert model.perplexity(X, baseline=True) == pytest.approx(
        np.exp(-np.log(frequencies[X[MASK]] / frequencies.sum()).mean())
    )
    stack = np.array(draws)
    assert np.allclose(model.coclustering(), (stack[:, :, None] == stack[:, None]).mean(axis=(0, 3)))
    assert np.allclose(model.coclustering("columns"), (stack[..., None] == stack[:, :, None]).mean(axis=(0, 1)))
    assert {trace.shape for trace in model.traces_.values()} == {(2, 20)}
    for entry in model.block_table():
        inside = model.blocks_ == entry["block"]
        assert set(entry["rows"]) == set(frame.index[inside.any(axis=1)])
        assert set(entry["columns"]) == set(frame.columns[inside.any(axis=0)])
        assert list(entry["counts"].values()) == np.bincount(X[inside & ~MASK], minlength=3).tolist()
    assert [label.get_text() for label in model.plot().get_yticklabels()] == frame.index[model.row_order_].tolist()
    assert len(model.plot_traces().axes) == len(model.traces_)
    plt.close("all")


def test_diagnostics_say_when_chains_disagree():
    noise = np.random.default_rng(0).normal(size=(4, 500))
    assert "The chains agree" in str(diagnose({"a": noise, "constant": np.ones((4, 500))}))
    assert "disagree" in str(diagnose({"a": noise + np.arange(4)[:, None]}))
    assert not diagnose({"stuck": np.arange(4.0)[:, None].repeat(50, axis=1)}).chains_agree
    assert "cannot be judged" in str(diagnose({"a": noise[:1]}))
    assert np.isnan(diagnose({"constant": np.ones((4, 500))}).ess["constant"])


@pytest.mark.parametrize("prior", PRIORS, ids=repr)
def test_one_seed_gives_one_fit_however_it_is_run(prior):
    expected = quick(prior, sweeps=400).fit(X).predict_proba()
    assert np.array_equal(quick(prior, sweeps=400, workers=2).fit(X).predict_proba(), expected)
    assert np.array_equal(quick(prior, sweeps=170).fit(X).resume(sweeps=30).resume().predict_proba(), expected)


def test_an_executor_changes_nothing():
    prior = PCRP(permuton=CustomPermuton(lambda count, rng: rng.random((count, 2))))
    with ProcessPoolExecutor(2, get_context("spawn")) as executor:
        assert quick(prior, executor=executor).fit(X) == quick(prior).fit(X)


def test_a_time_budget_and_ctrl_c_leave_a_usable_model():
    assert quick(sweeps=None, seconds=0.3).fit(X).sweeps_ >= 1
    model, timer = quick(sweeps=10**8, workers=2), threading.Timer(1, _thread.interrupt_main)
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        model.fit(X)
    assert np.array_equal(model.resume(sweeps=5).predict_proba(), quick(sweeps=model.sweeps_).fit(X).predict_proba())


def test_scikit_learn_can_clone_it():
    model = quick(IRM(2), categories=[0, 1, 2]).fit(X)
    copy = clone(model)
    assert copy.get_params() == model.get_params()
    assert not hasattr(copy, "categories_")
    assert copy.set_params(sweeps=5).fit(X).sweeps_ == 5


@pytest.mark.parametrize(
    "prior", [*PRIORS, PCRP(2, BaxterPermuton(20)), PCRP(permuton=PermutationPermuton("231"))], ids=repr
)
def test_saving_and_pickling(prior, tmp_path):
    frame = pd.DataFrame(X, index=[("é", i) for i in range(14)], columns=np.arange(17) / 2)
    model = quick(prior, rng=np.random.default_rng(1)).fit(frame, held_out=MASK)
    model.save(tmp_path / "model")
    loaded = RelationalModel.load(tmp_path / "model")
    assert loaded == model == pickle.loads(pickle.dumps(model))
    assert loaded.resume() == model.resume()
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


@pytest.mark.parametrize("name", ["bbp", "pcrp", "irm", "mondrian"])
def test_files_of_format_1_open(name):
    model = RelationalModel.load(DATA / f"format-1-{name}.npz")
    assert model.row_names_ == ("a", "b", "c")
    assert model.perplexity([[0, 1, 1], [0, 1, 1], ["x", 0, 0]]) == pytest.approx(
        json.loads((DATA / "format-1.json").read_text())[name]
    )
    assert model.resume().sweeps_ == 12


def test_damaged_and_newer_files_and_failed_saves(tmp_path):
    path = tmp_path / "model.npz"
    quick().fit(X).save(path)
    whole = path.read_bytes()
    with pytest.raises(TypeError, match="cannot be saved"):
        quick().fit(pd.DataFrame(X, index=pd.date_range("2020", periods=14))).save(path)
    assert path.read_bytes() == whole
    for damaged in (b"", whole[: len(whole) // 2], whole[:-1], whole[:900] + bytes(50) + whole[950:]):
        path.write_bytes(damaged)
        with pytest.raises(ValueError, match="truncated or damaged"):
            RelationalModel.load(path)
    np.savez(path, header=np.frombuffer(b'{"name": "permclass.RelationalModel", "format": 2}', np.uint8))
    with pytest.raises(ValueError, match="format 2"):
        RelationalModel.load(path)


def test_a_large_sparse_matrix_stays_sparse():
    rng = np.random.default_rng(0)
    weights = np.where(np.arange(40_000) % 100, 1.0, 100.0)
    ends = rng.choice(40_000, (2, 100_000), p=weights / weights.sum())
    model = quick(sweeps=8, chains=1).fit(sparse.coo_array((np.ones(100_000), ends)).astype(bool))
    busy, quiet = (model.predict_proba((np.arange(at, 9000, 100), np.arange(at + 9000, 18_000, 100))) for at in (0, 1))
    assert busy[:, 1].mean() > 100 * quiet[:, 1].mean()
    with pytest.raises(MemoryError, match="cells="):
        model.predict_proba()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: quick().fit(np.random.default_rng(0).random((3, 3))), "bin them"),
        (lambda: quick().fit(np.arange(900).reshape(30, 30)), "bin them"),
        (lambda: quick().fit([1, 2]), "two dimensions"),
        (lambda: quick().fit([[1, 2], [1]]), "different lengths"),
        (lambda: quick().fit(np.zeros((0, 3))), "no cells"),
        (lambda: quick().fit("wiki.txt"), "read_matrix"),
        (lambda: quick().fit(X, MASK), "held_out="),
        (lambda: quick().fit(X, held_out=MASK.astype(int)), "boolean mask"),
        (lambda: quick().fit(X, held_out=MASK.T), "shape"),
        (lambda: quick().fit(X, held_out=([14], [0])), "outside"),
        (lambda: quick().fit(X, held_out=X >= 0), "no cell is observed"),
        (lambda: quick(categories=[0, 1]).fit(X), "include"),
        (lambda: quick("bbp").fit(X), "prior must be"),
        (lambda: quick(sweeps=0).fit(X), "sweeps"),
        (lambda: quick().predict_proba(), "call fit"),
        (lambda: quick().fit(X).perplexity(X), "no observed cell"),
        (lambda: quick().fit(X, held_out=MASK).perplexity(X.T), "rows and columns"),
        (lambda: quick().fit(X, held_out=MASK).perplexity(X + 1), "category 3"),
        (lambda: as_data([[0, 1], [0, 0]], directed=False), "not symmetric"),
    ],
)
def test_misuse(call, cause):
    with pytest.raises(PermclassError, match=cause):
        call()


def test_the_fit_command(tmp_path):
    source = tmp_path / "karate.txt"
    nx.write_edgelist(nx.karate_club_graph(), source, data=False)
    arguments = ["fit", str(source), "--undirected", "--hold-out", "0.2", "--sweeps", "60", "--seed", "1"]
    outputs = ["--plot", str(tmp_path / "blocks.png"), "--save", str(tmp_path / "model.npz"), "--json"]
    report = json.loads(CliRunner().invoke(main, arguments + outputs, catch_exceptions=False).output)
    assert (report["shape"], report["edges"]) == ([34, 34], 78)
    assert 1 < report["perplexity"] < report["baseline"]
    assert RelationalModel.load(tmp_path / "model.npz").sweeps_ == 60
    assert plt.imread(tmp_path / "blocks.png").std() > 0
    text = CliRunner().invoke(main, arguments).output
    assert f"{report['perplexity']:.6g} (constant baseline" in text
    assert "R-hat" in text
    assert CliRunner().invoke(main, [*arguments, "--save", str(source)]).exit_code == 2
    plt.close("all")
