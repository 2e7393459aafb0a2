"""Tests of one proposed table that need no rival. Each yields the places that speak against it."""

import math
from collections.abc import Callable, Iterator

from pdfexorcist_assets.core.arrange.audits import columns, extent, header, rows
from pdfexorcist_assets.core.arrange.audits.subject import AuditedTable, Objection
from pdfexorcist_assets.model.structure import Aspect

Audit = Callable[[AuditedTable], Iterator[Objection]]

AUDITS: dict[Aspect, tuple[Audit, ...]] = {
    "extent": extent.AUDITS + extent.DECISIVE,
    "header": header.AUDITS + header.DECISIVE,
    "rows": rows.AUDITS + rows.DECISIVE,
    "columns": columns.AUDITS + columns.DECISIVE,
}
# No right table fails these, so no number of backers makes up for one.
DECISIVE = extent.DECISIVE + header.DECISIVE + rows.DECISIVE + columns.DECISIVE
REPEAT_WEIGHT = 0.25  # of an objection, for each doubling of the places where it applies


def audit(table: AuditedTable) -> dict[str, tuple[float, Objection]]:
    """By `aspect.audit`: how strongly it objects, and its first place."""
    found = {}
    for aspect, audits in AUDITS.items():
        for test in audits:
            if objections := list(test(table)):
                found[f"{aspect}.{test.__name__}"] = (
                    1 + REPEAT_WEIGHT * math.log2(len(objections)),
                    objections[0],
                )
    return found
