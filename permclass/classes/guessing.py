"""Guessing the form of a sequence, in exact arithmetic."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from itertools import pairwise
from math import comb, lcm
from numbers import Rational
from typing import Any, Literal

import numpy as np

from permclass._runtime.arguments import natural, shown
from permclass._runtime.job import Job
from permclass.errors import InvalidTypeError, InvalidValueError

__all__ = ["Conjecture", "guess"]

_MOST_UNKNOWNS = 80
_PRIME = 2**31 - 1

Terms = list[Any]  # integers and fractions
Extension = Callable[[Terms], Any]  # the next term, or None if it is not determined


@dataclass(frozen=True, repr=False)
class Conjecture:
    """A form that was fitted to the first terms and then predicted the last ``tested``. It is not a proof.

    ``expression`` is a SymPy object: a polynomial in n for the terms from ``start`` on; a rational generating
    function in x; an equation for the generating function F; or a recurrence for a(n) from n = ``start``.
    """

    kind: Literal["polynomial", "rational", "algebraic", "P-recursive"]
    expression: Any
    start: int
    tested: int
    _known: tuple[Any, ...] = field(compare=False)
    _next: Extension = field(compare=False)

    def terms(self, count: int) -> list[int | Fraction]:
        """Return the first ``count`` terms that the conjecture predicts."""
        terms = _extended(list(self._known), self._next, natural("count", count))
        if len(terms) < count:
            raise InvalidValueError(f"the conjecture does not determine term {len(terms)}")
        return terms[:count]

    def __repr__(self) -> str:
        form = self.expression
        text = {"polynomial": f"a(n) = {form}", "rational": f"F(x) = {form}"}.get(
            self.kind
        ) or f"{form.lhs} = {form.rhs}"
        holds = f" for n >= {self.start}" * bool(self.start)
        return f"Conjecture ({self.kind}, tested on {self.tested} further terms): {text}{holds}"


def guess(terms: Iterable[int | Fraction], *, spare: int | None = None, progress: bool = True) -> Conjecture | None:
    """Find a polynomial, rational, algebraic or P-recursive form of a(0), a(1), ..., tried in that order.

    The last ``spare`` terms, by default a fifth and at least 4, are kept out of the fit and must be predicted. Forms
    with more than 80 coefficients are not tried. The result is ``None`` if nothing passes.

    >>> guess([1, 1, 2, 3, 5, 8, 13, 21, 34, 55])
    Conjecture (rational, tested on 4 further terms): F(x) = 1/(-x**2 - x + 1)
    """
    given = list(terms) if isinstance(terms, Iterable) else [None]
    if not all(isinstance(term, Rational) for term in given):
        raise InvalidTypeError(f"guess takes a sequence of integers or fractions, not {shown(terms)}")
    known = [_plain(Fraction(int(term.numerator), int(term.denominator))) for term in given]
    spare = max(4, len(known) // 5) if spare is None else natural("spare", spare, least=1)
    fitted = known[: max(0, min(len(known) - spare, 2 * _MOST_UNKNOWNS))]
    with Job("Guessing", progress=progress) as job:
        for forms in (_polynomials, _rational_forms, _algebraic_forms, _recurrences):
            for kind, start, following, spell in forms(fitted, job):
                terms_so_far = list(fitted)
                while len(terms_so_far) < len(known) and following(terms_so_far) == known[len(terms_so_far)]:
                    terms_so_far.append(known[len(terms_so_far)])
                    job.advance()
                if len(terms_so_far) == len(known):
                    import sympy

                    return Conjecture(kind, spell(sympy), start, len(known) - len(fitted), tuple(known), following)
    return None


Candidates = Iterator[tuple[Any, int, Extension, Callable[[Any], Any]]]


def _plain(value: Any) -> Any:
    return int(value) if value is not None and value == int(value) else value


def _extended(terms: Terms, following: Extension, count: int) -> Terms:
    while len(terms) < count and (term := following(terms)) is not None:
        terms.append(_plain(term))
    return terms


def _shapes(least: int, most: int, unknowns: Callable[[int, int], int]) -> list[tuple[int, int]]:
    """Return the pairs (order, degree) with at most ``most`` unknowns, the fewest first."""
    most = min(most, _MOST_UNKNOWNS)
    pairs = [
        (order, degree) for order in range(least, most) for degree in range(most) if unknowns(order, degree) <= most
    ]
    return sorted(pairs, key=lambda pair: unknowns(*pair))


def _only_solution(rows: list[Terms], job: Job) -> list[int] | None:
    """Return the solution of homogeneous equations, if there is just one up to scale."""
    job.advance(1)
    scales = [lcm(*(entry.denominator for entry in row)) for row in rows]
    whole = [[int(entry * scale) for entry in row] for row, scale in zip(rows, scales, strict=True)]
    # Nearly every system has full rank, which shows at once modulo a prime.
    matrix = np.array([[entry % _PRIME for entry in row] for row in whole], np.int64)
    while matrix.size and matrix[:, 0].any():
        pivot = matrix[matrix[:, 0].argmax()]
        matrix = (matrix[:, 1:] * pivot[0] - matrix[:, :1] * pivot[1:]) % _PRIME
    if not matrix.size:
        return None
    from sympy import ZZ
    from sympy.polys.matrices import DomainMatrix

    solutions = DomainMatrix.from_list(whole, ZZ).nullspace()
    if solutions.shape[0] != 1:
        return None
    solution = [int(entry) for entry in solutions.primitive()[1].to_list()[0]]
    return [-entry for entry in solution] if next(filter(None, solution)) < 0 else solution


def _polynomial(sympy: Any, name: str, coefficients: Terms) -> Any:
    return sum(coefficient * sympy.Symbol(name) ** power for power, coefficient in enumerate(coefficients))


def _linear_next(coefficients: list[Terms], terms: Terms) -> Any:
    """``coefficients[i]`` is the polynomial in n that multiplies a(n - i)."""
    n = len(terms)
    lead, *rest = (sum(c * n**power for power, c in enumerate(polynomial)) for polynomial in coefficients)
    return (
        Fraction(-sum(weight * term for weight, term in zip(rest, reversed(terms), strict=False)), 1) / lead
        if lead
        else None
    )


def _polynomials(terms: Terms, job: Job) -> Candidates:
    differences = terms
    for order in range(1, len(terms)):
        differences = [b - a for a, b in pairwise(differences)]
        if differences[-1] == 0:
            start = max((at + 1 for at, difference in enumerate(differences) if difference), default=0)
            points = [(n, terms[n]) for n in range(start, start + order)]
            following = partial(_linear_next, [[(-1) ** i * comb(order, i)] for i in range(order + 1)])
            yield "polynomial", start, following, lambda sympy, p=points: sympy.interpolate(p, sympy.Symbol("n"))  # type: ignore[misc]


def _rational_forms(terms: Terms, job: Job) -> Candidates:
    padded = [*terms, *[0] * _MOST_UNKNOWNS]  # negative indices are zeros
    for order, degree in _shapes(1, len(terms), lambda order, degree: order + degree + 2):
        rows = [[padded[n - i] for i in range(order + 1)] for n in range(degree + 1, len(terms))]
        if (below := _only_solution(rows, job)) and below[0]:
            above = [sum(weight * padded[n - i] for i, weight in enumerate(below)) for n in range(degree + 1)]

            def spell(sympy: Any, above: Terms = above, below: Terms = below) -> Any:
                return _polynomial(sympy, "x", above) / _polynomial(sympy, "x", below)

            yield "rational", 0, partial(_linear_next, [[weight] for weight in below]), spell


def _times(first: Terms, second: Terms, length: int) -> Terms:
    product: Terms = np.convolve(np.array(first, object), np.array(second, object)).tolist()
    return (product + [0] * length)[:length]


def _algebraic_next(coefficients: list[Terms], terms: Terms) -> Any:
    """One step of Newton's method. ``coefficients[i]`` is the polynomial in x that multiplies F**i."""

    def at_series(polynomials: list[Terms], length: int) -> Terms:
        value: Terms = [0]
        for polynomial in reversed(polynomials):
            value = [a + b for a, b in zip(_times(value, terms, length), polynomial + [0] * length, strict=False)]
        return value

    slope = at_series([[i * c for c in polynomial] for i, polynomial in enumerate(coefficients)][1:], len(terms))
    if (lag := next((at for at, coefficient in enumerate(slope) if coefficient), None)) is None:
        return None
    *earlier, residue = at_series(coefficients, len(terms) + lag + 1)
    return None if any(earlier) else Fraction(-residue) / slope[lag]


