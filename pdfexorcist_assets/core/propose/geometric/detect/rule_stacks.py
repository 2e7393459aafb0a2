"""Horizontal rules of one length, one above another, show where a table starts and ends."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from pdfexorcist_assets.core.propose.geometric.detect.growth import (
    SECTION_GAP_EM,
    Lanes,
    LineFit,
    is_sentence,
    white,
)
from pdfexorcist_assets.core.propose.geometric.detect.zones import paragraphs
from pdfexorcist_assets.core.propose.geometric.header.end import holds_data
from pdfexorcist_assets.core.propose.ruling import Ruling, Segment
from pdfexorcist_assets.core.propose.runs import Line, Run, bounds, runs_of, to_lines
from pdfexorcist_assets.core.text import shapes

SAME_END_PT = 3.0
SHORTEST_PT = 60.0
DOUBLE_RULE_PT = 4.0
MARGIN_EM = 2.0  # the most white between a rule and a table's text
NOTE_SIZE_RATIO = 0.92  # than the table's type: that of a note


class Band(NamedTuple):
    """The text between two rules."""

    top: float
    bottom: float
    lines: list[Line]

    @property
    def snug(self) -> bool:
        """Whether its text fills it from rule to rule, as a table's does, with no caption or note in it."""
        if not self.lines:
            return False
        first, last = self.lines[0], self.lines[-1]
        return (
            max(first.top - self.top, self.bottom - last.bottom) <= MARGIN_EM * first.size
            and all(white(a, b) <= SECTION_GAP_EM for a, b in pairwise(self.lines))
            and not any(
                shapes.opens_caption(line.text) or shapes.opens_note(line.text) for line in self.lines
            )
        )

    @property
    def tabular(self) -> bool:
        return self.snug and len(Lanes(self.lines).lefts) > 1


class RuleStack(NamedTuple):
    x0: float
    x1: float
    ys: list[float]  # from the top

    def bands(self, runs: Sequence[Run]) -> list[Band]:
        held: list[list[Run]] = [[] for _ in range(len(self.ys) + 1)]
        for run in runs:
            if self.x0 < run.middle < self.x1:
                held[bisect_left(self.ys, run.y)].append(run)
        spaces = zip(pairwise(self.ys), held[1:], strict=False)
        return [
            Band(top, bottom, to_lines(own)) for (top, bottom), own in spaces if bottom - top > DOUBLE_RULE_PT
        ]


def find_stacks(ruling: Ruling) -> list[RuleStack]:
    """The narrowest first."""
    stacks: list[list[Segment]] = []
    for rule in sorted(
        (rule for rule in ruling.across if rule.length >= SHORTEST_PT), key=lambda r: r.length
    ):
        for stack in reversed(stacks):
            if max(abs(stack[0].start - rule.start), abs(stack[0].end - rule.end)) <= SAME_END_PT:
                stack.append(rule)
                break
        else:
            stacks.append([rule])
    return [RuleStack(s[0].start, s[0].end, sorted(rule.at for rule in s)) for s in stacks if len(s) > 1]


def with_enclosed(
    lines: Sequence[Line], headed: bool, stacks: Sequence[RuleStack], runs: Sequence[Run]
) -> list[Line]:
    """A table's lines, with those of the other runs that its rules enclose."""
    box, size = bounds(runs_of(lines)), lines[-1].size
    for stack in stacks:
        near = [y for y in stack.ys if box.top - MARGIN_EM * size < y < box.bottom + MARGIN_EM * size]
        if not near or stack.x0 > box.x0 + size or stack.x1 < box.x1 - size:
            continue
        if not any(stack.x0 < run.middle < stack.x1 and stack.ys[0] < run.y < stack.ys[-1] for run in runs):
            continue
        lanes = Lanes([line for line in lines if holds_data(line)] or lines)
        own, bands = set(runs_of(lines)), stack.bands([*runs_of(lines), *runs])
        above = [band for band in bands if band.bottom < lines[0].y][::-1]
        below = [band for band in bands if band.top > lines[-1].y]
        inner = bands[len(above) : len(bands) - len(below)]
        taken = [band for band in inner if _completes(band, own, lanes, size)]
        if above and above[0].bottom in near and inner[:1] == taken[:1]:
            taken += _onward(above, lanes, size, names=not headed or not any(v > 0 for v in lanes.values[1:]))
        if below and below[0].top in near and inner[-1:] == taken[-1:]:
            taken += _onward(below, lanes, size, names=False)
        if added := {run for band in taken for run in runs_of(band.lines)} - own:
            return to_lines(own | added)
    return list(lines)


def _completes(band: Band, own: set[Run], lanes: Lanes, size: float) -> bool:
    """Whether the rest of a band that holds some of the table is of the table too."""
    rest = to_lines(run for run in runs_of(band.lines) if run not in own)
    beside = to_lines(run for run in runs_of(rest) if run.x1 < lanes.lefts[0] or run.x0 > lanes.rights[-1])
    return not rest or (
        band.snug and not paragraphs(beside) and not any(_is_foreign(line, lanes, size) for line in rest)
    )


def _onward(bands: Sequence[Band], lanes: Lanes, size: float, names: bool) -> Iterator[Band]:
    """The bands that go on with the table, nearest first. Names begin it, or else they begin another."""
    for band in bands:
        if not band.tabular or any(_is_foreign(line, lanes, size) for line in band.lines):
            return
        named = any(len(line.runs) > 1 and lanes.names_columns(line) for line in band.lines)
        if named and not any(map(holds_data, band.lines)):
            yield from [band] * names
            return
        if named or not any(lanes.fit(line) is LineFit.ROW or names for line in band.lines):
            return
        yield band


def _is_foreign(line: Line, lanes: Lanes, size: float) -> bool:
    fit = lanes.fit(line)
    if len(line.runs) > 1:
        return fit is LineFit.END
    return (
        fit in (LineFit.END, LineFit.WIDE) or line.size < NOTE_SIZE_RATIO * size or is_sentence(line, lanes)
    )


def stretches(stack: RuleStack, runs: Sequence[Run]) -> Iterator[list[Line]]:
    """Text that only its rules show to be a table: a band of names, then bands of rows."""
    found: list[Band] = []
    for band in (*stack.bands(runs), Band(0, 0, [])):
        if band.tabular or (band.snug and not found and band.lines[0].runs[0].x0 > (stack.x0 + stack.x1) / 2):
            found.append(band)
            continue
        if len(found) > 1:
            yield [line for band in found for line in band.lines]
        found = []
