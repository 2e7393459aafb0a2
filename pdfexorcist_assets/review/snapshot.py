"""A judged document in the shape that the page view reads: a summary, and one page at a time."""

from collections.abc import Callable
from dataclasses import dataclass

from pdfexorcist_assets.groups.summary import split_pages, summarise
from pdfexorcist_assets.model.result import Result
from pdfexorcist_assets.store.outcomes import StoredPage, Summary
from pdfexorcist_assets.store.records import Inputs


@dataclass(frozen=True, slots=True)
class Snapshot:
    summary: Summary
    load: Callable[[int], StoredPage | None]

    def page(self, number: int) -> StoredPage:
        return self.load(number) or StoredPage(number, (), (), ())


def snapshot_of(result: Result) -> Snapshot:
    pages = split_pages(result)
    inputs = Inputs(result.voted.document.sha256, "", "", "", "")
    return Snapshot(summarise(result, inputs, pages), {page.number: page for page in pages}.get)
