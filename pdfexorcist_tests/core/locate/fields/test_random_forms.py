"""Seeded forms in many styles, with unknown labels and empty spaces around the one field that is sought."""

from collections import Counter
from random import Random

import pytest

from pdfexorcist_tests.core.locate.fields.forms import box, page, read

OTHERS = (
    ("Permit Holder", "Stone and Sons"),
    ("Architect", "Lane Studio"),
    ("Issue Date", "May 2, 2025"),
    ("Contract No.", "C-4417"),
    ("Trade", "Masonry"),
    ("Budget", "$12,000"),
    ("Phase", "Design"),
    ("Phone", "555 0100"),
    ("Region", "West"),
)
VALUES = ("North Depot", "Pump Station 4", "Annex")
STYLES = ("right", "below", "two boxes", "one box", "box under box")


def form(random, style, bold, colon, value):
    pairs = [(label, text if random.random() < 0.85 else "") for label, text in random.sample(OTHERS, 5)]
    pairs.insert(random.randint(0, 5), ("Facility", value))
    across = random.randint(1, 2) if style in ("right", "two boxes") else random.randint(1, 3)
    width = 520 // across
    pitch = random.choice((12, 16, 24)) if style == "right" else 18 if style == "two boxes" else 36
    things = []
    for index, (label, text) in enumerate(pairs):
        x, y = 50 + index % across * width, 50 + index // across * pitch
        edges = {
            "two boxes": [(x, y, x + 100, y + pitch), (x + 100, y, x + width, y + pitch)],
            "one box": [(x, y, x + width, y + pitch)],
            "box under box": [(x, y, x + width, y + 16), (x, y + 16, x + width, y + pitch)],
        }
        dx, dy = (100, 0) if style in ("right", "two boxes") else (0, 13 if style == "below" else 17)
        things += [box(*edge) for edge in edges.get(style, ())]
        things += [(x + 4, y + 4, label + ":" * colon, bold), (x + 4 + dx, y + 4 + dy, text)]
    return page(*things)


def outcomes(style, bold, colon, count=60):
    random, found = Random(f"{style} {bold} {colon}"), Counter()
    for index in range(count):
        value = random.choice(VALUES) if index % 2 else ""
        got = read('facility = "text"', form(random, style, bold, colon, value)).values["facility"]
        found["right" if (got or "") == value else "wrong" if got else "held"] += 1
    return found


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(("bold", "colon"), [(True, True), (True, False), (False, True)])
def test_where_labels_are_bold_or_have_colons_every_form_is_read(style, bold, colon):
    assert outcomes(style, bold, colon).keys() == {"right"}


@pytest.mark.parametrize("style", STYLES)
def test_where_nothing_marks_the_labels_a_form_is_read_or_held(style):
    found = outcomes(style, bold=False, colon=False)
    assert not found["wrong"]
    assert found["held"] < 15
