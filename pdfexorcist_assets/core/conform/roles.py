"""Tells a table's items from what is printed among them: totals, headings, wrapped text and signatures.

A line is an item unless something shows that it is not. An item that lacks a value then fails its
column's rule, and every line that is left out is reported, so no row is lost unseen.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice, zip_longest
from typing import TYPE_CHECKING

from pdfexorcist_assets.core.conform.items import join_items
from pdfexorcist_assets.core.conform.levels import is_over
from pdfexorcist_assets.core.conform.rows import PrintedRow, joined
from pdfexorcist_assets.core.locate.drift import where
from pdfexorcist_assets.core.locate.headers import is_amount
from pdfexorcist_assets.core.text.labels import is_bare_total, is_carried, is_continued, mentions_total
from pdfexorcist_assets.core.text.values import is_null
from pdfexorcist_assets.core.text.wording import any_of, fold, quoted, share_a_word, squeeze
from pdfexorcist_assets.model.verdict import Problem

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import Recipe

_APPROVAL = re.compile(
    r"\W*(?:(?:approved|accepted|reviewed|authori[sz]ed|prepared|checked|submitted|recommended|signed)"
    r"(?: by\b|\s*:)|(?:\S+ ){0,3}(?:signature|approval|initials)s?\s*(?::|_|$|date\b)|date signed\b"
    r"|(?:approval )?status\s*:|approved\W*$)",
    re.IGNORECASE,
)
_NOTE = re.compile(r"[*†‡]|(?:foot)?notes?\b\s*\d*\s*[:.]|(?:data )?sources?\s*:", re.IGNORECASE)
_FIGURE_AT_END = re.compile(r"\s+\W{0,3}\d[\d.,]*\)?$")


def sort_lines(
    name: str, recipe: "Recipe", lines: Sequence[PrintedRow], in_blocks: bool = False
) -> tuple[list[PrintedRow], list[Problem]]:
    """`in_blocks`: headings stand above its blocks, so a plain line among the rows is unlikely to be one."""
    sorter = _Sorter(name, recipe, in_blocks)
    if sorter.spec.row_start:
        lines, sorter.problems = join_items(name, sorter.spec, lines, sorter.is_no_item)
    for _, block in groupby(lines, key=lambda line: id(line.grid)):
        sorter.take(list(block))
    return sorter.kept, sorter.problems


class _Sorter:
    def __init__(self, name: str, recipe: "Recipe", in_blocks: bool) -> None:
        self.name, self.spec, self.in_blocks = name, recipe.tables[name], in_blocks
        columns = self.spec.headed
        self.figures = {n for n, c in columns.items() if c.numeric and n not in self.spec.levels}
        self.required = {n for n, c in columns.items() if not c.optional}
        self.prose = {n for n, c in columns.items() if c.type == "text" and not (c.choices or c.pattern)}
        self.is_declared_total = any_of(self.spec.totals)
        self.skips = any_of(self.spec.skip)
        self.field_labels = {
            fold(label)
            for field_name, field in recipe.fields.items()
            if field.type in ("money", "number", "int")
            for label in field.labels(field_name)
            if isinstance(label, str)
        }
        mapped = [(value, *spellings) for m in self.spec.values.values() for value, spellings in m.items()]
        listed = (*mapped, *(column.choices for column in self.spec.columns.values()))
        self.known_values = {squeeze(text) for texts in listed for text in texts}
        self.kept: list[PrintedRow] = []
        self.problems: list[Problem] = []

    def is_no_item(self, line: PrintedRow) -> bool:
        return self._is_skipped(line) or self._is_total(line, None)

    def take(self, block: list[PrintedRow]) -> None:
        """The lines of one grid."""
        complete = [self._is_complete(line) for line in block]
        pairs = enumerate(zip_longest(block, block[1:]))
        totals = {i for i, (line, following) in pairs if self._is_total(line, following)}
        declared = {i for i in totals if self._is_declared(block[i])}
        first = next((i for i in range(len(block)) if i not in totals), None)
        foot = max((i + 1 for i in range(len(block)) if complete[i] and i not in totals), default=0)
        closed = signing = False
        for index, line in enumerate(block):
            whole, in_foot = complete[index], index >= foot
            loose = not whole and not self._is_coded(line)
            signing = loose and not self._has_figures(line) and (signing or self._is_approval(line))
            if self._is_skipped(line):
                line.role, line.skipped = "heading", True  # not published, and still a part of a total
            elif self._heads_a_section(line, (block[later] for later in sorted(totals) if later > index)):
                line.role = "heading"
            elif index in declared or (index in totals and not closed):
                line.role, closed = "total", in_foot and not is_carried(self._label(line))
            elif whole:
                if index == first and self._joins_the_last(line, first=True):
                    continue
            elif loose and closed and index < max(declared, default=0) and self._has_figures(line):
                line.role = "heading"  # such as a tax: no item, but a part of the total below
            elif loose and (closed or signing or self._is_aside(line, in_foot)):
                self._leave_out(line)
                continue
            elif self._joins_the_last(line, first=index == first):
                continue
            elif self._is_heading(line):
                line.role = "heading"
            self.kept.append(line)

    def _is_skipped(self, line: PrintedRow) -> bool:
        return bool(self.spec.skip) and any(map(self.skips, (self._label(line), *self._words(line))))

    def _heads_a_section(self, line: PrintedRow, totals: Iterator[PrintedRow]) -> bool:
        """A lone label, where the recipe asks for headings, or above rows whose total is named after it."""
        if len(line.printed) != 1 or not self.figures or self.spec.levels or any(self._figure_texts(line)):
            return False
        if (
            line.text[0].islower()
            or self._is_declared(line)
            or is_continued(line.text)
            or _NOTE.match(line.text)
        ):
            return False
        if self.spec.has_source("heading") and (not self.in_blocks or self._stands_out(line)):
            return True
        opens = self.spec.has_source("heading") or not self.kept or self.kept[-1].role != "data"
        return opens and any(share_a_word(total.text, [line.text]) for total in islice(totals, 1))

    def _is_complete(self, line: PrintedRow) -> bool:
        """It has every value that an item must have, and is more than a lone label."""
        required = [entry.text for name, entry in line.entries.items() if name in self.required]
        if not all(required):
            return False
        if len(required) > 1:
            return True
        if self.figures or line.turned:
            return self._has_figures(line) or any(t and is_null(t) for t in self._figure_texts(line))
        return len(line.printed) > 1 or len(line.entries) == 1

    def _figure_texts(self, line: PrintedRow) -> list[str]:
        named = [entry.text for name, entry in line.entries.items() if name in self.figures]
        return named + [value.text for _, value in line.turned]

    def _has_figures(self, line: PrintedRow) -> bool:
        return any(map(is_amount, self._figure_texts(line)))

    def _words(self, line: PrintedRow) -> list[str]:
        return [cell.text for cell in line.printed if any(map(str.isalpha, cell.text))]

    def _label(self, line: PrintedRow) -> str:
        label = " ".join(self._words(line))
        return label if self._has_figures(line) else _FIGURE_AT_END.sub("", label)

    def _is_declared(self, line: PrintedRow) -> bool:
        return bool(self.spec.totals) and any(
            map(self.is_declared_total, (self._label(line), *self._words(line)))
        )

    def _is_total(self, line: PrintedRow, following: PrintedRow | None) -> bool:
        if self._is_declared(line):
            return True
        label = self._label(line)
        if not label or squeeze(label) in self.known_values or not self._has_figures(line):
            return False
        if is_carried(label) or (is_bare_total(label) and not is_over(self.spec, line, following)):
            return True
        return not self._is_complete(line) and (mentions_total(label) or fold(label) in self.field_labels)

    def _is_approval(self, line: PrintedRow) -> bool:
        return any(map(_APPROVAL.match, self._words(line)[:1]))

    def _is_coded(self, line: PrintedRow) -> bool:
        """It has a value from a column's choices or of its pattern, which only an item has."""
        columns = (
            (self.spec.columns[name], entry.text) for name, entry in line.entries.items() if entry.text
        )
        return any(
            squeeze(text) in map(squeeze, column.choices)
            or (column.pattern and re.fullmatch(column.pattern, text))
            for column, text in columns
        )

    def _is_aside(self, line: PrintedRow, in_foot: bool) -> bool:
        """A note, "continued", or a labelled figure under the table such as "Contract sum  1,000"."""
        if not self._has_figures(line):
            label = self._label(line)
            summary = is_carried(label) or is_bare_total(label) or fold(label) in self.field_labels
            lone_note = in_foot and len(line.printed) == 1 and _NOTE.match(line.text)
            return bool(is_continued(line.text) or lone_note or (summary and label != line.text))
        cols = {col for name in self.figures & line.entries.keys() for col in line.header.named[name].cols}
        labels = [cell for cell in line.printed if not is_amount(cell.text)]
        among_figures = any(cols.intersection(range(c.col, c.col + c.col_span)) for c in labels)
        return in_foot and among_figures and len(labels) == len(line.printed) - 1 and self._only_words(line)

    def _only_words(self, line: PrintedRow) -> bool:
        """Its text is one run of words, and not the values of several columns."""
        labels = [cell for cell in line.printed if not is_amount(cell.text)]
        return len(labels) == 1 and len(labels[0].text.split()) > 1 and fold(labels[0].text) != "lumpsum"

    def _joins_the_last(self, line: PrintedRow, first: bool) -> bool:
        """Text that wraps, or the rest of an item that a page break cut in two."""
        last = self.kept[-1] if self.kept else None
        if first:
            last = next((other for other in self.kept[:-4:-1] if not is_carried(self._label(other))), None)
        if last is None or last.role != "data" or line.turned or last.entries.keys() != line.entries.keys():
            return False
        filled = {name for name, entry in line.entries.items() if entry.text}
        shared = {name for name in filled if last.entries[name].text}
        if not filled or not shared <= self.prose or any(cell.status == "direct" for cell in line.printed):
            return False
        wraps = filled <= self.prose and filled == shared and not self._stands_out(line)
        # With one column of labels, a label alone may as well be a row whose figures are missing.
        itemised = len(self.required - self.figures) > 1
        broken = first and not self.spec.levels and itemised
        if not (wraps and (broken or line.text[0].islower()) or (broken and not self._is_complete(last))):
            return False
        for name, entry in line.entries.items():
            if entry.text or entry.cell.status == "unresolved":
                last.entries[name] = joined(last.entries[name], entry)
        return True

    def _stands_out(self, line: PrintedRow) -> bool:
        return all(cell.bold for cell in line.printed) or line.text.endswith(":")

    def _is_heading(self, line: PrintedRow) -> bool:
        if len(line.printed) != 1 or self._has_figures(line) or self.spec.levels:
            return False
        return self._stands_out(line) or 2 * line.printed[0].col_span > len(line.row)

    def _leave_out(self, line: PrintedRow) -> None:
        message = f"{where(line.grid)}, {self.name}: {quoted(line.text)} is no item, and was left out"
        self.problems.append(Problem("left_out", message, False, self.name, line.grid.page, line.box))
