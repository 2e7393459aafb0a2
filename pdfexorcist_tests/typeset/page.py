"""Compose a page: tables among prose, lists and charts. Nothing here knows a typesetter's language."""

from copy import deepcopy
from dataclasses import replace
from random import Random

from pdfexorcist_tests.typeset import counted, listed, words
from pdfexorcist_tests.typeset.blocks import Columns, Text
from pdfexorcist_tests.typeset.fitting import fit
from pdfexorcist_tests.typeset.grid import GridBuilder
from pdfexorcist_tests.typeset.look import choose_look
from pdfexorcist_tests.typeset.paper import Paper
from pdfexorcist_tests.typeset.words import pick, weighted

# Each with how common it is in LaTeX, in Calc and elsewhere.
GENRES = {
    "statistics": (counted.statistics, (8, 8, 8)),
    "accounts": (counted.accounts, (1, 4, 4)),
    "election": (counted.election, (0.3, 2, 2)),
    "paper": (listed.paper, (11, 0, 2)),
    "roster": (listed.roster, (1.5, 4, 4)),
    "descriptions": (listed.descriptions, (2, 2, 2)),
    "data_sheet": (listed.data_sheet, (0.7, 4, 0.7)),
}
PLANS = {
    "alone": (3, 14, 7),
    "prose": (5, 0, 5),
    "stacked": (4, 4, 4),
    "side_by_side": (1, 1, 1),
    "halves": (0.4, 0.4, 0.4),
    "two_columns": (5, 0, 1.2),
    "beside_chart": (0.6, 0, 0.6),
    "none": (1.8, 0, 1.8),
}
CONTENT_TRAITS = ("rows:", "numbers:", "measure:", "total-", "units-")
ATTEMPTS = 12  # at a table that fits


