"""The failures of each group's last download, kept until the next one."""

from pathlib import Path
from typing import TYPE_CHECKING

from pdfexorcist_assets.model.errors import ExorcistError, RecipeError, UsageError
from pdfexorcist_assets.store import codec
from pdfexorcist_assets.store.places import Group, alerts_folder, slug

if TYPE_CHECKING:
    from pdfexorcist_assets.groups.sources import Fetched


def fetch_noting_failures(group: Group) -> "list[Fetched]":
    from pdfexorcist_assets.groups.sources import fetch

    try:
        fetched = fetch(group)
    except (RecipeError, UsageError):  # a broken recipe has an alert of its own
        raise
    except (ExorcistError, OSError) as error:
        codec.save(_path(group), {"": str(error)})
        raise
    if failures := {file.url: file.detail for file in fetched if file.change == "failed"}:
        codec.save(_path(group), failures)
    else:
        _path(group).unlink(missing_ok=True)
    return fetched


def download_failures(group: Group) -> dict[str, str]:
    """What went wrong, by address."""
    return codec.load(_path(group), dict[str, str]) or {}


def _path(group: Group) -> Path:
    return alerts_folder(group.data) / "downloads" / slug(group.name)
