"""A publisher's web site on loopback."""

import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from zlib import crc32


class Site:
    def __init__(self):
        self.url, self.answers, self.requests = "", {}, []

    def serve(self, path, *answers):
        """Each answer is a body, (status, headers, body), or a function of the handler. The last repeats."""
        self.answers[path] = list(answers)

    def statuses(self, path):
        return [status for asked, _, status in self.requests if asked == path]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server.site
        answers = site.answers.get(self.path) or [(404, {}, b"<html>Not found</html>")]
        answer = answers.pop(0) if len(answers) > 1 else answers[0]
        if isinstance(answer, bytes):
            tag = f'"{crc32(answer)}"'
            answer = (304, {}, b"") if self.headers["If-None-Match"] == tag else (200, {"ETag": tag}, answer)
        site.requests.append((self.path, self.headers, None if callable(answer) else answer[0]))
        with suppress(ConnectionError):
            answer(self) if callable(answer) else self.reply(*answer)

    def reply(self, status, headers, body):
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def web_site():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.site = Site()
        server.site.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server.site
        finally:
            server.shutdown()
