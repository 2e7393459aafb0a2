"""One document's way through a group: vote, judge, publish. Each stage is skipped when its inputs stand."""

import hashlib
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import msgspec

from pdfexorcist_assets.groups.dissent import tally
from pdfexorcist_assets.groups.inputs import digest
from pdfexorcist_assets.groups.plan import Job, find_job
from pdfexorcist_assets.groups.publication import (
    ChangedError,
    RefusedError,
    hold,
    publish,
    require_same_file,
    set_aside,
)
from pdfexorcist_assets.groups.summary import split_pages, summarise
from pdfexorcist_assets.model.document import Document, Settings
from pdfexorcist_assets.model.errors import ExorcistError, UnreadableError
from pdfexorcist_assets.model.result import Result, Voted
from pdfexorcist_assets.model.verdict import Verdict
from pdfexorcist_assets.pipeline.judge import judge
from pdfexorcist_assets.pipeline.session import EngineSummary, Session
from pdfexorcist_assets.store.locks import Progress, document_lock, reporting
from pdfexorcist_assets.store.outcomes import Agreement, Summary, extract_files, load_summary, save_outcome
from pdfexorcist_assets.store.places import Group, cache_folder
from pdfexorcist_assets.store.published import staging
from pdfexorcist_assets.store.records import DocumentState
from pdfexorcist_assets.store.votes import load_agreement, load_vote, save_vote

log = logging.getLogger(__name__)


def open_session(data: Path, *, jobs: int = 1, cached: bool = True) -> Session:
    """One session serves every group, since each recipe brings its own settings."""
    settings = Settings(password=os.environ.get("EXORCIST_PASSWORD"))
    return Session(settings, jobs=jobs, cache=cache_folder(data) if cached else None)


def process_document(group: Group, name: str, *, force: bool = False) -> DocumentState:
    """Takes one document through every stage that is due, and returns what became of it."""
    with open_session(group.data, cached=not force) as session:
        return process(find_job(group, name), session, force=force)


def process(
    job: Job, session: Session, *, force: bool = False, progress: Progress | None = None
) -> DocumentState:
    """Raises ChangedError if the file or the rules change meanwhile, and OSError if the disk fails."""
    if not job.stands:
        return set_aside(job)
    with document_lock(job.group, job.name):
        summary = judge_stage(job, session, force=force, progress=progress)
        if summary.verdict.route != "publish":
            return hold(job, summary)
        try:
            return publish(job)
        except ChangedError:
            raise
        except RefusedError:  # the stored rows were damaged, and have been discarded
            summary = judge_stage(job, session, progress=progress)
            return publish(job) if summary.verdict.route == "publish" else hold(job, summary)


def read_stage(job: Job, session: Session, engine: str) -> EngineSummary | None:
    """One engine's reading, into the cache. None if the stored vote stands, so that no engine need run."""
    if not job.again and load_agreement(job.group, job.name, vote_key(job)) is not None:
        return None
    with document_lock(job.group, job.name), reporting(job.group, job.name), opened(job, session) as document:
        return session.read(document, engine, job.rules.recipe)


def vote_stage(job: Job, session: Session, *, force: bool = False, progress: Progress | None = None) -> Voted:
    """Raises UnreadableError for a bad file."""
    with document_lock(job.group, job.name):
        voted = None if force else stored_vote(job)
        if voted is None or (voted.failures and job.again):
            with reporting(job.group, job.name, progress) as report, opened(job, session) as document:
                voted = _at_home(job, session.vote(document, job.rules.recipe, report))
            save_vote(job.group, job.name, vote_key(job), voted, tally(voted))
        if (fuller := _for_repairs(job, session, voted)) is not voted:
            save_vote(job.group, job.name, vote_key(job), fuller, tally(fuller))
        return fuller


def agreement(job: Job, session: Session, *, again: bool = False) -> tuple[Agreement, ...]:
    """Of the vote, which is taken if need be. Empty for a document that `judge_stage` will quarantine."""
    stored = None if again else load_agreement(job.group, job.name, vote_key(job))
    try:
        return tally(vote_stage(job, session)) if stored is None else stored
    except Exception as error:
        if not _documents_own(error, session):
            raise
        return ()


