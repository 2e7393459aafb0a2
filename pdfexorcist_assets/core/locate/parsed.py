"""A recipe's table from a parser's cells."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from pdfexorcist_assets.core.words.keyed.pairs import ParsedCell
from pdfexorcist_assets.core.words.keyed.transcript import Transcript, vote_records
from pdfexorcist_assets.core.words.tally import Tally
from pdfexorcist_assets.model.grid import Cell, Evidence, Grid

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import TableSpec

KEY = ("page", "row", "col")
PARSER = ("parser",)


def parsed_grids(
    transcript: Transcript,
    records: Mapping[str, Sequence[ParsedCell]],
    name: str,
    spec: "TableSpec",
    index: int,
) -> tuple[Grid, ...]:
    """A grid for each page. A record's label goes in the first column, and its `col` counts from the next."""
    headers = {column: declared.labels(column)[0] for column, declared in spec.columns.items()}
    named = {engine: list(_named(found, list(headers))) for engine, found in records.items()}
    pages: dict[int, dict[Any, dict[str, Tally]]] = {}
    for cell in vote_records(transcript, named, KEY):
        page, row, col = (cell.record[part] for part in KEY)
        pages.setdefault(int(page), {}).setdefault(row, {})[col] = cell.vote
        headers.setdefault(col, col)
    return tuple(
        Grid(page, index, tuple(_cells(page, index, headers, list(rows.values()))), header_rows=1, table=name)
        for page, rows in sorted(pages.items())
    )


def _named(records: Sequence[ParsedCell], columns: list[str]) -> Iterator[ParsedCell]:
    for record in records:
        labelled = "label" in record
        if labelled:
            yield {**record, "col": columns[0] if columns else "label", "value": record["label"]}
        if isinstance(col := record.get("col"), int):
            place = col + labelled
            yield {**record, "col": columns[place] if 0 <= place < len(columns) else f"column {place + 1}"}
        else:
            yield record


def _cells(page: int, index: int, headers: dict[str, str], rows: list[dict[str, Tally]]) -> Iterator[Cell]:
    def cell(row: int, col: int, text: str, vote: Tally | None = None) -> Cell:
        ballots = vote.ballots if vote else ()
        if vote and not vote.agreed:
            return Cell(
                page, index, row, col, text, "unresolved", None, ballots, reason="the engines disagree"
            )
        return Cell(
            page, index, row, col, text, "verified", None, ballots, Evidence.CHARACTERS, methods=PARSER
        )

    for col, header in enumerate(headers.values()):
        yield cell(0, col, header)
    for row, votes in enumerate(rows, 1):
        for col, column in enumerate(headers):
            vote = votes.get(column)
            yield cell(row, col, vote.text if vote else "", vote)
