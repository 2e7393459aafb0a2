import json
import re

import pytest

from pdfexorcist_assets.model.errors import UsageError
from pdfexorcist_assets.review.markup import STATIC
from pdfexorcist_assets.review.safety import require_token
from pdfexorcist_assets.review.uploads import safe_name
from pdfexorcist_tests.samples import clinic_visits

TOKEN = "correct-horse-battery"
MARCH = {"group": "visits", "name": "march.pdf"}
MARKUP = "<img src=x>&'"


def uploaded(group):
    return list((group.data / "_work" / "uploads").rglob("*"))


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.7", "newsroom.example", "localhost.example"])
def test_any_address_but_loopback_needs_a_token_that_is_not_short(host):
    for token in (None, "", "secret"):
        with pytest.raises(UsageError, match="need a token"):
            require_token(host, token)
    assert require_token(host, TOKEN) is None


@pytest.mark.parametrize(
    ("host", "peer", "status"),
    [
        ("localhost:3001", "127.0.0.1", 200),
        ("127.0.0.1:3001", "::1", 200),
        ("rebound.example:3001", "127.0.0.1", 403),
        ("127.0.0.1.example", "127.0.0.1", 403),
        ("localhost:3001", "192.0.2.7", 403),
    ],
)
def test_without_a_token_only_this_machine_by_its_own_name_is_answered(connect, host, peer, status):
    with connect(host, peer) as client:
        assert client.get("/").status_code == status


def test_the_token_guards_every_route_and_moves_into_a_cookie(connect):
    with connect("newsroom.example", "192.0.2.7", token=TOKEN) as client:
        for path in ("/", "/?token=wrong", "/?token=é", "/static/base.css", "/api/summary?group=visits"):
            assert client.get(path).status_code == 401
        admitted = client.get("/documents/visits/march.pdf", params={"token": TOKEN})
        assert admitted.status_code == 200 and "token" not in str(admitted.url)
        cookie = admitted.history[0].headers["set-cookie"]
        assert "HttpOnly" in cookie and TOKEN not in cookie
        assert client.get("/api/summary", params=MARCH).status_code == 200


@pytest.mark.parametrize("written", ["a+b/c%2Bd+0123456789=", "a%2Bb%2Fc%252Bd%2B0123456789%3D"])
def test_a_token_works_in_the_link_as_it_is_and_escaped(connect, written):
    with connect("newsroom.example", "192.0.2.7", token="a+b/c%2Bd+0123456789=") as client:
        assert client.get(f"/?token={written}").status_code == 200


@pytest.mark.parametrize("origin", ["http://other.example", "http://localhost:3000", "null", ""])
def test_no_change_is_taken_from_another_origin(client, origin):
    changes = [route for route in client.app.routes if set(getattr(route, "methods", ())) - {"GET", "HEAD"}]
    assert len(changes) >= 8
    for route in changes:
        [method] = route.methods
        assert client.request(method, route.path, params=MARCH, headers={"origin": origin}).status_code == 403


@pytest.mark.parametrize("declared", [True, False])
def test_an_upload_past_the_limit_is_cut_off_and_leaves_nothing(connect, group, declared):
    with connect(upload_mb=0.01) as client:
        body = b"x" * 20_000
        answer = client.post("/api/uploads?name=big.pdf", content=body if declared else iter([body]))
    assert answer.status_code == 413 and "0.01 MB" in answer.json()["error"] and not uploaded(group)


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("../../recipe.toml", "recipe.toml"),
        ("C:\\Users\\ana\\May.pdf", "May.pdf"),
        ("..", "document"),
        (".hidden.pdf", "hidden.pdf"),
        ("a\x00\n.pdf", "a__.pdf"),
        ("NUL.pdf", "_NUL.pdf"),
        ("é" * 300 + ".pdf", "é" * 75 + ".pdf"),
    ],
)
def test_a_file_s_name_cannot_lead_out_of_its_folder(given, kept):
    assert safe_name(given) == kept


def test_an_upload_lands_in_the_inbox_and_replaces_nothing_unasked(client, group):
    before, new = (group.inbox / "march.pdf").read_bytes(), clinic_visits.edition(3)
    query = {"group": "visits", "name": "../../march.pdf"}
    assert client.post("/api/uploads", params=query, content=new).status_code == 409
    assert (group.inbox / "march.pdf").read_bytes() == before
    assert client.post("/api/uploads", params=query | {"replace": "yes"}, content=new).status_code == 200
    assert [path.read_bytes() for path in group.data.parent.rglob("march.pdf")] == [new]


def test_bad_uploads_get_a_plain_message_and_the_server_goes_on(client, group):
    good = clinic_visits.edition(1)
    for content in (b"", b"<html>not a report</html>", good[:200], b"\x89PNG\r\n\x1a\n" + b"\0" * 40):
        answer = client.post("/api/uploads?name=report.pdf", content=content)
        message = answer.json()["error"]
        assert answer.status_code == 400 and "report.pdf" in message and str(group.data) not in message
    assert not uploaded(group)
    assert client.post("/api/uploads?name=report.pdf", content=good).status_code == 200


@pytest.mark.parametrize(
    "path",
    [
        "/documents/visits/..%2Frecipe.toml",
        "/documents/_work/x",
        "/api/picture?group=..&name=march.pdf",
        "/api/picture?upload=../groups",
        "/static/..%2Fapp.py",
    ],
)
def test_an_address_reaches_only_what_is_listed(client, path):
    assert client.get(path).status_code == 404


def test_a_file_s_name_is_never_markup(client, group):
    (group.inbox / "march.pdf").rename(group.inbox / f"{MARKUP}.pdf")
    for path in ("/", "/groups/visits", f"/documents/visits/{MARKUP}.pdf", f"/documents/visits/{MARKUP}"):
        answer = client.get(path)
        assert "&lt;img src=x&gt;" in answer.text and "<img" not in answer.text
        assert "script-src 'self';" in answer.headers["content-security-policy"]


def test_the_scripts_parse_no_text_as_markup_and_name_no_other_host():
    sources = "".join(path.read_text("utf-8") for path in STATIC.iterdir())
    assert not re.search(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write|eval\(", sources)
    assert re.findall(r"https?://[^/\"]+", sources) == ["http://www.w3.org"]  # SVG's namespace


@pytest.mark.parametrize(
    "body", ["", "{", "[]", json.dumps({"action": "set", "who": "Ana", "cell": {"key": "x"}})]
)
def test_a_malformed_change_gets_a_message_and_saves_nothing(client, group, body):
    answer = client.post("/api/corrections", params=MARCH, content=body)
    assert answer.status_code == 400 and answer.json()["error"] and not group.corrections.exists()
