"""The blocks that a page is made of, beside its grids and charts."""

from dataclasses import dataclass

GUTTER = 22  # points


@dataclass
class Text:
    text: str
    size: float
    bold: bool = False
    align: str = "left"
    before: float = 6  # points
    bullet: str = ""  # hangs at the left
    right: str = ""  # set against the right edge
    leaders: bool = False  # up to `right`


@dataclass
class Columns:
    """Two of equal width."""

    left: list
    right: list
