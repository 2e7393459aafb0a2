"""A webhook and a mail server on loopback, which keep what they are sent."""

import email.policy
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from pdfexorcist_tests.servers import free_port


class Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.server.status == 200:
            self.server.posts.append(body | {"path": self.path})
        self.send_response(self.server.status)
        self.send_header("Content-Length", "2")
        self.end_headers()
        self.wfile.write(b"ok")

    def log_message(self, *_):
        pass


@contextmanager
def webhook():
    """Yields it with `url`, the `posts` that it took, and the `status` that it answers with."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Hook) as server:
        server.url, server.posts, server.status = f"http://127.0.0.1:{server.server_port}", [], 200
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class Mailbox:
    def __init__(self):
        self.port, self.messages = free_port(), []

    async def handle_DATA(self, server, session, envelope):
        self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"


@contextmanager
def mail_server():
    controller = pytest.importorskip("aiosmtpd.controller", reason="aiosmtpd is not installed")
    mailbox = Mailbox()
    server = controller.Controller(
        mailbox, "127.0.0.1", mailbox.port, server_hostname="localhost", ready_timeout=60
    )
    server.start()
    try:
        yield mailbox
    finally:
        server.stop()
