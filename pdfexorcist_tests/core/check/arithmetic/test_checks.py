from dataclasses import replace
from decimal import Decimal

import pytest

from pdfexorcist_assets.core.check.arithmetic import arithmetic_checks
from pdfexorcist_assets.core.text.values import Unparsed, parse_column
from pdfexorcist_assets.model.grid import Cell
from pdfexorcist_assets.model.table import Column, Row, Table
from pdfexorcist_assets.model.verdict import Ref
from pdfexorcist_assets.store.recipes import parse_recipe

ITEMS = 'columns = { item = "text", quantity = "number?", rate = "money?", amount = "money" }'
COUNTS = 'columns = { a = "int?", b = { type = "int", may_be_absent = true }, c = "int" }'
UNRESOLVED, ABSENT = "?", "~"


def table(name, specs, rows):
    """A row is its cells' texts, parted by |, after an optional page number and colon."""
    built = []
    for index, line in enumerate(rows):
        page, _, texts = line.rpartition(":")
        cells, values = [], []
        for col, (text, spec) in enumerate(zip(texts.split("|"), specs.values(), strict=True)):
            status = "unresolved" if text == UNRESOLVED else "verified"
            cells.append(None if text == ABSENT else Cell(int(page or 1), 0, index, col, text, status))
            values += [None] if text in (ABSENT, UNRESOLVED) else parse_column([text], spec.type, decimal=".")
        unparsed = tuple(col for col, value in enumerate(values) if isinstance(value, Unparsed))
        values = tuple(None if col in unparsed else value for col, value in enumerate(values))
        role = "total" if texts.startswith("Total") else "data"
        built.append(Row(int(page or 1), tuple(cells), values, role, unparsed=unparsed))
    return Table(name, tuple(Column(n, spec.type) for n, spec in specs.items()), tuple(built), ((1, 0),))


def check(text, *rows, columns=ITEMS, total=None):
    fields = '[fields]\ntotal = "money"\n' if total is not None else ""
    recipe = parse_recipe(f'{fields}[tables.items]\n{columns}\nchecks = ["{text}"]')
    tables = [table("items", recipe.tables["items"].columns, rows)]
    tables += [table("fields", recipe.fields, [total])] if total is not None else []
    (found,) = arithmetic_checks(tables, recipe)
    return found


def outcomes(found):
    return [finding.outcome for finding in found.findings]


@pytest.mark.parametrize(
    ("row", "outcome"),
    [
        ("Pipe|2.5|10.01|25.03", "passed"),
        ("Pipe|2.5|10.01|25.02", "passed"),
        ("Pipe|2.5|10.01|25.04", "failed"),
        ("Pipe|8,000|2.00|16,000.01", "failed"),
        ("Pipe|3|10.40|31", "passed"),
        ("Pipe|3|(10.40)|(31.20)", "passed"),
        ("Pipe|3|(10.40)|31.20", "failed"),
        ("Pipe|?|10.40|31.20", "unjudged"),
        ("Pipe|3x|10.40|31.20", "unjudged"),
        ("Pipe|3|10.40|", "unjudged"),
        ("Pipe||?|31.20", "unjudged"),
    ],
)
def test_a_product_is_rounded_to_the_printed_digits_and_never_judged_on_unread_ones(row, outcome):
    assert check("quantity * rate = amount", row).outcome == outcome


def test_a_failure_names_page_row_column_and_both_amounts():
    found = check("amount = quantity * rate", "Pipe|2|10.00|20.00", "2:Valve|3|1,000.00|3,090.00")
    assert (found.kind, found.findings[1].at) == ("arithmetic", Ref("items", 1, 3))
    for words in ("Page 2", '"Valve"', "column amount", "printed 3,090.00", "computed 3,000.00"):
        assert words in found.findings[1].message


def test_lump_sums_are_skipped_and_an_order_of_nothing_else_says_so():
    lumps = "Setup|||500.00", "Tests|N/A||80.00"
    assert outcomes(check("quantity * rate = amount", *lumps, "Pipe|2|1.00|2.00")) == ["passed"]
    (finding,) = check("quantity * rate = amount", *lumps).findings
    assert finding.outcome == "passed"
    assert "nothing to test" in finding.message


def test_a_check_on_no_rows_or_no_table_is_unjudged_unless_the_table_is_optional():
    assert check("quantity * rate = amount").outcome == "unjudged"
    text = f'[tables.items]\n{ITEMS}\nchecks = ["quantity * rate = amount"]'
    assert arithmetic_checks([], parse_recipe(text))[0].outcome == "unjudged"
    assert arithmetic_checks([], parse_recipe(f"{text}\noptional = true")) == ()


@pytest.mark.parametrize(
    ("total", "outcome"), [("30.00", "passed"), ("30.01", "failed"), ("?", "unjudged"), ("~", "unjudged")]
)
def test_a_sum_is_exact_and_leaves_out_printed_totals(total, outcome):
    found = check("sum(amount) = total", "A|||10.00", "Total|||10.00", "2:B|||20.00", total=total)
    assert (found.kind, outcomes(found)) == ("totals", [outcome])
    assert found.findings[0].parts == (Ref("items", 0, 3), Ref("items", 2, 3))


