"""The gate. Rows reach _published only through `publish`, which asks no caller whether they may."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from pdfexorcist_assets.groups.inputs import load_rules
from pdfexorcist_assets.groups.plan import Job
from pdfexorcist_assets.model.errors import ExorcistError
from pdfexorcist_assets.store.inbox import listed
from pdfexorcist_assets.store.locks import document_lock, if_free
from pdfexorcist_assets.store.outcomes import Summary, discard_outcome, extract_files, load_summary
from pdfexorcist_assets.store.published import commit, staging
from pdfexorcist_assets.store.records import DocumentState, Fate, Publication, load_record
from pdfexorcist_assets.store.revisions import keyings_of
from pdfexorcist_assets.store.votes import discard_vote

LISTED_WARNINGS = 20


class RefusedError(ExorcistError):
    """The document has no passing verdict for what it is now."""


class ChangedError(RefusedError):
    """The file or the group's rules changed during the work, so the work is void."""


def publish(job: Job) -> DocumentState:
    """Publishes the stored rows, if they passed for this very source, recipe, corrections and suite."""
    from pdfexorcist_assets.groups.frames import write_catalog

    group, name = job.group, job.name
    with document_lock(group, name), staging(group, name) as folder:
        require_current(job)
        if not job.stands:
            raise RefusedError(f"{name} is not published. {_why_unread(job)}")
        summary = load_summary(group, name)
        if summary is None or summary.inputs != job.inputs:
            raise RefusedError(
                f"{name} is not published: it has not been checked since its file, recipe, corrections or "
                "suite last changed. Materialize `tables` too, or use `exorcist run`."
            )
        if summary.verdict.route != "publish":
            raise RefusedError(f"{name} is held, and is not published: {' '.join(summary.verdict.reasons)}")
        files = extract_files(group, name, summary, folder)
        if files is None:
            discard_outcome(group, name)
            raise RefusedError(f"{name} is not published: its stored rows are damaged. Run it again.")
        rows = tuple((table.name, table.rows) for table in summary.tables)
        # Once only: an engine that always fails on this file must not cost a reading in every run.
        repeated = (
            job.record is not None and job.record.route == "publish" and job.record.inputs == job.inputs
        )
        retry = _lost_a_ballot(summary) and not repeated
        record = replace(_record(job, summary), published=Publication(job.inputs.source, rows), retry=retry)
        files |= write_catalog(group, record, summary.checks, folder)
        with _forerunner(job) as old:
            return commit(group, record, files, folder, keyings=keyings_of(job.rules.recipe), instead_of=old)


def hold(job: Job, summary: Summary) -> DocumentState:
    """Rows from these same bytes are withdrawn. Those of an earlier edition stay, and are stale."""
    with document_lock(job.group, job.name):
        previous = load_record(job.group, job.name)
        old = previous.published if previous and not job.superseded else None
        stale = old if old and old.source != job.inputs.source else None
        record = replace(_record(job, summary), published=stale, retry=_lost_a_ballot(summary))
        withdrawn = not stale and _loses_rows(previous, record)
        return _record_only(job, replace(record, withdrawn=withdrawn), summary)


def set_aside(job: Job) -> DocumentState:
    """Records that a file is gone or is a copy of another, and withdraws its rows."""
    route: Fate = "duplicate" if job.duplicate_of else "removed"
    record = DocumentState(
        job.name, job.inputs, route, reasons=(_why_unread(job),), duplicate_of=job.duplicate_of
    )
    with document_lock(job.group, job.name):
        record = replace(record, withdrawn=_loses_rows(load_record(job.group, job.name), record))
        record = _record_only(job, record, None)
        discard_outcome(job.group, job.name)
        discard_vote(job.group, job.name)
    return record


def require_same_file(job: Job) -> None:
    same = job.file.unchanged() if job.file else not listed(job.group, job.name)
    if not same:
        raise ChangedError(f"{job.name} changed while it was being read. The next run takes it up again.")


def require_current(job: Job) -> None:
    require_same_file(job)
    if load_rules(job.group).inputs(job.inputs.source) != job.inputs:
        raise ChangedError(
            f"The recipe, corrections or suite changed while {job.name} was being read. "
            "The next run takes it up again."
        )


@contextmanager
def _forerunner(job: Job) -> Iterator[DocumentState | None]:
    """The file's record under its old name, unless another process is dealing with that already."""
    if job.renamed_from is None:
        yield None
        return
    path = job.group.work_file("locks", job.renamed_from)
    with if_free(path) as free:
        record = load_record(job.group, job.renamed_from) if free else None
        yield record if record and record.published and record.published.source == job.inputs.source else None


def _loses_rows(previous: DocumentState | None, now: DocumentState) -> bool:
    """Rows go with this record, or went with an earlier one of the same file that it repeats."""
    if previous is None:
        return False
    return bool(previous.published) or (previous.withdrawn and previous.inputs.source == now.inputs.source)


def _record_only(job: Job, record: DocumentState, summary: Summary | None) -> DocumentState:
    from pdfexorcist_assets.groups.frames import write_catalog

    require_current(job)
    with staging(job.group, job.name) as folder:
        files = write_catalog(job.group, record, summary.checks if summary else (), folder)
        return commit(job.group, record, files, folder, keep_rows=record.published is not None)


def _record(job: Job, summary: Summary) -> DocumentState:
    warnings = [problem.message for problem in summary.problems if not problem.blocking]
    warnings += [
        finding.message
        for check in summary.checks
        if not check.blocking
        for finding in check.findings
        if finding.outcome == "failed" and not finding.approval
    ]
    return DocumentState(
        name=job.name,
        inputs=summary.inputs,
        route=summary.verdict.route,
        confidence=summary.verdict.confidence,
        reasons=summary.verdict.reasons,
        warnings=tuple(warnings[:LISTED_WARNINGS]),
        unreadable=summary.document is None,
        unresolved=summary.unresolved,
    )


def _lost_a_ballot(summary: Summary) -> bool:
    return any(engine.failures for engine in summary.agreement)


def _why_unread(job: Job) -> str:
    if job.file is None and job.renamed_to:
        return f"It was renamed to {job.renamed_to}."
    if job.file is None:
        return "It is no longer in the inbox."
    return f"It has the same bytes as {job.duplicate_of}."
