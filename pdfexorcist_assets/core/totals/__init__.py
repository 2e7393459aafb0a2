"""Printed totals: find them, test them, and name the cell at fault. All arithmetic is exact."""

from pdfexorcist_assets.core.totals.judge import coverage, judge_sum
from pdfexorcist_assets.core.totals.suspects import name_suspects

__all__ = ["coverage", "judge_sum", "name_suspects"]
