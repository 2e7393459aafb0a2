"""Discovery on the labelled tables of the shared sets, apart from any reading."""

import json

import pytest

from pdfexorcist_assets.core.check.totals import discover
from pdfexorcist_assets.core.conform.infer import infer_tables
from pdfexorcist_tests.samples.grids import grid


def discovered(path):
    tables = json.loads(path.read_text())["tables"]
    return [discover(t) for t in infer_tables([grid(t["rows"], index=n) for n, t in enumerate(tables)])]


@pytest.mark.parametrize(
    ("name", "relations"),
    [
        ("reports/agstat", 3),
        ("reports/brazil-crops", 7),
        ("reports/budget", 14),
        ("reports/nics", 2),
        ("reports/rbi-liabilities", 1),
        ("scans/itawamba-p1", 6),
        ("scans/lafayette-p2", 3),
        ("scans/lafayette-p5", 4),
    ],
)
def test_the_printed_sums_are_found_and_pass(shared, name, relations):
    ((_, checks),) = discovered(shared / "sets" / f"{name}.json")
    assert [check.outcome for check in checks] == ["passed"] * relations


def test_the_four_misprints_of_the_arrests_table_are_named(shared):
    (table, checks), (_, second) = discovered(shared / "sets/reports/arrests.json")
    suspects = {f.suspect for check in checks for f in check.findings if f.outcome != "passed"}
    assert {table.rows[ref.row].cells[ref.col].text for ref in suspects} == {
        "608.2",
        "109.2",
        "48.2",
        "306.1",
    }
    assert [check.outcome for check in second] == ["passed"] * 4