def test_a_sum_with_one_open_cell_says_what_the_rest_come_to():
    (finding,) = check("sum(amount) = total", "A|||10.00", "B|||?", total="30.00").findings
    assert (finding.suspect, finding.printed, finding.computed) == (Ref("items", 1, 3), 30, 10)


def test_a_column_that_an_edition_lacks_adds_nothing():
    found = check("a + b = c", "1|~|1", "1|~|2", "|4|4", "n/a|4|9", "1|-|1", "1||1", columns=COUNTS)
    assert outcomes(found) == ["passed", "failed", "passed", "passed", "unjudged"]


def test_a_difference_lists_the_signs_of_its_parts():
    found = check("a - (b - a) = c", "5|3|7", columns=COUNTS)
    assert (found.outcome, found.findings[0].signs) == ("passed", (1, -1, 1))


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("a + b * c = 14", "passed"),
        ("(a + b) * c = 20", "passed"),
        ("c / a / a = 1", "passed"),
        ("c - b - a = -1", "passed"),
        ("abs(a - c) = a", "passed"),
        ("c * 50% = a", "passed"),
        ("a <= b", "passed"),
        ("a >= b", "failed"),
        ("a + a <= c", "passed"),
        ("a + a < c", "failed"),
        ("a + b = c", "failed"),
        ("a + b = c within 1", "passed"),
        ("a + b = c within 25%", "passed"),
        ("a + b = c within 24%", "failed"),
        ("a / (c - 4) = b", "unjudged"),
        ("max(a) - min(b) = -count(c)", "passed"),
        (" * ".join(["9" * 39] * 100) + " = a", "unjudged"),
    ],
    ids=lambda given: given[:30],
)
def test_operators_tolerances_and_functions(text, outcome):
    assert check(text, "2|3|4", columns=COUNTS).outcome == outcome


def test_a_sum_is_judged_once_for_each_group():
    columns = 'columns = { bill = "text", amount = "money", billed = "money" }'
    found = check(
        "sum(amount) = billed by bill", "A|1.00|3.00", "B|5.00|6.00", "A|2.00|3.00", columns=columns
    )
    assert outcomes(found) == ["passed", "failed"]
    assert 'for bill "B"' in found.findings[1].message


def test_a_page_field_is_compared_with_the_sum_of_its_page():
    recipe = parse_recipe(
        f'[fields]\nbatch = {{ type = "money", scope = "page" }}\n[tables.items]\n{ITEMS}\n'
        'checks = ["sum(amount) = batch"]'
    )
    items = table("items", recipe.tables["items"].columns, ["A|||1.00", "B|||2.00", "2:C|||4.00"])
    (found,) = arithmetic_checks([items, table("page_fields", recipe.fields, ["3.00", "2:5.00"])], recipe)
    assert outcomes(found) == ["passed", "failed"]


def test_a_check_of_the_whole_recipe_compares_fields_and_tables():
    recipe = parse_recipe(
        'checks = ["start <= end", "sum(items.amount) + tax = total"]\n'
        f'[fields]\nstart = "date"\nend = "date"\ntax = "money?"\ntotal = "money"\n[tables.items]\n{ITEMS}'
    )
    items = table("items", recipe.tables["items"].columns, ["A|||10.00"])
    dates, amounts = arithmetic_checks(
        [items, table("fields", recipe.fields, ["2025-06-01|2025-05-01|~|10.00"])], recipe
    )
    assert (dates.outcome, amounts.outcome) == ("failed", "passed")
    assert "2025-06-01" in dates.findings[0].message


def test_rounded_percentages_may_miss_their_total_by_their_rounding():
    columns = 'columns.share = "percent"'
    assert check("sum(share) = 100", "33.3%", "33.3%", "33.3%", columns=columns).outcome == "passed"
    assert check("sum(share) = 100", "33.3%", "33.3%", "33.1%", columns=columns).outcome == "failed"


def test_a_sum_used_in_every_row_is_not_listed_in_every_finding():
    found = check("amount / sum(amount) * 100 = quantity", *["A|0.05||1.00"] * 2000)
    assert found.outcome == "passed"
    assert sum(len(finding.parts) for finding in found.findings) == 2000


def test_a_spreadsheets_binary_noise_is_no_failure():
    recipe = parse_recipe(f'[tables.items]\n{ITEMS}\nchecks = ["quantity + rate = amount"]')
    items = table("items", recipe.tables["items"].columns, [f"A|0.1|0.2|{Decimal(repr(0.1 + 0.2))}"])
    row = replace(items.rows[0], cells=tuple(replace(cell, status="direct") for cell in items.rows[0].cells))
    assert arithmetic_checks([items], recipe)[0].outcome == "failed"
    assert arithmetic_checks([replace(items, rows=(row,))], recipe)[0].outcome == "passed"
