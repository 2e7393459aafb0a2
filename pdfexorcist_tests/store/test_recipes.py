import re
from dataclasses import fields
from decimal import Decimal
from pathlib import Path

import pytest

from pdfexorcist_assets.model.document import Limits, Settings
from pdfexorcist_assets.model.errors import RecipeError
from pdfexorcist_assets.model.recipe import ColumnSpec, Recipe, TableSpec
from pdfexorcist_assets.store.recipes import load_recipe, parse_recipe

ROOT = Path(__file__).parents[2]
REFERENCE = (ROOT / "docs" / "recipes.md").read_text(encoding="utf-8")
TABLE = '[tables.t]\ncolumns = { state = "text", cases = "int" }\n'


@pytest.mark.parametrize("example", re.findall(r"```toml\n(.*?)```", REFERENCE, re.DOTALL))
def test_each_example_in_the_reference_loads(example):
    assert parse_recipe(example).model_fields_set


def test_the_reference_has_every_key():
    keys = {*Recipe.model_fields, *TableSpec.model_fields, *ColumnSpec.model_fields}
    assert [key for key in keys if f"`{key}`" not in REFERENCE] == []


def test_the_manual_has_every_limit():
    page = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    assert [limit.name for limit in fields(Limits) if f"| `{limit.name}` |" not in page] == []


@pytest.mark.parametrize("path", sorted(ROOT.glob("data/*/recipe.toml")), ids=lambda path: path.parent.name)
def test_each_shipped_recipe_loads(path):
    assert load_recipe(path).folder == path.parent


def test_shorthands_are_expanded():
    table = parse_recipe(
        '[tables.t]\nafter = "Table 1"\npages = [1, "3-"]\ntotals = "Total"\n'
        'columns = { a = "money?", b = ["EA", "SF"], c = { label = 2019, type = "number", min = 0.1 } }'
    ).tables["t"]
    assert (table.after.text, table.after.include, table.pages, table.totals) == (
        ("Table 1",),
        False,
        "1,3-",
        ("Total",),
    )
    assert (table.columns["a"].type, table.columns["a"].optional) == ("money", True)
    assert table.columns["b"].choices == ("EA", "SF")
    assert (table.columns["c"].labels("c"), table.columns["c"].min) == (("2019",), Decimal("0.1"))


def test_a_recipe_that_declares_nothing_means_every_table():
    assert parse_recipe("").every_table and parse_recipe('version = 1\npages = "2-"').every_table
    assert not parse_recipe(TABLE).every_table


def test_the_callers_settings_win_over_the_recipes():
    recipe = parse_recipe('pages = 2\nlanguages = "deu"\nlimits = { pages = 5 }')
    assert recipe.settings(Settings(pages="7")) == Settings(
        pages="7", languages=("deu",), limits=Limits(pages=5)
    )


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ('[tables.t]\n\ncolums = { a = "int" }', 3, "Did you mean 'columns'?"),
        ('[table.t]\nafter = "x"', 1, "Did you mean 'tables'?"),
        ('[tables.t.columns]\na = "int"\nb = "integer"', 3, "Did you mean 'int'?"),
        ('[tables.t.columns]\nb = { lable = "B" }', 2, "Did you mean 'label'?"),
        ('[tables.t]\nafter = { text = "x", included = true }', 2, "Did you mean 'include'?"),
        ('[tables.t]\ntop = "x"', 2, "Did you mean 'after'?"),
        ('[fields]\n# the total\nsum = { label = { row = "a", colum = "b" } }', 3, "Did you mean 'column'?"),
        (TABLE + 'checks = [\n  "cases >= 0",\n  "case <= 9",\n]', 3, "Did you mean 'cases'?"),
        (TABLE + 'checks = "cases +"', 3, "expected a name or a number"),
        (TABLE + 'row_total = "state"', 3, "must hold numbers"),
        (TABLE + 'levels = ["state", "distrct"]', 3, "no column 'distrct'"),
        (TABLE + 'key = "stat"', 3, "Did you mean 'state'?"),
        (TABLE + 'values.stat = { a = "b" }', 3, "Did you mean 'state'?"),
        (TABLE + 'values.state = { Goa = "G", Gujarat = "g" }', 3, "stands for both"),
        (TABLE + 'unpivot = { header = "state" }', 3, "add the key 'value'"),
        (TABLE + "area = [1, 2, 3]", 3, "four numbers"),
        (TABLE + "area = [9, 2, 3, 4]", 3, "[left, top, right, bottom]"),
        (TABLE + "dividers = [100]", 3, "need an area"),
        (TABLE + 'after = ""', 3, "cannot be empty"),
        (TABLE + '[fields]\nState = "text"', 2, "rename one"),
        ('[tables.t.columns]\na = { type = "int", min = 5, max = 1 }', 2, "swap them"),
        ('[tables.t.columns]\na = { type = "date", min = 5 }', 2, "must be a date"),
        ('[tables.t.columns]\na = { pattern = "(" }', 2, "not a regular expression"),
        ('[tables.t.columns]\na = { type = "date", format = "dd/mm/yyyy" }', 2, "%d/%m/%Y"),
        ('[tables.t.columns]\na = "int"\nA = "int"', 3, "only in letter case"),
        ('[tables.t.columns]\n_page = "int"', 2, "starts with a letter"),
        ('[tables."../up"]', 1, "starts with a letter"),
        ('[fields]\n"Issue date" = "date"', 2, "such as issue_date"),
        ("\n[tables.fields]", 2, "kept for the recipe's fields"),
        ('pages = "3-1"', 1, '"1-3,7,10-"'),
        ("[routing]\npublish = 0.5", 1, "above publish"),
        ("[routing]\npublish = 92", 2, "less than or equal to 1"),
        ("[limits]\npage = 3", 2, "Did you mean 'pages'?"),
        ('encoding = "ansi-ish"', 1, "no known encoding"),
        ('[source]\nurl = "https://example.org"\nlink = "pdf"', 3, "Did you mean 'links'?"),
        (TABLE + 'extractor = "odd"', 3, "file.py:function"),
        ("version = 2\nfuture = true", 1, "upgrade"),
        (TABLE + "after = “Table 1”", 3, "straight quotes"),
        ('[fields]\nn = { pattern = "\\d+" }', 2, "single quotes"),
        (TABLE + TABLE, 3, "only once"),
        (TABLE + 'totals = ["Total"', 3, "not TOML"),
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_fault_is_reported_once_with_its_line(text, line, words, ending):
    with pytest.raises(RecipeError) as raised:
        parse_recipe(text.replace("\n", ending), "r.toml")
    assert str(raised.value).startswith(f"r.toml, line {line}: ")
    assert words in str(raised.value)
    assert "\n" not in str(raised.value)


def test_all_the_faults_are_reported_together():
    with pytest.raises(RecipeError, match=r"(?s)line 1: page: .*line 3: tables.t.afer: "):
        parse_recipe('page = 1\n[tables.t]\nafer = "x"')


def test_a_file_saved_on_windows_loads(tmp_path):
    path = tmp_path / "recipe.toml"
    path.write_bytes(TABLE.replace("\n", "\r\n").encode("utf-8-sig"))
    assert load_recipe(path).tables == parse_recipe(TABLE).tables


def test_a_file_that_is_absent_or_not_utf8_gets_a_message(tmp_path):
    path = tmp_path / "recipe.toml"
    with pytest.raises(RecipeError, match="No such file"):
        load_recipe(path)
    path.write_bytes((TABLE + 'after = "Größe"').encode("cp1252"))
    with pytest.raises(RecipeError, match="line 3: this is not UTF-8"):
        load_recipe(path)
