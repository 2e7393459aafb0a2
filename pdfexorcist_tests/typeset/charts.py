"""Invent charts, whose labels line up as the cells of a table do."""

from dataclasses import dataclass, field
from html import escape

from pdfexorcist_tests.typeset import words

COLOURS = ["8FAADC", "F4B183", "A9D18E"]
LABEL_SIZE = 7  # points


@dataclass
class Chart:
    """Points, from the top left."""

    width: float
    height: float
    boxes: list[tuple] = field(default_factory=list)  # x, y, width, height, colour
    lines: list[tuple] = field(default_factory=list)  # x, y, x, y, colour
    labels: list[tuple] = field(default_factory=list)  # x, baseline, anchor, text

    def svg(self):
        marks = [
            *(
                "<rect x='{:.1f}' y='{:.1f}' width='{:.1f}' height='{:.1f}' fill='#{}'/>".format(*box)
                for box in self.boxes
            ),
            *(
                "<path d='M{:.1f} {:.1f}L{:.1f} {:.1f}' stroke='#{}' stroke-width='0.6'/>".format(*line)
                for line in self.lines
            ),
            *(
                f"<text x='{x:.1f}' y='{y:.1f}' text-anchor='{anchor}'>{escape(text)}</text>"
                for x, y, anchor, text in self.labels
            ),
        ]
        return (
            f"<svg xmlns='http://www.w3.org/2000/svg' width='{self.width}pt' height='{self.height}pt' "
            f"viewBox='0 0 {self.width} {self.height}' font-size='{LABEL_SIZE}' "
            f"font-family='Liberation Sans'>{''.join(marks)}</svg>"
        )


def invent_chart(rng, room):
    chart = Chart(round(min(room, rng.uniform(220, 460))), rng.randint(120, 190))
    kind, series = rng.choice(["columns", "bars", "lines"]), rng.randint(1, 3)
    left, right, top, bottom = 58 if kind == "bars" else 30, chart.width - 12, 12, chart.height - 30
    count = rng.randint(3, 7 if kind == "bars" else max(3, int((right - left) / 32)))
    gridded, valued, unit = rng.random() < 0.6, rng.random() < 0.7, rng.choice(["{}", "{}%", "${}", "{}.0"])
    for n in range(6):
        x, y = left + n * (right - left) / 5, bottom - n * (bottom - top) / 5
        tick = unit.format(20 * n)
        chart.labels.append(
            (x, bottom + 10, "middle", tick) if kind == "bars" else (left - 4, y + 2, "end", tick)
        )
        if gridded or n == 0:
            chart.lines.append(
                (x, top, x, bottom, "999999") if kind == "bars" else (left, y, right, y, "999999")
            )
    step, scale = (
        ((bottom - top) / count, (right - left) / 100)
        if kind == "bars"
        else ((right - left) / count, (bottom - top) / 100)
    )
    before = {}
    for n in range(count):
        middle, start = (top if kind == "bars" else left) + (n + 0.5) * step, 0
        name = (
            (left - 4, middle + 2, "end", words.name(rng))
            if kind == "bars"
            else (middle, bottom + 10, "middle", str(2010 + n))
        )
        chart.labels.append(name)
        for colour in COLOURS[:series]:
            value = rng.randint(13, 96 // series)
            x, y = middle, bottom - (start + value) * scale
            if kind == "bars":
                chart.boxes.append(
                    (left + start * scale, middle - 0.35 * step, value * scale, 0.7 * step, colour)
                )
                x, y = left + (start + value / 2) * scale, middle + 5
            elif kind == "columns":
                chart.boxes.append((x - 0.3 * step, y, 0.6 * step, value * scale, colour))
                y += value * scale / 2 + 5
            else:
                chart.lines.append((*before.get(colour, (x - 1, y)), x, y, colour))
                before[colour] = x, y
            chart.labels += [(x, y - 3, "middle", str(value))] * valued
            start += value
    for n, name in enumerate(words.several(rng, "arms", series)):
        chart.boxes.append((12 + 66 * n, chart.height - 12, 6, 6, COLOURS[n]))
        chart.labels.append((21 + 66 * n, chart.height - 6, "start", name))
    if rng.random() < 0.4:
        corners = [(1, 1), (chart.width - 1, 1), (chart.width - 1, chart.height - 1), (1, chart.height - 1)]
        chart.lines += [(*corners[n - 1], *corners[n], "000000") for n in range(4)]
    return chart
