from random import Random

from pdfexorcist_assets.core.arrange import arrange, detect
from pdfexorcist_assets.core.propose.screening import may_hold_table
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.layout import Region
from pdfexorcist_tests.benchmarks.layout_canvas import Recorder
from pdfexorcist_tests.benchmarks.layouts import HEIGHT, WIDTH, draw_page
from pdfexorcist_tests.core.arrange.sketches import Sketch

PAGES = 150
TEXTS = [
    "1",
    "12.5",
    "1 204",
    "-",
    "(3)",
    "$",
    "Total",
    "of the",
    "2020",
    "Table 1",
    "•",
    "Note:",
    "a.",
    "²",
    "-----",
]


def test_nineteen_generated_pages_in_twenty_come_out_cell_for_cell():
    exact = 0
    for n in range(PAGES):
        canvas = Recorder(WIDTH, HEIGHT)
        truth = draw_page(canvas, f"test/{n}")
        page = canvas.page()
        found = [
            {
                (s.row, s.col, " ".join(page.words[i].text for i in s.words))
                for s in layout.slots
                if s.words and s.placed
            }
            for layout in detect(page)
        ]
        wanted = [{(c["row"], c["col"], c["text"]) for c in table["cells"]} for table in truth]
        exact += sorted(map(_body, found)) == sorted(map(_body, wanted))
        assert may_hold_table(page) or not truth
    assert exact >= 0.95 * PAGES


def _body(cells):
    """A name that spans two levels may be put on either, so the header is compared by column alone."""
    return sorted((max(row, 1), col, text) for row, col, text in cells)


def scribble(rng):
    sketch = Sketch()
    step = rng.choice([1, 7, 30])
    for _ in range(rng.randint(0, 70)):
        x, y = 50 + step * rng.randrange(240 // step), 100 + rng.choice([1, 6, 12]) * rng.randrange(10)
        sketch.saveState()
        sketch.translate(x, HEIGHT - y)
        sketch.rotate(rng.choice([0] * 12 + [90, 90, 180, 270]))
        sketch.setFont(rng.choice(["Helvetica", "Courier-Bold"]), rng.choice([0.1, 6, 10, 10, 10, 10, 18]))
        sketch.drawString(0, 0, rng.choice(TEXTS))
        sketch.restoreState()
    for _ in range(rng.choice([0, 3, 8])):
        sketch.across(rng.choice([45, 45, 140]), 300, rng.randrange(88, 220, 6))
        sketch.down(rng.choice([88, 88, 130]), 220, rng.randrange(45, 300, 15))
    return sketch.page()


def check_cover(page, layout):
    places = [
        (s.row + r, s.col + c) for s in layout.slots for r in range(s.row_span) for c in range(s.col_span)
    ]
    rows, cols = (max(axis) + 1 for axis in zip(*places, strict=True))
    assert sorted(places) == [(row, col) for row in range(rows) for col in range(cols)]
    words = [n for slot in layout.slots for n in slot.words] + list(layout.unclaimed)
    assert len(words) == len(set(words))
    assert layout.header_rows < rows
    assert all(slot.box.width >= 0 and slot.box.height >= 0 for slot in layout.slots)


def test_slots_cover_the_grid_once_whatever_is_on_the_page():
    for seed in range(300):
        rng = Random(seed)
        page = scribble(rng)
        drawn = arrange(
            page, Region(Box(0, 0, WIDTH, HEIGHT), tuple(rng.sample(range(40, 320), rng.choice([0, 3]))))
        )
        for layout in (*detect(page), *([drawn] if drawn else [])):
            check_cover(page, layout)
