"""Where a table's header ends."""

import re
from collections.abc import Sequence
from itertools import pairwise

from pdfexorcist_assets.core.propose.geometric.paint_order import followers
from pdfexorcist_assets.core.propose.ruling import FULL_SHARE, Ruling
from pdfexorcist_assets.core.propose.runs import Line, Run, bounds, runs_of
from pdfexorcist_assets.core.text import shapes

MOST_LINES = 12
WRAP_PITCH_EM = 1.4
LONE_YEAR_CELLS = 3  # among so many, a single year is data
FEWEST_SERIES_YEARS = 3
YEAR_DIGITS = 4
FIGURE_ONE_IN_CELLS = 5  # of a row of data
COLUMN_NUMBER_DIGITS = 3  # the number of a column has fewer
FEWEST_NUMBERED_COLUMNS = 3  # for 1 2 3 to be their numbers
FEWEST_LABELLED_NUMBERED_COLUMNS = 5  # where a label stands before their numbers
NUMBERED_SHARE = 0.6  # of the columns
LONG_COUNT_COLUMNS = 6  # from which one number may be out of step
OVERLAP_EM = 0.9  # lines closer than this stand beside each other
SAME_STEP_RATIO = 1.05
HEADING_FLUSH_EM = 0.25
FLUSH_EM = 1 / 3
HEADING_STEP_RATIO = 1.2  # of the step above a heading to that below
STUB_INDENT_EM = 4
LEVEL_LINES = 4  # of a further level of the header
NAME_WORDS = 4  # on average
MOST_LABELLED_LINES = 3  # of an unruled header
NAME_TO_RULE_LINES = 4

# The thousands of tight columns. Possessive, since the groups can be parted in many ways.
_RUN_TOGETHER = re.compile(r"\d{1,3}(?:[ ,]\d{3})++(?: \d{1,3}(?:[ ,]\d{3})++)+")


def holds_data(line: Line) -> bool:
    """Whether a line has figures after its label, other than years or the numbers of the columns."""
    cells = line.runs[1:] if len(line.runs) > 1 else ()
    if any(_RUN_TOGETHER.fullmatch(run.text) for run in cells if not run.value):
        return True
    values = [run.text for run in cells if run.value]
    if (
        not values
        or all(shapes.is_year(text) for text in values)
        and (len(values) > 1 or len(cells) < LONE_YEAR_CELLS)
    ):
        return False
    if len(values) >= FEWEST_SERIES_YEARS and all(
        text.isdigit() and len(text) == YEAR_DIGITS for text in values
    ):
        return len({int(b) - int(a) for a, b in pairwise(values)}) > 1
    if len(values) == len(cells) or any(
        not text.isdigit() and not shapes.is_nothing(text) for text in values
    ):
        return not numbers_columns(line)
    return (
        not numbers_columns(line)
        and any(map(shapes.is_number, values))
        and FIGURE_ONE_IN_CELLS * len(values) >= len(cells)
    )


def numbers_columns(line: Line) -> bool:
    """`(1) (2) (3)`, or the grades of a school: a row that counts up by one."""
    counts = [(n, run.text.strip("()[]")) for n, run in enumerate(line.runs)]
    offsets = [
        int(text) - n
        for n, text in counts
        if text.isascii() and text.isdigit() and len(text) < COLUMN_NUMBER_DIGITS
    ]
    steady = max(map(offsets.count, offsets), default=0)
    unlabelled = (
        line.runs[0].value and len(line.runs[0].text.strip("()[]")) < COLUMN_NUMBER_DIGITS
    ) or line.runs[-1].text[0] in "(["
    return steady >= max(
        FEWEST_NUMBERED_COLUMNS if unlabelled else FEWEST_LABELLED_NUMBERED_COLUMNS,
        NUMBERED_SHARE * (len(line.runs) - 1),
    ) and steady >= len(offsets) - 1 + (steady < LONG_COUNT_COLUMNS)


