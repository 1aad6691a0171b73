"""Checks that visit every object, by size and then in order, and stop at the first that fails."""

from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from contextlib import closing
from functools import cache, partial
from itertools import islice
from typing import Any

import numpy as np

from permclass._runtime.arguments import Array, shown
from permclass._runtime.executors import in_order
from permclass._runtime.job import Job
from permclass._runtime.memory import require_memory
from permclass.classes._distribution import Measure, as_function
from permclass.errors import InvalidTypeError
from permclass.perms import Perm
from permclass.verify.domain import Domain, DomainLike, Piece
from permclass.verify.report import Finding, Report, name_of, over_sizes

__all__ = ["bijection", "for_all", "same_members", "subclass"]

Examiner = Callable[[Job, Piece], Finding]


class _Fault(Exception):
    """Raised by this module's own predicates, to give the reason."""


def for_all(
    domain: DomainLike,
    predicate: Callable[[Any], Any],
    *,
    up_to: int,
    start: int = 1,
    batch: bool = False,
    workers: int = 1,
    executor: Executor | None = None,
    progress: bool = True,
) -> Report:
    """Check a predicate on every object of size ``start`` to ``up_to``.

    It takes one object; or, with ``batch``, a 2-D ``int64`` array of permutations, and returns a boolean for each
    row; or it is a numba function of one such row.

    >>> from permclass import Av
    >>> for_all(Av("231"), lambda p: p.inverse().avoids("231"), up_to=9).counterexample
    Perm('312')
    """
    objects = Domain(domain)
    if not callable(predicate):
        raise InvalidTypeError(f"the predicate must be a function, not {shown(predicate)}")
    if batch or hasattr(predicate, "py_func"):
        examine = partial(_examine_rows, objects, predicate if batch else partial(_row_by_row, predicate))
    else:
        examine = partial(_examine, objects, predicate)
    with Job("Checking", workers=workers, progress=progress) as job:
        claim = f"{name_of(predicate)} holds on {objects.name}"
        return over_sizes(claim, lambda size: _first_failure(objects, size, examine, executor, job), start, up_to)


def subclass(smaller: DomainLike, larger: DomainLike, *, up_to: int, start: int = 1, **options: Any) -> Report:
    """Check that every member of ``smaller`` is in ``larger``. The options are those of :func:`for_all`.

    >>> from permclass.classes import baxter, separable
    >>> subclass(baxter, separable, up_to=8).counterexample
    Perm('25314')
    """
    sides = [(Domain(smaller), Domain(larger))]
    return _inclusions(f"{sides[0][0].name} lies in {sides[0][1].name}", sides, start, up_to, **options)


def same_members(first: DomainLike, second: DomainLike, *, up_to: int, start: int = 1, **options: Any) -> Report:
    """Check that each lies in the other."""
    one, other = Domain(first), Domain(second)
    return _inclusions(f"{one.name} equals {other.name}", [(one, other), (other, one)], start, up_to, **options)


def bijection(
    forward: Callable[[Any], Any],
    backward: Callable[[Any], Any] | None,
    domain: DomainLike,
    *,
    onto: DomainLike | None = None,
    up_to: int,
    start: int = 1,
    carries: Mapping[Measure, Measure] | Iterable[tuple[Measure, Measure]] = (),
    workers: int = 1,
    executor: Executor | None = None,
    progress: bool = True,
) -> Report:
    """Check that ``forward`` is a bijection from each size of ``domain`` to that size of ``onto``, by default itself.

    ``backward`` must undo it both ways. Without one, the images of a size are held in memory. Each pair (s, t) in
    ``carries`` must have t(forward(x)) = s(x).
    """
    source, target = Domain(domain), Domain(domain if onto is None else onto)
    pairs = [
        (s, t, as_function(s), as_function(t))
        for s, t in (carries.items() if isinstance(carries, Mapping) else carries)
    ]

    def there_and_back(size: int, seen: dict[Any, Any], item: Any) -> bool:
        if not target.has(image := forward(item), size):
            raise _Fault(f"its image {shown(image)} is not in {target.name} at size {size}")
        if (other := backward(image) if backward else seen.setdefault(image, item)) != item:
            if source.has(other, size) and forward(other) == image:
                raise _Fault(f"not injective: {shown(other)} has the same image, {shown(image)}")
            raise _Fault(f"its image {shown(image)} goes back to {shown(other)}")
        for s, t, before, after in pairs:
            if (value := before(item)) != (carried := after(image)):
                raise _Fault(f"{name_of(s)} is {value}, but {name_of(t)} of its image {shown(image)} is {carried}")
        return True

    def back_and_there(size: int, seen: dict[Any, Any], image: Any) -> bool:
        if not (source.has(item := backward(image), size) and forward(item) == image if backward else image in seen):
            raise _Fault(f"not surjective: nothing in {source.name} goes to it")
        return True

    def check(size: int) -> Finding:
        seen: dict[Any, Any] = {}
        require_memory(0 if backward else 300 * source.count(size), "holding the images", "give a backward map")
        runner = (executor, job) if backward else (None, job.helper())
        found = _first_failure(source, size, partial(_examine, source, partial(there_and_back, size, seen)), *runner)
        if found.reason:
            return found
        back = _first_failure(target, size, partial(_examine, target, partial(back_and_there, size, seen)), *runner)
        return back._replace(cases=found.cases)

    with Job("Checking", workers=workers, progress=progress) as job:
        return over_sizes(
            f"{name_of(forward)} is a bijection from {source.name} onto {target.name}", check, start, up_to
        )


