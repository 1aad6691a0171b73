"""All permutations, and the classes of one classical pattern whose counts have a known recurrence."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from permclass._runtime.arguments import Array
from permclass.classes._families.family import Family, Recurrence, patterns
from permclass.patterns import Pattern

__all__ = ["PRINCIPAL"]


def _shuffle(rows: Array, rng: "np.random.Generator") -> None:
    rows[:] = np.arange(1, rows.shape[1] + 1)
    rng.permuted(rows, axis=1, out=rows)


def _images(*texts: str, like: Family) -> Iterator[Family]:
    for image in sorted({image for text in texts for image in Pattern(text).symmetries()}):
        yield replace(like, name=f"Av({image})", basis=patterns(str(image)))


_ALL = Family(
    "Av()",
    list,
    oeis="A000142",
    recurrence=Recurrence((1, 1), lambda n: (1, n, 0)),
    closed_form=lambda sympy, n: sympy.factorial(n),
    sampler=lambda size, job: _shuffle,
)
_CATALAN = Family(
    "",
    list,
    oeis="A000108",
    recurrence=Recurrence((1, 1), lambda n: (n + 1, 4 * n - 2, 0)),
    closed_form=lambda sympy, n: sympy.binomial(2 * n, n) / (n + 1),
    generating_function=lambda sympy, x: 2 / (1 + sympy.sqrt(1 - 4 * x)),
)
_1234 = Family(
    "",
    list,
    oeis="A005802",
    recurrence=Recurrence((1, 1), lambda n: ((n + 2) ** 2, 10 * n**2 + 2 * n - 3, -9 * (n - 1) ** 2)),
)
_1342 = Family(
    "",
    list,
    oeis="A022558",
    recurrence=Recurrence((1, 1), lambda n: (n, 7 * n - 22, 4 * (2 * n - 1))),
)
_12345 = Family(
    "",
    list,
    oeis="A047889",
    recurrence=Recurrence(
        (1, 1), lambda n: ((n + 3) ** 2 * (n + 4), 20 * n**3 + 62 * n**2 + 22 * n - 24, -64 * n * (n - 1) ** 2)
    ),
)

PRINCIPAL = [
    _ALL,
    *_images("123", "132", like=_CATALAN),
    *_images("1234", like=_1234),
    *_images("1342", like=_1342),
    *_images("12345", like=_12345),
]
