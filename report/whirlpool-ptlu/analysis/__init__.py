"""Every table, figure, number and verdict of the whirlpool-ptlu report."""

from hashscalar.analyse import Results
from hashscalar.report import Report

from . import causes, cost, latency, leak, rounds, speed


def analyse(results: Results, report: Report) -> None:
    report.facts["options"] = results.study["machine"]["options"]
    report.facts["extended"] = results.has("ptlu")
    for section in (rounds, speed, causes, latency, leak, cost):
        section.analyse(results, report)
