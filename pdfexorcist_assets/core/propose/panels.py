"""A header that is printed again further down begins another table."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from pdfexorcist_assets.core.propose.draft import Draft
from pdfexorcist_assets.core.propose.geometric.header.end import holds_data
from pdfexorcist_assets.core.propose.proposal import PagePart, Proposal
from pdfexorcist_assets.core.propose.runs import Line, runs_of
from pdfexorcist_assets.core.propose.trimming import MARGIN_SHARE, own_lines

MOST_LINES = 6  # of a title and the upper levels of a header, above the line that is printed again
ROOF_EM = 1.5  # from a banner to the rule above it

LayOut = Callable[[PagePart], Proposal | None]


def split(part: PagePart, whole: Proposal, lay_out: LayOut) -> list[Proposal]:
    """The proposal's panels without titles and notes. Sections under the same header stay one table."""
    return [_trimmed(part, panel, lay_out) for panel in _panels(part, whole, lay_out)]


def _trimmed(part: PagePart, whole: Proposal, lay_out: LayOut) -> Proposal:
    lines, own = whole.draft.lines, own_lines(whole.draft, part.page)
    if len(own) == len(lines) or part.whole:
        return whole
    kept = lay_out(
        replace(part, indices=[n for run in runs_of(lines[own.start : own.stop]) for n in run.words])
    )
    titles = (line.text for line in lines[: own.start] if line.y >= MARGIN_SHARE * part.page.height)
    return replace(kept, titles=(*whole.titles, *titles)) if kept else whole


def _panels(part: PagePart, whole: Proposal, lay_out: LayOut) -> list[Proposal]:
    draft, lines = whole.draft, whole.draft.lines
    blocks = _header_blocks(draft)
    if part.whole or not blocks or all(_is_section(draft, *block) for block in blocks):
        return [whole]
    found = []
    stops = [title for title, _, _ in blocks] + [len(lines)]
    for (title, start, _), stop in zip([(0, 0, 0), *blocks], stops, strict=True):
        own = [n for run in runs_of(lines[start:stop]) for n in run.words]
        if not own or (panel := lay_out(replace(part, indices=own))) is None:
            return [whole]
        found.append(replace(panel, titles=tuple(line.text for line in lines[title:start])))
    return found


def _names(draft: Draft, line: Line) -> list[tuple[int, str]]:
    return [(col, run.text) for run in line.runs if (col := draft.columns.at(run.middle))]


def _header_blocks(draft: Draft) -> list[tuple[int, int, int]]:
    """For each further header, the lines at which its title starts, it starts, and it ends."""
    lines, first = draft.lines, draft.header_lines
    named = [names for line in lines[:first] if (names := _names(draft, line))]
    widest = max(map(len, named), default=0)
    telling = [names for names in named if 2 * len(names) > widest]
    texts = {run.text for run in runs_of(lines[:first])}
    worded = not any(draft.columns.numeric[1:])
    blocks: list[tuple[int, int, int]] = []
    for n in range(first + 1, len(lines) - 1):
        floor = blocks[-1][2] if blocks else first
        if n <= floor or _names(draft, lines[n]) not in telling or (worded and len(lines[n].runs) < 2):
            continue
        title, end = n, n + 1
        while title > max(floor + 1, n - MOST_LINES) and not _is_row(lines[title - 1], worded, texts):
            title -= 1
        while end < len(lines) - 1 and all(run.text in texts for run in lines[end].runs):
            end += 1
        start = title
        while start < n and _is_title(draft, lines[start], texts):
            start += 1
        blocks.append((title, start, end))
    return blocks


def _is_row(line: Line, worded: bool, names: set[str]) -> bool:
    if all(run.text in names for run in line.runs):
        return False
    return holds_data(line) or (worded and len(line.runs) > 1) or (len(line.runs) == 1 and line.runs[0].value)


def _is_title(draft: Draft, line: Line, names: set[str]) -> bool:
    run = line.runs[0]
    return len(line.runs) == 1 and run.text not in names and run.x0 < draft.columns.rights[0]


def _is_section(draft: Draft, title: int, start: int, end: int) -> bool:
    """Whether the block only repeats the header, under nothing or under a banner within the table's rules."""
    lines = draft.lines
    texts = {run.text for run in runs_of(lines[: draft.header_lines])}
    new = [line for line in lines[title:end] if any(run.text not in texts for run in line.runs)]
    return not new or (len(new) == 1 and _is_banner(draft, new))


def _is_banner(draft: Draft, lines: Sequence[Line]) -> bool:
    run = lines[0].runs[0]
    walls = draft.ruling.walls(run.y)
    boxed = all(draft.columns.ruled) and bool(draft.ruling.between(run.y - ROOF_EM * run.size, run.y))
    inner = any(draft.columns.lefts[0] < x < draft.columns.rights[-1] for x in walls)
    return len(lines[0].runs) == 1 and boxed and not inner
