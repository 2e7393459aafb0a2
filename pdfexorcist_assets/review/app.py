"""The review pages as an ASGI application."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from pdfexorcist_assets.model.errors import ExorcistError
from pdfexorcist_assets.review.adopt import NameTakenError
from pdfexorcist_assets.review.changes import OvertakenError
from pdfexorcist_assets.review.context import ReviewContext, Visit, as_json
from pdfexorcist_assets.review.markup import STATIC
from pdfexorcist_assets.review.routes import documents, files, mappings, queue, selecting
from pdfexorcist_assets.review.safety import Guard
from pdfexorcist_assets.review.uploads import MissingError, TooLargeError, UnopenedError

UPLOAD_MB = 500
STATUSES = {MissingError: 404, OvertakenError: 409, NameTakenError: 409, TooLargeError: 413}

log = logging.getLogger(__name__)


def create_app(
    data: Path, dagster_url: str | None = None, token: str | None = None, upload_mb: float = UPLOAD_MB
) -> Starlette:
    """Without a token, it answers only requests from this machine to a loopback name."""
    context = ReviewContext(data, dagster_url, upload_mb)

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        try:
            yield
        finally:
            context.close()

    expected = (ExorcistError, ValidationError, HTTPException, OSError, ClientDisconnect)
    app = Starlette(
        routes=[
            *(route for module in (queue, documents, files, selecting, mappings) for route in module.ROUTES),
            Mount("/static", StaticFiles(directory=STATIC)),
        ],
        middleware=[Middleware(Guard, token=token)],
        exception_handlers=dict.fromkeys((*expected, Exception), _explain),
        lifespan=lifespan,
    )
    app.state.context = context
    return app


def _explain(request: Request, error: Exception) -> Response:
    status, message = _words(error)
    visit = Visit(request)
    if request.url.path.startswith(f"{visit.root}/api/"):
        needs = {"needs": error.needs} if isinstance(error, UnopenedError) else {}
        return as_json({"error": message.encode(errors="replace").decode()} | needs, status)
    return visit.page("message.html", status, message=message)


def _words(error: Exception) -> tuple[int, str]:
    if isinstance(error, ExorcistError):
        return STATUSES.get(type(error), 400), str(error)
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return 400, f"That cannot be used: {' '.join(map(str, first['loc']))}: {first['msg']}."
    if isinstance(error, HTTPException):
        return error.status_code, "There is no such page." if error.status_code == 404 else error.detail
    if isinstance(error, ClientDisconnect):
        return 400, "The upload was cut off. Try again."
    if isinstance(error, OSError):
        log.warning("The data folder cannot be used: %s", error)
        return 500, f"The data folder cannot be used: {error.strerror}."
    return 500, "This met a fault in the program. The terminal that runs it shows where; please report it."
