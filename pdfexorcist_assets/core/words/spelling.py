"""Spellings that differ between libraries and not on the page."""

import re
import unicodedata

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_SHOWN = _LIGATURES | {0xAD: "-", 0x2010: "-", 0x2011: "-"}  # a soft hyphen that has a glyph is a hyphen
_ALIKE = _SHOWN | str.maketrans("−–‒‘’“”⁄∕∙•", "---''\"\"//··")
_RIGHT_TO_LEFT = re.compile("[\u05d0-\u05f2\u0620-\u064a\u066e-\u06d3\ufb1d-\ufdff\ufe70-\ufefc]")
_UNREVERSED = re.compile(r"[\dA-Za-z]+(?:[.,:/]\d+)*|.")


def shown(painted: str) -> str:
    """The text of characters that were painted from left to right."""
    if painted.isascii():
        return painted
    if _RIGHT_TO_LEFT.search(painted):
        painted = unicodedata.normalize("NFKC", "".join(reversed(_UNREVERSED.findall(painted))))
    return unicodedata.normalize("NFC", painted.translate(_SHOWN))


def comparable(text: str) -> str:
    """Equal for two readings of the same glyphs."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFKD", text).translate(_ALIKE).replace(" ", "")
