"""A table in doubt is repaired in a real browser, and by the commands."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from pdfexorcist_assets.core.correct.merging import merged
from pdfexorcist_assets.core.correct.tracks import Direction
from pdfexorcist_assets.groups.stages import process_document
from pdfexorcist_assets.model.grid import Rival
from pdfexorcist_assets.model.structure import Doubt, Structure
from pdfexorcist_assets.pipeline import session
from pdfexorcist_tests.review.pages import ROWS, cell, pixel, saved, shows
from pdfexorcist_tests.samples.listings import listing, stacked

pytestmark = pytest.mark.xdist_group("repairing")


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


def test_a_repair_is_seen_and_offered_for_keeping_before_the_next_doubt(doubted, at_may):
    doubted.drop(
        "may.pdf", listing(("Beds by ward", ROWS), ("Vans", ["Town|Vans|Cars", "Elm|5|1", "Oak|6|2"]))
    )
    doubted.run()
    ana = at_may("Ana")
    ana.get_by_role("button", name="Use this one").click()
    saved(ana, "Keep for later editions")
    shows(ana, ROWS)
    ana.keyboard.press("n")
    expect(ana.locator("#tables")).to_contain_text("Elm")


def test_each_repair_has_a_button_and_is_undone(doubted, at_may):
    ana = at_may("Ana")
    read = ["Ward|Beds Cots", "North|300 12", "South|300 7", "East|45 30", "West|81 9"]

    def repair(label, button, said):
        cell(ana, label).click()
        ana.locator("#repairs").get_by_role("button", name=button).click()
        saved(ana, said)

    def undo():
        ana.keyboard.press("u")
        saved(ana, "Undone")
        shows(ana, read)
        expect(ana.locator("#banner")).to_contain_text("in doubt")

    repair("North", "Header ends here", "The header is set")
    expect(ana.locator("#tables thead")).to_contain_text("North")
    expect(ana.locator("#state")).to_have_text("Waiting to publish")
    undo()
    repair("North", "Merge with next column", "merged")
    shows(ana, [row.replace("|", " ") for row in read])
    undo()
    repair("South", "Merge with next row", "merged")
    shows(ana, [*read[:2], "South East|300 7 45 30", read[4]])
    ana.get_by_role("button", name="Split row…").click()
    ana.mouse.click(*pixel(ana, 100, 190))
    saved(ana, "The row is split")
    shows(ana, read)
    ana.keyboard.press("u")
    saved(ana, "Undone")
    undo()
    repair("North", "Not a table", "left out")
    expect(ana.locator("#tables")).to_have_text("No table was read on this page.")
    undo()


def test_a_doubt_brings_its_own_table_into_view_and_a_wide_rival_stands_beside_it(
    folder, monkeypatch, at_may
):
    gathered = session._gathered

    def misread(*given):
        voted = gathered(*given)
        first, second = voted.grids
        second = replace(second, cells=tuple(replace(own, text=own.text + "0" * 40) for own in second.cells))
        doubt = Structure(doubts=(Doubt("rows", "a row may be missing"),))
        return replace(
            voted, grids=(first, replace(second, structure=doubt, rivals=(Rival("gutters", (second,)),)))
        )

    monkeypatch.setattr(session, "_gathered", misread)
    made = folder("", {})
    made.drop("may.pdf", stacked(("Table 1. Elm", [*ROWS, *ROWS[1:], *ROWS[2:]]), ("Table 2. Oak", ROWS)))
    made.run()
    ana = at_may("Ana")
    expect(ana.locator("#tables .proposals .chosen")).to_be_in_viewport()
    ana.get_by_role("button", name="Compare with 1 rival…").click()
    for name in ("This table is right", "Use this one"):
        expect(ana.get_by_role("dialog").get_by_role("button", name=name)).to_be_in_viewport(ratio=1)
