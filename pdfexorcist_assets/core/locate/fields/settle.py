"""From all the places that print a field to one voted cell."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pdfexorcist_assets.core.arrange.cells import vote_words
from pdfexorcist_assets.core.locate.fields.candidate import FieldCandidate, Sought
from pdfexorcist_assets.core.locate.fields.typed import identity
from pdfexorcist_assets.model.geometry import Box, enclosing
from pdfexorcist_assets.model.grid import FIELDS_GRID, Cell, Evidence
from pdfexorcist_assets.model.result import Field
from pdfexorcist_assets.model.table import Value

CONFLICT = "the document gives different values"
MISMATCH = "does not match the pattern"
MAX_SHOWN = 4  # values in a conflict's reason
ADJOINING_EMS = 1.0  # unread ink this near a value may be a part of it
EDGE_SHARE = 0.25  # of a value's height, at its top and bottom, where ink is another line's


def given(name: str, col: int, text: str, reason: str) -> Field:
    return Field(name, Cell(1, FIELDS_GRID, 0, col, text.strip(), "direct", reason=reason))


def blank(name: str, col: int, reason: str) -> Field:
    return Field(name, Cell(1, FIELDS_GRID, 0, col, "", "unresolved", reason=reason))


def settle(name: str, col: int, candidates: Sequence[FieldCandidate], sought: Sought) -> Field:
    """A value that is printed again, as in a running header, needs to be verified only once."""
    voted = [(candidate, _vote(candidate, col, sought)) for candidate in candidates]
    voted.sort(key=lambda pair: (not pair[0].fitting, pair[1].status == "unresolved"))
    (first, cell), *others = voted
    value = identity(first.text, sought.spec, sought.recipe)
    rivals = [
        other
        for candidate, other in others
        if first.fitting and (readings := _readings(candidate, other, sought)) and value not in readings
    ]
    if rivals:
        pages = {other.text: other.page for other in reversed((cell, *rivals))}
        shown = [f'"{text}" on page {page}' for text, page in reversed(pages.items())]
        listed = ", ".join(shown[:MAX_SHOWN]) + (" and more" if shown[MAX_SHOWN:] else "")
        under = f' for "{first.label}"' if first.label else ""
        cell = _unresolved(cell, f"{CONFLICT}{under}: {listed}")
    return Field(name, cell, first.label)


def _readings(candidate: FieldCandidate, cell: Cell, sought: Sought) -> set[Value]:
    """The values that it may be. Where the engines differ, any one's reading counts."""
    texts = [candidate.text] if candidate.fitting else []
    if cell.status == "unresolved":
        ballots = [ballot.text for ballot in cell.ballots if ballot.text]
        texts += [text[start:end] for text in ballots for start, end in sought.spans(text)]
    return {identity(text, sought.spec, sought.recipe) for text in texts}


def _vote(candidate: FieldCandidate, col: int, sought: Sought) -> Cell:
    cell = vote_words(candidate.page, candidate.words, grid=FIELDS_GRID, row=0, col=col)
    if not candidate.words:
        return _unresolved(cell, candidate.doubt)
    cell = _with_text(cell, candidate.text)
    if cell.status == "unresolved":
        return cell
    if candidate.doubt:
        return _unresolved(cell, candidate.doubt)
    if _adjoins_unread_ink(candidate):
        return _unresolved(cell, "there is ink beside it that the engines could not agree on")
    if not candidate.fitting and sought.spec.pattern and not sought.spans(candidate.text):
        reason = f'"{candidate.text}" {MISMATCH} {sought.spec.pattern}, or is not of the field\'s type'
        return replace(cell, status="unresolved", reason=reason)
    return cell


def _with_text(cell: Cell, text: str) -> Cell:
    """Leave out what shares a word with the value, such as a label with no space after it."""
    if cell.from_pixels and "".join(cell.text.split()) == "".join(text.split()):
        ballots = tuple(b._replace(text=text) if b.text == cell.text else b for b in cell.ballots)
        return replace(cell, text=text, ballots=ballots)
    # The vote joins touching words with no space, so spaces may differ.
    match = re.fullmatch(f"(.*?)({' ?'.join(map(re.escape, text.split()))})(.*)", cell.text)
    if match is None or not (match[1] or match[3]):
        return cell
    before, text, after = match.groups()
    ballots = tuple(
        ballot._replace(text=ballot.text and ballot.text.removeprefix(before).removesuffix(after))
        for ballot in cell.ballots
    )
    return replace(cell, text=text, ballots=ballots)


def _adjoins_unread_ink(candidate: FieldCandidate) -> bool:
    page = candidate.page
    words = [page.words[index] for index in candidate.words]
    box, reach = enclosing(word.box for word in words), ADJOINING_EMS * words[0].size
    around = Box(
        box.x0 - reach,
        box.top + EDGE_SHARE * box.height,
        box.x1 + reach,
        box.bottom - EDGE_SHARE * box.height,
    )
    doubtful = (*page.unread, *(word.box for word in page.outvoted if word.from_pixels))
    return any(around.overlaps(other) for other in doubtful)


def _unresolved(cell: Cell, reason: str) -> Cell:
    return replace(cell, status="unresolved", reason=reason, evidence=cell.evidence & ~Evidence.PLACEMENT)
