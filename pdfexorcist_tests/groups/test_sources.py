import base64
import io
import json
import zipfile
from contextlib import nullcontext

import pytest

from pdfexorcist_assets.groups.sources import downloaded, fetch
from pdfexorcist_assets.model.document import Limits, Settings
from pdfexorcist_assets.model.errors import RecipeError, UnreadableError
from pdfexorcist_assets.store import codec
from pdfexorcist_assets.store.inbox import hash_file
from pdfexorcist_assets.store.places import slug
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
    site.serve("/a.pdf", edition())
    with web_site() as other:
        links = ("a.pdf", "gone.pdf", f"{site.url}/absolute.pdf", f"{other.url}/a.pdf")
        site.serve("/", "".join(f'<a href="{link}">.</a>' for link in links).encode())
        assert "sesame" not in repr(fetch(folder.group))
    assert (len(site.requests), [h["Authorization"] for _, h, _ in other.requests]) == (4, [None])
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


def test_a_link_is_read_as_a_browser_reads_it(folder, site):
    source(folder, f"{site.url}/", links="région|year")
    page = '<meta charset="windows-1252"><a href="a.csv?year=2024&region=north">.</a>'
    page += '<a href="é.csv?q=é">Région</a>'
    site.serve("/", (200, {"Content-Type": "text/html"}, page.encode("cp1252")))
    site.serve("/a.csv?year=2024&region=north", CSV)
    site.serve("/%C3%A9.csv?q=%E9", CSV)
    assert changes(folder) == [("new", "a.csv"), ("new", "é.csv")]


@pytest.mark.parametrize(
    ("queries", "files"),
    [
        (("ver=1", "ver=1", "ver=2", "ver=3"), 1),
        (("id=7&sfvrsn=a1_2", "sfvrsn=b7_4&id=7"), 1),
        (("1700000000", "1700009999"), 1),
        (("X-Amz-Signature=ab&X-Amz-Date=1", "X-Amz-Signature=cd&X-Amz-Date=2"), 1),
        (("session=2023", "session=2024"), 2),
        (("202401", "202402"), 2),
        (("year=2023&ver=1", "year=2024&ver=2"), 2),
    ],
)
def test_a_link_with_a_new_version_replaces_its_file_and_one_with_a_new_year_does_not(
    folder, site, queries, files
):
    source(folder, f"{site.url}/", links="csv")
    for query in queries:
        site.serve("/", f'<a href="a.csv?{query}">.</a>'.encode())
        site.serve(f"/a.csv?{query}", latest := CSV + f"{query},2\n".encode())
        fetch(folder.group)
    assert (len(inbox(folder)), latest in inbox(folder).values()) == (files, True)


def test_a_key_in_a_query_is_in_no_message_and_leaves_the_ledger_of_an_earlier_release(folder, site):
    path = "/a.csv?year=2024&api_key=sesame&x=opensesame123"
    source(folder, site.url + path)
    folder.drop("a.csv", CSV)
    ledger = folder.data / "_published" / "_catalog" / "sources" / slug("clinics")
    known = {"name": "a.csv", "sha256": hash_file(folder.group.inbox / "a.csv"), "conditions": {}}
    codec.save(ledger, {site.url + path: known})
    site.serve(path, CSV + b"Bray,2\n", (403, {}, b""))
    changed, failed = fetch(folder.group) + fetch(folder.group)
    assert (changed.change, changed.detail) == ("changed", "a.csv")
    assert "a.csv?year=2024&api_key=…&x=… was not downloaded" in failed.detail
    assert "sesame" not in repr((changed, failed, codec.load(ledger, dict)))


def zipped(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, body in members.items():
            archive.writestr(name, body)
    return content.getvalue()


def test_an_archive_is_unpacked_and_each_of_its_reports_is_followed(folder, site):
    source(folder, f"{site.url}/get")
    members = {"../../may.pdf": edition(1), "2023/a.csv": CSV, "2024/a.csv": CSV * 2, "README.txt": b"Hello"}
    members |= {"__MACOSX/._may.pdf": b"\0\5", "run.exe": b"MZ"}
    first, second = zipped(members), zipped({**members, "../../may.pdf": edition(2), "bad.pdf": b"<html>"})
    site.serve("/get", first, first, second)
    assert changes(folder) == [("new", name) for name in ("may.pdf", "2023-a.csv", "2024-a.csv")]
    assert [change for change, _ in changes(folder)] == ["unchanged"] * 3
    assert [change for change, _ in changes(folder)] == ["changed", "unchanged", "unchanged", "failed"]
    assert site.statuses("/get") == [200, 304, 200]
    assert inbox(folder) == {"may.pdf": edition(2), "2023-a.csv": CSV, "2024-a.csv": CSV * 2}


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (zipped({"a.csv": CSV * 100_000}), "unpacks to 3 MB"),
        (zipped({"notes.doc": b"x"}), "with 0 PDFs"),
        (zipped({"a.csv": CSV})[:-30], "cut off"),
        (zipped({"[Content_Types].xml": b"", "word/media/logo.png": b""}), "no workbook"),
        (b"<html><table><tr><td>1</table>", "save it as .xlsx"),
    ],
    ids=["large", "no report", "cut off", "a letter", "HTML"],
)
def test_what_is_no_workbook_and_no_archive_of_reports_is_refused(folder, site, monkeypatch, body, cause):
    monkeypatch.setattr(folder.session, "settings", Settings(limits=Limits(file_mb=1)))
    source(folder, f"{site.url}/a.xls")
    site.serve("/a.xls", body)
    [(change, detail)] = changes(folder)
    assert (change, cause in detail, inbox(folder)) == ("failed", True, {}), detail


def test_an_archive_of_one_report_stands_for_it(folder, site):
    site.serve("/a.zip", zipped({"a.csv": CSV}), zipped({"a.csv": CSV, "b.csv": CSV}))
    with downloaded(f"{site.url}/a.zip", folder.session) as path:
        assert (path.name, path.read_bytes()) == ("a.csv", CSV)
    with pytest.raises(UnreadableError, match="several"), downloaded(f"{site.url}/a.zip", folder.session):
        pass


def test_a_download_that_is_still_open_is_deleted_later_as_windows_needs(folder, site, monkeypatch):
    def in_use(*_, **__):
        raise PermissionError(13, "The file is being used by another process")

    site.serve("/a.csv", CSV)
    later = []
    with monkeypatch.context() as windows, downloaded(f"{site.url}/a.csv", folder.session) as path:
        windows.setattr("os.unlink", in_use)
        windows.setattr("atexit.register", lambda *call: later.append(call))
    assert path.exists()
    [(remove, argument)] = later
    remove(argument)
    assert not path.parent.exists()
