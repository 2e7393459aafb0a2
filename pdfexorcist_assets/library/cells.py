"""`extract`: a document as a DataFrame with a row per cell."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from pdfexorcist_assets.core.words.keyed.pairs import Normalize, vote_values
from pdfexorcist_assets.core.words.keyed.parsers import RowKeys
from pdfexorcist_assets.core.words.keyed.transcript import parse_each, vote_records
from pdfexorcist_assets.core.words.page import INK
from pdfexorcist_assets.core.words.tally import OCR_QUORUM, TEXT_QUORUM, Tally
from pdfexorcist_assets.engines import registry
from pdfexorcist_assets.library.arguments import File, Names, Pages, settings_of
from pdfexorcist_assets.library.checks import SEPARATOR, CellCheck, validate
from pdfexorcist_assets.library.voting import (
    DEFAULT_KEY,
    VOTE_COLUMNS,
    frame,
    key_columns,
    known_families,
    parsed_frame,
    vote_columns,
)
from pdfexorcist_assets.model.document import Document, Settings
from pdfexorcist_assets.model.errors import UsageError
from pdfexorcist_assets.model.grid import Cell, Evidence
from pdfexorcist_assets.model.lines import Parser
from pdfexorcist_assets.model.result import Result
from pdfexorcist_assets.model.table import Table
from pdfexorcist_assets.model.verdict import Problem, Ref
from pdfexorcist_assets.pipeline.judge import judge
from pdfexorcist_assets.pipeline.session import Session

PLACE_COLUMNS = (*DEFAULT_KEY, "label")
OWN_COLUMNS = ("failed", "table", "column", "box")


@dataclass(frozen=True)
class Readings:
    cells: pd.DataFrame  # a row per engine and cell: the key, `method`, `value` and `box`


def extract(
    file: File,
    methods: Names = None,
    pages: Pages = None,
    min_agree: int | None = None,
    jobs: int = 1,
    normalize: Normalize | None = None,
    parse: Parser | None = None,
    key: str | Sequence[str] | None = None,
    checks: CellCheck | Iterable[CellCheck] | None = None,
    families: Mapping[str, str] | None = None,
    return_readings: bool = False,
    password: str | None = None,
    languages: Names = None,
) -> Any:
    """The cells of a PDF or an image, as the engines voted. With `return_readings`, also the Readings.

    `value` is the printed text, and is empty where `status` is unresolved. By default the tables are found
    and laid out for you. With `parse`, that function names the cells of each engine's lines, and they pair by
    `key`.
    """
    settings = settings_of(methods, pages, password, languages, min_agree, families)
    key = key_columns(key or DEFAULT_KEY)
    if parse is None and key != DEFAULT_KEY:
        raise UsageError("`key` names the columns that a parser yields, so it needs `parse`.")
    with Session(settings, jobs) as session:
        document = session.identify(Path(file))
        _require_quorum(settings, document)
        if parse is None:
            result = judge(session.vote(document))
            _warn(result.voted.problems)
            cells, readings = _laid_out(result, settings, normalize)
        else:
            transcript = session.lines(document)
            _warn(transcript.problems)
            voted = list(vote_records(transcript, parse_each(transcript, parse), key, normalize))
            cells = parsed_frame(voted, key)
            readings = [{"box": None, **r, "method": name} for c in voted for name, r in c.by_engine.items()]
    cells = validate(cells, checks or ())
    if not return_readings:
        return cells
    columns = (*key, *(name for reading in readings for name in reading), "value", "method", "box")
    return cells, Readings(frame(readings, columns))


def _warn(problems: Iterable[Problem]) -> None:
    for problem in problems:
        warnings.warn(problem.message, stacklevel=3)


def _require_quorum(settings: Settings, document: Document) -> None:
    if document.kind == "sheet":
        return
    engines = registry.select(settings)
    kind = "text" if document.kind == "pdf" and any(e.kind == "text" for e in engines) else "ocr"
    voters = [engine for engine in engines if engine.kind in (kind, "vision")]
    quorum = settings.min_agree or (TEXT_QUORUM if kind == "text" else OCR_QUORUM)
    if (votes := len({engine.family for engine in voters})) < quorum:
        names = ", ".join(engine.name for engine in voters)
        raise UsageError(
            f"min_agree is {quorum}, but the engines ({names}) have {votes} votes: a family votes once. "
            "Name more in `methods`, or lower min_agree."
        )


def _laid_out(
    result: Result, settings: Settings, normalize: Normalize | None
) -> tuple[pd.DataFrame, list[dict[str, Any]]]:
    families, failed = known_families(dict(settings.families)), _failed(result)
    rows, readings = [], []
    for place, cell, ref, column in _places(result.tables):
        vote, cell = _revoted(cell, families, settings.min_agree, normalize)
        if not vote.text and cell.status != "unresolved":
            continue
        evidence = "|".join(str(kind.name).lower() for kind in cell.evidence)
        own = (SEPARATOR.join(failed.get(ref, ())), ref.table, column, cell.box and tuple(cell.box))
        rows.append(
            place | vote_columns(vote, cell.status, evidence) | dict(zip(OWN_COLUMNS, own, strict=True))
        )
        readings += [
            {**place, "value": ballot.text, "method": engine, "box": own[-1]}
            for ballot in vote.ballots
            if ballot.text
            for engine in ballot.engines
        ]
    return frame(rows, (*PLACE_COLUMNS, *VOTE_COLUMNS, *OWN_COLUMNS)), readings


def _places(tables: Sequence[Table]) -> Iterator[tuple[dict[str, Any], Cell, Ref, str]]:
    keys: dict[int, RowKeys] = {}
    for table in tables:
        first = _label_columns(table)
        for index, row in enumerate(table.rows):
            stub = dict.fromkeys(cell for cell in row.cells[:first] if cell and cell.text)
            printed = " ".join(cell.text for cell in stub)
            label = "" if any(cell.status == "unresolved" for cell in stub) else printed
            name = keys.setdefault(row.page, RowKeys()).next(printed)
            for col, cell in enumerate(row.cells):
                # A spanning cell stands in each of its places, and counts in the first.
                if cell and col >= first and not (col and row.cells[col - 1] is cell):
                    place = {"page": row.page, "row": name, "col": col - first, "label": label}
                    yield place, cell, Ref(table.name, index, col), table.columns[col].name


def _label_columns(table: Table) -> int:
    """How many leading columns name the row: those of text before the amounts, with a serial number."""
    is_text = [column.type == "text" for column in table.columns]
    if all(is_text):
        return min(1, len(is_text) - 1)
    serial = is_text[:2] == [False, True] and not all(is_text[1:])
    return is_text.index(False, int(serial))


def _revoted(
    cell: Cell, families: Mapping[str, str], min_agree: int | None, normalize: Normalize | None
) -> tuple[Tally, Cell]:
    """The cell's vote. `normalize` can reconcile its characters, but supplies no other evidence."""

    def rewritten(text: str | None) -> str | None:
        if not (text and normalize):
            return text
        value = normalize(text)
        return "" if value is None else str(value)

    read = {e: rewritten(ballot.text) for ballot in cell.ballots for e in ballot.engines if e != INK}
    vote = vote_values(read, families, min_agree or (OCR_QUORUM if cell.from_pixels else TEXT_QUORUM))
    others = Evidence.PLACEMENT | Evidence.INK
    if cell.status == "unresolved":
        if (
            normalize
            and vote.agreed
            and len(set(read.values())) < len(cell.ballots)
            and cell.evidence == others
        ):
            return vote, replace(cell, status="verified", evidence=others | Evidence.CHARACTERS)
        dropped = cell.text and not vote.text and not rewritten(cell.text)
        return vote, replace(cell, status="verified") if dropped else cell
    # The ink witness can add to what the engines read, as with a minus that is drawn as a line.
    return vote._replace(text=str(rewritten(cell.text))), cell


def _failed(result: Result) -> dict[Ref, list[str]]:
    failed: dict[Ref, list[str]] = {}
    for check in result.checks:
        for finding in check.findings:
            for ref in (finding.at, *finding.parts) if finding.outcome == "failed" else ():
                if ref and check.name not in failed.setdefault(ref, []):
                    failed[ref].append(check.name)
    return failed
