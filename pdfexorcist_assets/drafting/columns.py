"""The columns of a table that several editions print: their labels, their types, and how rows are told."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from os.path import commonprefix

from pdfexorcist_assets.core.conform.infer.types import conventions, infer_type
from pdfexorcist_assets.core.locate.headers import is_amount
from pdfexorcist_assets.core.text.dated import undated
from pdfexorcist_assets.core.text.units import split_unit
from pdfexorcist_assets.core.text.values import decimal_mark, is_null
from pdfexorcist_assets.core.text.values.numbers import read_number
from pdfexorcist_assets.core.text.wording import any_of, fold
from pdfexorcist_assets.drafting.samples import Sample, counterparts
from pdfexorcist_assets.drafting.section import KEYWORDS, Keys, TableSection
from pdfexorcist_assets.drafting.toml_text import identifier

MONTH_PATTERN = r"^[A-Za-z]+\W+\d{4}$"

_YEAR = re.compile(r"(?:19|20)\d\d")
_ERROR_MARK = re.compile(r"#[A-Z/0]+[!?]")  # of the spreadsheet that the report was printed from


@dataclass(slots=True)
class SampleColumn:
    headers: list[str] = field(default_factory=list)  # one for each edition that prints it
    texts: list[str] = field(default_factory=list)


def drafted_columns(name: str, table: Sequence[Sample]) -> TableSection:
    """Every column may be blank at first. A trial shows which are."""
    odd = _odd_blocks(table)
    table = [replace(s, blocks=[b for b in s.blocks if fold(b.name) not in map(fold, odd)]) for s in table]
    printed, rows = _merged(table)
    lower = _lower_column(rows)
    if lower is not None:
        rows = [row for row in rows if _figure_count(row) > 1 or _is_figure(row[lower])]
    starts = [row for row in rows if lower is None or not row[lower]]
    for col, column in enumerate(printed):
        column.texts = [row[col] for row in (rows if col == lower else starts)]
    years = _changing_years(printed)
    comma = decimal_mark(split_unit(text)[0] for row in rows for text in row) == ","
    columns = _outside(table)
    keys: Keys = {"skip": odd} if odd else {}
    ignored: list[str] = []
    for col, column in enumerate(printed):
        labels = _labels(column, printed)
        if lower is not None and col != lower and not all(column.texts):
            ignored += labels
        elif col not in years:
            wording = "" if labels[:1] == ["*"] else "".join(labels[:1]).replace("*", " ")
            own = identifier(wording, (*columns, *KEYWORDS), "column" if col else "label")
            said = [fold(label) for label in labels] == [fold(own)] and "*" not in labels[0]
            unsaid = {} if said or not (labels or col) else {"label": labels or [f"column {col + 1}"]}
            absent = {"may_be_absent": True} if len(column.headers) < len(table) else {}
            columns[own] = {**unsaid, **_typed(column, comma), **absent}
    if years:
        year, value = (identifier(word, columns, word) for word in ("year", "value"))
        pooled = SampleColumn([""], [text for col in years for text in printed[col].texts])
        columns |= {year: {"type": "int"}, value: _typed(pooled, comma)}
        keys["unpivot"] = {"header": year, "value": value}
    if lower is not None:
        figures = [own for own, c in columns.items() if c["type"] != "text?"][:-1]
        keys["row_start"] = next((own for own in figures if columns[own].get("unit")), figures[-1])
    return TableSection(name, {**keys, **({"ignore": ignored} if ignored else {})}, columns)


def has_items(sample: Sample) -> bool:
    return _lower_column(sample.rows) is not None


def _merged(table: Sequence[Sample]) -> tuple[list[SampleColumn], list[list[str]]]:
    """The columns of all editions, and every row's texts under them."""
    printed: list[SampleColumn] = []
    placed: list[dict[int, str]] = []
    for sample in table:
        pairs = counterparts([column.headers[0] for column in printed], sample.headers) if printed else {}
        for col, header in enumerate(sample.headers):
            if pairs.setdefault(col, len(printed)) == len(printed):
                printed.append(SampleColumn())
            printed[pairs[col]].headers.append(header)
        placed += [{pairs[col]: text for col, text in enumerate(row)} for row in sample.rows]
    return printed, [[row.get(col, "") for col in range(len(printed))] for row in placed]


