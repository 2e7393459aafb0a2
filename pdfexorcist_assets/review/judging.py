"""Judge a subject again as its corrections change, and save new ones against what the person saw."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from pdfexorcist_assets.core.correct import pages_needed
from pdfexorcist_assets.groups.correction_entries import Editor
from pdfexorcist_assets.groups.publication import require_same_file
from pdfexorcist_assets.model.correction import Anchor, Correction, standing
from pdfexorcist_assets.model.errors import ExorcistError
from pdfexorcist_assets.model.page import Page
from pdfexorcist_assets.model.result import Result, Voted
from pdfexorcist_assets.pipeline.judge import judge
from pdfexorcist_assets.pipeline.session import Session
from pdfexorcist_assets.review.memo import Memo
from pdfexorcist_assets.review.snapshot import Snapshot, snapshot_of
from pdfexorcist_assets.review.subject import Subject
from pdfexorcist_assets.store.corrections import append_corrections

DOCUMENTS_IN_MEMORY = 3
PAGES_IN_MEMORY = 50


class NotReadError(ExorcistError):
    """The document has no vote yet."""


class Judge:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._pages: Memo[Page] = Memo(PAGES_IN_MEMORY)
        self._votes: Memo[Voted | None] = Memo(DOCUMENTS_IN_MEMORY)
        self._results: Memo[Result] = Memo(DOCUMENTS_IN_MEMORY)
        self._snapshots: Memo[Snapshot] = Memo(DOCUMENTS_IN_MEMORY)

    def read(self, subject: Subject) -> Voted:
        # A forced run can vote differently on the same inputs, as when an engine failed the first time.
        voted = self._votes.get((subject.basis, subject.vote_stamp), subject.read)
        if voted is None:
            raise NotReadError(f"{subject.name} has not been read yet. Try again when it has.")
        pages = [self.page(subject, voted, number) for number in pages_needed(voted, subject.entries)]
        return replace(voted, printed=(*voted.printed, *pages)) if pages else voted

    def page(self, subject: Subject, voted: Voted, number: int) -> Page:
        """Its words, for a repair."""

        def read() -> Page:
            pages = self._session.pages(voted.document, [number], subject.recipe)
            if subject.job:
                require_same_file(subject.job)
            return pages[number]

        return self._pages.get((subject.basis, number), read)

    def result(self, subject: Subject) -> Result:
        return self._results.get(
            (subject.revision, subject.vote_stamp),
            lambda: judge(self.read(subject), subject.recipe, subject.entries, subject.suite),
        )

    def snapshot(self, subject: Subject) -> Snapshot:
        key = subject.revision, subject.vote_stamp
        return subject.stored() or self._snapshots.get(key, lambda: snapshot_of(self.result(subject)))

    def correct(
        self,
        subject: Subject,
        who: str,
        why: str,
        change: Callable[[Editor], Sequence[Correction]],
        address: str = "",
    ) -> tuple[tuple[Correction, ...], Subject]:
        """The entries that were saved, and the subject with them. `change` sees everyone's work so far.

        Of a long sheet it sees only some rows, and the one of `address` is among them.
        """
        read = self.read(subject)

        @cache
        def judged(entries: tuple[Correction, ...]) -> tuple[Voted, Result]:
            current = replace(subject, entries=entries)
            return (
                _unfolded(current, read, address) if read.long else (self.read(current), self.result(current))
            )

        judged(subject.entries)  # before the lock is taken, so that others do not wait for it
        before = subject.entries

        def make(entries: tuple[Correction, ...]) -> Sequence[Correction]:
            nonlocal before
            before = standing(entries, read.document.sha256)
            return change(Editor(*judged(before), before, who, why))

        saved = append_corrections(subject.corrections, make)
        return saved, replace(subject, entries=standing((*before, *saved), read.document.sha256))


def _unfolded(subject: Subject, read: Voted, address: str) -> tuple[Voted, Result]:
    """The rows of a long sheet that become cells, before their corrections and after."""
    from pdfexorcist_assets.pipeline.bulk import judge_long

    def ordinary(voted: Voted) -> Result:
        nonlocal read
        read = voted
        return judge(voted, subject.recipe, subject.entries, subject.suite)

    recipe = None if subject.recipe is None or subject.recipe.every_table else subject.recipe
    wanted = Correction("set", read.document.sha256, Anchor(address=address))
    result = judge_long(read, recipe, (*subject.entries, wanted), bool(subject.suite), ordinary)
    return read, result
