import pandas as pd
import pytest

from pdfexorcist_assets import UsageError, check, parse_by_columns, parse_rows, total_check, validate, vote


def fails(values, labels=("a", "b", "Total"), **options):
    cells = pd.DataFrame({"label": labels, "value": values}, index=[7] * len(values))
    return [bool(name) for name in validate(cells, [total_check("label", "Total", **options)]).failed]


@pytest.mark.parametrize(
    ("values", "options", "failed"),
    [
        (["$1,000.10", "(0.10)", "$1,000.00"], {}, False),
        (["1.234,5", "0,5", "1.235,0"], {}, False),
        (["0.1", "0.2", "0.3"], {}, False),
        ([0.1, 0.2, 0.3], {}, False),
        (["5", "–", "5"], {}, False),
        (["5", "1", "7"], {}, True),
        (["5", "1", "7"], {"op": ">="}, False),
        (["5", "1", "7"], {"op": "<="}, True),
        (["5", "1", "7"], {"abs_tol": 1}, False),
        (["50", "49", "100"], {"rel_tol": 0.01}, False),
        (["5", "1", ""], {}, False),
        (["5", "1", ""], {"missing": "fail"}, True),
        (["5", "", "5"], {"missing": "fail"}, True),
        (["5", "many", "5"], {"missing": "fail"}, True),
    ],
)
def test_a_total_is_compared_exactly(values, options, failed):
    assert fails(values, **options) == [failed] * 3


def test_an_absent_total_or_named_part_fails_only_on_request():
    assert fails(["1", "2"], ("a", "b")) == [False, False]
    assert fails(["1", "2"], ("a", "b"), missing="fail") == [True, True]
    assert fails(["1", "2", "1"], parts=["a", "c"], missing="fail") == [True, False, True]


def test_where_picks_the_rows():
    assert fails(["1", "9", "1"], where="label != 'b'") == [False] * 3


def test_checks_add_their_names_once_and_cannot_drop_rows():
    @check("big")
    def big(cells):
        return cells.pop("value").drop(index=0) > 1

    cells = pd.DataFrame({"value": [5, 1, 3], "failed": ["", "", "old"]})
    assert list(validate(validate(cells, [big]), [big]).failed) == ["", "", "old; big"]
    with pytest.raises(UsageError, match="each of the 3 rows"):
        validate(cells, [check("one")(lambda cells: True)])


def readings(**values):
    return pd.DataFrame([{"method": m, "page": 1, "row": 0, "col": 0, "value": v} for m, v in values.items()])


def test_a_silent_engine_counts_against_the_majority():
    assert vote(readings(a="1", b="1"), min_agree=2).status[0] == "verified"
    cell = vote(readings(a="1", b="1"), min_agree=2, methods="abcd").iloc[0]
    assert (cell.status, cell.value, cell.dissent) == ("unresolved", "", "c=<missing>|d=<missing>")


def test_a_family_votes_once():
    assert vote(readings(pdfplumber="1", camelot="1", pdfium="1")).n_agree[0] == 2


def test_an_engine_with_two_values_for_a_key_backs_neither():
    assert vote(pd.concat([readings(a="1", b="1", c="1"), readings(c="2")])).status[0] == "unresolved"


LINES = [
    [(20, "Title")],
    [(20, "New York"), (100, "1,200"), (150, "30")],
    [(20, "Ohio"), (151, "4")],
    [(20, "Ohio"), (101, "–"), (149, "(3.4)")],
]


def test_the_built_in_parsers_place_a_value_by_order_or_by_position():
    def cells(parser, **options):
        return [(cell["row"], cell["col"], cell["value"]) for cell in parser([(3, LINES)], **options)][2:]

    assert cells(parse_rows) == [("ohio#1", 0, "4"), ("ohio#2", 0, "–"), ("ohio#2", 1, "(3.4)")]
    assert cells(parse_rows, min_values=2) == [("ohio#1", 0, "–"), ("ohio#1", 1, "(3.4)")]
    assert cells(parse_by_columns)[0] == ("ohio#1", 1, "4")


@pytest.mark.parametrize(
    ("labels", "values", "fails"),
    [
        (["a", None, "Total"], ["1", "2", "3"], False),
        (["a", "b", "Total"], [0.1, 0.2, 0.3], False),
        (["a", "b", "Total"], [float("inf"), float("-inf"), 0], True),
        (["a", "b", "Total"], ["1" + "0" * 30, "1", "1" + "0" * 30], True),
    ],
    ids=["a part without a label", "floats", "infinities", "more digits than Decimal's default"],
)
def test_a_total_holds_in_frames_that_users_build(labels, values, fails):
    cells = pd.DataFrame({"label": pd.array(labels, dtype="string"), "value": values})
    failed = validate(cells, total_check("label", "Total", missing="fail")).failed
    assert list(failed != "") == [fails] * 3


def test_no_cells_fail_no_check():
    assert validate(pd.DataFrame({"value": []}), [total_check("label", "Total")]).empty
