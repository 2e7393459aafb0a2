from pathlib import Path

from pdfexorcist_assets.core import arrange
from pdfexorcist_assets.core.arrange.cells import vote_grid
from pdfexorcist_assets.drafting import Drawn, Edition, draft_drawn, draft_editions
from pdfexorcist_assets.drafting.samples import paired, samples
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.layout import Region
from pdfexorcist_assets.model.result import Voted
from pdfexorcist_assets.pipeline.judge import judge
from pdfexorcist_assets.pipeline.session import Session
from pdfexorcist_assets.store.recipes import parse_recipe
from pdfexorcist_tests.core.locate.typescript import DOCUMENT, Read, page
from pdfexorcist_tests.samples.grids import grid
from pdfexorcist_tests.samples.library_loans import figures

SAMPLES = Path(__file__).parents[2] / "docs" / "samples"


def edition(text):
    printed = page(text)
    grids = (vote_grid(printed, layout, index) for index, layout in enumerate(arrange.detect(printed)))
    return Edition(Voted(DOCUMENT, tuple(grids)), {1: printed})


def cases(first, second, total="Total", north=10):
    return f"""
        Cases by region

        Region{first:>20}{second:>20}
        North{north:>21}{200:>20}
        South{30:>21}{400:>20}
        East{50:>22}{600:>20}
        {total:10}{90:>16}{"1,200":>20}
    """


def test_the_draft_from_two_editions_of_blocks_publishes_a_third_exactly():
    with Session() as session:
        april, may, june = (session.identify(SAMPLES / f"loans-{m}.pdf") for m in ("april", "may", "june"))
        drafted = draft_editions([Edition(*session.survey(document)) for document in (april, may)])
        recipe = parse_recipe(drafted.text)
        result = judge(session.vote(june, recipe), recipe)
    [table] = recipe.tables.values()
    assert (table.totals, table.key) == (("All formats",), ("date", "page_heading", "heading", "format"))
    assert [row.values for row in result.output[0].rows] == [
        (*row, "2025-06") for row in figures("June 2025")
    ]
    assert (result.verdict.route, drafted.decisions) == ("publish", ())


def test_dates_in_headers_become_wildcards():
    drafted = draft_editions([edition(cases(f"New in {m}", "Open", "All regions")) for m in ("May", "June")])
    read = Read(drafted.text, cases("New in July", "Open", "All regions"))
    assert (next(iter(read.rows.values()))[0], read.held) == (("North", 10, 200), [])
    assert [check.outcome for check in read.checks] == ["passed"]


def test_years_that_move_on_are_unpivoted():
    drafted = draft_editions([edition(cases(year, year + 1)) for year in (2021, 2022)])
    [rows] = Read(drafted.text, cases(2030, 2031)).rows.values()
    assert rows[:2] == [("North", 2030, 10), ("North", 2031, 200)]


def test_a_misprint_in_one_edition_stays_checked_and_is_put_to_the_user():
    drafted = draft_editions([edition(cases("New", "Open", north=north)) for north in (10, 70)])
    assert [check.outcome for check in Read(drafted.text, cases("New", "Open", north=70)).checks] == [
        "failed"
    ]
    assert any("new does not always add up" in decision for decision in drafted.decisions)


def test_a_drawn_area_gives_way_to_the_header_unless_it_cuts_the_table():
    one = edition(cases("New", "Open"))

    def drafted(bottom):
        area = Box(30, 65, 300, bottom)
        grid = vote_grid(one.pages[1], arrange.arrange(one.pages[1], Region(area)), 0)
        return parse_recipe(draft_drawn([Drawn("cases", [grid], "1", area)], one)).tables["cases"]

    whole, cut = drafted(145), drafted(113)
    assert (whole.area, whole.pages, cut.area[3], cut.partial) == (None, None, 113, True)


def test_a_table_that_lost_a_column_is_paired_before_one_whose_columns_might_be_renamed():
    def printing(*headers):
        rows = (" | ".join(["North", *["1"] * header.count("|")]) for header in headers)
        grids = (grid(f"{h}\n{row}", index=n) for n, (h, row) in enumerate(zip(headers, rows, strict=True)))
        return samples(Edition(Voted(DOCUMENT, tuple(grids)), {}), by_line=False)

    old = printing("Site | Felon | Civil | Total | Beds | Staff")
    new = printing("Site | Felon | Month | Year | Beds | Staff", "Site | Felon | Total | Beds | Staff")
    assert paired([old, new])[0][1].headers == ("Site", "Felon", "Total", "Beds", "Staff")