def judge_stage(
    job: Job, session: Session, *, force: bool = False, progress: Progress | None = None
) -> Summary:
    """Stores the verdict with the rows that it was passed on. A bad file gets a verdict too."""
    group, name = job.group, job.name
    with document_lock(group, name):
        stored = None if force or job.again else load_summary(group, name)
        if stored and stored.inputs == job.inputs:
            return stored
        try:
            result = judge_vote(job, vote_stage(job, session, force=force, progress=progress))
            pages = split_pages(result)
            summary = summarise(result, job.inputs, pages)
            if result.verdict.route != "publish":
                return save_outcome(group, name, summary, pages, {})
            summary = replace(summary, rows_digest=_rows_digest(job, result))
            with staging(group, name) as folder:
                return save_outcome(group, name, summary, pages, _rows(job, result, summary, stored, folder))
        except Exception as error:
            if not _documents_own(error, session):
                raise
            return save_outcome(group, name, quarantined(job, error), (), {})


def rehearse(job: Job, session: Session, *, force: bool = False, progress: Progress | None = None) -> Summary:
    """What a run would find. Nothing is written, if the session has no cache."""
    try:
        voted = None if force else stored_vote(job)
        if voted is None:
            with opened(job, session) as document:
                voted = session.vote(document, job.rules.recipe, progress)
        return summarise(judge_vote(job, _for_repairs(job, session, voted)), job.inputs, [])
    except Exception as error:
        return quarantined(job, error)


def stored_vote(job: Job) -> Voted | None:
    """The vote before corrections, if there is one for this edition and this way of locating."""
    voted = load_vote(job.group, job.name, vote_key(job)) if job.stands else None
    return _at_home(job, voted) if voted else None


def judge_vote(job: Job, voted: Voted) -> Result:
    rules = job.rules
    return judge(voted, rules.recipe, rules.corrections.get(job.inputs.source, ()), rules.suite)


def quarantined(job: Job, error: Exception) -> Summary:
    reason = str(error)
    if not isinstance(error, ExorcistError):
        log.debug("%s could not be processed", job.name, exc_info=error)
        reason = f"{job.name} met a fault in this program ({error!r}). Please report it, with the file."
    return Summary(job.inputs, Verdict("quarantine", 0.0, (reason,)))


@contextmanager
def opened(job: Job, session: Session) -> Iterator[Document]:
    """Whatever goes wrong with a file that has changed meanwhile is not held against it."""
    path = _source(job)
    try:
        document = session.identify(path, job.rules.recipe)
        require_same_file(job)
        yield document
    except UnreadableError as error:
        raise UnreadableError(str(error).replace(str(path), job.name)) from None
    finally:
        require_same_file(job)


def _rows(job: Job, result: Result, now: Summary, before: Summary | None, folder: Path) -> dict[str, Path]:
    """The Parquet files. Most edits of a recipe change no row, and then the stored ones serve."""
    from pdfexorcist_assets.groups.frames import write_rows

    same = before and now.rows_digest and before.rows_digest == now.rows_digest
    kept = extract_files(job.group, job.name, before, folder) if before and same else None
    return kept or write_rows(job.group, job.name, result, folder)


def _rows_digest(job: Job, result: Result) -> str:
    """Empty for a long sheet, whose rows are not in memory."""
    if any(table.bulk for table in result.output):
        return ""
    found = hashlib.sha256(f"{vote_key(job)}{job.inputs.corrections}".encode())
    for table in result.output:
        for part in (replace(table, rows=()), *table.rows):
            found.update(msgspec.msgpack.encode(part))
    return found.hexdigest()


def _for_repairs(job: Job, session: Session, voted: Voted) -> Voted:
    fuller = session.for_repairs(voted, job.rules.recipe, job.rules.corrections.get(job.inputs.source, ()))
    if fuller is not voted:
        require_same_file(job)
    return fuller


def _documents_own(error: Exception, session: Session) -> bool:
    """A fault of the machine or of the moment must not quarantine a document, which withdraws its rows."""
    passing = isinstance(error, ChangedError | OSError | MemoryError) or type(error) is ExorcistError
    return not passing and not session.closed


def _source(job: Job) -> Path:
    if job.file is None or job.file.error:
        raise UnreadableError(job.file.error if job.file else f"{job.name} is no longer in the inbox.")
    return job.file.path


def _at_home(job: Job, voted: Voted) -> Voted:
    return replace(
        voted, document=replace(voted.document, path=str(job.group.inbox / job.name), name=job.name)
    )


def vote_key(job: Job) -> str:
    return digest(repr((job.inputs.source, job.rules.locating, job.rules.code)).encode())
