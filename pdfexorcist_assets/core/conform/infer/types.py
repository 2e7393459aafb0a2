"""The type of a column, from all that it prints. Where a type would lose or guess, it stays text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, NamedTuple

from pdfexorcist_assets.core.locate.headers import SAMPLE_ROWS
from pdfexorcist_assets.core.text.values import Unparsed, decimal_mark, is_null, parse_column
from pdfexorcist_assets.core.text.values.booleans import is_tick
from pdfexorcist_assets.core.text.values.marks import is_nothing
from pdfexorcist_assets.core.text.values.numbers import Number, read_number, reversed_sides, shown_marks
from pdfexorcist_assets.core.text.values.signs import DOWN
from pdfexorcist_assets.model.table import ColumnType, Value

MAX_INT_DIGITS = 18  # what a 64-bit integer always holds
MAX_DIGITS = 30
MONEY_PLACES = 2

_BRACKETS = re.compile(r"parenthes[ei]s|bracket|\(\s*\)", re.IGNORECASE)
_SMALL_SAMPLE = re.compile(r"sample|cases|unweighted|reliab|caution|observations|respondents", re.IGNORECASE)
_NEGATIVE = re.compile(r"negative|loss|deficit|decrease|credit|outflow|unfavou?rable", re.IGNORECASE)
_SIGNED = re.compile(rf"{_NEGATIVE.pattern}|change|varia|differ|growth|\bnet\b|margin|return", re.IGNORECASE)
_UNSIGNED = re.compile(r"%|per ?cent|number of|\bs\.?[ed]\b|standard (?:error|dev)", re.IGNORECASE)
_CODE = re.compile(r"0[0-9]+")
_CODE_WITH_E = re.compile(r"[0-9]+[eE][0-9]+")
_JAPANESE = re.compile("[\u3040-\u30ff\u4e00-\u9fff]")
_SECTION_NUMBER = re.compile(r"[0-9]\.[0-9]+\.[0-9]{2}|[0-9]+\.[0-9]\.[0-9]{2}")


@dataclass(frozen=True, slots=True)
class Conventions:
    """What the table as a whole shows about how it writes numbers."""

    decimal: str | None
    brackets: Literal["negative", "sample", "other", None]  # None: the table does not say
    has_amounts: bool
    arrows: bool = False  # it prints ▼, so that ▲ is a rise


class Typed(NamedTuple):
    type: ColumnType
    values: list[Value]
    note: str = ""


def conventions(columns: Sequence[Sequence[str]], remarks: str) -> Conventions:
    """`remarks` are the caption and the notes."""
    texts = {text for column in columns for text in column}
    decimal = decimal_mark(texts)
    has_amounts = any(read_number(text) for column in columns[1:] for text in column[:SAMPLE_ROWS])
    arrows = any(text[:1] in DOWN for text in texts if text)
    explaining = " ".join(s for s in re.split(r"(?<=[.;])\s", remarks) if _BRACKETS.search(s))
    if _NEGATIVE.search(explaining):
        return Conventions(decimal, "negative", has_amounts, arrows)
    if _SMALL_SAMPLE.search(explaining):
        return Conventions(decimal, "sample", has_amounts, arrows)
    numbers = (read_number(text) for text in texts if not text[:1].isdigit())
    has_minus = any(
        n and not (n.bracketed or n.side) and (n.with_point or n.with_comma or 0) < 0 for n in numbers
    )
    return Conventions(decimal, "other" if explaining or has_minus else None, has_amounts, arrows)


def infer_type(texts: Sequence[str], header: str, table: Conventions) -> Typed:
    """Blank and unresolved cells are given as ""."""
    printed = [text for text in dict.fromkeys(texts) if text.isdigit() or not is_null(text)]
    if printed and all(map(is_tick, printed)):
        return _parsed(texts, "bool", None)
    numbers = {text: number for text in printed if (number := read_number(text))}
    if not printed and table.has_amounts and any(texts) and all(map(_is_dash, texts)):
        return Typed("number", [None] * len(texts))
    if printed and len(numbers) == len(printed):
        return _numeric(texts, numbers, header, table)
    if 2 * len(numbers) > len(printed):
        stray = next(text for text in printed if text not in numbers)
        return _text(texts, f'"{stray}" is not a number')
    if printed and all(any(map(str.isdigit, t)) and not _SECTION_NUMBER.fullmatch(t) for t in printed):
        return _parsed(texts, "date", None, quiet=True)
    return _text(texts)


def _is_dash(text: str) -> bool:
    return is_nothing(text) and not any(map(str.isalpha, text))


def _text(texts: Sequence[str], why: str = "") -> Typed:
    return Typed("text", [text or None for text in texts], f"kept as text: {why}" if why else "")


def _parsed(texts: Sequence[str], type: ColumnType, decimal: str | None, quiet: bool = False) -> Typed:
    parsed = parse_column(texts, type, decimal=decimal)
    refused = [value for value in parsed if isinstance(value, Unparsed)]
    if not refused:
        return Typed(type, [value for value in parsed if not isinstance(value, Unparsed)])
    return _text(texts, "" if quiet and not all(r.ambiguous for r in refused) else refused[0].reason)


def _numeric(texts: Sequence[str], numbers: dict[str, Number], header: str, table: Conventions) -> Typed:
    for text, number in numbers.items():
        if _CODE.fullmatch(text):
            return _text(texts, f'"{text}" has a leading zero, as a code does')
        if len(number.digits) > (MAX_INT_DIGITS if text.isdigit() else MAX_DIGITS) or _CODE_WITH_E.fullmatch(
            text
        ):
            return _text(texts, f'"{text}" may be a code')
    units = {number.unit for number in numbers.values()} - {""}
    if len(units - {"%"}) > 1:
        return _text(texts, f"it mixes {' and '.join(sorted(units))}")
    marks = shown_marks(numbers.values())
    if len(marks) > 1:
        return _text(texts, "it has both decimal points and decimal commas")
    if doubt := _bracket_doubt(numbers, header, table) or _side_doubt(numbers, header, table):
        return _text(texts, doubt)

    type: ColumnType = "number"
    note = ""
    # A sign is often printed on the first row alone.
    if units == {"%"} and next(iter(numbers.values())).unit:
        type = "percent"
    elif "%" in units:
        note = "some of its values are percentages"
    elif units and not _has_other_quantities(numbers):
        type = "money"
    typed = _parsed(texts, type, marks.pop() if marks else table.decimal)
    if typed.type == "text":
        return typed
    amounts = [value if isinstance(value, Decimal) else None for value in typed.values]
    if table.brackets == "sample" and any(number.bracketed for number in numbers.values()):
        note = "brackets mark a small sample, not a negative number"
        amounts = [a and (abs(a) if numbers[t].bracketed else a) for t, a in zip(texts, amounts, strict=True)]
    if table.arrows:
        amounts = [
            a and (abs(a) if numbers[t].side == "up" else a) for t, a in zip(texts, amounts, strict=True)
        ]
    if "credit" in reversed_sides(numbers.values()):
        note = "only its credits are marked, so they are negative"
    present = [amount for amount in amounts if amount is not None]
    plain = not units and not any(number.scientific for number in numbers.values())
    if plain and all(a.as_tuple().exponent == 0 and a.adjusted() < MAX_INT_DIGITS for a in present):
        return Typed("int", [None if amount is None else int(amount) for amount in amounts], note)
    return Typed(type, list(amounts), note)


def _has_other_quantities(numbers: dict[str, Number]) -> bool:
    """As when each row is another measure: $49,497 above a ratio of 0.459."""
    places = {n.unit != "": 0 for n in numbers.values()}
    for number in numbers.values():
        exponent = (number.with_point or number.with_comma or Decimal(0)).as_tuple().exponent
        places[number.unit != ""] = max(places[number.unit != ""], -int(exponent))
    return places.get(False, 0) > max(places[True], MONEY_PLACES)


def _side_doubt(numbers: dict[str, Number], header: str, table: Conventions) -> str:
    sides = {number.side for number in numbers.values()}
    if sides == {"up"} and not table.arrows and not _JAPANESE.search(header):
        return f'the triangle of "{next(iter(numbers))}" may mean a rise or a negative number'
    if sides == {"", "credit"} and any(n.side and n.unit.startswith(("₹", "Rs")) for n in numbers.values()):
        return '"Cr" may mean a credit or a crore'
    return ""


def _bracket_doubt(numbers: dict[str, Number], header: str, table: Conventions) -> str:
    bracketed = [text for text, number in numbers.items() if number.bracketed]
    if not bracketed or table.brackets in ("negative", "sample"):
        return ""
    is_money = any(number.unit not in ("", "%") for number in numbers.values())
    if table.brackets is None:
        unsigned = _UNSIGNED.search(header) or len(bracketed) == len(numbers)
        if is_money or _SIGNED.search(header) or not unsigned:
            return ""
    return f'the brackets of "{bracketed[0]}" may or may not mean a negative number'
