"""Choosing between ways to do one job, by trying each at small sizes and extrapolating.

Costs are modelled from what a trial did, not timed, so the choice is the same on every run.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import exp, inf, log
from typing import Generic, NamedTuple, TypeVar

from permclass._runtime.memory import require_memory
from permclass.errors import LimitError

__all__ = ["Contender", "Cost", "race"]

R = TypeVar("R")

_TELLING_TRIAL = 3e7  # nanoseconds; a shorter trial is no ground for a refusal


class Cost(NamedTuple):
    size: int
    nanoseconds: float  # without the contender's overhead
    memory: float


@dataclass
class Contender(Generic[R]):
    """One way to do the job. ``attempt(size, final)`` gives a result and its cost at one or more sizes."""

    attempt: Callable[[int, bool], tuple[R, Sequence[Cost]]]
    first_size: int
    overhead: float  # nanoseconds for each unit of size
    favoured: bool  # assumed cheap until it has been tried
    costs: list[Cost] = field(default_factory=list)
    spent: float = 0.0

    def forecast(self, size: int) -> float:
        """Return the nanoseconds expected at ``size``, if growth stays exponential."""
        if len(self.costs) < 2:
            return self.overhead * size
        last = self.costs[-1]
        return self.overhead * size + last.nanoseconds * exp(min(self._growth() * (size - last.size), 200))

    def next_size(self) -> int:
        if len(self.costs) < 2:
            return self.costs[-1].size + 1 if self.costs else self.first_size
        last = self.costs[-1].size
        return last + max(1, min(last // 2, round(log(5) / max(self._growth(), 1e-3))))

    def check_limits(self, size: int, longest: int, seconds: float) -> None:
        """Refuse if even polynomial growth, which understates the cost, would pass a limit."""
        if len(self.costs) < 2 or self.costs[-1].nanoseconds < _TELLING_TRIAL:
            return
        before, last = self.costs[-2:]
        origin = min(longest, before.size) - 1
        power = log((size - origin) / (last.size - origin)) / log((last.size - origin) / (before.size - origin))

        def at_least(earlier: float, later: float) -> float:
            return later * exp(min(power * log(max(later / earlier, 1)), 200))

        require_memory(at_least(before.memory, last.memory), f"size {size}")
        if (needed := at_least(before.nanoseconds, last.nanoseconds) / 1e9) > seconds:
            raise LimitError(f"size {size} needs {needed / 3600:.2g} hours or more; ask for a smaller size")

    def _growth(self) -> float:
        before, last = self.costs[-2:]
        return log(max(last.nanoseconds / before.nanoseconds, 1)) / (last.size - before.size)


def race(contenders: Sequence[Contender[R]], size: int, *, longest: int, seconds: float, patience: float) -> R:
    """Do the job at ``size`` in the way that looks cheapest. If all pass a limit, raise the first one's error.

    ``longest`` is the size of the longest pattern, below which nothing can be learnt about growth. A
    contender is dropped if it is sure to need over ``seconds``; the job, if it looks like taking over ``patience``.
    """
    running = dict(enumerate(contenders))
    errors: dict[int, LimitError] = {}
    while running:
        index, trial_size = _next_step(running, size)
        contender = running[index]
        if contender.forecast(trial_size) > 1e9 * patience * (1 if trial_size == size else 0.1):
            raise LimitError(f"size {size} looks like taking over {patience} seconds")
        try:
            result, costs = contender.attempt(trial_size, trial_size == size)
            if trial_size == size:
                return result
            contender.costs = [*(cost for cost in contender.costs if cost.size < costs[0].size), *costs]
            contender.spent += contender.forecast(trial_size)
            contender.check_limits(size, longest, seconds)
        except LimitError as error:
            errors[index] = error.with_traceback(None)  # the frames hold the memory
            del running[index]
    raise errors[min(errors)]


def _next_step(running: dict[int, Contender[R]], size: int) -> tuple[int, int]:
    """Return the cheapest trial that is small beside the job, or else the job itself for the leader."""
    forecasts = {
        index: contender.forecast(size) if contender.favoured or len(contender.costs) > 1 else inf
        for index, contender in running.items()
    }
    leader = min(running, key=forecasts.__getitem__)
    best = forecasts[leader]
    trials = []
    for index, contender in running.items():
        trial_size = contender.next_size()
        price = contender.spent + contender.forecast(trial_size)
        if len(contender.costs) < 2:
            worthwhile = index == leader or price < best / 12
        else:
            # The favourites are different engines, whose early forecasts can be far off; the rest are only variants.
            thrift = 12 if contender.favoured else 64
            worthwhile = price < best * max(best / forecasts[index] / thrift, 1 / 512)
        if worthwhile and (trial_size < size or price < best / 12):
            trials.append((price, index, min(trial_size, size)))
    return min(trials)[1:] if trials else (leader, size)
