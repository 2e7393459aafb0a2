"""With no recipe too, a long sheet must come out as if every cell had been judged."""

import random

import pyarrow as pa
import pytest

from pdfexorcist_assets.core.check.bulk.screen import structural
from pdfexorcist_assets.core.conform.arrow import to_arrow
from pdfexorcist_assets.export.files import table_rows
from pdfexorcist_assets.pipeline import bulk, sheets
from pdfexorcist_tests.sheets.reading import judged

HEADER = "Name,Zip,Day,Homes,Shops,All,Rate,Note"
ROWS, MIDDLE = 200, 133


@pytest.fixture(autouse=True)
def short_is_long(monkeypatch):
    monkeypatch.setattr(sheets, "LONG_ROWS", 100)
    monkeypatch.setattr(sheets, "HEAD_ROWS", 30)
    monkeypatch.setattr(bulk, "HEAD_ROWS", 30)
    monkeypatch.setattr(bulk, "TAIL_ROWS", 5)
    monkeypatch.setattr("pdfexorcist_assets.core.check.bulk.records.SPREAD_ROWS", 5)


def records(seed=0):
    chance = random.Random(seed)
    made = []
    for number in range(ROWS):
        homes, shops = chance.randint(-9, 3000), chance.randint(0, 900)
        rate = chance.choice(["{:.2f}", "{:.1f}", '"{:,.3f}"', "{:.0f}", "", "n/a"]).format(
            chance.random() * 9e3
        )
        note = chance.choice(["", "-", "a  b ", "café", f"lot {number}"])
        day = f"{chance.randint(1, 12)}/{chance.randint(1, 12)}/2024"
        made.append(
            [
                "Item " + "ABCDEFG"[number % 7],
                str(chance.randint(10_000, 99_999)),
                day,
                homes,
                shops,
                homes + shops,
                rate,
                note,
            ]
        )
    return made


def both_ways(folder, body):
    """Whether it was streamed."""
    lines = [HEADER, *(",".join(map(str, row)) for row in body)]
    (folder / "long.csv").write_text("\n".join(lines) + "\n")
    streamed, whole = judged(folder / "long.csv"), judged(folder / "long.csv", every_cell=True)
    assert streamed.verdict == whole.verdict
    assert [check.name for check in streamed.checks] == [check.name for check in whole.checks]
    for own, other in zip(streamed.output, whole.output, strict=True):
        assert [list(map(repr, row)) for row in table_rows(own, "")] == [
            list(map(repr, row)) for row in table_rows(other, "")
        ]
        assert to_arrow(own).equals(to_arrow(other))
    return bool(streamed.output[0].bulk)


@pytest.mark.parametrize(
    ("col", "text"),
    [
        (7, "plain"),
        (1, "00501"),
        (1, "K1A 0B1"),
        (2, "3/25/2024"),
        (2, "soon"),
        (6, "1.5e-7"),
        (6, "0.12345678901234567890"),
        (6, "(12.50)"),
        (6, "$4.00"),
        (6, "<5"),
        (7, '"'),
    ],
)
def test_one_value_far_down_settles_its_column_as_it_would_in_a_short_sheet(tmp_path, col, text):
    body = records(col)
    body[MIDDLE][col] = text
    assert both_ways(tmp_path, body)


@pytest.mark.parametrize("kind", ["wrong sum", "total", "unlabelled total", "heading", "indent", "header"])
def test_what_is_no_record_is_judged_with_all_the_rows(tmp_path, kind):
    body = records()
    sums = [sum(row[col] for row in body[:MIDDLE]) for col in (3, 4, 5)]
    line = {
        "wrong sum": [*body[0][:5], body[0][5] + 1, "", ""],
        "total": ["Total", "", "", *sums, "", ""],
        "unlabelled total": ["Region North", "", "", *sums, "", ""],
        "heading": ["South", *[""] * 7],
        "indent": ["   of these", *body[0][1:]],
        "header": HEADER.split(","),
    }[kind]
    both_ways(tmp_path, [*body[:MIDDLE], line, *body[MIDDLE:]])


def test_labels_of_totals_and_carries_are_screened_in_every_language():
    labels = ["Total", "Toplam", "Zusammen", "I alt", "Uebertrag", "Riporto", "Balance forward", "合計"]
    assert structural(pa.array([*labels, "Ash"])).tolist() == [True] * len(labels) + [False]
