"""From a first upload to a download, and to a recipe that publishes what was shown."""

import io

import openpyxl
import pyarrow.parquet as pq
import pymupdf
import pytest
from playwright.sync_api import expect

from pdfexorcist_assets.groups.stages import process_document
from pdfexorcist_assets.store.places import Group
from pdfexorcist_tests.benchmarks.saved_recipes import downloaded, saved, uploaded
from pdfexorcist_tests.review.pages import choose, downloaded_rows
from pdfexorcist_tests.samples.listings import LEFT, ROW, TOP, listing

pytestmark = pytest.mark.xdist_group("uploads")

WARDS = ("North", "South", "East", "West", "Annex", "Tower")


def rows(seed, count=4):
    return [
        "Ward|Beds|Cots",
        *(f"{ward}|{seed * 100 + n * n}|{seed + 7 * n}" for n, ward in enumerate(WARDS[:count])),
    ]


def titled(count=4):
    return listing(
        *((f"Table {n}. {town} hospital", rows(n, count)) for n, town in enumerate(("Elm", "Oak", "Ash"), 1))
    )


def published(group):
    return [
        row for file in sorted(group.published.glob("*/*.parquet")) for row in pq.read_table(file).to_pylist()
    ]


def test_tables_with_one_header_are_downloaded_apart_under_their_titles(client):
    query = uploaded(client, "a.pdf", titled())
    files = downloaded(client, query)
    assert [(name.split("_table_")[1], len(own)) for name, own in files.items()] == [
        (f"{title}_hospital.csv", 4) for title in ("1_elm", "2_oak", "3_ash")
    ]
    book = openpyxl.load_workbook(
        io.BytesIO(client.get("/api/download", params=query | {"format": "xlsx"}).content)
    )
    assert [row[2] for row in book["_titles"].values][2] == "Table 2. Oak hospital"


def test_the_one_table_that_is_left_is_all_that_is_published(client, group):
    query = uploaded(client, "a.pdf", titled(), one=True)
    assert client.get("/api/download", params=query | {"format": "csv"}).content.startswith(b"\xef\xbb\xbf")
    assert saved(client, group.data, query, "a.pdf")[0] == "same"
    made = Group(group.data, f"group-{query['upload']}")
    (made.inbox / "a.pdf").write_bytes(titled(6))
    assert process_document(made, "a.pdf").route == "publish"
    assert [row["beds"] for row in published(made)] == [200, 201, 204, 209, 216, 225]


def test_the_text_that_heads_each_page_is_a_column_of_the_download_and_of_the_recipe(client, group):
    months = ("March 2024", "April 2024", "May 2024", "June 2024", "July 2024")
    query = uploaded(
        client, "a.pdf", listing(*((month, rows(n)) for n, month in enumerate(months, 1)), redesigned_from=3)
    )
    [own] = downloaded(client, query).values()
    assert [row["month"] for row in own] == [month for month in months for _ in range(4)]
    outcome, recipe = saved(client, group.data, query, "a.pdf")
    [spec] = recipe.tables.values()
    assert outcome == "same" and spec.has_source("page")


@pytest.mark.parametrize(("columns", "route"), [(3, "publish"), (2, "review")])
def test_a_drawn_area_never_cuts_a_longer_edition_off_unsaid(client, group, columns, route):
    query = uploaded(client, "a.pdf", listing(("Beds by ward", rows(1))))
    area = {"pages": "1", "box": [LEFT - 3, TOP - 3, LEFT + 120 * columns + 2, TOP + 5 * ROW + 3]}
    client.put("/api/selection", params=query, json={"areas": [area]})
    assert saved(client, group.data, query, "a.pdf")[0] == "same"
    made = Group(group.data, f"group-{query['upload']}")
    (made.inbox / "b.pdf").write_bytes(listing(("Beds by ward", rows(2, 6))))
    assert process_document(made, "b.pdf").route == route
    (made.inbox / "c.pdf").write_bytes(listing(("Beds by ward", rows(3)), ("", rows(4)[1:])))
    assert process_document(made, "c.pdf").route == route
    assert len(published(made)) == (4 + 6 + 8 if route == "publish" else 4)


@pytest.mark.parametrize(("lines", "said"), [(5, "outside it will be held"), (4, "They are left out")])
def test_a_draft_says_what_becomes_of_rows_outside_an_area_that_stays(client, lines, said):
    query = uploaded(client, "a.pdf", listing(("Beds by ward", rows(1))))
    area = {"pages": "1", "box": [LEFT - 3, TOP - 3, LEFT + 242, TOP + lines * ROW + 3]}
    client.put("/api/selection", params=query, json={"areas": [area]})
    [note] = client.post("/api/draft", params=query).json()["notes"]
    assert said in note


