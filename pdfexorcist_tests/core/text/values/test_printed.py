"""Values as pages print them."""

import os
from decimal import Decimal

import pytest

from pdfexorcist_assets.core.text.scales import stated_unit
from pdfexorcist_assets.export.units import column_unit, table_unit
from pdfexorcist_tests.samples.marked_tables import MarkedTable, column, only_table, printed, under_a_recipe

SEEDS = range(int(os.environ.get("MARKS_SEEDS", 12)))


def with_powers(seed):
    sheet, truth = MarkedTable(seed), []
    canvas, chance, col = sheet.canvas, sheet.random, 1 + seed % 3
    times, gap = chance.choice((" × ", "×", " x ")), chance.choice((-0.1, 0, 0.05))
    for row in range(1, len(sheet.rows)):
        digits, power = chance.randint(10, 99) / 10, chance.choice((-12, -6, -3, -1, 2, 3, 5))
        truth.append(Decimal(f"{digits}e{power}"))
        sheet.rows[row][col] = f"{digits}E{power:+03}" if seed % 5 == 4 else ""
        if not sheet.rows[row][col]:
            start, end = (x - 12 for x in sheet.span(row, col, f"{digits}{times}10"))
            canvas.drawString(start, sheet.baseline(row), f"{digits}{times}10")
            canvas.setFontSize(0.65 * sheet.size)
            canvas.drawString(end + gap * sheet.size, sheet.baseline(row) + 0.38 * sheet.size, str(power))
            canvas.setFontSize(sheet.size)
    sheet.write()
    return sheet, col, truth


@pytest.mark.parametrize("seed", SEEDS)
def test_an_exponent_is_no_footnote_mark(tmp_path, seed):
    sheet, col, truth = with_powers(seed)
    assert column(only_table(tmp_path, sheet.pdf()), col) == truth


def test_powers_under_a_recipe(tmp_path):
    sheet, _, truth = with_powers(0)
    assert list(under_a_recipe(tmp_path, sheet, sheet.pdf(), ("number", "int", "int"))["items"]["a"]) == truth


@pytest.mark.parametrize("seed", SEEDS)
def test_a_compound_value_stays_in_one_cell(tmp_path, seed):
    sheet = MarkedTable(seed)
    forms = [
        "{a}.1 ± 0.{b}",
        "{a} ({b}%)",
        "{a} °C",
        "{a} – 1{b}",
        "{a}.5 to {b}.5",
        "{a} [{b}-99]",
        "{a} kg",
    ]
    for col, form in enumerate(sheet.random.sample(forms, 3), 1):
        for line in sheet.rows[1:]:
            line[col] = form.format(a=sheet.random.randint(10, 99), b=sheet.random.randint(10, 99))
    sheet.write()
    assert printed(only_table(tmp_path, sheet.pdf())) == sheet.rows[1:]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_currency_sign_belongs_to_the_amount_on_its_right(tmp_path, seed):
    sheet = MarkedTable(seed)
    sign, gap = sheet.random.choice(("$", "€", "£", "R$", "US$")), sheet.random.uniform(0.6, 3) * sheet.size
    sheet.write()
    for row in range(1, len(sheet.rows)) if seed % 2 else (1, len(sheet.rows) - 1):
        for col in (1, 2, 3):
            sheet.canvas.drawString(sheet.left + col * sheet.width - 4 + gap, sheet.baseline(row), sign)
    table = only_table(tmp_path, sheet.pdf())
    assert [list(row.values[1:]) for row in table.rows] == [
        list(map(int, line[1:])) for line in sheet.rows[1:]
    ]
    assert column_unit(table, 2)["name"] == sign


@pytest.mark.parametrize("seed", SEEDS)
def test_a_sign_after_an_amount(tmp_path, seed):
    sheet, truth, col = MarkedTable(seed), [], 1 + seed % 3
    plus, minus = [("CR", "DR"), ("", "DR"), ("", "CR"), ("", "-"), ("Cr", "Dr")][seed % 5]
    gap = 0 if minus == "-" else sheet.random.choice((0, 0.28, 0.6)) * sheet.size
    for row in range(1, len(sheet.rows)):
        amount = Decimal(sheet.random.randint(100, 999999)) / 100
        truth.append(-amount if row % 3 == 1 else amount)
        sheet.rows[row][col] = ""
        start, end = (x - 1.8 * sheet.size for x in sheet.span(row, col, f"{amount:,.2f}"))
        sheet.canvas.drawString(start, sheet.baseline(row), f"{amount:,.2f}")
        sheet.canvas.drawString(end + gap, sheet.baseline(row), minus if truth[-1] < 0 else plus)
    sheet.write()
    assert column(only_table(tmp_path, sheet.pdf()), col) == truth


@pytest.mark.parametrize(
    ("text", "power", "name"),
    [
        ("(In millions, except per share amounts)", 6, ""),
        ("Revenue ($m)", 6, "$"),
        ("£'000", 3, "£"),
        ("$000s", 3, "$"),
        ("in thousands of dollars", 3, "dollars"),
        ("Dollars in Billions", 9, "Dollars"),
        ("Umsatz in Mio. €", 6, "€"),
        ("TEUR", 3, "EUR"),
        ("(en milliards de FCFA)", 9, "FCFA"),
        ("en miles de millones de euros", 9, "euros"),
        ("R$ mil", 3, "R$"),
        ("Rs. in crore", 7, "Rs."),
        ("（単位：百万円）", 6, "円"),
        ("(1,000 head)", 3, "head"),
        ("Cells (×10⁶)", 6, ""),
        ("Mass (kg)", 0, "kg"),
        ("Rate (mmol·m⁻² s⁻¹)", 0, "mmol·m⁻² s⁻¹"),
        ("Change %", 0, "%"),
    ],
)
def test_a_printed_scale_or_unit(text, power, name):
    assert stated_unit(text)[1:] == (power, name)


@pytest.mark.parametrize(
    "text",
    ["Loans over $5 million", "Deaths per thousand", "Distance in miles", "Actual (m)", "In 2000", "$1,000"],
)
def test_an_amount_or_a_rate_is_no_scale(text):
    assert stated_unit(text) is None


@pytest.mark.parametrize("line", ["(in thousands)", "Amounts in thousands of dollars"])
def test_a_scale_is_kept_and_not_applied(tmp_path, line):
    sheet = MarkedTable(1)
    sheet.rows[0][2] = "Cost ($m)"
    sheet.canvas.drawString(sheet.left, sheet.top + 8, line)
    sheet.write()
    table = only_table(tmp_path, sheet.pdf())
    assert table_unit(table)["scale"] == "1000"
    assert column_unit(table, 2) == {"printed": "$m", "scale": "1000000", "name": "$"}
    assert column(table, 2) == [int(line[2]) for line in sheet.rows[1:]]
