"""A page as it is printed: the words that the engines voted on, and the marks around them."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from pdfexorcist_assets.model.geometry import Box, Transform


class Ballot(NamedTuple):
    """One candidate and the engines that read it, so a unanimous vote is a single ballot."""

    text: str | None  # "" is a blank; None means that the engines failed
    engines: tuple[str, ...]
    note: str = ""  # such as "hidden text removed" or "chosen by the totals"


@dataclass(frozen=True, slots=True)
class Word:
    """The smallest piece of printed text. Layout joins words into cells and never splits one."""

    text: str  # the leading candidate
    box: Box  # advance width by font height, so words of one line and size share top and bottom
    size: float  # of the font, in points
    ballots: tuple[Ballot, ...] = ()
    agreed: bool = False  # the characters have their quorum
    inked: bool | None = None  # the rendered page shows them; None where nobody looked
    role: Literal["text", "note", "leader"] = "text"  # a note is a footnote mark; a leader, a row of dots
    angle: int = 0  # reading direction, anticlockwise: 0, 90 (upward), 180 or 270
    bold: bool = False
    order: int | None = None  # in which the file paints its words; None for words read from pixels
    spaced: bool = False  # a space character, not a jump, parts it from the word painted before
    from_pixels: bool = False
    struck: bool = False  # it keeps its place in a table, and is no longer data
    replaces: str = ""  # the struck figure beside it, whose place it shares


@dataclass(frozen=True, slots=True)
class Rule:
    """A visible horizontal or vertical line, as a thin box."""

    box: Box

    @property
    def horizontal(self) -> bool:
        return self.box.width >= self.box.height


@dataclass(frozen=True, slots=True)
class Fill:
    """A shaded rectangle."""

    box: Box
    colour: int  # 0xRRGGBB


@dataclass(frozen=True, slots=True)
class Page:
    number: int  # from 1
    width: float
    height: float
    words: tuple[Word, ...] = ()
    rules: tuple[Rule, ...] = ()
    fills: tuple[Fill, ...] = ()
    figures: tuple[Box, ...] = ()  # pictures, curves and slanted lines: the signs of a chart
    outvoted: tuple[Word, ...] = ()  # text that a minority read where the majority read nothing
    hidden: tuple[Box, ...] = ()  # where unprinted text was removed; the text itself is kept nowhere
    unread: tuple[Box, ...] = ()  # ink that looks like text and that no engine could read
    engines: tuple[str, ...] = ()  # those asked
    failures: tuple[tuple[str, str], ...] = ()  # (engine, error)
    scanned: bool = False
    to_page: Transform | None = None  # set when the boxes are those of a straightened scan
    trouble: str | None = None  # why the page, or a part of it, could not be read
    quorate: bool = True  # enough engines answered for an empty place to count as a blank
    inspected: bool = False  # the ink witness looked at the whole page
    drawings: tuple[Box, ...] = ()  # ink that is no text, rule or shade: icons, pictures, handwriting
