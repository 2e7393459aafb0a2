import json
from decimal import Decimal
from random import Random

import pymupdf

from pdfexorcist_tests.typeset.__main__ import generate
from pdfexorcist_tests.typeset.counted import election
from pdfexorcist_tests.typeset.page import Page
from pdfexorcist_tests.typeset.proof import flaw


def test_a_browser_prints_each_row_of_the_truth_and_a_page_that_lacks_one_is_refused(tmp_path):
    generate(tmp_path, seed=1, count=5, typesetters=["chromium"])

    files, rows = sorted(tmp_path.glob("*.pdf")), 0
    assert len(files) == 5
    for file in files:
        truth = json.loads(file.with_suffix(".json").read_text("utf-8"))
        page = Page(f"1/chromium/{int(file.stem[-4:])}", "chromium")
        assert truth == page.truth()
        with pymupdf.open(file) as document:
            printed = "".join(document[0].get_text().split())
        for table in truth["tables"]:
            rows += len(table["rows"])
            assert all(len(row) == len(table["columns"]) for row in table["rows"])
            assert all("".join(text.split()) in printed for row in table["rows"] for text in row)
        if page.grids:
            page.grids[0].cells[-1].text = "Unprinted"
            assert flaw(page, file.read_bytes()) == "a word is missing, cut or joined to another"
    assert rows > 10


def test_a_total_row_adds_up_and_only_widens_the_count():
    table = election(Random(2), most_columns=12, length=20)

    *rows, total = ([Decimal(text.replace(",", "")) for text in row.texts[1:]] for row in table.rows)
    assert total == [sum(column) for column in zip(*rows, strict=True)]
    assert table.truth()["count"] == [20, 21]
    assert len(table.truth()["rows"]) == 20