def test_a_correction_made_before_saving_is_published(client, group):
    query = uploaded(client, "a.pdf", listing(("Beds by ward", rows(1))))
    cells = client.get("/api/page", params=query).json()["grids"][0]["cells"]
    for body in (
        {"action": "set", "cell": cells[4], "text": "7"},
        {"action": "move_edge", "cell": cells[9], "side": "bottom"},
    ):
        assert client.post("/api/corrections", params=query, json={"who": "Ana", **body}).status_code == 200
    assert saved(client, group.data, query, "a.pdf")[0] == "same"
    assert [row["beds"] for row in published(Group(group.data, f"group-{query['upload']}"))] == [7, 101, 104]


def upload(page, site, name, content):
    page.goto(site)
    choose(page, page.get_by_role("button", name="Choose a file"), name, content)


def test_a_page_that_fails_is_not_skipped_a_cover_is_and_each_tab_keeps_its_choice(page, site):
    cover = ("Annual report", ["Prepared by the county", "for the year 2024", "Second edition"])
    page.route("**/api/detect?*page=2", lambda route: route.abort(), times=1)
    upload(page, site, "a.pdf", listing(cover, ("", rows(1)), ("", rows(2))))
    expect(page.locator("#headline")).to_have_text("Page 2 could not be searched for tables")
    expect(page.get_by_role("button", name="Download CSV")).to_be_disabled()
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#headline")).to_have_text("2 tables chosen, on 2 pages")
    page.get_by_role("button", name="Repeat on every page").click()
    expect(page.locator("#toast")).to_contain_text("no such table there: page 1")
    expect(page.get_by_label("on pages")).to_have_value("2-")

    other = page.context.new_page()
    other.goto(page.url.partition("?")[0])
    other.get_by_role("button", name="Clear all").click()
    expect(other.locator("#headline")).to_have_text("No table is chosen")
    other.evaluate("() => api('GET', 'state')")
    assert len(downloaded_rows(page)) == 1 + 8
    page.reload()
    page.get_by_role("button", name="Save as recipe").click()
    expect(page.get_by_role("dialog")).to_contain_text(": 8 rows")


def locked():
    pdf = pymupdf.open(stream=listing(("Beds by ward", rows(1))))
    return pdf.tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="sésame+1", owner_pw="owner")


def test_a_locked_pdf_asks_for_its_password_and_a_text_file_for_its_encoding(page, site, group):
    upload(page, site, "a.pdf", locked())
    for password in ("wrong", "sésame+1"):
        page.get_by_label("Password", exact=True).fill(password)
        page.keyboard.press("Enter")
        if password == "wrong":
            expect(page.get_by_role("alert")).to_have_text("a.pdf: the password is wrong.")
    expect(page.locator("#tables")).to_contain_text("North")
    assert not any("sésame".encode() in path.read_bytes() for path in group.data.rglob("*") if path.is_file())

    upload(page, site, "a.csv", "Ward,Beds\nCafé,3\nBar,4\n".encode("cp1252"))
    page.get_by_label("Encoding", exact=True).fill("cp1252")
    page.keyboard.press("Enter")
    expect(page.locator("#tables")).to_contain_text("Café")
    assert downloaded_rows(page)[1] == ["Café", "3"]
    page.get_by_role("button", name="Save as recipe").click()
    page.get_by_label("The group's name").fill("cafes")
    page.keyboard.press("Enter")
    page.wait_for_url("**/documents/cafes/a.csv")
    assert process_document(Group(group.data, "cafes"), "a.csv").route == "publish"

    page.goto(site)
    page.get_by_role("region", name="cafes").get_by_role("button", name="Remove group").click()
    page.get_by_label("Type the group's name").fill("cafes")
    page.keyboard.press("Enter")
    expect(page.get_by_role("region", name="cafes")).to_have_count(0)


@pytest.mark.parametrize(
    ("name", "needs", "answer"), [("a.pdf", "password", "sésame+1"), ("a.csv", "encoding", "cp1252")]
)
def test_a_quarantined_file_is_opened_from_its_page(folder, client, name, needs, answer):
    made, query = folder("", {}), {"group": "wards", "name": name}
    made.drop(name, locked() if needs == "password" else "Ward,Beds\nCafé,3\nBar,4\n".encode("cp1252"))
    made.run()
    summary = client.get("/api/summary", params=query).json()
    assert summary["overview"]["problems"][0]["needs"] == needs
    assert client.post(
        "/api/open", params=query | {"edition": summary["edition"]}, json={needs: answer}
    ).is_success
    assert process_document(made.group, name).route == "publish"
