"""Every table, figure, number and verdict of the hash-tuning report."""

from hashscalar.analyse import Results
from hashscalar.report import Report

from . import caches, compiler, machines, method, price, processor, stacks


def analyse(results: Results, report: Report) -> None:
    for section in (method, processor, caches, compiler, machines, price, stacks):
        section.analyse(results, report)
