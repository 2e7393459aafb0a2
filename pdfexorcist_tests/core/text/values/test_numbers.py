from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pdfexorcist_assets.core.text.values import Unparsed, decimal_mark, parse, parse_column

TYPES = ["text", "int", "number", "money", "percent", "date"]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1,234.5", "1234.5"),
        ("1.234,5", "1234.5"),
        ("1\u202f234", "1234"),
        ("1'234.50", "1234.50"),
        ("1,23,456", "123456"),
        ("12.5 %", "12.5"),
        ("($1,200.00)", "-1200.00"),
        ("$ (4.00)", "-4.00"),
        ("-€3,50", "-3.50"),
        ("Rs. 1,200", "1200"),
        ("Rs.75", "75"),
        ("12.00 USD", "12.00"),
        ("−7", "-7"),
        ("7-", "-7"),
        (".5", "0.5"),
        ("0,125", "0.125"),
        ("1.5E+03", "1500"),
        ("24.91²", "24.91"),
        ("*–0.5", "-0.5"),
    ],
)
def test_a_spelling_gives_its_value(text, value):
    assert str(parse(text, "number")) == value


@pytest.mark.parametrize(
    "text",
    ["1-10", "12 34", "1,2,3", "1.2.3", "(5", "--5", "5 kg", "<5", "1O5", "10²", "$5%", "9" * 5000],
)
def test_what_is_not_one_number_is_refused(text):
    with pytest.raises(Unparsed):
        parse(text, "number")


@pytest.mark.parametrize("text", ["", " ", "-", "—", "...", "…", ".", "n/a", "N.A.", "(X)", "$ -"])
def test_a_mark_for_nothing_is_none_and_not_zero(text):
    assert parse(text, "money") is None


def test_text_is_null_only_when_blank_or_declared():
    assert parse_column(["NA", "-", " ", "?"], "text", nulls=["?"]) == ["NA", "-", None, None]


def test_a_declared_null_may_look_like_a_number():
    assert parse_column(["-999", "4"], "int", nulls=["-999"]) == [None, 4]


def test_a_lone_point_before_three_digits_is_refused_with_the_fix():
    with pytest.raises(Unparsed, match='1.234 or 1234.*decimal = "."'):
        parse("1.234", "number")


@pytest.mark.parametrize(
    ("texts", "type", "first"),
    [
        (["1.234", "0.5"], "number", "1.234"),
        (["1.234", "0,5"], "number", "1234"),
        (["1.234", "1.234.567"], "number", "1234"),
        (["1,234", "0,125"], "number", "1.234"),
        (["4.330", "119"], "number", "4330"),
        (["1.234"], "int", "1234"),
        (["1.234", "750"], "money", "1234"),
        (["1.234%"], "percent", "1.234"),
        (["98 452", "1,234"], "int", "98452"),
    ],
)
def test_the_column_or_its_type_settles_the_mark(texts, type, first):
    assert parse_column(texts, type)[0] == Decimal(first)


@pytest.mark.parametrize(
    ("texts", "type"), [(["2.000"], "int"), (["$3.459"], "money"), (["1,234", "1.5", "2,5"], "number")]
)
def test_what_the_type_cannot_settle_stays_ambiguous(texts, type):
    assert parse_column(texts, type)[0].ambiguous


def test_one_lost_digit_does_not_turn_thousands_into_decimals():
    *good, stray = parse_column(["1,234", "2,345", "3,456", "4,567", "5,678", "6,78"], "number")
    assert good == [1234, 2345, 3456, 4567, 5678]
    assert isinstance(stray, Unparsed)


@pytest.mark.parametrize(
    ("text", "type", "decimal"), [("1,5", "number", "."), ("1.5", "int", None), ("5%", "money", None)]
)
def test_a_value_against_the_declaration_is_refused(text, type, decimal):
    with pytest.raises(Unparsed):
        parse(text, type, decimal=decimal)


def test_a_table_shows_its_mark():
    assert [decimal_mark(texts) for texts in (["Goa", "1,5"], ["1.5"], ["1.234"])] == [",", ".", None]


@given(
    st.lists(st.integers(-(10**12), 10**12), min_size=1, max_size=8),
    st.sampled_from([0, 1, 2, 4]),
    st.sampled_from([",.", ".,", " ,", " .", "'."]),
    st.sampled_from(["-{}", "({})", "−{}"]),
)
def test_a_printed_column_is_read_right_or_refused(units, places, marks, negative):
    values = [Decimal(unit).scaleb(-places) for unit in units]
    digits = [f"{abs(value):,f}".translate(str.maketrans(",.", marks)) for value in values]
    texts = [negative.format(text) if value < 0 else text for text, value in zip(digits, values, strict=True)]
    assert parse_column(texts, "number", decimal=marks[1]) == values
    for read, value in zip(parse_column(texts, "number"), values, strict=True):
        assert read == value or read.ambiguous


@given(
    st.lists(st.text("0123456789.,-/ ()$%eE²:T", max_size=14) | st.text(max_size=8)), st.sampled_from(TYPES)
)
def test_any_text_gives_a_value_or_a_reason(texts, type):
    values = parse_column(texts, type)
    assert len(values) == len(texts)
    assert all(value.reason for value in values if isinstance(value, Unparsed))
