"""Sampling under the Mondrian process."""

from dataclasses import replace

import numpy as np

from permclass._runtime.arguments import Array
from permclass.processes.baselines import Mondrian
from permclass.processes.relational.samplers import _kernels_mondrian as kernels
from permclass.processes.relational.samplers._kernels_mondrian import AXIS, BORN, DIES, WIDTH
from permclass.processes.relational.samplers.sampler import Move, PlacedSampler, Rng, State

__all__ = ["MondrianSampler"]


class MondrianSampler(PlacedSampler[Mondrian]):
    IN_DEPTHS = False
    SWEEPS = 400

    def start(self, rng: Rng) -> State:
        rows, columns = self.first_places(rng)
        return State(rows, columns, np.array([[0.0, 0, 1, 1, -1, 0, 0, 1, 0]]), self.starting_parameters(budget=5))

    def moves(self) -> dict[str, Move]:
        moves: dict[str, Move] = {"grow or prune": self.grow_or_prune, "shift": self.shift, "places": self.draw_places}
        return (
            moves
            | ({} if self.paper else {"rotate": self.rotate})
            | {"times": self.draw_times, "budget": self.draw_budget}
        )

    def boxes(self, state: State) -> Array:
        return state.structure[state.structure[:, AXIS] < 0, :4]

    def shift(self, state: State, rng: Rng) -> State:
        nodes = state.structure.copy()
        kernels.shift_cuts(self.scorer(state), nodes, state.parameters["budget"], self.paper, rng, 2 * len(nodes))
        return replace(state, structure=nodes)

    def grow_or_prune(self, state: State, rng: Rng) -> State:
        proposals, size = 1 + self.effort // 8 if self.paper else 4 * self.effort, len(state.structure)
        nodes = np.empty((size + 2 * proposals, WIDTH))
        nodes[:size] = state.structure
        size = kernels.grow_or_prune(self.scorer(state), nodes, size, state.parameters["budget"], rng, proposals)
        return replace(state, structure=nodes[:size].copy())

    def rotate(self, state: State, rng: Rng) -> State:
        nodes = state.structure.copy()
        kernels.rotate_cuts(nodes, rng, 2 * len(nodes))
        return replace(state, structure=nodes)

    def draw_times(self, state: State, rng: Rng) -> State:
        nodes = state.structure.copy()
        kernels.draw_times(nodes, rng, state.parameters["budget"])
        return replace(state, structure=nodes)

    def draw_budget(self, state: State, rng: Rng) -> State:
        if self.prior.budget is not None:
            return state
        nodes = state.structure
        exposure = (nodes[:, 2:4] - nodes[:, :2]).sum(axis=1) @ (nodes[:, DIES] - nodes[:, BORN])
        rate = exposure + 1 / Mondrian.HYPERPRIOR_MEANS["budget"]
        return state.with_parameter("budget", rng.gamma(1 + len(nodes) // 2, 1 / rate))
