from contextlib import suppress
from decimal import Decimal
from random import Random

import pytest

from pdfexorcist_assets.core.check.arithmetic import parse_check


def test_a_check_lists_its_names_once_and_in_order():
    expression = parse_check("sum(qty × `unit price`) - qty == bill.total by region within 0.5%")
    assert expression.names == ("qty", "unit price", "bill.total", "region")
    assert (expression.comparison, expression.tolerance, expression.relative) == ("=", Decimal("0.005"), True)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("", "expected a name or a number at the end"),
        ("a + b", "expected =, <= or >="),
        ("(a + b = c", "closing bracket"),
        ("a = b = c", "end of the check"),
        ("unit price = c", "backticks"),
        ("1 = 1", "needs the name"),
        ("a = b by c", "groups the rows"),
        ("sum(sum(a)) = b", "no other sum"),
        ("len(a) = b", "no function 'len'"),
        ("a ** 999999999 = b", "expected a name or a number"),
        ("a ^ 9 = b", "unexpected '\\^'"),
        ("a = 1e999999999", "without an exponent"),
        ("a = " + "9" * 500, "at most 40 digits"),
        ("(" * 3000 + "a" + ")" * 3000 + " = b", "nested"),
        ("-" * 3000 + "a = b", "nested"),
        ("a + " * 5000 + "a = b", "at most 10,000 characters"),
    ],
    ids=lambda given: given[:20],
)
def test_a_faulty_check_says_what_is_wrong(text, advice):
    with pytest.raises(ValueError, match=advice):
        parse_check(text)


def test_a_sum_of_very_many_columns_is_not_nesting():
    assert len(parse_check(" + ".join(f"c{n}" for n in range(1200)) + " = total").names) == 1201


def test_any_text_is_parsed_or_refused_with_a_value_error():
    pieces = [
        *"ab1()+-*/=<>,.%`'\"\\ \n\x00²٣±",
        "sum(",
        "abs(",
        "<=",
        " by ",
        " within ",
        "0.5",
        "1e9",
        "t.c",
    ]
    random, parsed = Random(1), 0
    for _ in range(20_000):
        sides = ("".join(random.choices(pieces, k=random.randint(1, 4))) for _ in range(2))
        with suppress(ValueError):
            parsed += bool(parse_check("=".join(sides)).names)
    assert parsed > 20