def _labels(column: SampleColumn, printed: Sequence[SampleColumn]) -> list[str]:
    """A wildcard stands for a date, and for the end of a header that the editions word differently."""
    worded = [undated(h) if any(map(str.isalpha, undated(h))) else h for h in column.headers if h]
    labels = list({fold(label): label for label in worded[::-1]}.values())[::-1]
    start = " ".join(commonprefix([label.split() for label in labels]))
    others = [header for other in printed if other is not column for header in other.headers]
    if len(labels) > 1 and any(map(str.isalpha, start)) and not any(map(any_of([f"{start}*"]), others)):
        return [f"{start.rstrip('*')}*"]
    return labels


def _typed(column: SampleColumn, comma: bool) -> Keys:
    marks = sorted({text for text in column.texts if _ERROR_MARK.fullmatch(text)})
    printed = [text for text in column.texts if not is_null(text) and text not in marks]
    figures = [split_unit(text) for text in printed if _is_figure(text)]
    numbers = [number for number, _ in figures]
    if printed and (2 * len(figures) <= len(printed) or any(re.fullmatch(r"0\d+", n) for n in numbers)):
        kind = infer_type(printed, "", conventions([printed], "")).type
        return {"type": "date?" if kind == "date" else "text?"}
    shown = replace(conventions([numbers], ""), brackets="negative", decimal="," if comma else ".")
    kind = infer_type(numbers, column.headers[0], shown).type if numbers else "number"
    units = any(unit for _, unit in figures)
    if kind == "text" or (units and kind == "int"):
        shares = [n for n in map(read_number, numbers) if n and n.unit == "%"]
        kind = "percent" if 2 * len(shares) > len(numbers) else "number"
    further = {"unit": units, "nulls": marks, "decimal": "," if comma else None}
    return {"type": f"{kind}?", **{key: value for key, value in further.items() if value}}


def are_months(texts: Sequence[str]) -> bool:
    return bool(texts) and all(re.search(MONTH_PATTERN, t) and "*" in undated(t.split()[0]) for t in texts)


def _outside(table: Sequence[Sample]) -> dict[str, Keys]:
    columns: dict[str, Keys] = {}
    heads = [text for sample in table for text in sample.running_head()]
    if are_months(heads):
        columns["month"] = {"source": "page", "pattern": MONTH_PATTERN}
    elif heads:
        columns["page_heading"] = {"source": "page"}
    if any(sample.has_blocks or sample.has_sections for sample in table):
        columns["heading"] = {"source": "heading", "type": "text?"}
    return columns


def _odd_blocks(table: Sequence[Sample]) -> list[str]:
    """The headings of blocks that share the header, and always have blanks where the others have none."""
    blocks = [block for sample in table if sample.has_blocks for block in sample.blocks]
    gappy = [b for b in blocks if any(any(row[1:]) and not all(row[1:]) for row in b.rows)]
    counts, names = Counter(fold(block.name) for block in blocks), {fold(b.name): b.name for b in gappy}
    always = sum(counts[name] for name in names) == len(gappy)
    return list(names.values()) if always and len(names) == 1 and 1 < len(gappy) < len(blocks) / 2 else []


def _lower_column(rows: Sequence[Sequence[str]]) -> int | None:
    """The last column, if each of its figures stands on a line of its own under the rest of its item."""
    last = len(rows[0]) - 1
    lower = sum(_is_figure(row[last]) and _figure_count(row[2:]) == 1 for row in rows)
    upper = sum(not row[last] and _figure_count(row) > 1 for row in rows)
    return last if last > 2 and lower == upper == sum(_is_figure(row[last]) for row in rows) > 0 else None


def _changing_years(printed: Sequence[SampleColumn]) -> list[int]:
    years = [col for col, column in enumerate(printed) if all(map(_YEAR.fullmatch, column.headers))]
    same = len({len(column.headers) for column in printed}) == 1 and all(
        len(set(printed[col].headers)) == 1 for col in years
    )
    return [] if same else years


def _is_figure(text: str) -> bool:
    return is_amount(split_unit(text)[0])


def _figure_count(row: Sequence[str]) -> int:
    return sum(map(_is_figure, row[1:]))
