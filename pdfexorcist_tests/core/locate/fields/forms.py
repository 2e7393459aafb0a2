"""Draw a small form as a clean Page, and read it with a recipe."""

from dataclasses import dataclass, replace

from pdfexorcist_assets.core.conform.fields import conform_fields
from pdfexorcist_assets.core.locate.fields import find_fields
from pdfexorcist_assets.model.document import Document, Settings
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.page import Ballot, Page, Rule, Word
from pdfexorcist_assets.model.result import Voted
from pdfexorcist_assets.store.recipes import parse_recipe

ENGINES = ("a", "b", "c")
SIZE, CHARACTER, SPACE = 10, 5, 3


def text(x, y, phrase, bold=False):
    words = []
    for piece in phrase.split():
        box = Box(x, y, x + CHARACTER * len(piece), y + SIZE)
        words.append(Word(piece, box, SIZE, (Ballot(piece, ENGINES),), agreed=True, inked=True, bold=bold))
        x = box.x1 + SPACE
    return words


def split(x, y, leading, other):
    """A word on which the engines are divided."""
    (word,) = text(x, y, leading)
    return [replace(word, ballots=(Ballot(leading, ENGINES[:2]), Ballot(other, ENGINES[2:])), agreed=False)]


def box(x0, top, x1, bottom):
    sides = ((x0, top, x1, top), (x0, bottom, x1, bottom), (x0, top, x0, bottom), (x1, top, x1, bottom))
    return [Rule(Box(*side).padded(0.25)) for side in sides]


def page(*things, number=1, **more):
    """Each thing is what `text`, `split` or `box` gives, or the arguments of `text`."""
    parts = [part for thing in things for part in (text(*thing) if isinstance(thing, tuple) else thing)]
    words, rules = (tuple(part for part in parts if isinstance(part, kind)) for kind in (Word, Rule))
    return Page(number, 612, 792, words, rules, engines=ENGINES, **more)


@dataclass
class Read:
    voted: Voted
    recipe: object

    def __post_init__(self):
        self.tables, self.problems = conform_fields(self.voted, self.recipe)
        table = self.tables[0]
        self.rows = [
            dict(zip((c.name for c in table.columns), row.values, strict=True)) for row in table.rows
        ]
        self.values = self.rows[0]
        self.kinds = [problem.kind for problem in self.problems]
        self.message = " ".join(problem.message for problem in self.problems)


def read(fields, *pages, name="order.pdf", values=(), grids=()):
    recipe = parse_recipe(f"[fields]\n{fields}")
    document = Document(name, name, "0" * 64, 1, "pdf", len(pages))
    found, problems = find_fields({p.number: p for p in pages}, document, Settings(values=values), recipe)
    return Read(Voted(document, grids, found, problems), recipe)
