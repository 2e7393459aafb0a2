"""What the UI shows for each asset.

A document's text goes only into text and table values, which the UI never reads as markup.
"""

import base64
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import dagster as dg

from pdfexorcist_assets.engines import registry
from pdfexorcist_assets.groups.addresses import document_link
from pdfexorcist_assets.groups.picture import picture
from pdfexorcist_assets.groups.plan import Job
from pdfexorcist_assets.groups.standing import MEANINGS, row_count, standing_of
from pdfexorcist_assets.model.document import Document
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.grid import CellKey
from pdfexorcist_assets.model.verdict import Verdict
from pdfexorcist_assets.pipeline.session import EngineSummary, Session
from pdfexorcist_assets.store.outcomes import Agreement, Dissent, Summary, load_page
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
    return _link(job, at.page, Box(*at.box)) if at and at.box else _link(job)


def review_cell(job: Job, key: CellKey | None) -> Metadata:
    page = load_page(job.group, job.name, key.page) if key else None
    if page is None:
        return _link(job)
    cells = [*(cell for grid in page.grids for cell in grid.cells), *(field.cell for field in page.fields)]
    return _link(job, page.number, next((cell.box for cell in cells if cell.key == key), None))


def _link(job: Job, page: int | None = None, box: Box | None = None) -> Metadata:
    link = document_link(job.group, job.name) + (f"#page={page}" if page else "")
    if box:
        link += f"&at={box.centre[0]:.0f},{box.centre[1]:.0f}"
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
    return {"pages": summary.pages, "words": summary.words} | failures(summary.failures)


@cache
def of_engine(name: str) -> Metadata:
    engine = registry.all_engines()[name]
    return {"version": registry.version(engine) if engine.installed else "not installed"}


def of_ballots(engine: str, document: Document | None, agreement: Sequence[Agreement]) -> Metadata:
    """For a reading that is known only through the vote."""
    own = next((entry for entry in agreement if entry.engine == engine), None)
    if registry.all_engines()[engine].kind == "ink" and (document.kind == "pdf" if document else agreement):
        role = "It compared the text of the pages that were read with their ink. It casts no ballot."
        return {"role": role} | failures(own.failures if own else ())
    if own is None:
        return {"skipped": "It was not asked on any page."}
    return {"ballots": own.cells} | failures(own.failures)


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


def of_verdict(verdict: Verdict) -> Metadata:
    metadata: Metadata = {"route": verdict.route, "confidence": float(verdict.confidence)}
    if verdict.reasons:
        metadata["reasons"] = table({"reason": "string"}, [(reason,) for reason in verdict.reasons])
    return metadata


def of_tables(job: Job, summary: Summary) -> Metadata:
    verdict = summary.verdict
    metadata = of_verdict(verdict)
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
    standing = standing_of(record)
    shown: Metadata = {"status": standing, "meaning": MEANINGS[standing]}
    shown["dagster/partition_row_count"] = row_count(record)
    if standing != "published":
        shown["reasons"] = table({"reason": "string"}, [(reason,) for reason in record.reasons])
    if rows:
        shown["tables"] = table({"table": "string", "rows": "int"}, rows)
        shown["folder"] = dg.MetadataValue.path(job.group.published)
        shown["warehouse"] = dg.MetadataValue.path(warehouse_path(job.group.data))
    return shown | review(job)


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
