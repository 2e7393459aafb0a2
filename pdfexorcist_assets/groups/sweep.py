"""One pass over a group's documents, several at a time. A failure in one never stops the others."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

from pdfexorcist_assets.groups.plan import Job, find_job, in_turns
from pdfexorcist_assets.groups.publication import ChangedError
from pdfexorcist_assets.groups.stages import process, rehearse
from pdfexorcist_assets.model.errors import ExorcistError, UsageError
from pdfexorcist_assets.pipeline.session import Session
from pdfexorcist_assets.store.locks import Progress
from pdfexorcist_assets.store.outcomes import Summary
from pdfexorcist_assets.store.records import DocumentState

ATTEMPTS = 3  # at a document that keeps changing under the reader

Watch = Callable[[str], AbstractContextManager[Progress | None]]


@dataclass(frozen=True, slots=True)
class Ending:
    job: Job
    record: DocumentState | None = None  # None if nothing was recorded
    summary: Summary | None = None  # of a dry run
    error: str = ""


@dataclass(frozen=True)
class Sweep:
    session: Session
    threads: int = 1
    force: bool = False
    dry_run: bool = False
    watch: Watch = lambda name: nullcontext()

    def wants(self, job: Job) -> bool:
        present = job.file is not None
        return job.due() or job.again or (present and (self.force or self.dry_run))

    def run(self, jobs: Sequence[Job]) -> Iterator[Ending]:
        pool = ThreadPoolExecutor(self.threads)
        try:
            for batch in in_turns(jobs):
                yield from pool.map(self._one, batch)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _one(self, job: Job) -> Ending:
        try:
            with self.watch(job.name) as progress:
                if not self.dry_run:
                    return self._process(job, progress)
                if not job.stands:
                    return Ending(job)
                return Ending(job, summary=rehearse(job, self.session, force=self.force, progress=progress))
        except ExorcistError as error:
            return Ending(job, error=str(error))
        except OSError as error:
            reason = error.strerror or error
            return Ending(job, error=f"It could not be stored: {reason}. Mend that, then run again.")

    def _process(self, job: Job, progress: Progress | None) -> Ending:
        for _ in range(ATTEMPTS - 1):
            try:
                return Ending(job, process(job, self.session, force=self.force, progress=progress))
            except ChangedError:
                try:
                    job = find_job(job.group, job.name)
                except UsageError:
                    return Ending(job, error="It left the inbox while it was being read.")
        return Ending(job, process(job, self.session, force=self.force, progress=progress))
