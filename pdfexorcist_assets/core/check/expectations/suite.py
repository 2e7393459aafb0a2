"""A user's own Great Expectations suite, as the library saves it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from pdfexorcist_assets.core.check.expectations.columns import data_values, failures
from pdfexorcist_assets.core.check.expectations.runner import validate, with_parameters
from pdfexorcist_assets.model.table import Table
from pdfexorcist_assets.model.verdict import Check, Finding

if TYPE_CHECKING:
    import pandas

FILE = "expectations.json"
ADVISORY = ("warning", "info")  # severities that do not hold a document


def suite_checks(tables: Sequence[Table], suite: Mapping[str, Any]) -> Iterator[Check]:
    from pdfexorcist_assets.core.check.expectations.suite_data import plain_frame

    frames: dict[str, pandas.DataFrame] = {}
    parameters = suite.get("suite_parameters") or suite.get("evaluation_parameters") or {}
    for number, entry in enumerate(suite.get("expectations", ()), 1):
        entry = entry if isinstance(entry, Mapping) else {}
        type, arguments = entry.get("type") or entry.get("expectation_type"), entry.get("kwargs", {})
        if not isinstance(type, str) or not isinstance(arguments, Mapping):
            message = f'{FILE}: expectation {number} needs a "type" and an object of "kwargs"'
            yield Check(f"expectation {number}", "expectations", "", (Finding("unjudged", message),))
            continue
        columns = _columns(arguments)
        name = f"{type}({', '.join(columns)})"
        blocking = entry.get("severity") not in ADVISORY
        named = _named_table(entry) or _named_table(suite)
        targets = _targets(tables, named, suite.get("name"), columns)
        if not targets:
            lacking = (
                f'no table is named "{named}"' if named else f"no table has {' and '.join(columns) or 'rows'}"
            )
            names = ", ".join(table.name for table in tables) or "none"
            message = f"{FILE}: {name} cannot be run, because {lacking} (tables: {names})"
            yield Check(name, "expectations", named, (Finding("unjudged", message),), blocking)
        for table in targets:
            if table.name not in frames:
                frames[table.name] = plain_frame(table)
            findings = _findings(table, frames[table.name], name, type, arguments, parameters)
            yield Check(name, "expectations", table.name, findings, blocking)


def _columns(arguments: Mapping[str, Any]) -> list[str]:
    single = [arguments[key] for key in ("column", "column_A", "column_B") if key in arguments]
    return [str(name) for name in single]


def _named_table(holder: Mapping[str, Any]) -> str:
    meta = holder.get("meta")
    return str(meta.get("table") or "") if isinstance(meta, Mapping) else ""


def _targets(tables: Sequence[Table], named: str, suite_name: Any, columns: Sequence[str]) -> list[Table]:
    if named:
        return [table for table in tables if table.name == named]
    if by_name := [table for table in tables if table.name == suite_name]:
        return by_name
    if columns:
        return [table for table in tables if set(columns) <= {column.name for column in table.columns}]
    return [table for table in tables if table.name not in ("fields", "page_fields")] or list(tables)


def _findings(
    table: Table,
    frame: "pandas.DataFrame",
    name: str,
    type: str,
    arguments: Mapping[str, Any],
    parameters: Any,
) -> tuple[Finding, ...]:
    from pdfexorcist_assets.core.check.expectations.suite_data import posed

    lead = f"{FILE}: {name} on {table.name}"
    try:
        arguments = with_parameters(arguments, parameters)
        question = posed(table, frame, type, arguments)
    except ValueError as error:
        return (Finding("unjudged", f"{lead} could not be run: {error}"),)
    answer = validate(question.frame, type, question.arguments)
    if answer.error:
        return (Finding("unjudged", f"{lead} could not be run: {answer.error}"),)
    columns = [column for column in _columns(arguments) if column in frame]
    about_values = "null" not in type and "exist" not in type
    if answer.success and about_values and (empty := [c for c in columns if frame[c].isna().all()]):
        return (Finding("unjudged", f"{lead} has nothing to test: column {empty[0]} has no values"),)
    if answer.success:
        return (Finding("passed"),)
    given = ", ".join(f"{key} = {value}" for key, value in arguments.items() if not key.startswith("column"))
    wanted = f" ({given[:200]})" if given else ""
    if not (columns and answer.unexpected):
        observed = (
            "" if answer.observed is None else f": it found {str(question.shown(answer.observed))[:200]}"
        )
        return (Finding("failed", f"{lead} failed{wanted}{observed}"),)
    col = frame.columns.get_loc(columns[0])
    rows, every = data_values(table, col)
    values = {rows[position]: every[position] for position in answer.unexpected}
    return failures(table, col, list(values), lambda row: f"{values[row]} breaks {type}{wanted} of {FILE}")