def _inclusions(
    claim: str,
    sides: list[tuple[Domain, Domain]],
    start: int,
    up_to: int,
    *,
    workers: int = 1,
    executor: Executor | None = None,
    progress: bool = True,
) -> Report:
    def lies_in(inner: Domain, outer: Domain, size: int, item: Any) -> bool:
        if not outer.has(item, size):
            raise _Fault(f"it is in {inner.name} but not in {outer.name}")
        return True

    def check(size: int) -> Finding:
        findings = [
            _first_failure(inner, size, partial(_examine, inner, partial(lies_in, inner, outer, size)), executor, job)
            for inner, outer in sides
        ]
        failures = [found for found in findings if found.reason]
        if len(failures) == 2 and all(isinstance(found.counterexample, Perm) for found in failures):
            return min(failures, key=lambda found: found.counterexample)
        return (failures or findings)[0]

    with Job("Checking", workers=workers, progress=progress) as job:
        return over_sizes(claim, check, start, up_to)


def _first_failure(domain: Domain, size: int, examine: Examiner, executor: Executor | None, job: Job) -> Finding:
    job.stage(f"size {size}", domain.count(size) if domain.perms else None)
    work = partial(_remotely, examine) if executor else lambda piece: examine(job.helper(), piece)
    cases = 0
    with closing(in_order(work, domain.pieces(size), executor, job)) as findings:
        for found in findings:
            cases += found.cases
            job.advance(found.cases)
            if found.reason:
                return found._replace(cases=cases)
    return Finding(cases)


def _remotely(examine: Examiner, piece: Piece) -> Finding:
    return examine(Job(progress=False), piece)._replace(error=None)  # not every exception survives pickling


def _raised(cases: int, item: Any, error: Exception) -> Finding:
    if isinstance(error, _Fault):
        return Finding(cases, item, str(error))
    return Finding(cases, item, f"it raised {type(error).__name__}: {error}", error)


def _examine(domain: Domain, predicate: Callable[[Any], Any], job: Job, piece: Piece) -> Finding:
    objects, total = domain.objects(piece), len(piece if isinstance(piece, list) else piece[1])
    for start, stop in job.slices(0, total):
        for cases, item in enumerate(islice(objects, stop - start), start + 1):
            try:
                if answer := predicate(item):
                    continue
            except Exception as error:
                return _raised(cases, item, error)
            if answer is None:
                raise InvalidTypeError(f"the predicate returned None for {shown(item)}; it must return True or False")
            return Finding(cases, item, "the predicate is false")
    return Finding(total)


def _examine_rows(domain: Domain, predicate: Callable[[Array], Any], job: Job, piece: Piece) -> Finding:
    rows = domain.rows(piece)

    def examine(start: int, stop: int) -> Finding | None:
        try:
            answers = predicate(rows[start:stop].astype(np.int64))  # a copy, wide enough for any arithmetic
        except Exception as error:
            if stop - start == 1:
                return _raised(stop, Perm(rows[start]), error)
            middle = (start + stop) // 2
            return examine(start, middle) or examine(middle, stop) or _raised(start + 1, Perm(rows[start]), error)
        if np.shape(answers) != (stop - start,) or np.asarray(answers).dtype != np.bool_:
            raise InvalidTypeError(f"the predicate must return a boolean for each permutation, not {shown(answers)}")
        first = start + int(np.argmin(answers))
        return None if answers[first - start] else Finding(first + 1, Perm(rows[first]), "the predicate is false")

    step = 1 + (1 << 16) // (rows.shape[1] + 1)
    for start in range(0, len(rows), step):
        if found := examine(start, min(start + step, len(rows))):
            return found
        job.advance()
    return Finding(len(rows))


def _row_by_row(predicate: Callable[[Array], Any], rows: Array) -> Array | None:
    if predicate(rows[0].copy()) is None:
        return None
    answers = np.empty(len(rows), np.bool_)
    _compiled_loop()(predicate, rows, answers)
    return answers


@cache
def _compiled_loop() -> Callable[..., None]:
    """It is compiled anew for each predicate, so unlike a kernel it is never cached on disk."""
    from numba import njit

    def loop(predicate: Callable[[Array], Any], rows: Array, answers: Array) -> None:
        for at in range(len(rows)):
            answers[at] = predicate(rows[at])

    return njit(nogil=True)(loop)
