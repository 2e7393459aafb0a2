"""What lines up like a table and is none: charts, lists, contents pages and columns of prose."""

from collections.abc import Sequence
from itertools import pairwise

from pdfexorcist_assets.core.propose.draft import Draft, DraftCell
from pdfexorcist_assets.core.propose.geometric.detect.bars import find_bars
from pdfexorcist_assets.core.propose.geometric.detect.zones import flows
from pdfexorcist_assets.core.propose.runs import Run, runs_of
from pdfexorcist_assets.core.text import shapes
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.page import Page, Word

FIGURE_SHARE = 0.12  # of a table's area, which curves and pictures cover in a chart
FILLED_SHARE = 0.3  # of a table's places, unless it has labels and a header to read the rest by
PLOT_TEXT_SHARE = 0.06  # of its area
ON_CHART_SHARE = 0.3
AXIS_TICKS = 4
AXIS_REACH_EM = 15.0  # from the labels of a chart to its scale
TICK_EM = 1.5
BAR_LABEL_EM = 1.5  # from a bar to the middle of its figure
PROSE_WORDS = 5  # on the average line of a column
ALIGNED_SHARE = 0.6  # of an unruled table's cells share an edge with another in their column
BACKGROUND_SHARE = 0.9  # of a table's area, which a picture behind it covers
FILLED_ON_BACKGROUND_SHARE = 0.8  # of its places
ICON_EM = 2.5
FULL_GRID_SHARE = 0.9  # of its places
GRID_ROWS = 3
GRID_COLUMNS = 3
SPARSE_SHARE = 0.75  # of its places: the labels of a chart fill fewer
AXIS_MARGIN_EM = AXIS_REACH_EM / 3
EVEN_TICKS_RATIO = 0.9  # of the least space between ticks to the greatest
TICK_DIGITS = 16  # a tick has fewer
EVEN_STEPS_SHARE = 0.6
FEW_RULED_ROWS = 3
PAGE_NUMBER_DIGITS = 5  # a page number has fewer
MOST_CONTENTS_COLUMNS = 5
FEWEST_CONTENTS_ROWS = 3
PAGE_NUMBERS_SHARE = 0.6  # of the last column of a list of contents
UNORDERED_ONE_IN_PAGES = 10
NUMBERING_CHARACTERS = 7  # the number of a list's item has fewer
MARKER_CHARACTERS = 3  # and so has its letter or bullet
HEADER_RULE_SHARE = 0.6  # of a table's width
LABELLED_SHARE = 0.7  # of the rows have a label, and of the columns a name
TOTALLED_SHARE = 0.9  # of the rows have their first cell and their last
DENSE_SHARE = 0.7  # of its places
SHORT_TABLE_ROWS = 6
FEWEST_FULL_ROWS = 3  # with several cells, unless names or figures make up for them
TWO_ROW_FIGURES = 6  # that make a table of two rows with no header
FEWEST_FIGURES = 3
WORD_TABLE_ROWS = 4  # of a table with neither figures nor a header that is set off
TWO_COLUMN_WORD_TABLE_ROWS = 6
NEAR_ROWS = 3
ALIGNED_EM = 0.5
FULL_ROWS, FULL_ROW_COLUMNS = 3, 4


def lookalike(draft: Draft, page: Page, framed: bool) -> str | None:
    """What the draft is, if it is no table."""
    body = draft.body
    if len(draft.columns) < 2 or draft.n_rows < 2 or not body:
        return "fragment"
    by_column: list[list[DraftCell]] = [[] for _ in range(len(draft.columns))]
    for cell in sorted(body, key=lambda cell: cell.row):
        by_column[cell.col].append(cell)
    texts = [[run for cell in column for run in cell.runs] for column in by_column]
    if not _has_full_rows(draft, by_column) and _is_chart(draft, page, texts):
        return "chart"
    if _is_prose(draft, texts):
        return "prose"
    if _is_contents(draft, page, texts, framed):
        return "contents"
    if not framed and _is_list(draft, texts):
        return "list"
    return None if _has_substance(draft, by_column, framed) else "fragment"


