"""What a person does in the browser, on any of the pages."""

import csv

from playwright.sync_api import expect

ROWS = ["Ward|Beds|Cots", "North|300|12", "South|300|7", "East|45|30", "West|81|9"]
RECIPE = '[tables.beds]\ncolumns = { ward = "text", beds = "int", cots = "int" }\n'


def choose(page, button, name, content):
    with page.expect_file_chooser() as chooser:
        button.click()
    chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})


def pixel(page, x, y):
    frame = page.locator(".paper").bounding_box()
    return frame["x"] + x * frame["width"] / 612, frame["y"] + y * frame["height"] / 792


def downloaded_rows(page):
    """Without `_document` and `_page`."""
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    with open(download.value.path(), encoding="utf-8-sig", newline="") as file:
        return [row[:-2] for row in csv.reader(file)]


def cell(page, label, col=0):
    return page.locator("#tables tr:has([data-cell])", has_text=label).locator("[data-cell]").nth(col)


def shows(page, rows):
    """Waits until the table has them, whatever signs stand in its cells."""
    texts = [text for row in rows for text in row.split("|")]
    expect(page.locator("#tables [data-cell] > span:not(.sign)")).to_have_text(texts)


def saved(page, words):
    expect(page.locator("#toast")).to_contain_text(words)
