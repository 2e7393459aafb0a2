"""A user's suite, as Great Expectations saves it, on dates and decimals."""

import pytest

from pdfexorcist_assets.core.check.expectations import expect
from pdfexorcist_assets.core.conform.infer import infer_tables
from pdfexorcist_tests.samples.grids import grid

TABLES = infer_tables(
    [
        grid("""
            Code | Due | Paid | Net | Tax | Count | Long
            A | 2026-01-05 | 2026-01-05 | 0.10 | 0.20 | 12 | 100000000000000000.01
            B | 2026-02-05 | 2026-03-01 | 0.20 | 0.10 | | 100000000000000000.02
        """)
    ]
)


def finding(type, parameters=None, **kwargs):
    suite = {"expectations": [{"type": f"expect_{type}", "kwargs": kwargs}], "suite_parameters": parameters}
    (check,) = expect(TABLES, None, suite)
    return check.findings[0]


@pytest.mark.parametrize(
    ("type", "kwargs", "outcome"),
    [
        ("column_values_to_not_be_in_set", {"column": "due", "value_set": ["2026-01-05"]}, "failed"),
        (
            "column_values_to_be_in_set",
            {"column": "due", "value_set": ["2026-01-05", "2026-02-05"]},
            "passed",
        ),
        ("column_distinct_values_to_contain_set", {"column": "due", "value_set": ["2026-01-05"]}, "passed"),
        ("column_values_to_be_between", {"column": "due", "min_value": "2026-01-05T00:00:00"}, "passed"),
        ("column_values_to_be_between", {"column": "due", "min_value": "2026-01-05T09:00:00"}, "failed"),
        ("column_values_to_be_between", {"column": "due", "min_value": "soon"}, "unjudged"),
        ("column_max_to_be_between", {"column": "due", "max_value": "2026-02-05"}, "passed"),
        (
            "column_values_to_match_strftime_format",
            {"column": "due", "strftime_format": "%Y-%m-%d"},
            "passed",
        ),
        ("column_values_to_be_of_type", {"column": "due", "type_": "datetime64"}, "passed"),
        ("column_values_to_be_increasing", {"column": "due", "strictly": True}, "passed"),
        ("column_pair_values_a_to_be_greater_than_b", {"column_A": "paid", "column_B": "due"}, "failed"),
        ("column_sum_to_be_between", {"column": "net", "min_value": 0.3, "max_value": 0.3}, "passed"),
        ("column_sum_to_be_between", {"column": "net", "min_value": 0.3, "strict_min": True}, "failed"),
        ("column_mean_to_be_between", {"column": "net", "max_value": 0.15}, "passed"),
        ("column_stdev_to_be_between", {"column": "net", "max_value": 0.08}, "passed"),
        ("multicolumn_sum_to_equal", {"column_list": ["net", "tax"], "sum_total": 0.3}, "passed"),
        ("column_values_to_be_unique", {"column": "long"}, "passed"),
        ("column_values_to_be_between", {"column": "long", "max_value": 1e17}, "failed"),
        ("column_values_to_not_be_in_set", {"column": "net", "value_set": ["n/a", "0.10"]}, "failed"),
        ("column_values_to_match_regex", {"column": "count", "regex": r"^\d+$"}, "passed"),
        ("column_values_to_match_regex", {"column": "net", "regex": r"\.\d\d$"}, "passed"),
        ("column_values_to_be_of_type", {"column": "count", "type_": "int64"}, "passed"),
        ("column_values_to_not_be_null", {"column": "count"}, "failed"),
        ("compound_columns_to_be_unique", {"column_list": ["due", "long"]}, "passed"),
        ("column_most_common_value_to_be_in_set", {"column": "count", "value_set": [12]}, "passed"),
        (
            "column_values_to_be_between",
            {
                "column": "net",
                "min_value": 0.2,
                "row_condition": 'due > "2026-02-01"',
                "condition_parser": "pandas",
            },
            "passed",
        ),
    ],
)
def test_an_expectation_is_judged_on_the_exact_values(type, kwargs, outcome):
    found = finding(type, **kwargs)
    assert found.outcome == outcome, found.message


def test_a_failure_is_told_in_the_tables_own_terms():
    assert finding("column_max_to_be_between", column="due", max_value="2026-01-31").message.endswith(
        "2026-02-05"
    )
    assert finding("column_sum_to_be_between", column="net", max_value=0.25).message.endswith("found 0.3")


@pytest.mark.parametrize(
    ("given", "most", "outcome"),
    [({"cap": 12}, "cap", "passed"), ({"cap": 5}, "cap * 2", "failed"), (None, "cap", "unjudged")],
)
def test_suite_parameters_are_worked_out(given, most, outcome):
    found = finding("column_values_to_be_between", given, column="count", max_value={"$PARAMETER": most})
    assert found.outcome == outcome, found.message
