"""A sampler for each prior."""

from typing import Any

from permclass.processes.baselines import IRM, Mondrian
from permclass.processes.bbp import BBP
from permclass.processes.pcrp import PCRP
from permclass.processes.prior import Prior
from permclass.processes.relational.samplers.bbp import BBPSampler
from permclass.processes.relational.samplers.irm import IRMSampler
from permclass.processes.relational.samplers.mondrian import MondrianSampler
from permclass.processes.relational.samplers.pcrp import PCRPSampler
from permclass.processes.relational.samplers.sampler import Sampler

__all__ = ["SAMPLERS"]

SAMPLERS: dict[type[Prior], type[Sampler[Any]]] = {
    BBP: BBPSampler,
    PCRP: PCRPSampler,
    IRM: IRMSampler,
    Mondrian: MondrianSampler,
}