def count_header_lines(lines: Sequence[Line], ruling: Ruling) -> int:
    box = bounds(runs_of(lines))
    several = [line for line in lines if len(line.runs) > 1]
    if len(lines) < 2 or not several:
        return 0
    stub_end = _stub_end(several)
    limit = min(len(lines), MOST_LINES + 1)
    closed = [
        n for n in range(1, limit) if ruling.cover(lines[n - 1].y, lines[n].y, box.x0, box.x1) >= FULL_SHARE
    ]
    rows = (n for n in range(limit) if holds_data(lines[n]))
    data = next((n for n in rows if not _ends_a_name(lines, n, closed) and not _wraps_names(lines, n)), None)
    if data is not None and _styled_as_header(lines, data, closed):
        data = next((n for n in range(data + 1, limit) if holds_data(lines[n])), data + 1)
    if data == 0 or (data is None and _is_like_its_rows(lines)):
        return 0
    closed = [n for n in closed if data is None or n <= data]
    if not closed:
        end = _unruled_end(lines, data, stub_end)
    else:
        end = closed[0]
        for after in (*closed[1:], data):
            if after is None or after == end or not _goes_on(lines[:end], lines[end:after], stub_end):
                break
            end = after
    # A heading over the first rows is no part of the header.
    while (
        end > 1
        and end not in closed[:1]
        and (_is_heading(lines, end - 1, stub_end) or _is_carried_over(lines, end - 1))
    ):
        end -= 1
    while end > 1 and end not in closed and _opens_first_row(lines, end - 1):
        end -= 1
    return without_heading(lines, min(end, len(lines) - 1))


def _opens_first_row(lines: Sequence[Line], n: int) -> bool:
    """A cell that wraps may begin above the rest of its row, nearer to it than to the names."""
    line, names = lines[n], max(lines[:n], key=lambda other: len(other.runs))
    if n + 1 == len(lines) or 2 * len(line.runs) > len(names.runs) or any(run.angle for run in line.runs):
        return False
    up, down = line.y - lines[n - 1].y, lines[n + 1].y - line.y
    return down < OVERLAP_EM * line.size < up or (
        names.bold and not line.bold and down < SAME_STEP_RATIO * up and _is_plain(line)
    )


def _is_plain(line: Line) -> bool:
    return not any(run.bold or shapes.begins_midway(run.text) or run.text == "%" for run in line.runs)


def with_units(lines: Sequence[Line], end: int) -> int:
    """A rule may close a header above its line of units, or of the columns' numbers."""
    while 0 < end < len(lines) - 1 and len(lines[end].runs) > 1:
        line, row = lines[end], next((line for line in lines[end + 1 :] if holds_data(line)), None)
        unlabelled = row is not None and line.runs[0].x0 > row.runs[0].x1 and not holds_data(line)
        if not (unlabelled and not any(run.value for run in line.runs) or numbers_columns(line)):
            break
        end += 1
    return without_heading(lines, min(end, len(lines) - 1))


def without_heading(lines: Sequence[Line], end: int) -> int:
    """A lone line under the names heads the first rows, if later rows are headed in the same way."""
    if not end or len(lines[end - 1].runs) > 1:
        return end
    if all(len(line.runs) == 1 for line in lines[:end]):
        labels = min((line.runs[0].x1 for line in lines[end:] if len(line.runs) > 2), default=-1e9)
        at_left = [line.runs[0].x0 < labels for line in lines[:end]]
        if all(at_left) or not at_left[-1] or any(at_left[:-1]):
            return 0 if all(at_left) else end
    run = lines[end - 1].runs[0]
    if (
        run.y - lines[end - 2].y < run.size
        or shapes.begins_midway(run.text)
        and not shapes.is_unit_note(run.text)
    ):
        return end
    if run.text.endswith(":") and not any(_is_under(run, other) for other in lines[end - 2].runs):
        return end - 1
    for above, line, below in zip(lines[end:], lines[end + 1 :], lines[end + 2 :], strict=False):
        other = line.runs[0]
        flush = min(abs(other.x0 - run.x0), abs(other.middle - run.middle)) < HEADING_FLUSH_EM * run.size
        set_off = other.bold != below.runs[0].bold or abs(other.x0 - below.runs[0].x0) > FLUSH_EM * run.size
        set_off |= other.x0 > below.runs[0].x1 or other.y - above.y > HEADING_STEP_RATIO * (below.y - other.y)
        alike = (other.bold, other.size) == (run.bold, run.size) and len(below.runs) > 1
        if len(line.runs) == 1 and flush and alike and set_off and not shapes.begins_midway(other.text):
            return end - 1
    return end


