"""The text of a drafted recipe."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from pdfexorcist_assets.core.check import totals
from pdfexorcist_assets.core.conform.infer import infer_tables
from pdfexorcist_assets.drafting.labelled import field_lines
from pdfexorcist_assets.drafting.samples import Edition
from pdfexorcist_assets.drafting.section import Keys, TableSection, places, table_name, with_columns
from pdfexorcist_assets.drafting.toml_text import comment, identifier, value
from pdfexorcist_assets.drafting.trial import Trial
from pdfexorcist_assets.model.document import Document, Settings
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.grid import Grid
from pdfexorcist_assets.model.page import Page
from pdfexorcist_assets.model.recipe import RESERVED_TABLES, VERSION
from pdfexorcist_assets.model.result import Result, Voted
from pdfexorcist_assets.model.table import Table

_GUIDE = (
    "# A column's name is its label, unless label gives the printed wording or a list of wordings.",
    '# The types are text, int, number, money, percent and date. A "?" after one allows blanks.',
    "# Try a change with: exorcist extract FILE --recipe recipe.toml --explain",
)


@dataclass(frozen=True, slots=True)
class Drafted:
    text: str
    left_out: tuple[tuple[str, str], ...] = ()  # each table that is written as comments, and why
    decisions: tuple[str, ...] = ()  # what the draft had to guess, for the user to confirm


@dataclass(frozen=True, slots=True)
class Drawn:
    """A table in an area that a person drew."""

    name: str
    grids: Sequence[Grid]
    pages: str
    area: Box
    dividers: tuple[float, ...] = ()


def draft_recipe(
    result: Result, pages: Mapping[int, Page] | None = None, settings: Settings | None = None
) -> Drafted:
    """From a result with no recipe. With the document's pages, tables can be told apart by text and area."""
    pages = pages or {}
    voted, taken = result.voted, list(RESERVED_TABLES)
    grids = {(grid.page, grid.index): grid for grid in voted.grids}
    sections: list[str] = []
    left_out: list[tuple[str, str]] = []
    columns: list[str] = []
    tables = [table for table in result.tables if table.rows and table.grids]
    for table in tables:
        own = [grids[place] for place in table.grids]
        taken.append(name := table_name(table.caption or own[0].sheet, taken, table.name))
        boxes = [grid.box for grid in own if grid.box]
        ways = [where for where in places(table, boxes) if pages or not where.keys() & {"after", "area"}]
        checks = [check for check in result.checks if check.table == table.name]
        tried = Trial(voted, pages, table, checks).best(name, ways)
        # Of a long sheet, only the output has all the rows.
        rows = next((t.row_count for t in result.output if t.bulk and t.name == table.name), len(table.rows))
        lines = _described(tried.section, table, rows)
        if tried.trouble:
            left_out.append((name, tried.trouble))
            lines = [comment(f"Left out, because it would hold this file: {tried.trouble}"), *_off(lines)]
        sections += ["", *lines]
        columns += tried.section.columns
    fields = list(field_lines(pages[min(pages)], voted, columns)) if pages else []
    head = head_lines([voted.document], settings)
    if fields and tables:
        head += ["", "# Labelled values on the first page. Remove the # of those that each row should carry."]
        head += _off(["[fields]", *fields])
    elif fields:
        head += ["", "[fields]", *fields]
    if len(left_out) == len(tables) and (tables or not fields):
        head += ["", "# No table is declared, so every table that is found is published."]
    return Drafted("\n".join((*head, *sections)) + "\n", tuple(left_out))


def head_lines(documents: Sequence[Document], settings: Settings | None) -> list[str]:
    names = ", ".join(document.name for document in documents)
    head = [comment(f"Drafted from {names}."), *_GUIDE, f"version = {VERSION}"]
    for setting in ("pages", "engines", "languages") if settings else ():
        if (chosen := getattr(settings, setting)) != getattr(Settings(), setting):
            head.append(f"{setting} = {value(chosen)}")
    if documents[0].encoding and documents[0].kind == "sheet":
        head.append(f"encoding = {value(documents[0].encoding)}")
    return head


def draft_drawn(drawn: Sequence[Drawn], edition: Edition | None = None) -> str:
    """A section for each area, with its columns and totals where the grids show them.

    With the edition, the table's header or title replaces the area, where that finds the same cells.
    """
    lines, taken = [*_GUIDE, f"version = {VERSION}"], list(RESERVED_TABLES)
    for area in drawn:
        taken.append(name := identifier(area.name, taken, "table"))
        where: Keys = {"pages": area.pages, "area": [round(float(edge), 1) for edge in area.area]}
        if area.dividers:
            where["dividers"] = [round(float(x), 1) for x in area.dividers]
        section, found = TableSection(name, where), infer_tables(area.grids)
        if len(found) == 1:
            table, checks = totals.discover(found[0])
            voted = Voted(Document("", "", "", 0, "pdf", 0), tuple(area.grids))
            tried = Trial(voted, {}, table, checks).best(name, [where])
            section = section if tried.misplaced else tried.section
            if edition:
                section = Trial(edition.voted, edition.pages, table, checks).freed(section)
        lines += ["", *section.lines()]
    return "\n".join(lines) + "\n"


def _described(section: TableSection, table: Table, rows: int) -> list[str]:
    size = f"{rows:,} row{'s' * (rows != 1)}, from page {table.grids[0][0]}"
    lines = [comment(f"{size}. {table.caption}"), *section.lines()]
    if not section.columns:
        lines.append("# Its columns and totals are inferred from each edition. In this one the columns are:")
        lines += _off(with_columns(replace(section, where={}), table).lines()[1:])
    return lines


def _off(lines: Sequence[str]) -> list[str]:
    return [line if line.startswith("#") else f"# {line}" for line in lines]
