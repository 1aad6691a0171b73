"""Checks of counts and of the distributions of statistics."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from typing import Any

from permclass._runtime.arguments import natural, shown
from permclass._runtime.executors import in_order
from permclass._runtime.job import Job
from permclass.classes import PermClass
from permclass.classes._distribution import Measure, as_function
from permclass.errors import InvalidTypeError, InvalidValueError
from permclass.rectangulations import Tilings
from permclass.verify.domain import Domain, DomainLike
from permclass.verify.report import Finding, Report, name_of, over_sizes

__all__ = ["counts_match", "equidistributed"]

Statistics = Measure | tuple[Measure, ...]


def counts_match(
    domain: DomainLike,
    expected: Sequence[int] | Mapping[int, int] | Callable[[int], int] | PermClass | Tilings[Any],
    *,
    up_to: int,
    start: int = 1,
) -> Report:
    """Compare the counts with a function of the size, terms indexed by size from 0, or another class.

    The counterexample is a size.
    """
    objects = Domain(domain)
    if isinstance(expected, PermClass | Tilings):
        term: Callable[[int], Any] = expected.count
    elif callable(expected):
        term = expected
    elif hasattr(expected, "__getitem__") and not isinstance(expected, str):
        known = expected if isinstance(expected, Mapping) else range(len(expected))
        for size in (size for size in range(natural("start", start), natural("up_to", up_to) + 1) if size not in known):
            raise InvalidValueError(f"there is no expected term for size {size}; a list of terms starts at size 0")
        term = expected.__getitem__
    else:
        raise InvalidTypeError(f"expected must be terms, a function or a class, not {shown(expected)}")

    def check(size: int) -> Finding:
        found, wanted = objects.count(size), term(size)
        return Finding(1) if found == wanted else Finding(1, size, f"the count is {shown(found)}, not {shown(wanted)}")

    return over_sizes(f"{objects.name} has the counts of {name_of(expected)}", check, start, up_to)


def equidistributed(
    domain: DomainLike,
    first: Statistics,
    second: Statistics,
    *,
    over: DomainLike | None = None,
    up_to: int,
    start: int = 1,
    workers: int = 1,
    executor: Executor | None = None,
    progress: bool = True,
) -> Report:
    """Check that ``first`` on ``domain`` is distributed as ``second`` is on ``over``, by default the same.

    Either may be a tuple, for a joint distribution. The counterexample is a pair (size, value).

    >>> from permclass import Av
    >>> equidistributed(Av(), "inversions", "major_index", up_to=12)
    Passed: 'inversions' on Av() is distributed as 'major_index' on Av() [522,956,313 cases of size 1 to 12, exactly]
    """
    sides = (Domain(domain), first), (Domain(domain if over is None else over), second)

    def distribution(objects: Domain, statistic: Statistics, size: int) -> Counter[Any]:
        if isinstance(objects.source, PermClass):
            return Counter(
                objects.source.distribution(statistic, size, workers=workers, executor=executor, progress=progress)
            )
        function, total = as_function(statistic), Counter[Any]()
        with Job("Tallying", workers=workers, progress=progress) as job:
            for tally in in_order(
                lambda piece: Counter(map(function, objects.objects(piece))), objects.pieces(size), executor, job
            ):
                total.update(tally)
                job.advance(tally.total())
        return total

    def check(size: int) -> Finding:
        one, other = (distribution(*side, size) for side in sides)
        for value in (value for value in (*one, *other) if one[value] != other[value]):
            reason = f"at size {size} the value {shown(value)} occurs {one[value]} and {other[value]} times"
            return Finding(one.total(), (size, value), reason)
        return Finding(one.total())

    claim = " is distributed as ".join(f"{name_of(statistic)} on {objects.name}" for objects, statistic in sides)
    return over_sizes(claim, check, start, up_to)
