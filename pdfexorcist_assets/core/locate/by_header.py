"""Finds a table from the words of its header, where detection missed it or cut it wrongly."""

from collections.abc import Iterator, Sequence

from pdfexorcist_assets.core.locate.header_match import MAX_LEVELS, HeaderMatcher
from pdfexorcist_assets.core.locate.headers import is_amount
from pdfexorcist_assets.core.locate.text import TextLine
from pdfexorcist_assets.core.text.wording import fold
from pdfexorcist_assets.model.geometry import Box, enclosing

HEADER_SHARE = 0.6  # of a line's words that belong to labels, and of the required columns that it names
MAX_LABEL_WORDS = 8
LEVEL_GAP_LINES = 1.5  # between the levels of a header
ROW_GAP_LINES = 3.0  # beyond which a table has ended
WRAP_GAP_LINES = 0.4  # within which a line continues the one above
MARGIN_LINES = 0.3
MAX_FIGURE_DIGITS = 3  # a longer number, such as a year, may be of a label


def header_regions(lines: Sequence[TextLine], matcher: HeaderMatcher) -> Iterator[tuple[TextLine, Box]]:
    """Each line that reads like the header, and the region of the table under it."""
    heads = [index for index, line in enumerate(lines) if is_header(line, matcher)]
    for index in heads:
        if index + 1 in heads:
            continue
        top = index
        while top and index - top < MAX_LEVELS - 1 and _is_upper_level(lines[top - 1], lines[top], matcher):
            top -= 1
        stop = next((head for head in heads if head > index), len(lines))
        if body := _body(lines[index], lines[index + 1 : stop]):
            yield lines[index], around([*lines[top : index + 1], *body])


def around(lines: Sequence[TextLine]) -> Box:
    box, height = enclosing(line.box for line in lines), lines[-1].box.height
    margin = MARGIN_LINES * height
    return Box(box.x0 - height, box.top - margin, box.x1 + height, box.bottom + margin)


def is_header(line: TextLine, matcher: HeaderMatcher) -> bool:
    if len(line.words) < min(len(matcher.required), 2) or not _is_of_labels(line, matcher):
        return False
    texts = [fold(word.text) for word in line.words]
    runs = {
        "".join(texts[start:end])
        for start in range(len(texts))
        for end in range(start + 1, min(start + MAX_LABEL_WORDS, len(texts)) + 1)
    }
    endings = tuple(run for run in runs if len(run) > 2 and matcher.ends_a_label(run))
    named = sum(
        any(label in runs or label.endswith(endings) for label in matcher.labels[name])
        for name in matcher.required
    )
    turned = sum(matcher.turns(word.text) for word in line.words) > 1
    wanted = len(matcher.required) + (matcher.spec.unpivot is not None)
    return named + turned >= max(HEADER_SHARE * wanted, min(wanted, 2), 1)


def _is_of_labels(line: TextLine, matcher: HeaderMatcher) -> bool:
    worded = (
        matcher.is_in_a_label(word.text) and (not word.text.isdigit() or len(word.text) > MAX_FIGURE_DIGITS)
        for word in line.words
    )
    return sum(worded) >= HEADER_SHARE * len(line.words)


def _is_upper_level(line: TextLine, below: TextLine, matcher: HeaderMatcher) -> bool:
    return below.box.top - line.box.bottom < LEVEL_GAP_LINES * below.box.height and _is_of_labels(
        line, matcher
    )


def _body(header: TextLine, lines: Sequence[TextLine]) -> Sequence[TextLine]:
    """Down to the first wide gap, and back up to the last line that is a row or a part of one."""
    count, above = 0, header
    has_figures = False
    for index, line in enumerate(lines):
        gap = (line.box.top - above.box.bottom) / header.words[0].box.height
        if gap > ROW_GAP_LINES:
            break
        figures = any(is_amount(phrase.words[-1].text) for phrase in line.phrases[1:])
        row = len(line.phrases) > 1 and (figures or not has_figures)
        wrapped = count == index > 0 and gap < WRAP_GAP_LINES and line.box.width < header.box.width / 2
        if row or wrapped:
            count = index + 1
        has_figures, above = has_figures or figures, line
    return lines[:count]
