"""Checks of probability laws."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping
from concurrent.futures import Executor
from numbers import Rational
from typing import Any

import numpy as np

from permclass._runtime.arguments import natural, shown
from permclass._runtime.executors import in_order
from permclass._runtime.job import Job
from permclass._runtime.randomness import Seed, as_generator
from permclass.errors import InvalidTypeError, InvalidValueError
from permclass.verify.report import Finding, Report, name_of, over_sizes

__all__ = ["follows_law", "projective"]

_LEAST_EXPECTED = 5
_SAMPLES_IN_A_PIECE = 500


def follows_law(
    sampler: Callable[["np.random.Generator"], Hashable],
    law: Mapping[Any, Any],
    *,
    samples: int = 10_000,
    significance: float = 0.001,
    rng: Seed = None,
    workers: int = 1,
    executor: Executor | None = None,
    progress: bool = True,
) -> Report:
    """Test ``sampler(rng)`` against the probability of each outcome, by chi-square. Rare outcomes are pooled.

    An impossible outcome fails at once. Otherwise the counterexample is the outcome furthest from its expectation.
    """
    _check_law(law)
    _check_significance(significance)
    with Job("Sampling", workers=workers, progress=progress) as job:
        tally = _sampled(sampler, natural("samples", samples, least=1), as_generator(rng), executor, job)
    claim = f"{name_of(sampler)} follows the law"
    for outcome in (outcome for outcome in tally if not law.get(outcome)):
        return Report(claim, samples, None, outcome, "it was drawn, but has probability 0", significance, 0.0)
    expected = {outcome: float(chance * samples) for outcome, chance in law.items() if chance}
    groups = _pooled(expected, _LEAST_EXPECTED, len(expected) > 1)
    gaps = [
        (sum(tally[o] - expected[o] for o in group)) ** 2 / sum(map(expected.__getitem__, group)) for group in groups
    ]
    p_value = _p_value(gaps)
    worst = groups[int(np.argmax(gaps))][0]
    if p_value >= significance:
        return Report(claim, samples, significance=significance, p_value=p_value)
    return Report(
        claim,
        samples,
        None,
        worst,
        f"it was drawn {tally[worst]} times, not about {expected[worst]:.4g}",
        significance,
        p_value,
    )


def projective(
    family: Callable[..., Any],
    project: Callable[[Any, int], Hashable],
    *,
    up_to: int,
    start: int = 1,
    samples: int | None = None,
    significance: float = 0.001,
    rng: Seed = None,
    workers: int = 1,
    executor: Executor | None = None,
    progress: bool = True,
) -> Report:
    """Check that ``project(x, n)`` takes the law at size n + 1 to the law at size n, for sizes up to ``up_to``.

    ``family(n)`` is a mapping of exact probabilities. Or, given ``samples``, ``family(n, rng=rng)`` is one draw, and
    the test is by chi-square, with ``significance`` shared between the sizes.

    >>> from permclass.processes import BPP
    >>> bool(projective(BPP().law, BPP().project, up_to=6))
    True
    """
    if not callable(family) or not callable(project):
        raise InvalidTypeError(f"projective takes two functions, not {shown(family)} and {shown(project)}")
    generator = as_generator(rng)
    _check_significance(significance)

    def exactly(size: int) -> Finding:
        smaller, larger, image = family(size - 1), family(size), defaultdict[Any, Any](int)
        for law in (smaller, larger):
            _check_law(law)
            if not all(isinstance(chance, Rational) for chance in law.values()):
                raise InvalidTypeError("an exact check takes fractions; pass samples= to test a sampler")
        for outcome, chance in larger.items():
            image[project(outcome, size - 1)] += chance
        for outcome in (outcome for outcome in (*smaller, *image) if image[outcome] != smaller.get(outcome, 0)):
            return Finding(
                len(larger),
                outcome,
                f"it has probability {smaller.get(outcome, 0)}, but {image[outcome]} from size {size}",
            )
        return Finding(len(larger))

    def by_sampling(size: int) -> Finding:
        count = natural("samples", samples, least=1)
        direct = _sampled(lambda rng: family(size - 1, rng=rng), count, generator, executor, job)
        image = _sampled(lambda rng: project(family(size, rng=rng), size - 1), count, generator, executor, job)
        both = direct + image
        groups = _pooled(both, 2 * _LEAST_EXPECTED, len(both) > 1)
        gaps = [sum(direct[o] - image[o] for o in group) ** 2 / sum(map(both.__getitem__, group)) for group in groups]
        p_value = _p_value(gaps)
        if p_value >= significance / (up_to - start):
            return Finding(2 * count, p_value=p_value)
        worst = groups[int(np.argmax(gaps))][0]
        return Finding(
            2 * count,
            worst,
            f"it was drawn {direct[worst]} times, but {image[worst]} from size {size}",
            p_value=p_value,
        )

    with Job("Sampling", workers=workers, progress=progress) as job:
        claim, start = f"{name_of(family)} is projective under {name_of(project)}", natural("start", start)
        check = exactly if samples is None else by_sampling
        # The first size has nothing below it to be compared with.
        return over_sizes(
            claim, lambda size: check(size) if size > start else Finding(0), start, up_to, samples and significance
        )


def _check_law(law: object) -> None:
    if not isinstance(law, Mapping):
        raise InvalidTypeError(f"a law maps outcomes to probabilities, unlike {shown(law)}")
    if min(law.values(), default=0) < 0 or not abs(sum(law.values()) - 1) < 1e-9:
        raise InvalidValueError(f"probabilities are at least 0 and add up to 1, not to {float(sum(law.values())):g}")


def _check_significance(significance: object) -> None:
    if not (isinstance(significance, float) and 0 < significance < 1):
        raise InvalidValueError(f"significance must lie between 0 and 1, not {shown(significance)}")


def _p_value(gaps: list[float]) -> float:
    """Return that of a chi-square test with these terms."""
    from scipy.stats import chi2

    return float(chi2.sf(sum(gaps), len(gaps) - 1)) if len(gaps) > 1 else 1.0


def _pooled(weights: Mapping[Any, float], least: float, needs_two: bool) -> list[list[Any]]:
    """Group outcomes, the rarest together, until each group weighs enough for a chi-square test."""
    groups: list[list[Any]] = [[]]
    weight = 0.0
    for outcome in sorted(weights, key=weights.__getitem__):
        if weight >= least:
            groups.append([])
            weight = 0
        groups[-1].append(outcome)
        weight += weights[outcome]
    if weight < least and len(groups) > 1:
        groups[-2:] = [groups[-2] + groups[-1]]
    # Outcomes that are each seen once or twice say nothing, however they are grouped.
    if needs_two and (len(groups) < 2 or (isinstance(weights, Counter) and max(weights.values()) < least)):
        raise InvalidValueError("there are too few samples for so many outcomes; draw more, or coarsen the outcomes")
    return groups


def _sampled(
    sampler: Callable[["np.random.Generator"], Hashable],
    count: int,
    rng: "np.random.Generator",
    executor: Executor | None,
    job: Job,
) -> Counter[Any]:
    def draw(piece: tuple[int, int]) -> Counter[Any]:
        generator = np.random.default_rng(piece[0])
        outcomes = [sampler(generator) for _ in range(piece[1])]
        if not all(isinstance(outcome, Hashable) for outcome in outcomes):
            raise InvalidTypeError(
                f"outcomes must be hashable, unlike {shown(outcomes[0])}; turn an array into a tuple"
            )
        return Counter(outcomes)

    starts, total = range(0, count, _SAMPLES_IN_A_PIECE), Counter[Any]()
    job.stage("", count)
    for tally in in_order(
        draw, ((int(rng.integers(2**63)), min(_SAMPLES_IN_A_PIECE, count - at)) for at in starts), executor, job
    ):
        total.update(tally)
        job.advance(tally.total())
    return total
