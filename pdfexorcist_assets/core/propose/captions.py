"""The caption above a table and the notes below it."""

from collections.abc import Sequence

from pdfexorcist_assets.core.propose.runs import Line, Run, to_lines
from pdfexorcist_assets.core.text import shapes
from pdfexorcist_assets.core.text.direction import in_reading_order
from pdfexorcist_assets.core.text.scales import stated_scale
from pdfexorcist_assets.model.geometry import Box

REACH_EM = 3.5  # from the table to the nearest line of either
LEADING_EM = 1.3  # the white between two lines of a caption
NOTE_LEADING_EM = 1.1
TITLE_LEADING_EM = 1.0
CAPTION_LINES = 7
TITLE_LINES = 4
TITLE_WORDS = 14
NOTE_SIZE_RATIO = 0.96  # than the table's type: that of a note
SEARCHED_EM = 20  # above the table
CENTRED_EM = 4  # between the margins on the two sides of a title
TITLE_SIZE_RATIO = 1.1
SCRAP_CHARACTERS = 8  # small text no longer than this is no note
SAME_SIZE_RATIO = 1.02


def _beside(runs: Sequence[Run], box: Box) -> list[Run]:
    return [run for run in runs if not run.angle and run.x0 < box.x1 and run.x1 > box.x0]


def _adjoining(lines: Sequence[Line], edge: float, leading: float) -> list[Line]:
    """The lines, nearest first, up to the first wide gap."""
    block: list[Line] = []
    for line in lines:
        gap = abs(line.y - (block[-1].y if block else edge)) / line.size - (1 if block else 0.5)
        if gap > (leading if block else REACH_EM):
            break
        block.append(line)
    return block


def find_caption(free: Sequence[Run], box: Box, size: float) -> str:
    """From a line such as `Table 3` down to the table; failing that, the heading over it."""
    above = to_lines(run for run in _beside(free, box) if box.top - SEARCHED_EM * size < run.y < box.top)[
        ::-1
    ]
    block = _adjoining(above, box.top, LEADING_EM)[:CAPTION_LINES]
    count = next((n + 1 for n, line in enumerate(block) if shapes.opens_caption(line.text)), 0)
    if not count:
        for line in _adjoining(above, box.top, TITLE_LEADING_EM)[:TITLE_LINES]:
            centred = abs(line.runs[0].x0 + line.runs[-1].x1 - box.x0 - box.x1) < CENTRED_EM * size
            short = line.runs[0].x0 > box.x0 + 2 * size
            sentence = (
                line.text[-1] in ".,:" or len(line.text.split()) > TITLE_WORDS or line.text[0].islower()
            )
            set_off = not sentence and (line.size > TITLE_SIZE_RATIO * size or (centred and short))
            if not (line.bold or set_off or shapes.is_unit_note(line.text) or _is_scale(line)):
                break
            count += 1
    return " ".join(in_reading_order(line.text) for line in reversed(block[:count]))


def _is_scale(line: Line) -> bool:
    return len(line.text.split()) <= TITLE_WORDS and stated_scale(line.text) is not None


def find_notes(free: Sequence[Run], box: Box, size: float) -> str:
    below = to_lines(run for run in _beside(free, box) if run.y > box.bottom)
    kept: list[Line] = []
    for line in _adjoining(below, box.bottom, NOTE_LEADING_EM):
        opens = shapes.opens_note(line.text) or line.text[0] in "*†‡§"
        small = line.size < NOTE_SIZE_RATIO * size and len(line.text) > SCRAP_CHARACTERS
        goes_on = bool(kept) and line.size <= SAME_SIZE_RATIO * kept[-1].size
        if shapes.opens_caption(line.text) or not (opens or small or goes_on):
            break
        kept.append(line)
    return "\n".join(in_reading_order(line.text) for line in kept)
