"""Give places to text that has none, by laying it over words whose places are known.

The known words lend only their boxes. Every character still comes from the engine, right or wrong.
"""

from collections.abc import Sequence

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

from pdfexorcist_assets.core.words.keyed.lines import Boxed, line_members
from pdfexorcist_assets.model.page import Word

SAME_LINE_PERCENT = 50  # the least likeness of two readings of one line


def lay_lines(lines: Sequence[str], words: Sequence[Word]) -> dict[int, str]:
    """The text that falls on each word, by its index. Lines pair in their order down the page."""
    members = line_members([Boxed(w.box.x0, w.box.x1, w.box.bottom, w.text, w.box.top) for w in words])
    known = ["".join(words[index].text for index in line) for line in members]
    laid: dict[int, str] = {}
    for own, other in _in_order(["".join(line.split()) for line in lines], known):
        texts = lay_text(lines[own], [words[index].text for index in members[other]])
        laid.update(zip(members[other], texts, strict=True))
    return laid


def lay_text(text: str, known: Sequence[str]) -> list[str]:
    """The part of the text that falls on each of the known words, wherever the text has its spaces."""
    parts = text.split()
    if "".join(parts) == "".join(known) or not known:
        return list(known)
    text, guide = " ".join(parts), " ".join(known)
    owners = [index for index, word in enumerate(known) for _ in f"{word} "]
    laid = [""] * len(known)
    for edit in Levenshtein.opcodes(text, guide):
        for step, character in enumerate(text[edit.src_start : edit.src_end]):
            laid[owners[edit.dest_start + step * (edit.tag != "delete")]] += character.strip()
    return laid


def _in_order(lines: Sequence[str], known: Sequence[str]) -> list[tuple[int, int]]:
    """The pairs of like lines that keep their order and have the greatest likeness in sum."""
    if not lines or not known:
        return []
    likeness = process.cdist(lines, known, scorer=fuzz.ratio, score_cutoff=SAME_LINE_PERCENT)
    best = np.zeros((len(lines) + 1, len(known) + 1))
    for row in range(len(lines)):
        best[row + 1, 1:] = np.maximum.accumulate(np.maximum(best[row, 1:], best[row, :-1] + likeness[row]))
    pairs, row, col = [], len(lines), len(known)
    while row and col:
        if best[row, col] == best[row - 1, col]:
            row -= 1
        elif best[row, col] == best[row, col - 1]:
            col -= 1
        else:
            row, col = row - 1, col - 1
            pairs.append((row, col))
    return pairs
