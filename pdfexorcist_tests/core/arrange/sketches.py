"""Draw small pages for the layout tests, and read layouts back as text."""

from pdfexorcist_assets.core.arrange import detect
from pdfexorcist_tests.benchmarks.layout_canvas import Recorder

WIDTH, HEIGHT = 595, 842
PROSE = [
    "The figures below were compiled from the returns",
    "of each district office, and remain provisional as",
    "several offices reported late while others revised",
    "their methods during the year, so that the totals",
    "may change when the audit has been completed and",
    "the accounts have been laid before the assembly.",
]


class Sketch(Recorder):
    """Measures y from the top. In a row, a negative x is where right-aligned text ends."""

    def __init__(self):
        super().__init__(WIDTH, HEIGHT)

    def text(self, x, y, text, font="Helvetica", size=10):
        self.setFont(font, size)
        (self.drawRightString if x < 0 else self.drawString)(abs(x), HEIGHT - y, text)
        return self

    def rows(self, xs, rows, y=100, pitch=14, **style):
        for n, row in enumerate(rows):
            for x, text in zip(xs, row.split("|"), strict=False):
                self.text(x, y + n * pitch, text, **style)
        return self

    def across(self, x0, x1, *ys):
        self.lines([(x0, HEIGHT - y, x1, HEIGHT - y) for y in ys])
        return self

    def down(self, top, bottom, *xs):
        self.lines([(x, HEIGHT - top, x, HEIGHT - bottom) for x in xs])
        return self

    def typed(self, block, y=100):
        return self.rows([50], block.strip("\n").split("\n"), y, 12, font="Courier")


def rows_of(page, layout):
    """Each row as `a|b|c`, with a spanning cell's text in its first place."""
    texts = {(s.row, s.col): " ".join(page.words[n].text for n in s.words) for s in layout.slots}
    height = max(s.row + s.row_span for s in layout.slots)
    width = max(s.col + s.col_span for s in layout.slots)
    return ["|".join(texts.get((row, col), "") for col in range(width)) for row in range(height)]


def tables_of(sketch):
    """The rows of each table, all of whose cells must be placed."""
    page = sketch.page()
    layouts = detect(page)
    assert [slot for layout in layouts for slot in layout.slots if not slot.placed] == []
    return [rows_of(page, layout) for layout in layouts]


def only_layout(sketch):
    (layout,) = detect(sketch.page())
    return layout


def slot_at(layout, row, col):
    return next(slot for slot in layout.slots if (slot.row, slot.col) == (row, col))