def _stub_end(lines: Sequence[Line]) -> float:
    """An x that the first column's text starts before, and the second's after."""
    left = min(line.runs[0].x0 for line in lines)
    fullest = max(
        reversed(lines),
        key=lambda line: (len(line.runs), line.runs[0].x0 < left + STUB_INDENT_EM * line.size),
    )
    return (min(fullest.runs[0].x1, fullest.runs[1].x0) + fullest.runs[1].x0) / 2 - fullest.size / 2


def _styled_as_header(lines: Sequence[Line], n: int, closed: list[int]) -> bool:
    """Figures can name columns, as ages and rates do: then the line is ruled off and the rows are not."""
    if n + 2 >= len(lines) or n + 1 not in closed or any(end <= n for end in closed):
        return False
    plain_rows = n + 2 not in closed
    no_stub = len(lines[n].runs) < len(lines[n + 1].runs) and lines[n].runs[0].x0 > lines[n + 1].runs[0].x1
    worded = 2 * sum(run.value for run in lines[n].runs) < len(lines[n].runs)
    set_off = lines[n].bold and not lines[n + 1].bold and not lines[n + 2].bold
    return plain_rows or no_stub or (worded and set_off) or (n > 0 and worded)


def _goes_on(above: Sequence[Line], band: Sequence[Line], stub_end: float) -> bool:
    """Whether the band under a full rule is a further level of the header."""
    beyond = [line for line in band if line.runs[-1].x0 > stub_end]
    if not beyond or any(run.value and not shapes.is_number(run.text) for run in runs_of(band)):
        return False
    if any(numbers_columns(line) for line in band):
        return True
    if max(len(line.runs) for line in band) < 2 <= max(len(line.runs) for line in above):
        return shapes.is_unit_note(band[0].text)
    most_above = max(_count_stacks(above, stub_end), *(_count_stacks([line], stub_end) for line in above))
    finer = max(_count_stacks([line], stub_end) for line in band) > most_above
    no_stub = all(line.runs[0].x0 > stub_end for line in band)
    terse = len(band) <= LEVEL_LINES and sum(len(run.words) for run in runs_of(band)) <= NAME_WORDS * len(
        runs_of(band)
    )
    return (
        (finer and terse)
        or no_stub
        or (all(line.bold for line in (*above, *band)) and len(band) < LEVEL_LINES)
    )


def _unruled_end(lines: Sequence[Line], data: int | None, stub_end: float) -> int:
    labelled = [n for n, line in enumerate(lines) if len(line.runs) > 1 and line.runs[0].x0 < stub_end]
    first = next(n for n, line in enumerate(lines) if len(line.runs) > 1)
    if data is not None and sum(n < data for n in labelled) <= MOST_LABELLED_LINES:
        end = data
        while end > first + 1 and _is_text_row(
            lines[end - 1], lines[first], min(labelled, default=end) < end - 1, stub_end
        ):
            end -= 1
        return end
    end = first + 1
    while end < min(len(lines) - 1, MOST_LINES):
        line, above = lines[end], lines[end - 1]
        wrapped = line.y - above.y <= WRAP_PITCH_EM * line.size and shapes.begins_midway(line.runs[-1].text)
        if not (
            line.runs[0].x0 > stub_end or (line.bold and above.bold) or (wrapped and end not in labelled)
        ):
            break
        end += 1
    return end


