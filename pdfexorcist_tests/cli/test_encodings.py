"""Files and terminals as Windows has them."""

import os
import subprocess
from pathlib import Path

import openpyxl
import pytest
from click.testing import CliRunner

from pdfexorcist_assets import read_tables
from pdfexorcist_assets.cli.main import main
from pdfexorcist_tests.group_folder import EXORCIST

TOWNS = "Town,Homes\nOrléans,12\nNîmes,30\n"


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def exorcist(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def test_an_encoding_is_named_for_a_file_and_kept_in_its_drafted_recipe():
    Path("towns.csv").write_text(TOWNS, "cp1252")
    assert "--encoding" in exorcist("extract", "towns.csv").stderr
    assert "no known encoding" in exorcist("extract", "towns.csv", "--encoding", "klingon").stderr
    assert exorcist("extract", "towns.csv", "--encoding", "cp1252", "--bom", "--out", "out").exit_code == 0
    assert (
        Path("out/towns.table_1.csv")
        .read_bytes()
        .startswith("\ufefftown,homes,_document,_page\r\nOrlé".encode())
    )
    assert read_tables("towns.csv", encoding="cp1252")["table_1"]["town"][1] == "Nîmes"
    assert exorcist("init", "towns.csv", "--encoding", "cp1252").exit_code == 0
    assert 'encoding = "cp1252"' in Path("data/towns/recipe.toml").read_text("utf-8")


def test_unicode_text_and_a_workbook_with_macros_are_read_whatever_the_output_can_show():
    Path("Łódź.txt").write_text(TOWNS.replace(",", "\t"), "utf-16")
    book = openpyxl.Workbook()
    for row in (["Town", "Homes"], ["Orléans", 12]):
        book.active.append(row)
    book.save("macros.xlsm")
    redirected = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(
        [*EXORCIST, "extract", "Łódź.txt", "macros.xlsm"], env=redirected, capture_output=True
    )
    assert done.returncode == 0, done.stderr
    assert "\\u0141ód\\u017a.txt: ready" in done.stdout.decode("cp1252")
    for name in ("Łódź", "macros"):
        assert "Orléans,12," in Path(f"{name}.table_1.csv").read_text("utf-8")
