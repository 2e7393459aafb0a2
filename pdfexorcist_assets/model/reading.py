"""What one engine saw on one page, before any vote."""

from dataclasses import dataclass
from typing import Literal

from pdfexorcist_assets.model.geometry import Box, Transform
from pdfexorcist_assets.model.page import Fill, Rule


@dataclass(frozen=True, slots=True)
class Token:
    """Whatever an engine takes for a word."""

    text: str
    box: Box
    confidence: float | None = None  # 0 to 1, from engines that read pixels


@dataclass(frozen=True, slots=True)
class Glyphs:
    """Single characters and their places, packed. `model.glyphs` packs and unpacks them."""

    text: str = ""
    places: bytes = b""


@dataclass(frozen=True, slots=True)
class Sight:
    """What the ink witness found besides the printed characters."""

    kind: Literal["text", "scan", "blank"] = "text"  # a scan is any page that must be read from its pixels
    hidden: Glyphs = Glyphs()  # the places of unprinted characters, without the characters
    patches: tuple[Box, ...] = ()  # ink that looks like text and is not in the text layer
    unit: float = 1.0  # points in the page's own unit, which most libraries ignore
    drawings: tuple[Box, ...] = ()  # as in a Page


@dataclass(frozen=True, slots=True)
class Reading:
    engine: str
    page: int  # from 1
    width: float = 0.0
    height: float = 0.0
    tokens: tuple[Token, ...] = ()
    rules: tuple[Rule, ...] = ()
    fills: tuple[Fill, ...] = ()
    to_page: Transform | None = None  # set when the boxes are those of a straightened scan
    error: str | None = None  # the engine failed on this page, which costs its ballot
    glyphs: Glyphs = Glyphs()  # in place of tokens, from engines that know where each character is
    figures: tuple[Box, ...] = ()
    sight: Sight | None = None  # from the ink witness alone
