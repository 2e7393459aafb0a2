"""From voted words and their places to cells."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from pdfexorcist_assets.core.arrange.cell_text import is_raised_ten, join, join_words, wording
from pdfexorcist_assets.core.words.page import INK
from pdfexorcist_assets.model.geometry import Box, enclosing
from pdfexorcist_assets.model.grid import EVIDENCE, Cell, CellLine, Grid, Rival
from pdfexorcist_assets.model.layout import Layout, Slot
from pdfexorcist_assets.model.page import Ballot, Page, Word

HIDDEN_REMOVED = "hidden text removed"
UNPLACED = "the layout methods do not agree on its row and column"  # and nothing else is wrong
LOW_ROW_EM = 1.9  # a lower row has no room for two lines
DRAWN = "something is drawn here that is no text"
UNNAMED = "a symbol is printed here that its font does not name"
DRAWING_SHARE = 0.3  # of a drawing, that lies in a cell which holds it
_PRIVATE_USE = re.compile("[\ue000-\uf8ff ]+")


def vote_grid(page: Page, layout: Layout, index: int) -> Grid:
    marks = replace(
        page,
        hidden=tuple(box for box in page.hidden if box.overlaps(layout.box)),
        unread=tuple(box for box in page.unread if box.overlaps(layout.box)),
        drawings=tuple(box for box in page.drawings if box.overlaps(layout.box)),
        outvoted=tuple(word for word in page.outvoted if word.box.overlaps(layout.box)),
    )
    slots = sorted(layout.slots, key=lambda slot: (slot.row, slot.col))
    tens = Counter(
        s.col for s in slots if len(s.words) == 2 and is_raised_ten([page.words[n] for n in s.words])
    )
    cells = tuple(_cell(marks, slot, index, tens[slot.col] > 1) for slot in slots)
    unclaimed = tuple((page.words[i].text, _on_page(page, page.words[i].box)) for i in layout.unclaimed)
    box = _on_page(page, layout.box)
    grid = Grid(page.number, index, cells, box, layout.header_rows, layout.caption, layout.notes, unclaimed)
    doubts = tuple(
        doubt._replace(box=doubt.box and _on_page(page, doubt.box)) for doubt in layout.structure.doubts
    )
    rivals = tuple(
        Rival(source, tuple(vote_grid(page, other, index) for other in others))
        for source, others in layout.rivals
    )
    return replace(grid, structure=replace(layout.structure, doubts=doubts), rivals=rivals)


def vote_words(
    page: Page, word_indices: Sequence[int], *, grid: int, row: int, col: int, placed: bool = True
) -> Cell:
    """The cell of these words, which are in reading order."""
    if not word_indices:
        return replace(_cell(page, Slot(row, col, Box(0, 0, 0, 0), placed=placed), grid), box=None)
    box = enclosing(page.words[index].box for index in word_indices)
    return _cell(page, Slot(row, col, box, tuple(word_indices), placed=placed), grid)


def _on_page(page: Page, box: Box) -> Box:
    return page.to_page.box(box) if page.to_page else box


def _cell(page: Page, slot: Slot, grid: int, powers_of_ten: bool = False) -> Cell:
    every = [page.words[index] for index in slot.words]
    words, glue, notes, struck = wording(every, powers_of_ten)
    text = join_words(words, glue)
    outvoted = [word for word in page.outvoted if slot.box.contains(*word.box.centre)]
    ballots = _ballots(page, words, glue, outvoted)
    if any(slot.box.contains(*box.centre) for box in page.hidden):
        ballots = *ballots, Ballot(text, (INK,), HIDDEN_REMOVED)
    unread = any(_shares(box, slot.box) for box in page.unread)
    drawn = not words and not unread and _holds_drawing(page, slot)
    agreed = all(word.agreed for word in words) if words else page.quorate
    unseen = any(word.inked is False for word in words)
    inked = not (unread or drawn) and (
        all(word.inked for word in words) if words else page.inspected or page.scanned
    )
    reason = ""
    if unread:
        reason = "something is printed here that no engine could read"
    elif drawn:
        reason = DRAWN
    elif not text.isascii() and _PRIVATE_USE.fullmatch(text):
        reason = UNNAMED
    elif not agreed:
        reason = _dissent(page, ballots)
    elif unseen:
        notes_of_ink = (
            b.note for word in words if word.inked is False for b in word.ballots if INK in b.engines
        )
        reason = next(notes_of_ink, "the rendered page does not show these characters")
    elif not slot.placed:
        reason = UNPLACED
    return Cell(
        page.number,
        grid,
        slot.row,
        slot.col,
        text,
        "unresolved" if reason else "verified",
        _on_page(page, slot.box),
        ballots,
        EVIDENCE[agreed + 2 * slot.placed + 4 * inked],
        slot.row_span,
        slot.col_span,
        slot.methods,
        slot.opposed,
        " ".join(notes),
        reason,
        slot.indent,
        max((word.size for word in words), default=0.0),
        bool(words) and all(word.bold for word in words),
        any(word.from_pixels for word in words) or (not words and page.scanned),
        struck=struck,
        lines=_lines(page, slot, words, glue),
    )


def _lines(page: Page, slot: Slot, words: Sequence[Word], glue: Sequence[str]) -> tuple[CellLine, ...]:
    if not words or any(word.angle for word in words):
        return ()
    # Most cells of a long report are such figures, and their box says enough.
    if (
        len(words) == 1
        and slot.box.height < LOW_ROW_EM * words[0].size
        and not any(map(str.isalpha, words[0].text))
    ):
        return ()
    breaks = [n for n in range(1, len(words)) if words[n].box.centre[1] > words[n - 1].box.bottom]
    return tuple(
        CellLine(
            join_words(words[start:end], glue[start : end - 1]),
            _on_page(page, enclosing(word.box for word in words[start:end])),
        )
        for start, end in zip([0, *breaks], [*breaks, len(words)], strict=True)
    )


def _shares(mark: Box, place: Box) -> bool:
    return place.contains(*mark.centre) or mark.contains(*place.centre)


def _holds_drawing(page: Page, slot: Slot) -> bool:
    """The corner of a table may have a logo or a slash, and no value."""
    place = slot.box
    for box in page.drawings if slot.row or slot.col else ():
        width = min(box.x1, place.x1) - max(box.x0, place.x0)
        height = min(box.bottom, place.bottom) - max(box.top, place.top)
        if width > 0 and width * height > DRAWING_SHARE * box.width * box.height:
            return True
    return False


def _ballots(page: Page, words: list[Word], glue: list[str], outvoted: list[Word]) -> tuple[Ballot, ...]:
    """What each engine makes of the whole cell. One that was not asked about a word goes with its winner."""
    if len(words) == 1 and not outvoted:
        return words[0].ballots
    failed = dict(page.failures)
    said = [
        {engine: ballot for ballot in word.ballots for engine in ballot.engines} for word in words + outvoted
    ]
    asked = dict.fromkeys(engine for ballots in said for engine in ballots) or dict.fromkeys(page.engines)
    winners = [word.text for word in words] + [""] * len(outvoted)
    glue = glue + [" "] * len(outvoted)
    backers: dict[tuple[str | None, str], list[str]] = {}
    for engine in asked:
        own = [ballots.get(engine) for ballots in said]
        parts = [ballot.text if ballot else winner for ballot, winner in zip(own, winners, strict=True)]
        lost = None in parts or (not parts and engine in failed)
        note = "; ".join(dict.fromkeys(ballot.note for ballot in own if ballot and ballot.note))
        backers.setdefault(
            (None if lost else join(words, [part or "" for part in parts], glue), note), []
        ).append(engine)
    leading = join(words, winners, glue)
    ballots = [Ballot(text, tuple(engines), note) for (text, note), engines in backers.items()]
    return tuple(sorted(ballots, key=lambda b: (b.text != leading, b.text is None, -len(b.engines))))


def _dissent(page: Page, ballots: Sequence[Ballot]) -> str:
    if len({ballot.text for ballot in ballots if ballot.text is not None}) > 1:
        return "the engines disagree on its characters"
    if any(ballot.text is None for ballot in ballots) or not page.quorate:
        return "too few engines read it"
    return "its characters could not be confirmed"
