"""What the UI shows for each asset.

A document's text goes only into text and table values, which the UI never reads as markup.
"""

import base64
from collections.abc import Iterable, Sequence
from typing import Any

import dagster as dg

from pdfexorcist_assets.defs.environment import review_url
from pdfexorcist_assets.groups.links import review_link
from pdfexorcist_assets.groups.picture import picture
from pdfexorcist_assets.groups.plan import Job
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.pipeline.session import EngineSummary, Session
from pdfexorcist_assets.store.outcomes import Agreement, Dissent, Summary
from pdfexorcist_assets.store.places import warehouse_path
from pdfexorcist_assets.store.records import DocumentState

Metadata = dict[str, Any]

LISTED_DISPUTES = 20
DISSENT_COLUMNS = {
    "page": "int",
    "table": "string",
    "row": "int",
    "column": "int",
    "label": "string",
    "read": "string",
    "winner": "string",
}


def table(columns: dict[str, str], rows: Iterable[Sequence[Any]]) -> dg.MetadataValue:
    return dg.MetadataValue.table(
        [dg.TableRecord(dict(zip(columns, row, strict=True))) for row in rows],
        dg.TableSchema([dg.TableColumn(name, type_) for name, type_ in columns.items()]),
    )


def review(job: Job, at: Dissent | None = None) -> Metadata:
    link = review_link(review_url(), job.group.name, job.name)
    if at and at.box:
        x, y = Box(*at.box).centre
        link += f"#page={at.page}&at={x:.0f},{y:.0f}"
    return {"review": dg.MetadataValue.url(link)}


def dissent_row(dissent: Dissent) -> tuple[Any, ...]:
    read = "(failed)" if dissent.text is None else dissent.text or "(blank)"
    winner = (dissent.winner or "(blank)") + (" (unresolved)" if dissent.status == "unresolved" else "")
    return dissent.page, dissent.table, dissent.row, dissent.column, dissent.label, read, winner


def of_document(job: Job) -> Metadata:
    size = job.file.stamp[0] if job.file else 0
    return {
        "group": job.group.name,
        "file": job.name,
        "sha256": job.inputs.source,
        "bytes": size,
        **review(job),
    }


def of_reading(summary: EngineSummary) -> Metadata:
    if summary.skipped:
        return {"skipped": summary.skipped}
    metadata: Metadata = {"version": summary.version, "pages": summary.pages, "words": summary.words}
    return metadata | failures(summary.failures)


def of_ballots(agreement: Agreement | None) -> Metadata:
    """For a reading that is known only through the vote."""
    if agreement is None:
        return {"skipped": "It was not asked on any page."}
    return {"ballots": agreement.cells} | failures(agreement.failures)


def failures(pages: Sequence[tuple[int, str]]) -> Metadata:
    return {"failures": table({"page": "int", "error": "string"}, pages)} if pages else {}


def of_vote(job: Job, session: Session, agreement: Sequence[Agreement]) -> Metadata:
    columns = {"engine": "string", "ballots": "int", "dissents": "int", "agreement": "string"}
    rows = [(a.engine, a.cells, a.dissents, _share(a)) for a in agreement if a.cells]
    metadata = {"agreement": table(columns, rows), "dissents": sum(a.dissents for a in agreement)}
    disputes = [(a.engine, dissent) for a in agreement for dissent in a.examples]
    # What the vote left open comes first, then what an engine misread, then where one merely failed.
    disputes.sort(key=lambda pair: (pair[1].status != "unresolved", pair[1].text is None, pair[1].page))
    if disputes:
        listed = [(engine, *dissent_row(dissent)) for engine, dissent in disputes[:LISTED_DISPUTES]]
        metadata["disputed cells"] = table({"engine": "string", **DISSENT_COLUMNS}, listed)
        metadata |= _picture(job, session, disputes[0][1])
    return metadata | review(job, disputes[0][1] if disputes else None)


def of_tables(job: Job, summary: Summary) -> Metadata:
    verdict = summary.verdict
    metadata: Metadata = {"route": verdict.route, "confidence": float(verdict.confidence)}
    if verdict.reasons:
        metadata["reasons"] = table({"reason": "string"}, [(reason,) for reason in verdict.reasons])
    if summary.tables:
        confidence = dict(verdict.tables)
        rows = [(t.name, t.rows, len(t.columns), confidence.get(t.name)) for t in summary.tables]
        columns = {"table": "string", "rows": "int", "columns": "int", "confidence": "float"}
        metadata["tables"] = table(columns, rows)
    if verdict.fields:
        metadata["fields"] = table({"field": "string", "confidence": "float"}, verdict.fields)
    if warnings := [(problem.message,) for problem in summary.problems if not problem.blocking]:
        metadata["warnings"] = table({"warning": "string"}, warnings)
    return metadata | {"unresolved cells": summary.unresolved} | review(job)


def of_published(job: Job, record: DocumentState) -> Metadata:
    rows = record.published.rows if record.published else ()
    return {
        "dagster/partition_row_count": sum(count for _, count in rows),
        "tables": table({"table": "string", "rows": "int"}, rows),
        "folder": dg.MetadataValue.path(job.group.published),
        "warehouse": dg.MetadataValue.path(warehouse_path(job.group.data)),
        **review(job),
    }


def _share(agreement: Agreement) -> str:
    """Rounded down, so that only full agreement shows as 100%."""
    return f"{(agreement.cells - agreement.dissents) * 10_000 // agreement.cells / 100:g}%"


def _picture(job: Job, session: Session, dissent: Dissent) -> Metadata:
    png = picture(job, session, dissent.page, Box(*dissent.box)) if dissent.box else None
    if png is None:
        return {}
    place = f"Page {dissent.page}, row {dissent.row}, column {dissent.column}"
    image = f"![The disputed cell](data:image/png;base64,{base64.b64encode(png).decode()})"
    return {"disputed spot": dg.MetadataValue.md(f"{place}\n\n{image}")}
