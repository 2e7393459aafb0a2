"""Where a document stands with the warehouse, in the words that every view of it uses."""

from collections.abc import Sequence
from typing import Literal

from pdfexorcist_assets.model.recipe import RESERVED_TABLES
from pdfexorcist_assets.store.records import DocumentState

Standing = Literal["published", "stale", "withdrawn", "held", "duplicate", "removed"]

HELD: tuple[Standing, ...] = ("stale", "withdrawn", "held")
MEANINGS: dict[Standing, str] = {
    "published": "Its rows are in the warehouse.",
    "stale": "It is held. The rows of its earlier edition stay published.",
    "withdrawn": "It is held, and the rows that it had published are withdrawn.",
    "held": "It is held, and has no published rows.",
    "duplicate": "It is a copy of another file, and has no published rows.",
    "removed": "It has left the inbox, and has no published rows.",
}


def standing_of(record: DocumentState) -> Standing:
    if record.route == "duplicate" or record.route == "removed":
        return record.route
    if record.route == "publish":
        return "published"
    return "stale" if record.stale else "withdrawn" if record.withdrawn else "held"


def row_count(record: DocumentState) -> int:
    """Of its tables. The row of its fields counts only where a recipe has nothing else."""
    rows: Sequence[tuple[str, int]] = record.published.rows if record.published else ()
    counts = [count for table, count in rows if table not in RESERVED_TABLES]
    return sum(counts or [count for _, count in rows])
