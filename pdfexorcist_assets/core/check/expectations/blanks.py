"""What to say of a blank that the recipe does not allow: a missing value, or a line that is no whole row."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from pdfexorcist_assets.core.check.expectations.columns import failures
from pdfexorcist_assets.core.text.wording import quoted
from pdfexorcist_assets.model.table import Row, Table
from pdfexorcist_assets.model.verdict import Finding

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import ColumnSpec


def blank_findings(
    table: Table, col: int, rows: Sequence[int], specs: Mapping[str, "ColumnSpec"]
) -> tuple[Finding, ...]:
    """All the blanks of a line that is no whole row have one message, so that a hold gives it once."""
    advice = f'to allow that, write "{table.columns[col].type}?" in the recipe'

    def why(index: int) -> str:
        cell = table.rows[index].cells[col]
        return f'"{cell.text}" is no value; {advice}' if cell and cell.text else f"it is blank; {advice}"

    printed = [at for at, c in enumerate(table.columns) if c.name in specs and not specs[c.name].source]

    def reworded(finding: Finding) -> Finding:
        part = finding.at and _as_a_part(table, table.rows[finding.at.row], printed, specs)
        return replace(finding, message=part) if part else finding

    return tuple(map(reworded, failures(table, col, rows, why)))


def _as_a_part(table: Table, row: Row, printed: Sequence[int], specs: Mapping[str, "ColumnSpec"]) -> str:
    """Nothing if the row has its label and most of its values."""
    texts = {col: cell.text for col in printed if (cell := row.cells[col])}
    required = [col for col in texts if not specs[table.columns[col].name].optional]
    blank = [col for col in required if not texts[col]]
    unlabelled = bool(blank) and blank[0] == required[0] and table.columns[blank[0]].type == "text"
    alone = sum(map(bool, texts.values())) == 1 and len(texts) > 2
    if not blank or not (unlabelled or alone or 2 * len(blank) > len(required)):
        return ""
    line = quoted(" ".join(filter(None, texts.values())))
    lacking = ", ".join(table.columns[col].name for col in blank)
    return (
        f"Page {row.page}, {table.name}: the line {line} is no whole row: it has no {lacking}. "
        "If it belongs to the row above, set row_start; if it is a heading or a note, list it under skip; "
        "or correct the row"
    )
