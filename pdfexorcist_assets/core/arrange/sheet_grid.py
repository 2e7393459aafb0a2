"""The table in a sheet's rows: without the title above it, the notes below it, and empty rows."""

import re
from collections.abc import Iterator, Mapping, Sequence
from statistics import median_low

from pdfexorcist_assets.core.text.values.numbers import read_number
from pdfexorcist_assets.model.grid import Cell, Evidence, Grid
from pdfexorcist_assets.model.sheet import UNTOLD, Place, Sheet, address

Numbered = tuple[int, list[str]]  # a row, with its index in the sheet

SAMPLED_ROWS = 200
NOTE = re.compile(
    r"[*†‡#]|(?:foot)?notes?\b|(?:data )?sources?\b|\(?\w\)\s|(?:generated|printed|exported)\b", re.I
)
SPACE_POINTS = 3.0  # that a leading space counts as, for the levels of indented labels
FEWEST_TWO_LEVEL_ROWS = 3  # of a sheet whose header may have two
EXACT = Evidence.CHARACTERS | Evidence.PLACEMENT


def sheet_grid(sheet: Sheet, rows: Sequence[Numbered], index: int = 0) -> Grid | None:
    """`rows` may leave some of the sheet's out. None if they are all empty."""
    title, body, notes = split(rows)
    if not body:
        return None
    width = max(len(row) for _, row in body)
    while not any(len(row) >= width and row[width - 1].strip() for _, row in body):
        width -= 1
    return Grid(
        sheet.number,
        index,
        tuple(_cells(sheet, index, body, width)),
        header_rows=_header_rows(body, sheet.merged),
        caption=_text(title),
        notes=_text(notes),
        sheet=sheet.name,
    )


def split(rows: Sequence[Numbered]) -> tuple[Sequence[Numbered], Sequence[Numbered], Sequence[Numbered]]:
    """The rows above the table, its own, and those below it."""
    rows = [(number, row) for number, row in rows if "".join(row).strip()]
    if not rows:
        return (), (), ()
    usual = median_low(_filled(row) for _, row in rows[:SAMPLED_ROWS][len(rows[:SAMPLED_ROWS]) // 2 :])
    usual = max(usual, min(2, max(_filled(row) for _, row in rows[:SAMPLED_ROWS])))
    start = 0
    for at, (number, row) in enumerate(rows[:SAMPLED_ROWS][:-1]):
        lone = _filled(row) == 1 < usual and (bool(row[0].strip()) or rows[at + 1][0] > number + 1)
        if lone and at == start or 2 * _filled(row) <= usual + 1 < 2 * usual and rows[at + 1][0] > number + 1:
            start = at + 1
        elif 2 * _filled(row) > usual + 1 or _filled(row) >= usual:
            break
    end = len(rows)
    # A lone cell at the foot is a row with blanks, unless it reads as a note or stands apart.
    for at in range(len(rows) - 1, start, -1):
        number, row = rows[at]
        if _filled(row) > 1:
            break
        if NOTE.match("".join(row).strip()) or usual > 1 and number > rows[at - 1][0] + 1:
            end = at
    return rows[:start], rows[start:end], rows[end:]


def _filled(row: Sequence[str]) -> int:
    return sum(bool(text.strip()) for text in row)


def _text(rows: Sequence[Numbered]) -> str:
    return "\n".join(" ".join(" ".join(row).split()) for _, row in rows)


def _header_rows(body: Sequence[Numbered], merged: Mapping[Place, Place]) -> int:
    """Two, where the first has gaps or merged cells that the second fills with words or years."""
    if len(body) < FEWEST_TWO_LEVEL_ROWS:
        return 1
    (number, first), (_, second) = body[:2]
    if any(row == number and last[0] > row for (row, _), last in merged.items()):
        return 2
    gaps = [
        text
        for above, text in list(zip([*first, *[""] * len(second)], second, strict=False))[1:]
        if not above.strip()
    ]
    worded = not any(read_number(text) and not re.fullmatch(r"(19|20)\d\d", text.strip()) for text in second)
    return 2 if worded and "".join(gaps).strip() else 1


def _cells(sheet: Sheet, index: int, body: Sequence[Numbered], width: int) -> Iterator[Cell]:
    kept = {number for number, _ in body}
    letters = [address(0, col)[:-1] for col in range(width)]
    covered: set[Place] = set()
    for row, (number, texts) in enumerate(body):
        for col in range(width):
            if covered and (number, col) in covered:
                continue
            text, rows, cols = texts[col] if col < len(texts) else "", 1, 1
            if sheet.merged and (last := sheet.merged.get((number, col))):
                numbers = [n for n in range(number, min(last[0], body[-1][0]) + 1) if n in kept]
                rows, cols = len(numbers), min(last[1] + 1, width) - col
                covered.update((n, c) for n in numbers for c in range(col, col + cols))
            plain = text.strip()
            yield Cell(
                sheet.number,
                index,
                row,
                col,
                plain,
                "unresolved" if plain in UNTOLD else "direct",
                reason=UNTOLD.get(plain, ""),
                evidence=EXACT,
                row_span=rows,
                col_span=cols,
                indent=SPACE_POINTS * (len(text) - len(text.lstrip())) if plain else 0.0,
                address=f"{letters[col]}{number + 1}",
            )
