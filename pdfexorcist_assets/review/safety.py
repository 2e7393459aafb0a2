"""Who may use the pages, and what a browser may do with them."""

import hashlib
import hmac
import ipaddress
from urllib.parse import unquote, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pdfexorcist_assets.model.errors import UsageError

COOKIE = "exorcist_review"
TOKEN_CHARACTERS = 16
HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
}


def is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return host.lower() == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def require_token(host: str, token: str | None) -> None:
    """Call it before listening on `host`."""
    if not is_loopback(host) and len(token or "") < TOKEN_CHARACTERS:
        raise UsageError(
            f"Other machines can reach {host or 'that address'}, so the review pages need a token of at "
            f"least {TOKEN_CHARACTERS} characters. Give one, or serve on 127.0.0.1."
        )


class Guard:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app = app
        self._secret = _digest(token) if token else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                headers.setdefault("cache-control", "no-cache")
            await send(message)

        refusal = self._refusal(Request(scope)) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, with_headers)

    def _refusal(self, request: Request) -> Response | None:
        host = request.headers.get("host", "")
        if self._secret is None:
            # A site that points its own name at 127.0.0.1 gives itself away by the Host that it sends.
            if not (is_loopback(_hostname(host)) and request.client and is_loopback(request.client.host)):
                return PlainTextResponse("Without a token, these pages answer only at localhost.", 403)
        elif any(hmac.compare_digest(_digest(token), self._secret) for token in _tokens(request)):
            return self._admit(request, self._secret)
        elif not hmac.compare_digest(request.cookies.get(COOKIE, "").encode(), self._secret.encode()):
            advice = "Open the link with ?token= that you were given by whoever runs them."
            return PlainTextResponse(f"These pages need their token. {advice}", 401)
        own = (f"http://{host}".lower(), f"https://{host}".lower())
        if request.method not in ("GET", "HEAD") and request.headers.get("origin", "").lower() not in own:
            return PlainTextResponse("Changes are taken only from the review pages themselves.", 403)
        return None

    @staticmethod
    def _admit(request: Request, secret: str) -> Response:
        """Moves the token from the address, where it would be copied along with a link, into a cookie."""
        path = "/" + request.scope["raw_path"].decode("latin-1").lstrip("/\\")
        query = request.url.remove_query_params("token").query
        response = RedirectResponse(f"{path}?{query}" if query else path, 303)
        response.set_cookie(COOKIE, secret, httponly=True, secure=request.url.scheme == "https")
        return response


def _tokens(request: Request) -> list[str]:
    """A form sends a space as "+", but in a pasted token, as base64 has it, that sign stands for itself."""
    pairs = (pair.partition("=") for pair in request.scope["query_string"].decode("latin-1").split("&"))
    pasted = [text for name, _, value in pairs if name == "token" for text in (value, unquote(value))]
    return [request.query_params.get("token", ""), *pasted]


def _hostname(host: str) -> str:
    try:
        return "" if "@" in host else urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
