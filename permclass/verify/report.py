"""The result of a check, and the loop over sizes that makes one."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from permclass._runtime.arguments import natural, shown
from permclass.drawing import Drawable, Picture
from permclass.errors import InvalidValueError

__all__ = ["CheckInterrupted", "Finding", "Report", "name_of", "over_sizes"]


@dataclass(frozen=True, repr=False)
class Report(Drawable):
    """True if the ``claim`` held in all of its ``cases``, of which there was at least one.

    Attributes
    ----------
    sizes
        The sizes that passed, if the check goes by size.
    counterexample, reason, error
        The smallest failing case, what was wrong with it, and the exception if there was one in this process.
    significance, p_value
        ``None`` if the check was exact.
    """

    claim: str
    cases: int
    sizes: range | None = None
    counterexample: Any = None
    reason: str = ""
    significance: float | None = None
    p_value: float | None = None
    error: Exception | None = field(default=None, compare=False)

    def __bool__(self) -> bool:
        return self.cases > 0 and not self.reason

    @property
    def extent(self) -> str:
        """How much was checked, and how surely."""
        sizes = f" of size {self.sizes[0]} to {self.sizes[-1]}" if self.sizes else ""
        p_value = "" if self.p_value is None else f" (p = {self.p_value:.2g})"
        surely = "exactly" if self.significance is None else f"at significance {self.significance:g}{p_value}"
        return f"{self.cases:,} case{'s' * (self.cases != 1)}{sizes}, {surely}"

    def draw(self) -> Picture:
        """Return the picture of the counterexample."""
        if not isinstance(self.counterexample, Drawable):
            raise InvalidValueError("this report has no counterexample that can be drawn")
        return self.counterexample.draw().captioned(f"{self.counterexample._caption()} fails: {self.reason}")

    def _repr_svg_(self) -> str | None:
        return super()._repr_svg_() if isinstance(self.counterexample, Drawable) else None

    def __repr__(self) -> str:
        if self.reason:
            where = "" if self.counterexample is None else f" at {shown(self.counterexample)}"
            return f"FAILED{where}: {self.reason} [{self.claim}; {self.extent}]"
        return f"Passed: {self.claim} [{self.extent}]" if self else f"NOT CHECKED: there are no cases [{self.claim}]"


class CheckInterrupted(KeyboardInterrupt):
    """Ctrl-C in a check. ``report`` covers the sizes that were finished, and ``start`` is the next."""

    def __init__(self, report: Report, start: int) -> None:
        finished = f"sizes {report.sizes[0]} to {report.sizes[-1]} passed" if report.sizes else "no size was finished"
        super().__init__(f"{finished}; pass start={start} to go on from there")
        self.report, self.start = report, start


class Finding(NamedTuple):
    """The outcome of some cases, up to and including the first that failed."""

    cases: int
    counterexample: Any = None
    reason: str = ""
    error: Exception | None = None
    p_value: float | None = None


def over_sizes(
    claim: str, check: Callable[[int], Finding], start: int, up_to: int, significance: float | None = None
) -> Report:
    start, up_to = natural("start", start), natural("up_to", up_to)
    report = Report(claim, 0, range(start, start), significance=significance)
    try:
        for size in range(start, up_to + 1):
            found = check(size)
            p_value = min((p for p in (report.p_value, found.p_value) if p is not None), default=None)
            so_far = replace(report, cases=report.cases + found.cases, p_value=p_value)
            if found.reason:
                return replace(so_far, counterexample=found.counterexample, reason=found.reason, error=found.error)
            report = replace(so_far, sizes=range(start, size + 1))
    except KeyboardInterrupt:
        raise CheckInterrupted(report, start + len(report.sizes or ())) from None
    return report


def name_of(thing: object) -> str:
    name = getattr(thing, "__name__", None)
    return "the function" if name == "<lambda>" else name or shown(thing)