class Page(Paper):
    def __init__(self, seed, typesetter):
        rng, column = Random(seed), ("latex", "calc", typesetter).index(typesetter)
        self.genre = weighted(rng, **{name: weights[column] for name, (_, weights) in GENRES.items()})
        self.plan = weighted(rng, **{name: weights[column] for name, weights in PLANS.items()})
        super().__init__(rng, typesetter, may_turn=self.plan in ("alone", "side_by_side", "halves"))
        self.tables, self.grids = [], []
        self.twins = False  # a later table may have the columns of the first
        self.traits.add(f"plan:{self.plan}")
        self.blocks = getattr(self, f"_{self.plan}")(self.height - 2 * self.margin - 60)

    def truth(self):
        traits = self.traits.union(*(table.traits for table in self.tables))
        return {"tables": [table.truth() for table in self.tables], "traits": sorted(traits)}

    def _alone(self, height):
        rng = self.rng
        lines = [pick(rng, "publishers").upper(), f"{words.place(rng)} Office"][: rng.choice([0, 0, 1, 2])]
        top = [Text(line, self.size + 2, True, "center", 2) for line in lines]
        if rng.random() < 0.15:
            top.append(
                Text(f"District: {words.name(rng)}", self.size, right=f"Date: {rng.randint(1, 28)}/03/2021")
            )
        return top + self._table(
            self.room, height - self.tall(top, self.room), rng.choice([0.15, 0.5, 0.8]), alone=True
        )

    def _prose(self, height):
        return self._among(self._table(self.room, 0.6 * height), self.room, height)

    def _stacked(self, height):
        count, blocks = self.rng.choice([2, 2, 2, 3, 4 if self.genre == "election" else 2]), []
        self.twins = self.rng.random() < 0.3
        for _ in range(count):
            table = self._table(self.room, height / count - 10)
            between = self._filler(self.room, height / count - self.tall(table, self.room) - 10)
            blocks += between * (self.rng.random() < 0.4) + table
        return blocks

    def _side_by_side(self, height):
        blocks = [Columns(*(self._table(self.half, 0.7 * height) for _ in range(2)))]
        return self._among(blocks, self.room, height)

    def _halves(self, height):
        """One list that runs down the left half and goes on in the right, under the same header."""
        self.genre = self.rng.choice(["statistics", "data_sheet"])
        for _ in range(ATTEMPTS):
            table = self._content(4, 2 * self.rng.randint(8, int(height / 22)))
            look = choose_look(self.rng, table, self.genre, self.typesetter, self.font)
            look.features -= {"title-inside", "notes-inside", "capital-header"}
            middle = (len(table.rows) + 1) // 2
            parts = (replace(table, rows=rows) for rows in (table.rows[:middle], table.rows[middle:]))
            grids = [GridBuilder(part, replace(look), self.typesetter != "latex").build() for part in parts]
            if table.traits.isdisjoint({"rows:sections", "rows:parents"}) and all(
                fit(grid, self.half) for grid in grids
            ):
                self._keep(table, grids)
                return [Text(" ".join(table.title), self.size, True, "center"), Columns(grids[:1], grids[1:])]
        return []

    def _two_columns(self, height):
        where = self.rng.choice(["above", "left", "right", "both"])
        top = self._table(self.room, 0.45 * height) if where == "above" else []
        height -= self.tall(top, self.room)
        sides = [
            self._table(self.half, 0.5 * height) if where in (side, "both") else []
            for side in ("left", "right")
        ]
        return [*top, Columns(*(self._among(side, self.half, height) for side in sides))]

    def _beside_chart(self, height):
        blocks = [Columns(self._table(self.half, 0.6 * height), self._chart(self.half))]
        return self._among(blocks, self.room, height)

    def _twin(self):
        """The first table under another title, with its figures dealt out again, so that its totals hold."""
        if not (self.twins and self.tables):
            return None
        table = deepcopy(self.tables[0])
        if any(row.role != "data" for row in table.rows[:-1]) or table.columns[1].kind != "figure":
            return None
        rows = [row for row in table.rows if row.role == "data"]
        for row, texts in zip(rows, self.rng.sample([row.texts for row in rows], len(rows)), strict=True):
            row.texts, row.mark = [row.texts[0], *texts[1:]], ""
        table.title = [words.subject(self.rng)]
        table.traits = {trait for trait in table.traits if trait.startswith(CONTENT_TRAITS)} | {"twin"}
        return table

    def _content(self, most_columns, length):
        rng = self.rng
        table = self._twin() or GENRES[self.genre][0](rng, most_columns, length)
        if self.genre in ("statistics", "paper", "descriptions") and rng.random() < 0.8:
            form = rng.choice(["Table {}. ", "Table {}: ", "TABLE {} ", "Table 3.{} "])
            table.title[0] = form.format(self.number + len(self.tables)) + table.title[0]
        if self.genre == "statistics" and rng.random() < 0.15:
            table.title.append(rng.choice(["(Per cent)", "(in thousands)", "Reference period: 2021-22"]))
        notes = [f"Source: {pick(rng, 'publishers')}.", f"Note: {words.paragraph(rng, 1)}"]
        table.notes = rng.sample(notes, rng.choice([0, 0, 1, 1, 2]))
        if rng.random() < 0.15:
            mark = rng.choice(["*", "†", "(1)", "(a)"])
            for row in table.rows[1::5]:
                row.mark = mark * (
                    row.role == "data" and row.texts[table.label][-1:].isalpha() and not table.grouped
                )
            table.notes.append(f"{mark} {words.phrase(rng, 2, 8)}.")
        return table

    def _table(self, room, height, shortest=0.0, alone=False):
        """A table with its title and notes, or nothing if none will fit."""
        rng = self.rng
        most_columns = max(3, min(20, int(room / rng.choice([26, 34, 44, 60]))))
        longest = min(60, max(3, int(height / 12) - 5))
        length = rng.randint(max(2, int(shortest * longest)), longest)
        for attempt in range(ATTEMPTS):
            table = self._content(most_columns, length)
            if not all(
                any(row.texts[n] for row in table.rows if row.role == "data")
                for n in range(len(table.columns))
            ):
                continue
            if alone and len(table.columns) > 2 and length > 7 and table.depth == 1 and rng.random() < 0.1:
                table.columns = [replace(column, levels=(), unit="") for column in table.columns]
                table.title = []
            elif self.plan in ("alone", "prose") and rng.random() < (
                0.6 if self.genre == "data_sheet" else 0.15
            ):
                table.title = []
            styled = (
                Random(f"{self.house_style}/{attempt // 4}")
                if self.house_style and self.plan != "alone"
                else rng
            )
            look = choose_look(styled, table, self.genre, self.typesetter, self.font)
            if "capital-header" in look.features:
                for column in table.columns:
                    column.levels = tuple(level.upper() for level in column.levels)
            grid = GridBuilder(table, look, self.typesetter != "latex").build()
            if not fit(grid, room - 4):
                most_columns = max(3, most_columns - 2)
                continue
            blocks = self._captioned(table, grid, room)
            if (tall := self.tall(blocks, room)) <= height:
                self._keep(table, [grid])
                return blocks
            self.twins &= attempt < 2
            if alone and attempt < 3:  # a tighter look may yet hold all the rows
                continue
            length = max(2, min(length - 1, int(length * height / tall)))
        return []

    def _captioned(self, table, grid, room):
        rng, has = self.rng, grid.look.features.__contains__
        grid.align = "left" if self.typesetter == "calc" else rng.choice(["left", "center"])
        size, bold = max(grid.look.size + rng.choice([0, 1, 2]), 8), rng.random() < 0.7
        align = rng.choice([grid.align, "center"]) if sum(grid.widths) > 0.8 * room else grid.align
        title = [
            Text(line, size, bold and not n, align, 1)
            for n, line in enumerate(table.title)
            if not has("title-inside")
        ]
        notes = [
            Text(note, max(6, grid.look.size - 1), before=3)
            for note in table.notes
            if not has("notes-inside")
        ]
        if self.typesetter == "latex" and self.plan != "stacked" and title and rng.random() < 0.25:
            title[0].before = 8
            table.traits.add("title-below")
            return [Text("", 4), grid, *title, *notes]
        return [Text("", 4, before=rng.choice([6, 10, 16])), *title, grid, *notes]

    def _keep(self, table, grids):
        look = grids[0].look
        facts = {
            "header-fill": look.header_fill,
            "zebra": look.stripe,
            "no-title": not table.title,
            "footnote-marks": any(row.mark for row in table.rows),
            "blank-cells": any("" in row.texts for row in table.rows if row.role == "data"),
        }
        table.traits |= look.features | {name for name, fact in facts.items() if fact}
        table.traits |= {f"genre:{self.genre}", f"ruling:{look.ruling}", f"header-levels:{table.depth}"}
        self.tables.append(table)
        self.grids += grids
