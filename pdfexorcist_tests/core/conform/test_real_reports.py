"""The shipped recipes on the real reports, against their published data."""

import csv
from pathlib import Path

import pymupdf
import pytest

from pdfexorcist_assets.model.document import Settings
from pdfexorcist_assets.pipeline.judge import judge
from pdfexorcist_assets.pipeline.session import Session
from pdfexorcist_assets.store.recipes import load_recipe

DATA = Path(__file__).parents[3] / "data"
NICS = load_recipe(DATA / "nics" / "recipe.toml")
TSA = load_recipe(DATA / "tsa-complaints" / "recipe.toml")


@pytest.fixture(scope="module")
def read():
    with Session(Settings()) as session:
        yield lambda path, recipe: judge(session.vote(session.identify(path), recipe), recipe)


def published(result):
    table = result.output[0]
    names = [column.name for column in table.columns]
    return [
        {n: str(v) for n, v in zip(names, row.values, strict=True) if v is not None} for row in table.rows
    ]


def truth(path, without=()):
    with path.open(newline="", encoding="utf-8") as file:
        return [{k: v for k, v in row.items() if v and k not in without} for row in csv.DictReader(file)]


def totals(result):
    return {check.name: check.outcome for check in result.checks if check.kind == "totals"}


@pytest.mark.parametrize("edition", ["2015-11", "2016-09", "2017-12", "2019-12", "2023-06"])
def test_each_nics_edition_is_published_equal_to_the_truth(shared, read, edition):
    result = read(shared / "sets" / "nics" / f"{edition}.pdf", NICS)
    assert result.verdict.route == "publish", result.verdict.reasons
    assert published(result) == truth(shared / "sets" / "nics" / f"{edition}.csv")
    assert totals(result) == {"column totals": "passed", "row totals": "passed"}


def test_each_page_of_the_whole_nics_report_has_its_own_month_and_totals(shared, read):
    folder = shared / "sets" / "nics" / "whole"
    result = read(folder / "five-years.pdf", NICS.model_copy(update={"pages": "1-2,44-45"}))
    assert result.verdict.route == "publish", result.verdict.reasons
    months = ("2023-06", "2019-12", "2019-11")
    assert published(result) == [row for row in truth(folder / "five-years.csv") if row["month"] in months]


def test_a_nics_page_with_one_number_changed_is_held_and_the_cell_is_named(shared, read, tmp_path):
    with pymupdf.open(shared / "sets" / "nics" / "2015-11.pdf") as pdf:
        [box] = pdf[0].search_for("3,062")
        pdf[0].add_redact_annot(box + (0, 2, 0, -2), fill=False)
        pdf[0].apply_redactions(graphics=pymupdf.PDF_REDACT_LINE_ART_NONE)
        pdf[0].insert_text((box.x0, box.y1 - 1.3), "3,962", fontsize=5.7)
        pdf.save(tmp_path / "changed.pdf")
    verdict = read(tmp_path / "changed.pdf", NICS).verdict
    assert verdict.route == "review"
    assert 'point at row "Alaska", column handgun, which prints 3,962' in verdict.reasons[0]


def test_the_first_pages_of_the_complaints_equal_the_truth_and_lack_only_the_grand_total(shared, read):
    folder = shared / "sets" / "tsa-complaints"
    result = read(folder / "2024-10.pdf", TSA.model_copy(update={"pages": "1-6"}))
    rows = [row for row in truth(folder / "2024-10.csv", ["pdf_report_date"]) if "subcategory" in row]
    assert published(result) == [row for row in rows if row["airport"] in ("ABE", "ABI", "ABQ", "ABR")]
    subtotals = dict.fromkeys(["airport subtotals", "year subtotals", "category subtotals"], "passed")
    assert totals(result) == {"column totals": "unjudged", **subtotals}
