from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pdfexorcist_assets.core.text.values import Unparsed, parse, parse_column

DAY = date(2026, 3, 14)


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-14",
        "2026/3/14",
        "20260314",
        "2026-03-14T08:52:31.5+01:00",
        "3/14/2026 10:02 PM",
        "14.03.26",
        "14-MAR-26",
        "14MAR2026:00:00:00",
        "march 14th, 2026",
        "Sat, 14 Mar. 2026",
        "14th of March 2026",
    ],
)
def test_a_spelling_gives_its_date(text):
    assert parse(text, "date") == DAY


@pytest.mark.parametrize("text", ["2026-02-30", "March 2026", "14 March", "46095", "13/13/2026", "14-03-26"])
def test_no_part_of_a_date_is_guessed(text):
    with pytest.raises(Unparsed):
        parse(text, "date")


def test_an_ambiguous_date_names_the_formats_that_settle_it():
    with pytest.raises(Unparsed, match='format = "%d/%m/%Y" or "%m/%d/%Y"'):
        parse("03/04/2026", "date")


def test_another_date_of_the_column_settles_the_order():
    assert parse_column(["03/04/2026", "25/04/2026", "."], "date") == [
        date(2026, 4, 3),
        date(2026, 4, 25),
        None,
    ]


def test_a_column_in_both_orders_settles_nothing():
    assert parse_column(["03/04/2026", "25/04/2026", "04/25/2026"], "date")[0].ambiguous


def test_a_format_also_gives_the_order_of_other_spellings():
    texts = ["03/04/2026", "3/4/26 10:25", "2026-03-04", "25/03/2026"]
    *same, contrary = parse_column(texts, "date", formats=["%m/%d/%Y"])
    assert same == [date(2026, 3, 4)] * 3
    assert "another order" in contrary.reason


def test_a_format_can_name_a_month():
    assert parse("NOVEMBER  2015", "date", formats=["%B %Y"]) == date(2015, 11, 1)


@given(
    st.lists(st.dates(date(1969, 1, 1), date(2068, 12, 31)), min_size=1, max_size=5),
    st.sampled_from(
        ["%d/%m/%Y", "%m/%d/%y", "%d.%m.%y", "%y-%m-%d", "%d-%m-%y", "%b %d, %Y", "%d %B %y %H:%M"]
    ),
)
def test_a_printed_column_is_read_right_or_refused(days, pattern):
    texts = [day.strftime(pattern) for day in days]
    assert parse_column(texts, "date", formats=[pattern]) == days
    for read, day in zip(parse_column(texts, "date"), days, strict=True):
        assert read == day or read.ambiguous
