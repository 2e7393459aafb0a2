"""What a workbook shows, hides, or never calculated."""

import zipfile
from decimal import Decimal

import pytest
import xlsxwriter
import xlwt

from pdfexorcist_assets.engines.sheets import read_sheets
from pdfexorcist_assets.model.document import Document, Limits
from pdfexorcist_assets.model.errors import UnreadableError
from pdfexorcist_tests.sheets.reading import held, judged, rows, save_ods

ACCOUNTING = '_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"??_);_(@_)'
CASES = [
    ('[<5]"*";0', 3, "*"),
    ('[<5]"*";0', 0, "*"),
    ('[<5]"*";0', 7.25, "7.25"),
    ('[<5]"-";0', 0, "-"),
    ('[<10]"0";0', 3, "0"),
    ('[=0]0;[<11]"<11";#,##0', 4, "<11"),
    ('[=0]0;[<11]"<11";#,##0', 1200, "1200"),
    ('[>0.95]">95%";0.0%', 0.97, ">95%"),
    ('[>0.95]">95%";0.0%', 0.1234, "12.34%"),
    ('"<"0', 5, "<5"),
    ('0"+"', 85, "85+"),
    (";;;", 42, ""),
    (";;;", "secret", ""),
    ("0;;0", -4, ""),
    ("0;-0;;@", 0, ""),
    ('"Yes";;"No"', 1, "Yes"),
    ("00000-0000", 5011234, "00501-1234"),
    ("[$-409]00000", 501, "00501"),
    ("000\\-00\\-0000", 12345678, "012-34-5678"),
    ("00\\.00\\.00", 10203, "01.02.03"),
    ('0#" "##" "##" "##" "##', 123456789, "01 23 45 67 89"),
    ("[<=9999999]###\\-####;\\(###\\)\\ ###\\-####", 2125551234, "(212) 555-1234"),
    ('"FY"0', 24, "FY24"),
    ("#,##0,", 1234567, "1234.567"),
    ("0.0,,", 2500000, "2.5"),
    ('#,##0,"K"', 1234567, "1234567"),
    ("[h]:mm", 36.5 / 24, "36:30"),
    ("[h]:mm", 0.25, "6:00"),
    ("[h]:mm:ss", 2, "48:00:00"),
    ("(#,##0);#,##0", 1200, "-1200"),
    ("(#,##0);#,##0", -30.5, "30.5"),
    ("(0.00)", 0.05, "0.05"),
    (ACCOUNTING, 0, "0"),
    (ACCOUNTING, -1200.25, "-1200.25"),
    (ACCOUNTING, "Rent", "Rent"),
    ("#,##0.00\\ [$€-407];[Red]\\-#,##0.00\\ [$€-407]", -8.125, "-8.1250"),
    ("#\\ ###\\ ##0", 1234567.5, "1234567.5"),
    ("##\\,##\\,##0", 1234567.5, "1234567.5"),
    ('"RM"#,##0', 12.5, "12.5"),
    ('0 "kg"', 12.5, "12.5"),
    ("0.00E+00", 12345, "12345"),
    ("# ?/?", 1.25, "1.25"),
    ("# ?/10", 1.25, "1.25"),
    ("#,###", 0, "0"),
    ("[Red][<=100];[Blue][>100]", 7, "7"),
    ("@", 7, "7"),
]


def texts(path, limits=Limits()):  # noqa: B008
    sheet = next(read_sheets(Document(str(path), path.name, "", 0, "sheet", 1), limits, "utf-8", "."))
    return [row[1] if len(row) > 1 else "" for row in sheet.rows]


