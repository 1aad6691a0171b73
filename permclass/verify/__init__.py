"""Check a claim on every small case, or a sampler against its law."""

from permclass.verify.exhaustive import bijection, for_all, same_members, subclass
from permclass.verify.laws import follows_law, projective
from permclass.verify.report import CheckInterrupted, Report
from permclass.verify.tallies import counts_match, equidistributed

__all__ = [
    "CheckInterrupted",
    "Report",
    "bijection",
    "counts_match",
    "equidistributed",
    "follows_law",
    "for_all",
    "projective",
    "same_members",
    "subclass",
]
