import csv

import openpyxl
import pytest

from pdfexorcist_tests.group_folder import exorcist
from pdfexorcist_tests.samples.clinic_visits import PLAIN_RECIPE, edition, figures


@pytest.fixture
def export(folder, tmp_path):
    keyed = 'key = "district"\nvalues.district = { "=1+1" = "Ashford" }\ntotals ='
    recipe = PLAIN_RECIPE.replace("totals =", keyed).replace('total = "int"', 'total = "money"')
    folder.group.recipe.write_text(recipe)
    for seed in (10, 9):
        folder.drop(f"report-{seed}.pdf", edition(seed))
    return lambda *arguments: exorcist(folder, "export", "--out", tmp_path / "out", *arguments)


def read(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def test_a_csv_holds_all_editions_in_order_and_no_formula(folder, export, tmp_path):
    folder.run()
    assert export().exit_code == 0
    rows = read(tmp_path / "out/clinics.visits.csv")
    assert [row["total"] for row in rows] == [str(row[3]) for seed in (9, 10) for row in figures(seed)[:-1]]
    assert rows[0]["district"] == "'=1+1"
    assert len(read(tmp_path / "out/clinics.fields.csv")) == 2
    export("--table", "visits_latest")
    assert read(tmp_path / "out/clinics.visits_latest.csv") == rows[8:]


def test_a_workbook_has_a_sheet_for_each_table_and_text_stays_text(folder, export, tmp_path):
    folder.run()
    assert export("clinics", "--format", "xlsx").exit_code == 0
    book = openpyxl.load_workbook(tmp_path / "out/clinics.xlsx")
    assert (book.sheetnames, book["visits"].max_row) == (["fields", "visits"], 17)
    district, _, _, total, *_ = book["visits"][2]
    assert (district.value, district.data_type, total.value) == ("=1+1", "s", figures(9)[0][3])


def test_nothing_to_export_is_an_error(folder, export):
    assert export().exit_code == 2
    folder.run()
    result = export("clinics", "--table", "visits", "--table", "vists")
    assert (result.exit_code, "vists" in result.output) == (2, True)
