"""What each asset says of a document. A Dagster run and `exorcist run` both take it from here."""

from collections.abc import Sequence
from typing import NamedTuple

import dagster as dg

from pdfexorcist_assets.defs import metadata
from pdfexorcist_assets.defs.deployment import Deployment
from pdfexorcist_assets.groups.inputs import digest
from pdfexorcist_assets.groups.plan import Job
from pdfexorcist_assets.groups.stages import vote_key
from pdfexorcist_assets.groups.standing import HELD, standing_of
from pdfexorcist_assets.pipeline.session import EngineSummary, Session
from pdfexorcist_assets.store.outcomes import Agreement, Summary
from pdfexorcist_assets.store.records import DocumentState


class AssetUpdate(NamedTuple):
    asset: dg.AssetKey
    metadata: metadata.Metadata
    version: str | None  # of its data. None: it has never had any, so this is an observation
    failed: bool = False  # the partition is to show as failed, with this metadata to say why

    def result(self) -> dg.MaterializeResult:
        return dg.MaterializeResult(metadata=self.metadata, data_version=dg.DataVersion(self.version or ""))


def of_document(deployment: Deployment, job: Job) -> AssetUpdate:
    return AssetUpdate(deployment.document, metadata.of_document(job), job.inputs.source or "unreadable")


def of_reading(
    deployment: Deployment,
    job: Job,
    engine: str,
    found: EngineSummary | Summary | None,
    ballots: Sequence[Agreement] = (),
    error: str = "",
) -> AssetUpdate:
    """`found` is the engine's own account of its reading, or else the document's summary."""
    if error:
        shown = {"error": error}
    elif isinstance(found, EngineSummary):
        shown = metadata.of_reading(found)
    else:
        shown = metadata.of_ballots(engine, found.document if found else None, ballots)
    asset = deployment.readings[engine]
    return AssetUpdate(asset, metadata.of_engine(engine) | shown, vote_key(job), bool(error))


def of_vote(
    deployment: Deployment, job: Job, session: Session, agreement: Sequence[Agreement], error: str = ""
) -> AssetUpdate:
    shown = {"error": error, **metadata.review(job)} if error else metadata.of_vote(job, session, agreement)
    return AssetUpdate(deployment.vote, shown, vote_key(job), bool(error))


def of_tables(deployment: Deployment, job: Job, summary: Summary) -> AssetUpdate:
    return AssetUpdate(deployment.tables, metadata.of_tables(job, summary), job.digest)


def of_published(deployment: Deployment, job: Job, record: DocumentState, had_rows: bool) -> AssetUpdate:
    """Dagster cannot take a materialization back, so where there was one, a later one says what is left."""
    version = published_version(job, record) if had_rows or record.published else None
    held = standing_of(record) in HELD
    return AssetUpdate(deployment.published, metadata.of_published(job, record), version, held)


def published_version(job: Job, record: DocumentState) -> str:
    return digest(repr((job.digest, standing_of(record), record.published)).encode())


def unread_because(summary: Summary) -> str:
    return " ".join(summary.verdict.reasons) if summary.document is None else ""
