"""What is wrong with a group now. An alert is one such condition, told once for as long as it lasts."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from pdfexorcist_assets.groups.addresses import document_link, group_link
from pdfexorcist_assets.groups.alerts.downloads import download_failures
from pdfexorcist_assets.groups.freshness import freshness
from pdfexorcist_assets.groups.inputs import digest
from pdfexorcist_assets.groups.standing import HELD, MEANINGS, standing_of
from pdfexorcist_assets.groups.survey import GroupSurvey
from pdfexorcist_assets.store import mirror
from pdfexorcist_assets.store.records import DocumentState

AlertKind = Literal["held", "withdrawn", "download", "recipe", "overdue", "mirror"]
LISTED_REASONS = 5


@dataclass(frozen=True, slots=True)
class Alert:
    id: str  # the same for as long as the condition lasts, whatever its wording
    kind: AlertKind
    group: str
    title: str
    reasons: tuple[str, ...]
    link: str


def conditions(found: GroupSurvey) -> Iterator[Alert]:
    group = found.group

    def alert(kind: AlertKind, subject: object, title: str, reason: str) -> Alert:
        name = _id(group.name, kind, subject)
        return Alert(name, kind, group.name, f"{group.name}: {title}", (reason,), group_link(group))

    for record in found.records:
        if standing_of(record) in HELD or record.withdrawn:
            yield _of_document(found, record)
    if failure := mirror.last_failure(group):
        yield alert("mirror", "", "the mirror is behind", failure)
    if found.error:
        yield alert("recipe", "", "nothing can be published", found.error)
        return
    for address, reason in download_failures(group).items() if found.recipe and found.recipe.source else ():
        yield alert("download", address, "a download failed", reason)
    fresh = freshness(found)
    if fresh.overdue:
        yield alert("overdue", "", "an edition is overdue", fresh.describe())


def _of_document(found: GroupSurvey, record: DocumentState) -> Alert:
    """A hold that withdraws rows is one alert. Only other bytes, or a new start, make it another."""
    group, held = found.group, standing_of(record) in HELD
    kind: AlertKind = "withdrawn" if record.withdrawn else "held"
    more = len(record.reasons) - LISTED_REASONS
    reasons = [*record.reasons[:LISTED_REASONS], *([f"… and {more:,} more."] if more > 0 else [])]
    return Alert(
        _id(group.name, record.name, held, record.inputs.source),
        kind,
        group.name,
        f"{group.name}/{record.name} is {kind}",
        (*reasons, MEANINGS[standing_of(record)] if held else "Its rows are withdrawn."),
        document_link(group, record.name) if held else group_link(group),
    )


def _id(*parts: object) -> str:
    return digest(repr(parts).encode())
