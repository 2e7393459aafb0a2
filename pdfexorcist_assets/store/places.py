"""Where everything lies under the data folder."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from pdfexorcist_assets.model.errors import UsageError

CATALOG = "_catalog"
HISTORY = "_history"

SLUG_CHARACTERS = 60
DIGEST_CHARACTERS = 12


@dataclass(frozen=True, slots=True)
class Group:
    """A folder of editions of one report."""

    data: Path
    name: str

    @property
    def folder(self) -> Path:
        return self.data / self.name

    @property
    def inbox(self) -> Path:
        return self.folder / "inbox"

    @property
    def recipe(self) -> Path:
        return self.folder / "recipe.toml"

    @property
    def corrections(self) -> Path:
        return self.folder / "corrections.csv"

    @property
    def suite(self) -> Path:
        return self.folder / "expectations.json"

    @property
    def exists(self) -> bool:
        return self.inbox.is_dir() or self.recipe.is_file()

    @property
    def work(self) -> Path:
        return self.data / "_work" / "groups" / self.name

    @property
    def published(self) -> Path:
        return published_folder(self.data) / self.name

    @property
    def records(self) -> Path:
        return published_folder(self.data) / CATALOG / "records" / self.name

    def table_file(self, table: str, document: str) -> str:
        """Where a document's rows are published, below _published."""
        folder = table if re.fullmatch(r"\w[\w -]{0,80}", table) else slug(table)
        return f"{self.name}/{folder}/{slug(document)}.parquet"

    def catalog_file(self, view: str, document: str) -> str:
        """Where its part of `documents`, `checks` or `cells` is published, below _published."""
        return f"{CATALOG}/{view}/{self.name}/{slug(document)}.parquet"

    def work_file(self, kind: str, document: str, suffix: str = "") -> Path:
        return self.work / kind / f"{slug(document)}{suffix}"


def published_folder(data: Path) -> Path:
    return data / "_published"


def warehouse_path(data: Path) -> Path:
    return published_folder(data) / "warehouse.duckdb"


def cache_folder(data: Path) -> Path:
    """For a Session's readings and pages."""
    return data / "_work" / "cache"


def alerts_folder(data: Path) -> Path:
    """What has been told, and what waits to be. Unlike _work it cannot be made again."""
    return data / "_alerts"


def slug(name: str) -> str:
    """A short file name that any file system accepts, and that no other name shares."""
    words = re.sub(r"[^A-Za-z0-9]+", "-", name)[:SLUG_CHARACTERS].strip("-")
    digest = hashlib.sha256(name.encode()).hexdigest()[:DIGEST_CHARACTERS]
    return f"{words}-{digest}" if words else digest


def list_groups(data: Path) -> list[Group]:
    """Every folder with an inbox or a recipe. Names that start with `_` or `.` are the product's own."""
    if not data.is_dir():
        return []
    groups = (Group(data.absolute(), folder.name) for folder in sorted(data.iterdir()))
    return [group for group in groups if not group.name.startswith(("_", ".")) and group.exists]


def known_groups(data: Path) -> list[Group]:
    """Also those whose folder is gone, but whose documents have records."""
    recorded = (Group(data.absolute(), path.name) for path in Group(data, "").records.glob("[!.]*/"))
    return sorted({*list_groups(data), *recorded}, key=lambda group: group.name)


def find_group(data: Path, name: str) -> Group:
    groups = {group.name: group for group in list_groups(data)}
    if name not in groups:
        known = f"The groups are: {', '.join(groups)}." if groups else "It has no groups yet."
        raise UsageError(f"{data} has no group {name!r}. {known} A group is a folder with an inbox/ in it.")
    return groups[name]
