"""A table whose columns go on overleaf, or in a second panel."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, product
from statistics import median
from typing import NamedTuple

from pdfexorcist_assets.core.locate.continuation import Chain, header_words, same_caption
from pdfexorcist_assets.core.locate.headers import Matrix, numeric_columns
from pdfexorcist_assets.core.locate.shapes.cells import (
    Cells,
    blank,
    height_of,
    is_printed,
    unsettled,
)
from pdfexorcist_assets.core.locate.text import DEFAULT_SIZE_POINTS
from pdfexorcist_assets.core.text.labels import mentions_continued, without_continued
from pdfexorcist_assets.core.text.values.numbers import read_number
from pdfexorcist_assets.core.text.wording import fold, quoted
from pdfexorcist_assets.model.verdict import Problem

MIN_ROWS = 2
LABEL_COLUMNS = 3  # from the edge of a panel
PANEL_GAP_EMS = 7  # more space than this between two panels has room for other matter
ROW_DRIFT_EMS = 0.6  # between the two halves of a row on facing pages
MOST_LABELS_SHARE = 0.7


class Pairing(NamedTuple):
    partners: list[Cells | None]  # for each row of the first panel
    repeated: frozenset[int]  # the columns of the second that only print the labels again


def joined_sideways(tables: Sequence[Chain], expected: bool, problems: list[Problem]) -> list[Chain]:
    found: list[Chain] = []
    for before, chain in zip([None, *tables], tables, strict=False):
        pairing = None
        if before and _may_go_on(found[-1], before, chain, expected):
            said = expected or _says_so(found[-1], chain)
            pairing = _by_labels(found[-1], chain, said, problems) or _by_position(
                before, chain, said, problems
            )
        if pairing and len(pairing.partners) == len(_rows(found[-1])):
            found[-1] = _joined(found[-1], chain, pairing)
        else:
            found.append(chain)
    return found


def _rows(chain: Chain) -> list[Cells]:
    return [row for piece in chain for row in piece.body if any(map(is_printed, row))]


def _size(chain: Chain) -> float:
    return max((cell.size for row in chain[0].body[:1] for cell in row), default=0) or DEFAULT_SIZE_POINTS


def _says_so(left: Chain, right: Chain) -> bool:
    caption = right[0].grid.caption
    stub = " ".join(row[0].text for row in right[0].header)
    return mentions_continued(f"{caption} {stub}") or bool(caption and caption == left[0].grid.caption)


def _may_go_on(whole: Chain, left: Chain, right: Chain, expected: bool) -> bool:
    """`left` is the last panel of `whole`."""
    last, first = left[-1].grid, right[0].grid
    if not (left[0].header and right[0].header) or first.page - left[-1].last_page not in (0, 1):
        return False
    known, new = header_words(whole[0].header), header_words(right[0].header)
    fresh = sum(word not in known for word in new)
    if not fresh or len(new) - fresh > max(LABEL_COLUMNS, fresh):
        return False
    if expected:
        return True
    if not same_caption(whole[0].grid.caption, first.caption):
        return False
    if _says_so(whole, right):
        return True
    gap = first.box.top - last.box.bottom if first.page == last.page and first.box and last.box else 0.0
    return 0 <= gap + _size(left) <= PANEL_GAP_EMS * _size(left) and not _is_a_series(
        left[0].header, right[0].header
    )


def _is_a_series(left: Matrix, right: Matrix) -> bool:
    """The same columns under another banner, such as another date, make another table."""
    banners = [{cell.text for cell in header[0][1:] if cell.text} for header in (left, right)]
    same_columns = len(left) > 1 and header_words(left[1:]) == header_words(right[1:])
    return same_columns and all(len(texts) == 1 for texts in banners)


def _labels(rows: Matrix, col: int) -> list[str]:
    return [fold(without_continued(row[col].text).strip(" ()-–—")) for row in rows]


def _by_labels(left: Chain, right: Chain, said: bool, problems: list[Problem]) -> Pairing | None:
    ours, theirs = _rows(left), _rows(right)
    names, other_names = header_words(left[0].header), header_words(right[0].header)
    edges = (
        sorted({*range(min(LABEL_COLUMNS, len(words))), len(words) - 1}) for words in (names, other_names)
    )
    shared: dict[int, int] = {}  # by the column of the second panel
    for a, b in product(*edges):
        labels = set(_labels(ours, a)) - {""}
        alike = (
            names[a] == other_names[b]
            or not other_names[b]
            or (a == b == 0 and 0 not in numeric_columns(ours))
        )
        if (
            alike
            and len(labels) >= MIN_ROWS
            and len(labels & {*_labels(theirs, b)}) >= MOST_LABELS_SHARE * len(labels)
        ):
            shared.setdefault(b, a)
    if not {0, 1}.intersection(shared.values()):
        return None
    keys = list(zip(*(_labels(ours, a) for a in shared.values()), strict=True))
    other_keys = list(zip(*(_labels(theirs, b) for b in shared), strict=True))
    if keys == other_keys:
        return Pairing(list(theirs), frozenset(shared))
    by_key = dict(zip(other_keys, theirs, strict=True))
    distinct = len(set(keys)) == len(keys) and len(by_key) == len(theirs)
    lone = [row for key, row in zip(keys, ours, strict=True) if key not in by_key and not _is_heading(row)]
    lone += [by_key[key] for key in sorted(by_key.keys() - set(keys))]
    if distinct and not lone:
        return Pairing([by_key.get(key) for key in keys], frozenset(shared))
    if said:
        row = (lone or theirs)[0]
        label = quoted(next((cell.text for cell in row if cell.text), ""))
        what = f"the columns of the table on page {left[0].grid.page} go on in a second part"
        problems.append(unsettled(row, f"{what}, but the rows cannot be paired, from {label} on"))
    return None


def _is_heading(row: Cells) -> bool:
    return len({cell.key for cell in row if is_printed(cell)}) == 1 and bool(row[0].text)


def _by_position(left: Chain, right: Chain, said: bool, problems: list[Problem]) -> Pairing | None:
    """On a facing page a row has no label, and stands level with its first half."""
    if len(left) > 1 or len(right) > 1 or right[0].grid.page != left[0].last_page + 1:
        return None
    ours, theirs = _rows(left), _rows(right)
    unlabelled = len(numeric_columns(theirs)) == right[0].width and not _counts_up(theirs)
    if len(theirs) < MIN_ROWS or not (unlabelled or said):
        return None
    full = [row for row in ours if not _is_heading(row)]
    if len(full) == len(theirs) and _are_level(full, theirs, _size(left), anywhere=unlabelled):
        partners = iter(theirs)
        return Pairing([None if _is_heading(row) else next(partners) for row in ours], frozenset())
    if unlabelled and (
        said or min(len(full), len(theirs)) >= MOST_LABELS_SHARE * max(len(full), len(theirs))
    ):
        what = f"the table has no labels, and may hold further columns of the one on page {left[0].grid.page}"
        why = "are not level" if len(full) == len(theirs) else f"number {len(theirs)} and {len(full)}"
        problems.append(unsettled(right[0].header[0], f"{what}, but their rows {why}"))
    return None


def _counts_up(rows: Matrix) -> bool:
    """Years or serial numbers in the first column are labels."""
    numbers = [n.with_point for row in rows if (n := read_number(row[0].text)) and n.with_point is not None]
    steps = [b - a for a, b in pairwise(numbers)]
    return len(steps) > 1 and (len(set(steps)) == 1 or all(row[0].text[:2] in ("19", "20") for row in rows))


def _are_level(ours: Matrix, theirs: Matrix, size: float, anywhere: bool) -> bool:
    """With `anywhere`, the second page may be set higher or lower as a whole."""
    heights = [(height_of(a[1:]) or height_of(a), height_of(b)) for a, b in zip(ours, theirs, strict=True)]
    shifts = [b - a for a, b in heights if a is not None and b is not None]
    usual = median(shifts) if shifts and anywhere else 0.0
    return bool(shifts) and all(abs(shift - usual) <= ROW_DRIFT_EMS * size for shift in shifts)


def _joined(left: Chain, right: Chain, pairing: Pairing) -> Chain:
    cols = [col for col in range(right[0].width) if col not in pairing.repeated]
    depth = max(len(left[0].header), len(right[0].header))
    ours, theirs = (
        [*header, *[header[-1]] * (depth - len(header))] for header in (left[0].header, right[0].header)
    )
    header = [[*a, *(b[col] for col in cols)] for a, b in zip(ours, theirs, strict=True)]
    partners = iter(pairing.partners)

    def widened(row: Cells) -> Cells:
        other = next(partners)
        if other is None or _is_heading(other) and _is_heading(row):
            return [*row, *(blank(row[-1]) for _ in cols)]
        return [*row, *(other[col] for col in cols)]

    pieces = [
        replace(piece, header=header, body=[widened(row) for row in piece.body if any(map(is_printed, row))])
        for piece in left
    ]
    others = tuple(grid for piece in right for grid in piece.grids)
    return [*pieces[:-1], replace(pieces[-1], others=(*pieces[-1].others, *others))]
