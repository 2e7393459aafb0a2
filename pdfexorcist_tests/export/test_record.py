from decimal import Decimal

import jsonschema

from pdfexorcist_assets.export.record import record_schema, to_record
from pdfexorcist_assets.model.document import Document
from pdfexorcist_assets.model.result import Result, Voted
from pdfexorcist_assets.model.table import Column, Row, Table
from pdfexorcist_assets.model.verdict import Verdict
from pdfexorcist_assets.store.recipes import parse_recipe


def dumped(text, *tables):
    recipe, voted = parse_recipe(text), Voted(Document("a.pdf", "a.pdf", "0" * 64, 1, "pdf", 1))
    record = to_record(Result(voted, tables, tables, (), (), Verdict("publish", 0.99)), recipe)
    jsonschema.validate(content := record.model_dump(mode="json"), record_schema(recipe))
    return content


def table(name, *rows, **more):
    built = tuple(Row(2, (None,) * len(row), tuple(row.values())) for row in rows)
    return Table(name, tuple(map(Column, rows[0])), built, **more)


def test_names_that_pydantic_or_the_record_uses_are_kept():
    row = dict.fromkeys(("copy", "copy_", "schema", "model_config", "page_", "route"), "x")
    text = "[tables.json]\n" + "".join(f'columns.{name} = "text"\n' for name in row)
    assert dumped(text, table("json", row))["tables"] == {"json": [row | {"_page": 2}]}


def test_amounts_are_exact_text_with_no_exponent():
    rows = {"rate": Decimal("0.00000010")}, {"rate": Decimal("1E+3")}
    content = dumped('[tables.t]\ncolumns.rate = "number"', table("t", *rows))
    assert [row["rate"] for row in content["tables"]["t"]] == ["0.00000010", "1000"]


def test_page_fields_are_a_table_and_a_month_stays_a_month():
    text = '[fields]\nmonth = { type = "date", scope = "page" }'
    content = dumped(text, table("page_fields", {"month": "2015-11"}))
    assert content["tables"] == {"page_fields": [{"month": "2015-11", "_page": 2}]}


def test_undeclared_tables_and_columns_are_taken_as_found():
    found = table("t", {"code": "007", "count": 7, "share": Decimal("0.50")})
    expected = {"t": [{"code": "007", "count": 7, "share": "0.50", "_page": 2}]}
    assert dumped("", found)["tables"] == dumped('[tables.t]\nafter = "Table 1"', found)["tables"] == expected


def test_a_table_that_is_only_partly_in_memory_is_null_and_not_cut_short():
    assert dumped('[tables.t]\ncolumns.n = "int"', table("t", {"n": 1}, bulk="t.parquet"))["tables"] == {
        "t": None
    }