def is_plot(box: Box, page: Page, runs: Sequence[Run]) -> bool:
    """Whether a frame holds bars or curves, and little text."""
    inside = [run for run in runs if box.contains(run.middle, run.y)]
    area = box.width * box.height
    if sum(run.width * run.size for run in inside) > PLOT_TEXT_SHARE * area:
        return False
    curves = sum(
        _shared_area(figure, box)
        for figure in page.figures
        if _shared_area(figure, box) < BACKGROUND_SHARE * area
    )
    return curves > FIGURE_SHARE * area / 2 or bool(find_bars(page.fills, box))


def is_on_chart(draft: Draft, charts: Sequence[Box]) -> bool:
    """Whether the draft is made of the labels around a chart."""
    box = draft.box
    return sum(_shared_area(chart, box) for chart in charts) > ON_CHART_SHARE * box.width * box.height


def _shared_area(a: Box, b: Box) -> float:
    return max(min(a.x1, b.x1) - max(a.x0, b.x0), 0) * max(min(a.bottom, b.bottom) - max(a.top, b.top), 0)


def _has_full_rows(draft: Draft, by_column: Sequence[list[DraftCell]]) -> bool:
    """Under words in every column, several rows have a label and all their figures. No chart has that."""
    named = {cell.col for cell in draft.cells if cell.row < draft.header_rows and not cell.runs[0].value}
    rows = {cell.row for cell in by_column[0] if not cell.runs[0].value}
    for column in by_column[1:]:
        rows &= {cell.row for cell in column if cell.runs[0].value}
    wide = len(by_column) >= FULL_ROW_COLUMNS
    return wide and len(rows) >= FULL_ROWS and named.issuperset(range(1, len(by_column)))


def _is_chart(draft: Draft, page: Page, texts: Sequence[list[Run]]) -> bool:
    box, size = draft.box, draft.lines[-1].size
    rows, cols = draft.n_rows - draft.header_rows, len(draft.columns)
    filled = sum(cell.rows * cell.cols for cell in draft.body) / (rows * cols)
    # A picture behind the whole table is its background.
    drawn = [
        f
        for f in page.figures
        if f.overlaps(box)
        and not (
            filled > FILLED_ON_BACKGROUND_SHARE
            and _shared_area(f, box) > BACKGROUND_SHARE * box.width * box.height
        )
    ]
    covered = sum(
        _shared_area(figure, box) for figure in drawn if max(figure.width, figure.height) > ICON_EM * size
    )
    if covered > FIGURE_SHARE * box.width * box.height and (
        filled < FULL_GRID_SHARE or rows < GRID_ROWS or cols < GRID_COLUMNS or not any(draft.columns.numeric)
    ):
        return True
    curves = sum(figure.width > 2 * size for figure in drawn)
    if 2 * curves > len(draft.body) and not any(draft.columns.numeric):
        return True
    words = [page.words[n] for runs in texts for run in runs for n in run.words]
    if (
        not page.scanned
        and not any(draft.columns.numeric)
        and 2 * sum(w.from_pixels and not w.agreed for w in words) > len(words)
    ):
        return True  # a picture's texture, read as text
    axes = [n for n, runs in enumerate(texts) if _is_axis(runs)]
    if axes and (filled < SPARSE_SHARE or len(axes) == sum(map(bool, texts))):
        return True
    if (drawn or filled < SPARSE_SHARE) and _has_axis(box, size, page):
        return True
    if (
        filled > FULL_GRID_SHARE
        and all(draft.columns.ruled)
        and _rules_across(page, box.padded(size)) >= draft.n_rows - 1 > 1
    ):
        return False  # bars in the cells of a full grid only illustrate them
    bars = [found.padded(BAR_LABEL_EM * size) for found in find_bars(page.fills, box)]
    figures = [run for runs in texts for run in runs if run.value]
    on_bars = sum(any(found.contains(run.middle, run.y) for found in bars) for run in figures)
    return bool(bars) and (filled < SPARSE_SHARE or cols < GRID_COLUMNS or 2 * on_bars > len(figures))


