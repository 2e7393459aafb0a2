import json
import os
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pymupdf
import pytest

from pdfexorcist_assets import register
from pdfexorcist_assets.engines.plugins import vision
from pdfexorcist_assets.engines.survey import identify
from pdfexorcist_assets.model.document import Limits, Settings
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.pipeline.session import Session
from pdfexorcist_assets.store.recipes import parse_recipe
from pdfexorcist_tests.samples.permits import HEADER, ROWS

pytestmark = pytest.mark.usefixtures("plug_ins")

SPLIT = ("pymupdf", "pdfium", "odd", "vision")


def completion(text, finish="stop"):
    return 200, json.dumps({"choices": [{"message": {"content": text}, "finish_reason": finish}]})


@pytest.fixture
def endpoint(monkeypatch):
    """A server that gives its `replies` in turn, the last for ever, and keeps the `requests`."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.requests.append((self.path, self.headers["Authorization"], body))
            status, reply = server.replies[min(len(server.requests), len(server.replies)) - 1]
            if status is None:
                return time.sleep(2)
            self.send_response(status)
            self.send_header("Retry-After", "0")
            self.end_headers()
            return self.wfile.write(reply.encode())

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.requests = []
    threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
    monkeypatch.setenv("EXORCIST_VISION_URL", f"http://127.0.0.1:{server.server_port}/v1")
    monkeypatch.setenv("EXORCIST_VISION_MODEL", "small")
    monkeypatch.setenv("EXORCIST_VISION_KEY", "key")
    monkeypatch.delenv("EXORCIST_VISION_READS", raising=False)
    yield server
    server.shutdown()
    server.server_close()


def disputed_cell(path, engines=SPLIT, **settings):
    """The cell that prints 877, which one of three engines misreads."""

    @register("odd", boxes=True)
    def odd(path):
        words = pymupdf.open(path)[0].get_text("words")
        yield 1, [(w[0], w[2], w[3], w[4].replace("877", "871"), w[1]) for w in words]

    with Session(Settings(engines=engines, **settings)) as session:
        return session.vote(session.identify(path)).grids[0].matrix()[2][1]


def test_it_is_never_asked_unless_it_is_named(permits, endpoint):
    assert disputed_cell(permits, SPLIT[:-1]).status == "unresolved"
    assert endpoint.requests == []


def test_it_reads_only_the_disputed_word_and_completes_a_majority(permits, endpoint):
    endpoint.replies = [(429, ""), completion("877")]
    cell = disputed_cell(permits)
    assert (cell.text, cell.status) == ("877", "verified")
    assert "vision" in cell.ballots[0].engines
    assert [request[:2] for request in endpoint.requests] == [("/v1/chat/completions", "Bearer key")] * 2


@pytest.mark.parametrize("text", ["999", "871"])
def test_it_verifies_nothing_alone_or_in_a_minority(permits, endpoint, text):
    endpoint.replies = [completion(text)]
    cell = disputed_cell(permits)
    assert (cell.text, cell.status) == ("877", "unresolved")


def test_it_can_read_whole_pages(permits, endpoint, monkeypatch):
    monkeypatch.setenv("EXORCIST_VISION_READS", "pages")
    endpoint.replies = [
        completion("\n".join(f"| {' | '.join(row)} |" for row in [HEADER, ["---"] * 4, *ROWS]))
    ]
    assert disputed_cell(permits).status == "verified"
    assert len(endpoint.requests) == 1


def test_it_points_at_the_pages_of_a_missing_table(permits, endpoint):
    endpoint.replies = [completion("Yes.")]
    recipe = parse_recipe('[tables.t]\ncolumns = { area = "text", dwellings = "int" }', "recipe.toml")
    with Session(Settings(engines=("vision",))) as session:
        [problem] = session.vote(session.identify(permits), recipe).problems
    assert problem.blocking
    assert 'pages = "1"' in problem.message


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((429, ""), "429"),
        ((401, '{"error": {"message": "Wrong token: key"}}'), "401 Unauthorized: Wrong token: …"),
        ((400, "No such\nmodel"), "400 Bad Request: No such model"),
        ((200, "<html>"), "not a chat completion"),
        ((200, '{"choices": []}'), "not a chat completion"),
        (completion(None), "no text"),
        (completion("87", "length"), "cut off"),
        ((None, ""), "in time"),
    ],
)
def test_a_bad_reply_is_a_failure_and_never_a_ballot(permits, endpoint, reply, cause):
    endpoint.replies = [reply]
    settings = Settings(limits=Limits(page_seconds=1.5 if reply[0] is None else 60))
    with pytest.raises(vision.VisionError, match=cause):
        vision.VisionReader(identify(permits, settings), settings).crop(1, Box(200, 110, 240, 125))
    assert len(endpoint.requests) == (vision.TRIES if reply[0] == 429 else 1)


def test_options_that_the_endpoint_refuses_are_dropped_once_and_for_all(permits, endpoint):
    refusals = (
        "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens'.",
        "Unsupported value: 'temperature' does not support 0 with this model.",
    )
    endpoint.replies = [*((400, json.dumps({"error": {"message": r}})) for r in refusals), completion("877")]
    reader = vision.VisionReader(identify(permits, Settings()), Settings())
    assert [reader.crop(1, Box(200, 110, 240, 125)) for _ in range(2)] == ["877"] * 2
    assert [sorted(body.keys() - {"model", "messages", "stream"}) for *_, body in endpoint.requests] == [
        ["max_tokens", "temperature"],
        ["max_completion_tokens", "temperature"],
        ["max_completion_tokens"],
        ["max_completion_tokens"],
    ]


@pytest.mark.skipif("EXORCIST_VISION_URL" not in os.environ, reason="no real vision endpoint is named")
def test_a_real_model_settles_the_dispute(permits):
    cell = disputed_cell(permits, limits=Limits(page_seconds=600))
    assert (cell.text, cell.status) == ("877", "verified"), cell.ballots
