import subprocess
import sys
from dataclasses import replace
from datetime import date

import pytest

from pdfexorcist_assets.core.check.expectations import expect
from pdfexorcist_assets.core.check.totals import discover
from pdfexorcist_assets.core.conform.infer import infer_tables
from pdfexorcist_assets.model.recipe import Recipe
from pdfexorcist_tests.samples.grids import grid

ITEMS = replace(
    discover(
        infer_tables(
            [
                grid("""
                    Code | Unit | Amount | Due | Remark
                    A-1 | EA | 10.00 | 2026-01-05 |
                    A-22 | KG | 100000000000000000.01 | 2026-02-05 |
                    A-1 | | 5.00 | 2025-12-31 |
                    Total | | 100000000000000015.01 | |
                """)
            ]
        )[0]
    )[0],
    name="items",
)


def broken(checks):
    return [
        (f.outcome, f.at and f.at.row) for check in checks for f in check.findings if f.outcome != "passed"
    ]


def rules(**columns):
    return expect([ITEMS], Recipe(tables={"items": {"columns": columns}}), None)


def suite(type, entry=(), **kwargs):
    return expect(
        [ITEMS], None, {"name": "mine", "expectations": [{"type": type, "kwargs": kwargs, **dict(entry)}]}
    )


@pytest.mark.parametrize(
    ("columns", "rows"),
    [
        ({"unit": "text"}, [2]),
        ({"unit": {"type": "text?", "choices": ["EA", "SF"]}}, [1]),
        ({"code": {"unique": True}}, [0, 2]),
        ({"code": {"pattern": r"(?i)a-\d"}}, [1]),
        ({"amount": {"type": "money", "min": 6, "max": 10**17}}, [1, 2]),
        ({"due": {"type": "date", "min": date(2026, 1, 1)}}, [2]),
        ({"remark": "text"}, [0, 1, 2]),
    ],
)
def test_a_broken_rule_points_at_its_cells_every_time(columns, rows):
    for _ in range(2):
        assert broken(rules(**columns)) == [("failed", row) for row in rows]


def test_rules_that_hold_pass_and_skip_the_total_row():
    checks = rules(code={"pattern": r"A-\d+"}, amount={"type": "money", "min": 5})
    assert [check.outcome for check in checks] == ["passed"] * 4


def test_a_rule_on_an_optional_empty_column_claims_nothing():
    assert rules(remark={"type": "text?", "pattern": "x"}) == ()


def test_a_suite_points_at_cells():
    (check,) = suite("expect_column_values_to_be_between", column="amount", min_value=6)
    assert broken([check]) == [("failed", 2)]
    assert 'row "A-1", column amount' in check.findings[0].message


def test_a_suite_can_test_dates_and_whole_tables():
    assert broken(suite("expect_column_values_to_be_between", column="due", min_value="2026-01-01")) == [
        ("failed", 2)
    ]
    assert suite("expect_table_row_count_to_equal", value=3)[0].outcome == "passed"
    assert "it found 3" in suite("expect_table_row_count_to_equal", value=9)[0].findings[0].message


def test_a_warning_does_not_block():
    (check,) = suite("expect_table_row_count_to_equal", {"severity": "warning"}, value=9)
    assert (check.outcome, check.blocking) == ("failed", False)


@pytest.mark.parametrize(
    ("type", "entry", "kwargs"),
    [
        ("expect_column_values_to_be_nice", {}, {"column": "code"}),
        ("expect_column_values_to_be_unique", {}, {"column": "missing"}),
        ("expect_column_values_to_be_unique", {"meta": {"table": "items"}}, {"column": "missing"}),
        ("expect_column_values_to_be_unique", {"meta": {"table": "other"}}, {"column": "code"}),
        ("expect_column_values_to_be_in_set", {}, {"column": "remark", "value_set": ["x"]}),
        ("expect_column_mean_to_be_between", {}, {"column": "code", "min_value": 1}),
        (None, {}, {}),
    ],
)
def test_an_expectation_that_tests_nothing_is_unjudged(type, entry, kwargs):
    assert broken(suite(type, entry, **kwargs)) == [("unjudged", None)]


def test_the_library_is_not_imported_until_it_is_needed():
    code = "import sys, pdfexorcist_assets.core.check.expectations as e; e.expect([], None, None)"
    code += "; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"great_expectations", "pandas"} & set(loaded.split())