def _rules_across(page: Page, box: Box) -> int:
    """Drawn rules only, since a draft's ruling also has the edges of the bars themselves."""
    return sum(rule.horizontal and rule.box.overlaps(box) for rule in page.rules)


def _has_axis(box: Box, size: float, page: Page) -> bool:
    """Whether a scale stands at the left: evenly spaced ticks, farther apart than lines of text."""
    reach = Box(box.x0 - AXIS_REACH_EM * size, box.top, box.x0, box.bottom).padded(AXIS_MARGIN_EM * size)
    stacks: dict[int, list[Word]] = {}
    for word in page.words:
        if reach.overlaps(word.box) and shapes.is_number(word.text):
            stacks.setdefault(round(word.box.x1 / 2), []).append(word)
    for stack in stacks.values():
        stack.sort(key=lambda word: word.box.top)
        steps = [b.box.top - a.box.top for a, b in pairwise(stack)]
        if _is_axis(stack) and min(steps) > max(TICK_EM * size, EVEN_TICKS_RATIO * max(steps)):
            return True
    return False


def _is_axis(runs: Sequence[Run] | Sequence[Word]) -> bool:
    """Round numbers that fall by equal steps."""
    digits = [
        "".join(c for c in run.text if c.isdigit() and c.isascii())
        for run in runs
        if shapes.is_number(run.text)
    ]
    ticks = [int(text) for text in digits if 0 < len(text) < TICK_DIGITS]
    steps = [a - b for a, b in pairwise(ticks)]
    step = max(set(steps), key=steps.count, default=0)
    if len({run.text for run in runs}) < AXIS_TICKS or 0 in steps:
        return False  # small counts often fall by one
    years = all(shapes.is_year(run.text) for run in runs)
    even = steps.count(step) + steps.count(-step) >= max(AXIS_TICKS - 1, EVEN_STEPS_SHARE * len(steps))
    return step > 0 and even and not years and all(tick % step == 0 for tick in ticks[1:AXIS_TICKS])


def _is_prose(draft: Draft, texts: Sequence[list[Run]]) -> bool:
    running = [runs for runs in texts if len(runs) > 2 and flows(runs) and _wordy(runs)]
    if draft.n_rows > FEW_RULED_ROWS and len(draft.ruling.across) >= draft.n_rows - 1:
        return False
    return sum(len(run.words) for runs in running for run in runs) > 0 and (
        len(running) == sum(len(runs) > 2 for runs in texts) and not any(draft.columns.numeric)
    )


def _wordy(runs: Sequence[Run]) -> bool:
    return sum(len(run.words) for run in runs) >= PROSE_WORDS * len(runs)


def _is_contents(draft: Draft, page: Page, texts: Sequence[list[Run]], framed: bool) -> bool:
    """Titles, each with a page number: in order, or under the heading of an index."""
    pages = [
        int(run.text)
        for run in texts[-1]
        if run.text.isascii() and run.text.isdigit() and len(run.text) < PAGE_NUMBER_DIGITS
    ]
    worded = next((n for n, numeric in enumerate(draft.columns.numeric) if n and not numeric), 0)
    # The numbers of the sections may stand in several columns, before the titles.
    if (
        len(texts) > MOST_CONTENTS_COLUMNS
        or len(pages) < max(FEWEST_CONTENTS_ROWS, PAGE_NUMBERS_SHARE * len(texts[-1]))
        or any(draft.columns.numeric[worded + 1 : -1])
    ):
        return False
    head = runs_of(draft.lines[: draft.header_lines])
    names = [run.text.lower() for run in head if run.x0 > draft.columns.dividers[-1] and not run.value]
    rising = sum(a > b for a, b in pairwise(pages)) <= len(pages) // UNORDERED_ONE_IN_PAGES
    if names or framed:
        headed = any(cell.text.lower() in ("contents", "table of contents") for cell in draft.cells)
        return rising and (headed or any(name.startswith("page") for name in names))
    led = any(word.role == "leader" and word.box.overlaps(draft.box) for word in page.words)
    titled = any(word.text.lower() in ("contents", "index") and word.text[0].isupper() for word in page.words)
    return rising + led + titled >= 2


