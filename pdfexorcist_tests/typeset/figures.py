"""Columns of numbers whose totals, shares and changes are correct."""

from dataclasses import dataclass

from pdfexorcist_tests.typeset.table import Row
from pdfexorcist_tests.typeset.words import pick, weighted

MARKS = {"english": ",.", "plain": ("", "."), "european": ".,", "spaced": " ,"}


@dataclass
class Measure:
    levels: tuple[str, ...]
    kind: str = "count"  # or rate; or sum, share, change, growth, which are worked out
    back: int = 0  # how many columns to its left a sum covers; negative for those to its right


class Figures:
    """Counts are held as whole numbers of their last printed digit, so that their sums are exact."""

    def __init__(self, rng, measures, money=False):
        self.rng, self.measures = rng, measures
        self.notation = weighted(
            rng, english=12 if money else 6, plain=0 if money else 3, european=2, spaced=1
        )
        self.decimals = rng.choice([0, 0, 2] if money else [0, 0, 0, 0, 1])
        self.negative = rng.choice(["({})", "({})", "-{}"] if money else ["-{}", "-{}", "−{}"])
        self.losses = rng.choice([0, 0.12]) if money else 0
        self.gaps, self.nothing = rng.choice([0, 0, 0, 0.05, 0.15, 0.35]), pick(rng, "nothing")
        if money:
            self.nothing = rng.choice(["-", "—", "–", ""])
        self.percent, self.places = rng.choice(["", "", "%", "%", " %"]), rng.choice([1, 1, 2])
        size = rng.uniform(2.5 if money else 1, 4 if len(measures) > 9 else 6.5) + self.decimals
        self.scales = [10 ** max(1, size - rng.uniform(0, 1.5)) for _ in measures]

    def draw(self):
        rng, values = self.rng, []
        for n, (measure, scale) in enumerate(zip(self.measures, self.scales, strict=True)):
            if measure.kind == "rate":
                value = rng.uniform(1, 99)
            else:
                value = round(scale * 10 ** rng.uniform(-1.4, 0)) * (-1 if rng.random() < self.losses else 1)
            values.append(None if rng.random() < self.gaps and (n or self.nothing) else value)
        return values

    def add(self, lines):
        columns = [[value for value in column if value is not None] for column in zip(*lines, strict=True)]
        return [
            (sum(column) / len(column) if measure.kind == "rate" else sum(column)) if column else None
            for measure, column in zip(self.measures, columns, strict=True)
        ]

    def row(self, labels, values, whole, role="data", indent=0):
        return Row([*labels, *(self._text(n, values, whole) for n in range(len(values)))], role, indent)

    def _text(self, n, values, whole):
        kind, back = self.measures[n].kind, self.measures[n].back
        value = values[n]
        if kind == "sum":
            value = sum(filter(None, values[n - back : n] if back > 0 else values[n + 1 : n + 1 - back]))
        elif kind == "share":
            value = 100 * values[n - 1] / whole[n - 1] if values[n - 1] is not None and whole[n - 1] else None
        elif kind == "change":
            value = (values[n - 1] or 0) - (values[n - 2] or 0)
        elif kind == "growth":
            value = 100 * (values[n - 1] / values[n - 2] - 1) if values[n - 1] and values[n - 2] else None
        if value is None:
            return self.nothing
        if kind in ("count", "sum", "change"):
            return self._number(value / 10**self.decimals, self.decimals)
        return self._number(value, self.places) + self.percent * (kind != "rate")

    def _number(self, value, decimals):
        grouping, point = MARKS[self.notation]
        text = f"{abs(value):,.{decimals}f}".translate({ord(","): grouping, ord("."): point})
        return self.negative.format(text) if round(value, decimals) < 0 else text
