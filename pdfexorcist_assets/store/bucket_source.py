"""The documents under a prefix in a bucket, as a group's source."""

import re
from pathlib import Path
from typing import Any

from pdfexorcist_assets.store import bucket
from pdfexorcist_assets.store.download import SUFFIXES, Download, DownloadError, file_name

CHUNK_BYTES = 8 << 20
# The keys under which the storages' listings say that an object has changed.
VERSION_KEYS = ("ETag", "etag", "generation", "LastModified", "last_modified", "size")


class BucketSource:
    def __init__(self, url: str, pattern: str | None, most_mb: int) -> None:
        """Lists it. `url` is a prefix, which is taken for a folder, or one object."""
        self._url, self._most_mb = url, most_mb
        try:
            with bucket.opened(url) as (storage, root):
                listed = storage.find(root, detail=True)
        except bucket.BucketError as error:
            raise DownloadError(f"{url} was not listed: {error}.") from None
        self._objects: dict[str, tuple[str, str, dict[str, Any]]] = {}
        for path, details in sorted(listed.items()):
            name = path.removeprefix(root).strip("/")
            if path == root or (path.startswith(f"{root}/") and _is_wanted(name, pattern)):
                address = f"{url.rstrip('/')}/{name}" if name else url
                self._objects[address] = path, name.replace("/", "-") or path, details
        if not self._objects:
            sought = f"whose path matches {pattern!r}" if pattern else "that is a document"
            raise DownloadError(f"{url} has no file {sought}. Check the address, and the right to list it.")

    @property
    def urls(self) -> list[str]:
        return list(self._objects)

    def get(self, url: str, target: Path, conditions: dict[str, str] | None) -> Download | None:
        """None if the listing says that it has not changed."""
        path, name, details = self._objects[url]
        version = {"version": " ".join(str(details[key]) for key in VERSION_KEYS if key in details)}
        if conditions == version:
            return None
        if details["size"] > self._most_mb * 1e6:
            raise DownloadError(
                f"{url} is larger than {self._most_mb} MB. Raise the limit file_mb if that is right."
            )
        try:
            # Not `get`, which would take the brackets of a name for a pattern.
            with (
                bucket.opened(self._url) as (storage, _),
                storage.open(path) as body,
                target.open("wb") as file,
            ):
                while file.tell() <= details["size"] and (chunk := body.read(CHUNK_BYTES)):
                    file.write(chunk)
        except bucket.BucketError as error:
            raise DownloadError(f"{url} was not downloaded: {error}.") from None
        if target.stat().st_size != details["size"]:
            raise DownloadError(f"{url} changed while it was being downloaded. The next fetch takes it.")
        return Download(file_name(name, target), url, "", version)


def _is_wanted(name: str, pattern: str | None) -> bool:
    if not name or re.search(r"(^|/)(\.|~\$)", name):
        return False
    return (
        bool(re.search(pattern, name, re.IGNORECASE))
        if pattern
        else name.lower().endswith((*SUFFIXES, ".zip"))
    )