def test_xlsx_cells_are_read_as_their_formats_mean_them(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for row, (code, value, _) in enumerate(CASES):
            sheet.write(row, 1, value, book.add_format({"num_format": code}))
    assert [(*case[:2], text) for case, text in zip(CASES, texts(tmp_path / "a.xlsx"), strict=True)] == CASES


def test_xls_cells_are_read_as_their_formats_mean_them(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("A")
    for row, (code, value, _) in enumerate(CASES):
        sheet.write(row, 1, value, xlwt.easyxf(num_format_str=code))
    book.save(tmp_path / "a.xls")
    assert [(*case[:2], text) for case, text in zip(CASES, texts(tmp_path / "a.xls"), strict=True)] == CASES


def test_ods_cells_are_read_as_they_are_shown_but_not_rounded(tmp_path):
    cases = [
        (3, "*", "*"),
        (3, "&lt;5", "<5"),
        (3, "", ""),
        (0, "-", "0"),
        (5011234, "00501-1234", "00501-1234"),
        (1234567, "1,235", "1,235"),
        (-1234.567, "(1.234,57 €)", "-1234.567"),
        (0.1234, "12%", "12.34%"),
        (12.5, "13 kg", "12.5"),
    ]
    cells = [(f'"float" office:value="{value}"', shown) for value, shown, _ in cases]
    cells.append(('"time" office:time-value="PT36H30M00S"', "36:30"))
    body = "".join(
        f"<table:table-row><table:table-cell/><table:table-cell office:value-type={kind}>"
        f"<text:p>{shown}</text:p></table:table-cell></table:table-row>"
        for kind, shown in cells
    )
    save_ods(tmp_path / "a.ods", body)
    assert texts(tmp_path / "a.ods") == [*(case[2] for case in cases), "36:30"]


def counts(path, values, change=lambda book, sheet: None):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet("Counts")
        sheet.write_row(0, 0, ["Area", "N"])
        for row, value in enumerate(values, 1):
            sheet.write_row(row, 0, [f"Area {row}", value])
        change(book, sheet)
    return path


@pytest.mark.parametrize(
    "rule",
    [
        {"type": "cell", "criteria": "<", "value": 5},
        {"type": "cell", "criteria": "between", "minimum": 1, "maximum": 4},
        {"type": "formula", "criteria": "=B2<5"},
        {"type": "formula", "criteria": "=B2<$D$1"},
    ],
)
def test_a_conditional_format_hides_too(tmp_path, rule):
    def suppress(book, sheet):
        sheet.conditional_format("B2:B4", {**rule, "format": book.add_format({"num_format": '"*"'})})

    result = judged(counts(tmp_path / "a.xlsx", [12, 3, 40, 2], suppress))
    if "$" in rule["criteria"]:
        assert "conditional format may hide" in held(result)
    else:
        assert [n for _, n in rows(result)] == [12, None, 40, 2]


@pytest.mark.parametrize("type", [None, "int?", "text"])
def test_formulas_that_were_never_calculated_hold_and_are_not_zero(tmp_path, type):
    recipe = type and f'[tables.t]\ncolumns = {{ area = "text", n = "{type}" }}'
    result = judged(counts(tmp_path / "a.xlsx", [12, "=B2*2", "=B3*2"]), recipe)
    assert "never calculated" in held(result)
    assert [row.values[1] for row in result.output[0].rows][1:] == [None, None]


def test_results_that_the_writer_was_given_are_read_and_an_ignored_column_holds_nothing(tmp_path):
    def add(book, sheet):
        sheet.write_row(0, 2, ["Half", "Share"])
        for row, half in ((2, 6.5), (3, 0)):
            sheet.write_formula(f"C{row}", f"=B{row}/2", None, half)
            sheet.write_formula(f"D{row}", f"=B{row}/SUM(B:B)")

    recipe = '[tables.t]\nignore = "Share"\ncolumns = { area = "text", n = "int", half = "number" }'
    result = judged(counts(tmp_path / "a.xlsx", [13, 0], add), recipe)
    assert rows(result) == [["Area 1", 13, Decimal("6.5")], ["Area 2", 0, 0]]


def test_an_uncalculated_formula_in_an_xls_file_holds(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("A")
    for row, line in enumerate([["Area", "N"], ["Ash", 2], ["Elm", xlwt.Formula("B2*2")]]):
        for col, value in enumerate(line):
            sheet.write(row, col, value)
    book.save(tmp_path / "a.xls")
    assert "B3" in held(judged(tmp_path / "a.xls"))


def test_a_workbook_is_refused_by_its_unpacked_size_whatever_it_declares(tmp_path):
    path = counts(tmp_path / "a.xlsx", [1])
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", b"a" * 60_000_000)
    with pytest.raises(UnreadableError, match="unpacks to 60 MB, over 200 times"):
        texts(path)
    with pytest.raises(UnreadableError, match="raise the limit memory_mb"):
        texts(path, Limits(memory_mb=100))
    path.write_bytes(
        path.read_bytes().replace((60_000_000).to_bytes(4, "little"), (60).to_bytes(4, "little"))
    )
    with pytest.raises(UnreadableError, match="damaged"):
        texts(path)
