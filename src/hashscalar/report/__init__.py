"""From a study's results to what people read: tables, figures, a PDF and an HTML explorer.

A template's `analysis` module uses `Report`, `Column` and `Verdict`, and the modules `plots` and
`formats`. docs/reports.md shows how.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hashscalar.report.document import Column, Report, Verdict
    from hashscalar.report.write import write_report

__all__ = ["Column", "Report", "Verdict", "write_report"]


def __getattr__(name: str) -> object:
    """Planning only looks for the template, and should not wait for pandas and matplotlib."""
    if name not in __all__:
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    return getattr(
        import_module(".write" if name == "write_report" else ".document", __name__), name
    )
