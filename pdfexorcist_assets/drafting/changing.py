"""Fields for what changes from one edition to the next: a date, a number, the sum of a column."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from pdfexorcist_assets.core.check.total_parts import amount
from pdfexorcist_assets.core.locate.fields import find_fields
from pdfexorcist_assets.core.locate.fields.typed import typed
from pdfexorcist_assets.core.locate.split_line import SplitLine
from pdfexorcist_assets.core.locate.text import text_lines
from pdfexorcist_assets.core.text.dated import undated
from pdfexorcist_assets.core.text.values import Unparsed
from pdfexorcist_assets.core.text.values.numbers import Number, read_number
from pdfexorcist_assets.drafting.attempt import Attempt
from pdfexorcist_assets.drafting.samples import Edition
from pdfexorcist_assets.drafting.section import Keys, TableSection
from pdfexorcist_assets.model.document import Settings
from pdfexorcist_assets.model.recipe import FieldSpec, Recipe
from pdfexorcist_assets.model.table import Value

HEAD_LINES = 15  # of the first page, which say what edition it is
CONTEXT_WORDS = 4  # before a value, by which it is found
MAX_AMOUNTS = 10

_DATES = (
    r"[^\W\d]+\.? \d+, \d{4}",
    r"\d+\.? [^\W\d]+\.? \d{4}",
    r"\d+[-/.]\d+[-/.]\d+",
    r"[^\W\d]+,? \d{4}",
)
_NUMBER = re.compile(r"(?<!\S)(?:no\.?|nr\.|#|number):? (\S*\d\S*)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class DraftField:
    name: str
    keys: Keys
    values: tuple[Value, ...]  # by edition
    check: str = ""

    @property
    def is_used(self) -> bool:
        return bool(self.check) or (len(set(self.values)) > 1 and self.keys.get("type") != "money")


def head_fields(editions: Sequence[Edition]) -> list[DraftField]:
    """The first date and the first number at the head of the document that every edition prints alike."""
    found: dict[str, DraftField] = {}
    first = editions[0].pages
    for line in (
        text_lines(first[min(first)])[:HEAD_LINES] if all(edition.pages for edition in editions) else ()
    ):
        for name, keys in _ways(line.text):
            if name not in found and (values := _values(editions, keys)):
                found[name] = DraftField(name, keys, values)
    return list(found.values())


def amount_fields(
    editions: Sequence[Edition], section: TableSection, attempts: Sequence[Attempt]
) -> list[DraftField]:
    """Labelled amounts under a table of items. The one that is the sum of its last column checks it."""
    name, keys = list(section.columns.items())[-1]
    last = len(section.columns) - 1
    sums = tuple(sum((amount(row, last) or 0 for row in attempt.data), Decimal(0)) for attempt in attempts)
    printed = [dict(_labelled_amounts(*pair)) for pair in zip(editions, attempts, strict=True)]
    totals = [
        next((label for label, figure in own.items() if total in (figure.with_point, figure.with_comma)), "")
        for own, total in zip(printed, sums, strict=True)
    ]
    wanted = [list(dict.fromkeys(totals))] if all(totals) else []
    wanted += [[label] for label in list(printed[0])[:MAX_AMOUNTS] if not wanted or label not in totals]
    found: list[DraftField] = []
    for labels in wanted:
        own: Keys = {"label": labels, "type": "money", **({"decimal": ","} if "decimal" in keys else {})}
        if values := _values(editions, own):
            found.append(
                DraftField(labels[0], own, values, f"sum({name})" if values == sums and not found else "")
            )
    return found


def _labelled_amounts(edition: Edition, attempt: Attempt) -> Iterator[tuple[str, Number]]:
    end = attempt.grids[-1]
    for number in (number for number in (end.page, end.page + 1) if number in edition.pages):
        for line in map(SplitLine, text_lines(edition.pages[number])):
            below = number > end.page or (end.box and line.box.centre[1] > end.box.bottom)
            figure = read_number(line.parts[-1].text) if below and len(line.parts) == 2 else None
            label = line.parts[0].text.rstrip(":")
            if figure and re.search(r"[.,]\d\d$", figure.digits) and not any(map(str.isdigit, label)):
                yield label, figure


def _ways(text: str) -> Iterator[tuple[str, Keys]]:
    """By its label if it has one, and else by a pattern of the words before it."""
    number = _NUMBER.search(text)
    if number and (context := _context(text[: number.start(1)])):
        yield "number", {"pattern": rf"{context} (\S+)"}
    for shape in _DATES:
        match = re.search(rf"(?<!\S){shape}(?!\S)", text)
        if match and not undated(match[0]).strip("*,. ") and (context := _context(text[: match.start()])):
            # Dates with dots are written day first wherever they are usual.
            dotted = re.fullmatch(r"\d\d?\.\d\d?\.\d{4}", match[0])
            kind: Keys = {"type": "date", **({"format": "%d.%m.%Y"} if dotted else {})}
            label = " ".join(text[: match.start()].split()[-CONTEXT_WORDS:])
            if label.endswith(":") or re.search(r"\b(?:for|of|dated|ending|ended)$", label):
                yield "date", {"label": label.rstrip(":"), **kind}
            yield "date", {"pattern": f"{context} ({shape})", **kind}
            return


def _context(text: str) -> str:
    """Nothing where no word leads to the value. A word with digits stands for any like it."""
    words = text.split()[-CONTEXT_WORDS:]
    # What comes before a code in brackets is the kind of document, which changes too.
    codes = [index for index, word in enumerate(words) if re.fullmatch(r"\(\d+\)", word)]
    words = words[codes[-1] :] if codes else words
    if not words or any(map(str.isdigit, words[-1])):
        return ""
    shapes = (
        r"\(\d+\)"
        if re.fullmatch(r"\(\d+\)", word)
        else r"\S+"
        if any(map(str.isdigit, word))
        else re.escape(word)
        for word in words
    )
    return "(?i)" + " ".join(shapes)


def _values(editions: Sequence[Edition], keys: Keys) -> tuple[Value, ...]:
    """Nothing unless every edition has one value for it."""
    spec = FieldSpec.model_validate(keys)
    recipe = Recipe(fields={"drafted_field": spec})
    values = []
    for edition in editions:
        fields, _ = find_fields(edition.pages, edition.voted.document, Settings(), recipe)
        value = (
            typed(fields[0].cell.text, spec, recipe)
            if fields and fields[0].cell.status == "verified"
            else None
        )
        if value is None or (isinstance(value, Unparsed) and not value.ambiguous):
            return ()
        values.append(fields[0].cell.text if isinstance(value, Unparsed) else value)
    return tuple(values)
