"""Spreadsheets, which have addresses and no picture, and the long ones, of which only some rows are cells."""

import io
import zipfile

import pytest
from playwright.sync_api import expect

from pdfexorcist_assets.groups.vocabulary import value_index
from pdfexorcist_assets.pipeline.sheets import LONG_ROWS
from pdfexorcist_tests.samples import school_meals

RECIPE = '[tables.beds]\ncolumns = { ward = "text", beds = "int" }'
QUERY = {"group": "wards", "name": "long.csv"}
ROWS = LONG_ROWS + 500
BAD_LINE = 9_000


def long_text(bad="n/a"):
    lines = ["Ward,Beds", *(f"{'North' if n % 4 else 'South'},{n}" for n in range(2, ROWS + 2))]
    lines[BAD_LINE - 1] = f"East,{bad}"
    return "\n".join(lines) + "\n"


@pytest.fixture
def long(folder):
    made = folder(RECIPE, {"long.csv": long_text()})
    made.run()
    return made


def uploaded(client, name, content):
    """With every table that was detected chosen."""
    query = {
        "upload": client.post(f"/api/uploads?name={name}", content=content).json()["link"].split("/")[-1]
    }
    areas = client.post("/api/detect", params=query).json()["areas"]
    assert client.put("/api/selection", params=query, json={"areas": areas}).status_code == 200
    return query


def cell_at(client, query, address, **place):
    cells = client.get("/api/page", params=query | place).json()["grids"][0]["cells"]
    return next(cell for cell in cells if cell.get("address") == address)


def change(client, query, action, **given):
    answer = client.post("/api/corrections", params=query, json={"action": action, "who": "Ana", **given})
    assert answer.status_code == 200, answer.text


def download(client, query):
    return client.get("/api/download", params=query | {"format": "csv"})


def test_an_uploaded_workbook_is_corrected_on_its_second_sheet_and_has_no_picture(client, tmp_path):
    book = school_meals.write_workbook(tmp_path / "meals.xlsx", school_meals.figures(2023))
    query = uploaded(client, "meals.xlsx", book.read_bytes())
    change(client, query, "set", cell=cell_at(client, query, "B5", page=2), text="Brook Side")
    archive = zipfile.ZipFile(io.BytesIO(download(client, query).content))
    assert b"00577,Brook Side" in archive.read(archive.namelist()[-1])
    assert "spreadsheet" in client.get("/api/picture", params=query).json()["error"]


def test_a_damaged_workbook_is_refused_as_it_is_uploaded(client):
    answer = client.post("/api/uploads?name=meals.xlsx", content=b"PK\x03\x04" + b"\0" * 60)
    assert answer.status_code == 400 and "meals.xlsx" in answer.json()["error"]


def test_a_long_upload_is_downloaded_whole(client):
    query = uploaded(client, "long.csv", long_text(bad="1").encode())
    assert len(download(client, query).text.splitlines()) == ROWS + 1


def test_a_bad_cell_deep_in_a_long_sheet_is_one_problem_and_its_row_can_be_dropped(long, client):
    [problem] = client.get("/api/summary", params=QUERY).json()["overview"]["problems"]
    cell = cell_at(client, QUERY, f"B{BAD_LINE}", line=BAD_LINE)
    assert problem["cell"] == cell["key"]
    change(client, QUERY, "drop_row", cell=cell)
    long.run()
    assert [row["beds"] for row in long.rows("beds")] == [n for n in range(2, ROWS + 2) if n != BAD_LINE]


def test_any_row_of_a_long_sheet_is_fixed_by_its_address_and_counted(long, exorcist):
    file = long.group.inbox / "long.csv"
    assert "Give --cell" in exorcist("fix", file, "--row", "East", "--column", "beds", "--to", "1").output
    assert exorcist("fix", file, "--cell", "A12000", "--to", "West").exit_code == 1
    counts = {spelling.printed: spelling.count for spelling in value_index(long.group, "beds", "ward")[0]}
    assert (counts["East"], counts["West"], sum(counts.values())) == (1, 1, ROWS)
    exorcist("fix", file, "--cell", "A5000", "--add-below", "Annex,0")
    assert exorcist("fix", file, "--cell", f"B{BAD_LINE}", "--to", "7").exit_code == 0
    long.run()
    rows = [(row["ward"], row["beds"]) for row in long.rows("beds")]
    assert rows[4998:5001] == [("South", 5000), ("Annex", 0), ("North", 5001)]
    assert (rows[BAD_LINE - 1], rows[11999], len(rows)) == (("East", 7), ("West", 12000), ROWS + 1)


def test_the_offline_file_of_a_sheet_stays_small_and_opens_at_the_problem(folder, exorcist, tmp_path, page):
    made = folder(RECIPE, {"all.csv": "\n".join(long_text().splitlines()[: BAD_LINE + 10])})
    assert exorcist("show", made.group.inbox / "all.csv", "--out", tmp_path).exit_code == 1
    assert (tmp_path / "all.html").stat().st_size < 500_000
    page.goto((tmp_path / "all.html").as_uri())
    expect(page.locator("tr:has(.chosen) .line-number")).to_have_text(str(BAD_LINE))
    page.get_by_role("button", name="Earlier").click()
    expect(page.locator("#toast")).to_have_text("Those rows are not in this file.")
