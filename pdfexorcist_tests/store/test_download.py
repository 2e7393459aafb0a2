import threading
import time
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pdfexorcist_assets.store import download as downloading
from pdfexorcist_assets.store import pacing
from pdfexorcist_assets.store.download import TRIES, DownloadError, download, safe_name, web_client
from pdfexorcist_tests.publisher import web_site

PDF = b"%PDF-1.7 a report"


@pytest.fixture
def site():
    with web_site() as site:
        yield site


@pytest.fixture
def waits(monkeypatch):
    waits = []
    clock = SimpleNamespace(sleep=waits.append, monotonic=lambda: time.monotonic() + sum(waits))
    monkeypatch.setattr(downloading, "time", clock)
    monkeypatch.setattr(pacing, "time", clock)
    return waits


@pytest.fixture
def get(site, tmp_path, waits):
    def get(path, most_mb=1, conditions=None):
        with web_client() as client:
            return download(client, site.url + path, tmp_path / "body", most_mb, conditions)

    return get


def test_a_busy_server_is_asked_again_when_it_says(site, get, waits, tmp_path):
    later = format_datetime(datetime.now(UTC) + timedelta(seconds=100), usegmt=True)
    site.serve(
        "/a", (429, {"Retry-After": "7"}, b""), (503, {"Retry-After": later}, b""), (500, {}, b""), PDF
    )
    assert get("/a").name == "a.pdf"
    assert (tmp_path / "body").read_bytes() == PDF
    assert (waits[0], 60 < waits[1] <= 100, waits[2]) == (7, True, 4)


@pytest.mark.parametrize(
    ("answer", "tries", "cause"),
    [
        ((404, {}, b""), 1, "404 Not Found"),
        ((503, {"Retry-After": "soon"}, b""), TRIES, "503"),
        ((429, {"Retry-After": "86400"}, b""), 1, "asks to wait 86400 s"),
        ((200, {"Content-Length": 500}, PDF), TRIES, "complete message body"),
        ((304, {}, b""), 1, "304"),
        ((200, {"Content-Length": 2_000_000}, PDF), 1, "larger than 1 MB"),
        ((200, {"Content-Length": None}, PDF * 100_000), 1, "larger than 1 MB"),
    ],
    ids=["missing", "busy", "closed for a day", "cut off", "unasked 304", "large", "large, undeclared"],
)
def test_a_failure_names_its_cause(site, get, answer, tries, cause):
    site.serve("/a", answer)
    with pytest.raises(DownloadError, match=cause):
        get("/a")
    assert len(site.requests) == tries


def test_a_429_slows_the_requests_for_the_servers_other_files(site, waits, tmp_path):
    site.serve("/a", (429, {"Retry-After": "7"}, b""), PDF)
    site.serve("/b", PDF, (429, {"Retry-After": "3600"}, b""))
    with web_client() as client, web_site() as other:
        other.serve("/c", PDF)
        for url in (f"{site.url}/a", f"{site.url}/b", f"{other.url}/c"):
            download(client, url, tmp_path / "body", 1)
        assert (len(waits), waits[0], 0 < waits[1] <= pacing.FIRST_GAP_SECONDS) == (2, 7, True)
        for path in ("/b", "/a"):
            with pytest.raises(DownloadError, match=r"asks to wait 3\d+ s"):
                download(client, site.url + path, tmp_path / "body", 1)
    assert site.statuses("/a") == [429, 200]


def test_a_redirect_is_followed_but_not_for_ever(site, get):
    site.serve("/latest", (302, {"Location": "/2024.pdf"}, b""))
    site.serve("/2024.pdf", PDF)
    site.serve("/loop", (302, {"Location": "/loop"}, b""))
    assert get("/latest").name == "2024.pdf"
    with pytest.raises(DownloadError, match="redirects"):
        get("/loop")


def test_a_silent_server_and_one_that_drips_are_given_up(site, get, monkeypatch):
    done = threading.Event()
    site.serve("/silent", lambda handler: done.wait(30))
    site.serve("/slow", PDF)
    monkeypatch.setattr(downloading, "WHOLE_SECONDS", 0)
    with pytest.raises(DownloadError, match="still arriving"):
        get("/slow")
    monkeypatch.setattr(downloading, "SILENCE_SECONDS", 0.05)
    with pytest.raises(DownloadError, match="did not answer in time"):
        get("/silent")
    done.set()


def test_it_asks_again_by_date_where_there_is_no_tag(site, get):
    date = "Mon, 01 Jan 2024 00:00:00 GMT"
    site.serve("/a", (200, {"Last-Modified": date}, PDF), (304, {}, b""))
    assert get("/a", conditions=get("/a").conditions) is None
    assert site.requests[1][1]["If-Modified-Since"] == date


@pytest.mark.parametrize(
    ("path", "given_name", "body", "name"),
    [
        ("/files/R%C3%A9sum%C3%A9%202024.PDF?v=2", None, PDF, "Résumé 2024.pdf"),
        ("/get.php?id=3", None, b"PK\x03\x04", "get.php.xlsx"),
        ("/export/", None, b"a,b\n1,2", "export.csv"),
        ("/", None, PDF, "download.pdf"),
        ("/get", 'filename="../../recipe.toml"', PDF, "recipe.toml.pdf"),
        ("/get", "filename*=UTF-8''%E5%A0%B1%E5%91%8A.pdf", PDF, "報告.pdf"),
        ("/get", "filename=\"__.pdf\"; filename*=utf-8''%E5%A0%B1%E5%91%8A.pdf", PDF, "報告.pdf"),
        ("/get", "filename*=iso-8859-1'en'%E9t%E9.pdf; filename=ete.pdf", PDF, "été.pdf"),
        ("/get", 'filename="May%202024.pdf"', PDF, "May 2024.pdf"),
    ],
)
def test_a_file_is_named_by_the_server_or_the_address(site, get, path, given_name, body, name):
    site.serve(path, (200, {"Content-Disposition": given_name and f"attachment; {given_name}"}, body))
    assert get(path).name == name


@given(st.text() | st.text("./\\~$- a\0", max_size=400))
def test_any_name_becomes_one_visible_file(given_name):
    name = safe_name(given_name, ".pdf")
    assert not set(name) & set("/\\\0\n:")
    assert name[0] not in ".-~ "
    assert len(name.encode()) < 200
