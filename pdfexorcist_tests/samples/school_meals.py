"""A made-up yearly report that came as a PDF, then as a workbook, then as CSV: data/school-meals.

Run `python -m pdfexorcist_tests.samples.school_meals` to write it again.
"""

import random
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import xlsxwriter
from reportlab.pdfgen.canvas import Canvas

SCHOOLS = (
    ("00412", "Alder Grove", "Primary"),
    ("00577", "Brookside", "Primary"),
    ("01038", "Castle Hill", "Secondary"),
    ("01164", "Dove Lane", "Primary"),
    ("02290", "Elm Park", "Secondary"),
)
RECIPE = """\
# One table from a PDF, a workbook and a CSV file.

[tables.meals]
key = ["code", "audited_on"]
totals = "Total"
values.level = { Secondary = ["High school"] }  # respelled in 2024

[tables.meals.columns]
code = { label = "School code", pattern = '\\d{5}' }
school = "text"
level = ["Primary", "Secondary"]
audited_on = "date"
meals = { label = ["Meals served", "Lunches"], type = "int" }  # renamed in 2023
cost = "money"
"""
HEADER = ["School code", "School", "Level", "Audited on", "Meals served", "Cost"]
RENAMED = [*HEADER[:4], "Lunches", "Cost"]


def figures(year):
    """The true rows, without the total."""
    chance = random.Random(year)
    return [
        [
            *school,
            date(year, chance.randint(1, 12), chance.randint(13, 28)),
            chance.randint(8_000, 60_000),
            Decimal(chance.randint(2_000_000, 15_000_000)).scaleb(-2),
        ]
        for school in SCHOOLS
    ]


def total(rows):
    return ["Total", "", "", "", sum(row[4] for row in rows), sum(row[5] for row in rows)]


def write_pdf(path, rows):
    pdf, edges = Canvas(str(path), invariant=True), [50, 130, 230, 310, 390, 470, 550]
    pdf.setFont("Helvetica-Bold", 14)
    pdf.drawString(50, 770, "School meals")
    for r, row in enumerate([HEADER, *rows, total(rows)]):
        y = 730 - 20 * r
        pdf.setFont("Helvetica" if r else "Helvetica-Bold", 10)
        for edge, value in zip(edges, row[:4], strict=False):
            pdf.drawString(edge + 5, y, f"{value:%d %b %Y}" if isinstance(value, date) else value)
        for edge, value in zip(edges[5:], row[4:], strict=True):
            pdf.drawRightString(edge - 5, y, f"{value:,}" if r else value)
        pdf.grid(edges, [y + 14, y - 6])
    pdf.save()
    return path


def write_workbook(path, rows):
    with xlsxwriter.Workbook(path, {"default_date_format": "d mmm yyyy"}) as book:
        book.set_properties({"created": datetime(2024, 1, 15)})
        book.add_worksheet("About").write(0, 0, "Figures are as audited.")
        sheet = book.add_worksheet("Meals")
        sheet.set_column(0, 5, 14)
        sheet.merge_range(0, 0, 0, 5, "School meals", book.add_format({"bold": True}))
        for r, row in enumerate([RENAMED, *rows, total(rows)], 2):
            sheet.write_row(r, 0, row)
        sheet.write(len(rows) + 5, 0, "Source: the audit office")
    return path


def write_csv(path, rows):
    lines = (",".join(map(str, row)) for row in [RENAMED, *rows, total(rows)])
    path.write_text("\n".join(lines).replace("Secondary", "High school") + "\n")
    return path


def write_group(folder):
    (inbox := folder / "inbox").mkdir(parents=True, exist_ok=True)
    (folder / "recipe.toml").write_text(RECIPE)
    write_pdf(inbox / "2022.pdf", figures(2022))
    write_workbook(inbox / "2023.xlsx", figures(2023))
    write_csv(inbox / "2024.csv", figures(2024))


if __name__ == "__main__":
    write_group(Path(__file__).parents[2] / "data" / "school-meals")
