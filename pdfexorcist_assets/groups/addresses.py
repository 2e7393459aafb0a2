"""Where the review pages are served, for the links that other processes make."""

import os
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from pdfexorcist_assets.groups.links import REVIEW_PORT, review_link
from pdfexorcist_assets.store.atomic import write_bytes
from pdfexorcist_assets.store.places import Group


def review_url(data: Path) -> str:
    """The one that the environment names, else the one that `exorcist up` last had."""
    if given := os.environ.get("EXORCIST_REVIEW_URL"):
        return given.rstrip("/")
    with suppress(OSError):
        return _path(data).read_text("utf-8")
    return f"http://127.0.0.1:{REVIEW_PORT}"


def announce_review_url(data: Path, url: str) -> bool:
    """Returns whether the links made so far lead elsewhere."""
    before = review_url(data)
    write_bytes(_path(data), url.encode())
    return review_url(data) != before


def group_link(group: Group) -> str:
    return f"{review_url(group.data)}/groups/{quote(group.name, safe='')}"


def document_link(group: Group, name: str) -> str:
    return review_link(review_url(group.data), group.name, name)


def _path(data: Path) -> Path:
    return data / "_work" / "review-address"
