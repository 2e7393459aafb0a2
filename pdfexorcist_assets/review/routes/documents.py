"""The page view of one document: what it shows, and the corrections that it sends."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from starlette.background import BackgroundTask
from starlette.responses import Response

from pdfexorcist_assets.groups.correction_entries import Editor
from pdfexorcist_assets.groups.history import history_warnings
from pdfexorcist_assets.groups.links import dagster_link
from pdfexorcist_assets.groups.publication import require_same_file
from pdfexorcist_assets.model.correction import Correction, actions
from pdfexorcist_assets.model.document import Document
from pdfexorcist_assets.model.errors import ExorcistError, UsageError
from pdfexorcist_assets.review.changes import Change, OvertakenError
from pdfexorcist_assets.review.context import Visit, as_json, route
from pdfexorcist_assets.review.downloads import MEDIA_TYPES, packed
from pdfexorcist_assets.review.joining import joined
from pdfexorcist_assets.review.judging import NotReadError
from pdfexorcist_assets.review.pictures import Picture, picture
from pdfexorcist_assets.review.selection import repeated_areas
from pdfexorcist_assets.review.snapshot import Snapshot
from pdfexorcist_assets.review.subject import Subject, last_repair
from pdfexorcist_assets.review.view import overview, page_view, row_at_line
from pdfexorcist_assets.store.locks import load_progress
from pdfexorcist_assets.store.recipe_log import recipe_changes


def document_page(visit: Visit) -> Response:
    subject, url = visit.subject(), visit.context.dagster_url
    group = subject.job.group.name if subject.job else None
    query = (
        {"group": group, "name": subject.name}
        if group
        else {key: visit.text(key) for key in ("upload", "selection")}
    )
    in_dagster = dagster_link(url, group, subject.name) if url and group else None
    return visit.page("document.html", name=subject.name, query=query, in_dagster=in_dagster)


def state(visit: Visit) -> Response:
    return as_json(_state(visit.subject()))


def summary(visit: Visit) -> Response:
    subject = visit.subject()
    try:
        snapshot = visit.context.judge.snapshot(subject)
    except NotReadError:
        return as_json(_state(subject) | {"overview": None})
    state, job = _state(subject), subject.job
    warnings = history_warnings(job.group, [job.name]) if job and state["state"] == "publish" else {}
    view = overview(snapshot, subject, warnings.get(subject.name, ()))
    return as_json(state | {"overview": view})


def page(visit: Visit) -> Response:
    subject = visit.subject()
    stored = visit.context.judge.snapshot(subject).page(visit.number("page", 1))
    row = row_at_line(stored, visit.number("line", 0)) if visit.text("line") else visit.number("row", 0)
    seen = {"edition": subject.edition, "repair": last_repair(subject.entries, stored.number)}
    response = as_json(page_view(stored, row, subject.recipe, seen) | seen | {"row": row})
    response.background = BackgroundTask(_load_ahead, visit, subject)
    return response


def page_picture(visit: Visit) -> Response:
    context, number, job = visit.context, visit.number("page", 1), None
    if visit.text("upload"):
        document, settings = visit.upload().document, context.reading.settings
    else:
        subject = visit.subject()
        job = subject.job
        document, settings = _at_home(subject, context.judge.snapshot(subject)), context.reading.settings
        settings = subject.recipe.settings(settings) if subject.recipe else settings
    tag = f'"{document.sha256[:24]}-{number}"'

    def draw() -> Picture:
        drawn = picture(context.drawing, document, settings, number)
        if job:
            require_same_file(job)
        return drawn

    found = context.pictures.get(tag, draw)
    size = {"x-page-size": f"{found.width:.2f} {found.height:.2f}"}
    return Response(found.content, media_type=found.media_type, headers=size)


def correct(visit: Visit) -> Response:
    change, subject = Change.model_validate_json(visit.body), visit.subject()
    change.require_edition(subject.edition, subject.name)
    judge = visit.context.judge
    if change.action == "supply" and not (subject.recipe and change.field in subject.recipe.fields):
        raise UsageError(f"The recipe has no field named {change.field}.")

    def entries(editor: Editor) -> Sequence[Correction]:
        if (
            change.action == "approve"
            and change.revision != replace(subject, entries=editor.entries).revision
        ):
            raise OvertakenError
        return change.entries(editor, partial(judge.page, subject, editor.read))

    address = change.cell.address if change.cell else ""
    saved, _ = judge.correct(subject, change.who, change.why, entries, address)
    undone = {entry.undoes for entry in saved}
    said = [entry.summary for entry in subject.entries if entry.id in undone]
    return as_json({"saved": [entry.id for entry in saved], "undone": said})


def download(visit: Visit) -> Response:
    subject = visit.subject()
    result = visit.context.judge.result(subject)
    if subject.job is None:
        pages = partial(visit.context.reading.pages, result.voted.document)
        result = joined(result, repeated_areas(visit.upload(), visit.areas()), pages)
    name, content = packed(result, visit.text("format"))
    disposition = {"content-disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
    return Response(content, media_type=MEDIA_TYPES[Path(name).suffix], headers=disposition)


def _state(subject: Subject) -> dict[str, Any]:
    job = subject.job
    if job is None:
        return {"state": "upload", "revision": subject.revision, "edition": subject.edition}
    progress = load_progress(job.group).get(job.name)
    settled = job.record.route if job.record and not job.due() else "waiting"
    return {
        "state": "reading" if progress else settled,
        "progress": progress,
        "revision": subject.revision,
        "edition": subject.edition,
        "lapsed": len(actions(subject.lapsed)),
        "recipeChanges": [{"id": c.id, "what": c.what, "when": c.when} for c in recipe_changes(job.group)],
        "stale": bool(job.record and job.record.stale),
        "duplicateOf": job.duplicate_of,
    }


def _at_home(subject: Subject, snapshot: Snapshot) -> Document:
    document = snapshot.summary.document
    if document is None or subject.job is None or subject.job.file is None:
        raise NotReadError(f"{subject.name} has no page to show.")
    return replace(document, path=str(subject.job.file.path))


def _load_ahead(visit: Visit, subject: Subject) -> None:
    """While a person looks at a held document, judge it, so that their first correction need not."""
    if subject.job and subject.job.record and subject.job.record.route != "publish":
        with suppress(ExorcistError):
            visit.context.judge.result(subject)


ROUTES = [
    route("GET", "/documents/{group}/{name:path}", document_page),
    route("GET", "/uploads/{upload}/check", document_page),
    route("GET", "/api/state", state),
    route("GET", "/api/summary", summary),
    route("GET", "/api/page", page),
    route("GET", "/api/picture", page_picture),
    route("GET", "/api/download", download),
    route("POST", "/api/corrections", correct),
]
