"""From a study's results to what people read: tables, figures, a PDF and an HTML explorer.

A template's `analysis` module uses `Report`, `Column` and `Verdict`, and the modules `plots` and
`formats`. docs/reports.md shows how.
"""

from hashscalar.report.document import Column, Report, Verdict
from hashscalar.report.write import write_report

__all__ = ["Column", "Report", "Verdict", "write_report"]
