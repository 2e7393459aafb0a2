"""Parse texts together, so that one which can be read only one way settles the others."""

from collections.abc import Collection, Iterable, Sequence
from decimal import Decimal

from pdfexorcist_assets.core.text.values.booleans import TYPED_CROSSES, read_boolean
from pdfexorcist_assets.core.text.values.dates import choose_date, possible_orders, read_date
from pdfexorcist_assets.core.text.values.marks import Unparsed, is_null
from pdfexorcist_assets.core.text.values.numbers import (
    MAX_CHARACTERS,
    Number,
    read_number,
    reversed_sides,
    shown_marks,
)
from pdfexorcist_assets.model.table import ColumnType, Value

_NOUNS = {"int": "a whole number", "number": "a number", "money": "an amount", "percent": "a percentage"}
_BOTH_MARKS = ".,"


def parse(
    text: str,
    type: ColumnType,
    *,
    decimal: str | None = None,
    formats: Sequence[str] = (),
    nulls: Collection[str] = (),
) -> Value:
    """Raises Unparsed. Blanks and null marks give None; "12.5%" gives 12.5."""
    (value,) = parse_column([text], type, decimal=decimal, formats=formats, nulls=nulls)
    if isinstance(value, Unparsed):
        raise value
    return value


def parse_column(
    texts: Iterable[str],
    type: ColumnType,
    *,
    decimal: str | None = None,
    formats: Sequence[str] = (),
    nulls: Collection[str] = (),
) -> list[Value | Unparsed]:
    """A value, None or Unparsed for each text. In a text column only blanks and `nulls` are None."""
    stripped = [text.strip() for text in texts]
    null_marks = {"", *(mark.strip().casefold() for mark in nulls)}
    if type == "text":
        return [None if text.casefold() in null_marks else text for text in stripped]
    distinct = [text for text in dict.fromkeys(stripped) if text.casefold() not in null_marks]
    if type == "bool":
        values = {text: _boolean(text, distinct) for text in distinct}
    else:
        values = _dates(distinct, formats) if type == "date" else _numbers(distinct, type, decimal)
    return [values.get(text) for text in stripped]


def _boolean(text: str, column: Collection[str]) -> Value | Unparsed:
    value = read_boolean(text, column)
    if value is None and (text.casefold() in TYPED_CROSSES or not is_null(text)):
        return Unparsed(f'"{text}" is neither yes nor no')
    return value


def _dates(texts: list[str], formats: Sequence[str]) -> dict[str, Value | Unparsed]:
    readings = {text: read_date(text, formats) for text in texts if not is_null(text)}
    orders = possible_orders(readings.values(), formats)
    return {text: choose_date(text, found, orders) for text, found in readings.items()}


def _numbers(texts: list[str], type: ColumnType, decimal: str | None) -> dict[str, Value | Unparsed]:
    values: dict[str, Value | Unparsed] = {}
    spelled: dict[str, Number] = {}
    has_small_whole = False
    for text in texts:
        if text.isdigit() and text.isascii() and len(text) <= MAX_CHARACTERS:
            values[text] = int(text) if type == "int" else Decimal(text)
            has_small_whole = has_small_whole or 2 <= len(text) <= 3
        elif number := read_number(text):
            spelled[text] = number
            has_small_whole = has_small_whole or (2 <= len(number.digits) <= 3 and number.digits.isdigit())
        elif not is_null(text):
            values[text] = Unparsed(f'"{text}" is not {_NOUNS[type]}')
    mark = decimal or _column_mark(spelled.values(), type, has_small_whole)
    sided = any(number.side for number in spelled.values())
    turned = reversed_sides(list(filter(None, map(read_number, texts)))) if sided else ()
    for text, number in spelled.items():
        value = _amount(text, number, type, mark)
        values[text] = (
            -value if number.side in turned and isinstance(value, Decimal | int) and value else value
        )
    return values


def _column_mark(numbers: Collection[Number], type: ColumnType, has_small_whole: bool) -> str | None:
    if marks := shown_marks(numbers):
        return marks.pop() if len(marks) == 1 else _BOTH_MARKS
    open_ones = [number for number in numbers if number.ambiguous]
    if any("," in number.digits for number in open_ones):
        return None
    if type == "percent":
        return "."
    # 2.000 can be a whole number under either mark, and 3.459 a price; beside 750 they are thousands.
    if type == "int" and any(not number.digits.endswith("000") for number in open_ones):
        return ","
    # So is 4.330 in any column: one that keeps a last zero would print 750.000.
    keeps_zeros = any(number.digits.endswith("0") for number in open_ones)
    return "," if has_small_whole and (type in ("int", "money") or keeps_zeros) else None


def _amount(text: str, number: Number, type: ColumnType, mark: str | None) -> Value | Unparsed:
    percentage = number.unit == "%"
    if (percentage and type in ("int", "money")) or (number.unit and not percentage and type == "percent"):
        return Unparsed(f'"{text}" is not {_NOUNS[type]}')
    if mark in (".", ","):
        value = number.with_point if mark == "." else number.with_comma
    elif number.ambiguous and (mark == _BOTH_MARKS or "." in number.digits):
        either = f"{number.with_point} or {number.with_comma}"
        return Unparsed(f'"{text}" can be {either}: in the recipe, set decimal = "." or ","', ambiguous=True)
    elif number.with_point is None and mark == _BOTH_MARKS:
        value = number.with_comma
    else:
        value = number.with_point
    if value is None:
        return Unparsed(f'"{text}" is not {_NOUNS[type]} with "{mark or "."}" as its decimal mark')
    if type != "int":
        return value
    return int(value) if value == int(value) else Unparsed(f'"{text}" is not {_NOUNS[type]}')
