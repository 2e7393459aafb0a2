"""The version of all that lies in _published: rows, records, history and views."""

from pathlib import Path

from pdfexorcist_assets.model.errors import ExorcistError
from pdfexorcist_assets.store.atomic import replacing
from pdfexorcist_assets.store.codec import FORMAT_VERSION
from pdfexorcist_assets.store.places import CATALOG, published_folder


def require_known_format(data: Path) -> None:
    """A newer release's records would read as absent here, and its files would be overwritten."""
    try:
        version = _marker(data).read_text(errors="replace").strip()
    except (FileNotFoundError, NotADirectoryError):
        return
    if not version.isdecimal():
        raise ExorcistError(f"{_marker(data)} is damaged. It holds a version, such as {FORMAT_VERSION}.")
    if int(version) > FORMAT_VERSION:
        raise newer_format(str(published_folder(data)), int(version))


def claim_format(data: Path, scratch: Path) -> None:
    """Before anything in _published is changed."""
    require_known_format(data)
    if not _marker(data).exists():
        with replacing(_marker(data), durable=True, scratch=scratch) as partial:
            partial.write_text(f"{FORMAT_VERSION}\n")


def newer_format(place: str, version: int) -> ExorcistError:
    return ExorcistError(
        f"{place} is in format {version}, and this release knows format {FORMAT_VERSION}: "
        "upgrade pdfexorcist-assets."
    )


def _marker(data: Path) -> Path:
    return published_folder(data) / CATALOG / "format"
