"""A table and an expectation's arguments, in the form in which Great Expectations judges them exactly.

It compares a date with a text as unequal, and computes in floats. So an expectation gets columns of its own:
ranks where it compares, whole numbers where it adds, and texts where it matches.
"""

import re
from collections.abc import Callable, Mapping
from datetime import date, datetime
from decimal import Decimal, InvalidOperation
from typing import Any, NamedTuple

import pandas as pd

from pdfexorcist_assets.core.check.expectations.columns import data_values
from pdfexorcist_assets.model.table import NUMERIC_TYPES, Table

COLUMN_KEYS = ("column", "column_A", "column_B", "column_list")
EXACT_FLOAT = 2**53

COMPARES = re.compile(
    r"(values|min|max)_to_be_between|in_set|_(contain|equal)_set|unique$|unique_within|creasing"
    r"|pair_values_(to_be_equal|a_to_be_greater)"
)
ADDS = re.compile(r"_(sum|mean|median)_to_")
MATCHES = re.compile(r"regex|like_pattern|lengths|strftime|parseable")
VALUE_KEYS = ("min_value", "max_value", "value_set", "value_pairs_set", "sum_total")


class Posed(NamedTuple):
    frame: pd.DataFrame
    arguments: Mapping[str, Any]
    shown: Callable[[Any], Any] = lambda observed: observed  # back in the table's own terms


def plain_frame(table: Table) -> pd.DataFrame:
    """For statistics and conditions on rows. Amounts are floats here: they take nothing else."""
    series = {}
    for col, column in enumerate(table.columns):
        values = pd.Series(data_values(table, col)[1], dtype=object)
        if column.type == "date":
            values = values.astype("datetime64[s]")
        elif column.type != "text":
            values = values.infer_objects() if column.type == "int" else values
            values = values if values.dtype == "int64" else values.astype(float)
        series[column.name] = values
    return pd.DataFrame(series)


def posed(table: Table, frame: pd.DataFrame, type: str, arguments: Mapping[str, Any]) -> Posed:
    """Raises ValueError for an argument that cannot be compared with its column."""
    names = [name for key in COLUMN_KEYS for name in _flat(arguments.get(key))]
    if type.startswith("expect_table") or not all(isinstance(name, str) and name in frame for name in names):
        return Posed(frame, arguments)
    cols = [frame.columns.get_loc(name) for name in names]
    columns = {name: data_values(table, col)[1] for name, col in zip(names, cols, strict=True)}
    types = {table.columns[col].type for col in cols}
    given = {key: arguments[key] for key in VALUE_KEYS if arguments.get(key) is not None}

    def swapped(convert: Callable[[Any], Any], dtype: Any, values: Mapping[str, Any] = given) -> Posed:
        own = {
            f"_{name}": pd.Series([None if v is None else convert(v) for v in column], dtype=dtype)
            for name, column in columns.items()
        }
        renamed = {key: _mapped(arguments[key], "_{}".format) for key in COLUMN_KEYS if key in arguments}
        return Posed(frame.assign(**own), {**arguments, **renamed, **values})

    if MATCHES.search(type):
        return swapped(lambda value: f"{value:f}" if isinstance(value, Decimal) else str(value), object)
    if "_type" in type and types == {"int"}:
        return swapped(int, "Int64")
    if COMPARES.search(type) and types == {"text"}:
        sets = {key: _mapped(given[key], str) for key in given if key.endswith("_set")}
        return Posed(frame, {**arguments, **sets})
    if not (COMPARES.search(type) or ADDS.search(type)) or "text" in types or not types:
        return Posed(frame, arguments)
    exact: Callable[[object], Any] = (
        _amount if types <= set(NUMERIC_TYPES) else _moment if types == {"date"} else _either
    )
    if isinstance(members := given.get("value_set"), list) and "in_set" in type:
        given["value_set"] = [value for value in members if _reads(exact, value)] or members
    given = {key: _mapped(value, exact) for key, value in given.items()}
    present = [exact(v) for column in columns.values() for v in column if v is not None]
    every = {*present, *(value for values in given.values() for value in _flat(values))}
    if COMPARES.search(type):
        ordered = sorted(every, key=lambda value: (isinstance(value, datetime), value))
        rank = {value: place for place, value in enumerate(ordered)}
        ranked = swapped(lambda v: rank[exact(v)], float, {k: _mapped(v, rank.get) for k, v in given.items()})
        return ranked._replace(shown=lambda seen: _mapped(seen, lambda place: _text(ordered[int(place)])))
    if exact is not _amount:
        return Posed(frame, arguments)
    places = max((-int(value.normalize().as_tuple().exponent) for value in every), default=0)
    if sum(map(abs, present), Decimal(0)).scaleb(places) > EXACT_FLOAT:
        return Posed(frame, arguments)
    whole = {key: _mapped(value, lambda amount: float(amount.scaleb(places))) for key, value in given.items()}
    scaled = swapped(lambda value: float(Decimal(value).scaleb(places)), float, whole)
    return scaled._replace(shown=lambda seen: f"{Decimal(repr(float(seen))).scaleb(-places).normalize():f}")


def _amount(value: object) -> Decimal:
    try:
        if (amount := Decimal(str(value))).is_finite():
            return amount
    except InvalidOperation:
        pass
    raise ValueError(f"{value!r} is no number, and its column holds numbers")


def _moment(value: object) -> datetime:
    try:
        return datetime.fromisoformat(str(value)).replace(tzinfo=None)
    except ValueError:
        raise ValueError(f'{value!r} is no date such as "2024-03-31", and its column holds dates') from None


def _reads(exact: Callable[[object], object], value: object) -> bool:
    """A set may also list marks such as "n/a", which no value of the column can be."""
    try:
        return exact(value) is not None
    except ValueError:
        return False


def _either(value: object) -> Decimal | datetime:
    return _moment(value) if isinstance(value, date | str) else _amount(value)


def _text(value: Decimal | datetime) -> str:
    return f"{value:f}" if isinstance(value, Decimal) else value.date().isoformat()


def _mapped(value: Any, convert: Callable[[Any], Any]) -> Any:
    if isinstance(value, list | tuple | set):
        return [_mapped(item, convert) for item in value]
    return None if pd.isna(value) is True else convert(value)


def _flat(value: Any) -> list[Any]:
    if isinstance(value, list | tuple):
        return [leaf for item in value for leaf in _flat(item)]
    return [] if value is None else [value]
