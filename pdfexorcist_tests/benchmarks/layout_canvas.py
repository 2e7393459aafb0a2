"""A stand-in for ReportLab's canvas that yields a Page directly, so that layout is tested with no engine."""

import re

from reportlab.pdfbase.pdfmetrics import stringWidth

from pdfexorcist_assets.model.geometry import Box, enclosing
from pdfexorcist_assets.model.page import Fill, Page, Rule, Word

ASCENT = 0.8


class Recorder:
    def __init__(self, width, height):
        self.width, self.height = width, height
        self.words, self.rules, self.fills, self.figures, self.saved = [], [], [], [], []
        # The plane is complex, so a turn is a product.
        self.origin, self.turn, self.font, self.size, self.grey = 0j, 1 + 0j, "Helvetica", 10, 0

    def page(self):
        marks = (tuple(found) for found in (self.words, self.rules, self.fills, self.figures))
        return Page(1, self.width, self.height, *marks)

    def _box(self, x0, y0, x1, y1):
        points = [self.origin + self.turn * complex(x, y) for x, y in ((x0, y0), (x1, y1))]
        return enclosing(Box(p.real, self.height - p.imag, p.real, self.height - p.imag) for p in points)

    def saveState(self):
        self.saved.append((self.origin, self.turn, self.font, self.size, self.grey))

    def restoreState(self):
        self.origin, self.turn, self.font, self.size, self.grey = self.saved.pop()

    def translate(self, x, y):
        self.origin += self.turn * complex(x, y)

    def rotate(self, degrees):
        self.turn *= 1j ** (degrees // 90)

    def setFont(self, font, size):
        self.font, self.size = font, size

    def setFillGray(self, grey):
        self.grey = grey

    def setLineWidth(self, width):
        """Every rule is recorded as a hairline."""

    def drawString(self, x, y, text, wordSpace=0):
        leader = bool(re.fullmatch(r"(?: ?\.){4,}", text))
        for n, match in enumerate(re.finditer(r"\S+", text)):
            before = text[: match.start()]
            x0 = x + stringWidth(before, self.font, self.size) + wordSpace * before.count(" ")
            x1 = x0 + stringWidth(match[0], self.font, self.size)
            word = Word(
                match[0],
                self._box(x0, y - (1 - ASCENT) * self.size, x1, y + ASCENT * self.size),
                self.size,
                agreed=True,
                role="leader" if leader else "text",
                angle=90 * [1, 1j, -1, -1j].index(self.turn),
                bold="Bold" in self.font,
                order=len(self.words),
                spaced=n > 0,
            )
            self.words.append(word)

    def drawRightString(self, x, y, text):
        self.drawString(x - stringWidth(text, self.font, self.size), y, text)

    def drawCentredString(self, x, y, text):
        self.drawString(x - stringWidth(text, self.font, self.size) / 2, y, text)

    def line(self, x0, y0, x1, y1):
        if x0 != x1 and y0 != y1:
            self.figures.append(self._box(x0, y0, x1, y1))
        elif (x0, y0) != (x1, y1):
            self.rules.append(Rule(self._box(x0, y0, x1, y1).padded(0.25)))

    def lines(self, lines):
        for line in lines:
            self.line(*line)

    def rect(self, x, y, width, height, stroke=1, fill=0):
        x1, y1 = x + width, y + height
        if fill:
            self.fills.append(Fill(self._box(x, y, x1, y1), 0x010101 * round(255 * self.grey)))
        if stroke:
            self.lines([(x, y, x1, y), (x, y1, x1, y1), (x, y, x, y1), (x1, y, x1, y1)])
