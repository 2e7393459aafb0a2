import pytest
from PIL import Image
from playwright.sync_api import expect

from pdfexorcist_assets.export.overlay import STYLES
from pdfexorcist_assets.groups.stages import process_document

TOTAL = ("--row", "all districts", "--column", "children")


@pytest.fixture
def march(group):
    return group.inbox / "march.pdf"


def test_a_mistyped_fix_still_fails_the_total_and_the_right_one_publishes(exorcist, group, march):
    wrong = exorcist("fix", march, *TOTAL, "--to", "7,054", "--who", "Ana")
    assert wrong.exit_code == 1 and "7,054" in wrong.output.split("is held")[1]
    assert exorcist("fix", march, "--undo", "last", "--who", "Ana").exit_code == 1
    assert exorcist("fix", march, *TOTAL, "--to", "7,045", "--who", "Ana", "--why", "erratum").exit_code == 0
    [line] = exorcist("fix", march, "--list").output.splitlines()
    assert line.endswith("Changed “7,945” to “7,045”, page 1 (Ana: erratum)")
    assert process_document(group, march.name).route == "publish"


def test_rows_are_dropped_and_added_by_their_labels(exorcist, march):
    exorcist("fix", march, *TOTAL, "--to", "7,045")
    assert exorcist("fix", march, "--row", "Birchwood", "--drop-row").exit_code == 1
    assert (
        exorcist("fix", march, "--row", "Ashford", "--add-below", 'Birchwood,"2,629",367,"2,996"').exit_code
        == 0
    )


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (("--row", "Atlantis", "--column", "adults", "--to", "1"), "no such cell"),
        (("--row", "Ashford", "--to", "1"), "Say where"),
        (("--row", "Ashford", "--add-below", "a,b"), "has 4 columns"),
        (("--field", "year", "--to", "1"), "no field named year"),
        (("--undo", "c-00000000"), "not a correction in force"),
        (TOTAL, "Give one of"),
    ],
)
def test_a_fix_that_names_nothing_is_refused_and_saves_nothing(exorcist, group, march, words, said):
    answer = exorcist("fix", march, *words)
    assert answer.exit_code == 2 and said in answer.output and not group.corrections.exists()


def test_an_approval_publishes_the_misprint_until_the_table_changes(exorcist, march):
    assert exorcist("approve", march, "--why", "the county confirmed the rows").exit_code == 0
    assert exorcist("fix", march, "--field", "month", "--to", "April 2024").exit_code == 0
    assert exorcist("fix", march, "--row", "1", "--column", "district", "--to", "Ashby").exit_code == 1


def test_the_overlay_marks_the_suspect_where_it_is_printed(exorcist, march, tmp_path):
    assert exorcist("show", march, "--format", "png", "--out", tmp_path).exit_code == 1
    image = Image.open(tmp_path / "march-page-1.png")

    def is_marked(x, y):
        around = image.crop([round(edge * 150 / 72) for edge in (x, y, x + 60, y + 26)])
        return STYLES["suspect"][0] in {colour for _, colour in around.getcolors(1 << 20)}

    assert is_marked(360, 346) and not is_marked(360, 200)


def test_the_offline_file_works_alone_and_shows_markup_as_text(exorcist, march, tmp_path, page, monkeypatch):
    markup = "</script><img src=x><b>"
    exorcist("fix", march, "--row", "Ashford", "--column", "district", "--to", markup, "--why", markup)
    monkeypatch.chdir(tmp_path)
    exorcist("show", march)
    requests = []
    page.on("request", lambda request: request.url.startswith("data:") or requests.append(request.url))
    page.goto((tmp_path / "march.html").as_uri())
    expect(page.locator("#banner")).to_contain_text("A total does not add up")
    page.locator('.paper [data-cell="1,0,1,0"]').click()
    expect(page.locator("#tables .chosen")).to_contain_text(markup)
    expect(page.locator("#inspector")).to_contain_text("pdfplumber")
    assert page.locator("#inspector canvas").count() == 1 and page.locator("img, b").count() == 1
    assert requests == [page.url]
