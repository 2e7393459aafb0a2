"""The value in the row of one label and the column of another, such as Totals × Gross Amount."""

from dataclasses import replace
from typing import TYPE_CHECKING

from pdfexorcist_assets.core.locate.fields.candidate import FieldCandidate, Sought
from pdfexorcist_assets.core.locate.fields.extent import figures_of
from pdfexorcist_assets.core.locate.fields.form import Form, Phrase, shared_width
from pdfexorcist_assets.core.locate.fields.labels import occurrences
from pdfexorcist_assets.core.text.values import is_null

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe_fields import Crossing

OFFSET_EMS = 3  # how far a figure may stand clear of its heading, as when one is set left and one right


def at_crossing(form: Form, crossing: "Crossing", sought: Sought) -> list[FieldCandidate]:
    headings = [hit.label for text in crossing.column for hit in occurrences(form, text) if not hit.rest]
    rows = (
        [hit.label for text in crossing.row for hit in occurrences(form, text) if not hit.rest]
        if headings
        else []
    )
    found = []
    for row in rows:
        above = [
            heading for heading in headings if heading.box.bottom < row.y and heading.box.x0 > row.box.x0
        ]
        nearest = max((heading.y for heading in above), default=0)
        for heading in above:
            if nearest - heading.y < heading.size:
                found += _crossed(form, row, heading, sought)
    return found


def _crossed(form: Form, row: Phrase, heading: Phrase, sought: Sought) -> list[FieldCandidate]:
    line = form.rightward(row)
    peers = (heading, *form.leftward(heading), *form.rightward(heading))
    cells = [
        cell
        for cell in line
        if max(peers, key=lambda peer: shared_width(peer.box, cell.box)) is heading
        and shared_width(heading.box, cell.box) > -OFFSET_EMS * cell.size
    ]
    if sought.numeric:
        cells = [cell for cell in cells if cell.has_digit]
    if not cells:
        return []
    cell = max(cells, key=lambda cell: shared_width(heading.box, cell.box))
    if _another_heading_between(form, heading, cell, sought):
        return []
    signed = (f for at in range(line.index(cell) + 1) for f in figures_of(line[at:]) if cell in f)
    phrases = next(signed, [cell]) if sought.numeric else [cell]
    found = sought.candidate(form.page, phrases, f"{row.text} × {heading.text}")
    rivals = [other.text for other in cells if other is not cell and shared_width(heading.box, other.box) > 0]
    if rivals or shared_width(heading.box, cell.box) <= 0 < len(cells) - 1:
        return [replace(found, doubt=f'more than one value stands under "{heading.text}"')]
    return [found]


def _another_heading_between(form: Form, heading: Phrase, cell: Phrase, sought: Sought) -> bool:
    """The row belongs to a later table, or the column holds something else further down."""
    if sought.spec.type == "text":
        return False
    between = [p for p in form.upward(cell) if p.box.top > heading.box.bottom]
    return any(not p.has_digit and len(p.text) > 1 and not is_null(p.text) for p in between)
