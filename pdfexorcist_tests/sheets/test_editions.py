"""Editions in several formats become one table."""

from datetime import date
from pathlib import Path

import pytest
from python_calamine import CalamineWorkbook

from pdfexorcist_assets.model.document import Settings
from pdfexorcist_assets.pipeline.session import Session
from pdfexorcist_tests.group_folder import GroupFolder
from pdfexorcist_tests.samples.school_meals import figures

DATA = Path(__file__).parents[2] / "data"


@pytest.fixture
def published(tmp_path):
    def publish(name, files):
        with Session(Settings(), 1) as session:
            folder = GroupFolder(tmp_path, session, name, (DATA / name / "recipe.toml").read_text())
            for file in files:
                folder.drop(file.name, file.read_bytes())
            folder.run()
        return folder

    return publish


def test_a_pdf_a_workbook_and_a_csv_publish_as_one_table(published):
    folder = published("school-meals", (DATA / "school-meals" / "inbox").iterdir())
    found = sorted(folder.rows("meals"), key=lambda row: (row["_document"], row["code"]))
    assert [list(row.values())[:6] for row in found] == [r for y in (2022, 2023, 2024) for r in figures(y)]
    printed = "select text, value, address from cells where text = 'High school' order by address"
    assert folder.query(printed) == [("High school", "Secondary", "C4"), ("High school", "Secondary", "C6")]


def test_the_inspection_workbooks_publish_with_no_row_lost(published, shared):
    files = sorted((shared / "sets" / "hud-inspections").glob("*.xls*"))
    found = published("hud-inspections", files).rows("inspections")
    for file in files:
        stored = CalamineWorkbook.from_path(file).get_sheet_by_index(0).to_python()
        own = [row for row in found if row["_document"] == file.name]
        assert len(own) == sum(map(any, stored)) - 1
        assert {"AK", "NY", "PR"} < {row["state"] for row in own}
        days = [row["inspected_on"] for row in own if row["inspected_on"]]
        assert date(1998, 1, 1) < min(days) < max(days) < date(int(file.stem) + 1, 12, 31)
        assert any(row["zip"].startswith("0") for row in own if row["zip"])
