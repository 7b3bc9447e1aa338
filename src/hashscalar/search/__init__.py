"""Finds the best machines of a design space that is too large to simulate in full."""

from hashscalar.search.machine_files import write_fronts
from hashscalar.search.problem import explore

__all__ = ["explore", "write_fronts"]
