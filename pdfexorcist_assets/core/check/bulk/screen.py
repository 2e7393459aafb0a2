"""Pick every row that could break a column's rule or a check. The ordinary checks then judge those rows."""

import re
from collections.abc import Callable, Mapping
from functools import reduce
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pdfexorcist_assets.core.check.arithmetic.expression import (
    Call,
    Chain,
    Expression,
    Name,
    Node,
    aggregates_in,
    walk,
)
from pdfexorcist_assets.core.check.bulk.body import anywhere
from pdfexorcist_assets.core.check.bulk.columns import TypedColumn
from pdfexorcist_assets.core.text.labels import STRUCTURAL_WORDS, is_bare_total, is_carried
from pdfexorcist_assets.model.sheet import UNTOLD

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import ColumnSpec

FLOAT_ERROR = 1e-14  # share of the largest operand by which float arithmetic may be off
SAFE_SHARE = 0.499  # of the last decimal, by which a result may be off and be sure to pass


def breaking_rules(typed: TypedColumn, column: "ColumnSpec") -> np.ndarray:
    values = typed.values
    masks = [] if column.optional else [values.is_null()]
    for bound, beyond in ((column.min, pc.less_equal), (column.max, pc.greater_equal)):
        if bound is not None and column.numeric:
            rough = values.cast(pa.float64(), safe=False)
            inside = pc.equal(rough, float(bound)) if abs(bound) < 1e9 and typed.places < 6 else False  # type: ignore[arg-type]
            masks.append(pc.and_not(beyond(rough, float(bound)), inside))  # type: ignore[arg-type]
        elif bound is not None:
            masks.append(pc.and_not(beyond(values, bound), pc.equal(values, bound)))
    if column.choices or column.pattern or column.unique:
        counts = values.drop_null().value_counts()
        distinct, bad = counts.field("values"), np.zeros(len(counts), bool)
        if column.unique:
            bad |= counts.field("counts").to_numpy() > 1
        if column.choices or column.pattern:
            texts, pattern = list(map(str, distinct.to_pylist())), re.compile(column.pattern or "(?s).*")
            bad |= np.array([not pattern.fullmatch(text) for text in texts], bool)
            bad |= np.array([bool(column.choices) and text not in column.choices for text in texts], bool)
        masks.append(pc.is_in(values, distinct.filter(bad)))
    return np.logical_or.reduce([typed.unparsed, *map(as_mask, masks)])


def structural(texts: pa.Array, says_so: Callable[[str], bool] | None = None) -> np.ndarray:
    """Where a label would make its line a total, though it has every value of an item."""
    if not anywhere(texts, STRUCTURAL_WORDS):
        return np.zeros(len(texts), bool)
    distinct = texts.unique()
    worded = distinct.filter(pc.match_substring_regex(distinct, STRUCTURAL_WORDS)).to_pylist()
    labels = filter(says_so or (lambda text: is_bare_total(text) or is_carried(text)), worded)
    return as_mask(pc.is_in(texts, pa.array(list(labels), pa.string())))


def untold(texts: pa.Array) -> np.ndarray:
    """Where a workbook does not tell the value."""
    return as_mask(pc.is_in(texts, pa.array(list(UNTOLD))))


def floats(values: pa.Array) -> np.ndarray:
    return values.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)


def as_mask(flags: pa.Array) -> np.ndarray:
    return flags.fill_null(False).to_numpy(zero_copy_only=False)


def is_row_wise(check: Expression, columns: Mapping[str, "ColumnSpec"]) -> bool:
    own = all(name in columns and columns[name].numeric for name in check.names)
    return own and not (check.by or aggregates_in(check.left) or aggregates_in(check.right))


def breaking_check(check: Expression, columns: Mapping[str, TypedColumn], exact: bool) -> np.ndarray:
    """Floats only clear a row, by a margin. `exact` leaves no room for rounding."""
    operands = {name: floats(columns[name].values) for name in check.names}
    nodes = [node for side in (check.left, check.right) for node in walk(side)]
    adds = all(node.adds for node in nodes if isinstance(node, Chain))
    with np.errstate(all="ignore"):
        left, right = (_evaluated(side, operands) for side in (check.left, check.right))
        error = FLOAT_ERROR * reduce(np.fmax, map(np.abs, (left, right, *operands.values())))
        if check.comparison != "=":
            excess = left - right if "<" in check.comparison else right - left
            whole = adds and "=" in check.comparison and not any(columns[n].places for n in check.names)
            return ~((excess < -error) | (whole & (excess == 0) & (error < 0.1)))
        results = [side.name for side in (check.left, check.right) if isinstance(side, Name)]
        places = max(columns[name].places for name in (check.names if adds or not results else results))
        rounds = adds or bool(results) and not exact and check.tolerance is None
        return ~(np.abs(left - right) + error <= SAFE_SHARE * 10.0**-places * rounds)


def _evaluated(node: Node, operands: Mapping[str, np.ndarray]) -> np.ndarray:
    if isinstance(node, Name):
        return operands[node.name]
    if isinstance(node, Call):
        return np.abs(_evaluated(node.argument, operands))
    if not isinstance(node, Chain):
        return np.array(float(node.value))
    result = np.array(0.0 if node.adds else 1.0)
    for sign, operand in node.steps:
        result = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide}[sign](
            result, _evaluated(operand, operands)
        )
    return result
