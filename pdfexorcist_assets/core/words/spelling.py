"""Spellings that differ between libraries and not on the page."""

import unicodedata

from pdfexorcist_assets.core.text.direction import has_right_to_left, logical

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_SHOWN = _LIGATURES | {0xAD: "-", 0x2010: "-", 0x2011: "-"}  # a soft hyphen that has a glyph is a hyphen
_SHOWN |= {0x335: "", 0x336: ""}  # a typed strike
_ALIKE = _SHOWN | str.maketrans("−–‒‘’“”⁄∕∙•", "---''\"\"//··")


def shown(painted: str) -> str:
    """The text of characters that were painted from left to right."""
    if painted.isascii():
        return painted
    if has_right_to_left(painted):
        painted = logical(painted)
    return unicodedata.normalize("NFC", painted.translate(_SHOWN))


def comparable(text: str) -> str:
    """Equal for two readings of the same glyphs."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFKD", text).translate(_ALIKE).replace(" ", "")
