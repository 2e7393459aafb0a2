"""Which printed text each part of a recipe matched, for `extract --explain`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from pdfexorcist_assets.cli.summary import counted
from pdfexorcist_assets.core.check.total_parts import TotalParts
from pdfexorcist_assets.core.locate import matched_anchors
from pdfexorcist_assets.core.text.wording import any_of, quoted
from pdfexorcist_assets.model.page import Page
from pdfexorcist_assets.model.result import Result
from pdfexorcist_assets.model.table import Table

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import Recipe, TableSpec

MOST_TEXTS = 4  # of one column or list


def explanation(result: Result, recipe: "Recipe", pages: Mapping[int, Page]) -> str:
    lines: list[str] = []
    for field in {field.name: field for field in result.voted.fields[::-1] if field.cell.text}.values():
        label = f", labelled {quoted(field.label)}" if field.label else ""
        lines.insert(0, f"field {field.name}: {quoted(field.cell.text)}{label}, page {field.cell.page}")
    tables = {table.name: table for table in result.tables}
    for name, spec in recipe.tables.items():
        own = [grid for grid in result.voted.grids if grid.table == name and not grid.column]
        anchors = matched_anchors(pages, spec, own)
        details = [f"{key}: {quoted(hit.line.text)}, page {hit.page}" for key, hit in anchors.items()]
        if name in tables:
            details += (*_columns(tables[name], spec), *_rows(tables[name], spec, result))
        lines += [f"table {name}: {counted(len(own), 'block')}", *(f"  {detail}" for detail in details)]
    return "\n".join(f"  {line}" for line in lines)


def _columns(table: Table, spec: "TableSpec") -> Iterator[str]:
    for col, column in enumerate(table.columns):
        declared = spec.columns.get(column.name)
        if declared and declared.source:
            texts = [cell.text for row in table.rows if row.role == "data" and (cell := row.cells[col])]
            yield f"column {column.name}: from the {declared.source}, {_some(texts)}"
        elif column.header:
            yield f"column {column.name}: under {quoted(' / '.join(column.header))}"
        elif not declared or column.name in spec.headed:
            printed = any(row.cells[col] for row in table.rows)
            yield f"column {column.name}: {'under no header' if printed else 'not printed'}"


def _rows(table: Table, spec: "TableSpec", result: Result) -> Iterator[str]:
    parts = TotalParts(table, spec, ())
    labels = {index: " ".join(cell.text for cell in parts.labels(index)) for index in range(len(table.rows))}
    sums = {
        finding.at.row: finding
        for check in result.checks
        for finding in sorted(check.findings, key=lambda finding: finding.outcome != "passed")
        if finding.at
        and finding.at.table == table.name
        and finding.parts
        and finding.parts[0].row != finding.at.row
    }
    totals: dict[str, list[int]] = {}
    for index, row in enumerate(table.rows):
        if row.role == "total" and (not spec.levels or any_of(spec.totals)(labels[index])):
            totals.setdefault(labels[index], []).append(index)
    for label, (first, *others) in totals.items():
        line = f"total {quoted(label)}, page {table.rows[first].page}"
        if finding := sums.get(first):
            ends = dict.fromkeys(quoted(labels[finding.parts[at].row], 30) for at in (0, -1))
            line += f": {counted(len(finding.parts), 'row')}, {' to '.join(ends)}, {finding.outcome}"
        yield line + (f"; printed {len(others) + 1} times" if others else "")
    for key in ("skip", "subtract"):
        if wanted := getattr(spec, key):
            fits = any_of(wanted)
            yield f"{key}: {_some([label for label in labels.values() if label and fits(label)])}"


def _some(texts: Sequence[str]) -> str:
    distinct = list(dict.fromkeys(texts))
    more = f" and {len(distinct) - MOST_TEXTS} more" if distinct[MOST_TEXTS:] else ""
    return ", ".join(quoted(text, 40) for text in distinct[:MOST_TEXTS]) + more or "no row"
