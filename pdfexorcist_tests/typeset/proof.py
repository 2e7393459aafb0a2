"""Check that a printed page shows what its truth says."""

import re
import unicodedata
from collections import Counter

import pymupdf

EDGE = 12  # points from the paper's edge, within which nothing may be printed
OVERLAP = 0.45  # of the lower word's height; the boxes of tightly set lines overlap a little


def _tokens(text):
    return re.findall(r"\w+(?:[.,]\d+)*", unicodedata.normalize("NFKC", text))


def _overlap(boxes):
    boxes = sorted(boxes, key=lambda box: box[1])
    for n, (left, top, right, bottom) in enumerate(boxes):
        for other in boxes[n + 1 :]:
            if other[1] >= bottom:
                break
            across, down = min(right, other[2]) - max(left, other[0]), min(bottom, other[3]) - other[1]
            if across > 1.5 and down > OVERLAP * min(bottom - top, other[3] - other[1]):
                return True
    return False


def flaw(page, pdf):
    """Why the printed page cannot be used, or None."""
    if page.plan != "none" and not page.tables:
        return "no table fitted"
    with pymupdf.open(stream=pdf) as document:
        if len(document) != 1:
            return "more than one page"
        sheet = document[0]
        words = sheet.get_text("words", clip=pymupdf.INFINITE_RECT(), flags=0)
        width, height = sheet.rect.width, sheet.rect.height
    if any(min(word[0], word[1], width - word[2], height - word[3]) < EDGE for word in words):
        return "text runs off the page"
    printed = Counter(_tokens(" ".join(word[4] for word in words)))
    for cell in (cell for grid in page.grids for cell in grid.cells):
        joined = _tokens(cell.text + cell.mark)
        printed.subtract(joined if all(printed[token] > 0 for token in joined) else _tokens(cell.text))
    if any(count < 0 for count in printed.values()):
        return "a word is missing, cut or joined to another"
    turn = (1, 0, 3, 2) if page.sideways else (0, 1, 2, 3)
    return "words overlap" if _overlap([[word[n] for n in turn] for word in words]) else None
