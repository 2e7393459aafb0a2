"""Pages typed as plain text, in a font of fixed width, and run through locate and judge."""

import re
from textwrap import dedent

from pdfexorcist_assets.core import arrange
from pdfexorcist_assets.core.arrange.cells import vote_grid
from pdfexorcist_assets.core.check.declared_totals import declared_totals
from pdfexorcist_assets.core.check.totals import mark_totals
from pdfexorcist_assets.core.conform import conform, shape
from pdfexorcist_assets.core.locate import locate
from pdfexorcist_assets.model.document import Document
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.page import Ballot, Page, Word
from pdfexorcist_assets.model.result import Voted
from pdfexorcist_assets.store.recipes import parse_recipe

ENGINES = ("a", "b", "c")
MARGIN, PITCH, LEADING, SIZE = 40, 4.5, 15, 10
DOCUMENT = Document("report.pdf", "report.pdf", "0" * 64, 1, "pdf", 1)


def page(text, number=1):
    words = []
    for row, line in enumerate(dedent(text).strip("\n").split("\n")):
        top = MARGIN + row * LEADING
        for match in re.finditer(r"\S+", line):
            box = Box(MARGIN + match.start() * PITCH, top, MARGIN + match.end() * PITCH, top + SIZE)
            spaced = re.search(r"\S $", line[: match.start()]) is not None
            role = "leader" if match[0].startswith("....") else "text"
            ballots = (Ballot(match[0], ENGINES),)
            words.append(
                Word(match[0], box, SIZE, ballots, True, True, role, order=len(words), spaced=spaced)
            )
    return Page(number, 612, 792, tuple(words), engines=ENGINES)


class Read:
    def __init__(self, recipe, *texts, detect=True):
        self.recipe = parse_recipe(dedent(recipe))
        pages = {number: page(text, number) for number, text in enumerate(texts, 1)}
        detected = [
            vote_grid(one, layout, index)
            for one in pages.values()
            for index, layout in enumerate(arrange.detect(one) if detect else ())
        ]
        self.grids, problems = locate(pages, detected, self.recipe)
        self.tables, more = conform(Voted(DOCUMENT, self.grids, problems=problems), self.recipe, mark_totals)
        self.problems = problems + more
        self.held = [problem for problem in self.problems if problem.blocking]
        self.checks = declared_totals(self.tables, self.recipe)
        self.rows = {
            table.name: [row.values for row in table.rows] for table in shape(self.tables, self.recipe)
        }
