"""graph-tool's degree-corrected block model. Run by ``benchmarks.relational``, in graph-tool's own Python.

Arguments: an .npz file with X and test, a seed, and seconds of sweeps. Prints the perplexity and the CPU time.
"""

import sys
import time

import graph_tool.all as graph_tool
import numpy as np

archive, seed, seconds = np.load(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3])
values, test = archive["X"], archive["test"]
height, width = values.shape
graph_tool.openmp_set_num_threads(1)
graph_tool.seed_rng(seed + 1)
np.random.seed(seed)  # noqa: NPY002 - graph-tool reads the global state
began = time.process_time()


def bipartite(cells: np.ndarray) -> tuple[graph_tool.Graph, dict[str, object]]:
    graph = graph_tool.Graph(height + width, directed=False)
    graph.add_edge_list(np.argwhere(cells) + np.array([0, height]))
    return graph, {"pclabel": graph.new_vp("int", vals=np.arange(height + width) >= height), "deg_corr": True}


training, options = bipartite((values == 1) & ~test)
blocks = graph_tool.minimize_blockmodel_dl(training, state_args=options).b
# Every cell is measured once, without error, except the held-out ones, which are not measured.
graph, _ = bipartite((values == 1) | test)
measured = graph.new_ep("int", vals=~test[(values == 1) | test])
state = graph_tool.MeasuredBlockState(
    graph,
    n=measured,
    x=measured.copy(),
    n_default=1,
    x_default=0,
    fn_params={"alpha": 1, "beta": 1e7},
    fp_params={"mu": 1, "nu": 1e7},
    nested=False,
    state_args={"g": training, "b": blocks} | options,
)
pairs, chances, fitted = np.argwhere(test) + np.array([0, height]), [], time.process_time()
while time.process_time() - fitted < seconds or not chances:
    state.mcmc_sweep(niter=3)
    if time.process_time() - fitted > seconds / 2:
        chances.append(np.exp(state.get_edges_prob(pairs)))
mean = np.mean(chances, axis=0).clip(1e-9, 1 - 1e-9)
print(np.exp(-np.log(np.where(values[test] == 1, mean, 1 - mean)).mean()), time.process_time() - began)
