"""The decorator for compiled code.

numba is imported, and a kernel compiled, only on first use. A job too small to repay that runs the same
source in the interpreter instead.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property, update_wrapper
from hashlib import sha256
from pathlib import Path
from types import FunctionType
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

__all__ = ["Kernel", "inlined", "kernel", "small_job"]

P = ParamSpec("P")
R = TypeVar("R")

# numba's cache misses a change to a callee or a constant in another file, so every cache file is named
# after all the kernel sources. They are read now: later, an upgrade may have replaced what was imported.
_SOURCES = [Path(__file__), *sorted(Path(__file__).parents[1].rglob("_kernels*.py"))]
_STAMP = sha256(b"".join(path.read_bytes() for path in _SOURCES)).hexdigest()[:12]

_in_small_job = ContextVar("in_small_job", default=False)
_compiling = threading.RLock()
_interpreter_seconds_left = 0.5  # about what it costs to import numba and load a cached kernel


def _worth_interpreting(seconds: float) -> bool:
    global _interpreter_seconds_left
    if seconds > _interpreter_seconds_left:
        return False
    _interpreter_seconds_left -= seconds
    return True


@contextmanager
def small_job(seconds: float) -> Iterator[None]:
    """Interpret the kernels that are not loaded yet, if the estimate of ``seconds`` for that is small."""
    token = _in_small_job.set(_in_small_job.get() or _worth_interpreting(seconds))
    try:
        yield
    finally:
        _in_small_job.reset(token)


class Kernel(Generic[P, R]):
    """A function of arrays and scalars that runs compiled, without the GIL."""

    def __init__(self, function: Callable[P, R], *, inline: bool = False) -> None:
        self._function: Any = function
        self._options: dict[str, Any] = {"nogil": True, "error_model": "numpy"}
        if inline:  # such a kernel makes no array, so it need not count references to those it is given
            self._options |= {"forceinline": True, "_nrt": False}
        self.loaded: Callable[P, R] | None = None
        update_wrapper(self, function)

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        run = self.loaded or (self.interpreted if _in_small_job.get() else self.compiled())
        return run(*args, **kwargs)

    def sized(self, seconds: float) -> Callable[P, R]:
        """Return the best way to make one call that would take ``seconds`` in the interpreter."""
        return self.loaded or (self.interpreted if _worth_interpreting(seconds) else self.compiled())

    def compiled(self) -> Callable[P, R]:
        """Return numba's dispatcher."""
        with _compiling:
            if self.loaded is None:
                from numba import config, njit

                function = self._with_callees(Kernel.compiled)
                function.__qualname__ += f"_{_STAMP}_{getattr(config, 'BOUNDSCHECK', None) or 0}"
                try:
                    self.loaded = njit(cache=True, **self._options)(function)
                except RuntimeError:  # nowhere writable to cache
                    self.loaded = njit(**self._options)(function)
            return self.loaded

    @cached_property
    def interpreted(self) -> Callable[P, R]:
        """The same source in plain Python. It also takes arrays of Python integers of any size."""
        return np.errstate(over="ignore")(self._plain)  # hashes and bit tricks wrap around on purpose

    @cached_property
    def _plain(self) -> Callable[P, R]:
        return self._with_callees(lambda callee: callee._plain)

    def _with_callees(self, resolve: Callable[["Kernel[..., Any]"], object]) -> Callable[P, R]:
        source = self._function
        names = dict(source.__globals__)
        for name in source.__code__.co_names:
            if isinstance(names.get(name), Kernel):
                names[name] = resolve(names[name])
        return FunctionType(source.__code__, names, source.__name__)


def kernel(function: Callable[P, R]) -> Kernel[P, R]:
    """Mark a function in a ``_kernels*.py`` module as compiled code."""
    return Kernel(function)


def inlined(function: Callable[P, R]) -> Kernel[P, R]:
    """Mark a small kernel that inner loops call, where passing its arrays would cost more than its work."""
    return Kernel(function, inline=True)
