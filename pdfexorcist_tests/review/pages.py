"""What a person does in the browser, on any of the pages."""

import csv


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
