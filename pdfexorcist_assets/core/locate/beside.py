"""Tables that stand side by side: their order, and which of them a title belongs to."""

from collections.abc import Sequence

from pdfexorcist_assets.core.locate.text import Hit, TextLine
from pdfexorcist_assets.model.geometry import Box

TITLE_LINES = 3  # above a table, within which a line of its own is its title


def stand_abreast(one: Box, other: Box) -> bool:
    return one.top < other.bottom and other.top < one.bottom and not _share_width(one, other)


def reading_order(boxes: Sequence[Box]) -> list[int]:
    """From the top; those that stand side by side, from the left."""
    shelves: list[list[int]] = []
    for index in sorted(range(len(boxes)), key=lambda index: boxes[index].top):
        if not shelves or not all(stand_abreast(boxes[index], boxes[other]) for other in shelves[-1]):
            shelves.append([])
        shelves[-1].append(index)
    return [index for shelf in shelves for index in sorted(shelf, key=lambda index: boxes[index].x0)]


def is_a_neighbours(box: Box, boxes: Sequence[Box], title: Hit, lines: Sequence[TextLine]) -> bool:
    """It stands beside the title's table, and began earlier or has a title of its own.

    Without either it is a further panel of the same table. `lines` are those below the title.
    """
    own = [other for other in boxes if _share_width(other, title.box) and stand_abreast(other, box)]
    if not own or _share_width(box, title.box):
        return False
    if box.top < title.box.top:
        return True
    reach = box.top - TITLE_LINES * title.box.height
    above = [line for line in lines if reach < line.box.centre[1] < box.top]
    phrases = (phrase.box for line in (title.line, *above) for phrase in line.phrases)
    return any(_share_width(p, box) and not any(_share_width(p, other) for other in own) for p in phrases)


def _share_width(one: Box, other: Box) -> bool:
    return one.x0 < other.x1 and other.x0 < one.x1
