import csv
import io
from datetime import date
from decimal import Decimal

import openpyxl
import pyarrow as pa

from pdfexorcist_assets.core.conform.arrow import to_arrow
from pdfexorcist_assets.export.sheets import write_csv, write_xlsx
from pdfexorcist_assets.model.table import Column, Row, Table


def column(type, *values):
    table = Table("t", (Column("c", type),), tuple(Row(1, (None,), (value,)) for value in values))
    return to_arrow(table)["c"]


def test_a_column_has_its_type_even_when_it_is_all_blank():
    assert column("int", None).type == pa.int64()
    assert column("date", None).type == pa.date32()
    assert column("money", None).type == column("money", Decimal("1.5")).type == pa.decimal128(22, 4)


def test_no_digit_is_lost_to_a_type():
    assert column("money", Decimal("0.123456")).to_pylist() == [Decimal("0.123456")]
    assert column("int", 10**20).to_pylist() == [10**20]
    assert column("number", Decimal("9" * 40)).to_pylist() == ["9" * 40]


def test_csv_text_cannot_run_as_a_formula():
    write_csv([["=1+1", "@x", "-A1", "+cmd", "-", "-5", Decimal("-1E-7"), None]], file := io.StringIO())
    [row] = csv.reader(io.StringIO(file.getvalue()))
    assert row == ["'=1+1", "'@x", "'-A1", "'+cmd", "-", "-5", "-0.0000001", ""]


def test_xlsx_keeps_text_as_text_and_long_numbers_exact(tmp_path):
    row = ["=1+1", "007", 12345678901234567, Decimal("1.25"), date(2024, 2, 29), None, date(1850, 1, 1)]
    write_xlsx({"x" * 40: [list("abcdefg"), row], "x" * 41: [["a"]]}, tmp_path / "a.xlsx")
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    cells = book.worksheets[0][2]
    assert [cell.data_type for cell in cells[:5]] == ["s", "s", "s", "n", "d"]
    assert [cells[n].value for n in (0, 2, 5, 6)] == ["=1+1", "12345678901234567", None, "1850-01-01"]
    assert len(book.sheetnames) == 2
