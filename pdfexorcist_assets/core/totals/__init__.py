"""Printed totals: find them, test them, and name the cell at fault. All arithmetic is exact."""

from pdfexorcist_assets.core.totals.cover import coverage
from pdfexorcist_assets.core.totals.discovery import discover
from pdfexorcist_assets.core.totals.judge import judge_sum
from pdfexorcist_assets.core.totals.settling import settle
from pdfexorcist_assets.core.totals.suspects import name_suspects

__all__ = ["coverage", "discover", "judge_sum", "name_suspects", "settle"]
