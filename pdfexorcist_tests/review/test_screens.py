"""What the pages show, and how they fit a laptop and a phone, in a real browser."""

import pytest
from playwright.sync_api import expect

from pdfexorcist_assets.cli.servers import LOOPBACK, listen, serving
from pdfexorcist_assets.review.app import create_app
from pdfexorcist_tests.review.pages import ROWS, cell, choose
from pdfexorcist_tests.samples import change_orders
from pdfexorcist_tests.samples.listings import listing, stacked

pytestmark = pytest.mark.xdist_group("screens")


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


def test_the_arrows_lead_from_one_table_to_the_next(folder, at_may):
    made = folder("", {})
    made.drop("may.pdf", stacked(("Table 1. Beds", ROWS), ("Table 2. Vans", ["Town|Vans", "Elm|5", "Oak|6"])))
    made.run()
    page = at_may("Ana")
    cell(page, "West", 1).click()
    for key, text in (("ArrowDown", "Vans"), ("ArrowUp", "81")):
        page.keyboard.press(key)
        expect(page.locator("#tables .chosen")).to_have_text(text)


def test_a_printed_cell_that_is_not_of_its_type_is_not_shown_as_verified(folder, at_may):
    made = folder('[tables.beds]\ncolumns = { ward = "text", beds = "int", opened = "date" }', {})
    made.drop("may.pdf", listing(("Beds", ["Ward|Beds|Opened", "North|1O|03/04/2024", "South|7|05/06/2024"])))
    made.run()
    page = at_may("Ana")
    for col in (1, 2):
        cell(page, "North", col).click()
        expect(page.locator("#inspector .status")).to_contain_text("Failed check")
    expect(page.locator("#tables td.verified")).to_have_text(["North", "South", "7"])


def test_a_change_order_s_last_column_is_in_the_pane_of_a_laptop(folder, at_may):
    made = folder("", {})
    change_orders.write_order(change_orders.ORDERS["CO-2025-014.pdf"], made.group.inbox / "may.pdf")
    made.drop("may.pdf", (made.group.inbox / "may.pdf").read_bytes())
    made.run()
    page = at_may("Ana")
    expect(page.locator("#tables th", has_text="Amount")).to_be_attached()
    assert page.locator("#tables").evaluate("pane => pane.scrollWidth <= pane.clientWidth")


def test_on_a_phone_a_failed_preview_is_tried_again_and_a_download_shows_its_progress(visitor, site):
    page = visitor("Ana", 375, 700)
    page.goto(site)
    longer = [*ROWS, "Annex|5|6"]
    choose(page, page.get_by_role("button", name="Choose a file"), "a.pdf", listing(("", ROWS), ("", longer)))
    expect(page.locator("#headline")).to_have_text("2 tables chosen, on 2 pages")
    expect(page.locator("#tables")).to_contain_text("North")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.route("**/api/preview?*page=2", lambda route: route.abort(), times=1)
    page.get_by_role("button", name="Next page").click()
    page.locator("#tables").get_by_role("button", name="Try again").click()
    expect(page.locator("#tables")).to_contain_text("Annex")

    page.route("**/api/read?*page=2", lambda route: None)
    page.get_by_role("button", name="Download CSV").click()
    expect(page.locator("#toast")).to_have_text("Reading page 2 of 2…")
    expect(page.locator("#toast progress")).to_have_attribute("value", "1")


def test_a_link_with_a_plus_in_its_token_leads_in_and_a_document_is_removed(group, page):
    listener, token = listen(LOOPBACK, 0, 0), "a+b+0123456789abcdef"
    with listener, serving(create_app(group.data, token=token), listener):
        page.goto(f"http://{LOOPBACK}:{listener.getsockname()[1]}/?token={token}")
        page.get_by_role("button", name="Remove march.pdf").click()
        page.get_by_role("dialog").get_by_role("button", name="Remove").click()
        expect(page.get_by_role("region", name="visits")).to_contain_text("No documents yet")
    assert not (group.inbox / "march.pdf").exists()
