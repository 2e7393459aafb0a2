"""The type of a printed column that a recipe does not declare yet."""

from collections.abc import Iterator

from pdfexorcist_assets.core.conform.infer.types import conventions, infer_type
from pdfexorcist_assets.core.correct import apply_corrections
from pdfexorcist_assets.core.locate.header_match import HeaderMatcher
from pdfexorcist_assets.core.locate.headers import is_amount
from pdfexorcist_assets.core.text.wording import fold
from pdfexorcist_assets.groups.plan import Job, plan
from pdfexorcist_assets.groups.stages import stored_vote
from pdfexorcist_assets.groups.vocabulary import declaring_recipe, header_index
from pdfexorcist_assets.model.table import ColumnType
from pdfexorcist_assets.store.places import Group

MOST_EDITIONS = 12  # that are looked at


def printed_type(group: Group, table: str, header: str) -> ColumnType:
    """From the editions that print the header, and that have been read."""
    spec = declaring_recipe(group).tables.get(table)
    if spec is None:
        return "text"
    own = (names for h, names in header_index(group)[0].items() if (h.table, h.printed) == (table, header))
    names = next(own, [])[-MOST_EDITIONS:]
    jobs = (job for job in plan(group) if job.name in names)
    texts = [text for job in jobs for text in _texts(job, table, HeaderMatcher(spec), header) if text]
    # A misprint among figures should hold its document, and not make them all text.
    amounts = [text for text in texts if is_amount(text)]
    texts = amounts if 2 * len(amounts) > len(texts) else texts
    return infer_type(texts, header, conventions([(), texts], "")).type


def _texts(job: Job, table: str, matcher: HeaderMatcher, header: str) -> Iterator[str]:
    voted, entries = stored_vote(job), job.rules.corrections.get(job.inputs.source, ())
    for grid in apply_corrections(voted, entries)[0].grids if voted else ():
        found = matcher.find(grid) if grid.table == table else None
        cols = (
            [printed.cols[0] for printed in found.unknown if fold(printed.text) == fold(header)]
            if found
            else []
        )
        for cell in grid.cells if found and cols else ():
            if found and cell.col == cols[0] and cell.row >= found.bottom and cell.status != "unresolved":
                yield cell.text.strip()
