"""The totals that hold in every edition."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from pdfexorcist_assets.core.check.summed import is_rounding, summed_columns
from pdfexorcist_assets.core.check.total_parts import amount
from pdfexorcist_assets.core.text.labels import mentions_total
from pdfexorcist_assets.core.text.wording import any_of, fold, quoted
from pdfexorcist_assets.drafting.attempt import Attempt, Attempts
from pdfexorcist_assets.drafting.section import Keys, TableSection
from pdfexorcist_assets.model.recipe import TableSpec
from pdfexorcist_assets.model.table import Row, Table

MAX_ROUNDS = 6  # of taking back a label that proves to be no total
MISPRINTED_CELLS = 2  # of one label in one edition, that may fail without showing it to be no total
KEPT_SHARE = 0.3  # of its rows, that a table must keep if it is ended early

_DEDUCTION = re.compile(r"(?:less|minus)\b", re.IGNORECASE)


def with_totals(section: TableSection, attempts: Attempts) -> tuple[TableSection, list[str]]:
    """And what the user should decide about them."""
    decisions: list[str] = []
    impostors: list[str] = []
    for _ in range(MAX_ROUNDS):
        sums = _total_keys(section, [attempt.table for attempt in attempts.of(section)], impostors)
        if not sums:
            break
        tried = attempts.of(replace(section, sums={**sums, "needs_total": False}))
        impostor = _impostor(section, tried, impostors)
        if impostor is None:
            section, further = _fitted(replace(section, sums=sums), attempts, tried)
            return section, decisions + further
        if "before" not in section.where and (end := _grand_total(section, tried, impostor)):
            section = replace(section, where={**section.where, "before": {"text": end, "include": True}})
            decisions.append(
                f"It ends at {quoted(end)}, since {quoted(impostor)} is no sum of the rows above it"
            )
        elif _follows_a_total(section, tried, impostor):
            skipped = section.where.get("skip")
            section = replace(
                section,
                where={**section.where, "skip": [*(skipped if isinstance(skipped, list) else ()), impostor]},
            )
            decisions.append(f"{quoted(impostor)} is not always a sum of the rows above it, and is skipped")
        else:
            impostors.append(impostor)
            decisions.append(f"{quoted(impostor)} is no sum of the rows above it, and is published as a row")
    return section, decisions


def _follows_a_total(section: TableSection, tried: Sequence[Attempt], label: str) -> bool:
    pairs = (pair for attempt in tried for pair in pairwise(attempt.table.rows))
    return any(upper.role == "total" and _label(section, row) == label for upper, row in pairs)


def _total_keys(section: TableSection, tables: Sequence[Table], impostors: Sequence[str]) -> Keys:
    rows = (row for table in tables for row in table.rows if row.role != "heading")
    every = list(dict.fromkeys(_label(section, row) for row in rows))
    deductions = [label for label in every if _DEDUCTION.match(label)]
    closing = set.intersection(*(set(_closing_labels(section, table)) for table in tables))
    every = [label for label in every if label not in deductions]
    labels = [
        label for label in every if (mentions_total(label) or label in closing) and label not in impostors
    ]
    if not any(labels):
        return {}
    keys: Keys = {"totals": _shortened(labels, [label for label in every if label not in labels])}
    if deductions:
        keys["subtract"] = f"{deductions[0].split()[0].rstrip(':')} *"
        if any(map(mentions_total, deductions)) and "skip" not in section.where:
            keys["skip"] = keys["subtract"]  # it repeats rows that are printed above
    return keys


def _grand_total(section: TableSection, tried: Sequence[Attempt], impostor: str) -> str:
    """The last total that takes in every row above it, if a label that is printed once fails further down."""
    ends = set()
    for attempt in tried:
        labels = [_label(section, row) for row in attempt.table.rows]
        if labels.count(impostor) != 1 or not attempt.grids[0].box:
            return ""
        taken: set[int] = set()
        end = ""
        for finding in (f for f in attempt.totals if f.at and f.at.row < labels.index(impostor)):
            taken.update(ref.row for ref in finding.parts)
            above = enumerate(attempt.table.rows[: finding.at.row if finding.at else 0])
            whole = [index in taken for index, row in above if row.role != "heading"]
            if finding.at and all(whole) and len(whole) > KEPT_SHARE * len(attempt.data):
                end = labels[finding.at.row]
        ends.add(end.strip("* "))
    return ends.pop() if len(ends) == 1 else ""


def _fitted(
    section: TableSection, attempts: Attempts, tried: Sequence[Attempt]
) -> tuple[TableSection, list[str]]:
    """A column that fails in only some editions stays summed: those may have a misprint."""
    columns, decisions = dict(section.columns), []
    rounds = sum(is_rounding(finding) for attempt in tried for finding in attempt.totals) > 1
    for col in summed(section, tried[0].table):
        name = list(columns)[col]
        own = [[f for f in attempt.totals if f.at and f.at.col == col] for attempt in tried]
        faults = [
            [f for f in some if f.outcome != "passed" and not (rounds and is_rounding(f))]
            for some in own
            if some
        ]
        every = [finding for some in faults for finding in some]
        if every and all(faults) and (len(every) > 1 or not every[0].computed):
            columns[name] = {**columns[name], "summed": False}
            decisions.append(f"{name} adds up in no edition, so it has summed = false")
            continue
        if every:
            decisions.append(f"{name} does not always add up. Approve a misprint, or give it summed = false")
        if rounds:
            columns[name] = {**columns[name], "rounded": True}
    section = replace(section, columns=columns)
    findings = (finding for attempt in attempts.of(section) for finding in attempt.totals)
    if any(not f.parts and f.outcome == "unjudged" for f in findings) or not all(a.totals for a in tried):
        section = replace(section, sums={**section.sums, "needs_total": False})
        decisions.append("Some rows have no total, so needs_total = false lets any row go without one")
    return section, decisions


def _impostor(section: TableSection, tried: Sequence[Attempt], known: Sequence[str]) -> str | None:
    """The first label that in some edition mostly fails as a total, such as "Write-in totals"."""
    outcomes: dict[tuple[str, int], Counter[bool]] = {}
    for edition, attempt in enumerate(tried):
        for finding in attempt.totals:
            if finding.at and finding.parts and (finding.printed or finding.computed):
                label = _label(section, attempt.table.rows[finding.at.row])
                holds = finding.outcome == "passed" or is_rounding(finding)
                outcomes.setdefault((label, edition), Counter())[holds] += 1
    failing = (
        label
        for (label, _), counts in outcomes.items()
        if counts[False] > max(counts[True], MISPRINTED_CELLS)
    )
    return next((label for label in failing if label not in known), None)


def _closing_labels(section: TableSection, table: Table) -> Iterator[str]:
    """Of each last row of a block that adds up the others, in most columns."""
    cols = summed(section, table, by_default=True)
    blocks: dict[object, list[Row]] = {None: [row for row in table.rows if row.role != "heading"]}
    for row in blocks[None] if cols else ():
        cell = row.cells[cols[0]]
        blocks.setdefault(cell.key[:2] if cell else (), []).append(row)
    for *parts, last in (rows for rows in blocks.values() if len(rows) > 2):
        sums = [(amount(last, col), sum(amount(row, col) or 0 for row in parts)) for col in cols]
        if cols and 2 * sum(bool(printed) and printed == added for printed, added in sums) > len(cols):
            yield _label(section, last)


def _shortened(labels: Sequence[str], others: Sequence[str]) -> list[str]:
    """Labels that start or end with one word for a total become a wildcard, if no other row fits it."""
    left, found = list({fold(label): label for label in labels if label}.values()), []
    for end, shape in ((0, "{} *"), (-1, "* {}")):
        for word in dict.fromkeys(label.split()[end].strip(":") for label in left):
            fits = any_of([shape.format(word)])
            if mentions_total(word) and sum(map(fits, left)) > 1 and not any(map(fits, others)):
                found.append(shape.format(word))
                left = [label for label in left if not fits(label)]
    return found + left


def summed(section: TableSection, table: Table, by_default: bool = False) -> list[int]:
    keys = list(section.columns.values())
    own = [col for col in summed_columns(table, TableSpec()) if "source" not in keys[col]]
    return [col for col in own if by_default or keys[col].get("summed", True)]


def _label(section: TableSection, row: Row) -> str:
    pairs = zip(section.columns.values(), row.cells, row.values, strict=False)
    texts = (
        value if isinstance(value, str) else cell.text
        for keys, cell, value in pairs
        if cell and "source" not in keys
    )
    return next((text for text in texts if any(map(str.isalpha, text))), "")
