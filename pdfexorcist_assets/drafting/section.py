"""The keys of one table's section, read off the table as it was found."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal

from pdfexorcist_assets.core.check.summed import summed_columns
from pdfexorcist_assets.core.text.values import decimal_mark
from pdfexorcist_assets.core.text.wording import fold
from pdfexorcist_assets.drafting.toml_text import MAX_NAME_CHARACTERS, comment, identifier, key, value
from pdfexorcist_assets.model.recipe import TableSpec
from pdfexorcist_assets.model.table import NUMERIC_TYPES, Table
from pdfexorcist_assets.model.verdict import Check, Finding

ANCHOR_WORDS = 6
NAME_WORDS = 4
LISTED_PARTS = 6  # a sum of more columns is written as row_total, where it can be

_NUMBERED = re.compile(r"\W*(?:tab(?:le|leau|elle|la)?|exhibit|schedule)\.? ?[\w.-]*\d(?:[\w.-]*\w)?", re.I)
_FILLER = frozenset("a an and at by for from in of on or per the to with".split())  # noqa: SIM905
KEYWORDS = ("by", "within")

_ADVICE = {
    "after": "The table is the first after this text. A list gives alternatives.",
    "pages": 'If the table moves between editions, use after = "the text above it" in place of pages.',
    "area": "Left, top, right and bottom, in points from the top left of the page.",
    "partial": "The table goes on outside the area, and those rows are left out.",
    "totals": "Rows with these labels must add up the rows above them.",
    "tolerance": "How far a total may be out, since the parts are rounded.",
    "row_total": "This column must add up the other numbers of its row.",
    "checks": "Each must hold in every row.",
}

Keys = dict[str, object]


@dataclass(frozen=True, slots=True)
class TableSection:
    name: str
    where: Keys = field(default_factory=dict)
    columns: dict[str, Keys] = field(default_factory=dict)
    sums: Keys = field(default_factory=dict)
    checks: tuple[str, ...] = ()

    def lines(self, explained: bool = True) -> list[str]:
        lines = [f"[tables.{key(self.name)}]", *_settings(self.where, explained)]
        for name, keys in self.columns.items():
            lines.append(f"columns.{key(name)} = {value(keys['type'] if keys.keys() == {'type'} else keys)}")
        lines += _settings(self.sums, explained)
        if self.checks and not explained:
            lines.append(f"checks = [{', '.join(map(value, self.checks))}]")
        elif self.checks:
            lines += [
                comment(_ADVICE["checks"]),
                "checks = [",
                *(f"    {value(c)}," for c in self.checks),
                "]",
            ]
        return lines


def _settings(keys: Keys, explained: bool) -> Iterator[str]:
    for name, given in keys.items():
        if explained and name in _ADVICE:
            yield comment(_ADVICE[name])
        yield f"{name} = {value(given)}"


def table_name(title: str, taken: Sequence[str], fallback: str) -> str:
    """From its caption, without the number and the dates that change between editions."""
    words = re.findall(r"[^\W_]+", _NUMBERED.sub("", title, count=1))
    telling = [word for word in words if word.isalpha() and len(word) > 1 and word.lower() not in _FILLER]
    return identifier(" ".join(telling[:NAME_WORDS]) or fallback, taken, "table")


def places(table: Table, boxes: Sequence[Sequence[float]]) -> Iterator[Keys]:
    """Ways to say where it is, first those that best survive a new edition."""
    yield {}
    if caption := " ".join(table.caption.split()):
        numbered = _NUMBERED.match(caption)
        yield {"after": numbered[0] if numbered else " ".join(caption.split()[:ANCHOR_WORDS])}
    first, last = table.grids[0][0], table.grids[-1][0]
    pages = str(first) if first == last else f"{first}-{last}"
    yield {"pages": pages}
    if boxes:
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        area = [int(min(lefts)) - 1, int(min(tops)) - 1, int(max(rights)) + 2, int(max(bottoms)) + 2]
        yield {"pages": pages, "area": area}


def with_columns(section: TableSection, table: Table) -> TableSection:
    data = [row for row in table.rows if row.role == "data"]
    comma = decimal_mark(cell.text for row in table.rows for cell in row.cells if cell) == ","
    columns: dict[str, Keys] = {}
    for col, column in enumerate(table.columns):
        lowest = [other.header[-1:] for other in table.columns]
        is_enough = len(column.name) > MAX_NAME_CHARACTERS and lowest.count(lowest[col]) == 1
        name = identifier(column.header[-1] if is_enough else column.name, (*columns, *KEYWORDS), "column")
        header = " ".join(column.header) or f"column {col + 1}"
        may_be_blank = any(row.values[col] is None for row in data)
        keys: Keys = {} if fold(header) == fold(name) else {"label": header}
        keys["type"] = column.type + "?" * may_be_blank
        if comma and column.type not in ("text", "date", "bool"):
            keys["decimal"] = ","
        columns[name] = keys
    return replace(section, columns=columns)


def with_sums(section: TableSection, table: Table, checks: Sequence[Check]) -> TableSection:
    """Declares the totals that were discovered, so that an edition without them is held."""
    names = list(section.columns)
    numeric = {col for col, column in enumerate(table.columns) if column.type in NUMERIC_TYPES}
    findings = [
        finding
        for check in checks
        for finding in check.findings
        if finding.at
        and finding.parts
        and numeric.issuperset(ref.col for ref in (finding.at, *finding.parts))
    ]
    down = [f for f in findings if f.at and f.at.col == f.parts[0].col and not f.signs]
    across: dict[tuple[int, tuple[int, ...], tuple[int, ...]], list[Finding]] = {}
    for f in findings:
        if f.at and f.at.row == f.parts[0].row:
            across.setdefault((f.at.col, tuple(ref.col for ref in f.parts), f.signs), []).append(f)

    renamed = tuple(replace(column, name=name) for column, name in zip(table.columns, names, strict=True))
    by_default = set(summed_columns(replace(table, columns=renamed), TableSpec()))
    summed = {f.at.col for f in down if f.at} if down else by_default
    columns = {
        name: {**keys, "summed": col in summed} if col in summed ^ by_default else keys
        for col, (name, keys) in enumerate(section.columns.items())
    }
    sums: Keys = {}
    if labels := [label for f in down if f.at and (label := _label(table, f.at.row))]:
        sums["totals"] = list(dict.fromkeys(labels))
    if slack := _slack(table, down):
        sums["tolerance"] = slack
    written = []
    for (total, parts, signs), found in across.items():
        slack = _slack(table, found)
        if len(parts) > LISTED_PARTS and {total, *parts} == summed and not signs and not slack:
            sums["row_total"] = names[total]
            continue
        terms = (
            f"{'-' if sign < 0 else '+'} {names[c]}"
            for c, sign in zip(parts, signs or [1] * len(parts), strict=True)
        )
        written.append(
            f"{' '.join(terms).removeprefix('+ ')} = {names[total]}" + f" within {slack:f}" * bool(slack)
        )
    return replace(section, columns=columns, sums=sums, checks=tuple(written))


def _label(table: Table, index: int) -> str:
    cells = table.rows[index].cells
    return next((" ".join(c.text.split()) for c in cells if c and any(map(str.isalpha, c.text))), "")


def _slack(table: Table, findings: Sequence[Finding]) -> Decimal:
    """What rounding explains in counts and money, which otherwise must add up exactly."""
    exact = [f for f in findings if f.at and table.columns[f.at.col].type in ("int", "money")]
    if not any(f.outcome == "passed" and f.printed != f.computed for f in exact):
        return Decimal(0)
    return max(finding.tolerance or Decimal(0) for finding in findings).normalize()
