"""Part runs that are really the text of several tight columns."""

from collections.abc import Sequence
from itertools import pairwise

from pdfexorcist_assets.core.propose.draft import Columns
from pdfexorcist_assets.core.propose.runs import (
    Line,
    Run,
    make_line,
    make_run,
    runs_of,
    space_width,
)
from pdfexorcist_assets.core.text import shapes
from pdfexorcist_assets.model.page import Word

EDGE_EM = 0.2  # within which a word is flush with a name
FLUSH_SHARE = 0.8  # of the runs that cross a name's edge have a word flush with it, if a column ends there
OVERLAP_PT = 1.0


def part_under_names(head: Sequence[Line], body: Sequence[Line], words: Sequence[Word]) -> list[Line]:
    """Where line after line has a word flush with a name, a column starts or ends, however small the gap."""
    long = [run for run in runs_of(body) if len(run.words) > 1 and not run.angle]
    starts: set[int] = set()
    for before, name in pairwise(head[-1].runs if head and long else ()):
        both = [run for run in long if run.x0 < before.x1 and run.x1 > name.x0]
        slack = EDGE_EM * name.size
        flush = {
            b: tuple(words[k].text for k in run.words[:n])
            for run in both
            for n, (a, b) in enumerate(pairwise(run.words), 1)
            if abs(words[b].box.x0 - name.x0) <= slack
            or (abs(words[a].box.x1 - before.x1) <= slack and shapes.is_value(words[a].text))
        }
        # A long label that recurs has its spaces in the same places each time, which shows nothing.
        shown = len(set(flush.values())) > 1 or 2 * len(flush) > len(body)
        if shown and len(flush) >= max(FLUSH_SHARE * len(both), min(len(body), 2)):
            starts.update(flush)
    if not starts:
        return list(body)
    return [make_line(part for run in line.runs for part in _split(run, starts, words)) for line in body]


def _split(run: Run, starts: set[int], words: Sequence[Word]) -> list[Run]:
    places = [n for n, word in enumerate(run.words) if n and word in starts]
    if not places:
        return [run]
    return [make_run(words, run.words[a:b]) for a, b in pairwise((0, *places, len(run.words)))]


def cut(run: Run, columns: Columns, words: Sequence[Word]) -> list[Run]:
    """Part a run where it crosses into another column with a jump, or with that column's figure."""
    crossings = _crossings(run, columns, words)
    typed = any(words[n].spaced for n in run.words) if crossings else False
    starts = set()
    for n, col in crossings:
        a, b = words[run.words[n - 1]], words[run.words[n]]
        if columns.numeric[col]:
            own = [words[k] for k in run.words[n:] if columns.at(words[k].box.centre[0]) == col]
            flush = abs(own[-1].box.x1 - columns.rights[col]) < b.size or shapes.is_value(a.text)
            dated = shapes.is_year(b.text) and a.text.isalpha() and b.box.x0 - a.box.x1 <= space_width(b)
            if (
                flush
                and not dated
                and shapes.is_value(" ".join(word.text for word in own))
                and (shapes.is_value(a.text) or not b.spaced)
            ):
                starts.add(run.words[n])
        elif b.box.x0 - a.box.x1 > space_width(b) or (typed and not b.spaced):
            starts.add(run.words[n])
    return _split(run, starts, words)


def cut_at_spaces(run: Run, columns: Columns, words: Sequence[Word]) -> list[Run]:
    """Part a run at any space between columns, if each part then lies in one column."""
    parts = _split(run, {run.words[n] for n, _ in _crossings(run, columns, words)}, words)
    touched = (columns.touched(part.x0 + OVERLAP_PT, part.x1 - OVERLAP_PT) for part in parts)
    return parts if all(len(own) <= 1 for own in touched) else [run]


def _crossings(run: Run, columns: Columns, words: Sequence[Word]) -> list[tuple[int, int]]:
    """For each gutter that the run crosses at a space: the place of the word after it, and its column."""
    if len(run.words) < 2 or run.angle or len(columns.touched(run.x0, run.x1)) < 2:
        return []
    boxes = [words[n].box for n in run.words]
    widest: dict[int, tuple[float, float, int]] = {}
    for n, (a, b) in enumerate(pairwise(boxes), 1):
        for col in range(max(columns.at(a.x0), 1), min(columns.at(b.x1) + 2, len(columns))):
            inside = a.x0 < columns.lefts[col] and b.x1 > columns.rights[col - 1]
            if (
                inside
                and a.x1 <= columns.lefts[col] + OVERLAP_PT
                and b.x0 >= columns.rights[col - 1] - OVERLAP_PT
            ):
                gap = (
                    round((b.x0 - a.x1) / run.size, 1),
                    -abs((a.x1 + b.x0) / 2 - columns.dividers[col - 1]),
                    n,
                )
                widest[col] = max(widest.get(col, gap), gap)
    first = columns.at(boxes[0].centre[0])
    found = {
        n: col for col, (_, _, n) in sorted(widest.items()) if first < col >= columns.at(boxes[n].centre[0])
    }
    return [
        (n, col) for n, col in found.items() if any(columns.at(box.centre[0]) == col for box in boxes[n:])
    ]
