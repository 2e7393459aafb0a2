"""Printed totals: find them, test them, and name the cell at fault. All arithmetic is exact."""

from pdfexorcist_assets.core.check.totals.balances import running_balance
from pdfexorcist_assets.core.check.totals.cover import coverage
from pdfexorcist_assets.core.check.totals.discovery import discover, mark_totals
from pdfexorcist_assets.core.check.totals.judge import judge_sum
from pdfexorcist_assets.core.check.totals.settling import settle
from pdfexorcist_assets.core.check.totals.suspects import name_suspects

__all__ = ["coverage", "discover", "judge_sum", "mark_totals", "name_suspects", "running_balance", "settle"]
