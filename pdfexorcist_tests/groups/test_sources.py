import base64
import json
from contextlib import nullcontext

import pytest

from pdfexorcist_assets.groups.sources import fetch
from pdfexorcist_assets.model.errors import RecipeError
from pdfexorcist_tests.group_folder import exorcist
from pdfexorcist_tests.publisher import web_site
from pdfexorcist_tests.samples.clinic_visits import PLAIN_RECIPE, edition

CSV = b"district,adults\nAshford,1\n"


@pytest.fixture
def site(folder, monkeypatch):
    monkeypatch.setattr("pdfexorcist_assets.groups.sources.Session", lambda _: nullcontext(folder.session))
    with web_site() as site:
        yield site


def source(folder, url, **keys):
    lines = [f"{key} = {json.dumps(value)}" for key, value in {"url": url, **keys}.items()]
    folder.group.recipe.write_text("\n".join([PLAIN_RECIPE, "[source]", *lines]))


def changes(folder):
    return [(file.change, file.detail) for file in fetch(folder.group)]


def inbox(folder):
    return {path.name: path.read_bytes() for path in folder.group.inbox.iterdir()}


def test_a_fixed_address_is_fetched_only_when_it_changes_and_the_old_file_is_kept(folder, site):
    source(folder, f"{site.url}/report.pdf")
    site.serve("/report.pdf", edition(1), edition(1), edition(2))
    assert [changes(folder) for _ in range(3)] == [
        [(c, "report.pdf")] for c in ("new", "unchanged", "changed")
    ]
    assert site.statuses("/report.pdf") == [200, 304, 200]
    assert inbox(folder) == {"report.pdf": edition(2)}
    [kept] = folder.data.glob("_published/_history/clinics/_replaced/*")
    assert kept.read_bytes() == edition(1)
    folder.run()
    assert folder.documents() == {"report.pdf"}


def test_the_same_bytes_from_a_server_without_validators_touch_nothing(folder, site):
    source(folder, f"{site.url}/report.pdf")
    site.serve("/report.pdf", (200, {}, edition()))
    fetch(folder.group)
    before = (folder.group.inbox / "report.pdf").stat()
    assert changes(folder) == [("unchanged", "report.pdf")]
    assert (folder.group.inbox / "report.pdf").stat().st_ctime_ns == before.st_ctime_ns


def test_with_keep_a_changed_file_is_a_further_edition(folder, site):
    source(folder, f"{site.url}/report.pdf", keep=True)
    site.serve("/report.pdf", edition(1), edition(2))
    assert [changes(folder)[0][0] for _ in range(3)] == ["new", "new", "unchanged"]
    assert [content for _, content in sorted(inbox(folder).items())] == [edition(1), edition(2)]


def test_links_match_by_address_or_text_and_a_dead_one_stops_no_other(folder, site):
    source(folder, f"{site.url}/reports/", links=r"visits-\d+\.pdf|March visits")
    page = """<a href="visits-0.pdf">gone</a> <A HREF='visits-1.pdf#page=2'>January</A>
        <a href="/about.pdf">Us</a>
        <a href="../get?id=3&amp;x=1"><b>March</b>\n visits</a> <a href="visits-1.pdf">again</a>
        <a href="file:///visits-9.pdf">local</a> <a href="http://[">broken</a>"""
    site.serve("/reports/", page.encode())
    site.serve("/reports/visits-1.pdf", edition(1))
    site.serve("/get?id=3&x=1", edition(3))
    assert [change for change, _ in changes(folder)] == ["failed", "new", "new"]
    assert inbox(folder) == {"visits-1.pdf": edition(1), "get.pdf": edition(3)}


def test_a_page_without_a_matching_link_is_a_failure(folder, site):
    source(folder, f"{site.url}/", links="visits")
    site.serve("/", b'<a href="about.html">We have moved</a>')
    [(change, detail)] = changes(folder)
    assert (change, "0 of the 1 links" in detail) == ("failed", True)


def test_two_addresses_and_a_persons_file_never_overwrite_each_other(folder, site):
    source(folder, f"{site.url}/", links="pdf")
    site.serve("/", b"".join(b'<a href="%s.pdf">.</a>' % path for path in (b"1/a", b"2/a", b"1/b", b"2/b")))
    folder.drop("a.pdf", edition(9))
    site.serve("/1/a.pdf", edition(1))
    site.serve("/2/a.pdf", edition(2))
    site.serve("/1/b.pdf", edition(3), edition(4))
    site.serve("/2/b.pdf", edition(3))
    for _ in range(3):
        fetch(folder.group)
    assert sorted(inbox(folder).values()) == sorted(map(edition, (1, 2, 3, 4, 9)))
    assert inbox(folder)["a.pdf"] == edition(9)


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("a.pdf", edition(), (200, {"Content-Type": "application/pdf"}, b"<html>Please log in</html>")),
        ("a.pdf", edition(), (404, {}, edition(2))),
        ("a.pdf", edition(), edition(2)[:900]),
        ("a.pdf", edition(), b""),
        ("a.csv", CSV, b"\xef\xbb\xbf\n<!DOCTYPE html>\n<p>Sorry, try later\n<p>Or, call us"),
        ("a.csv", CSV, b'{"error": "quota",\n "retry": 1,\n "code": 2}'),
        ("a.csv", CSV, b"Service unavailable.\nPlease, try later.\n"),
    ],
    ids=["login page", "404", "truncated", "empty", "page for csv", "json for csv", "message for csv"],
)
def test_an_error_page_never_replaces_a_report(folder, site, name, good, bad):
    source(folder, f"{site.url}/{name}")
    site.serve(f"/{name}", good, bad)
    assert [changes(folder)[0][0] for _ in range(2)] == ["new", "failed"]
    assert inbox(folder) == {name: good}


def test_a_password_in_the_address_is_sent_and_never_shown_or_stored(folder, site):
    source(folder, site.url.replace("//", "//ann:sesame@"), links="pdf")
    site.serve("/", b'<a href="a.pdf">.</a><a href="gone.pdf">.</a>')
    site.serve("/a.pdf", edition())
    assert "sesame" not in repr(fetch(folder.group))
    assert {headers["Authorization"] for _, headers, _ in site.requests} == {
        f"Basic {base64.b64encode(b'ann:sesame').decode()}"
    }


@pytest.mark.parametrize(
    ("keys", "advice"),
    [
        ({"url": "example.org/a"}, "https://"),
        ({"links": "*.pdf"}, "regular"),
        ({"schedule": "daily"}, "cron"),
    ],
)
def test_a_mistyped_source_is_refused_with_advice(folder, site, keys, advice):
    source(folder, **{"url": site.url, **keys})
    with pytest.raises(RecipeError, match=advice):
        fetch(folder.group)


def test_the_command_says_what_changed(folder, site):
    assert exorcist(folder, "fetch").exit_code == 2
    source(folder, f"{site.url}/a.pdf")
    site.serve("/a.pdf", edition(), (410, {}, b""))
    first, second = exorcist(folder, "fetch"), exorcist(folder, "fetch", "clinics")
    assert (first.exit_code, second.exit_code) == (0, 2)
    assert first.output == "clinics: new: a.pdf\n1 new, 0 changed, 0 unchanged, 0 failed\n"
    assert "410 Gone" in second.output
