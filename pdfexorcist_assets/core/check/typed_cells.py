"""A failure that runs through a typed value says so: the fault may be the typist's, and not the source's."""

from collections.abc import Sequence
from dataclasses import replace

from pdfexorcist_assets.core.text.places import cell_name
from pdfexorcist_assets.model.table import Table
from pdfexorcist_assets.model.verdict import Check, Finding

MOST_NAMED = 2  # cells in one message


def name_typists(tables: Sequence[Table], checks: Sequence[Check]) -> tuple[Check, ...]:
    by_name = {table.name: table for table in tables}

    def named(finding: Finding) -> Finding:
        if finding.outcome == "passed":
            return finding
        said = []
        for ref in dict.fromkeys(filter(None, (finding.suspect, finding.at, *finding.parts))):
            cell = by_name[ref.table].rows[ref.row].cells[ref.col]
            if cell and cell.status == "corrected":
                text = f'"{cell.text}"' if cell.text else "a blank"
                said.append(f"{cell.typist} typed {text} in {cell_name(by_name[ref.table], ref)}")
        if not said:
            return finding
        return replace(finding, message=". ".join((finding.message.rstrip("."), *said[:MOST_NAMED])))

    return tuple(replace(check, findings=tuple(map(named, check.findings))) for check in checks)
