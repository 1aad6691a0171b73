"""Running independent pieces on any ``concurrent.futures.Executor``."""

import pickle
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor, Future
from itertools import islice
from time import sleep
from typing import Any, TypeVar

from permclass._runtime.arguments import shown
from permclass._runtime.job import Job
from permclass.errors import InvalidTypeError

__all__ = ["in_order"]

T = TypeVar("T")
R = TypeVar("R")

_IN_FLIGHT = 256


def in_order(
    function: Callable[[T], R], items: Iterable[T], executor: Executor | None, job: Job
) -> Generator[R, None, None]:
    """Yield ``function(item)`` for each item: on the executor, or without one on the job's threads.

    Work travels by cloudpickle, so lambdas and functions from a notebook do too. Closing the generator cancels
    whatever has not started.
    """
    items = iter(items)
    if executor is None:
        while batch := list(islice(items, 1 if job.workers == 1 else 4 * job.workers)):
            yield from job.map(function, batch)
        return
    if not hasattr(executor, "submit"):
        raise InvalidTypeError(f"executor must be a concurrent.futures.Executor, not {shown(executor)}")
    import cloudpickle

    try:
        packed = cloudpickle.dumps(function)
    except (TypeError, pickle.PicklingError) as error:
        raise InvalidTypeError(f"the work cannot be sent to an executor: {error}; use workers= for threads") from None
    pending: deque[Future[bytes]] = deque()
    try:
        while True:
            fresh = islice(items, _IN_FLIGHT - len(pending))
            pending.extend(executor.submit(_call, packed, cloudpickle.dumps(item)) for item in fresh)
            if not pending:
                return
            while not pending[0].done():
                sleep(0.002)
                job.advance()
            yield pickle.loads(pending.popleft().result())
    finally:
        for future in pending:
            future.cancel()


def _call(function: bytes, item: bytes) -> Any:
    import cloudpickle

    return cloudpickle.dumps(pickle.loads(function)(pickle.loads(item)))
