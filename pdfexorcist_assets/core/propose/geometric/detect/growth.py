"""Grow a table from a few lines: it goes on for as long as the text keeps to its columns."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from enum import Enum, auto

from pdfexorcist_assets.core.propose.geometric.header.end import holds_data
from pdfexorcist_assets.core.propose.ruling import Ruling
from pdfexorcist_assets.core.propose.runs import Line, Run
from pdfexorcist_assets.core.text import shapes

ROW_GAP_EM = 1.9  # the white between two rows, beyond which the next must match the columns closely
SECTION_GAP_EM = 3.6  # beyond which the table has ended
WRAP_GAP_EM = 0.55
LOOSE_LINES = 8  # between two rows: headings and the rest of wrapped cells
WIDE_LINES = 2  # of them may cross the columns
SENTENCE_WORDS = 9
FULL_SHARE = 0.8  # of a table's width, which a rule covers to close it
PLACEHOLDER_CHARACTERS = 5  # a sign for nothing has fewer
ALIGNED_EM = 1.5
COLUMNS_PER_CROSSING = 3  # that a row fills, for each run that crosses columns
USUAL_GAP_RATIO = 1.3  # the most white between two rows, against the usual
FIRST_GAP_RATIO = 1.5  # times ROW_GAP_EM: the most that is taken for the usual white
MATCHED_SHARE = 0.75  # of the runs of a line that matches the columns closely
SURE_FIGURES_SCORE = 4  # of a lane, in which a figure counts two and a word minus two
FLUSH_EM = 1 / 3
FEW_COLUMNS = 3
SAME_SIZE_SHARE = 0.08


class LineFit(Enum):
    ROW = auto()  # text in several columns
    LOOSE = auto()  # text in one column
    WIDE = auto()  # text across columns
    END = auto()  # a caption or a note


class Lanes:
    """The stretches of x that a table's rows have used so far."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.lefts: list[float] = []
        self.rights: list[float] = []
        self.values: list[int] = []  # values less texts
        self.inner: list[int] = []  # runs with text before them, less those without
        for line in sorted(lines, key=lambda line: -len(line.runs)):
            self.add(line)

    def hits(self, run: Run) -> range:
        return range(bisect_right(self.rights, run.x0), bisect_left(self.lefts, run.x1))

    def add(self, line: Line) -> None:
        for run in line.runs:
            hit = self.hits(run)
            if not hit:
                self.lefts.insert(hit.start, run.x0)
                self.rights.insert(hit.start, run.x1)
                self.values.insert(hit.start, 0)
                self.inner.insert(hit.start, 0)
            if len(hit) <= 1:
                n = hit.start
                self.lefts[n], self.rights[n] = min(self.lefts[n], run.x0), max(self.rights[n], run.x1)
                self.values[n] += (
                    -2
                    if not run.value
                    else 1
                    if len(run.text) < PLACEHOLDER_CHARACTERS and shapes.is_nothing(run.text)
                    else 2
                )
                self.inner[n] += -1 if run is line.runs[0] else 1
        # Labels at several indents are one column.
        while len(self.lefts) > 2 and self.inner[1] < 0 and self.lefts[1] - self.rights[0] < 2 * line.size:
            del self.lefts[1], self.rights[0], self.inner[1]
            self.values[:2] = [sum(self.values[:2])]

    def over_values(self, run: Run) -> bool:
        return any(n and self.values[n] > 0 for n in self.hits(run))

    def matched(self, line: Line) -> int:
        """How many columns the line fills with their own kind of content."""
        hits = ((run, self.hits(run)) for run in line.runs)
        return len(
            {h[0] for run, h in hits if len(h) == 1 and (not h[0] or (self.values[h[0]] > 0) == run.value)}
        )

    def aligns(self, run: Run) -> bool:
        edges = ((run.x0 - self.lefts[n], run.x1 - self.rights[n]) for n in self.hits(run))
        return any(
            min(abs(left), abs(right), abs(left + right) / 2) < ALIGNED_EM * run.size for left, right in edges
        )

    def fit(self, line: Line) -> LineFit:
        first = line.runs[0]
        aside = shapes.opens_caption(line.text) or shapes.opens_note(line.text)
        if aside and sum(run.value and self.over_values(run) for run in line.runs) < 2:
            return LineFit.END
        if len(line.runs) == 1 and first.text[0] in "*†‡" and len(first.words) > 2:
            return LineFit.END
        hits = [self.hits(run) for run in line.runs]
        crossing = [run for run, hit in zip(line.runs, hits, strict=True) if self._crosses(run, hit)]
        used = {hit.start for hit in hits if hit}
        if not crossing:
            return (
                LineFit.ROW
                if len(used) > 1 or (len(hits) > 1 and len(used) * 2 >= len(hits) > 2)
                else LineFit.LOOSE
            )
        figures = sum(run.value and self.over_values(run) for run in line.runs)
        if figures and (crossing == [first] or figures > len(crossing)):
            return LineFit.ROW
        return LineFit.ROW if len(used) >= COLUMNS_PER_CROSSING * len(crossing) + 1 else LineFit.WIDE

    def _crosses(self, run: Run, hit: range) -> bool:
        if len(hit) < 2 or all(shapes.is_value(word) for word in run.text.split()):
            return False
        # A list's numbers and their text are one column.
        narrow = self.rights[hit[0]] - self.lefts[hit[0]] < 2 * run.size
        return not (len(hit) == 2 and not hit[0] and narrow and len(self.lefts) > 2)

    def names_columns(self, line: Line) -> bool:
        """Whether the line has words or years where the rows have figures."""
        over = [
            run
            for run in line.runs
            if self.over_values(run) and max(self.inner[n] for n in self.hits(run)) >= 0
        ]
        return (
            bool(over) and not holds_data(line) and any(not r.value or shapes.is_year(r.text) for r in over)
        )

    def ruled(self, ruling: Ruling, top: float, bottom: float) -> bool:
        return ruling.cover(top, bottom, self.lefts[0], self.rights[-1]) >= FULL_SHARE


