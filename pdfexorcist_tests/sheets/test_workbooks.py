from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pytest
import xlwt

from pdfexorcist_assets.model.errors import UnreadableError
from pdfexorcist_tests.sheets.reading import held, judged, rows, save_ods

RECIPE = '[tables.t]\ncolumns = { zip = "text", day = "date", share = "percent", cost = "money" }\n'
HEADER = ["Zip", "Day", "Share", "Cost"]
STORED = [501, datetime(2024, 3, 4, 9, 30), 0.125, 0.1 + 0.2]
FORMATS = ["00000", "mm/dd/yy", "0.0%", "0.00"]
TRUE = [["00501", date(2024, 3, 4), Decimal("12.5"), Decimal("0.3")]]


def workbook(path, *sheets, change=lambda sheet: None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for lines in sheets:
        sheet = book.create_sheet(f"Sheet{len(book.sheetnames) + 1}")
        for line in lines:
            sheet.append(line)
    change(sheet)
    book.save(path)
    return path


def formatted(sheet):
    for cell, code in zip(sheet[2], FORMATS, strict=True):
        cell.number_format = code


def test_xlsx_values_are_as_shown_on_whichever_sheet_has_the_columns(tmp_path):
    result = judged(workbook(tmp_path / "a.xlsx", [["Notes"]], [HEADER, STORED], change=formatted), RECIPE)
    assert rows(result) == TRUE
    assert (result.voted.grids[0].sheet, result.output[0].rows[0].cells[3].address) == ("Sheet2", "D2")


def test_xls_values_are_as_shown(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Costs")
    for col, (name, value, code) in enumerate(zip(HEADER, STORED, FORMATS, strict=True)):
        sheet.write(0, col, name)
        sheet.write(1, col, value, xlwt.easyxf(num_format_str=code))
    book.save(tmp_path / "a.xls")
    assert rows(judged(tmp_path / "a.xls", RECIPE)) == TRUE


def test_ods_values_are_as_shown(tmp_path):
    def line(cells):
        parts = (
            f"<table:table-cell {kind}><text:p>{text}</text:p></table:table-cell>" for kind, text in cells
        )
        return f"<table:table-row>{''.join(parts)}</table:table-row>"

    body = line(('office:value-type="string"', name) for name in HEADER) + line(
        [
            ('office:value-type="float" office:value="501"', "00501"),
            ('office:value-type="date" office:date-value="2024-03-04"', "03/04/24"),
            ('office:value-type="percentage" office:value="0.125"', "12.5%"),
            ('office:value-type="currency" office:value="0.3"', "$0.30"),
        ]
    )
    save_ods(tmp_path / "a.ods", body)
    assert rows(judged(tmp_path / "a.ods", RECIPE)) == TRUE


def test_a_title_two_header_rows_merged_cells_spacers_and_notes_are_ordinary(tmp_path):
    lines = [
        ["Permits issued"],
        [],
        ["Area", None, "Homes", None],
        [None, None, "New", "Old"],
        ["North", None, 1, 2],
        [None, None, 3, 4],
        [],
        ["South", None, 5, 6],
        ["Note: provisional"],
    ]

    def merge(sheet):
        for cells in ("A1:D1", "A3:A4", "C3:D3", "A5:A6"):
            sheet.merge_cells(cells)

    recipe = '[tables.t]\ncolumns = { area = "text", homes_new = "int", homes_old = "int" }'
    result = judged(workbook(tmp_path / "a.xlsx", lines, change=merge), recipe)
    assert rows(result) == [["North", 1, 2], ["North", 3, 4], ["South", 5, 6]]
    assert (result.output[0].caption, result.output[0].notes) == ("Permits issued", "Note: provisional")


@pytest.mark.parametrize(("stored", "shown"), [("#REF!", "#REF!"), ("=1+1", "never calculated")])
def test_an_error_or_an_uncalculated_formula_is_no_blank(tmp_path, stored, shown):
    path = workbook(tmp_path / "a.xlsx", [["Area", "N"], ["North", 1], ["South", stored]])
    assert shown in held(judged(path, '[tables.t]\ncolumns = { area = "text", n = "int?" }'))


@pytest.mark.parametrize("mark", ["", 'decimal = ","\n'])
def test_a_stored_number_is_never_taken_for_thousands(tmp_path, mark):
    path = workbook(tmp_path / "a.xlsx", [["Area", "N"], ["North", 1.234], ["South", 750]])
    result = judged(path, mark + '[tables.t]\ncolumns = { area = "text", n = "money" }')
    assert [n for _, n in rows(result)] == [Decimal("1.234"), 750]


def test_a_hidden_sheet_is_left_out_and_a_sheet_can_be_named(tmp_path):
    first, second = [["Area", "N"], ["North", 1]], [["Area", "N"], ["South", 2]]
    recipe = '[tables.t]\ncolumns = { area = "text", n = "int" }\n'
    hide = lambda sheet: setattr(sheet, "sheet_state", "hidden")  # noqa: E731
    assert rows(judged(workbook(tmp_path / "a.xlsx", first, second, change=hide), recipe)) == [["North", 1]]
    path = workbook(tmp_path / "b.xlsx", first, second)
    assert rows(judged(path, recipe)) == [["North", 1], ["South", 2]]
    assert rows(judged(path, recipe + 'sheet = "sheet2"')) == [["South", 2]]
    assert "There are: 'Sheet1', 'Sheet2'" in held(judged(path, recipe + 'sheet = "Data"'))


def test_a_cut_off_workbook_is_refused(tmp_path):
    path = workbook(tmp_path / "a.xlsx", [HEADER, STORED])
    path.write_bytes(path.read_bytes()[:900])
    with pytest.raises(UnreadableError, match="cannot be opened as a workbook"):
        judged(path, RECIPE)
