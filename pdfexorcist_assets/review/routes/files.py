"""Remove a document or a group, and open a document that lacks its password or its encoding."""

from functools import partial

from pydantic import BaseModel
from starlette.responses import Response

from pdfexorcist_assets.groups.retirement import remove_file, retire_group
from pdfexorcist_assets.model.document import Document, known_encoding
from pdfexorcist_assets.model.errors import UnreadableError
from pdfexorcist_assets.review.changes import OvertakenError
from pdfexorcist_assets.review.context import Visit, as_json, route
from pdfexorcist_assets.review.unlocking import unlock
from pdfexorcist_assets.review.uploads import for_the_page
from pdfexorcist_assets.store.recipe_edits import set_encoding
from pdfexorcist_assets.store.recipe_log import logged


class Opening(BaseModel):
    password: str = ""
    encoding: str = ""


def remove_document(visit: Visit) -> Response:
    """The queue shows no edition, and so names none."""
    if visit.text("edition"):
        _require_edition(visit)
    remove_file(visit.group(), visit.text("name"))
    return as_json({})


def remove_group(visit: Visit) -> Response:
    retire_group(visit.group())
    return as_json({})


def open_document(visit: Visit) -> Response:
    given, group, name = Opening.model_validate_json(visit.body), visit.group(), _require_edition(visit)
    if not given.password:
        with logged(group, f"Text files are in {given.encoding}"):
            set_encoding(group.recipe, known_encoding(given.encoding))
        return as_json({})
    path = group.inbox / name
    try:
        visit.context.reading.call(
            Document(str(path), name, "", 0, "pdf", 0), partial(unlock, path, given.password)
        )
    except UnreadableError as error:
        raise for_the_page(str(error)) from None
    return as_json({})


def _require_edition(visit: Visit) -> str:
    subject = visit.subject()
    if visit.text("edition") != subject.edition:
        raise OvertakenError(f"{subject.name} was replaced by another edition while you were looking at it")
    return subject.name


ROUTES = [
    route("DELETE", "/api/document", remove_document),
    route("DELETE", "/api/group", remove_group),
    route("POST", "/api/open", open_document),
]
