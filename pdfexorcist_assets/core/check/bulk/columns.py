"""Type a long column with the ordinary parser, at the cost of its few spellings and not of its rows."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pdfexorcist_assets.core.check.bulk.body import anywhere
from pdfexorcist_assets.core.check.bulk.shapes import EXAMPLES, Shapes, shapes_of
from pdfexorcist_assets.core.conform.typed import typed_values
from pdfexorcist_assets.core.text.values import Unparsed
from pdfexorcist_assets.model.table import Value

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import ColumnSpec, Recipe

Parse = Callable[[pa.Array], list[Value | Unparsed]]

INT64_DIGITS = 18
DECIMAL_DIGITS = 38
UNTIDY = (
    r"  |[\x00-\x1f\x{85}\x{a0}\x{1680}\x{2000}-\x{205f}\x{3000}]"  # white space that typing would change
)
POWER = re.compile(r"(?i)e|\^|[⁰¹²³⁴-⁹]")
TIME_OF_DAY = r"[ T]([01]?\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d+)?)?$"


@dataclass(frozen=True)
class TypedColumn:
    values: pa.Array | pa.ChunkedArray  # null where blank or unparsed
    unparsed: np.ndarray  # a mask
    witnesses: np.ndarray  # rows that settle the column's decimal mark or day order
    places: int = 0  # the most decimals that a value has
    printed: np.ndarray | None = None  # the decimals of each


def typed_column(
    texts: pa.Array, column: "ColumnSpec", mapping: Mapping[str, Sequence[str]], recipe: "Recipe"
) -> TypedColumn:
    def parse(chosen: pa.Array) -> list[Value | Unparsed]:
        return typed_values(chosen.to_pylist(), column, mapping, recipe)

    marks = pa.array([mark.strip().lower() for mark in (*recipe.nulls, *column.nulls)], pa.string())
    if mapping or column.choices or column.type in ("date", "bool"):
        if (
            column.type == "date"
            and not (mapping or column.format or recipe.date_format)
            and anywhere(texts, ":")
        ):
            texts = pc.replace_substring_regex(texts, TIME_OF_DAY, " 12:00")
        return _by_value(texts, parse, column)
    odd = pc.is_in(pc.utf8_lower(pc.utf8_trim_whitespace(texts)), marks) if len(marks) else None
    if column.numeric:
        texts = texts if odd is None else pc.if_else(odd, "", texts)
        return by_shape(texts, parse, column.type, shapes_of(texts))
    values = pc.ascii_trim_whitespace(texts)
    if anywhere(values, UNTIDY):
        distinct = values.dictionary_encode()
        untidy = pc.match_substring_regex(distinct.dictionary, UNTIDY)
        tidied = pa.array(parse(distinct.dictionary.filter(untidy)), pa.string())
        values = pc.replace_with_mask(distinct.dictionary, untidy, tidied).take(distinct.indices)
    blank = pc.equal(values, "") if odd is None else pc.or_kleene(odd, pc.equal(values, ""))
    values = pc.if_else(blank, None, values) if pc.any(blank).as_py() else values
    return TypedColumn(values, np.zeros(len(texts), bool), np.zeros(0, int))


def _by_value(texts: pa.Array, parse: Parse, column: "ColumnSpec") -> TypedColumn:
    distinct = texts.dictionary_encode()
    parsed, which = parse(distinct.dictionary), distinct.indices.to_numpy()
    values = [None if isinstance(value, Unparsed) else value for value in parsed]
    unparsed = np.array([isinstance(value, Unparsed) for value in parsed])[which]
    firsts = np.flatnonzero(np.diff(np.maximum.accumulate(which), prepend=-1))  # numbered as they first occur
    if column.type == "date":
        firsts = firsts[[n for n, value in enumerate(values) if getattr(value, "day", 0) > 12][:EXAMPLES]]
    places = max(map(_places, values))
    array = pa.array(values, _arrow_type(column, places))
    return TypedColumn(
        array.take(distinct.indices), unparsed, firsts if column.type != "text" else firsts[:0], places
    )


def by_shape(texts: pa.Array, parse: Parse, type: str, shapes: Shapes) -> TypedColumn:
    """A few of each shape are parsed, for its sign and its decimals. The rest is arithmetic on digits."""
    witnesses = shapes.witnesses()
    examples = dict(zip(witnesses.tolist(), parse(texts.take(witnesses)), strict=True))
    places = max(map(_places, examples.values()))
    units, known = np.zeros(len(texts), np.int64), np.zeros(len(texts), bool)
    unparsed, printed = np.zeros(len(texts), bool), np.zeros(len(texts), np.int8)
    members = np.split(shapes.rows, shapes.starts[1:-1])
    for shape, rows in zip(shapes.spellings.to_pylist(), members, strict=True):
        sample = [examples[row] for row in rows[:EXAMPLES].tolist()]
        spots = [spot for spot, byte in enumerate(shape.encode()) if byte in b"09"]
        if all(value is None for value in sample):
            continue
        if (
            not all(isinstance(value, Decimal | int) for value in sample)
            or not 0 < len(spots) <= INT64_DIGITS
        ):
            unparsed[rows] = True
            continue
        starts, whole = shapes.offsets[rows].astype(np.intp), np.zeros(len(rows), np.int64)
        for spot in spots:
            whole *= 10
            whole += shapes.data[spot:].take(starts) - ord("0")
        scaled = [Decimal(value).scaleb(places) for value in sample if isinstance(value, Decimal | int)]
        factor = next((value / int(n) for value, n in zip(scaled, whole, strict=False) if n), Decimal(1))
        times, step = factor.as_integer_ratio()
        fits = (
            abs(factor).normalize().as_tuple().digits == (1,)
            and factor.adjusted() + len(spots) <= INT64_DIGITS
        )
        exact = whole * times if fits and step < 10**INT64_DIGITS else None
        # An exponent, a raised footnote mark or too many digits: the ordinary path takes those rows.
        if exact is None or "e" in shape.lower() or (exact[:EXAMPLES] // step).tolist() != scaled:
            unparsed[rows] = True
            continue
        divides = step == 1 or exact % step == 0
        units[rows], known[rows], unparsed[rows] = exact // step, divides, np.logical_not(divides)
        printed[rows] = _places(sample[0])
    if type == "int":
        return TypedColumn(pa.array(units, mask=~known), unparsed, witnesses)
    wide = pa.array(units, mask=~known).cast(pa.decimal128(DECIMAL_DIGITS, 0))
    return TypedColumn(wide.view(pa.decimal128(DECIMAL_DIGITS, places)), unparsed, witnesses, places, printed)


def _places(value: Value | Unparsed) -> int:
    return min(INT64_DIGITS, max(0, -int(value.as_tuple().exponent))) if isinstance(value, Decimal) else 0


def _arrow_type(column: "ColumnSpec", places: int) -> pa.DataType:
    plain = {"text": pa.string(), "date": pa.date32(), "int": pa.int64(), "bool": pa.bool_()}
    return plain.get(column.type) or pa.decimal128(DECIMAL_DIGITS, places)
