from dataclasses import replace
from decimal import Decimal

import pytest

from pdfexorcist_assets.core.check.totals import judge_sum
from pdfexorcist_assets.core.conform.infer import infer_tables
from pdfexorcist_assets.model.verdict import Ref
from pdfexorcist_tests.samples.grids import grid


def judged(*texts, tolerance=None, unparsed=None):
    (table,) = infer_tables([grid([["Name", "N"], *([f"row {n}", text] for n, text in enumerate(texts))])])
    rows = (replace(row, unparsed=(1,)) if n == unparsed else row for n, row in enumerate(table.rows))
    *parts, at = (Ref(table.name, n, 1) for n in range(len(texts)))
    return judge_sum(replace(table, rows=tuple(rows)), at, parts, tolerance).outcome


@pytest.mark.parametrize(
    ("texts", "outcome"),
    [
        (["1", "-", "", "2", "3"], "passed"),
        (["1", "2", "4"], "failed"),
        (["1", "2", "-"], "failed"),
        (["$0.10", "0.20", "0.31"], "failed"),
        (["0.1", "0.2", "0.4"], "passed"),
        (["0.1", "0.2", "0.5"], "failed"),
        (["1", "2", ""], "unjudged"),
        (["1", "n/a", "5"], "unjudged"),
        ([f"${10**26}.01", "0.01", f"{10**26}.02"], "passed"),
    ],
)
def test_a_sum_is_judged_exactly_or_within_its_rounding(texts, outcome):
    assert judged(*texts) == outcome


def test_a_given_tolerance_replaces_the_default():
    assert judged("1", "2", "4", tolerance=Decimal(1)) == "passed"
    assert judged("0.1", "0.2", "0.4", tolerance=Decimal(0)) == "failed"


def test_an_unparsed_part_never_passes():
    assert judged("1", "0", "1", unparsed=1) == "unjudged"
