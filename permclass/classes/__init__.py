"""Pattern classes: membership, counting, listing, ranking and sampling."""

from permclass.classes.perm_class import Av, PermClass

__all__ = ["Av", "PermClass"]
