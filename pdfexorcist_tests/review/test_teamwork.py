"""Several people at one document, in a real browser."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from pdfexorcist_assets.core.correct.merging import merged
from pdfexorcist_assets.core.correct.tracks import Direction
from pdfexorcist_assets.groups.stages import process_document
from pdfexorcist_assets.model.grid import Rival
from pdfexorcist_assets.model.structure import Doubt, Structure
from pdfexorcist_assets.pipeline import session
from pdfexorcist_assets.store.corrections import load_corrections
from pdfexorcist_tests.review.pages import pixel
from pdfexorcist_tests.samples.listings import listing

pytestmark = pytest.mark.xdist_group("teamwork")

ROWS = ["Ward|Beds|Cots", "North|300|12", "South|300|7", "East|45|30", "West|81|9"]
RECIPE = '[tables.beds]\ncolumns = { ward = "text", beds = "int", cots = "int" }\n'


@pytest.fixture
def wards(folder):
    made = folder(RECIPE, {})
    made.drop("may.pdf", listing(("Beds by ward", ROWS)))
    made.run()
    return made


@pytest.fixture
def at_may(visitor, site):
    def opened(who, **size):
        page = visitor(who, **size)
        page.goto(f"{site}/documents/wards/may.pdf")
        expect(page.locator(".paper .cell").first).to_be_visible()
        return page

    return opened


def cell(page, label, col=0):
    return page.locator("#tables tr:has([data-cell])", has_text=label).locator("[data-cell]").nth(col)


def shows(page, rows):
    """Waits until the table has them, whatever signs stand in its cells."""
    texts = [text for row in rows for text in row.split("|")]
    expect(page.locator("#tables [data-cell] > span:not(.sign)")).to_have_text(texts)


def saved(page, words):
    expect(page.locator("#toast")).to_contain_text(words)


def add_above(page, label, *texts):
    cell(page, label).click()
    page.keyboard.press("r")
    for at, text in enumerate(texts):
        page.locator(f"[name=cell{at}]").fill(text)
    page.locator("select[name=action]").select_option("add_above")
    page.get_by_role("button", name="Add the row").click()
    saved(page, "The row is added")


def test_what_is_typed_into_one_edition_is_not_saved_in_the_next(wards, at_may):
    ana = at_may("Ana")
    cell(ana, "East", 1).click()
    ana.keyboard.type("46\n")
    saved(ana, "Saved")
    picture = ana.locator(".paper img").get_attribute("src")
    cell(ana, "South", 1).click()
    ana.keyboard.type("350")
    longer = [ROWS[0], "Annex|300|1", *ROWS[1:]]
    wards.drop("may.pdf", listing(("Beds by ward", longer)))
    wards.run()
    expect(ana.locator("#replaced")).to_contain_text("1 correction made on the earlier file has lapsed")
    ana.keyboard.press("Enter")
    saved(ana, "replaced by another edition")
    saved(ana, "You typed “350”")
    shows(ana, longer)
    expect(ana.locator(".paper img")).not_to_have_attribute("src", picture)
    expect(ana.locator(".chosen")).to_have_count(0)
    assert len(load_corrections(wards.group.corrections)) == 1
    ana.get_by_role("button", name="List them").click()
    expect(ana.get_by_role("dialog")).to_contain_text("Changed “45” to “46”")


def test_a_chosen_cell_and_a_half_typed_value_follow_their_row(wards, at_may):
    ana, ben = at_may("Ana"), at_may("Ben")
    cell(ana, "South", 1).click()
    add_above(ben, "North", "Annex", "300", "1")
    shows(ana, [ROWS[0], "Annex|300|1", *ROWS[1:]])
    ana.keyboard.type("35")
    cell(ben, "North").click()
    ben.keyboard.press("x")
    saved(ben, "dropped")
    ana.keyboard.type("0\n")
    shows(ana, [ROWS[0], "Annex|300|1", "South|350|7", *ROWS[3:]])

    cell(ana, "East", 1).click()
    ana.keyboard.type("47")
    cell(ben, "East", 1).click()
    ben.keyboard.type("46\n")
    saved(ben, "Saved")
    ana.keyboard.press("Enter")
    saved(ana, "Ben has just changed that cell to “46”")
    expect(ana.locator("#typed")).to_have_value("47")
    ana.keyboard.press("Enter")
    shows(ana, [ROWS[0], "Annex|300|1", "South|350|7", "East|47|30", ROWS[4]])


def test_a_mistyped_value_offers_its_undo_first_and_an_error_covers_no_button(visitor, site):
    page = visitor("Ana")
    page.goto(f"{site}/documents/visits/march.pdf")
    expect(page.locator("#tables .chosen")).to_contain_text("7,945")
    page.keyboard.press("u")
    saved(page, "you have nothing to undo")
    toast = page.locator("#toast").bounding_box()
    assert toast["y"] + toast["height"] <= page.locator("#inspector").bounding_box()["y"]
    page.keyboard.press("Escape")
    expect(page.locator("#toast")).to_be_hidden()
    page.keyboard.type("7,054\n")
    expect(page.locator("#banner")).to_contain_text('Ana typed "7,054"')
    expect(page.locator("body")).not_to_contain_text("Printed 7,054")
    first = page.locator("#banner .actions button").first
    expect(first).to_have_text("Undo Ana’s “7,054”")
    first.click()
    expect(page.locator("#tables .chosen")).to_contain_text("7,945")


def test_the_arrows_lead_from_a_table_to_the_fields_and_back_and_a_phone_is_wide_enough(visitor, site):
    page = visitor("Ana", 375, 700)
    page.goto(f"{site}/documents/visits/march.pdf")
    cell(page, "District").click()
    page.keyboard.press("ArrowUp")
    expect(page.locator("#tables .chosen")).to_have_text("March 2024")
    page.keyboard.press("ArrowDown")
    expect(page.locator("#tables .chosen")).to_have_text("District")
    for path in (None, "/", "/groups/visits", "/groups/visits/columns"):
        if path:
            page.goto(site + path)
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, path


def test_u_takes_back_a_mapping_and_not_the_correction_before_it(folder, at_may):
    made = folder(RECIPE.replace(', cots = "int"', ""), {})
    recipe = made.group.recipe.read_text()
    made.drop("may.pdf", listing(("Beds by ward", ROWS)))
    made.run()
    ana = at_may("Ana")
    cell(ana, "East", 1).click()
    ana.keyboard.type("46\n")
    saved(ana, "Saved")
    ana.get_by_role("button", name="A new column…").click()
    expect(ana.get_by_label("What it holds")).to_have_value("int")
    ana.get_by_role("button", name="Add it").click()
    saved(ana, "The recipe is updated")
    ana.keyboard.press("u")
    saved(ana, "Undone: “Cots” is the new column cots")
    assert made.group.recipe.read_text() == recipe and len(load_corrections(made.group.corrections)) == 1


@pytest.fixture
def doubted(folder, monkeypatch):
    """A group with no recipe, whose tables come out of the vote with two columns run together."""
    gathered = session._gathered

    def misread(*given):
        voted = gathered(*given)
        doubt = Structure(doubts=(Doubt("columns", "column 2 may be two columns"),))
        grids = (
            replace(merged(grid, Direction.COLUMNS, 1), structure=doubt, rivals=(Rival("gutters", (grid,)),))
            for grid in voted.grids
        )
        return replace(voted, grids=tuple(grids))

    monkeypatch.setattr(session, "_gathered", misread)
    made = folder("", {})
    made.drop("may.pdf", listing(("Beds by ward", ROWS)))
    made.run()
    assert made.job("may.pdf").record.route != "publish"
    return made


def test_a_table_in_doubt_is_repaired_on_the_page_and_the_recipe_keeps_the_repair(doubted, at_may):
    ana = at_may("Ana")
    expect(ana.locator("#banner")).to_contain_text("column 2 may be two columns")
    ana.get_by_role("region", name="By gutters").get_by_role("button", name="Use this one").click()
    shows(ana, ROWS)
    saved(ana, "Took the table")
    ana.keyboard.press("u")
    saved(ana, "Undone")
    ana.get_by_role("button", name="Split column…").click()
    ana.mouse.click(*pixel(ana, 300, 180))
    shows(ana, ROWS)
    saved(ana, "The column is split")
    ana.mouse.move(*pixel(ana, 200, 234))
    ana.mouse.down()
    ana.mouse.move(*pixel(ana, 200, 212), steps=3)
    ana.mouse.up()
    shows(ana, ROWS[:4])
    saved(ana, "The edge is moved")
    ana.keyboard.press("u")
    saved(ana, "Undone")
    ana.locator("#repairs").get_by_role("button", name="Keep for later editions…").click()
    ana.get_by_role("button", name="Keep", exact=True).click()
    saved(ana, "The recipe is updated")
    doubted.drop("june.pdf", listing(("Beds by ward", [*ROWS, "Annex|5|6"])))
    doubted.run()
    assert [row["cots"] for row in doubted.rows("table_1")] == [12, 7, 30, 9, 6, 12, 7, 30, 9]


@pytest.mark.parametrize(
    ("words", "first"),
    [
        (("approve", "--why", "as printed"), {"ward": "North", "beds_cots": "300 12"}),
        (("fix", "--split", "column", "--column", "Beds Cots"), {"ward": "North", "cots": 12}),
        (("fix", "--split", "column", "--column", "2", "--at", "300", "--keep"), {"cots": 12}),
        (("fix", "--rival", "gutters"), {"beds": 300}),
        (("fix", "--edge", "right", "--column", "ward"), {"ward": "North"}),
        (("fix", "--merge", "rows", "--row", "North"), {"ward": "North South"}),
        (("fix", "--header-ends", "--row", "2"), {"ward_north": "South"}),
    ],
)
def test_the_commands_repair_it_too(doubted, exorcist, words, first):
    answer = exorcist(words[0], doubted.group.inbox / "may.pdf", *words[1:])
    assert answer.exit_code == 0, answer.output
    assert process_document(doubted.group, "may.pdf").route == "publish"
    assert first.items() <= doubted.rows("table_1")[0].items()
    assert doubted.group.recipe.exists() == ("--keep" in words)
