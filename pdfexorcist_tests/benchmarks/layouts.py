"""Write seeded pages of varied tables among prose, lists and charts, each with a JSON of its tables.

python -m pdfexorcist_tests.benchmarks.layouts OUT --seed 1 --count 200
"""

import argparse
import json
from pathlib import Path
from random import Random

from reportlab.lib.utils import simpleSplit
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

from pdfexorcist_tests.benchmarks.layout_tables import BOLD, PLACES, TAILS, TOPICS, Table

WIDTH, HEIGHT, MARGIN, GUTTER = 595, 842, 50, 24
SIZE, LEADING = 10, 12.5
WORDS = [
    "the",
    "of",
    "and",
    "in",
    "to",
    "a",
    "for",
    "was",
    "by",
    "on",
    "rose",
    "fell",
    "returns",
    "districts",
    "spending",
    "compared",
    "with",
    "previous",
    "year",
    "estimates",
    "remain",
    "provisional",
    "because",
    "several",
    "offices",
    "reported",
    "late",
    "while",
    "others",
    "revised",
    "their",
    "methods",
    "during",
    "2019",
    "about",
    "12",
    "percent",
    "4,500",
    "households",
]
PLANS = ["single", "single", "stacked", "side_by_side", "two_columns", "sideways", "no_table"]


