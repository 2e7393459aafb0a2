"""Upload a file, choose its tables, and keep the choice as a recipe."""

import secrets
from urllib.parse import unquote

from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from pdfexorcist_assets.groups.summary import split_pages
from pdfexorcist_assets.model.correction import standing
from pdfexorcist_assets.pipeline.judge import judge
from pdfexorcist_assets.review import uploads
from pdfexorcist_assets.review.adopt import into_inbox, new_group
from pdfexorcist_assets.review.context import Visit, as_json, route
from pdfexorcist_assets.review.drafts import TriedRecipe, best_recipe
from pdfexorcist_assets.review.likeness import is_alike
from pdfexorcist_assets.review.selection import Area, Selection, from_tabula, load_selection, save_selection
from pdfexorcist_assets.review.view import page_view
from pdfexorcist_assets.store.corrections import load_corrections
from pdfexorcist_assets.store.outcomes import StoredPage


class Areas(BaseModel):
    areas: tuple[Area, ...]


class Naming(BaseModel):
    name: str


async def receive(request: Request) -> Response:
    """The body is the file. With a group, it goes to that inbox."""
    visit = Visit(request)
    context, name = visit.context, visit.text("name")
    group = await run_in_threadpool(visit.group) if visit.text("group") else None
    uploads.require_size(
        uploads.safe_name(name), int(request.headers.get("content-length", 0)), context.upload_mb
    )
    path = await uploads.receive(context.data, name, request.stream(), context.upload_mb)
    opening = {"password": unquote(request.headers.get("x-password", "")), "encoding": visit.text("encoding")}
    upload = await run_in_threadpool(
        uploads.admit, path, context.reading, for_a_group=group is not None, **opening
    )
    if group is None:
        return as_json({"link": visit.link("uploads", upload.id)})
    await run_in_threadpool(into_inbox, group, upload, bool(visit.text("replace")))
    return as_json({"link": visit.link("documents", group.name, upload.document.name)})


def select_page(visit: Visit) -> Response:
    upload = visit.upload()
    document = upload.document
    given = {
        "query": {"upload": upload.id, "selection": secrets.token_hex(8)},
        "pages": document.pages,
        "kind": document.kind,
        "selection": load_selection(upload, visit.text("selection")).model_dump(mode="json"),
    }
    return visit.page("select.html", name=document.name, upload=upload.id, given=given)


def detect(visit: Visit) -> Response:
    number = visit.number("page", 1)
    voted = visit.context.selector.detect(visit.upload(), number)
    areas = [Area(pages=str(grid.page), box=grid.box, found=grid.index).model_dump() for grid in voted.grids]
    return as_json({"areas": areas, "problems": [problem.message for problem in voted.problems]})


def preview(visit: Visit) -> Response:
    upload, number = visit.upload(), visit.number("page", 1)
    voted = visit.context.selector.vote(upload, Areas.model_validate_json(visit.body).areas, only=number)
    entries = standing(load_corrections(upload.corrections), upload.document.sha256)
    own = [entry for entry in entries if entry.anchor.page == number]
    result = judge(visit.context.reading.for_repairs(voted, None, own), corrections=own)
    [stored] = split_pages(result) or [StoredPage(number, (), (), ())]
    return as_json(page_view(stored) | {"problems": [problem.message for problem in result.problems]})


def read(visit: Visit) -> Response:
    """One page of a download, so that the page can show how far it is."""
    areas = Areas.model_validate_json(visit.body).areas
    visit.context.selector.vote(visit.upload(), areas, only=visit.number("page", 1))
    return as_json({})


def alike(visit: Visit) -> Response:
    upload, area = visit.upload(), Area.model_validate_json(visit.body)
    grids, models = (visit.context.selector.grids(upload, area, visit.number(n, 1)) for n in ("page", "like"))
    return as_json({"alike": any(not models or is_alike(grid, models[0]) for grid in grids)})


def keep(visit: Visit) -> Response:
    save_selection(visit.upload(), Selection.model_validate_json(visit.body), visit.text("selection"))
    return as_json({})


def import_template(visit: Visit) -> Response:
    areas, beyond = from_tabula(visit.body, visit.upload().document.pages)
    return as_json({"areas": [area.model_dump() for area in areas], "beyond": beyond})


def draft(visit: Visit) -> Response:
    """What the recipe would publish, before it is saved."""
    tried = _recipe(visit)
    return as_json({"tables": tried.tables, "notes": tried.notes, "text": tried.text})


def save_recipe(visit: Visit) -> Response:
    upload, name = visit.upload(), Naming.model_validate_json(visit.body).name
    group = new_group(visit.context.data, name, upload, lambda: _recipe(visit).text)
    return as_json({"link": visit.link("documents", group.name, upload.document.name)})


def _recipe(visit: Visit) -> TriedRecipe:
    context, upload, areas = visit.context, visit.upload(), visit.areas()
    subject = context.selector.subject(upload, areas)

    def best() -> TriedRecipe:
        shown = context.judge.result(subject)
        return best_recipe(context.reading, context.selector, upload, areas, shown, subject.entries)

    return context.recipes.get(subject.revision, best)


def remove(visit: Visit) -> Response:
    uploads.discard(visit.upload())
    return as_json({})


ROUTES = [
    Route("/api/uploads", receive, methods=["POST"]),
    route("DELETE", "/api/upload", remove),
    route("GET", "/uploads/{upload}", select_page),
    route("POST", "/api/detect", detect),
    route("POST", "/api/preview", preview),
    route("POST", "/api/read", read),
    route("POST", "/api/alike", alike),
    route("PUT", "/api/selection", keep),
    route("POST", "/api/template", import_template),
    route("POST", "/api/draft", draft),
    route("POST", "/api/recipe", save_recipe),
]
