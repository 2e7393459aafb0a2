"""The four sets of recurring reports in ../shared, and whether a result equals an edition's truth."""

import csv
from decimal import Decimal

TABLES = {"precincts": "results", "prisons": "institutions", "tax-collections": "taxes", "invoices": "items"}


def difference(result, edition):
    """The first value that is not the truth's, in words; or nothing."""
    with edition.with_suffix(".csv").open(encoding="utf-8", newline="") as file:
        truth = list(csv.DictReader(file))
    table = next((table for table in result.output if table.name == TABLES[edition.parent.name]), None)
    if table is None or len(table.rows) != len(truth):
        return f"{len(table.rows) if table else 0} rows for {len(truth)}"
    names = [column.name for column in table.columns]
    for row, true in zip(table.rows, truth, strict=True):
        values = dict(zip(names, row.values, strict=True))
        for name, text in true.items():
            if not is_equal(name, values[name], text):
                return f"{name} is {values[name]!r} for {text!r}"
    return ""


def is_equal(name, value, text):
    if not text:  # a dash may be null or 0, and the truth gives only some rows their heading
        return name == "heading" or not value
    if isinstance(value, int | Decimal):
        return value == Decimal(text)
    return str(value)[: len(text) if name == "month" else None] == text
