"""What must be read for a recipe's tables: which pages, and whether an earlier reading still serves."""

import hashlib
from typing import TYPE_CHECKING

from pdfexorcist_assets.core.locate.by_header import is_header
from pdfexorcist_assets.core.locate.header_match import HeaderMatcher
from pdfexorcist_assets.core.locate.text import PageText
from pdfexorcist_assets.core.propose.screening import may_hold_table
from pdfexorcist_assets.core.text.page_ranges import ranges
from pdfexorcist_assets.model.page import Page

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import Recipe, TableSpec

SHORT_PAGE_LINES = 12  # such a page may hold the last row or two of a table, which look like no table

# What only conform and the checks read.
_LATER_KEYS = {"checks", "key", "row_total", "tolerance", "needs_total", "subtract"}
_LATER_COLUMN_KEYS = {"min", "max", "unique", "summed", "nulls", "decimal", "optional", "rounded"}


def wants(page: Page, recipe: "Recipe") -> bool:
    # The page after an area's last shows whether its table goes on.
    specs = [
        s for s in recipe.tables.values() if is_on(s, page.number) or (s.area and is_on(s, page.number - 1))
    ]
    if not specs or any(map(_reads_every_page, specs)) or may_hold_table(page):
        return bool(specs)
    text = PageText(page)
    anchors = [a for spec in specs for a in (spec.after, spec.before, spec.right_of, spec.left_of) if a]
    if len(text.lines) <= SHORT_PAGE_LINES or any(text.hits(anchor.text) for anchor in anchors):
        return True
    matchers = [HeaderMatcher(spec) for spec in specs if spec.columns]
    return any(len(line.phrases) > 2 or any(is_header(line, m) for m in matchers) for line in text.lines)


def _reads_every_page(spec: "TableSpec") -> bool:
    return bool(spec.area or spec.pages or spec.parser) or spec.has_source("heading", "page")


def locating_key(recipe: "Recipe") -> str:
    """Changes with whatever decides which cells are read, and not with what is done with them afterwards."""
    kept = recipe.model_dump(mode="json", exclude={"routing", "checks", "version", "source"})
    for table in kept["tables"].values():
        turned = table["unpivot"] and table["unpivot"]["header"]
        table["values"] = table["values"].get(turned)
        for name, column in table["columns"].items():
            sought = name == turned or column["source"]
            for key in _LATER_COLUMN_KEYS | (set() if sought else {"choices", "pattern", "format"}):
                del column[key]
        for key in _LATER_KEYS:
            del table[key]
    return hashlib.sha256(repr(kept).encode()).hexdigest()


def is_on(spec: "TableSpec", number: int) -> bool:
    return not spec.pages or any(first <= number <= (last or number) for first, last in ranges(spec.pages))
