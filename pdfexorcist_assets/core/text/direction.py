"""Hebrew and Arabic: from the order in which a page shows characters to the order in which they are read."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby

LETTERS = "\u05d0-\u05f2\u0620-\u064a\u066e-\u06d3\u06fa-\u06ff\u0750-\u077f\ufb1d-\ufdff\ufe70-\ufefc"
MIRRORED = dict(zip("()[]{}", ")(][}{", strict=True))

_LETTER = re.compile(f"[{LETTERS}]")
_SHAPED = re.compile("[\ufb1d-\ufdfb\ufe70-\ufefc]+")
_CONTROLS = re.compile(
    "[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\u0640]"
)  # and the stroke that justifies
_SIGN_AFTER = re.compile(r"(?<![^\s(])(\d[\d.,٫٬]*[%٪]?)([-−+])(?![^\s)])")
_MIRROR = str.maketrans(MIRRORED)


def has_right_to_left(text: str) -> bool:
    return not text.isascii() and _LETTER.search(text) is not None


def _base(text: str) -> str:
    backward = len(_LETTER.findall(text))
    return "R" if 3 * backward >= sum(map(str.isalpha, text)) else "L"


def _reordered(text: str, base: str) -> str:
    from bidi.algorithm import get_display

    return str(get_display(text, base_dir=base))


def logical(shown: str) -> str:
    """A line that is given from left to right, with its letters unshaped.

    The bidirectional algorithm has no inverse, so the answer is a text that it would show in this way.
    """
    shown = _CONTROLS.sub("", shown)
    base = _base(shown)
    text = _reordered(shown, base)
    if _reordered(text, base) != shown and base == "R":
        # A number's sign and separators depend on the letter before it, which stands on its right.
        other = _reordered(shown[::-1], base)[::-1]
        text = other if _reordered(other, base) == shown else text
    text = _SHAPED.sub(lambda letters: unicodedata.normalize("NFKC", letters[0]).replace(" ", ""), text)
    return _SIGN_AFTER.sub(r"\2\1", text)


def logical_line(words: Sequence[str], glue: Sequence[str]) -> str:
    """From a line's words, from the left, of which each is already in logical order."""
    shown = (_reordered(word, _base(word)) if has_right_to_left(word) else word for word in words)
    text = logical("".join(joint + word for joint, word in zip(("", *glue), shown, strict=False) if word))
    # Files differ on whether a bracket is named for its shape or for its meaning.
    brackets = [c for c in text if c in MIRRORED]
    inside_out = brackets and brackets[0] in ")]}" and brackets[-1] in "([{"
    return text.translate(_MIRROR) if inside_out else text


def reading_order(words: Sequence[str]) -> list[int]:
    """The places of a line's words, which are given from the left, in the order of reading."""
    places = list(range(len(words)))
    line = "".join(words)
    if not has_right_to_left(line):
        return places
    if _base(line) == "L":
        runs = groupby(places, lambda n: has_right_to_left(words[n]))
        return [n for backward, run in runs for n in sorted(run, reverse=backward)]
    runs = groupby(places[::-1], lambda n: not has_right_to_left(words[n]) and words[n][:1].isalpha())
    return [n for forward, run in runs for n in sorted(run, reverse=not forward)]


def in_reading_order(line: str) -> str:
    """Of a line whose words were joined from the left."""
    words = line.split(" ")
    return " ".join(words[n] for n in reading_order(words))