class Sheet:
    """One page. Each block is drawn from `top` downward and returns where the next may start."""

    def __init__(self, pdf, rng: Random):
        self.pdf, self.rng, self.tables = pdf, rng, []
        self.font = rng.choice(["Helvetica", "Helvetica", "Times-Roman", "Times-Roman", "Courier"])
        self.justified = rng.random() < 0.5

    def text(self, x, y, text, size=SIZE, bold=False):
        self.pdf.setFont(BOLD[self.font] if bold else self.font, size)
        self.pdf.drawString(x, y, text)

    def sentence(self):
        return " ".join(self.rng.choices(WORDS, k=self.rng.randint(8, 22))).capitalize() + "."

    def prose(self, left, top, width, count=None):
        count = count or self.rng.randint(2, 7)
        lines = simpleSplit(" ".join(self.sentence() for _ in range(2 * count)), self.font, SIZE, width)[
            :count
        ]
        self.pdf.setFont(self.font, SIZE)
        for n, line in enumerate(lines, 1):
            spare = (width - stringWidth(line, self.font, SIZE)) / max(line.count(" "), 1)
            self.pdf.drawString(
                left, top - n * LEADING, line, wordSpace=spare * (self.justified and n < count)
            )
        return top - count * LEADING - 10

    def items(self, left, top, width):
        marker = self.rng.choice(["•", "{}.", "({})", "-"])
        for n in range(1, self.rng.randint(4, 6)):
            self.text(left + 8, top - LEADING, marker.format(n))
            top = self.prose(left + 34, top, width - 34, self.rng.randint(1, 2)) + 7
        return top - 10

    def contents(self, left, top, width):
        self.text(left, top - LEADING, "Contents", bold=True)
        page, led = 1, self.rng.random() < 0.6
        for n, topic in enumerate(self.rng.sample(TOPICS, 7), 1):
            y, page = top - (n + 1.5) * LEADING, page + self.rng.randint(1, 9)
            self.text(left, y, str(n))
            self.text(left + 22, y, topic)
            room = width - 50 - stringWidth(topic, self.font, SIZE)
            self.pdf.drawRightString(
                left + width - 20, y, "." * int(led * room / stringWidth(".", self.font, SIZE))
            )
            self.pdf.drawRightString(left + width, y, str(page))
        return top - 10 * LEADING

    def chart(self, left, top, width):
        pdf, rng = self.pdf, self.rng
        self.text(left, top - LEADING, f"Figure {rng.randint(1, 9)}. {rng.choice(TOPICS)}", bold=True)
        x0, floor, wide, count = left + 45, top - 125, min(width, 360) - 75, rng.randint(4, 6)
        kind, step, gridded = (
            rng.choice(["bars", "line", "level_bars"]),
            rng.choice([5, 20, 250]),
            rng.random() < 0.6,
        )
        pdf.setFont(self.font, 7)
        pdf.setLineWidth(0.4)
        pdf.rect(x0, floor, wide, 100)
        values = [rng.uniform(0.1, 0.9) for _ in range(count)]
        for n in range(6):
            if kind == "level_bars":
                pdf.drawCentredString(x0 + n * wide / 5, floor - 10, str(n * step))
                pdf.line(x0 + n * wide / 5, floor, x0 + n * wide / 5, floor + 100 * gridded)
            else:
                pdf.drawRightString(x0 - 4, floor + 20 * n - 2, str(n * step))
                pdf.drawString(x0 + wide + 4, floor + 20 * n - 2, f"{n * 10}%" * (kind == "line"))
                pdf.line(x0, floor + 20 * n, x0 + wide * gridded, floor + 20 * n)
        for n, value in enumerate(values):
            x, y, label = (
                x0 + (n + 0.5) * wide / count,
                floor + (n + 0.5) * 100 / count,
                f"{value * 5 * step:.1f}",
            )
            if kind == "level_bars":
                pdf.rect(x0, y - 4, value * wide, 8, stroke=0, fill=1)
                pdf.drawRightString(x0 - 4, y - 2, PLACES[n])
                pdf.drawString(x0 + value * wide + 3, y - 2, label)
                continue
            pdf.drawCentredString(x, floor - 10, str(2015 + n))
            pdf.drawCentredString(x, floor + 100 * value + 3, label)
            if kind == "bars":
                pdf.rect(x - 8, floor, 16, 100 * value, stroke=0, fill=1)
            elif n:
                pdf.line(x - wide / count, floor + 100 * values[n - 1], x, floor + 100 * value)
        return floor - 26

    def table(self, left, top, width, height=300):
        rng = self.rng
        table = Table(rng, self.font, (width, height - 60))
        if rng.random() < 0.8:
            title = f"{rng.choice(TOPICS)} {rng.choice(TAILS)}"
            title = f"Table {rng.randint(1, 20)}. {title}" if rng.random() < 0.7 else title
            for line in simpleSplit(title, BOLD[self.font], SIZE, width):
                top -= LEADING
                self.text(left, top, line, bold=True)
        top -= rng.choice([7, 10, 16])
        table.draw(self.pdf, left, top)
        top -= table.height
        if rng.random() < 0.6:
            top -= table.size + 4
            note = rng.choice(
                ["Source: annual returns, 2021.", "Note: totals are rounded.", "* Provisional figures."]
            )
            self.text(left, top, note, table.size - 1)
        self.tables.append(table.truth())
        return top - 18

    def filler(self, left, top, width):
        block = self.rng.choice([self.prose, self.prose, self.prose, self.items, self.chart, self.contents])
        return block(left, top, width)

    def compose(self, plan):
        width, top = WIDTH - 2 * MARGIN, HEIGHT - MARGIN
        half = (width - GUTTER) / 2
        self.text(MARGIN, HEIGHT - 28, "Regional statistics", 8)
        self.text(WIDTH - MARGIN - 40, HEIGHT - 28, "2022", 8)
        self.text(WIDTH / 2, 24, str(self.rng.randint(2, 90)), 8)
        if plan == "sideways":
            self.pdf.translate(WIDTH, 0)
            self.pdf.rotate(90)
            self.table(MARGIN, WIDTH - MARGIN, HEIGHT - 2 * MARGIN, 480)
        elif plan == "two_columns":
            first = self.rng.random() < 0.5
            for left, tabular in ((MARGIN, first), (MARGIN + half + GUTTER, not first)):
                y = self.prose(left, top, half)
                y = self.table(left, y, half) if tabular else y
                while y > 220:
                    y = self.prose(left, y, half)
        elif plan == "side_by_side":
            top = self.prose(MARGIN, top, width)
            self.prose(
                MARGIN,
                min(self.table(x, top, half - 10) for x in (MARGIN, MARGIN + half + GUTTER + 10)),
                width,
            )
        elif plan == "stacked":
            self.table(MARGIN, self.table(MARGIN, self.prose(MARGIN, top, width), width), width)
        else:
            top = self.filler(MARGIN, top, width)
            top = (
                self.filler(MARGIN, top, width) if plan == "no_table" else self.table(MARGIN, top, width, 400)
            )
            self.filler(MARGIN, top, width)


def draw_page(pdf, seed: str) -> list[dict]:
    """Draw one page on a canvas and return its tables."""
    sheet = Sheet(pdf, Random(seed))
    sheet.compose(sheet.rng.choice(PLANS))
    return sheet.tables


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=200)
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    for n in range(args.count):
        path = args.out / f"page-{n:03}.pdf"
        pdf = Canvas(str(path), (WIDTH, HEIGHT), invariant=True)
        tables = draw_page(pdf, f"{args.seed}/{n}")
        pdf.save()
        path.with_suffix(".json").write_text(json.dumps({"tables": tables}), encoding="utf-8")


if __name__ == "__main__":
    main()
