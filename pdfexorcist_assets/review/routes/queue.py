"""The first page: every group's documents, with those that need a person on top."""

from collections import Counter
from typing import Any

from starlette.responses import Response

from pdfexorcist_assets.groups.history import history_warnings
from pdfexorcist_assets.groups.status import group_status
from pdfexorcist_assets.review.context import Visit, route
from pdfexorcist_assets.review.uploads import list_uploads
from pdfexorcist_assets.store.places import Group, list_groups

STATES = {
    "review": "Needs review",
    "quarantine": "Quarantined",
    "reading": "Reading",
    "waiting": "Waiting",
    "publish": "Published",
    "duplicate": "Duplicate",
}
HELD = ("review", "quarantine")
MOST_OF_A_GROUP = 12  # on the first page
MOST_DONE = 3  # of those, the ones that need nothing
MOST_ON_A_PAGE = 200


def queue(visit: Visit) -> Response:
    groups = [_listing(visit, group) for group in list_groups(visit.context.data)]
    for group in groups:
        busy = sum(count for state, count in group["counts"].items() if state not in ("publish", "duplicate"))
        group["shown"] = group["documents"][: min(busy + MOST_DONE, MOST_OF_A_GROUP)]
    groups.sort(key=lambda group: (not (group["held"] or group["error"]), not group["documents"]))
    return visit.page("queue.html", groups=groups, uploads=list_uploads(visit.context.data), states=STATES)


def group_page(visit: Visit) -> Response:
    group, start = _listing(visit, visit.group()), visit.number("start", 0)
    group["shown"] = group["documents"][start : start + MOST_ON_A_PAGE]
    return visit.page("group.html", group=group, states=STATES, start=start, step=MOST_ON_A_PAGE)


def _listing(visit: Visit, group: Group) -> dict[str, Any]:
    status = group_status(group)
    present = [document for document in status.documents if document.state in STATES]
    published = tuple((d.name, d.record.inputs) for d in present if d.record and d.record.published)
    warnings = visit.context.warnings.get((group.name, published), lambda: history_warnings(group))
    # Editions are usually named for their dates, so the last name is the newest.
    documents = sorted(
        present, key=lambda d: (-list(STATES).index(d.state), d.name in warnings, d.name), reverse=True
    )
    counts = Counter(document.state for document in documents)
    return {
        "name": group.name,
        "error": status.error,
        "has_recipe": group.recipe.is_file(),
        "documents": documents,
        "counts": counts,
        "warnings": warnings,
        "held": sum(count for state, count in counts.items() if state in HELD),
    }


ROUTES = [route("GET", "/", queue), route("GET", "/groups/{group}", group_page)]