def white(above: Line, below: Line) -> float:
    """The space between two lines, in ems."""
    return (below.top - above.bottom) / min(above.size, below.size)


def grow_rows(lines: Sequence[Line], edge: int, step: int, lanes: Lanes, ruling: Ruling) -> int:
    """The farthest row from `edge`, downward if `step` is 1 and upward if it is -1."""
    wide, widest, usual = 0, 0.0, 0.0
    n = edge + step
    while 0 <= n < len(lines) and abs(n - edge) <= LOOSE_LINES + 1:
        line, fit = lines[n], lanes.fit(lines[n])
        gap = white(lines[n - 1], line) if step > 0 else white(line, lines[n + 1])
        widest = max(widest, gap)
        if fit is LineFit.END or gap > max(SECTION_GAP_EM, USUAL_GAP_RATIO * usual):
            break
        if fit is LineFit.WIDE:
            wide += 1
            if wide > WIDE_LINES or (step < 0 and len(line.runs) > 1) or is_sentence(line, lanes):
                break
        elif fit is LineFit.ROW:
            upper, lower = sorted((lines[edge], line))
            closed = widest > usual + 1 and lanes.ruled(ruling, upper.y, lower.y)
            apart = bool(wide) or closed or widest > max(ROW_GAP_EM, USUAL_GAP_RATIO * usual)
            if lanes.names_columns(line):
                if step < 0 or apart or _heads_another(lines, n, edge, lanes, gap > usual + WRAP_GAP_EM):
                    break
            elif _is_closing_figure(line, lanes) or (apart and not _matches(line, lanes)):
                break
            if step < 0 and wide and _is_header_band(lines[n + 1 : edge], lanes):
                break
            lanes.add(line)
            usual = (
                max(usual, min(widest, ROW_GAP_EM * FIRST_GAP_RATIO))
                if abs(n - edge) == 1 and not usual
                else usual
            )
            edge, wide, widest = n, 0, 0.0
        n += step
    return edge


def _matches(line: Line, lanes: Lanes) -> bool:
    matched = min(lanes.matched(line), 1 + sum(lanes.aligns(run) for run in line.runs[1:]))
    return matched >= max(2, MATCHED_SHARE * len(line.runs)) and 2 * matched >= len(lanes.lefts)


def is_sentence(line: Line, lanes: Lanes) -> bool:
    width = line.runs[-1].x1 - line.runs[0].x0
    long = sum(len(run.words) for run in line.runs) >= SENTENCE_WORDS
    return long and not line.bold and width > FULL_SHARE * (lanes.rights[-1] - lanes.lefts[0])


def _is_header_band(lines: Sequence[Line], lanes: Lanes) -> bool:
    return any(len(line.runs) > 1 and lanes.names_columns(line) for line in lines)


def _heads_another(lines: Sequence[Line], n: int, edge: int, lanes: Lanes, spaced: bool) -> bool:
    """A line of names, under rows of figures and set off from them, begins the next table."""
    named = sum(
        lanes.over_values(run) and (not run.value or shapes.is_year(run.text)) for run in lines[n].runs
    )
    sure = sum(count > SURE_FIGURES_SCORE for count in lanes.values[1:])
    whole = sure > 0 and 2 * named > sure
    return whole and (spaced or n - edge > 1 or lines[n].bold > lines[edge].bold)


def _is_closing_figure(line: Line, lanes: Lanes) -> bool:
    """`Total  12.00` at the foot of a form: a label that stands among the figures, and one amount."""
    label = line.runs[0]
    lone = len(line.runs) == 2 and line.runs[1].value and not label.value
    aligned = any(
        abs(label.x0 - left) < FLUSH_EM * label.size
        for left, count in zip(lanes.lefts, lanes.values, strict=True)
        if count < 0
    )
    return lone and len(lanes.lefts) > FEW_COLUMNS and not aligned and lanes.hits(label).start > 1


def grow_tail(lines: Sequence[Line], last: int, lanes: Lanes, ruling: Ruling) -> int:
    """Add the rest of the last row's wrapped cells, and whatever else stands above the closing rule."""
    end, wrapping = last, True
    for n in range(last + 1, min(last + LOOSE_LINES, len(lines))):
        above, line = lines[n - 1], lines[n]
        if lanes.ruled(ruling, above.y, line.y) or lanes.fit(line) is not LineFit.LOOSE:
            break
        if white(above, line) > ROW_GAP_EM:
            break
        run = line.runs[0]
        reads_on = (
            run.x0 > lanes.rights[0] or shapes.begins_midway(run.text) or above.runs[0].text.count(" ") > 1
        )
        alike = abs(line.size - above.size) < SAME_SIZE_SHARE * above.size and bool(lanes.hits(run))
        wrapping = wrapping and alike and reads_on and white(above, line) <= WRAP_GAP_EM
        floor = min(line.y + 2 * line.size, lines[n + 1].y if n + 1 < len(lines) else line.y + 2 * line.size)
        if wrapping or lanes.ruled(ruling, line.y, floor):
            end = n
    return end
