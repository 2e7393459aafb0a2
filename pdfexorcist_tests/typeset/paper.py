"""A page's size, fonts and running heads, and the prose, lists and charts that fill it."""

from pdfexorcist_tests.typeset import words
from pdfexorcist_tests.typeset.blocks import GUTTER, Columns, Text
from pdfexorcist_tests.typeset.charts import invent_chart
from pdfexorcist_tests.typeset.fitting import wrap
from pdfexorcist_tests.typeset.grid import Grid
from pdfexorcist_tests.typeset.words import pick, weighted

FONTS = [
    *["Liberation Sans", "Liberation Serif", "Carlito"] * 3,
    *(
        "Caladea",
        "DejaVu Sans",
        "DejaVu Serif",
        "Liberation Sans Narrow",
        "Liberation Mono",
        "Open Sans",
        "P052",
        "URW Gothic",
    ),
]
# Each with a system font that is as wide, to measure by.
LATEX_FONTS = {
    "lmr": "P052",
    "ptm": "Liberation Serif",
    "phv": "Liberation Sans",
    "ppl": "P052",
    "bch": "P052",
    "lmss": "Liberation Sans",
}


class Paper:
    def __init__(self, rng, typesetter, may_turn):
        self.rng, self.typesetter, latex = rng, typesetter, typesetter == "latex"
        self.width, self.height = rng.choice([(595, 842), (612, 792)])
        landscape = may_turn and rng.random() < 0.35
        if landscape:
            self.width, self.height = self.height, self.width
        self.sideways = landscape and latex and rng.random() < 0.4
        self.margin = rng.choice([30, 42, 54, 54, 72])
        self.face = rng.choice([*LATEX_FONTS, "lmr", "ptm"] if latex else FONTS)
        self.font = LATEX_FONTS.get(self.face, self.face)
        self.size, self.justified = rng.choice([9, 9.5, 10, 11]), latex or rng.random() < 0.4
        self.tagged = not latex and rng.random() < 0.4
        self.header_tags = rng.random() < 0.6  # many authors never mark the header's rows
        self.house_style = rng.choice([None, rng.random(), rng.random()])  # seeds its tables' looks
        self.number = rng.randint(1, 12)
        self.head = rng.choice(
            [None, (pick(rng, "publishers"), rng.choice(["", "March 2023", f"Page {self.number} of 40"]))]
        )
        self.foot = rng.choice(
            [None, ("", str(rng.randint(2, 300))), (pick(rng, "publishers"), str(rng.randint(2, 99)))]
        )
        self.room = self.width - 2 * self.margin
        self.half = (self.room - GUTTER) / 2
        self.traits = {typesetter, f"font:{self.face}", "tagged" if self.tagged else "untagged"}
        flags = {
            "landscape": landscape,
            "sideways": self.sideways,
            "running-head": self.head,
            "footer": self.foot,
        }
        self.traits |= {name for name, flag in flags.items() if flag}

    def tall(self, blocks, room):
        """An estimate of the blocks' height, in points."""
        total = 0
        for block in blocks:
            if isinstance(block, Text):
                lines = wrap(block.text, (room - 24 * bool(block.bullet)) / block.size, self.font, block.bold)
                total += block.before + 1.25 * block.size * len(lines)
            elif isinstance(block, Columns):
                total += max(self.tall(block.left, self.half), self.tall(block.right, self.half))
            else:
                total += 4 + (sum(block.heights) if isinstance(block, Grid) else block.height)
        return total

    def _none(self, height):
        rng = self.rng
        kind = weighted(rng, prose=3, columns=3, charts=3, contents=2, references=1)
        self.traits.add(f"no-table:{kind}")
        if kind == "columns":
            return [Columns(*(self._among([], self.half, height) for _ in range(2)))]
        blocks = []
        if kind == "charts":
            blocks = [Columns(self._chart(self.half), self._chart(self.half)), *self._chart(self.room)]
        elif kind == "contents":
            leaders, numbered = rng.random() < 0.7, rng.random() < 0.6
            blocks = [Text("Contents", self.size + 4, True)] + [
                Text(
                    words.phrase(rng, 2, 6),
                    self.size,
                    before=4,
                    bullet=f"{n // 4 + 1}.{n % 4 + 1}" * numbered,
                    right=str(3 * n + 2),
                    leaders=leaders,
                )
                for n in range(rng.randint(8, 26))
            ]
        elif kind == "references":
            blocks = [Text("References", self.size + 2, True)] + [
                Text(
                    f"{words.person(rng)} ({1990 + n}). {words.phrase(rng, 4, 14)}. {n + 7}, 101–119.",
                    self.size,
                    before=3,
                    bullet=f"[{n}]",
                )
                for n in range(1, rng.randint(8, 18))
            ]
        return blocks if kind == "contents" else self._among(blocks, self.room, height)

    def _among(self, blocks, room, height):
        """Fill the height above and below the blocks."""
        above, below, share = [], [], self.rng.random()
        spare = height - self.tall(blocks, room) - 12
        for _ in range(9):
            filler = self._filler(room, spare)
            spare -= self.tall(filler, room)
            (above if self.rng.random() < share else below).extend(filler)
        if below and blocks:
            below[0].before += 8
        return above + blocks + below

    def _filler(self, room, height):
        rng, size = self.rng, self.size
        if self.typesetter == "calc":
            return []
        kind = weighted(rng, prose=8, section=2, list=1.5, chart=1.2)
        blocks = [
            Text(words.paragraph(rng, rng.randint(1, 5)), size, align="justify" if self.justified else "left")
        ]
        if kind == "section":
            blocks.insert(
                0, Text(pick(rng, "topics"), size + 1, True, before=10, bullet=rng.choice(["", "3.2"]))
            )
        elif kind == "list":
            form = rng.choice(["•", "{}.", "({})", "4.{}"])
            blocks = [
                Text(words.phrase(rng, 3, 24), size, before=3, bullet=form.format(n + 1))
                for n in range(rng.randint(2, 5))
            ]
        elif kind == "chart":
            blocks = self._chart(room)
        return blocks if self.tall(blocks, room) < height else []

    def _chart(self, room):
        caption = Text(
            f"Figure {self.rng.randint(1, 9)}. {words.subject(self.rng)}", self.size - 1, True, before=10
        )
        return [caption, invent_chart(self.rng, room)]
