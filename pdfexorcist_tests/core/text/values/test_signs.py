from datetime import date
from decimal import Decimal

import pytest

from pdfexorcist_assets.core.text import labels, shapes
from pdfexorcist_assets.core.text.values import Unparsed, parse, parse_column

NUMBERS = {
    "1,204.50 CR": "1204.50",
    "1,204.50DR": "-1204.50",
    "$12.00 Dr.": "-12.00",
    "12.00 (Dr)": "-12.00",
    "703.57−": "-703.57",
    "△1,204": "-1204",
    "▲ 3.5%": "-3.5",
    "▼3.5": "-3.5",
    "(-) 75": "-75",
    "USD 40": "40",
    "R$ 40": "40",
    "(5,210 )": "-5210",
    "1.2 × 10⁻³": "0.0012",
    "−7.3x10⁵": "-730000",
    "1.2E-03": "0.0012",
    "1.2e−3": "0.0012",
    "١٬٢٣٤٫٥": "1234.5",
    "۱۲۳": "123",
    "१२३": "123",
    "１２３": "123",
}


@pytest.mark.parametrize(("text", "value"), NUMBERS.items())
def test_what_parses_as_a_number_is_one_to_layout(text, value):
    assert parse(text, "number") == Decimal(value)
    assert shapes.is_number(text)


@pytest.mark.parametrize(
    "text", ["-12 CR", "(12) DR", "△-3", "65+", "10³", "2 x 10", "2 x 10-3", "4.1 ± 0.2"]
)
def test_two_signs_or_two_readings_are_refused(text):
    with pytest.raises(Unparsed):
        parse(text, "number")


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        (["5 CR", "7 DR", "0"], [5, -7, 0]),
        (["5", "7 DR"], [5, -7]),
        (["5", "7 CR"], [5, -7]),
        (["5 CR", "7 CR", "0.00"], [5, 7, 0]),
        (["5", "▲7"], [5, -7]),
        (["▼5", "▲7"], [-5, 7]),
    ],
)
def test_the_column_shows_what_a_mark_means(texts, values):
    assert parse_column(texts, "number") == values


@pytest.mark.parametrize(
    "text",
    [
        "15. März 2024",
        "15 de marzo de 2024",
        "15 de MARCO de 2024",
        "15 mars 2024",
        "15 במרץ 2024",
        "١٥ مارس ٢٠٢٤",
        "2024年3月15日",
        "15 марта 2024 г.",
        "15-Mrz-24",
    ],
)
def test_a_month_is_read_in_other_languages(text):
    assert parse(text, "date") == date(2024, 3, 15)


def test_a_format_takes_a_month_in_another_language():
    assert parse("Février 2024", "date", formats=["%B %Y"]) == date(2024, 2, 1)


@pytest.mark.parametrize(
    "label", ["Total geral", "Total général", "Zwischensumme", 'סה"כ', "المجموع", "計", "小計"]
)
def test_totals_in_other_languages(label):
    assert labels.is_bare_total(label)


def test_a_label_that_only_resembles_a_carry_is_not_one():
    for label in ("Balance b/f", "Übertrag von Seite 2", "Suma y sigue", "A transportar", "次頁へ繰越"):
        assert labels.is_carried(label)
    for label in ("Tax losses carried forward", "Transporte"):
        assert labels.may_be_carried(label)
        assert not labels.is_carried(label)


def test_continued_in_other_languages():
    assert all(map(labels.is_continued, ["(continuação)", "Fortsetzung auf Seite 3", "（続き）", "Cont'd"]))
    assert labels.mentions_continued("Cuadro 2 (continuación)")
    assert not labels.is_continued("Continued operations")
