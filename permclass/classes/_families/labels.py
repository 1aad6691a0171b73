"""Labels of permutations in generating trees, read off the class itself."""

from permclass.classes._trees import Growth, extensions
from permclass.perms import Perm

__all__ = ["open_sites"]


def open_sites(perm: Perm, basis: str, growth: Growth) -> list[int]:
    return [site for site, child in extensions(perm, growth) if child.avoids(basis)]
