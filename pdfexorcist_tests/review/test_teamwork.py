"""Several people at one document, in a real browser."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from pdfexorcist_assets.store.corrections import load_corrections
from pdfexorcist_tests.review.pages import RECIPE, ROWS, cell, saved, shows
from pdfexorcist_tests.samples.listings import listing

pytestmark = pytest.mark.xdist_group("teamwork")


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


def test_undo_in_the_page_takes_back_one_s_own_last_action_on_added_rows(wards, at_may):
    ana, ben = at_may("Ana"), at_may("Ben")
    add_above(ben, "North", "Annex", "1", "2")
    add_above(ana, "Annex", "Tower", "3", "4")
    both = [ROWS[0], "Tower|3|4", "Annex|1|2", *ROWS[1:]]
    for keys, said in (("9\n", "Saved"), ("x", "dropped")):
        cell(ana, "Annex", 1).click()
        ana.keyboard.type(keys)
        saved(ana, said)
        ana.keyboard.press("u")
        saved(ana, "Undone")
        shows(ana, both)


@contextmanager
def slow_saving(page):
    """The change that is made in the block reaches the server when the block ends."""
    waiting = []
    page.route("**/api/corrections?*", lambda route: waiting.append(route), times=1)
    yield
    while not waiting:
        page.wait_for_timeout(20)
    waiting[0].continue_()


def test_work_that_goes_on_during_a_slow_save_lands_whole_on_the_chosen_cells(wards, at_may):
    ana = at_may("Ana")
    cell(ana, "East", 1).click()
    with slow_saving(ana):
        ana.keyboard.type("46\n")
        cell(ana, "West", 1).click()
        ana.keyboard.type("82\n")
        cell(ana, "South", 1).click()
        ana.keyboard.type("3")
    saved(ana, "Saved “82”")
    ana.keyboard.type("50\n")
    shows(ana, [*ROWS[:2], "South|350|7", "East|46|30", "West|82|9"])


def test_u_after_a_change_that_is_then_refused_undoes_nothing_else(wards, at_may):
    ana, ben = at_may("Ana"), at_may("Ben")
    cell(ana, "West", 1).click()
    ana.keyboard.type("82\n")
    saved(ana, "Saved")
    cell(ana, "East", 1).click()
    with slow_saving(ana):
        ana.keyboard.type("47\nu")
        cell(ana, "North").click()
        cell(ben, "East", 1).click()
        ben.keyboard.type("46\n")
        saved(ben, "Saved")
    expect(ana.get_by_role("dialog")).to_contain_text("You typed “47”")
    ana.get_by_role("dialog").get_by_role("button", name="Close").click()
    cell(ana, "North", 1).click()
    ana.keyboard.type("1\n")
    shows(ana, [ROWS[0], "North|1|12", ROWS[2], "East|46|30", "West|82|9"])
