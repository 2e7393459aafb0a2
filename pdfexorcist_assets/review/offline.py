"""The page view as one HTML file, which needs no server and can reach none."""

import base64
import hashlib
from collections.abc import Mapping, Sequence
from typing import Any

from markupsafe import Markup

from pdfexorcist_assets.model.recipe import Recipe
from pdfexorcist_assets.review.markup import STATIC, STYLES, VIEWER_SCRIPTS, fill
from pdfexorcist_assets.review.pictures import Picture
from pdfexorcist_assets.review.snapshot import Snapshot
from pdfexorcist_assets.review.view import WINDOW_ROWS, page_view
from pdfexorcist_assets.store.outcomes import StoredPage

MOST_STRETCHES = 5  # of a long table


def offline_page(
    name: str,
    overview: dict[str, Any],
    snapshot: Snapshot,
    numbers: Sequence[int],
    pictures: Mapping[int, Picture],
    recipe: Recipe | None,
) -> str:
    script = "\n".join((STATIC / file).read_text("utf-8") for file in (*VIEWER_SCRIPTS, "offline.js"))
    style = "\n".join((STATIC / file).read_text("utf-8") for file in STYLES)
    given = {
        "overview": overview | {"included": numbers},
        "pages": {number: _stretches(snapshot.page(number), overview, recipe) for number in numbers},
        "pictures": {number: _embedded(picture) for number, picture in pictures.items()},
    }
    policy = f"default-src 'none'; img-src data:; script-src '{_hash(script)}'; style-src '{_hash(style)}'"
    return fill(
        "offline.html", name=name, given=given, policy=policy, script=Markup(script), style=Markup(style)
    )


def _stretches(page: StoredPage, overview: dict[str, Any], recipe: Recipe | None) -> list[dict[str, Any]]:
    """The stretches of rows that have a problem, and then the first ones."""
    cells = (p["cell"] for p in overview["problems"] if p.get("cell") and p["page"] == page.number)
    troubled = (int(cell.split(",")[2]) // WINDOW_ROWS * WINDOW_ROWS for cell in cells)
    every = range(0, max((grid.n_rows for grid in page.grids), default=0), WINDOW_ROWS)
    starts = list(dict.fromkeys((0, *troubled, *every)))[:MOST_STRETCHES]
    return [page_view(page, start, recipe) | {"first": start, "end": start + WINDOW_ROWS} for start in starts]


def _embedded(picture: Picture) -> dict[str, Any]:
    url = f"data:{picture.media_type};base64,{base64.b64encode(picture.content).decode()}"
    return {"url": url, "width": picture.width, "height": picture.height}


def _hash(text: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}"
