"""A long sheet is streamed, and must come out as if every cell had been judged."""

import random
from functools import partial

import pandas as pd
import pytest

from pdfexorcist_assets.export.files import write
from pdfexorcist_assets.model.errors import UnreadableError
from pdfexorcist_assets.pipeline import bulk, sheets
from pdfexorcist_tests.sheets.reading import held, judged, rows

RECIPE = """
nulls = ["n.a."]
[tables.t]
checks = ["n * rate = amount"]
values.area = { North = ["N."] }
columns = { name = "text", area = "text", day = "date?", n = "int", rate = "money", amount = "money" }
"""
HEADER = "Name,Area,Day,N,Rate,Amount"
ROWS, MIDDLE = 600, 400


@pytest.fixture(autouse=True)
def short_is_long(monkeypatch):
    monkeypatch.setattr(sheets, "LONG_ROWS", 300)


def lines(seed=0):
    chance = random.Random(seed)
    made = []
    for number in range(ROWS):
        n, cents = chance.randint(-9, 3000), chance.randint(0, 200_000)
        name = chance.choice([f"item {number}", " café  noir ", '"two\nlines"', '"a, ""b"""', "Total Wine"])
        day = chance.choice(
            [f"{chance.randint(1, 12)}/{chance.randint(1, 28)}/2024 7:{number % 60:02}", "", "n.a."]
        )
        money = chance.choice(["{:.2f}", '"${:,.2f}"']).format
        amount = money(n * cents / 100) if n >= 0 else f'"({-n * cents / 100:,.2f})"'
        made.append(f"{name},{chance.choice(['N.', 'South'])},{day},{n},{money(cents / 100)},{amount}")
    return made


def saved(folder, body, above=(), below=()):
    (folder / "long.csv").write_text("\n".join([*above, HEADER, *body, *below]) + "\n")
    return folder / "long.csv"


@pytest.mark.parametrize("seed", range(4))
def test_streamed_rows_equal_the_judged_ones(tmp_path, seed):
    body = lines(seed)
    body[MIDDLE:MIDDLE] = [[], ["", ",,,,,"], [HEADER], ['x, South, , 2, "1,000", "2,000"']][seed]
    path = saved(tmp_path, body, ["Payments", ""], ["", "Source: the ledger"])
    streamed, whole = judged(path, RECIPE), judged(path, RECIPE, every_cell=True)
    assert streamed.output[0].bulk and not whole.output[0].bulk
    assert streamed.output[0].row_count == ROWS + (seed == 3)
    assert rows(streamed) == rows(whole)
    assert len(streamed.tables[0].rows) < ROWS


@pytest.mark.parametrize(
    "line",
    [
        "x,South,,2,3.00,7.00",
        "x,South,,2.5,2.00,5.00",
        "x,South,,two,3.00,6.00",
        "x,South,,,3.00,6.00",
        "x,South,31/31/2024,2,3.00,6.00",
        ",South,,2,3.00,6.00",
        "x,South,,2,3.00",
        "x,South,,2,3.00,6.00,9",
        "Total,,,2,3.00,6.00",
    ],
)
def test_one_bad_row_in_the_middle_holds_for_the_same_reason(tmp_path, line):
    body = lines()
    body[MIDDLE] = line
    path = saved(tmp_path, body)
    assert held(judged(path, RECIPE)) == held(judged(path, RECIPE, every_cell=True))


def test_a_quotation_mark_that_is_never_closed_is_refused(tmp_path):
    body = ["x,South,,2,3.00,6.00"] * ROWS
    body[MIDDLE] = 'x,South,,2,3.00,"6.00'
    with pytest.raises(UnreadableError, match=f"line {MIDDLE + 2}"):
        judged(saved(tmp_path, body), RECIPE)


def test_ditto_marks_far_down_swallow_no_row(tmp_path):
    body = ["x,South,,2,3.00,6.00"] * ROWS
    body[MIDDLE : MIDDLE + 2] = ['x,",,2,3.00,6.00'] * 2
    assert len(rows(judged(saved(tmp_path, body), RECIPE))) == ROWS


def test_a_long_file_in_utf16_is_read_whole_and_one_with_a_bad_byte_is_refused(tmp_path):
    path = saved(tmp_path, [line.replace("item", "item" * 3000) for line in lines()])
    plain, text = rows(judged(path, RECIPE)), path.read_text()
    path.write_text(text, "utf-16")
    assert rows(judged(path, RECIPE)) == plain
    path.write_bytes(text.encode() + b"caf\xe9,South,,2,3.00,6.00\n")
    with pytest.raises(UnreadableError, match="not text in utf-8"):
        judged(path, RECIPE)


def test_a_total_row_is_checked_against_all_the_rows(tmp_path):
    body = ["x,South,,2,3.00,6.00"] * ROWS
    assert len(rows(judged(saved(tmp_path, body, below=["Total,,,1200,,3600.00"]), RECIPE))) == ROWS
    assert "3,600" in held(judged(saved(tmp_path, body, below=["Total,,,1200,,3606.00"]), RECIPE))


def test_a_sheet_too_long_to_judge_whole_is_held_and_not_cut(tmp_path, monkeypatch):
    monkeypatch.setattr(bulk, "MOST_CELLS", 2_000)
    path = saved(tmp_path, lines(), below=["Total,,,1,,"])
    assert "no recipe declares its columns" in held(judged(path))


@pytest.mark.parametrize("format", ["csv", "xlsx", "parquet"])
def test_exports_have_every_row(tmp_path, format):
    (file,) = write(judged(saved(tmp_path, lines()), RECIPE), format, tmp_path / "out")
    frame = {
        "csv": pd.read_csv,
        "xlsx": partial(pd.read_excel, engine="calamine"),
        "parquet": pd.read_parquet,
    }[format](file)
    assert list(frame["n"]) == [
        row[3] for row in rows(judged(tmp_path / "long.csv", RECIPE, every_cell=True))
    ]
