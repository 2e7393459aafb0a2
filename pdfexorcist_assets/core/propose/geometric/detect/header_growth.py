"""How far above its rows a table's header reaches, short of the title."""

from collections.abc import Sequence
from typing import NamedTuple

from pdfexorcist_assets.core.propose.geometric.detect.growth import (
    SECTION_GAP_EM,
    WRAP_GAP_EM,
    Lanes,
    LineFit,
    is_sentence,
    white,
)
from pdfexorcist_assets.core.propose.geometric.header.end import holds_data
from pdfexorcist_assets.core.propose.ruling import Ruling, Segment
from pdfexorcist_assets.core.propose.runs import Line, Run
from pdfexorcist_assets.core.text import shapes

HEADER_LINES = 12
HEADER_GAP_EM = 1.7  # the most white between two lines of a header, with no rule in it
LONE_GAP_EM = 1.2  # and under a name that is alone on its line
ROOF_EM = 1.5  # from a header's top line to the rule above it
TITLE_SIZE_RATIO = 1.44  # times the table's type
NAME_WORDS = 5
FAR_EM = 8.0  # past the last column: no longer over the table
ROW_RUNS = 3  # a line with fewer may be an aside
LEVEL_SIZE_PARTS = 10  # the type of two levels differs by less than one of so many
LONE_TITLE_SIZE_RATIO = 1.2  # to the line below
WRAP_SIZE_PARTS = 20  # and that of two lines of one name


class Step(NamedTuple):
    """A line above the part of the table that is known."""

    line: Line
    below: Line
    gap: float  # in ems
    rules: tuple[Segment, ...]  # under it
    floored: bool  # by a rule of the table's width
    roofed: bool
    names: list[Run]  # its runs past the first column

    @property
    def labelled(self) -> bool:
        return len(self.names) < len(self.line.runs)


def grow_header(lines: Sequence[Line], first: int, lanes: Lanes, ruling: Ruling) -> int:
    """The top line of the header above the row `first`."""
    top, named, size = first, _is_names(lines, first, lanes, ruling), lines[first].size
    for n in range(first - 1, max(first - HEADER_LINES, 0) - 1, -1):
        line, below = lines[n], lines[n + 1]
        step = Step(
            line,
            below,
            gap=(min(other.top for other in lines[n + 1 : first + 1]) - line.bottom) / size,
            rules=ruling.between(line.y, below.y),
            floored=lanes.ruled(ruling, line.y, below.y),
            roofed=lanes.ruled(ruling, max(line.top - ROOF_EM * size, lines[n - 1].y if n else 0), line.y),
            names=[run for run in line.runs if run.x0 >= lanes.rights[0]],
        )
        if _is_foreign(step, lanes, named, size):
            break
        if _crosses_columns(step, lanes):
            if named or top < first or step.names or is_sentence(line, lanes):
                break
            continue  # a long heading over the first rows
        if named and step.floored and not _is_upper_level(step):
            break
        if step.names and (len(line.runs) > 1 or _is_lone_name(step, lanes, named)):
            top, named = n, named or len(line.runs) > 1 or len(lanes.lefts) == 2
        elif not step.names and (
            step.roofed and (named or not step.floored) or named and top == n + 1 and _wraps(step)
        ):
            top = n
    return top


def _is_names(lines: Sequence[Line], n: int, lanes: Lanes, ruling: Ruling) -> bool:
    """Whether the table's first known line is already of its header."""
    line = lines[n]
    if holds_data(line) or line.runs[-1].x0 < lanes.rights[0]:
        return False
    ruled = n + 1 < len(lines) and lanes.ruled(ruling, line.y, lines[n + 1].y)
    ruled = ruled and not (n + 2 < len(lines) and lanes.ruled(ruling, lines[n + 1].y, lines[n + 2].y))
    return lanes.names_columns(line) or line.bold or ruled


def _is_foreign(step: Step, lanes: Lanes, named: bool, size: float) -> bool:
    """A caption, a title, the last row of another table, or text that stands too far off."""
    line = step.line
    return (
        step.gap > (HEADER_GAP_EM if named and not step.rules else SECTION_GAP_EM)
        or lanes.fit(line) is LineFit.END
        or any(run.size > TITLE_SIZE_RATIO * size for run in line.runs)
        or (named and holds_data(line) and (step.labelled or step.gap > WRAP_GAP_EM))
        or (line.runs[-1].x0 > lanes.rights[-1] + FAR_EM * size and len(line.runs) < ROW_RUNS)
    )


def _crosses_columns(step: Step, lanes: Lanes) -> bool:
    """Whether text runs from the first column over the others, as no name does."""
    label = step.line.runs[0]
    if not step.labelled or (len(step.names) > 2 and len(label.words) < NAME_WORDS):
        return False
    return len(lanes.hits(label)) > 1 and label.x1 > lanes.lefts[1] + label.size


def _is_upper_level(step: Step) -> bool:
    """Whether a line that is ruled off from the names below it is still of the header."""
    if not step.names or (len(step.line.runs) == 2 and shapes.is_unit_note(step.names[-1].text)):
        return False
    if len(step.names) > 1 and abs(step.line.size - step.below.size) < step.below.size / LEVEL_SIZE_PARTS:
        return step.gap <= HEADER_GAP_EM + 1
    return step.gap <= HEADER_GAP_EM and (step.roofed or (len(step.names) > 1 and not step.labelled))


def _is_lone_name(step: Step, lanes: Lanes, named: bool) -> bool:
    """Whether a line's only run names columns, and is no title or note of units."""
    run = step.names[0]
    underlined = any(
        s.start <= run.middle <= s.end and s.start > lanes.rights[0] - run.size for s in step.rules
    )
    if step.roofed or underlined or run.angle:
        return True
    if shapes.is_unit_note(run.text) or run.size > LONE_TITLE_SIZE_RATIO * step.below.size:
        return False
    over_one = len(lanes.hits(run)) <= 1 and (step.gap <= WRAP_GAP_EM or lanes.aligns(run))
    if step.gap > (HEADER_GAP_EM if over_one and not named else LONE_GAP_EM):
        return False
    # A title is centred over the whole table, a name over its own columns.
    whole, figures = (abs(run.middle - (left + lanes.rights[-1]) / 2) for left in lanes.lefts[:2])
    aside = whole > 2 * run.size and run.x1 < lanes.rights[-1] + run.size and len(run.words) <= NAME_WORDS
    return over_one or aside or figures < whole


def _wraps(step: Step) -> bool:
    """Whether a line in the first column is the start of that column's name."""
    run, under, gap = step.line.runs[0], step.below.runs[0], white(step.line, step.below)
    alike = run.bold == under.bold and abs(run.size - under.size) < run.size / WRAP_SIZE_PARTS
    return alike and (gap < 0 or (gap <= WRAP_GAP_EM and shapes.begins_midway(under.text)))
