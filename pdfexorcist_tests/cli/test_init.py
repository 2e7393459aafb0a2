import csv

import pymupdf
import pytest
from click.testing import CliRunner

from pdfexorcist_assets.cli.main import main
from pdfexorcist_assets.drafting import Drawn, draft_drawn
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.layout import Region
from pdfexorcist_assets.pipeline.judge import judge
from pdfexorcist_assets.pipeline.session import Session
from pdfexorcist_assets.store.recipes import load_recipe, parse_recipe

HEADER = ("Region", 'Cases "A"', "2024", "Total")


def rows(first=12, total=42):
    body = ("North", first, 30, total), ("South", 7, 51, 58), ("East", 25, 16, 41), ("West", 9, 64, 73)
    return [HEADER, *body, ("Total", first + 41, 161, total + 172)]


def report(path, *tables):
    with pymupdf.open() as pdf:
        page = pdf.new_page()
        page.insert_text((72, 50), "Issued: 21 May 2025", fontsize=10)
        for number, table in enumerate(tables):
            top = 110 + 220 * number
            page.insert_text((72, top - 10), f"Table {number + 1}. Cases by region", fontsize=10)
            for row, cells in enumerate(table):
                for col, cell in enumerate(cells):
                    x, y = 72 + 100 * col, top + 20 * row
                    page.draw_rect((x, y, x + 100, y + 20), width=0.5)
                    page.insert_text(
                        (x + 5, y + 14), str(cell), fontsize=10, fontname="helv" if row else "hebo"
                    )
        pdf.save(path)
    return path


@pytest.fixture
def exorcist(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("EXORCIST_DATA", raising=False)
    return lambda *arguments: CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_the_draft_publishes_its_file_and_holds_an_edition_that_does_not_add_up(exorcist, tmp_path):
    first = report(tmp_path / "Cases May.pdf", rows())
    assert exorcist("init", first).exit_code == 0
    group = tmp_path / "data" / "cases-may"
    assert (group / "inbox" / first.name).read_bytes() == first.read_bytes()
    (table,) = load_recipe(group / "recipe.toml").tables.values()
    assert {name: column.type for name, column in table.columns.items()} == {
        "region": "text",
        "cases_a": "int",
        "column_2024": "int",
        "total": "int",
    }
    assert (table.totals, table.checks) == (("Total",), ("cases_a + column_2024 = total",))
    assert '# issued = { label = "Issued", type = "date" }' in (group / "recipe.toml").read_text()
    held = exorcist("extract", report(tmp_path / "june.pdf", rows(total=43)), "--recipe", group)
    assert (held.exit_code, "printed 43, computed 42" in held.output) == (1, True)


def test_tables_with_one_header_are_told_apart_by_their_titles(exorcist, tmp_path):
    both = report(tmp_path / "both.pdf", rows(), rows(first=13, total=43))
    assert exorcist("init", both, "--group", "g").exit_code == 0
    tables = load_recipe(tmp_path / "data/g/recipe.toml").tables
    assert [table.after.text for table in tables.values()] == [("Table 1",), ("Table 2",)]


def test_a_misprint_in_the_first_file_is_not_drafted_away(exorcist, tmp_path):
    misprinted = [*rows()[:-1], ("Total", 54, 161, 214)]
    outcome = exorcist("init", report(tmp_path / "a.pdf", misprinted))
    assert (outcome.exit_code, "HELD" in outcome.output) == (1, True)
    assert load_recipe(tmp_path / "data/a/recipe.toml").tables


@pytest.mark.parametrize("existing", ["recipe.toml", "inbox/a.pdf"])
def test_nothing_is_overwritten(exorcist, tmp_path, existing):
    kept = tmp_path / "data" / "a" / existing
    kept.parent.mkdir(parents=True)
    kept.write_text("# mine")
    outcome = exorcist("init", report(tmp_path / "a.pdf", rows()))
    assert (outcome.exit_code, "exists" in outcome.output, kept.read_text()) == (2, True, "# mine")
    assert [path for path in (tmp_path / "data").rglob("*") if path.is_file()] == [kept]


@pytest.mark.parametrize("arguments", [[], ["--group", "../x"], ["--group", "_published"], ["--group", ""]])
def test_an_unreadable_file_or_a_bad_name_creates_nothing(exorcist, tmp_path, arguments):
    (tmp_path / "a.pdf").write_text("not a PDF")
    outcome = exorcist("init", "a.pdf", *arguments)
    assert (outcome.exit_code, "cannot name a group" in outcome.output) == (2, bool(arguments))
    assert not (tmp_path / "data").exists()


def test_a_tabula_plus_schema_becomes_a_recipe_that_picks_its_section(exorcist, tmp_path):
    (tmp_path / "old.txt").write_text("\ufeffFirst:\r\n top: Table 1 | false\r\n bottom: Table 2 | false\r\n")
    assert exorcist("init", "old.txt").exit_code == 0
    both = report(tmp_path / "both.pdf", rows(), rows(first=13, total=43))
    assert exorcist("extract", both, "--recipe", "data/old", "--out", "out").exit_code == 0
    (written,) = (tmp_path / "out").glob("*first*.csv")
    assert [row["total"] for row in csv.DictReader(written.read_text("utf-8-sig").splitlines())][:2] == [
        "42",
        "58",
    ]


def test_a_drawn_area_becomes_a_recipe_that_publishes_it(tmp_path):
    area, dividers = Box(70, 328, 474, 452), (172.0, 272.0, 372.0)
    with Session() as session:
        document = session.identify(report(tmp_path / "both.pdf", rows(), rows(first=13, total=43)))
        grid = session.arrange(document, 1, Region(area, dividers))
        recipe = parse_recipe(draft_drawn([Drawn("My table", [grid], "1", area, dividers)]))
        result = judge(session.vote(document, recipe), recipe)
    assert (recipe.tables["my_table"].dividers, recipe.tables["my_table"].totals) == (dividers, ("Total",))
    assert (result.verdict.route, result.output[0].rows[0].values[:4]) == ("publish", ("North", 13, 30, 43))


def test_several_editions_are_each_tried_and_put_in_the_inbox(exorcist, tmp_path):
    may, june = (
        report(tmp_path / "may.pdf", rows()),
        report(tmp_path / "june.pdf", [*rows()[:-1], ("Total", 99, 161, 214)]),
    )
    outcome = exorcist("init", may, june, "--group", "g")
    assert (outcome.exit_code, "The draft publishes 1 of 2" in outcome.output) == (1, True)
    assert sorted(path.name for path in (tmp_path / "data/g/inbox").iterdir()) == ["june.pdf", "may.pdf"]
    explained = exorcist("extract", may, "--recipe", "data/g", "--explain").output
    assert 'after: "Table 1. Cases by region", page 1' in explained
    assert 'total "Total", page 1: 4 rows, "North" to "West", passed' in explained
