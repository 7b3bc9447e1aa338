"""Reading what `sim-outorder` and the suite's other tools print."""

from hashscalar.logs.parse import LoggedRun, parse_log

__all__ = ["LoggedRun", "parse_log"]
