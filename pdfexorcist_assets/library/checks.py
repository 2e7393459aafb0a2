"""Checks on a DataFrame of cells. They mark rows and never drop one."""

import functools
import operator
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal, localcontext
from typing import Any, Literal

import numpy as np
import pandas as pd

from pdfexorcist_assets.core.check.arithmetic.checks import EXACT
from pdfexorcist_assets.core.text.values import Unparsed, parse_column
from pdfexorcist_assets.model.errors import UsageError

CellCheck = Callable[[pd.DataFrame], Any]

SEPARATOR = "; "
# Each takes how far the total lies above the sum, and the tolerance.
COMPARISONS: dict[str, Callable[[Decimal, Decimal], bool]] = {
    "==": lambda excess, room: abs(excess) <= room,
    ">=": lambda excess, room: excess >= -room,
    "<=": operator.le,
}


def check(name: str) -> Callable[[CellCheck], CellCheck]:
    """Name a function that takes the cells and returns True for each row that fails."""
    if not isinstance(name, str):
        raise UsageError('Give the check a name: @check("no negative values").')

    def named(function: CellCheck) -> CellCheck:
        @functools.wraps(function)
        def run(cells: pd.DataFrame) -> Any:
            return function(cells)

        run.__name__ = name
        return run

    return named


def validate(cells: pd.DataFrame, checks: CellCheck | Iterable[CellCheck]) -> pd.DataFrame:
    """A copy of the cells, with the name of each check that a row fails added to its `failed` column."""
    failed = cells["failed"].fillna("") if "failed" in cells else [""] * len(cells)
    names = [text.split(SEPARATOR) if text else [] for text in failed]
    for function in [checks] if callable(checks) else checks:
        name = getattr(function, "__name__", repr(function))
        for position in np.flatnonzero(_fails(function(cells.copy()), cells, name)):
            if name not in names[position]:
                names[position].append(name)
    return cells.assign(failed=pd.array([SEPARATOR.join(row) for row in names], dtype="str"))


def _fails(answer: Any, cells: pd.DataFrame, name: str) -> np.ndarray:
    if isinstance(answer, pd.Series) and not answer.index.equals(cells.index):
        if not answer.index.is_unique or not cells.index.is_unique:
            raise UsageError(f"The check {name!r} needs an index without repeats: use cells.reset_index().")
        # A check may answer for only the rows that it looked at.
        answer = answer.reindex(cells.index, fill_value=False)
    if np.ndim(answer) != 1 or len(answer) != len(cells):
        raise UsageError(f"The check {name!r} must return True or False for each of the {len(cells)} rows.")
    return pd.array(answer, dtype="boolean").fillna(False).to_numpy(bool)


def total_check(
    column: str,
    total: Any,
    parts: Sequence[Any] | None = None,
    op: Literal["==", ">=", "<="] = "==",
    by: str | Sequence[str] = (),
    where: str | None = None,
    rel_tol: float = 0,
    abs_tol: float = 0,
    missing: Literal["skip", "fail"] = "skip",
) -> CellCheck:
    """In each `by` group, the row whose `column` equals `total` must equal the sum of `parts`.

    `parts` defaults to all the other rows of the group, and `where` is a pandas query that picks the rows to
    look at. The total and its parts fail together. Where the total is absent, or it or a part is unresolved
    or no number, `missing` decides.
    """
    if op not in COMPARISONS:
        raise UsageError(f"op must be one of {', '.join(COMPARISONS)}, not {op!r}.")
    if missing not in ("skip", "fail"):
        raise UsageError(f'missing must be "skip" or "fail", not {missing!r}.')
    groups = [by] if isinstance(by, str) else list(by or ())
    named = None if parts is None else [parts] if isinstance(parts, str) else list(parts)

    def holds(printed: Decimal, computed: Decimal) -> bool:
        room = max(Decimal(str(abs_tol)), Decimal(str(rel_tol)) * abs(printed))
        return COMPARISONS[op](printed - computed, room)

    @check(f"{total} {op} sum of {column}")
    def run(cells: pd.DataFrame) -> np.ndarray:
        if cells.empty:
            return np.zeros(0, bool)
        if unknown := [name for name in (column, *groups, "value") if name not in cells]:
            raise UsageError(f"total_check: the cells have no column {unknown[0]!r}.")
        fails = np.zeros(len(cells), bool)
        rows = cells.reset_index(drop=True)
        rows = rows.query(where) if where else rows
        for _, group in rows.groupby(groups, dropna=False, sort=False) if groups else [(None, rows)]:
            is_total = (group[column] == total).fillna(False).astype(bool)
            totals = group[is_total]
            summed = group[~is_total] if named is None else group[group[column].isin(named)]
            numbers = _numbers(pd.concat([totals, summed]))
            printed, added = numbers[: len(totals)], numbers[len(totals) :]
            complete = len(printed) and len(added) and set(named or ()) <= set(summed[column])
            if not complete or None in printed or any(isinstance(number, Unparsed) for number in numbers):
                failed = missing == "fail"
            else:
                with localcontext(EXACT):
                    computed = sum((number for number in added if number is not None), Decimal(0))
                    failed = not all(holds(number, computed) for number in printed)
            involved = totals.index.union(summed.index)
            fails[involved if len(involved) else group.index] = failed
        return fails

    return run


def _numbers(rows: pd.DataFrame) -> list[Any]:
    """A Decimal for each row; None for a dash or the like, which adds nothing; else Unparsed."""
    values = ["" if pd.isna(value) else value for value in rows["value"]]
    statuses = rows["status"] if "status" in rows else [""] * len(rows)
    parsed = parse_column([value if isinstance(value, str) else "" for value in values], "number")
    return [
        Unparsed("unresolved")
        if value in ("", np.inf, -np.inf) or status == "unresolved"
        else number
        if isinstance(value, str)
        else Decimal(str(value))
        for value, status, number in zip(values, statuses, parsed, strict=True)
    ]
