import csv
import json
import subprocess
import sys

import openpyxl
import pyarrow.parquet as pq
import pymupdf
import pytest
from click.testing import CliRunner

from pdfexorcist_assets import extract
from pdfexorcist_assets.cli.main import main
from pdfexorcist_tests.samples.permits import VALUES, draw_permits, with_cell


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def exorcist(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_each_format_holds_the_typed_table(permits, tmp_path):
    for format in ("csv", "xlsx", "parquet"):
        assert exorcist("extract", permits, "--format", format).exit_code == 0
    with open("permits.table_1.csv", encoding="utf-8") as file:
        first = next(csv.DictReader(file))
    assert (first["district"], first["homes"], first["_page"]) == ("North Quay", "1204", "1")
    assert pq.read_table("permits.table_1.parquet")["homes"][0].as_py() == 1204
    assert openpyxl.load_workbook("permits.xlsx")["table_1"]["B2"].value == 1204
    assert not (tmp_path / "permits-review.csv").exists()


def test_json_has_the_same_cells_as_the_library(permits, tmp_path):
    assert exorcist("extract", permits, "--format", "json", "--out", "out").exit_code == 0
    result = json.loads((tmp_path / "out" / "permits.json").read_bytes())
    body = [cell for cell in result["tables"][0]["cells"] if cell["row"] and cell["col"]]
    assert [cell["text"] for cell in body] == list(extract(permits).value) == VALUES
    assert (body[0]["value"], body[0]["status"], result["route"]) == (1204, "verified", "publish")
    assert all(body[0]["evidence"].values())


def test_a_misprint_is_held_and_listed_until_it_is_gone(tmp_path):
    path = draw_permits(tmp_path / "a.pdf", with_cell(1, 1, "897"))
    result = exorcist("extract", path)
    assert result.exit_code == 1
    assert "HELD" in result.stdout and "Eastfield" in result.stdout
    with open("a-review.csv", encoding="utf-8") as file:
        assert {(entry["kind"], entry["text"]) for entry in csv.DictReader(file)} == {("failed", "897")}
    assert exorcist("extract", draw_permits(path)).exit_code == 0
    assert not (tmp_path / "a-review.csv").exists()


def test_bad_files_get_a_message_each_and_the_others_go_on(permits, tmp_path):
    bad = {"empty.pdf": b"", "page.pdf": b"<html><p>Not found", "cut.pdf": permits.read_bytes()[:900]}
    for name, content in bad.items():
        (tmp_path / name).write_bytes(content)
    result = exorcist("extract", *bad, "gone.pdf", permits, "--jobs", 2)
    assert result.exit_code == 1
    assert [
        name in line for name, line in zip([*bad, "gone.pdf"], result.stderr.splitlines(), strict=True)
    ] == [True] * 4
    assert (tmp_path / "permits.table_1.csv").exists()
    assert exorcist("extract", "empty.pdf").exit_code == 2


def test_a_password_opens_a_protected_file(tmp_path):
    path = draw_permits(tmp_path / "a.pdf", encrypt="sesame")
    refused = exorcist("extract", path)
    assert (refused.exit_code, "--password" in refused.stderr) == (2, True)
    assert exorcist("extract", path, "--password", "sesame").exit_code == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--pages", "9"], "no page 9"),
        (["--pages", "x"], "not a page range"),
        (["--engines", "pdfum"], "Did you mean 'pdfium'"),
        (["--limit", "pages=0"], "positive"),
        (["--set", "month=May"], "no such field"),
        (["--recipe", "mistyped.toml"], "columns"),
    ],
)
def test_wrong_usage_is_one_message_and_status_2(permits, tmp_path, options, message):
    (tmp_path / "mistyped.toml").write_text('[tables.t]\ncolums = { a = "int" }')
    result = exorcist("extract", permits, *options)
    assert result.exit_code == 2
    assert message in result.stderr


def test_files_of_one_name_keep_their_own_outputs(permits, tmp_path):
    (tmp_path / "b").mkdir()
    exorcist("extract", permits, draw_permits(tmp_path / "b" / "permits.pdf"), "--format", "json")
    assert sorted(path.name for path in tmp_path.glob("*.json")) == ["permits-2.json", "permits.json"]


def test_the_pages_of_a_table_are_saved_as_a_pdf(tmp_path):
    exorcist("extract", draw_permits(tmp_path / "a.pdf", titles=("One", "Two")), "--pages", 2, "--save-pages")
    [page] = pymupdf.open("a.table_1.pdf")
    assert page.get_text().startswith("Two")


def test_one_extraction_loads_no_heavy_library(permits):
    program = (
        "import sys, atexit; atexit.register(lambda: print(*sys.modules));"
        "from pdfexorcist_assets.cli.main import main; main()"
    )
    command = [sys.executable, "-c", program, "extract", permits, "--format", "json"]
    loaded = set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())
    assert not loaded & {"pandas", "pyarrow", "dagster", "pydantic", "pymupdf", "great_expectations"}


def test_engines_says_how_to_get_a_missing_one_and_the_job_still_runs(permits, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "missing: install Poppler" in exorcist("engines").stdout
    assert exorcist("extract", permits).exit_code == 0
