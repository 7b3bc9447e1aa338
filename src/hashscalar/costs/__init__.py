"""Estimates of area, time and energy."""

from hashscalar.costs.arrays import Cost, cache, sram
from hashscalar.costs.model import CostModel

__all__ = ["Cost", "CostModel", "cache", "sram"]