def _algebraic_forms(terms: Terms, job: Job) -> Candidates:
    powers = [[1] + [0] * (len(terms) - 1)]
    for order, degree in _shapes(2, len(terms), lambda order, degree: (order + 1) * (max(degree, 1) + 1)):
        while len(powers) <= order:
            powers.append(_times(powers[-1], terms, len(terms)))
        rows = [
            [power[n - j] if j <= n else 0 for power in powers[: order + 1] for j in range(degree + 1)]
            for n in range(len(terms))
        ]
        if solution := _only_solution(rows, job):
            parts = [solution[at : at + degree + 1] for at in range(0, len(solution), degree + 1)]

            def spell(sympy: Any, parts: list[Terms] = parts) -> Any:
                return sympy.Eq(
                    _polynomial(sympy, "F", [sympy.factor(_polynomial(sympy, "x", part)) for part in parts]), 0
                )

            yield "algebraic", 0, partial(_algebraic_next, parts), spell


def _recurrences(terms: Terms, job: Job) -> Candidates:
    for order, degree in _shapes(1, len(terms), lambda order, degree: (order + 1) * (max(degree, 1) + 1) + order):
        for start in (order, order + 2):  # the first terms are often exceptions
            rows = [
                [terms[n - i] * n**j for i in range(order + 1) for j in range(degree + 1)]
                for n in range(start, len(terms))
            ]
            if len(rows) >= (order + 1) * (degree + 1) and (solution := _only_solution(rows, job)):
                parts = [solution[at : at + degree + 1] for at in range(0, len(solution), degree + 1)]

                def spell(sympy: Any, parts: list[Terms] = parts) -> Any:
                    a, n = sympy.Function("a"), sympy.Symbol("n")
                    lead, *rest = (
                        sympy.factor(_polynomial(sympy, "n", part)) * a(n - i) for i, part in enumerate(parts)
                    )
                    return sympy.Eq(lead, -sum(rest))

                yield "P-recursive", start, partial(_linear_next, parts), spell
