"""Compares a recipe's wording with what a document prints."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache

_RAISED_MARKS = re.compile("[⁰¹²³⁴-⁹ᵃᵇᶜᵈᵉ]+$")
_MEANINGFUL_SIGNS = "%#<>≤≥+"
_FILLERS = frozenset({"of", "the", "and", "in", "per", "for", "to", "by"})


@lru_cache(maxsize=65_536)
def fold(text: str) -> str:
    """Without letter case, spacing, punctuation and footnote marks: "**Long  Gun" gives "longgun"."""
    text = unicodedata.normalize("NFKC", _RAISED_MARKS.sub("", text.strip())).casefold()
    kept = "".join(c for c in text if unicodedata.category(c)[0] in "LMN" or c in _MEANINGFUL_SIGNS)
    return kept or "".join(text.split())


def squeeze(text: str) -> str:
    """Without letter case and spacing alone, for values: "-1" is not "1", nor "A+" "A-"."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def any_of(labels: Iterable[str]) -> Callable[[str], bool]:
    """Tells whether a text is one of the labels, in which * stands for any text."""
    patterns = [[fold(part) for part in label.split("*")] for label in labels]

    def matches(text: str) -> bool:
        return any(_fits(fold(text), parts) for parts in patterns)

    return matches


def _fits(text: str, parts: list[str]) -> bool:
    if len(parts) == 1:
        return text == parts[0]
    at = len(parts[0]) if text.startswith(parts[0]) else -1
    for part in parts[1:-1]:
        if at < 0 or (at := text.find(part, at)) < 0:
            return False
        at += len(part)
    return at >= 0 and text[at:].endswith(parts[-1])


def wildcard_text(label: str, text: str) -> str:
    """What the label's first * stands for in a text, as it is printed. Nothing if the text does not fit."""
    head, _, tail = label.partition("*")
    start = next((at for at in range(len(text) + 1) if fold(text[:at]) == fold(head)), None)
    if start is None or not any_of([label])(text):
        return ""
    ends = (
        at for at in range(start + 1, len(text)) if fold(tail.replace("*", "")) and any_of([tail])(text[at:])
    )
    return text[start : next(ends, None)].lstrip(" :.,–—").rstrip(" :,–—-")


def share_a_word(text: str, others: Iterable[str]) -> bool:
    own, theirs = (set(re.findall(r"[^\W_]+", words.casefold())) for words in (text, " ".join(others)))
    return bool(own & theirs - _FILLERS)


def quoted(text: str, limit: int = 70) -> str:
    """For a message."""
    text = " ".join(text.split())
    return f'"{text}"' if len(text) <= limit else f'"{text[: limit - 1]}…"'
