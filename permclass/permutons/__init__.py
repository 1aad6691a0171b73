"""Permutons: measures on the unit square with uniform marginals. Here x is position, and y is value, upwards."""

from permclass.permutons.brownian import BrownianRealization, BrownianSeparablePermuton
from permclass.permutons.permuton import CustomPermuton, Estimate, Permuton
from permclass.permutons.simple import BaxterPermuton, PermutationPermuton, UniformPermuton, XPermuton

__all__ = [
    "BaxterPermuton",
    "BrownianRealization",
    "BrownianSeparablePermuton",
    "CustomPermuton",
    "Estimate",
    "PermutationPermuton",
    "Permuton",
    "UniformPermuton",
    "XPermuton",
]