def _is_text_row(line: Line, head: Line, stub_named: bool, stub_end: float) -> bool:
    labelled = len(line.runs) > 1 and line.runs[0].x0 < stub_end
    return labelled and stub_named and head.bold and not line.bold


def _is_carried_over(lines: Sequence[Line], n: int) -> bool:
    """Whether a line is the rest of a cell from the page before: alone, and set like the rows."""
    line, names = lines[n], [other for other in lines[:n] if len(other.runs) > 1]
    if len(line.runs) > 1 or not names or n + 1 == len(lines) or shapes.is_unit_note(line.text):
        return False
    run = line.runs[0]
    flush = any(
        abs(other.x0 - run.x0) < FLUSH_EM * run.size and not other.value for other in lines[n + 1].runs
    )
    spaced = line.y - lines[n - 1].y > WRAP_PITCH_EM * line.size
    return flush and not line.bold and (names[-1].bold or spaced)


def _is_heading(lines: Sequence[Line], n: int, stub_end: float) -> bool:
    line = lines[n]
    if len(line.runs) > 1 or line.runs[0].x0 > stub_end:
        return False
    above = [run for run in runs_of(lines[:n]) if run.x0 < stub_end]
    if not any(len(other.runs) > 1 for other in lines[:n]):
        return False
    wrapped = above and line.y - above[-1].y <= WRAP_PITCH_EM * line.size and above[-1].bold == line.bold
    return not (wrapped and shapes.begins_midway(line.text)) and line.top >= lines[n - 1].bottom - 1


def _ends_a_name(lines: Sequence[Line], n: int, closed: list[int]) -> bool:
    """A figure among the names, above the first rule, is part of one: `Under` over `18`."""
    if not n or not closed or not n < closed[0] <= min(n + NAME_TO_RULE_LINES, len(lines) - 2):
        return False
    line, row = lines[n], lines[closed[0]]
    worded = 2 * sum(run.value for run in line.runs) <= len(line.runs)
    unlabelled = line.runs[0].x0 > row.runs[0].x1
    return unlabelled or (closed[0] == n + 1 and worded and (line.bold or not line.runs[-1].value))


def _wraps_names(lines: Sequence[Line], n: int) -> bool:
    """Whether each figure of a line is painted as the next line of the words above it."""
    after = followers(lines[: n + 1])
    wrapped = {b for a, b in after.items() if not a.value and _is_under(b, a)}
    wrapped |= {after[a] for a in wrapped if a in after and after[a].y > a.y and after[a].x0 < a.x1}
    figures = [run for run in lines[n].runs[1:] if run.value]
    if n + 1 == len(lines) or not wrapped.issuperset(figures) or len(figures) == len(lines[n].runs):
        return False
    # A file that paints column by column also goes from a name to a figure, but then on to the next row's.
    onward = followers(lines[: n + 2])
    return not any(run in onward and onward[run].value and _is_under(onward[run], run) for run in figures)


def _is_under(run: Run, above: Run) -> bool:
    return above.y < run.y and above.x0 < run.x1 and run.x0 < above.x1


def _count_stacks(lines: Sequence[Line], stub_end: float) -> int:
    """How many names stand side by side, after the first column."""
    count, reached = 0, stub_end
    for run in sorted(run for run in runs_of(lines) if run.x0 > stub_end):
        count, reached = count + (run.x0 > reached), max(reached, run.x1)
    return count


def _is_like_its_rows(lines: Sequence[Line]) -> bool:
    """Whether the first line has digits in a column where the others have: then nothing names the columns."""
    first, rest = lines[0], runs_of(lines[1:])
    if first.bold and not all(line.bold for line in lines):
        return False
    for run in first.runs:
        under = [other.text for other in rest if other.x0 < run.x1 and other.x1 > run.x0]
        shape = shapes.pattern(run.text)
        if (
            "9" in shape
            and len(under) > 1
            and 2 * sum(shapes.pattern(text) == shape for text in under) > len(under)
        ):
            return True
    return False
