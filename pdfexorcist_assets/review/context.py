"""What the request handlers share, and the small conventions of their requests and answers."""

from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from pdfexorcist_assets.groups.plan import find_job
from pdfexorcist_assets.groups.stages import open_session
from pdfexorcist_assets.model.errors import UsageError
from pdfexorcist_assets.pipeline.session import Session
from pdfexorcist_assets.review.drafts import TriedRecipe
from pdfexorcist_assets.review.judging import Judge
from pdfexorcist_assets.review.markup import fill
from pdfexorcist_assets.review.memo import Memo
from pdfexorcist_assets.review.pictures import Picture
from pdfexorcist_assets.review.selection import Area, Selector, load_selection
from pdfexorcist_assets.review.subject import Subject, in_inbox
from pdfexorcist_assets.review.uploads import MissingError, TooLargeError, Upload, find_upload
from pdfexorcist_assets.store.places import Group, list_groups

BODY_BYTES = 5_000_000  # of any request but an upload
READERS = 2  # so that drawing an area does not wait for the search through a long upload
PICTURES_IN_MEMORY = 24
GROUPS_IN_MEMORY = 256
DRAFTS_IN_MEMORY = 16


class ReviewContext:
    def __init__(self, data: Path, dagster_url: str | None, upload_mb: float) -> None:
        self.data, self.dagster_url, self.upload_mb = data.absolute(), dagster_url, upload_mb
        self.reading = open_session(self.data, jobs=READERS)
        self.drawing = Session(jobs=1)
        self.pictures: Memo[Picture] = Memo(PICTURES_IN_MEMORY)
        self.warnings: Memo[dict[str, list[str]]] = Memo(GROUPS_IN_MEMORY)
        self.recipes: Memo[TriedRecipe] = Memo(DRAFTS_IN_MEMORY)
        self.selector = Selector(self.reading)
        self.judge = Judge(self.reading)

    def close(self) -> None:
        self.reading.close()
        self.drawing.close()


class Visit:
    """One request. A name from its address is only ever looked up in a listing, never joined to a path."""

    def __init__(self, request: Request, body: bytes = b"") -> None:
        self.request, self.body = request, body
        self.context: ReviewContext = request.app.state.context
        self.root: str = request.scope.get("root_path", "")

    def text(self, name: str) -> str:
        return self.request.path_params.get(name) or self.request.query_params.get(name, "")

    def number(self, name: str, default: int) -> int:
        text = self.text(name) or str(default)
        if not (text.isascii() and text.isdigit() and len(text) < 10):
            raise UsageError(f"The {name} must be a whole number.")
        return int(text)

    def group(self) -> Group:
        for group in list_groups(self.context.data):
            if group.name == self.text("group"):
                return group
        raise MissingError(f"There is no group named {self.text('group')}.")

    def upload(self) -> Upload:
        return find_upload(self.context.data, self.text("upload"))

    def areas(self) -> tuple[Area, ...]:
        return load_selection(self.upload(), self.text("selection")).areas

    def subject(self) -> Subject:
        if self.text("upload"):
            return self.context.selector.subject(self.upload(), self.areas())
        group = self.group()
        try:
            return in_inbox(find_job(group, self.text("name")))
        except UsageError:
            raise MissingError(f"{group.name} has no document named {self.text('name')}.") from None

    def link(self, *parts: str) -> str:
        return self.root + "/" + "/".join(quote(part, safe="") for part in parts)

    def page(self, template: str, status: int = 200, **values: Any) -> Response:
        text = fill(template, root=self.root, link=self.link, dagster=self.context.dagster_url, **values)
        return HTMLResponse(text, status)


def as_json(content: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(content), status, media_type="application/json")


def route(method: str, path: str, handler: Callable[[Visit], Response]) -> Route:
    """The handler runs in a thread, with the body read and limited."""
    endpoint: Callable[[Request], Awaitable[Response]] = partial(_handle, handler)
    return Route(path, endpoint, methods=[method], name=handler.__name__)


async def _handle(handler: Callable[[Visit], Response], request: Request) -> Response:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > BODY_BYTES:
            raise TooLargeError("That is too much to send at once.")
    return await run_in_threadpool(handler, Visit(request, bytes(body)))
