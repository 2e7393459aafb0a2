from decimal import Decimal

import pymupdf
import pytest

from pdfexorcist_assets import (
    EXTRACTORS,
    UnreadableError,
    UsageError,
    extract,
    pages_matching,
    parse_rows,
    read_tables,
    register,
)
from pdfexorcist_tests.samples.permits import ROWS, VALUES, draw_permits, with_cell

pytestmark = pytest.mark.usefixtures("plug_ins")


def misreading(name, swaps, **options):
    """Register an engine that reads every word, and gets some wrong."""

    @register(name, boxes=True, **options)
    def engine(path):
        for page in pymupdf.open(path):
            words = page.get_text("words")
            yield page.number + 1, [(w[0], w[2], w[3], swaps.get(w[4], w[4]), w[1]) for w in words]

    return name


def test_pages_keep_their_numbers_and_jobs_change_nothing(tmp_path):
    path = draw_permits(tmp_path / "a.pdf", titles=("One", "Two", "Three"))
    cells = extract(path, pages=[2, 3])
    assert list(cells.page.unique()) == [2, 3]
    assert list(cells.value) == VALUES * 2
    assert cells.equals(extract(path, pages="2-", jobs=2))


def test_a_dissenter_is_named_and_overruled(permits):
    cells = extract(permits, methods=["pymupdf", "pdfium", "pdfplumber", misreading("odd", {"877": "871"})])
    [cell] = cells[cells.dissent != ""].itertuples()
    assert (cell.value, cell.n_agree, cell.votes, cell.dissent) == ("877", 3, "877×3 | 871×1", "odd=871")


def test_a_tie_has_no_value(permits):
    methods = ["pymupdf", "pdfium", misreading("a", {"877": "871"}), misreading("b", {"877": "871"})]
    cells = extract(permits, methods=methods, min_agree=2)
    [cell] = cells[cells.status == "unresolved"].itertuples()
    assert (cell.label, cell.col, cell.value) == ("Eastfield", 0, "")


def test_normalize_reconciles_spellings_and_none_drops_a_value(permits):
    methods = ["pymupdf", "pdfium", misreading("bare", {"1,204": "1204"})]
    assert extract(permits, methods=methods).status[0] == "unresolved"
    cells = extract(permits, methods=methods, normalize=lambda v: None if v == "95" else v.replace(",", ""))
    assert list(cells.value) == [value.replace(",", "") for value in VALUES if value != "95"]
    assert set(cells.status) == {"verified"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"methods": ["pymupdf", "pdfium"]}, "have 2 votes"),
        ({"methods": ["pymupdf", "pdfium", "pdfplumber"], "families": {"pdfium": "mupdf"}}, "have 2 votes"),
        ({"methods": ["pymupfd"]}, "Did you mean 'pymupdf'"),
        ({"pages": []}, "empty"),
        ({"key": ["state"]}, "needs `parse`"),
    ],
)
def test_wrong_arguments_raise(permits, arguments, message):
    with pytest.raises(UsageError, match=message):
        extract(permits, **arguments)


def test_a_missing_file_raises(tmp_path):
    with pytest.raises(UnreadableError, match=r"gone\.pdf"):
        extract(tmp_path / "gone.pdf")


def test_a_discovered_total_that_fails_marks_its_cells(tmp_path):
    cells = extract(draw_permits(tmp_path / "a.pdf", with_cell(1, 1, "897")))
    assert cells[cells.value == "897"].failed.str.contains("; ").all()
    assert cells[cells.value == "441"].failed.tolist() == [""]


def test_an_engine_that_gives_lines_votes_in_the_default_layout_and_for_a_parser(permits):
    read = EXTRACTORS["pdfium"](permits)

    @register("lines", in_process=True)
    def lines(path):
        return [(n, [[(x, t.replace("877", "8177")) for x, t in line] for line in page]) for n, page in read]

    for parse in (None, parse_rows):
        cells = extract(permits, methods=["pymupdf", "pdfium", "pdfplumber", "lines"], parse=parse)
        assert list(cells.value) == VALUES
        assert [dissent for dissent in cells.dissent if dissent] == ["lines=8177"]


def test_hidden_text_reaches_no_parser_even_from_a_plug_in(tmp_path):
    path = draw_permits(tmp_path / "a.pdf", hidden="SECRET 42")

    @register("naive")
    def naive(path):
        from pdfexorcist_assets import group_words

        words = pymupdf.open(path)[0].get_text("words")
        yield 1, group_words((w[0], w[2], w[3], w[4], w[1]) for w in words)

    seen = []

    def spy(pages):
        seen.append(str(pages))
        return parse_rows(pages)

    cells = extract(path, methods=["pymupdf", "pdfium", "naive"], parse=spy)
    assert list(cells.value) == VALUES
    assert len(seen) == 3
    assert "SECRET" not in "".join(seen)


def test_pages_are_matched_from_start_up_to_stop(tmp_path):
    titles = ("Appendix list", "Chapter 1", "Notes", "Chapter 2", "Appendix", "Chapter 3")
    path = draw_permits(tmp_path / "a.pdf", titles=titles, hidden="Appendix")
    assert pages_matching(path, start="chapter 1", stop="^appendix", match="chapter") == [2, 4]


def test_a_report_has_exact_types_and_shows_text_as_text(tmp_path):
    rows = [["<b>North</b>", "1.10", "2", "9"], ["South", "2.25", "", "4"], ["East", "0.30", "5", "1"]]
    report = read_tables(draw_permits(tmp_path / "a.pdf", rows))
    [table] = report.values()
    assert list(table.homes) == [Decimal("1.10"), Decimal("2.25"), Decimal("0.30")]
    assert table.shops.isna().tolist() == [False, True, False]
    assert str(table.shops.dtype) == "Int64"
    assert "&lt;b&gt;North" in report._repr_html_()
    assert "data:image/png" in report._repr_html_()


RECIPE = """
[tables.permits]
parser = "{parser}"
columns = {{ district = "text", homes = "int", shops = "int", total = "int" }}
{more}
"""


@pytest.mark.parametrize(
    ("rows", "more", "route"),
    [
        (ROWS[:-1], "", "review"),
        (ROWS, 'totals = "Total"', "publish"),
        (ROWS[:-1], "needs_total = false", "publish"),
    ],
)
def test_a_recipes_parser_publishes_only_under_a_total_unless_it_says_otherwise(permits, rows, more, route):
    draw_permits(permits, rows)
    (permits.parent / "mine.py").write_text("from pdfexorcist_assets import parse_rows as rows")
    (permits.parent / "recipe.toml").write_text(RECIPE.format(parser="mine.py:rows", more=more))
    report = read_tables(permits, permits.parent)
    assert report.route == route
    assert list(report["permits"].homes[:2]) == [1204, 877]


def test_a_recipes_parser_that_raises_holds_the_document(permits):
    (permits.parent / "mine.py").write_text("def rows(pages): return 1 / 0")
    (permits.parent / "recipe.toml").write_text(RECIPE.format(parser="mine.py:rows", more=""))
    report = read_tables(permits, permits.parent)
    assert report.route != "publish"
    assert "ZeroDivisionError" in report.reasons[0]
