"""Let the totals choose between OCR engines that read a cell differently."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from pdfexorcist_assets.core.check.totals.amounts import table_mark
from pdfexorcist_assets.core.text.values import Unparsed, parse_column
from pdfexorcist_assets.core.text.values.marks import is_nothing
from pdfexorcist_assets.model.grid import Cell, CellKey, Evidence
from pdfexorcist_assets.model.table import Table
from pdfexorcist_assets.model.verdict import Check, Finding, Ref

CHOSEN = "chosen by the totals"


def settle(tables: Sequence[Table], checks: Sequence[Check]) -> dict[CellKey, Cell]:
    """Only a total whose other cells are all known has a say, and only an engine's reading can win."""
    deciding: dict[Ref, list[Finding]] = {}
    for check in checks:
        for finding in check.findings:
            is_sum = check.kind == "totals" or (check.kind == "arithmetic" and bool(finding.signs))
            if is_sum and finding.outcome == "unjudged" and finding.suspect and _decides(finding):
                deciding.setdefault(finding.suspect, []).append(finding)
    by_name = {table.name: table for table in tables}
    marks = {name: table_mark(by_name[name]) for name in {ref.table for ref in deciding}}
    settled = {}
    for ref, findings in deciding.items():
        cell = by_name[ref.table].rows[ref.row].cells[ref.col]
        if cell is not None and _is_split(cell) and (text := _winner(cell, ref, findings, marks[ref.table])):
            settled[cell.key] = replace(
                cell,
                text=text,
                status="verified",
                reason="",
                settled=True,
                ballots=tuple(
                    ballot._replace(note="; ".join(filter(None, (ballot.note, CHOSEN))))
                    if ballot.text == text
                    else ballot
                    for ballot in cell.ballots
                ),
            )
    return settled


def _decides(finding: Finding) -> bool:
    return finding.computed is not None and (finding.suspect == finding.at or finding.printed is not None)


def _is_split(cell: Cell) -> bool:
    """The characters are in doubt, and nothing else."""
    placed_but_unread = cell.evidence & (Evidence.PLACEMENT | Evidence.CHARACTERS) == Evidence.PLACEMENT
    return cell.status == "unresolved" and cell.from_pixels and placed_but_unread


def _winner(cell: Cell, ref: Ref, findings: Sequence[Finding], mark: str | None) -> str | None:
    texts = dict.fromkeys(ballot.text for ballot in cell.ballots if ballot.text is not None)
    fitting: dict[tuple[bool, str], str] = {}
    for text in sorted(texts, key=lambda text: text != cell.text):
        (value,) = parse_column([text], "number", decimal=mark)
        if isinstance(value, Unparsed) or (value is None and not is_nothing(text)):
            continue
        amount = value if isinstance(value, Decimal) else Decimal(0)
        if all(_satisfies(finding, ref, amount) for finding in findings):
            # A sum cannot tell 0 from a blank, so the two are rivals.
            fitting.setdefault((value is None, str(amount)), text)
    if len(fitting) != 1:
        return None
    # Nor can it tell a dash from a blank or a speck, so only a number wins.
    (is_blank, _), text = fitting.popitem()
    return None if is_blank else text


def _satisfies(finding: Finding, ref: Ref, amount: Decimal) -> bool:
    printed, computed = finding.printed or Decimal(0), finding.computed or Decimal(0)
    if ref == finding.at:
        printed = amount
    else:
        computed += amount * (finding.signs[finding.parts.index(ref)] if finding.signs else 1)
    return abs(printed - computed) <= (finding.tolerance or 0)