def _is_list(draft: Draft, texts: Sequence[list[Run]]) -> bool:
    """Numbered or bulleted text: footnotes, headings, the items of a list."""
    if any(draft.columns.numeric[1:]):
        return False
    marked = [sum(shapes.is_marker(run.text.partition(" ")[0]) for run in runs) for runs in texts]
    if len(texts) == 2 and 2 * sum(
        len(run.text) < NUMBERING_CHARACTERS and (run.value or len(run.text) < MARKER_CHARACTERS)
        for run in texts[0]
    ) > len(texts[0]):
        return not _named(draft)
    return all(2 * count >= len(runs) for count, runs in zip(marked, texts, strict=True) if runs)


def _named(draft: Draft) -> bool:
    """Whether the header is set off from the rows, by its type or by a rule."""
    if not draft.header_lines:
        return False
    last, first = draft.lines[draft.header_lines - 1 : draft.header_lines + 1]
    ruled = draft.ruling.cover(last.y, first.y, draft.box.x0, draft.box.x1) > HEADER_RULE_SHARE
    return sum(cell.row < draft.header_rows for cell in draft.cells) > 1 and (
        ruled or last.bold > first.runs[-1].bold
    )


def _has_substance(draft: Draft, by_column: Sequence[list[DraftCell]], framed: bool) -> bool:
    body, cols = draft.body, len(draft.columns)
    counts = [0] * draft.n_rows
    for cell in draft.cells:
        counts[cell.row] += 1
    full = sum(count > 1 for count in counts[draft.header_rows :])
    names = sum(cell.row < draft.header_rows for cell in draft.cells)
    rows = draft.n_rows - draft.header_rows
    labelled = len(by_column[0]) >= LABELLED_SHARE * rows and names >= LABELLED_SHARE * cols
    totalled = min(len(by_column[0]), len(by_column[-1])) >= TOTALLED_SHARE * rows
    if len(body) < FILLED_SHARE * rows * cols and not (labelled or totalled):
        return False
    if framed:
        return sum(count > 1 for count in counts) >= 2 or (labelled and rows > 1)
    if (
        len(body) < DENSE_SHARE * rows * cols
        and (names < cols - 1 or not by_column[0])
        and rows < SHORT_TABLE_ROWS
    ):
        return False
    figures = sum(shapes.is_number(cell.runs[0].text) for cell in body if cell.col)
    if full < FEWEST_FULL_ROWS:
        return (
            full > 0
            and names >= max(cols - 1, 2)
            and (cols > 2 or full > 1)
            and (figures >= 2 * full or (_named(draft) and (figures > 0 or full > 1)))
            or (full == 2 and figures >= TWO_ROW_FIGURES)
        )
    if _aligned_share(by_column) < ALIGNED_SHARE:
        return False
    if any(draft.columns.numeric[1:]) and figures >= FEWEST_FIGURES:
        return True
    keyed = 2 * sum(cell.runs[-1].text.endswith(":") for cell in by_column[0]) >= len(by_column[0])
    return _named(draft) or (
        not keyed
        and full >= (WORD_TABLE_ROWS if cols > 2 else TWO_COLUMN_WORD_TABLE_ROWS)
        and len(body) >= DENSE_SHARE * rows * cols
    )


def _aligned_share(by_column: Sequence[list[DraftCell]]) -> float:
    aligned = total = 0
    for column in by_column:
        runs = [cell.runs[0] for cell in column]
        for n, run in enumerate(runs):
            near = (*runs[max(n - NEAR_ROWS, 0) : n], *runs[n + 1 : n + 1 + NEAR_ROWS])
            aligned += any(run.offset(other.x0, other.x1) < ALIGNED_EM for other in near)
        total += len(runs)
    return aligned / max(total, 1)
