"""From a study's runs to the tables that answer its questions. Nothing here draws or writes."""

from hashscalar.analyse.results import MissingRuns, Results
from hashscalar.analyse.summaries import geometric_mean

__all__ = ["MissingRuns", "Results", "geometric_mean"]
