"""A glance at a page, to spare the engines those that are plainly prose."""

from itertools import pairwise

from pdfexorcist_assets.model.page import Page

GAP_EM = 0.8  # wider than a space
GAPPED_LINES = 2
RULES = 3
TICK_PT = 24
TICKS = 3
LINE_BAND_PT = 3  # words whose middles fall in one band are on one line


def may_hold_table(page: Page) -> bool:
    """False only if the page has no grid of rules, and hardly a line with a gap or a row of figures in it."""
    if page.scanned or any(word.angle for word in page.words):
        return True
    if sum(not rule.horizontal for rule in page.rules) and len(page.rules) >= RULES:
        return True
    words = sorted(page.words, key=lambda word: (round(word.box.centre[1] / LINE_BAND_PT), word.box.x0))
    gapped = set()
    for a, b in pairwise(words):
        if b.box.x0 >= a.box.x0 and abs(a.box.bottom - b.box.bottom) < a.size:
            wide = b.box.x0 - a.box.x1 > GAP_EM * min(a.size, b.size) and (
                len(a.text) > 1 or a.text.isalnum()
            )
            if wide or "...." in a.text or (a.text[-1:].isdigit() and b.text[:1].isdigit()):
                gapped.add(round(a.box.centre[1] / LINE_BAND_PT))
    # Under a header, drawn ticks may be all that the rows have beside their labels.
    ticks = sum(max(box.width, box.height) < TICK_PT for box in page.figures)
    return len(gapped) >= (1 if ticks >= TICKS else GAPPED_LINES)
